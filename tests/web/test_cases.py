from datetime import timedelta

import pytest

from bot.followup import erase_post
from bot.posting import switch
from bot.workflow import changes, decisions
from bot.workflow.drafting import as_json
from bot.workflow.view import view
from model.audit.verdicts import rating_line
from model.records import Backing, Check
from storage import drafts, replies, streams
from storage.records import Post, State
from tests.web import seed

pytestmark = pytest.mark.usefixtures("quick_checks")


def seen(desk, case_id):
    with desk.store.read() as db:
        return view(db, case_id)


def test_one_screen_holds_the_case(desk, ann):
    parent = seed.status("What is the council up to?")
    seed.open_case(desk, parent)
    subject = seed.status(parent_id=parent.platform_id, content_warning="politics")
    asker = seed.status("Is this real?", author_handle="mira@tarn.example.net")
    words = ann.get(f"/cases/{seed.review_case(desk, subject, asker)}").words
    for expected in (
        "What is the council up to?",
        seed.POST,
        "Is this real?",
        f"False {seed.CLAIM}",
        "Linked by Ann",
        f"Word for word in the article {seed.REASONS[0]}",
        seed.REASONS[2],
        "Against the claim The city clerk says that no such by-law exists. courier.example.com 15 Sep 2026",
        "For the claim Bikes are now outlawed",
        "against, now 1.5",
        "Unlisted reply on Mastodon . It notifies @mira@tarn.example.net",
        "Content warning: “ politics ”",
    ):
        assert expected in words


def test_a_match_by_the_bot_says_why(desk, ann):
    case_id = seed.review_case(desk)
    match = {"claim_id": seed.case_of(desk, case_id).claim_id, "url": seed.URL, "score": 0.93}
    seed.step(desk, case_id, State.REVIEW, linked_by="", matches=[match])
    words = ann.get(f"/cases/{case_id}").words
    assert "93% likely" in words and "Words in common: Mayor · Brandvold · banned · bicycles" in words


def test_the_rating_backs_a_verdict_without_the_myth_being_shown_as_backing(desk, ann):
    case_id = seed.review_case(desk)
    shown = seen(desk, case_id)
    backing = Backing(sentence="This isn't true.", passage=rating_line(shown.fact_check))
    with desk.store.write() as db:
        drafts.add_check(
            db, shown.drafts[0].id, as_json(Check(status="supported", backing=(backing,))), desk.now()
        )
    check = ann.get(f"/cases/{case_id}").page.select_one("#annotation").text
    assert "Matches the article; no independent evidence" in check
    assert "Backed by the article’s rating False" in check and seed.CLAIM not in check


def test_a_private_post_is_shown_to_get_a_direct_reply(desk, ann):
    words = ann.get(f"/cases/{seed.review_case(desk, seed.status(visibility='private'))}").words
    assert "Direct reply on Mastodon" in words and "Only they can see it" in words


def test_approving_fixes_the_chosen_draft_and_moves_on(desk, ann):
    first, second = seed.review_case(desk), seed.review_case(desk)
    after = ann.submit(ann.get(f"/cases/{first}?draft=2"), "/approve")
    reply = seen(desk, first).reply
    assert (reply.text, reply.approved_by) == (f"@pat@social.example.org {seed.TEXTS[1]}", "Ann")
    assert after.page.h1.text == f"Case {second}"
    ann.submit(after, f"/{first}/undo")
    assert seed.case_of(desk, first).state == State.REVIEW


def test_an_old_undo_button_leaves_a_later_approval_alone(desk, ann, bo):
    case_id = seed.review_case(desk)
    toast = ann.submit(ann.get(f"/cases/{case_id}"), "/approve")
    decisions.undo(desk, case_id, actor="Bo")
    bo.submit(bo.get(f"/cases/{case_id}"), "/approve")
    assert ann.submit(toast, "/undo").status_code == 409
    assert seen(desk, case_id).reply.approved_by == "Bo"


