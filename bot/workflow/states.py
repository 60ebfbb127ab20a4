"""The state machine. Every change of a case goes through `move`, which leaves an audit row."""

from typing import Any

from bot.desk import Desk
from bot.errors import Conflict, NotFound
from storage import audit, cases, replies
from storage.records import Case, State
from storage.store import Connection

S = State
NEXT: dict[State, set[State]] = {
    S.OPEN: {S.LINKED, S.REJECTED, S.EXPIRED},
    S.LINKED: {S.OPEN, S.REVIEW, S.REJECTED},
    S.REVIEW: {S.OPEN, S.LINKED, S.APPROVED, S.REJECTED, S.EXPIRED},
    S.APPROVED: {S.LINKED, S.REVIEW, S.REJECTED, S.POSTING, S.HAND_POST, S.POSTED},
    S.POSTING: {S.POSTED, S.APPROVED, S.FAILED, S.UNKNOWN},
    S.UNKNOWN: {S.POSTED, S.REVIEW, S.LINKED},
    S.HAND_POST: {S.POSTED, S.REVIEW, S.LINKED, S.REJECTED},
    S.FAILED: {S.POSTED, S.REVIEW, S.LINKED, S.REJECTED},
    S.POSTED: {S.RETRACTED},
    S.REJECTED: {S.OPEN, S.LINKED, S.REVIEW},
    S.EXPIRED: {S.OPEN, S.LINKED, S.REVIEW},
    S.RETRACTED: set(),
}
UNDECIDED = (S.OPEN, S.LINKED, S.REVIEW)
UNSENT = (S.APPROVED, S.HAND_POST, S.FAILED)
"""Approved, and the bot surely hasn't posted it."""
NEEDS_A_MEMBER = (S.UNKNOWN, S.FAILED, S.HAND_POST, S.REVIEW, S.OPEN)
ACTIVE = (*NEEDS_A_MEMBER, S.LINKED, S.APPROVED, S.POSTING)

DESCRIPTION = {
    S.OPEN: "waiting for an article",
    S.LINKED: "waiting for drafts",
    S.REVIEW: "waiting for approval",
    S.APPROVED: "approved",
    S.POSTING: "being posted",
    S.HAND_POST: "approved, to be posted by hand",
    S.POSTED: "posted",
    S.UNKNOWN: "perhaps posted",
    S.FAILED: "refused by the platform",
    S.REJECTED: "rejected",
    S.EXPIRED: "expired",
    S.RETRACTED: "retracted",
}


def states_named(names: list[str]) -> set[State]:
    """The states that a member typed. None means all."""
    known = {"active": set(ACTIVE), "all": set(State)} | {state.value: {state} for state in State}
    if unknown := [name for name in names if name.lower() not in known]:
        raise NotFound(f"{unknown[0]} is not a state. Use one of: {', '.join(known)}.")
    return {state for name in names or ["all"] for state in known[name.lower()]}


def load(db: Connection, case_id: int, *allowed: State, revision: int | None = None) -> Case:
    """The case, provided that it is in an allowed state and still as the member saw it."""
    case = cases.get(db, case_id)
    if case is None:
        raise NotFound(f"There is no case {case_id}.")
    if allowed and case.state not in allowed:
        raise Conflict(f"Case {case.id} is {DESCRIPTION[case.state]}{_by(db, case)}, so nothing was done.")
    if revision is not None and revision != case.revision:
        raise Conflict(f"Case {case.id} has changed since you saw it{_by(db, case)}. Look at it again.")
    return case


def _by(db: Connection, case: Case) -> str:
    steps = (entry for entry in audit.entries(db, case_id=case.id, limit=20) if entry.to_state)
    last = next((entry for entry in steps if entry.action != "hand over"), None)
    return f" (last step: {last.action} by {last.actor})" if last and last.actor else ""


def move(
    db: Connection,
    desk: Desk,
    case: Case,
    to: State,
    action: str,
    *,
    actor: str = "",
    detail: str = "",
    **values: Any,
) -> Case:
    """Take a case, read in this transaction, to a state (perhaps its own) and set other columns.

    The revision rises, so approvals of what was shown before no longer hold.
    """
    if to != case.state and to not in NEXT[case.state]:
        raise Conflict(f"Case {case.id} is {DESCRIPTION[case.state]}, so it can't become {to}.")
    if to in (*UNDECIDED, S.REJECTED):
        replies.withdraw(db, case.id)
    now = desk.now()
    audit.add(
        db, now, action, actor=actor, case_id=case.id, detail=detail, from_state=case.state, to_state=to
    )
    fresh = {"problem": "", "failures": 0, "busy_until": None, "endorsed_by": "", "endorsed_draft": None}
    return cases.update(db, case.id, state=to, revision=case.revision + 1, updated_at=now, **(fresh | values))
