"""Fact-check articles and the claims that they rate. Claims are never deleted, since cases cite them."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    Column,
    Connection,
    Date,
    ForeignKey,
    Integer,
    Table,
    UniqueConstraint,
    func,
    select,
)

from storage.schema import Time, Words, metadata, record, text_column, upsert

articles = Table(
    "articles",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("identity", Words, nullable=False, unique=True),
    text_column("url"),
    text_column("title"),
    text_column("publisher"),
    Column("published", Date),
    Column("version", Integer, nullable=False, default=1),
    Column("added_at", Time, nullable=False),
    text_column("origin"),
    Column("edited", JSON, nullable=False, default=list),
    Column("checked_at", Time),
    text_column("problem"),
    text_column("text"),  # Last, so that SQLite reads the other columns without paging through it.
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
    text_column("origin"),
    text_column("source_text"),
    Column("edited", JSON, nullable=False, default=list),
    UniqueConstraint("article_id", "position"),
)

aliases = Table(
    "article_aliases",
    metadata,
    Column("identity", Words, primary_key=True),
    Column("article_id", ForeignKey("articles.id"), nullable=False),
)

appearances = Table(
    "claim_appearances",
    metadata,
    Column("identity", Words, primary_key=True),
    Column("claim_id", ForeignKey("claims.id"), primary_key=True),
)


@dataclass(frozen=True, kw_only=True)
class Claim:
    id: int
    article_id: int
    position: int
    """Counted from 1, as in `REF#2`."""
    text: str
    """Empty where the article names no claim. Its title is no stand-in: that often states the opposite."""
    rating: str
    verdict: str
    origin: str = ""
    """The weightiest kind of source that gave the claim: `feed`, `import`, `page` or `member`."""
    source_text: str = ""
    """The claim as that source worded it, by which it is known again after a member rewords it."""
    edited: tuple[str, ...] = ()
    """The fields that a member set, which no source may overwrite."""


@dataclass(frozen=True, kw_only=True)
class Article:
    id: int
    url: str
    """Empty only for a saved page that doesn't say where it is from."""
    title: str
    publisher: str
    published: date | None
    text: str
    version: int
    """Rises when a claim, a rating or the text changes."""
    added_at: datetime
    claims: tuple[Claim, ...]
    """At least one."""
    origin: str = ""
    edited: tuple[str, ...] = ()
    checked_at: datetime | None = None
    """When we last tried to read the page."""
    problem: str = ""
    """Why that try failed."""


def get_many(db: Connection, ids: Collection[int]) -> dict[int, Article]:
    rated: dict[int, list[Claim]] = {}
    query = claims.select().where(claims.c.article_id.in_(ids)).order_by(claims.c.position)
    for row in db.execute(query).mappings():
        rated.setdefault(row["article_id"], []).append(record(Claim, row, edited=tuple(row["edited"])))
    return {
        row["id"]: record(Article, row, claims=tuple(rated.get(row["id"], ())), edited=tuple(row["edited"]))
        for row in db.execute(articles.select().where(articles.c.id.in_(ids))).mappings()
    }


def get(db: Connection, article_id: int) -> Article | None:
    return get_many(db, [article_id]).get(article_id) if 0 < article_id < 2**31 else None


def in_order(db: Connection, ids: Sequence[int]) -> list[Article]:
    found = get_many(db, ids)
    return [found[article_id] for article_id in ids]


def get_claims(db: Connection, claim_ids: Collection[int]) -> dict[int, tuple[Article, Claim]]:
    owners = db.scalars(select(claims.c.article_id).where(claims.c.id.in_(claim_ids))).all()
    found = get_many(db, owners).values()
    return {
        claim.id: (article, claim) for article in found for claim in article.claims if claim.id in claim_ids
    }


def newest_claim_id(db: Connection) -> int:
    return db.scalar(select(func.max(claims.c.id))) or 0


def count(db: Connection) -> int:
    return db.scalar(select(func.count()).select_from(articles)) or 0