def test_changed_words_are_checked_and_never_approved_unseen(desk, ann):
    case_id = seed.review_case(desk)
    after = ann.submit(ann.get(f"/cases/{case_id}"), "/approve", text="The mayor\r\nwas arrested.")
    assert seed.case_of(desk, case_id).state == State.REVIEW
    assert "No passage backs this sentence" in after.words
    ann.submit(after, "/approve", text="The mayor\r\nwas arrested.")
    assert seen(desk, case_id).reply.text == "@pat@social.example.org The mayor\nwas arrested."


def test_a_refused_edit_stays_in_the_editor(desk, ann):
    shown = ann.submit(ann.get(f"/cases/{seed.review_case(desk)}"), "/approve", text="long " * 120 + "end")
    assert shown.status_code == 422 and "the limit is 500" in shown.words
    assert shown.page.select_one("#text").text.endswith("long end")


def test_an_edit_that_loses_a_race_is_handed_back(desk, ann, bo):
    address = f"/cases/{seed.review_case(desk)}"
    stale = ann.get(address)
    bo.submit(bo.get(address), "/approve")
    shown = ann.submit(stale, "/approve", text="My careful wording.")
    assert shown.status_code == 409 and "approve by Bo" in shown.page.select_one("#error").text
    assert shown.page.select_one("#unsaved").text == "My careful wording."


@pytest.mark.parametrize("step", ["approve", "reject", "redraft", "link"])
def test_nothing_is_decided_on_a_page_from_before_a_change(desk, ann, step):
    post = seed.status()
    case_id = seed.review_case(desk, post)
    stale = ann.get(f"/cases/{case_id}")
    with desk.store.write() as db:
        changes.save_post(db, desk, Post(**vars(post) | {"text": "Never mind."}))
    seed.add_drafts(desk, case_id)
    before = seed.case_of(desk, case_id)
    assert ann.submit(stale, f"/{step}", article=seed.URL).status_code == 409
    assert ann.post(f"/cases/{case_id}/{step}", draft=4, article=seed.URL).status_code == 422
    assert seed.case_of(desk, case_id) == before


def test_a_contradicted_draft_needs_the_override(desk, ann):
    case_id = seed.review_case(desk, status="contradicted")
    shown = ann.get(f"/cases/{case_id}")
    assert "override the check" in ann.submit(shown, "/approve").page.select_one("#error").text
    ann.submit(shown, "/approve", override="yes")
    assert seed.case_of(desk, case_id).state == State.APPROVED


class TestWithASecondApprover:
    @pytest.fixture
    def desk(self, make_desk):
        return make_desk(review={"second_approver": True})

    def test_the_second_member_is_shown_the_draft_that_the_first_chose(self, desk, ann, bo):
        case_id = seed.review_case(desk)
        form = ann.get(f"/cases/{case_id}?draft=3")
        assert "waits for a second member" in ann.submit(form, "/approve").words
        assert ann.submit(form, "/approve").status_code == 409
        bo.submit(bo.get("/review"), "/approve")
        assert seen(desk, case_id).reply.text.endswith(seed.TEXTS[2])


@pytest.mark.parametrize(
    ("platform", "text", "expected"),
    [
        ("x", "😀 https://example.org/a/very/long/address/indeed", (26, 280)),
        ("mastodon", "Hi\r\nyou ", (11, 500)),
    ],
)
def test_the_count_is_the_platforms_own(desk, ann, platform, text, expected):
    case_id = seed.review_case(desk, seed.status(platform=platform))
    answer = ann.post(f"/cases/{case_id}/count", text=text).json
    assert (answer["count"], answer["limit"]) == expected


def test_a_pasted_post_is_copied_and_then_marked_as_posted(desk, ann):
    case_id = seed.review_case(desk, Post(platform="paste", platform_id="1", text=seed.POST))
    shown = ann.submit(ann.get(f"/cases/{case_id}"), "/approve")
    assert shown.page.select_one("#reply-text").text == seed.TEXTS[0]
    assert ann.submit(shown, "/posted", url="javascript:alert(1)").status_code == 422
    ann.submit(shown, "/posted", url="https://x.com/desk/status/1")
    assert seen(desk, case_id).reply.posted_url == "https://x.com/desk/status/1"
    ann.submit(ann.get(f"/cases/{case_id}"), "/retract")
    assert seed.case_of(desk, case_id).state == State.RETRACTED


