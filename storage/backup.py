"""Whole stores: copying them, emptying them and reading them out."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Integer, Table, and_, bindparam, func, select

from storage import cursors, logins, members
from storage.store import Store
from storage.tables import all_tables

_BATCH = 2000
_CREDENTIALS = (logins.sessions, logins.attempts, members.tokens)


def copy_sqlite(store: Store, target: Path) -> None:
    """Copy a SQLite store, whatever its version. The target appears only once it is whole."""
    partial = target.with_name(target.name + ".partial")
    partial.unlink(missing_ok=True)
    partial.touch(0o600)
    try:
        with store.connect() as db:
            db.exec_driver_sql("VACUUM INTO ?", (str(partial),))
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def set_aside(store: Store, suffix: str) -> Path:
    """Rename a SQLite store and its log files, so that a new one can take its place."""
    assert store.path
    store.close()
    kept = store.path.with_name(f"{store.path.name}.{suffix}")
    for ending in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            Path(f"{store.path}{ending}").rename(f"{kept}{ending}")
    return kept


def _batches(db: Connection, table: Table) -> Iterator[list[dict[str, Any]]]:
    query = table.select().order_by(*table.primary_key).execution_options(yield_per=_BATCH)
    for rows in db.execute(query).mappings().partitions():
        yield [dict(row) for row in rows]


def copy_rows(source: Connection, target: Connection) -> None:
    """Copy every row into an empty store of the same version, on either database."""
    for table in all_tables().sorted_tables:
        # A row may refer to a later row of its own table, so those columns are filled in afterwards.
        own = [key.parent.name for key in table.foreign_keys if key.column.table is table]
        later = []
        for rows in _batches(source, table):
            later += [row for row in rows if any(row[name] is not None for name in own)]
            target.execute(table.insert(), [row | dict.fromkeys(own) for row in rows])
        if later:
            same = and_(*(column == bindparam(f"old_{column.name}") for column in table.primary_key))
            keys = {f"old_{column.name}": column.name for column in table.primary_key} | {
                name: name for name in own
            }
            target.execute(
                table.update().where(same), [{key: row[name] for key, name in keys.items()} for row in later]
            )
        serial = table.autoincrement_column
        if target.dialect.name == "postgresql" and serial is not None and isinstance(serial.type, Integer):
            sequence = func.pg_get_serial_sequence(table.name, serial.name)
            target.execute(select(func.setval(sequence, func.coalesce(func.max(serial), 0) + 1, False)))


def is_empty(db: Connection) -> bool:
    """Whether the store holds no member, post or article."""
    tables = all_tables().tables
    return not any(
        db.execute(tables[name].select().limit(1)).first() for name in ("members", "posts", "articles")
    )


def empty(db: Connection) -> None:
    for table in reversed(all_tables().sorted_tables):
        db.execute(table.delete())


def drop_credentials(db: Connection) -> None:
    """Remove whatever would sign someone in without a password."""
    for table in _CREDENTIALS:
        db.execute(table.delete())
    cursors.remove(db, logins.SECRET_CURSOR)


def readable_tables(db: Connection) -> Iterator[tuple[str, Iterator[dict[str, Any]]]]:
    """Each table's name and rows, without credentials, cursors, or vectors that can be computed again."""
    for table in all_tables().sorted_tables:
        if table not in (*_CREDENTIALS, cursors.cursors) and table.name != "embeddings":
            rows = (row for batch in _batches(db, table) for row in batch)
            yield table.name, ({key: row[key] for key in row if key != "password_hash"} for row in rows)
