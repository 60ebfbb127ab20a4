import shutil
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qs, urlsplit

import pytest

from bot.errors import Conflict, UserError
from bot.platforms.accounts import find_post, platform_named
from bot.platforms.errors import TryLater
from bot.posting import retract, switch
from bot.posting.guard import approval_warnings
from bot.posting.route import route_for
from bot.posting.send import post_due
from bot.workflow import decisions, drafting
from bot.workflow.opening import open_case
from model.records import Check
from storage import articles
from storage.backup import copy_sqlite
from storage.records import State
from tests.fakes.drafting import DRAFT, give_drafts


def hand_link(scene, case_id=1):
    with scene.desk.store.read() as db:
        seen = scene.view(case_id)
        link = urlsplit(route_for(db, scene.desk, seen).hand_link(seen.reply.text))
    return link.path, {name: value for name, [value] in parse_qs(link.query).items()}


def test_an_approved_reply_goes_out_once_after_the_undo_window(scene):
    scene.configure(undo_seconds=60)
    mention = scene.approved(reply_to=scene.server.post("ada", "@eve the ferry is banned."))
    scene.round(seconds=59)
    assert scene.server.sent == []
    scene.round(seconds=1)
    scene.round(hours=2)
    [reply] = scene.server.replies_to(mention)
    assert (reply.text, scene.state()) == (scene.view().reply.text, State.POSTED)
    assert reply.text.endswith(DRAFT)
    notified = reply.mentioned if scene.name == "mastodon" else reply.inherited
    assert notified == [mention.author]
    assert reply.url in scene.told()


def test_nothing_goes_out_without_an_approval(scene):
    scene.server.post("ben", "@factbot is the ferry banned?")
    scene.poll()
    give_drafts(scene.desk, 1)
    scene.round(days=1)
    scene.approve(1)
    decisions.undo(scene.desk, 1, actor="Mira")
    scene.round(days=1)
    assert scene.server.sent == []


@pytest.mark.parametrize(
    ("subject", "target", "expected"),
    [
        ("public", "public", "unlisted"),
        ("public", "private", "direct"),
        ("private", "public", "direct"),
        ("direct", "direct", "direct"),
        ("public", "local", "direct"),
    ],
)
def test_a_reply_is_never_more_visible_than_what_it_answers(on_mastodon, subject, target, expected):
    server = on_mastodon.server
    server.spec = None  # `local` is another server's word.
    claim = server.post("ada", "The ferry is banned.", visibility=subject, cw="politics @eve")
    claim.mentioned.append(server.bot)
    mention = on_mastodon.approved("ben@far.example", reply_to=claim, visibility=target)
    on_mastodon.round()
    [reply] = server.replies_to(mention)
    assert (reply.visibility, reply.cw, reply.mentioned) == (expected, "politics eve", [mention.author])


def test_a_private_reply_cannot_name_a_third_reader(on_mastodon):
    on_mastodon.server.dm("ben", "is the ferry banned?")
    on_mastodon.poll()
    with pytest.raises(UserError, match="@eve would get to read it"):
        on_mastodon.approve(1, "No. Ask @eve.")


@pytest.mark.parametrize("fault", ["dropped", "late 502", "garbled", "hang"])
def test_a_reply_that_was_accepted_without_an_answer_is_found_and_not_resent(scene, fault):
    scene.server.honours_keys = False
    mention = scene.approved()
    scene.configure({"timeout_seconds": 1.5 if fault == "hang" else 20})
    scene.fail("post", fault)
    scene.round()
    assert scene.state() == State.UNKNOWN
    scene.configure()
    scene.round()
    [reply] = scene.server.replies_to(mention)
    assert (scene.state(), scene.view().reply.posted_id, scene.view().case.problem) == (
        State.POSTED,
        reply.id,
        "",
    )


@pytest.mark.parametrize("fault", ["lost", 500, 503])
def test_only_a_member_may_say_that_a_doubtful_reply_was_not_sent(scene, fault):
    mention = scene.approved()
    scene.fail("post", fault)
    scene.round()
    with pytest.raises(Conflict, match="may still appear"):
        decisions.undo(scene.desk, 1, actor="Mira")
    scene.round(hours=1)
    scene.round(hours=1)
    assert (scene.state(), scene.calls("post")) == (State.UNKNOWN, 1)
    assert scene.told().count("isn't among the bot's posts") == 1
    decisions.undo(scene.desk, 1, actor="Mira")
    scene.approve(1)
    scene.round()
    assert len(scene.server.replies_to(mention)) == 1


def test_the_bot_looks_again_before_a_resend(scene):
    scene.server.honours_keys = False
    mention = scene.approved()
    scene.fail("post", "dropped")
    scene.round()
    scene.desk.now.advance(hours=1)
    decisions.undo(scene.desk, 1, actor="Mira")
    scene.approve(1)
    scene.round()
    assert (len(scene.server.replies_to(mention)), scene.state()) == (1, State.POSTED)


