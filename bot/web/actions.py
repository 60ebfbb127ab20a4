"""The buttons of a case. Each calls one step of the workflow, with the revision that the member saw."""

from collections.abc import Callable
from functools import wraps

from flask import Blueprint, flash, url_for

from bot.errors import EXPECTED
from bot.web import picker
from bot.web.cases import edited_text, show
from bot.web.context import Reply, actor, desk, field, go, required_number, status_of
from bot.web.queue import review_order
from bot.workflow import decisions, drafting, team
from storage.records import Case, State

pages = Blueprint("actions", __name__, url_prefix="/cases/<int:case_id>")

Action = Callable[[int], Reply]


def action(step: Action) -> Action:
    """Serve a step under its own name. A refusal shows the case as it now is, with what was typed."""

    @wraps(step)
    def attempt(case_id: int) -> Reply:
        try:
            return step(case_id)
        except EXPECTED as error:
            page = show(case_id, error=str(error))
            return (page, status_of(error)) if isinstance(page, str) else page

    pages.add_url_rule(f"/{step.__name__}", view_func=attempt, methods=["POST"])
    return attempt


def _revision() -> int:
    return required_number("revision")


def _stay(case_id: int, message: str = "") -> Reply:
    return go("cases.show", message, case_id=case_id)


def _move_on(case: Case, message: str, way_back: str = "") -> Reply:
    """Go to the next case, with a button that takes the decision back."""
    back = url_for(f"actions.{way_back}", case_id=case.id) if way_back else ""
    flash({"text": message, "undo": back, "revision": case.revision}, "decision")  # type: ignore[arg-type]
    following = review_order(1)
    return _stay(following[0]) if following else go("queue.index")


@action
def approve(case_id: int) -> Reply:
    if edited_text() is not None:  # Nobody approves words whose check they haven't seen.
        return edit(case_id)
    case = decisions.approve(
        desk(),
        case_id,
        required_number("draft"),
        actor=actor(),
        revision=_revision(),
        override=bool(field("override")),
    ).case
    if case.state == State.REVIEW:
        return _move_on(case, f"You approved case {case.id}. It now waits for a second member.")
    if case.state == State.HAND_POST:
        return _stay(case_id)
    seconds = desk().settings.posting.undo_seconds
    when = f" The reply goes out in {seconds} s." if seconds else ""
    return _move_on(case, f"Case {case.id} is approved.{when}", "undo" if seconds else "")


@action
def edit(case_id: int) -> Reply:
    drafting.edit(desk(), case_id, field("text"), actor=actor(), revision=_revision())
    return _stay(case_id, "Your edit is saved and checked.")


@action
def undo(case_id: int) -> Reply:
    decisions.undo(desk(), case_id, actor=actor(), revision=_revision())
    return _stay(case_id, "The approval is undone.")


@action
def reject(case_id: int) -> Reply:
    reason = ": ".join(filter(None, (field("reason"), field("comment").strip())))
    case = decisions.reject(desk(), case_id, actor=actor(), reason=reason, revision=_revision())
    return _move_on(case, f"Case {case.id} is rejected.", "reopen")


@action
def reopen(case_id: int) -> Reply:
    decisions.reopen(desk(), case_id, actor=actor())
    return _stay(case_id, "The case is back in the queue.")


@action
def redraft(case_id: int) -> Reply:
    drafting.redraft(desk(), case_id, actor=actor(), revision=_revision())
    return _stay(case_id)


@action
def link(case_id: int) -> Reply:
    picker.link(case_id, revision=_revision())
    return _stay(case_id)


@action
def posted(case_id: int) -> Reply:
    case = decisions.confirm_posted(desk(), case_id, field("url"), actor=actor())
    return _move_on(case, f"Case {case.id} is marked as posted.")


@action
def retract(case_id: int) -> Reply:
    from bot.posting import retract as corrections

    corrections.retract(desk(), case_id, actor=actor())
    return _stay(case_id, "The reply is retracted.")


@action
def correct(case_id: int) -> Reply:
    from bot.posting import retract as corrections

    case = corrections.correct(desk(), case_id, field("correction"), actor=actor())
    return _stay(case.id, "The correction is checked. It goes out once it is approved.")


@action
def keep(case_id: int) -> Reply:
    team.keep_reply(desk(), case_id, actor=actor(), problem=field("problem"))
    return _stay(case_id, "The reply stands.")


@action
def take(case_id: int) -> Reply:
    team.take(desk(), case_id, actor=actor(), holder=field("holder"))
    return _stay(case_id)


@action
def release(case_id: int) -> Reply:
    team.release(desk(), case_id, actor=actor())
    return _stay(case_id)


@action
def note(case_id: int) -> Reply:
    team.add_note(desk(), case_id, field("note"), actor=actor())
    return _stay(case_id)


@action
def wait(case_id: int) -> Reply:
    team.set_waiting(desk(), case_id, bool(field("waiting")), actor=actor())
    return _stay(case_id)
