"""Scheduled jobs: who runs each one now, and how its last run went."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Column, Connection, Integer, Table

from storage.schema import Time, Words, metadata, record, text_column, upsert

jobs = Table(
    "jobs",
    metadata,
    Column("name", Words, primary_key=True),
    Column("every_seconds", Integer, nullable=False),
    Column("started_at", Time),
    Column("finished_at", Time),
    Column("succeeded_at", Time),
    Column("not_before", Time),
    text_column("problem"),
)


@dataclass(frozen=True, kw_only=True)
class Job:
    name: str
    every_seconds: int
    started_at: datetime | None
    finished_at: datetime | None
    succeeded_at: datetime | None
    not_before: datetime | None
    """Set while a rate limit defers the job."""
    problem: str


def all_jobs(db: Connection) -> list[Job]:
    return [record(Job, row) for row in db.execute(jobs.select().order_by(jobs.c.name)).mappings()]


def get(db: Connection, name: str) -> Job | None:
    row = db.execute(jobs.select().where(jobs.c.name == name)).mappings().first()
    return None if row is None else record(Job, row)


def put(db: Connection, name: str, every_seconds: int, **values: Any) -> None:
    values["every_seconds"] = every_seconds
    insert = upsert(db, jobs).values(name=name, **values)
    db.execute(insert.on_conflict_do_update(index_elements=["name"], set_=values))


def keep_only(db: Connection, names: list[str]) -> None:
    """Forget jobs that the config no longer asks for."""
    db.execute(jobs.delete().where(jobs.c.name.not_in(names)))