def test_a_reply_is_found_after_its_target_was_deleted(scene):
    mention = scene.approved()
    scene.fail("post", "dropped")
    scene.round()
    scene.server.delete(mention)
    for number in range(7 if scene.name == "mastodon" else 0):
        scene.server.post("factbot", f"@{scene.mira} message {number}", visibility="direct")
    scene.round()
    assert scene.state() == State.POSTED


def test_nothing_is_sent_while_the_bot_cannot_look_for_its_reply(scene):
    scene.approved()
    scene.fail("own", 503)
    scene.round()
    assert (scene.state(), scene.server.sent) == (State.APPROVED, [])
    assert "Not sent yet" in scene.view().case.problem


def test_a_crash_between_intent_and_call_ends_as_unknown(scene, monkeypatch):
    def crash(*_):
        raise KeyboardInterrupt

    scene.approved()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(platform_named(scene.desk, scene.name), "reply", crash)
        scene.round()
    scene.round(minutes=1)
    assert scene.state() == State.POSTING
    scene.round(minutes=5)
    assert (scene.state(), scene.server.sent) == (State.UNKNOWN, [])


def test_a_store_restored_from_before_the_send_does_not_send_again(scene, tmp_path):
    if not scene.desk.store.is_sqlite:
        pytest.skip("copies a SQLite file")
    scene.server.honours_keys = False
    mention = scene.approved()
    copy_sqlite(scene.desk.store, tmp_path / "backup")
    scene.round()
    scene.desk.store.close()
    shutil.copy(tmp_path / "backup", scene.desk.store.path)
    assert scene.state() == State.APPROVED
    scene.round(days=2)
    assert (len(scene.server.replies_to(mention)), scene.state()) == (1, State.POSTED)


def test_racing_workers_send_once(scene):
    scene.server.honours_keys = False
    asked = [scene.approved(f"user{number}") for number in range(3)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(post_due, [scene.desk] * 4))
    assert [len(scene.server.replies_to(mention)) for mention in asked] == [1, 1, 1]


def test_a_rate_limit_defers_every_reply_until_it_lifts(scene):
    asked = [scene.approved(name) for name in ("ben", "cy")]
    scene.fail("post", 429)
    scene.round()
    scene.round(seconds=100)
    assert (scene.state(1), scene.state(2), scene.calls("post")) == (State.APPROVED, State.APPROVED, 1)
    scene.round(minutes=2)
    assert [len(scene.server.replies_to(mention)) for mention in asked] == [1, 1]


def test_a_server_that_is_down_surely_got_nothing(scene):
    scene.approved()
    platform = platform_named(scene.desk, scene.name)
    scene.server.__exit__()
    with pytest.raises(TryLater, match="can't be reached"):
        platform.reply(scene.view().reply, "key")


def test_a_final_refusal_is_not_retried(scene):
    scene.approved()
    scene.fail("post", 403)
    scene.round()
    scene.round(days=1)
    assert (scene.state(), scene.calls("post")) == (State.FAILED, 1)
    assert "wasn't sent" in scene.told()


def test_an_expired_token_holds_the_reply_and_tells_the_approver(scene):
    scene.approved()
    scene.fail("post", 401)
    scene.round()
    assert scene.state() == State.APPROVED
    assert "credentials" in scene.told()
    scene.round(minutes=1)
    assert scene.state() == State.POSTED


@pytest.mark.parametrize("which", ["subject", "target"])
def test_an_edit_after_approval_sends_the_case_back(scene, which):
    claim = scene.server.post("ada", "The ferry is banned.")
    mention = scene.approved(reply_to=claim)
    scene.server.edit(claim if which == "subject" else mention, "@factbot The ferry is not banned.")
    scene.round()
    assert (scene.state(), scene.server.sent) == (State.LINKED, [])
    assert scene.told().count("edited") == 1
    scene.approve(1)
    scene.round()
    assert scene.state() == State.POSTED


def test_a_narrowed_subject_sends_the_case_back(scene):
    claim = scene.server.post("ada", "@factbot The ferry is banned.")
    scene.approved(reply_to=claim)
    claim.visibility = "private"
    scene.server.user("ada", protected=True, followed=True)
    scene.round()
    assert (scene.state(2), scene.server.sent) == (State.LINKED, [])
    assert scene.approve(2).reply.visibility == "direct"


def test_a_deleted_subject_closes_the_case_and_is_erased(scene):
    claim = scene.server.post("ada", "The ferry is banned.")
    scene.approved(reply_to=claim)
    claim.deleted = True
    scene.round()
    assert (scene.state(), scene.server.sent, scene.view().subject.text) == (State.REJECTED, [], "")
    assert "deleted" in scene.told()


def test_a_new_version_of_the_article_sends_the_case_back(scene):
    scene.approved()
    with scene.desk.store.write() as db:
        db.execute(articles.articles.update().values(version=2))
    scene.round()
    assert (scene.state(), scene.server.sent) == (State.LINKED, [])


