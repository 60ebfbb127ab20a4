"""Things on the platforms that members should know of, though no job has stopped."""

import json
from datetime import timedelta

from bot.desk import Desk
from storage import cursors
from storage.store import Connection

_CURSOR = "platform notes"


def _live(db: Connection, desk: Desk) -> dict[str, float]:
    notes: dict[str, float] = json.loads(cursors.get(db, _CURSOR) or "{}")
    return {text: until for text, until in notes.items() if until > desk.now().timestamp()}


def add_note(db: Connection, desk: Desk, text: str, *, lasts: timedelta = timedelta(days=3)) -> None:
    cursors.put(db, _CURSOR, json.dumps(_live(db, desk) | {text: (desk.now() + lasts).timestamp()}))


def current_notes(db: Connection, desk: Desk) -> list[str]:
    return list(_live(db, desk))
