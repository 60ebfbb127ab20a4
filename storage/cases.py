"""Cases. State changes go through `bot.workflow.states.move`, which also writes the audit row."""

import uuid
from collections.abc import Collection
from datetime import datetime
from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    CheckConstraint,
    Column,
    ColumnElement,
    Connection,
    ForeignKey,
    Index,
    Integer,
    Table,
    column,
    func,
    or_,
    select,
    text,
)

from storage.articles import claims
from storage.records import Case, State
from storage.schema import Time, Words, metadata, record, text_column

_HAS_PROBLEM = text("problem != ''")

cases = Table(
    "cases",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("state", Words, nullable=False),
    Column("revision", Integer, nullable=False, default=1),
    text_column("source"),
    text_column("platform"),
    Column("subject_id", ForeignKey("posts.id"), nullable=False, index=True),
    Column("target_id", ForeignKey("posts.id"), nullable=False, unique=True),
    Column("claim_id", ForeignKey("claims.id"), index=True),
    text_column("linked_by"),
    Column("matches", JSON, nullable=False, default=list),
    Column("matched_through", Integer),
    Column("round", Integer, nullable=False, default=1),
    Column("warnings", JSON, nullable=False, default=list),
    text_column("problem"),
    Column("failures", Integer, nullable=False, default=0),
    Column("busy_until", Time),
    text_column("endorsed_by"),
    Column("endorsed_draft", Integer),
    text_column("taken_by"),
    Column("waiting", Boolean, nullable=False, default=False),
    Column("corrects_id", ForeignKey("cases.id")),
    Column("idempotency_key", Words, nullable=False, unique=True),
    Column("first_attempt_at", Time),
    Column("created_at", Time, nullable=False),
    Column("updated_at", Time, nullable=False),
    CheckConstraint(column("state").in_([state.value for state in State]), name="state"),
    Index(None, "state", "updated_at"),
    Index("ix_cases_with_problem", "state", sqlite_where=_HAS_PROBLEM, postgresql_where=_HAS_PROBLEM),
)


def where(db: Connection, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Case]:
    """The cases that meet every condition, oldest first. For the other modules of this package."""
    rows = db.execute(cases.select().where(*conditions).order_by(cases.c.id).limit(limit)).mappings()
    return [record(Case, row, state=State(row["state"])) for row in rows]


def get(db: Connection, case_id: int) -> Case | None:
    return next(iter(where(db, cases.c.id == case_id)), None) if 0 < case_id < 2**31 else None


def for_target(db: Connection, post_id: int) -> Case | None:
    return next(iter(where(db, cases.c.target_id == post_id)), None)


def about_post(db: Connection, post_id: int) -> list[Case]:
    return where(db, or_(cases.c.subject_id == post_id, cases.c.target_id == post_id))


def citing(db: Connection, article_id: int) -> list[Case]:
    return where(db, cases.c.claim_id.in_(select(claims.c.id).where(claims.c.article_id == article_id)))


def in_states(
    db: Connection, states: Collection[State], *, after: int = 0, limit: int | None = None
) -> list[Case]:
    return where(db, cases.c.state.in_(states), cases.c.id > after, limit=limit)


def failing(db: Connection, *, limit: int) -> list[Case]:
    """The cases whose matching or drafting last ended in a fault."""
    return where(db, cases.c.state.in_([State.OPEN, State.LINKED]), cases.c.failures > 0, limit=limit)


def before_newest(db: Connection, states: Collection[State], count: int) -> int:
    """The id after which the newest `count` cases in these states come."""
    ids = select(cases.c.id).where(cases.c.state.in_(states)).order_by(cases.c.id.desc())
    return db.scalar(ids.offset(count).limit(1)) or 0


def _free(now: datetime) -> ColumnElement[bool]:
    return or_(cases.c.busy_until.is_(None), cases.c.busy_until <= now)


def due(db: Connection, state: State, now: datetime, *, limit: int | None = None) -> list[Case]:
    """Cases in a state that no worker holds and that aren't postponed."""
    return where(db, cases.c.state == state, _free(now), limit=limit)


def unmatched(db: Connection, newest_claim_id: int, now: datetime, *, limit: int | None = None) -> list[Case]:
    """Open cases that haven't been compared with the newest claims."""
    stale = or_(cases.c.matched_through.is_(None), cases.c.matched_through < newest_claim_id)
    return where(db, cases.c.state == State.OPEN, stale, _free(now), limit=limit)


def stale(db: Connection, before: datetime) -> list[Case]:
    undecided = cases.c.state.in_([State.OPEN, State.REVIEW])
    return where(db, undecided, cases.c.updated_at < before, ~cases.c.waiting)


def count_by_state(db: Connection) -> dict[State, int]:
    rows = db.execute(select(cases.c.state, func.count()).group_by(cases.c.state))
    return {State(state): count for state, count in rows}


def add(db: Connection, now: datetime, **values: Any) -> Case:
    fresh = {"state": State.OPEN, "idempotency_key": uuid.uuid4().hex, "created_at": now, "updated_at": now}
    case_id = db.execute(cases.insert().values(fresh | values).returning(cases.c.id)).scalar_one()
    return where(db, cases.c.id == case_id)[0]


def update(db: Connection, case_id: int, **values: Any) -> Case:
    db.execute(cases.update().where(cases.c.id == case_id).values(values))
    return where(db, cases.c.id == case_id)[0]