def test_a_rejection_keeps_its_reason_and_can_be_taken_back(desk, ann):
    case_id = seed.review_case(desk)
    toast = ann.submit(ann.get(f"/cases/{case_id}"), "/reject", reason="Wrong article")
    assert "Ann rejected this case: Wrong article" in ann.get(f"/cases/{case_id}").words
    ann.submit(toast, "/reopen")
    assert seed.case_of(desk, case_id).state == State.LINKED


def test_taking_and_notes_tell_the_team_and_spoil_no_approval(desk, ann, bo):
    case_id = seed.review_case(desk)
    anns, bos = ann.get(f"/cases/{case_id}"), bo.get(f"/cases/{case_id}")
    bo.submit(bos, "/take")
    bo.submit(bos, "/note", note="I rang the council.")
    refused = ann.submit(anns, "/take")
    assert refused.status_code == 409 and "Bo has just taken" in refused.words
    assert "I rang the council. Bo" in refused.words
    ann.submit(refused, "/take")
    assert bo.post(f"/cases/{case_id}/release").status_code == 409
    ann.submit(anns, "/approve")
    assert seen(desk, case_id).reply.text == f"@pat@social.example.org {seed.TEXTS[0]}"


def test_a_case_that_waits_for_an_article_does_not_expire(desk, ann, clock):
    kept, dropped = seed.open_case(desk), seed.open_case(desk)
    ann.submit(ann.get(f"/cases/{kept}"), "/wait")
    clock.advance(days=8)
    decisions.expire(desk)
    assert [seed.case_of(desk, one).state for one in (kept, dropped)] == [State.OPEN, State.EXPIRED]
    ann.submit(ann.get(f"/cases/{kept}"), "/wait")
    decisions.expire(desk)
    assert seed.case_of(desk, kept).state == State.OPEN
    clock.advance(days=8)
    decisions.expire(desk)
    assert seed.case_of(desk, kept).state == State.EXPIRED


@pytest.mark.parametrize(
    ("states", "way_on"),
    [
        ([], "Undo"),
        ([State.POSTING], "Posting…"),
        ([State.HAND_POST], "Now post it yourself"),
        ([State.POSTING, State.FAILED], "The bot couldn’t post it"),
        ([State.POSTING, State.UNKNOWN], "It wasn’t posted: back to review"),
        ([State.POSTING, State.POSTED], "Post a correction"),
        ([State.POSTED, State.RETRACTED], "Retracted just now"),
        ([State.REVIEW, State.EXPIRED], "Reopen"),
        ([State.LINKED], "Writing and checking drafts"),
    ],
)
def test_every_state_says_what_comes_next(desk, ann, states, way_on):
    case_id = seed.review_case(desk)
    decisions.approve(desk, case_id, 1, actor="Ann", revision=None)
    seed.step(desk, case_id, *states)
    assert way_on in ann.get(f"/cases/{case_id}").page.select_one(".sheet").text
    assert f"#{case_id}" in ann.get("/?tab=all").words


def test_failed_drafting_shows_its_cause_and_can_be_tried_again(desk, ann):
    case_id = seed.linked_case(desk)
    seed.step(desk, case_id, State.LINKED, problem="Drafting stopped. The model is missing.")
    shown = ann.get(f"/cases/{case_id}")
    assert "The model is missing" in shown.words and "Writing and checking" not in shown.words
    assert "Writing and checking" in ann.submit(shown, "/redraft").words


def test_a_case_without_drafts_can_be_answered_in_a_members_own_words(desk, ann):
    case_id = seed.review_case(desk, texts=())
    ann.submit(ann.submit(ann.get(f"/cases/{case_id}"), "/approve", text=seed.TEXTS[0]), "/approve")
    assert seed.case_of(desk, case_id).state == State.APPROVED


