"""The audit log: who did what, and when."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Column, Connection, ForeignKey, Integer, Table

from storage.schema import Time, metadata, record, text_column

audit = Table(
    "audit",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", Time, nullable=False),
    Column("case_id", ForeignKey("cases.id"), index=True),
    text_column("actor"),
    text_column("action"),
    text_column("from_state"),
    text_column("to_state"),
    text_column("detail"),
)


@dataclass(frozen=True, kw_only=True)
class Entry:
    id: int
    at: datetime
    case_id: int | None
    actor: str
    """A member's name, or empty for the bot."""
    action: str
    from_state: str
    to_state: str
    detail: str


def add(
    db: Connection,
    now: datetime,
    action: str,
    *,
    actor: str = "",
    case_id: int | None = None,
    detail: str = "",
    from_state: str = "",
    to_state: str = "",
) -> None:
    db.execute(
        audit.insert().values(
            at=now,
            case_id=case_id,
            actor=actor,
            action=action,
            from_state=from_state,
            to_state=to_state,
            detail=detail,
        )
    )


def entries(
    db: Connection, *, case_id: int | None = None, before: int | None = None, limit: int | None = None
) -> Iterator[Entry]:
    """Entries, newest first."""
    query = audit.select().order_by(audit.c.id.desc()).limit(limit)
    if case_id is not None:
        query = query.where(audit.c.case_id == case_id)
    if before is not None:
        query = query.where(audit.c.id < before)
    return (record(Entry, row) for row in db.execute(query).mappings())
