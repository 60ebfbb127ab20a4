"""Backing a store up, restoring it, and moving it to PostgreSQL."""

import logging
import shutil
import tempfile
from contextlib import closing
from datetime import datetime
from pathlib import Path

import migrations
from bot.desk import BACKUP_MARK, RETIRED_MARK, Desk
from bot.errors import UserError
from bot.posting import switch
from bot.workflow.drafting import DAEMON_LOCK
from bot.workflow.states import move
from storage import audit, backup, cases, cursors
from storage.records import State
from storage.store import Connection, Store

log = logging.getLogger(__name__)

_RESTORED_AT = "restored-at"


def back_up(desk: Desk, target: Path | None = None) -> Path:
    """Write the store, on either database, as one SQLite file. The daemon may go on meanwhile."""
    name = f"factreply-{desk.now():%Y%m%d-%H%M%S}.sqlite"
    if target is None:
        target = desk.home / "backups"
        target.mkdir(mode=0o700, exist_ok=True)
    target = target / name if target.is_dir() else target
    if target.exists():
        raise UserError(f"{target} exists already. Name a new file, or a folder.")
    if not target.parent.is_dir():
        raise UserError(f"There is no folder {target.parent}.")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".factreply-") as folder:
        copy = Path(folder) / name
        if desk.store.is_sqlite:
            backup.copy_sqlite(desk.store, copy)
        with closing(Store(copy)) as store:
            migrations.upgrade(store)
            with store.write() as db:
                if not desk.store.is_sqlite:
                    with desk.store.read() as source:
                        backup.copy_rows(source, db)
                backup.drop_credentials(db)
                cursors.put(db, BACKUP_MARK, desk.now().isoformat())
        copy.replace(target)
    return target


def restore(desk: Desk, source: Path) -> Path | None:
    """Put a backup in place of the store. What the store held is backed up first, to the path returned."""
    with source.open("rb") as file:
        if file.read(15) != b"SQLite format 3":
            raise UserError(f"{source} is not a factreply backup.")
    with desk.store.exclusive(DAEMON_LOCK) as alone, tempfile.TemporaryDirectory(dir=desk.home) as folder:
        if not alone:
            raise UserError("Stop the daemon before restoring.")
        with closing(Store(Path(shutil.copyfile(source, Path(folder) / "copy.sqlite")))) as saved:
            migrations.upgrade(saved)
            with saved.read() as old, desk.store.read() as db:
                if backup.is_empty(old):
                    raise UserError(f"{source} holds nothing to restore.")
                in_use = not backup.is_empty(db)
            kept = back_up(desk) if in_use else None
            with saved.read() as old, desk.store.write() as db:
                backup.empty(db)
                backup.copy_rows(old, db)
                cursors.remove(db, RETIRED_MARK)
                cursors.put(db, BACKUP_MARK, "restored")
    revive(desk)
    return kept


def revive(desk: Desk) -> None:
    """Make a backup safe to work from. Replies may have been sent or undone since, and commands run."""
    switch.pause(desk, actor="", reason="The store was restored from a backup.")
    with desk.store.write() as db:
        if cursors.get(db, BACKUP_MARK) is None:
            return
        cursors.remove(db, BACKUP_MARK)
        cursors.put(db, _RESTORED_AT, desk.now().isoformat())
        audit.add(db, desk.now(), "restore")
        reason = "The store was restored, so this may have been answered or undone since."
        for case in cases.in_states(db, [State.APPROVED, State.HAND_POST, State.POSTING]):
            to = State.UNKNOWN if case.state == State.POSTING else State.REVIEW
            attempted = case.first_attempt_at or case.updated_at
            move(db, desk, case, to, "restore", warnings=[reason], first_attempt_at=attempted)
    log.warning("This store is a restored backup. Posting is paused until `factreply resume`.")


def restored_at(db: Connection) -> datetime | None:
    """When this store was last restored. Anything older may already have been done."""
    mark = cursors.get(db, _RESTORED_AT)
    return datetime.fromisoformat(mark) if mark else None


def move_store(desk: Desk, url: str) -> None:
    """Copy the store into an empty database, and retire the old one so that the two can't both post."""
    with closing(Store(url)) as new, desk.store.exclusive(DAEMON_LOCK) as alone:
        if not alone:
            raise UserError("Stop the daemon before moving the store.")
        migrations.upgrade(new)
        with new.read() as db:
            if new.name == desk.store.name or not backup.is_empty(db):
                raise UserError(f"{new.name} is in use already. Move into an empty database.")
        with desk.store.write() as old:
            with new.write() as db:
                backup.empty(db)
                backup.copy_rows(old, db)
            cursors.put(old, RETIRED_MARK, new.name)
    switch.pause(desk, actor="", reason="The store has moved.")