def newest(db: Connection, *, before: int | None = None, limit: int, verdict: str = "") -> list[Article]:
    """Articles, the last added first. `before` is the id at which the previous page ended."""
    query = select(articles.c.id).order_by(articles.c.id.desc()).limit(limit)
    if before is not None:
        query = query.where(articles.c.id < before)
    if verdict:
        query = query.where(articles.c.id.in_(select(claims.c.article_id).where(claims.c.verdict == verdict)))
    return in_order(db, db.scalars(query).all())


def every(db: Connection, *, verdict: str = "") -> Iterator[Article]:
    """As `newest`, to the end, holding few at a time."""
    before = None
    while batch := newest(db, before=before, limit=500, verdict=verdict):
        yield from batch
        before = batch[-1].id


def ids_of(db: Connection, identities: Collection[str]) -> dict[str, int]:
    """The stored article behind each canonical address that has one, short links and redirects included."""
    other = select(aliases.c.identity, aliases.c.article_id).where(aliases.c.identity.in_(identities))
    own = select(articles.c.identity, articles.c.id).where(articles.c.identity.in_(identities))
    return {identity: article_id for query in (other, own) for identity, article_id in db.execute(query)}


def find(db: Connection, identity: str) -> Article | None:
    return get(db, ids_of(db, [identity]).get(identity, 0))


def claims_made_at(db: Connection, identities: Collection[str]) -> dict[str, list[int]]:
    """The claims that fact-checkers found at each canonical address."""
    found: dict[str, list[int]] = {}
    for identity, claim_id in db.execute(appearances.select().where(appearances.c.identity.in_(identities))):
        found.setdefault(identity, []).append(claim_id)
    return found


def _values(item: Article | Claim, *without: str) -> dict[str, Any]:
    return {name: value for name, value in vars(item).items() if name not in ("id", *without)}


def add_many(db: Connection, new: dict[str, Article]) -> dict[str, int]:
    """Store articles under their identities and give their ids. The records' own ids are ignored."""
    if not new:
        return {}
    rows = [_values(article, "claims") | {"identity": identity} for identity, article in new.items()]
    added = db.execute(articles.insert().returning(articles.c.identity, articles.c.id), rows)
    ids = {row.identity: row.id for row in added}
    rated = [_values(claim) | {"article_id": ids[key]} for key, one in new.items() for claim in one.claims]
    # RETURNING makes this one statement, so the full-text index is flushed once and not for each row.
    db.execute(claims.insert().returning(claims.c.id), rated).all()
    return ids


def update(db: Connection, old: Article, new: Article) -> None:
    """Write what differs. Claims past the end of the old ones are added."""
    if changed := {name: v for name, v in _values(new, "claims").items() if v != getattr(old, name)}:
        db.execute(articles.update().where(articles.c.id == old.id).values(changed))
    for before, after in zip(old.claims, new.claims, strict=False):
        if changed := {name: v for name, v in _values(after).items() if v != getattr(before, name)}:
            db.execute(claims.update().where(claims.c.id == before.id).values(changed))
    for claim in new.claims[len(old.claims) :]:
        db.execute(claims.insert().values(_values(claim) | {"article_id": old.id}))


def add_aliases(db: Connection, article_ids: dict[str, int]) -> None:
    if article_ids:
        rows = [{"identity": identity, "article_id": found} for identity, found in article_ids.items()]
        db.execute(upsert(db, aliases).on_conflict_do_nothing(), rows)


def add_appearances(db: Connection, places: Collection[tuple[str, int]]) -> None:
    """Record pairs of a canonical address and the claim that was made there."""
    if places:
        rows = [{"identity": identity, "claim_id": claim_id} for identity, claim_id in places]
        db.execute(upsert(db, appearances).on_conflict_do_nothing(), rows)


def ratings_in_use(db: Connection) -> list[tuple[str, str]]:
    """Each pair of a rating and a verdict that some claim has."""
    pairs = db.execute(select(claims.c.rating, claims.c.verdict).distinct())
    return [(rating, verdict) for rating, verdict in pairs]


def rated_as(db: Connection, rating: str, verdict: str) -> Sequence[int]:
    """The ids of the articles with such a claim."""
    query = select(claims.c.article_id).where(claims.c.rating == rating, claims.c.verdict == verdict)
    return db.scalars(query.distinct()).all()
