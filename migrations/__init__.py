"""Alembic migrations, applied whenever a store is opened."""

import logging
from functools import cache
from pathlib import Path

from sqlalchemy import Connection, inspect

from storage.errors import StoreError
from storage.store import Store

log = logging.getLogger(__name__)

FOLDER = Path(__file__).parent


@cache
def revisions() -> list[str]:
    """Every revision, oldest first. They are read from file names because importing Alembic is slow."""
    return sorted(path.name.partition("_")[0] for path in (FOLDER / "versions").glob("[0-9]*.py"))


def _revision(db: Connection) -> str | None:
    if not inspect(db).has_table("alembic_version"):
        return None
    revision: str | None = db.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    return revision


def upgrade(store: Store, target: str | None = None) -> None:
    """Bring a store up to date in one transaction, after copying a SQLite file that holds data."""
    target = target or revisions()[-1]
    with store.read() as db:
        current = _revision(db)
    if current == target:
        return
    if current is not None and current not in revisions():
        raise StoreError(
            f"The store {store.name} was made by a newer factreply. Upgrade factreply to open it."
        )
    if current is not None and store.path is not None:
        from storage.backup import copy_sqlite

        copy = store.path.with_name(f"{store.path.name}.before-{target}")
        copy_sqlite(store, copy)
        log.info("Upgrading the store. The old one is kept as %s.", copy)
    _migrate(store, target)


def _migrate(store: Store, target: str) -> None:
    from alembic import command
    from alembic.config import Config

    with store.connect() as db:
        try:
            if store.is_sqlite:
                # A batch alter drops the old table, which would empty its cascading children.
                db.exec_driver_sql("PRAGMA foreign_keys=OFF")
            store.lock(db)
            config = Config(attributes={"connection": db})
            config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
            command.upgrade(config, target)
            if store.is_sqlite and db.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise StoreError("Upgrading would break the store's references, so it was left as it was.")
            db.commit()
        finally:
            db.invalidate()  # Its foreign keys are off, so it must not go back to the pool.
