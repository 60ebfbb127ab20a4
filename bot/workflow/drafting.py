"""The slow steps: matching, drafting and checking. Model work runs outside any transaction."""

import logging
import time
from collections.abc import Callable
from dataclasses import asdict
from datetime import timedelta
from functools import cache
from typing import Any

from pydantic import TypeAdapter

from bot import pipeline
from bot.desk import Desk
from bot.errors import EXPECTED, UserError
from bot.limits import checked, checked_draft
from bot.posting.route import route_for
from bot.workflow.opening import attach, complete
from bot.workflow.states import load, move
from bot.workflow.view import View, view
from model.ratings import verdict_of
from model.records import Check, Verdict
from model.text import HANDLE, squeeze
from storage import articles, cases, drafts, posts, replies
from storage.records import Case, State
from storage.store import Connection

log = logging.getLogger(__name__)

LEASE = timedelta(minutes=2)
DAEMON_LOCK = "daemon"
_PATIENCE_TENTHS = 300


def request_for(seen: View) -> pipeline.Request:
    if seen.fact_check is None:
        raise UserError(f"Case {seen.case.id} has no article yet. Link one first.")
    # A correction answers our own reply, so there is no post for it to fit.
    post = None if seen.case.corrects_id else seen.post_text
    return pipeline.Request(post=post, article=seen.fact_check, asked=seen.asked, public=seen.is_public)


def as_json(check: Check) -> dict[str, Any]:
    result: dict[str, Any] = _checks().dump_python(check, mode="json")
    return result


@cache
def _checks() -> TypeAdapter[Check]:
    return TypeAdapter(Check)


def _work_on(
    desk: Desk, case_id: int, state: State, work: Callable[[View], Callable[[Connection], object]]
) -> None:
    """Run one slow step under a lease. `work` computes, and returns the function that stores its result.

    The result is dropped if the case changed meanwhile. A failure postpones only this case.
    """
    with desk.store.write() as db:
        case = load(db, case_id)
        if case.state != state or (case.busy_until and case.busy_until > desk.now()):
            return
        cases.update(db, case_id, busy_until=desk.now() + LEASE)
        seen = view(db, case_id)
    try:
        save = work(seen)
    except Exception as error:
        cause = str(error) if isinstance(error, EXPECTED) else f"An internal error ({type(error).__name__})."
        if not isinstance(error, EXPECTED):
            log.exception("Case %d failed.", case_id)
        wait = timedelta(minutes=min(2 ** min(case.failures, 10), 360))
        problem = (
            f"{'Drafting' if state == State.LINKED else 'Matching'} stopped. {cause} It will be tried again."
        )

        def save(db: Connection) -> object:
            return cases.update(
                db, case_id, problem=problem, failures=case.failures + 1, busy_until=desk.now() + wait
            )

    except KeyboardInterrupt:
        with desk.store.write() as db:
            cases.update(db, case_id, busy_until=None)
        raise
    with desk.store.write() as db:
        if load(db, case_id).revision == case.revision:
            save(db)


def match_case(desk: Desk, case_id: int) -> None:
    """Compare an open case with the stored claims, and link it if the match is confident."""

    def work(seen: View) -> Callable[[Connection], object]:
        from bot.matching import match_post

        with desk.store.read() as db:
            newest = articles.newest_claim_id(db)
            parent = posts.find(db, seen.subject.platform, seen.subject.parent_id)
        result = match_post(desk, "\n".join([seen.post_text, *([parent.text] if parent else [])]))
        if result.confident:
            complete(desk, result.matches[0].claim_id)
        offered = [
            {key: asdict(match)[key] for key in ("claim_id", "url", "score")} for match in result.offered
        ]

        def save(db: Connection) -> None:
            done = {
                "matches": offered,
                "matched_through": newest,
                "busy_until": None,
                "problem": "",
                "failures": 0,
            }
            case = cases.update(db, case_id, **done)
            if result.confident:
                attach(db, desk, case, result.matches[0].claim_id)

        return save

    _work_on(desk, case_id, State.OPEN, work)


def draft_case(desk: Desk, case_id: int) -> None:
    """Write and check a linked case's drafts, and put it up for review."""

    def work(seen: View) -> Callable[[Connection], object]:
        from bot.matching import post_warnings

        request, case = request_for(seen), seen.case
        assert seen.article and seen.claim
        with desk.store.read() as db:
            route = route_for(db, desk, seen)
            edit = next((draft for draft in drafts.current(db, [case_id])[case_id] if draft.author), None)
            earlier = replies.last_public_text(db, seen.claim.id, seen.article.version)
        earlier = earlier and squeeze(HANDLE.sub("", earlier))
        results = [] if case.corrects_id else pipeline.draft(desk, request, route.fits, earlier=earlier)
        edit_check = pipeline.check(desk, request, [edit.text])[0] if edit else None
        notes = (
            []
            if case.corrects_id
            else post_warnings(seen.subject.text, request.article, image_text=seen.subject.context)
        )

        def save(db: Connection) -> None:
            warnings = list(dict.fromkeys([*case.warnings, *notes]))
            moved = move(db, desk, case, State.REVIEW, "draft", round=case.round + 1, warnings=warnings)
            for result in results:
                drafts.add(db, moved, desk.now(), check=as_json(result.check), **asdict(result.draft))
            if edit and edit_check:
                drafts.add(
                    db,
                    moved,
                    desk.now(),
                    text=edit.text,
                    origin="desk",
                    check=as_json(edit_check),
                    author=edit.author,
                )

        return save

    _work_on(desk, case_id, State.LINKED, work)


