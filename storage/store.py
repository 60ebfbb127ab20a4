"""Connections and transactions on SQLite or PostgreSQL."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event, exc, make_url

from storage.errors import DamagedStore, StoreError

__all__ = ["Connection", "Store"]

_WRITE_LOCK = 0x66616374


class Store:
    """Write transactions run one at a time on both databases, so a step may read, decide and write.

    Keep them short: no model or network call belongs inside one, and they don't nest.
    """

    def __init__(self, url: str | Path) -> None:
        try:
            address = URL.create("sqlite", database=str(url)) if isinstance(url, Path) else make_url(url)
            self.is_sqlite = address.get_backend_name() == "sqlite"
            if not self.is_sqlite:
                if address.get_backend_name() not in ("postgresql", "postgres"):
                    raise exc.ArgumentError
                address = address.set(drivername="postgresql+psycopg")
            self.engine = create_engine(
                address,
                hide_parameters=True,
                pool_pre_ping=not self.is_sqlite,
                connect_args={"timeout": 60} if self.is_sqlite else {"connect_timeout": 10},
                max_overflow=30,
            )
        except (exc.ArgumentError, ValueError, TypeError):
            raise StoreError("database.url must be sqlite:///FILE or postgresql://USER@HOST/NAME.") from None
        except ImportError:
            raise StoreError("PostgreSQL needs the extra: install factreply[postgresql].") from None
        self.name = address.set(query={}).render_as_string(hide_password=True)
        self.path = Path(address.database or "") if self.is_sqlite else None
        if self.path is not None:
            # SQLite gives its log files the mode of the store, which holds private posts.
            if not self.path.exists():
                self.path.touch(0o600)
            event.listen(self.engine, "connect", _configure_sqlite)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent view of the store."""
        with self.connect() as db:
            db.exec_driver_sql(
                "BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            )
            yield db

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that commits when the block ends without an error."""
        with self.connect() as db:
            self.lock(db)
            yield db
            db.commit()

    def lock(self, db: Connection) -> None:
        """Begin a write transaction."""
        db.exec_driver_sql(
            "BEGIN IMMEDIATE" if self.is_sqlite else f"SELECT pg_advisory_xact_lock({_WRITE_LOCK})"
        )

    @contextmanager
    def exclusive(self, name: str, *, wait: bool = False) -> Iterator[bool]:
        """Whether this thread, alone among all users of the store, holds the name. A crash releases it."""
        if self.path is not None:
            from filelock import FileLock, Timeout

            lock = FileLock(self.path.with_name(f"{self.path.name}-locks") / name)
            try:
                lock.acquire(blocking=wait)
            except Timeout:
                yield False
                return
            try:
                yield True
            finally:
                lock.release()
            return
        with self.connect() as db:
            key = f"{_WRITE_LOCK}, {zlib.crc32(name.encode()) >> 1}"
            function = "pg_advisory_xact_lock" if wait else "pg_try_advisory_xact_lock"
            yield db.exec_driver_sql(f"SELECT {function}({key})").scalar() is not False

    @contextmanager
    def connect(self) -> Iterator[Connection]:
        """A bare connection. Faults that an operator can fix become `StoreError`; bugs pass untouched."""
        try:
            with self.engine.connect() as db:
                yield db
        except exc.DBAPIError as error:
            if type(error) not in (exc.OperationalError, exc.DatabaseError, exc.InterfaceError):
                raise
            if getattr(error.orig, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                raise DamagedStore(self.path) from error
            cause = str(error.orig).strip().partition("\n")[0]
            raise StoreError(
                f"The store {self.name} failed: {cause}. Check its disk, permissions or connection and try again."
            ) from error

    def verify(self) -> None:
        """Read all of a SQLite file, and raise `DamagedStore` if it is corrupt."""
        if self.is_sqlite:
            with self.connect() as db:
                if db.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
                    raise DamagedStore(self.path)

    def flush_log(self) -> None:
        """Empty SQLite's write-ahead log, which holds old copies of changed rows."""
        if self.is_sqlite:
            with self.connect() as db:
                db.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.engine.dispose()


def _configure_sqlite(connection: Any, _: Any) -> None:
    connection.isolation_level = None  # Transactions begin where we say, not where the driver guesses.
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
