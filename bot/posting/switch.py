"""The pause switch. While it is on, approved replies wait and everything else goes on."""

from bot.desk import Desk
from model.text import squeeze
from storage import audit, cursors
from storage.store import Connection

_CURSOR = "paused"


def paused(db: Connection) -> str | None:
    """A sentence that says who paused posting, or None."""
    return cursors.get(db, _CURSOR)


def pause(desk: Desk, *, actor: str, reason: str = "") -> None:
    reason = squeeze(reason)[:500]
    with desk.store.write() as db:
        who = f" by {actor}" if actor else ""
        cursors.put(
            db, _CURSOR, f"Posting was paused{who} on {desk.now():%Y-%m-%d %H:%M} UTC. {reason}".strip()
        )
        audit.add(db, desk.now(), "pause", actor=actor, detail=reason)


def resume(desk: Desk, *, actor: str) -> None:
    with desk.store.write() as db:
        if paused(db):
            cursors.remove(db, _CURSOR)
            audit.add(db, desk.now(), "resume", actor=actor)
