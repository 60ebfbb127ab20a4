"""Backups, and what keeps a restored one from repeating the past."""

from datetime import datetime

from storage import cursors
from storage.store import Connection


def restored_at(db: Connection) -> datetime | None:
    """When this store was last restored. Anything older may already have been done."""
    mark = cursors.get(db, "restored-at")
    return datetime.fromisoformat(mark) if mark else None