def test_a_missing_case_is_a_plain_404(ann):
    assert [ann.get(f"/cases/{number}").status_code for number in (0, 7, 10**30)] == [404] * 3
    assert "There is no case 7" in ann.post("/cases/7/approve", draft=1, revision=1).words


def test_a_new_rating_holds_pending_replies_and_lists_posted_ones(desk, ann):
    posted, pending = seed.posted_case(desk), seed.review_case(desk)
    decisions.approve(desk, pending, 1, actor="Ann", revision=None)
    claim = seed.article(desk).claims[0]
    form = ann.get(f"/articles/{claim.article_id}/edit")
    assert (
        "Our verdict on the claim: mixed"
        in ann.submit(form, "/edit", **{f"rating-{claim.id}": "Half True"}).words
    )
    assert seed.case_of(desk, pending).state == State.LINKED
    with desk.store.read() as db:
        assert replies.get(db, pending) is None
    listing = ann.get(ann.get("/").page.select_one("#cases .notice a")["href"])
    assert [line["href"] for line in listing.page.select("a.line")] == [f"/cases/{posted}"]
    ann.submit(ann.get(f"/cases/{posted}"), "/keep")
    assert "second look" not in ann.get("/").words

    refused = ann.submit(form, "/edit", title="A title typed on a stale page")
    assert refused.status_code == 409
    assert refused.page.select_one("#title")["value"] == "A title typed on a stale page"


def test_a_correction_is_a_new_case_that_needs_its_own_approval(desk, ann):
    posted = seed.posted_case(desk, seed.status(visibility="direct"), posted_id=None)
    shown = ann.submit(
        ann.get(f"/cases/{posted}"), "/correct", correction="Correction: one street is closed."
    )
    assert "our reply, to be corrected" in shown.words and "Direct reply on Mastodon" in shown.words
    assert seed.case_of(desk, posted + 1).state == State.REVIEW
    ann.submit(shown, "/approve")
    assert seen(desk, posted + 1).reply.text == "Correction: one street is closed."
    assert "corrects this reply" in ann.get(f"/cases/{posted}").words


def test_an_erased_post_says_so(desk, ann):
    case_id = seed.posted_case(desk)
    subject = seen(desk, case_id).subject
    with desk.store.write() as db:
        erase_post(db, desk, subject, "Its author asked.", actor="Ann")
    words = ann.get(f"/cases/{case_id}").words
    assert "Its words are erased" in words and seed.POST not in words


def test_an_article_shows_its_spread(desk, ann):
    cited, link = seed.article(desk), streams.Link(seed.URL, seed.URL, streams.Kind.FACT_CHECK)
    shares = [(seed.status(created_at=desk.now() - timedelta(days=days)), [link]) for days in (0, 0, 3)]
    with desk.store.write() as db:
        streams.add(db, shares, desk.now())
        streams.set_article(db, seed.URL, cited.id)
    shown = ann.get(f"/articles/{cited.id}")
    assert "3 posts in the watched streams linked this article, at most 2 in a day" in shown.words
    assert [column["height"] for column in shown.page.select(".columns rect")] == ["50.0%", "100.0%"]


def test_saving_an_article_unchanged_holds_nothing(desk, ann):
    case_id = seed.review_case(desk)
    ann.submit(ann.get(f"/articles/{seed.article(desk).id}/edit"), "/edit")
    assert seed.case_of(desk, case_id).state == State.REVIEW


def test_articles_are_found_by_words_or_by_link(desk, ann):
    seed.article(desk)
    for query in ("bicycle", "autumn market", seed.URL + "?utm_source=x"):
        assert seed.CLAIM in ann.get("/articles", query_string={"q": query}).words
    assert "No article fits" in ann.get("/articles", query_string={"q": '"zebras* -('}).words


def test_posting_is_paused_and_resumed_from_the_health_page(desk, ann):
    paused = ann.submit(ann.get("/health"), "/posting", reason="Election day")
    assert "Election day" in ann.get("/").words
    ann.submit(paused, "/posting", posting="on")
    with desk.store.read() as db:
        assert switch.paused(db) is None
