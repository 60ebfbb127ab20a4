"""Members' messages to the bot, and the bot's private messages to members."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    ForeignKey,
    Index,
    Integer,
    Table,
    UniqueConstraint,
    func,
    select,
)

from storage.records import Post
from storage.schema import Time, Words, metadata, record, text_column, upsert

inbox = Table(
    "inbox",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("platform", Words, nullable=False),
    Column("message_id", Words, nullable=False),
    Column("member_id", ForeignKey("members.id"), nullable=False, index=True),
    text_column("text"),
    Column("links", JSON, nullable=False),
    text_column("visibility"),
    text_column("parent_id"),
    Column("sent_at", Time),
    Column("received_at", Time, nullable=False),
    Column("attempts", Integer, nullable=False, default=0),
    Column("handled_at", Time, index=True),
    UniqueConstraint("platform", "message_id"),
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("platform", Words, nullable=False),
    Column("member_id", ForeignKey("members.id"), nullable=False),
    text_column("text"),
    text_column("in_reply_to"),
    Column("case_id", ForeignKey("cases.id")),
    Column("shown_revision", Integer),
    Column("shown_draft", Integer),
    Column("created_at", Time, nullable=False),
    Column("sent_at", Time, index=True),
    Column("parts_sent", Integer, nullable=False, default=0),
    Column("attempts", Integer, nullable=False, default=0),
    Index(None, "case_id", "member_id"),
)


@dataclass(frozen=True, kw_only=True)
class Incoming:
    """A member's DM, or a post in which a member tagged the bot."""

    id: int
    platform: str
    message_id: str
    member_id: int
    text: str
    links: list[str]
    visibility: str
    parent_id: str
    sent_at: datetime | None
    received_at: datetime
    attempts: int


@dataclass(frozen=True, kw_only=True)
class Outgoing:
    """A private message of any length. `sent_at` is set once all of it has been delivered."""

    id: int
    platform: str
    member_id: int
    text: str
    in_reply_to: str
    case_id: int | None
    shown_revision: int | None
    shown_draft: int | None
    """Where the message shows a case for approval: its revision then, and its first draft."""
    created_at: datetime
    parts_sent: int
    attempts: int
    """How often its next part got no clear answer."""


def receive(db: Connection, member_id: int, message: Post, now: datetime) -> None:
    """Keep a member's message. A redelivered one is ignored."""
    insert = upsert(db, inbox).values(
        platform=message.platform,
        message_id=message.platform_id,
        member_id=member_id,
        text=message.text,
        links=list(message.links),
        visibility=message.visibility,
        parent_id=message.parent_id or message.quoted_id,
        sent_at=message.created_at,
        received_at=now,
    )
    db.execute(insert.on_conflict_do_nothing())


def unhandled(db: Connection) -> list[Incoming]:
    rows = db.execute(inbox.select().where(inbox.c.handled_at.is_(None)).order_by(inbox.c.id)).mappings()
    return [record(Incoming, row) for row in rows]


def update_incoming(db: Connection, message_id: int, **values: Any) -> None:
    db.execute(inbox.update().where(inbox.c.id == message_id).values(values))


def last_platforms(db: Connection) -> dict[int, str]:
    """For each member who has sent the bot a DM, the platform of the latest one."""
    latest = select(func.max(inbox.c.id)).where(inbox.c.visibility != "public").group_by(inbox.c.member_id)
    rows = db.execute(select(inbox.c.member_id, inbox.c.platform).where(inbox.c.id.in_(latest)))
    return {row.member_id: row.platform for row in rows}


def send(db: Connection, now: datetime, *, platform: str, member_id: int, text: str, **values: Any) -> None:
    """Queue a private message."""
    db.execute(
        outbox.insert().values(platform=platform, member_id=member_id, text=text, created_at=now, **values)
    )


def unsent(db: Connection, platform: str) -> list[Outgoing]:
    query = outbox.select().where(outbox.c.sent_at.is_(None), outbox.c.platform == platform)
    return [record(Outgoing, row) for row in db.execute(query.order_by(outbox.c.id)).mappings()]


def update_outgoing(db: Connection, message_id: int, **values: Any) -> None:
    db.execute(outbox.update().where(outbox.c.id == message_id).values(values))


def drop_outgoing(db: Connection, message_id: int) -> None:
    db.execute(outbox.delete().where(outbox.c.id == message_id))


def drop_unsent_about(db: Connection, case_id: int) -> None:
    db.execute(outbox.delete().where(outbox.c.case_id == case_id, outbox.c.sent_at.is_(None)))


def last_showing(db: Connection, member_id: int, case_id: int, before: datetime) -> Outgoing | None:
    """The last view of a case that had reached the member by then."""
    query = outbox.select().where(
        outbox.c.member_id == member_id,
        outbox.c.case_id == case_id,
        outbox.c.shown_revision.is_not(None),
        outbox.c.sent_at <= before,
    )
    row = db.execute(query.order_by(outbox.c.id.desc()).limit(1)).mappings().first()
    return None if row is None else record(Outgoing, row)
