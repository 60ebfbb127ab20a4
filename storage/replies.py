"""Approved replies. The primary key keeps a case to one reply."""

from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Column, Connection, ForeignKey, Integer, Table, func, select

from storage.cases import cases
from storage.drafts import drafts
from storage.posts import posts
from storage.records import Reply, State
from storage.schema import Time, Words, metadata, record, text_column

replies = Table(
    "replies",
    metadata,
    Column("case_id", ForeignKey("cases.id"), primary_key=True),
    Column("draft_id", ForeignKey("drafts.id"), nullable=False, unique=True),
    text_column("text"),
    text_column("in_reply_to"),
    text_column("visibility"),
    text_column("content_warning"),
    Column("subject_version", Integer, nullable=False),
    Column("target_version", Integer, nullable=False),
    Column("article_version", Integer, nullable=False),
    Column("approved_by", Words, nullable=False),
    Column("approved_at", Time, nullable=False),
    Column("send_after", Time, nullable=False),
    Column("posted_id", Words, index=True),
    text_column("posted_url"),
    Column("posted_at", Time, index=True),
    Column("engagement", Integer),
    Column("rechecked_at", Time),
)


def get(db: Connection, case_id: int) -> Reply | None:
    row = db.execute(replies.select().where(replies.c.case_id == case_id)).mappings().first()
    return None if row is None else record(Reply, row)


def add(db: Connection, reply: Reply) -> None:
    db.execute(replies.insert().values(asdict(reply)))


def update(db: Connection, case_id: int, **values: Any) -> None:
    db.execute(replies.update().where(replies.c.case_id == case_id).values(values))


def withdraw(db: Connection, case_id: int) -> None:
    """Forget an approval. A posted reply stays, so that its case can never get another."""
    db.execute(replies.delete().where(replies.c.case_id == case_id, replies.c.posted_at.is_(None)))


def posted(db: Connection, *, since: datetime | None = None) -> list[Reply]:
    """Posted, unretracted replies, newest first."""
    query = select(replies).join_from(replies, cases).where(cases.c.state == State.POSTED)
    if since:
        query = query.where(replies.c.posted_at >= since)
    return [record(Reply, row) for row in db.execute(query.order_by(replies.c.posted_at.desc())).mappings()]


def by_posted_id(db: Connection, platform: str, posted_id: str) -> Reply | None:
    query = select(replies).join_from(replies, cases).where(cases.c.platform == platform)
    row = db.execute(query.where(replies.c.posted_id == posted_id)).mappings().first()
    return None if row is None else record(Reply, row)


@dataclass(frozen=True)
class Sending:
    """A reply that went out, or may have."""

    case_id: int
    at: datetime
    text: str
    subject_id: int
    author_id: str
    thread_id: str


def sendings(db: Connection, platform: str, since: datetime) -> list[Sending]:
    """What counts towards the caps, newest first."""
    at = func.coalesce(replies.c.posted_at, cases.c.updated_at, type_=Time).label("at")
    # Two lookups, since an OR across the tables would read every reply.
    recent = select(replies.c.case_id).where(replies.c.posted_at > since).correlate(None)
    in_flight = select(cases.c.id).where(cases.c.state.in_([State.POSTING, State.UNKNOWN])).correlate(None)
    query = (
        select(
            replies.c.case_id, at, replies.c.text, cases.c.subject_id, posts.c.author_id, posts.c.thread_id
        )
        .join_from(replies, cases)
        .join(posts, posts.c.id == cases.c.target_id)
        .where(
            cases.c.platform == platform,
            cases.c.id.in_(recent.union(in_flight)),
            at > since,
        )
    )
    return [Sending(*row) for row in db.execute(query.order_by(at.desc()))]


def last_public_text(db: Connection, claim_id: int, article_version: int) -> str | None:
    """The draft behind the newest public, unretracted reply for this claim and article version."""
    corrected = select(cases.c.corrects_id).where(cases.c.corrects_id.is_not(None)).correlate(None)
    query = (
        select(drafts.c.text)
        .join_from(replies, drafts, replies.c.draft_id == drafts.c.id)
        .join(cases, cases.c.id == replies.c.case_id)
        .join(posts, posts.c.id == cases.c.target_id)
        .where(
            cases.c.claim_id == claim_id,
            cases.c.state == State.POSTED,
            cases.c.corrects_id.is_(None),
            cases.c.id.not_in(corrected),
            replies.c.article_version == article_version,
            replies.c.visibility.in_(["public", "unlisted"]),
            posts.c.visibility.in_(["public", "unlisted"]),
        )
    )
    text: str | None = db.scalar(query.order_by(replies.c.posted_at.desc()).limit(1))
    return text
