"""What every step works with: the settings, the store and the clock."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

import migrations
from bot.config.settings import Settings, default_home, load_settings, make_home
from bot.errors import UserError
from storage import cursors
from storage.store import Store

T = TypeVar("T")

STORE_NAME = "factreply.sqlite"
BACKUP_MARK, RETIRED_MARK = "is-backup", "moved-to"
"""Cursors that mark a store as one that can't simply be carried on with."""


@dataclass(eq=False)
class Desk:
    home: Path
    settings: Settings
    store: Store
    now: Callable[[], datetime] = lambda: datetime.now(UTC)
    _kept: dict[Callable[..., Any], Any] = field(default_factory=dict, repr=False)

    def keep(self, build: Callable[["Desk"], T]) -> T:
        """`build(desk)`, made on first use and kept: a platform client, or an index."""
        if build not in self._kept:
            self._kept.setdefault(build, build(self))
        kept: T = self._kept[build]
        return kept


def store_of(home: Path, settings: Settings) -> Store:
    make_home(home)
    return Store(settings.database.url.get_secret_value() or home / STORE_NAME)


def open_desk(home: Path | None = None, settings: Settings | None = None) -> Desk:
    """Open a home, making or upgrading its store as needed."""
    home = home or default_home()
    settings = settings or load_settings(home)
    store = store_of(home, settings)
    migrations.upgrade(store)
    settings.models.apply()
    desk = Desk(home, settings, store)
    with store.read() as db:
        moved_to, is_backup = cursors.get(db, RETIRED_MARK), cursors.get(db, BACKUP_MARK)
    if moved_to:
        raise UserError(f"This store has moved to {moved_to}. Set database.url to that address.")
    if is_backup:  # Someone copied a backup into place.
        from bot.backup import revive

        revive(desk)
    return desk
