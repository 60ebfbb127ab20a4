"""Finding out whether a reply went out, after a timeout, a server fault or a crash."""

import logging
from datetime import timedelta

from bot.desk import Desk
from bot.platforms.accounts import platform_named
from bot.platforms.errors import PlatformError, TryLater
from bot.posting.outcome import record_posted, retry_time, tell_approver
from bot.workflow.states import load, move
from bot.workflow.view import View, view
from storage import cases
from storage.records import State

log = logging.getLogger(__name__)

_CUT_OFF = "The bot stopped while sending. The reply may exist, so the bot is looking for it among its posts."
_NOT_FOUND = (
    "The reply isn't among the bot's posts. If you can't see it either, undo the case and approve again."
)


def settle_unknown(desk: Desk) -> None:
    """Mark as posted each doubtful reply that the bot finds. Only a member may say that one wasn't sent."""
    with desk.store.write() as db:
        for case in cases.due(db, State.POSTING, desk.now()):
            move(db, desk, case, State.UNKNOWN, "lease ran out", problem=_CUT_OFF)
        # A worker that died after its call needn't be waited for.
        doubtful = cases.due(db, State.UNKNOWN, desk.now()) + cases.in_states(db, [State.POSTING])
    for case in doubtful:
        with desk.store.read() as db:
            seen = view(db, case.id)
        if seen.case.state in (State.UNKNOWN, State.POSTING):
            _look(desk, seen)


def _look(desk: Desk, seen: View) -> None:
    case, found, trouble, not_before = seen.case, None, "", None
    assert seen.reply
    try:
        found = platform_named(desk, case.platform).find_reply(
            seen.target, seen.reply.text, case.first_attempt_at
        )
    except PlatformError as error:
        trouble, not_before = str(error), error.retry_at if isinstance(error, TryLater) else None
    except Exception as error:
        log.exception("Looking for the reply to case %d failed.", case.id)
        trouble = f"An internal error ({type(error).__name__})."
    with desk.store.write() as db:
        if load(db, case.id).revision != case.revision:
            return
        if found:
            record_posted(db, desk, case.id, found)
        elif case.state == State.UNKNOWN:
            settled = desk.now() - case.updated_at >= timedelta(seconds=desk.settings.posting.settle_seconds)
            problem = _NOT_FOUND if settled else case.problem
            if trouble:
                problem = f"The reply may exist, and the bot can't look for it now. {trouble}"
            elif settled and case.problem != _NOT_FOUND:
                tell_approver(db, desk, case.id, f"Case {case.id}: {_NOT_FOUND}")
            until = not_before or retry_time(desk, case.failures)
            cases.update(db, case.id, problem=problem, failures=case.failures + 1, busy_until=until)
