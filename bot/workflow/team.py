"""Sharing the work: taking a case, notes, and keeping a case until its article comes.

None of these changes what an approver signs, so none raises the case's revision.
"""

from typing import Any

from bot.desk import Desk
from bot.errors import Conflict
from bot.limits import checked
from bot.workflow.states import ACTIVE, UNDECIDED, load
from model.text import squeeze
from storage import audit, cases
from storage.records import Case, State
from storage.store import Connection

NOTE_CHARACTERS = 2_000


def _record(
    db: Connection, desk: Desk, case: Case, action: str, actor: str, detail: str, **values: Any
) -> Case:
    audit.add(db, desk.now(), action, actor=actor, case_id=case.id, detail=detail)
    if case.state in UNDECIDED:  # Someone is working on it, so its time to expiry starts again.
        values["updated_at"] = desk.now()
    return cases.update(db, case.id, **values) if values else case


def take(desk: Desk, case_id: int, *, actor: str, holder: str = "") -> Case:
    """Tell the others that a member is on a case. `holder` is whom the member knowingly takes it from."""
    with desk.store.write() as db:
        case = load(db, case_id, *ACTIVE)
        if case.taken_by == actor:
            return case
        if case.taken_by not in ("", holder):
            raise Conflict(f"{case.taken_by} has just taken case {case.id}.")
        detail = f"from {case.taken_by}" if case.taken_by else ""
        return _record(db, desk, case, "take", actor, detail, taken_by=actor)


def release(desk: Desk, case_id: int, *, actor: str) -> Case:
    with desk.store.write() as db:
        case = load(db, case_id)
        if case.taken_by not in ("", actor):
            raise Conflict(f"{case.taken_by} has case {case.id} now.")
        return _record(db, desk, case, "release", actor, "", taken_by="") if case.taken_by else case


def add_note(desk: Desk, case_id: int, text: str, *, actor: str) -> Case:
    """A note is for the team only, and stands in the case's history."""
    text = checked(text, "note", NOTE_CHARACTERS)
    with desk.store.write() as db:
        return _record(db, desk, load(db, case_id), "note", actor, text)


def set_waiting(desk: Desk, case_id: int, waiting: bool, *, actor: str) -> Case:
    """Keep a case that has no article from expiring, or stop doing so."""
    with desk.store.write() as db:
        case = load(db, case_id, State.OPEN)
        if case.waiting == waiting:
            return case
        return _record(db, desk, case, "wait" if waiting else "stop waiting", actor, "", waiting=waiting)


def keep_reply(desk: Desk, case_id: int, *, actor: str, problem: str) -> Case:
    """Say that a posted reply still stands, in spite of the `problem` that the member read."""
    with desk.store.write() as db:
        case = load(db, case_id, State.POSTED)
        if squeeze(case.problem) not in ("", squeeze(problem)):
            raise Conflict(f"Something else has changed for case {case.id}. Look at it again.")
        return (
            _record(db, desk, case, "keep reply", actor, case.problem, problem="") if case.problem else case
        )
