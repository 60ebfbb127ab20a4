"""Followed feeds and sitemaps, the pages that wait to be read, and the articles due to be read again."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Boolean, Column, Connection, Integer, Table, func, or_, select

from storage.articles import articles, claims
from storage.cases import cases
from storage.records import State
from storage.schema import Time, Words, metadata, record, text_column, upsert

sources = Table(
    "sources",
    metadata,
    Column("key", Words, primary_key=True),
    text_column("name"),
    text_column("etag"),
    text_column("modified"),
    text_column("page_token"),
    Column("checked_at", Time),
    Column("succeeded_at", Time),
    Column("not_before", Time),
    Column("failures", Integer, nullable=False, default=0),
    text_column("problem"),
)

downloads = Table(
    "downloads",
    metadata,
    Column("identity", Words, primary_key=True),
    text_column("url"),
    text_column("host"),
    Column("is_sitemap", Boolean, nullable=False),
    Column("followed", Boolean, nullable=False),
    text_column("stamp"),
    Column("due_at", Time, index=True),
    Column("failures", Integer, nullable=False, default=0),
    text_column("problem"),
)


@dataclass(frozen=True, kw_only=True)
class Source:
    key: str
    name: str
    """For showing: without the query string, which may hold a key."""
    etag: str = ""
    modified: str = ""
    page_token: str = ""
    """Where a listing that was too long for one round goes on."""
    checked_at: datetime | None = None
    succeeded_at: datetime | None = None
    not_before: datetime | None = None
    failures: int = 0
    problem: str = ""


@dataclass(frozen=True, kw_only=True)
class Download:
    """A page or sitemap to read. Its row stays afterwards, so that it is read once."""

    identity: str
    url: str
    host: str
    is_sitemap: bool
    followed: bool
    """It came from a followed source, and not from a member's import."""
    stamp: str
    """When its source says that it last changed. A new stamp queues it again."""
    due_at: datetime | None
    failures: int = 0
    problem: str = ""


def all_sources(db: Connection) -> list[Source]:
    return [record(Source, row) for row in db.execute(sources.select().order_by(sources.c.name)).mappings()]


def put(db: Connection, source: Source) -> None:
    insert = upsert(db, sources).values(vars(source))
    db.execute(insert.on_conflict_do_update(index_elements=["key"], set_=vars(source)))


def keep_only(db: Connection, keys: Collection[str]) -> None:
    db.execute(sources.delete().where(sources.c.key.not_in(keys)))


def queue(db: Connection, wanted: Sequence[Download]) -> int:
    """Add the downloads that are new or have a newer stamp, and give their number."""
    rows = {download.identity: download for download in wanted}
    for row in db.execute(
        select(downloads.c.identity, downloads.c.stamp).where(downloads.c.identity.in_(rows))
    ):
        if rows[row.identity].stamp <= row.stamp:
            del rows[row.identity]
    if rows:
        db.execute(downloads.delete().where(downloads.c.identity.in_(rows)))
        db.execute(downloads.insert(), [vars(download) for download in rows.values()])
    return len(rows)


def due_hosts(db: Connection, now: datetime) -> Sequence[str]:
    return db.scalars(select(downloads.c.host).where(downloads.c.due_at <= now).distinct()).all()


def due_downloads(db: Connection, host: str, now: datetime, limit: int) -> list[Download]:
    """A site's waiting pages: the newest first, and those that have failed last."""
    query = downloads.select().where(downloads.c.due_at <= now, downloads.c.host == host)
    rows = db.execute(query.order_by(downloads.c.failures, downloads.c.stamp.desc()).limit(limit))
    return [record(Download, row) for row in rows.mappings()]


def update_download(db: Connection, identity: str, **values: Any) -> None:
    db.execute(downloads.update().where(downloads.c.identity == identity).values(values))


def postpone_host(db: Connection, host: str, until: datetime) -> None:
    waiting = (downloads.c.host == host) & (downloads.c.due_at < until)
    db.execute(downloads.update().where(waiting).values(due_at=until))


def waiting_count(db: Connection) -> int:
    return db.scalar(select(func.count()).where(downloads.c.due_at.is_not(None))) or 0


def failed_downloads(db: Connection, limit: int = 20) -> list[Download]:
    query = downloads.select().where(downloads.c.problem != "").order_by(downloads.c.stamp.desc())
    return [record(Download, row) for row in db.execute(query.limit(limit)).mappings()]


def cited_and_stale(db: Connection, *, cited_since: datetime, checked_before: datetime) -> Sequence[int]:
    """The ids of articles behind live or recent cases that weren't read lately, the longest unread first."""
    cited = select(claims.c.article_id).join(cases, cases.c.claim_id == claims.c.id)
    cited = cited.where(
        cases.c.state.not_in([State.REJECTED, State.EXPIRED, State.RETRACTED]),
        or_(cases.c.state != State.POSTED, cases.c.updated_at >= cited_since),
    )
    read_at = func.coalesce(articles.c.checked_at, articles.c.added_at)
    query = select(articles.c.id).where(articles.c.id.in_(cited), articles.c.url != "")
    return db.scalars(query.where(read_at <= checked_before).order_by(read_at)).all()


def rematch_open_cases(db: Connection) -> None:
    """Have open cases compared again: a reworded claim, unlike a new one, has no new id to show it."""
    compared = (cases.c.state == State.OPEN) & cases.c.matched_through.is_not(None)
    db.execute(cases.update().where(compared).values(matched_through=None))
