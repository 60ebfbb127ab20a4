"""Private messages that the bot starts. They go only to members who have written to it first."""

from bot.desk import Desk
from bot.summary import one_line
from bot.workflow.states import UNDECIDED
from bot.workflow.view import views
from storage import cases, cursors, members, mentions, messages
from storage.store import Connection

_LISTED = 5


def tell(db: Connection, desk: Desk, name: str | None, text: str) -> None:
    """Queue a message to a member, or with no name to all, on the platform that each last wrote from."""
    platforms = messages.last_platforms(db)
    accounts = members.all_accounts(db)
    stopped = {
        one.member_id for one in accounts if mentions.has_stopped(db, one.platform, one.account_id or "")
    }
    for member in members.active(db):
        if name in (None, member.name) and member.id in platforms and member.id not in stopped:
            messages.send(db, desk.now(), platform=platforms[member.id], member_id=member.id, text=text)


def tell_all(db: Connection, desk: Desk, text: str) -> None:
    tell(db, desk, None, text)


def announce_new_cases(desk: Desk) -> None:
    """Tell members, in one message, of the cases that others opened since the last one."""
    with desk.store.write() as db:
        waiting = cases.in_states(db, UNDECIDED, after=int(cursors.get(db, "notices") or 0))
        if not waiting:
            return
        cursors.put(db, "notices", str(waiting[-1].id))
        if new := [case for case in waiting if case.source not in ("member", "correction")]:
            lines = [one_line(seen) for seen in views(db, new[:_LISTED])]
            more = [f"And {len(new) - _LISTED} more."] if len(new) > _LISTED else []
            heading = "1 new case:" if len(new) == 1 else f"{len(new)} new cases:"
            tell_all(db, desk, "\n".join([heading, *lines, *more, f"Send: show {new[0].id}"]))