def advance(desk: Desk, case_id: int) -> None:
    """Match and draft one case, as far as it can go without a member."""
    match_case(desk, case_id)
    draft_case(desk, case_id)


def daemon_is_running(desk: Desk) -> bool:
    with desk.store.exclusive(DAEMON_LOCK) as free:
        return not free


def advance_now(desk: Desk, case_id: int, *, leave_to_daemon: bool = False) -> None:
    """Advance a case for a member who is waiting, also where another worker has just taken it.

    A running daemon has its models loaded, so a command that has yet to load them does better to wait for it.
    """
    leave_to_daemon = leave_to_daemon and daemon_is_running(desk)
    for waited in range(_PATIENCE_TENTHS):
        with desk.store.read() as db:
            case = load(db, case_id)
            unmatched = (case.matched_through or 0) < articles.newest_claim_id(db)
        if case.problem or not (case.state == State.LINKED or (case.state == State.OPEN and unmatched)):
            return
        held = case.busy_until is not None and case.busy_until > desk.now()
        if held or (leave_to_daemon and waited < _PATIENCE_TENTHS // 10):
            time.sleep(0.1)
        else:
            advance(desk, case_id)


def pending(desk: Desk, limit: int | None = None) -> list[int]:
    """The cases that `advance` has work for, those that wait for drafts first."""
    with desk.store.read() as db:
        newest = articles.newest_claim_id(db)
        waiting = cases.due(db, State.LINKED, desk.now(), limit=limit)
        waiting += cases.unmatched(db, newest, desk.now(), limit=limit) if newest else []
    return [case.id for case in waiting[:limit]]


def redraft(desk: Desk, case_id: int, *, actor: str, revision: int | None = None) -> Case:
    """Ask for fresh drafts now, also where drafting had failed and was postponed."""
    with desk.store.write() as db:
        case = load(db, case_id, State.LINKED, State.REVIEW, revision=revision)
        return move(db, desk, case, State.LINKED, "redraft", actor=actor)


def edit(desk: Desk, case_id: int, text: str, *, actor: str, revision: int | None = None) -> View:
    """Add a member's own draft, checked like any other. It becomes the first on offer."""
    text = checked_draft(text)
    with desk.store.read() as db:
        seen = view(db, case_id, State.REVIEW, revision=revision)
        route_for(db, desk, seen).require_fit(text)
    if seen.drafts and seen.drafts[0].text == text:
        return seen
    [check] = pipeline.check(desk, request_for(seen), [text])
    with desk.store.write() as db:
        case = load(db, case_id, State.REVIEW, revision=seen.case.revision)
        added = drafts.add(db, case, desk.now(), text=text, origin="desk", check=as_json(check), author=actor)
        move(db, desk, case, State.REVIEW, "edit", actor=actor, detail=f"draft {added.number}")
        return view(db, case_id)


def recheck(desk: Desk, case_id: int) -> None:
    """Check the drafts under review again if the evidence on their claim has changed."""
    with desk.store.read() as db:
        seen = view(db, case_id)
    if seen.case.state != State.REVIEW or not seen.drafts:
        return
    request = request_for(seen)
    now = as_json(Check(status="review", assessment=pipeline.assess(desk, request.article)))["assessment"]
    if all(draft.check["assessment"] == now for draft in seen.drafts):
        return
    checks = pipeline.check(desk, request, [draft.text for draft in seen.drafts])
    with desk.store.write() as db:
        case = load(db, case_id)
        if case.revision != seen.case.revision:
            return
        for draft, check in zip(seen.drafts, checks, strict=True):
            drafts.add_check(db, draft.id, as_json(check), desk.now())
        if [draft.check["status"] for draft in seen.drafts] != [check.status for check in checks]:
            move(db, desk, case, State.REVIEW, "recheck", detail="New evidence changed a draft's status.")


def rate(desk: Desk, case_id: int, rating: str, *, actor: str) -> None:
    """Set the rating of a case's claim. That sends every pending case on the claim back for new drafts."""
    from bot.articles import ClaimEdit, edit_article

    rating = checked(rating, "rating", 200)
    if verdict_of(rating, desk.settings.articles.ratings) == Verdict.UNRATED and rating.lower() != "unrated":
        raise UserError(
            f"“{rating}” is not a rating that I know. Use the publisher's, or one of: {', '.join(Verdict)}."
        )
    with desk.store.read() as db:
        seen = view(db, case_id)
    if not (seen.article and seen.claim):
        raise UserError(f"Case {case_id} has no article yet. Link one first.")
    edit_article(desk, seen.article.id, actor=actor, claims=[ClaimEdit(id=seen.claim.id, rating=rating)])
