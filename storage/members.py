"""Members, their platform accounts and their one-time links."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    Connection,
    ForeignKey,
    Integer,
    Table,
    UniqueConstraint,
)

from storage.schema import Time, Words, metadata, record, text_column

members = Table(
    "members",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Words, nullable=False),
    Column("folded_name", Words, nullable=False, unique=True),
    text_column("role"),
    text_column("password_hash"),
    Column("active", Boolean, nullable=False, default=True),
    Column("created_at", Time, nullable=False),
)

accounts = Table(
    "member_accounts",
    metadata,
    Column("member_id", ForeignKey("members.id"), primary_key=True),
    Column("platform", Words, primary_key=True),
    Column("address", Words, nullable=False),
    Column("account_id", Words),
    UniqueConstraint("platform", "address"),
    UniqueConstraint("platform", "account_id"),
)

tokens = Table(
    "member_tokens",
    metadata,
    Column("digest", Words, primary_key=True),
    Column("member_id", ForeignKey("members.id"), nullable=False),
    Column("purpose", Words, nullable=False),
    Column("expires_at", Time, nullable=False),
)


@dataclass(frozen=True, kw_only=True)
class Member:
    id: int
    name: str
    role: str
    """`admin` or `reviewer`."""
    password_hash: str
    active: bool
    """A removed member keeps the row, so that nobody else takes the name in the audit log."""


@dataclass(frozen=True, kw_only=True)
class Account:
    member_id: int
    platform: str
    address: str
    """In lower case, without the leading @."""
    account_id: str | None
    """Resolved once from the address. Only this identifies the sender of a command."""


def _where(db: Connection, condition: ColumnElement[bool]) -> list[Member]:
    rows = db.execute(members.select().where(condition).order_by(members.c.folded_name)).mappings()
    return [record(Member, row) for row in rows]


def active(db: Connection) -> list[Member]:
    return _where(db, members.c.active.is_(True))


def get(db: Connection, member_id: int) -> Member | None:
    return next(iter(_where(db, members.c.id == member_id)), None)


def named(db: Connection, name: str) -> Member | None:
    return next(iter(_where(db, members.c.folded_name == name.casefold())), None)


def add(db: Connection, name: str, role: str, now: datetime) -> Member:
    db.execute(members.insert().values(name=name, folded_name=name.casefold(), role=role, created_at=now))
    return _where(db, members.c.folded_name == name.casefold())[0]


def update(db: Connection, member_id: int, **values: Any) -> Member:
    db.execute(members.update().where(members.c.id == member_id).values(values))
    return _where(db, members.c.id == member_id)[0]


def remove(db: Connection, member_id: int) -> None:
    update(db, member_id, active=False, password_hash="")
    db.execute(accounts.delete().where(accounts.c.member_id == member_id))
    db.execute(tokens.delete().where(tokens.c.member_id == member_id))


def all_accounts(db: Connection) -> list[Account]:
    return [record(Account, row) for row in db.execute(accounts.select()).mappings()]


def by_account(db: Connection, platform: str, account_id: str) -> Member | None:
    owner = accounts.select().where(accounts.c.platform == platform, accounts.c.account_id == account_id)
    return next(iter(_where(db, members.c.id.in_(owner.with_only_columns(accounts.c.member_id)))), None)


def put_account(db: Connection, account: Account) -> None:
    same = (accounts.c.member_id == account.member_id) & (accounts.c.platform == account.platform)
    db.execute(accounts.delete().where(same))
    db.execute(accounts.insert().values(vars(account)))


def put_token(db: Connection, member_id: int, purpose: str, digest: str, expires_at: datetime) -> None:
    """A new link cancels the member's earlier one."""
    db.execute(tokens.delete().where(tokens.c.member_id == member_id, tokens.c.purpose == purpose))
    db.execute(
        tokens.insert().values(digest=digest, member_id=member_id, purpose=purpose, expires_at=expires_at)
    )


def token_owner(db: Connection, purpose: str, digest: str, now: datetime) -> Member | None:
    live = tokens.select().where(
        tokens.c.digest == digest, tokens.c.purpose == purpose, tokens.c.expires_at > now
    )
    return next(iter(_where(db, members.c.id.in_(live.with_only_columns(tokens.c.member_id)))), None)


def remove_token(db: Connection, digest: str) -> None:
    db.execute(tokens.delete().where(tokens.c.digest == digest))
