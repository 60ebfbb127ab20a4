"""Drafts and their checks. A draft is never changed; a fresh check is a new row."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    ColumnElement,
    Connection,
    ForeignKey,
    Integer,
    Table,
    UniqueConstraint,
    func,
    select,
)

from storage.cases import cases
from storage.records import Case, Draft
from storage.schema import Time, metadata, record, text_column

drafts = Table(
    "drafts",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("case_id", ForeignKey("cases.id"), nullable=False),
    Column("number", Integer, nullable=False),
    Column("round", Integer, nullable=False),
    text_column("text"),
    text_column("origin"),
    text_column("reason"),
    Column("bare", Boolean, nullable=False),
    text_column("author"),
    Column("created_at", Time, nullable=False),
    UniqueConstraint("case_id", "number"),
)

checks = Table(
    "checks",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("draft_id", ForeignKey("drafts.id"), nullable=False, index=True),
    text_column("status"),
    Column("result", JSON, nullable=False),
    Column("created_at", Time, nullable=False),
)


def _where(db: Connection, *conditions: ColumnElement[bool]) -> list[Draft]:
    latest = (
        select(checks.c.result).where(checks.c.draft_id == drafts.c.id).order_by(checks.c.id.desc()).limit(1)
    )
    query = (
        select(drafts, latest.scalar_subquery().label("check")).join_from(drafts, cases).where(*conditions)
    )
    return [record(Draft, row) for row in db.execute(query).mappings()]


def get(db: Connection, draft_id: int) -> Draft:
    return _where(db, drafts.c.id == draft_id)[0]


def current(db: Connection, case_ids: Collection[int]) -> dict[int, list[Draft]]:
    """Each case's drafts of this round: members' edits, newest first, and then the generated ones."""
    found: dict[int, list[Draft]] = {case_id: [] for case_id in case_ids}
    rows = _where(db, drafts.c.case_id.in_(case_ids), drafts.c.round == cases.c.round)
    for draft in sorted(rows, key=lambda draft: -draft.number if draft.author else draft.number):
        found[draft.case_id].append(draft)
    return found


def add(
    db: Connection,
    case: Case,
    now: datetime,
    *,
    text: str,
    origin: str,
    check: dict[str, Any],
    reason: str = "",
    bare: bool = False,
    author: str = "",
) -> Draft:
    last = db.scalar(select(func.max(drafts.c.number)).where(drafts.c.case_id == case.id)) or 0
    insert = drafts.insert().values(
        case_id=case.id,
        number=last + 1,
        round=case.round,
        text=text,
        origin=origin,
        reason=reason,
        bare=bare,
        author=author,
        created_at=now,
    )
    draft_id = db.execute(insert.returning(drafts.c.id)).scalar_one()
    add_check(db, draft_id, check, now)
    return get(db, draft_id)


def add_check(db: Connection, draft_id: int, check: dict[str, Any], now: datetime) -> None:
    db.execute(
        checks.insert().values(draft_id=draft_id, status=check["status"], result=check, created_at=now)
    )
