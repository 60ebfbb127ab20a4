from concurrent.futures import ThreadPoolExecutor

import pytest

from bot import pipeline
from bot.articles import ClaimEdit, add_pasted, edit_article
from bot.errors import Conflict, NotFound, UserError
from bot.members import remove_member
from bot.posting.send import post_due
from bot.workflow import decisions, drafting, opening
from model.errors import ModelError
from storage import audit
from tests.quick import POST, URL, in_review, look, staffed

pytestmark = pytest.mark.usefixtures("quick_models")


@pytest.fixture
def desk(make_desk, mastodon):
    return staffed(make_desk(mastodon=mastodon.settings, posting={"undo_seconds": 0}))


def approve(desk, seen, number=None, actor="ada", **options):
    return decisions.approve(desk, seen.case.id, number, actor=actor, revision=seen.case.revision, **options)


def history(desk, case_id):
    with desk.store.read() as db:
        return list(audit.entries(db, case_id=case_id))


def test_approving_a_pasted_post_gives_the_text_to_copy(desk):
    seen = in_review(desk)
    approved = approve(desk, seen, 2)
    assert (approved.case.state, approved.reply.text) == ("hand-post", seen.drafts[1].text)
    assert (
        decisions.confirm_posted(desk, seen.case.id, "https://x.com/desk/status/1", actor="ada").state
        == "posted"
    )


def test_pasting_twice_finds_the_same_case_until_it_is_decided(desk):
    first = in_review(desk)
    assert in_review(desk, f"  {POST}\n").case == first.case
    approve(desk, first)
    assert in_review(desk).case.id != first.case.id


def test_an_approval_holds_only_for_what_was_seen(desk):
    seen = in_review(desk)
    drafting.edit(desk, seen.case.id, "Ben's words.", actor="ben")
    with pytest.raises(Conflict, match="edit by ben"):
        approve(desk, seen)
    assert approve(desk, look(desk, seen.case.id)).reply.text == "Ben's words."


def test_racing_approvals_have_one_outcome(desk):
    seen = in_review(desk)

    def attempt(number):
        try:
            return approve(desk, seen, number % 2 + 1).reply.text
        except Conflict:
            return None

    with ThreadPoolExecutor(8) as pool:
        won = list(filter(None, pool.map(attempt, range(8))))
    assert won == [look(desk, seen.case.id).reply.text]


@pytest.mark.parametrize("actor", ["", "mallory"])
def test_only_a_member_approves(desk, actor):
    with pytest.raises(NotFound):
        approve(desk, in_review(desk), actor=actor)


def test_a_contradicted_draft_takes_a_logged_override(desk):
    seen = drafting.edit(desk, in_review(desk).case.id, "WRONG", actor="ada")
    with pytest.raises(decisions.NeedsOverride):
        approve(desk, seen)
    approve(desk, seen, override=True)
    assert any("overriding" in entry.detail and entry.actor == "ada" for entry in history(desk, seen.case.id))


def test_two_approvers_must_be_two_people_and_agree_on_the_draft(make_desk):
    desk = staffed(make_desk(review={"second_approver": True}))
    seen = in_review(desk)
    assert approve(desk, seen, 1).case.state == "review"
    with pytest.raises(Conflict, match="second member"):
        approve(desk, seen, 1, actor="ADA")
    assert approve(desk, seen, 2, actor="ben").case.state == "review"
    assert approve(desk, seen, 2).case.state == "hand-post"


def test_a_new_rating_cancels_the_approval_and_retires_the_old_drafts(desk):
    seen = drafting.edit(desk, in_review(desk).case.id, "Ada's words.", actor="ada")
    approve(desk, seen)
    edit_article(desk, seen.article.id, actor="ben", claims=[ClaimEdit(id=seen.claim.id, rating="True")])
    drafting.advance(desk, seen.case.id)
    again = look(desk, seen.case.id)
    assert (again.case.state, again.reply) == ("review", None)
    assert "rating changed" in again.case.warnings[0] and "nobody posted it" in again.case.warnings[1]
    assert [draft.text for draft in again.drafts[:2]] == ["Ada's words.", f"One. Rated True: {URL}"]
    with pytest.raises(NotFound):
        approve(desk, again, 1)


def test_linking_another_article_drops_edits_made_for_the_first(desk):
    seen = drafting.edit(desk, in_review(desk).case.id, "Ada's words.", actor="ada")
    other = add_pasted(
        desk, actor="ada", url=f"{URL}-2", claim="Buses are free.", rating="True", text="They are."
    )
    opening.link(desk, seen.case.id, other.url, actor="ada")
    drafting.advance(desk, seen.case.id)
    assert all(other.url in draft.text for draft in look(desk, seen.case.id).drafts)


def test_an_edit_that_is_too_long_is_refused(desk):
    with pytest.raises(UserError, match="limit is 280"):
        drafting.edit(desk, in_review(desk).case.id, "word " * 60, actor="ada")


def test_a_drafting_failure_is_shown_and_postpones_only_its_case(desk, clock, monkeypatch):
    working = pipeline.draft

    def failing(desk, request, *rest, **more):
        if "cursed" in request.post:
            raise ModelError("The model is missing.")
        return working(desk, request, *rest, **more)

    monkeypatch.setattr(pipeline, "draft", failing)
    cursed, fine = in_review(desk, "A cursed post"), in_review(desk)
    assert "The model is missing." in cursed.case.problem and fine.case.state == "review"
    assert drafting.pending(desk) == []
    clock.advance(minutes=2)
    assert drafting.pending(desk) == [cursed.case.id]


def test_drafts_for_a_case_that_changed_meanwhile_are_dropped(desk, monkeypatch):
    working = pipeline.draft
    case = opening.add(desk, POST, URL, actor="ada")

    def interrupted(*arguments, **more):
        decisions.reject(desk, case.id, actor="ben")
        return working(*arguments, **more)

    monkeypatch.setattr(pipeline, "draft", interrupted)
    drafting.advance(desk, case.id)
    assert (look(desk, case.id).case.state, look(desk, case.id).drafts) == ("rejected", [])


def test_old_cases_expire_and_can_be_reopened(desk, clock):
    seen = in_review(desk)
    clock.advance(days=8)
    decisions.expire(desk)
    assert look(desk, seen.case.id).case.state == "expired"
    assert decisions.reopen(desk, seen.case.id, actor="ada").state == "linked"


def test_removing_a_member_takes_back_their_unsent_approvals(desk, mastodon):
    status = mastodon.post("sam", POST)
    approve(desk, in_review(desk, status.url), actor="ben")
    remove_member(desk, "ben")
    post_due(desk)
    assert mastodon.replies_to(status) == []


@pytest.mark.parametrize(("visibility", "reused"), [("public", True), ("private", False)])
def test_only_a_public_reply_is_offered_again_and_without_its_handles(desk, mastodon, visibility, reused):
    status = mastodon.post("sam", f"@factbot {POST}", visibility=visibility)
    seen = drafting.edit(desk, in_review(desk, status.url).case.id, f"@sam Our own words. {URL}", actor="ada")
    approve(desk, seen)
    post_due(desk)
    first = in_review(desk, "Bicycles are banned, I hear").drafts[0]
    assert ((first.origin, first.text) == ("desk", f"Our own words. {URL}")) is reused
