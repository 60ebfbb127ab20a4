"""What every step works with: the settings, the store and the clock."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

import migrations
from bot.config.settings import Settings, default_home, load_settings
from model.names import names
from storage.store import Store

T = TypeVar("T")

STORE_NAME = "factreply.sqlite"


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


def open_desk(home: Path | None = None, settings: Settings | None = None) -> Desk:
    """Open a home, making or upgrading its store as needed."""
    home = home or default_home()
    settings = settings or load_settings(home)
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    store = Store(settings.database.url.get_secret_value() or home / STORE_NAME)
    migrations.upgrade(store)
    for job, name in settings.models:
        if name:
            setattr(names, job, name)
    return Desk(home, settings, store)
