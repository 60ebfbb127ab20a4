"""Fact-check articles and the claims that they rate."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime

from sqlalchemy import Column, Connection, Date, ForeignKey, Integer, Table, UniqueConstraint, func, select

from storage.schema import Time, Words, metadata, record, text_column

articles = Table(
    "articles",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("identity", Words, nullable=False, unique=True),
    text_column("url"),
    text_column("title"),
    text_column("publisher"),
    Column("published", Date),
    text_column("text"),
    Column("version", Integer, nullable=False, default=1),
    Column("added_at", Time, nullable=False),
)

claims = Table(
    "claims",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("article_id", ForeignKey("articles.id"), nullable=False),
    Column("position", Integer, nullable=False),
    text_column("text"),
    text_column("rating"),
    text_column("verdict"),
    UniqueConstraint("article_id", "position"),
)


@dataclass(frozen=True, kw_only=True)
class Claim:
    id: int
    article_id: int
    position: int
    """Counted from 1, as in `REF#2`."""
    text: str
    rating: str
    verdict: str


@dataclass(frozen=True, kw_only=True)
class Article:
    id: int
    url: str
    title: str
    publisher: str
    published: date | None
    text: str
    version: int
    """Rises when a claim, a rating or the text changes."""
    added_at: datetime
    claims: tuple[Claim, ...]


def get_many(db: Connection, ids: Collection[int]) -> dict[int, Article]:
    rated: dict[int, list[Claim]] = {}
    query = claims.select().where(claims.c.article_id.in_(ids)).order_by(claims.c.position)
    for row in db.execute(query).mappings():
        rated.setdefault(row["article_id"], []).append(record(Claim, row))
    rows = db.execute(articles.select().where(articles.c.id.in_(ids))).mappings()
    return {row["id"]: record(Article, row, claims=tuple(rated.get(row["id"], ()))) for row in rows}


def get_claims(db: Connection, claim_ids: Collection[int]) -> dict[int, tuple[Article, Claim]]:
    owners = db.scalars(select(claims.c.article_id).where(claims.c.id.in_(claim_ids))).all()
    found = get_many(db, owners).values()
    return {
        claim.id: (article, claim) for article in found for claim in article.claims if claim.id in claim_ids
    }


def newest_claim_id(db: Connection) -> int:
    return db.scalar(select(func.max(claims.c.id))) or 0