def test_pause_holds_replies_until_resume(scene):
    scene.approved()
    switch.pause(scene.desk, actor="Mira")
    scene.round(hours=1)
    assert scene.server.sent == []
    switch.resume(scene.desk, actor="Mira")
    scene.round()
    assert scene.state() == State.POSTED


def test_a_dry_run_sends_nothing_then_or_later(scene):
    scene.configure(dry_run=True)
    scene.approved()
    scene.round()
    scene.configure()
    scene.round(hours=1)
    assert (scene.state(), scene.server.sent) == (State.REVIEW, [])
    assert "Dry run" in scene.view().case.problem


@pytest.mark.parametrize(("cap", "hours"), [("per_hour", 1), ("per_thread", 24), ("per_person", 24)])
def test_a_cap_delays_the_reply_and_says_so(scene, cap, hours):
    scene.configure(**{cap: 1})
    top = scene.server.post("ada", "Ferry news")
    for author in ("ben", "ben" if cap == "per_person" else "cy"):
        branch = scene.server.post("dee", "It is banned.", reply_to=top if cap == "per_thread" else None)
        scene.approved(author, reply_to=branch)
    scene.round()
    scene.round(hours=hours - 0.1)
    assert (scene.state(1), scene.state(2)) == (State.POSTED, State.APPROVED)
    assert scene.told().count(f"posting.{cap} = 1") == 1
    scene.round(hours=0.2)
    assert scene.state(2) == State.POSTED


def test_a_near_duplicate_draws_a_warning(scene):
    scene.approved()
    scene.round()
    scene.server.post("cy", "@factbot ferry?")
    scene.poll()
    give_drafts(scene.desk, 2, DRAFT.replace("Details", "More"), "The timetable hasn't changed since May.")
    with scene.desk.store.read() as db:
        [warning] = approval_warnings(db, scene.desk, scene.view(2))
    assert warning.startswith("Draft 1 nearly repeats the reply to case 1")


def test_until_x_approves_a_member_gets_a_prefilled_link(on_x):
    on_x.configure({"replies_approved": False})
    mention = on_x.approved()
    on_x.round(hours=1)
    assert (on_x.state(), on_x.server.sent) == (State.HAND_POST, [])
    assert hand_link(on_x) == ("/intent/tweet", {"in_reply_to": mention.id, "text": DRAFT})


def test_on_x_a_post_that_did_not_summon_the_bot_is_answered_by_hand(on_x):
    post = find_post(on_x.desk, on_x.server.post("ada", "The ferry is banned.").url + "?s=20")
    with on_x.desk.store.write() as db:
        open_case(db, on_x.desk, post, post, source="member")
    assert on_x.approve(1).case.state == State.HAND_POST


def test_on_x_a_protected_post_or_a_dm_is_answered_only_by_dm(on_x):
    ben = on_x.server.user("ben", protected=True, followed=True)
    on_x.approved()
    on_x.server.dm("ben", "and the bus?")
    on_x.poll()
    on_x.approve(2)
    assert (
        hand_link(on_x, 1)
        == hand_link(on_x, 2)
        == ("/messages/compose", {"recipient_id": ben.id, "text": DRAFT})
    )


def test_retracting_deletes_the_reply_and_survives_a_lost_answer(scene):
    mention = scene.approved()
    scene.round()
    scene.fail("delete", "dropped")
    with pytest.raises(TryLater):
        retract.retract(scene.desk, 1, actor="Mira")
    assert retract.retract(scene.desk, 1, actor="Mira").state == State.RETRACTED
    assert scene.server.replies_to(mention)[0].deleted


@pytest.mark.parametrize("right_address", [True, False])
def test_a_hand_posted_reply_is_deleted_only_if_it_is_that_reply(on_x, right_address):
    on_x.configure({"replies_approved": False})
    mention = on_x.approved()
    own = on_x.server.post("factbot", DRAFT, reply_to=mention if right_address else None)
    decisions.confirm_posted(on_x.desk, 1, own.url, actor="Mira")
    case = retract.retract(on_x.desk, 1, actor="Mira")
    assert (own.deleted, "by hand" in case.problem) == (right_address, not right_address)


def test_a_correction_needs_approval_and_reaches_whoever_got_the_reply(on_mastodon, monkeypatch):
    monkeypatch.setattr(drafting.pipeline, "check", lambda *_: [Check(status="review")])
    monkeypatch.setattr(drafting, "advance_now", lambda desk, case_id: give_drafts(desk, case_id))
    mention = on_mastodon.approved(visibility="private")
    on_mastodon.round()
    case = retract.correct(on_mastodon.desk, 1, "Correction: it runs on weekdays.", actor="Mira")
    on_mastodon.round()
    [reply] = on_mastodon.server.sent
    on_mastodon.approve(case.id)
    on_mastodon.round()
    [correction] = on_mastodon.server.replies_to(reply)
    assert (correction.text, correction.visibility) == ("@ben Correction: it runs on weekdays.", "direct")
    assert correction.mentioned == [mention.author]
