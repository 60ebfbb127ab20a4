"""A member's decisions on a case. This is the only place where a reply is approved."""

from datetime import timedelta

from bot.desk import Desk
from bot.errors import Conflict, NotFound, UserError
from bot.limits import checked
from bot.members import require_member
from bot.posting.route import route_for
from bot.workflow.changes import send_back
from bot.workflow.states import UNDECIDED, UNSENT, load, move
from bot.workflow.view import View, view
from model.text import URL
from storage import audit, cases, replies
from storage.records import Case, Draft, Reply, State


class NeedsOverride(UserError):
    """The draft is contradicted by its article, so approving it takes an explicit override."""


def _chosen(seen: View, number: int | None) -> Draft:
    for draft in seen.drafts:
        if number in (None, draft.number):
            return draft
    on_offer = ", ".join(str(draft.number) for draft in seen.drafts) or "none"
    raise NotFound(f"Case {seen.case.id} has no such draft on offer. Its drafts are: {on_offer}.")


def approve(
    desk: Desk, case_id: int, number: int | None, *, actor: str, revision: int | None, override: bool = False
) -> View:
    """Approve a draft, by default the first, and fix the whole outgoing request.

    Where the desk wants two approvers, the first approval leaves the case in review.
    """
    with desk.store.write() as db:
        actor = require_member(db, actor).name
        seen = view(db, case_id, State.REVIEW, revision=revision)
        case, draft, route = seen.case, _chosen(seen, number), route_for(db, desk, seen)
        assert seen.article
        if route.how == "refuse":
            raise UserError(f"Case {case.id} can't be answered. {route.reason}")
        route.require_fit(draft.text)
        detail = f"draft {draft.number}"
        if draft.check["status"] == "contradicted":
            if not override:
                raise NeedsOverride(
                    f"The article contradicts draft {draft.number}. Edit it, or override the check."
                )
            detail += ", overriding a contradicted check"
        if desk.settings.review.second_approver:
            if case.endorsed_draft != draft.number:
                cases.update(db, case.id, endorsed_by=actor, endorsed_draft=draft.number)
                audit.add(db, desk.now(), "first approval", actor=actor, case_id=case.id, detail=detail)
                return view(db, case_id)
            if case.endorsed_by == actor:
                raise Conflict(f"You have approved draft {draft.number} already. A second member must too.")
            detail += f", after {case.endorsed_by}"
        reply = Reply(
            case_id=case.id,
            draft_id=draft.id,
            text=route.outgoing(draft.text),
            in_reply_to=route.in_reply_to,
            visibility=route.visibility,
            content_warning=route.content_warning,
            subject_version=seen.subject.version,
            target_version=seen.target.version,
            article_version=seen.article.version,
            approved_by=actor,
            approved_at=desk.now(),
            send_after=desk.now() + timedelta(seconds=desk.settings.posting.undo_seconds),
        )
        replies.add(db, reply)
        case = move(
            db, desk, case, State.APPROVED, "approve", actor=actor, detail=f"{detail}, {reply.visibility}"
        )
        if route.how == "hand":  # The bot sends nothing, so there is no window to wait out.
            move(db, desk, case, State.HAND_POST, "hand over", detail=route.reason)
        return view(db, case_id)


def undo(desk: Desk, case_id: int, *, actor: str, revision: int | None = None) -> Case:
    """Take back an approval, or say of a reply that may have been posted that it wasn't."""
    with desk.store.write() as db:
        seen = view(db, case_id, *UNSENT, State.UNKNOWN, revision=revision)
        case, reply = seen.case, seen.reply
        if case.state == State.UNKNOWN:
            left = case.updated_at + timedelta(seconds=desk.settings.posting.settle_seconds) - desk.now()
            if left > timedelta(0):
                minutes = left // timedelta(minutes=1) + 1
                raise Conflict(f"The reply for case {case.id} may still appear. Try again in {minutes} min.")
        assert reply and seen.article
        approved_for = (reply.subject_version, reply.target_version, reply.article_version)
        if approved_for != (seen.subject.version, seen.target.version, seen.article.version):
            return send_back(db, desk, case, "The post or the article changed after approval.", actor=actor)
        return move(db, desk, case, State.REVIEW, "undo", actor=actor)


def reject(desk: Desk, case_id: int, *, actor: str, reason: str = "", revision: int | None = None) -> Case:
    reason = checked(reason, "reason", 500) if reason.strip() else ""
    with desk.store.write() as db:
        case = load(db, case_id, *UNDECIDED, *UNSENT, revision=revision)
        return move(db, desk, case, State.REJECTED, "reject", actor=actor, detail=reason)


def reopen(desk: Desk, case_id: int, *, actor: str) -> Case:
    """Bring back a rejected or expired case. The post or article may have changed, so it is drafted anew."""
    with desk.store.write() as db:
        seen = view(db, case_id, State.REJECTED, State.EXPIRED)
        case = seen.case
        if seen.is_erased:
            raise Conflict(f"Case {case.id} can't be reopened: its post was deleted or erased.")
        to = State.LINKED if case.claim_id else State.OPEN
        return move(db, desk, case, to, "reopen", actor=actor, matched_through=None)


def confirm_posted(desk: Desk, case_id: int, url: str = "", *, actor: str) -> Case:
    """Record that a member posted the approved reply by hand, or found it on the platform."""
    url = url.strip()
    if url and (len(url) > 2000 or not URL.fullmatch(url)):
        raise UserError("The reply's address must be an http or https link.")
    with desk.store.write() as db:
        case = load(db, case_id, State.HAND_POST, State.FAILED, State.UNKNOWN)
        replies.update(db, case.id, posted_url=url, posted_at=desk.now())
        return move(db, desk, case, State.POSTED, "confirm posted", actor=actor, detail=url)


def expire(desk: Desk) -> None:
    with desk.store.write() as db:
        for case in cases.stale(db, desk.now() - timedelta(days=desk.settings.review.expire_days)):
            move(db, desk, case, State.EXPIRED, "expire")
