"""Backing a store up, restoring it, and moving it to PostgreSQL."""

import logging
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from itertools import chain, count
from pathlib import Path

import migrations
from bot.config.settings import load_settings
from bot.desk import BACKUP_MARK, RETIRED_MARK, Desk, open_desk, store_of
from bot.errors import UserError
from bot.posting import switch
from bot.workflow.drafting import DAEMON_LOCK
from bot.workflow.states import move
from storage import audit, backup, cases, cursors
from storage.errors import DamagedStore
from storage.records import State
from storage.store import Connection, Store

log = logging.getLogger(__name__)

_RESTORED_AT = "restored-at"


def _unused_name(folder: Path, stem: str) -> Path:
    endings = chain([""], (f"_{number}" for number in count(2)))
    return next(path for ending in endings if not (path := folder / f"{stem}{ending}.sqlite").exists())


def back_up(desk: Desk, target: Path | None = None) -> Path:
    """Write the store, on either database, as one SQLite file. The daemon may go on meanwhile."""
    if target is None:
        target = desk.home / "backups"
        target.mkdir(mode=0o700, exist_ok=True)
    if target.is_dir():
        target = _unused_name(target, f"factreply-{desk.now():%Y%m%d-%H%M%S}")
    if target.exists():
        raise UserError(f"{target} exists already. Name a new file, or a folder.")
    if not target.parent.is_dir():
        raise UserError(f"There is no folder {target.parent}.")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".factreply-") as folder:
        copy = Path(folder) / "copy.sqlite"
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


@contextmanager
def _opened(source: Path, home: Path) -> Iterator[Store]:
    """A sound and upgraded copy of a backup."""
    with source.open("rb") as file:
        if file.read(15) != b"SQLite format 3":
            raise UserError(f"{source} is not a factreply backup.")
    with (
        tempfile.TemporaryDirectory(dir=home) as folder,
        closing(Store(Path(shutil.copyfile(source, Path(folder) / "copy.sqlite")))) as saved,
    ):
        try:
            saved.verify()
        except DamagedStore:
            raise UserError(f"{source} is damaged, so nothing was restored. Try another backup.") from None
        migrations.upgrade(saved)
        with saved.read() as old:
            if backup.is_empty(old):
                raise UserError(f"{source} holds nothing to restore.")
        yield saved


@contextmanager
def _no_daemon(store: Store, doing: str) -> Iterator[None]:
    with store.exclusive(DAEMON_LOCK) as alone:
        if not alone:
            raise UserError(f"Stop the daemon before {doing}.")
        yield


def restore(desk: Desk, source: Path) -> Path | None:
    """Put a backup in place of the store. What the store held is backed up first, to the path returned."""
    with _opened(source, desk.home) as saved, _no_daemon(desk.store, "restoring"):
        with desk.store.read() as db:
            in_use = not backup.is_empty(db)
        kept = back_up(desk) if in_use else None
        with saved.read() as old, desk.store.write() as db:
            backup.empty(db)
            backup.copy_rows(old, db)
            cursors.remove(db, RETIRED_MARK)
            cursors.put(db, BACKUP_MARK, "restored")
    revive(desk)
    return kept


def restore_home(home: Path, source: Path) -> Path | None:
    """As `restore`, also where the home's store is too damaged to open. That one is kept under another name."""
    settings = load_settings(home)
    store, damaged = store_of(home, settings), None
    try:
        store.verify()
    except DamagedStore:
        with _opened(source, home), _no_daemon(store, "restoring"):
            damaged = backup.set_aside(store, f"damaged-{datetime.now(UTC):%Y%m%d-%H%M%S}")
    finally:
        store.close()
    return restore(open_desk(home, settings), source) or damaged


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
    with closing(Store(url)) as new, _no_daemon(desk.store, "moving the store"):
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
