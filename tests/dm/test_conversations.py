"""Whole conversations, through the real client libraries and one round of the daemon's jobs at a time."""

import pytest

from bot.daemon.schedule import run_once
from bot.dm.parse import USAGE
from tests.quick import POST, URL, look, staffed

ADA = "ada@press.example"


@pytest.fixture
def desk(make_desk, mastodon, x):
    for name in (ADA, "ben"):
        mastodon.user(name)
    x.user("ada")
    return staffed(make_desk(mastodon=mastodon.settings, x=x.settings))


@pytest.fixture
def say(desk, mastodon, clock):
    """Send a DM, run a round, and give the bot's answer."""

    def send(text, sender=ADA, server=mastodon):
        before = len(server.dms_to(sender))
        clock.advance(seconds=1)
        server.dm(sender, text)
        assert run_once(desk)
        return "\n".join(server.dms_to(sender)[before:])

    return send


@pytest.fixture
def wait(desk, clock):
    def out_the_window():
        clock.advance(seconds=61)
        assert run_once(desk)

    return out_the_window


@pytest.fixture
def mention(mastodon, desk, quick_models):
    status = mastodon.post("sam", f"@factbot {POST}")
    run_once(desk)
    return status


def test_mention_link_drafts_approve_and_exactly_one_reply_with_the_real_models(desk, mastodon, say, wait):
    mention = mastodon.post("sam", f"@factbot {POST}")
    shown = say(f"link {mention.url} {URL}")
    assert "Draft 1" in shown and "Rated False" in shown and "unlisted" in shown

    say("approve 1", sender="mallory")
    wait()
    assert mastodon.replies_to(mention) == [] and mastodon.dms_to("mallory") == []

    assert "undo 1" in say("approve 1")
    say("approve 1")
    wait()
    wait()
    [reply] = mastodon.replies_to(mention)
    first = look(desk, 1).drafts[0]
    assert (reply.text, reply.visibility, first.origin) == (f"@sam {first.text}", "unlisted", "fcrg")
    assert URL in reply.text and first.text in shown
    assert any(reply.url in message for message in mastodon.dms_to(ADA))


def test_the_same_conversation_on_x(desk, x, say, wait, quick_models):
    claim = x.post("sam", POST)
    asking = x.post("kim", "@factbot is this true?", reply_to=claim)
    run_once(desk)
    assert "Draft 2" in say(f"link {URL} 1", "ada", x)
    say("approve 1 2", "ada", x)
    wait()
    [reply] = x.replies_to(asking)
    assert "Two. Rated False" in reply.text and x.replies_to(claim) == []


@pytest.mark.parametrize("lookalike", ["ada", "ada@press.example.net", "ada@other.example"])
def test_a_lookalike_account_commands_nothing(desk, say, mention, lookalike):
    say(f"link 1 {URL}")
    assert say("approve 1", sender=lookalike) == ""
    assert look(desk, 1).case.state == "review"


def test_approving_unseen_drafts_shows_them_instead(desk, mastodon, say, mention):
    mastodon.dm(ADA, f"link 1 {URL}")
    assert "Nothing was approved" in say("approve 1")
    assert look(desk, 1).case.state == "review"


def test_approving_a_case_that_changed_shows_it_again(desk, say, mention):
    say(f"link 1 {URL}")
    say("edit 1 Ben's words.", sender="ben")
    answer = say("approve 1")
    assert "has changed" in answer and "Ben's words." in answer
    say("approve 1")
    assert look(desk, 1).reply.text == "@sam Ben's words."


def test_an_approval_does_not_bind_to_a_view_that_arrived_after_it_was_written(
    desk, mastodon, say, mention, clock
):
    say(f"link 1 {URL}")
    written = clock()
    clock.advance(minutes=1)
    say("edit 1 Other words.")
    mastodon.dm(ADA, "approve 1").created_at = written
    run_once(desk)
    assert look(desk, 1).case.state == "review"


def test_a_change_of_the_reply_visibility_in_the_config_voids_what_was_shown(
    make_desk, mastodon, say, mention
):
    say(f"link 1 {URL}")
    wider = make_desk(mastodon=mastodon.settings | {"visibility": "public"})
    mastodon.dm(ADA, "approve 1")
    run_once(wider)
    assert look(wider, 1).case.state == "review" and "public" in mastodon.dms_to(ADA)[-1]


