"""What the bot has spent on X. An item is paid for once a UTC day."""

from collections.abc import Collection
from datetime import date

from sqlalchemy import Column, Connection, Date, Integer, Table, func, select

from storage.schema import Words, metadata, upsert

spend = Table(
    "x_spend",
    metadata,
    Column("day", Date, primary_key=True),
    Column("kind", Words, primary_key=True),
    Column("item", Words, primary_key=True),
    Column("mills", Integer, nullable=False),
)


def add(db: Connection, day: date, kind: str, items: Collection[str], mills: int) -> None:
    """Charge so many thousandths of a dollar for each item not yet paid for that day."""
    if items:
        rows = [{"day": day, "kind": kind, "item": item, "mills": mills} for item in items]
        db.execute(upsert(db, spend).on_conflict_do_nothing(), rows)


def mills_since(db: Connection, day: date) -> int:
    return int(db.scalar(select(func.sum(spend.c.mills)).where(spend.c.day >= day)) or 0)


def forget_before(db: Connection, day: date) -> None:
    db.execute(spend.delete().where(spend.c.day < day))
