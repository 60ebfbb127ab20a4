"""Consistent copies of a live store."""

from pathlib import Path

from storage.store import Store


def copy_sqlite(store: Store, target: Path) -> None:
    """Copy a SQLite store, whatever its version. The target appears only once it is whole."""
    partial = target.with_name(target.name + ".partial")
    partial.unlink(missing_ok=True)
    partial.touch(0o600)
    with store.connect() as db:
        db.exec_driver_sql("VACUUM INTO ?", (str(partial),))
    partial.replace(target)