def test_an_undo_sent_inside_the_window_wins_even_if_it_is_read_after_it(desk, mastodon, say, wait, mention):
    say(f"link 1 {URL}")
    say("approve 1")
    mastodon.dm(ADA, "undo 1")
    wait()
    assert mastodon.replies_to(mention) == [] and look(desk, 1).case.state == "review"


def test_a_reply_waits_while_an_undo_could_be_unread(desk, mastodon, say, wait, mention, clock):
    say(f"link 1 {URL}")
    say("approve 1")
    mastodon.dm(ADA, "undo 1")
    mastodon.fail("GET /api/v1/notifications", 502, 502)
    clock.advance(seconds=61)
    assert not run_once(desk)
    wait()
    assert mastodon.replies_to(mention) == [] and look(desk, 1).case.state == "review"


def test_pause_holds_replies_until_resume(mastodon, say, wait, mention):
    for command in (f"link 1 {URL}", "approve 1", "pause"):
        say(command)
    wait()
    assert mastodon.replies_to(mention) == [] and "paused by ada" in say("status")
    say("resume")
    assert len(mastodon.replies_to(mention)) == 1


def test_a_preview_reaches_nobody_else(desk, mastodon, say, quick_models):
    status = mastodon.post("sam", f"@factbot @kim@far.example {POST}", visibility="private")
    assert POST in say(f"link {URL} {status.url}")
    assert {(sent.visibility, *(user.acct for user in sent.mentioned)) for sent in mastodon.sent} == {
        ("direct", ADA)
    }


def test_a_member_links_by_answering_under_a_post(desk, mastodon, quick_models):
    status = mastodon.post("sam", POST)
    mastodon.post(ADA, f"@sam @factbot see {URL}", reply_to=status)
    run_once(desk)
    seen = look(desk, 1)
    assert (seen.case.state, seen.target.url, seen.subject.url) == ("review", status.url, status.url)
    assert all(sent.visibility == "direct" for sent in mastodon.sent) and "Draft 1" in "".join(
        mastodon.dms_to(ADA)
    )


def test_a_contradicted_edit_needs_the_word_override(desk, say, mention):
    say(f"link 1 {URL}")
    say("edit 1 WRONG")
    assert "approve 1 3 override" in say("approve 1")
    say("approve 1 3 override")
    assert look(desk, 1).case.state == "approved"


def test_the_rest_of_the_commands(desk, mastodon, say, wait, mention):
    assert "1 (open)" in say("queue")
    assert "rejected" in say("reject 1 off topic")
    assert "link 1 ARTICLE_URL" in say("reopen 1")
    assert "There is no case 9" in say("show 9")
    assert "approve ID [DRAFT]" in say("approve") and "send: help" in say("what?")
    assert "Did you mean: approve ID" in say("aprove 1")
    say(f"link 1 {URL}")
    assert "not a rating" in say("rate 1 purple")
    assert "One. Rated Mixture" in say("rate 1 Mixture")
    say("approve 1")
    wait()
    assert "retracted" in say("retract 1") and mastodon.replies_to(mention)[0].deleted


def test_only_members_who_have_written_hear_of_new_cases_and_once(desk, mastodon, say, quick_models):
    say("help")
    for name in ("sam", "kim"):
        mastodon.post(name, f"@factbot {POST}")
    run_once(desk)
    run_once(desk)
    assert sum("2 new cases" in message for message in mastodon.dms_to(ADA)) == 1
    assert mastodon.dms_to("ben") == []


def test_an_edit_repeats_no_draft_that_the_member_has_just_read(say, mention):
    say(f"link 1 {URL}")
    answer = say("edit 1 Ada's words.")
    assert "Ada's words." in answer and "Still on offer: 1, 2" in answer and "Two. Rated" not in answer
    assert "Two. Rated" in say("edit 1 Ben's words.", sender="ben")


def test_a_late_undo_points_to_retract(say, wait, mention):
    say(f"link 1 {URL}")
    say("approve 1")
    wait()
    assert "retract 1" in say("undo 1")


def test_help_names_every_command_in_one_message(say, mastodon, quick_models):
    answer = say("help")
    assert all(usage in answer for usage in USAGE.values()) and len(mastodon.dms_to(ADA)) == 1


def test_check_names_the_stored_fact_check_of_a_claim(say):
    assert f"Rated False. {URL}" in say("check They banned bikes in Port Sorrel")
