"""Browser sessions and failed sign-ins."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Column, Connection, ForeignKey, Integer, Table, func, select

from storage.members import Member, members
from storage.schema import Time, Words, metadata, record, text_column

SECRET_CURSOR = "web.secret"
"""The cursor that holds the key with which cookies are signed."""

sessions = Table(
    "web_sessions",
    metadata,
    Column("digest", Words, primary_key=True),
    Column("member_id", ForeignKey("members.id"), nullable=False, index=True),
    text_column("browser"),
    Column("created_at", Time, nullable=False),
    Column("expires_at", Time, nullable=False),
)

attempts = Table(
    "login_attempts",
    metadata,
    Column("id", Integer, primary_key=True),
    # A digest, since people sometimes type their password as their name.
    Column("name_digest", Words, nullable=False),
    Column("address", Words, nullable=False),
    Column("at", Time, nullable=False, index=True),
)


@dataclass(frozen=True, kw_only=True)
class Session:
    digest: str
    """Of the cookie's token, so that a copy of the store signs nobody in."""
    member_id: int
    browser: str
    created_at: datetime
    expires_at: datetime


def add_session(db: Connection, session: Session) -> None:
    db.execute(sessions.delete().where(sessions.c.expires_at <= session.created_at))
    db.execute(sessions.insert().values(vars(session)))


def signed_in(db: Connection, digest: str, now: datetime) -> Member | None:
    live = (sessions.c.digest == digest, sessions.c.expires_at > now, members.c.active.is_(True))
    row = db.execute(select(members).join_from(sessions, members).where(*live)).mappings().first()
    return None if row is None else record(Member, row)


def sessions_of(db: Connection, member_id: int, now: datetime) -> list[Session]:
    query = sessions.select().where(sessions.c.member_id == member_id, sessions.c.expires_at > now)
    return [record(Session, row) for row in db.execute(query.order_by(sessions.c.created_at)).mappings()]


def end_sessions(db: Connection, member_id: int, digest: str | None = None) -> None:
    """End one of a member's sessions, or all of them."""
    delete = sessions.delete().where(sessions.c.member_id == member_id)
    db.execute(delete if digest is None else delete.where(sessions.c.digest == digest))


def count_attempts(db: Connection, name_digest: str, address: str, since: datetime) -> tuple[int, int, int]:
    """Failed sign-ins for this name from this address, for the name from anywhere, and from the address."""
    named, here = attempts.c.name_digest == name_digest, attempts.c.address == address
    counts = select(func.count().filter(named & here), func.count().filter(named), func.count().filter(here))
    both, by_name, by_address = db.execute(counts.where(attempts.c.at > since)).one()
    return both, by_name, by_address


def add_attempt(db: Connection, name_digest: str, address: str, now: datetime, since: datetime) -> None:
    db.execute(attempts.delete().where(attempts.c.at <= since))
    db.execute(attempts.insert().values(name_digest=name_digest, address=address, at=now))


def forget_attempts(db: Connection, name_digest: str, address: str | None = None) -> None:
    delete = attempts.delete().where(attempts.c.name_digest == name_digest)
    db.execute(delete if address is None else delete.where(attempts.c.address == address))
