"""Evidence from outside sources, kept by claim with its dates, and what is known of each site."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import date, datetime

from sqlalchemy import Boolean, Column, Connection, Date, Float, Table, case, func, select

from storage.schema import Time, Words, metadata, record, text_column, upsert

searches = Table(
    "evidence_searches",
    metadata,
    Column("claim", Words, primary_key=True),
    Column("source", Words, primary_key=True),
    Column("due_at", Time, nullable=False),
    text_column("problem"),
)

pages = Table(
    "evidence_pages",
    metadata,
    Column("claim", Words, primary_key=True),
    Column("digest", Words, primary_key=True),
    text_column("source"),
    text_column("url"),
    text_column("text"),
    text_column("rating"),
    Column("published", Date),
    Column("found_at", Time, nullable=False),
)

records = Table(
    "site_records",
    metadata,
    Column("site", Words, primary_key=True),
    Column("claim", Words, primary_key=True, index=True),
    Column("agreed", Boolean, nullable=False),
)

ratings = Table(
    "site_ratings",
    metadata,
    Column("site", Words, primary_key=True),
    Column("rating", Float, nullable=False),
)


@dataclass(frozen=True, kw_only=True)
class Search:
    """The last time that one source was asked about one claim."""

    claim: str
    """A digest of the claim's words, here and in the other tables."""
    source: str
    due_at: datetime
    problem: str = ""


@dataclass(frozen=True, kw_only=True)
class Page:
    claim: str
    digest: str
    """Of the address, and of the rated claim where the page is a fact-check."""
    source: str
    url: str
    text: str
    rating: str
    """Not empty where `text` is a claim that the page rated."""
    published: date | None
    found_at: datetime


def searches_for(db: Connection, claim: str) -> dict[str, Search]:
    rows = db.execute(searches.select().where(searches.c.claim == claim)).mappings()
    return {row["source"]: record(Search, row) for row in rows}


def save_search(db: Connection, search: Search, found: Sequence[Page]) -> None:
    """A page that was found before takes its new words and keeps the day that it was first found."""
    changed = {"due_at": search.due_at, "problem": search.problem}
    insert = upsert(db, searches).values(asdict(search))
    db.execute(insert.on_conflict_do_update(index_elements=["claim", "source"], set_=changed))
    for page in found:
        insert = upsert(db, pages).values(asdict(page))
        fresh = {name: insert.excluded[name] for name in ("source", "text", "rating")}
        fresh["published"] = func.coalesce(pages.c.published, insert.excluded.published)  # type: ignore[assignment]
        db.execute(insert.on_conflict_do_update(index_elements=["claim", "digest"], set_=fresh))


def pages_for(db: Connection, claim: str, sources: Collection[str]) -> list[Page]:
    query = pages.select().where(pages.c.claim == claim, pages.c.source.in_(sources))
    return [
        record(Page, row) for row in db.execute(query.order_by(pages.c.found_at, pages.c.digest)).mappings()
    ]


def agreements(db: Connection, claim: str) -> dict[str, bool]:
    """For each site that took a side on a rated claim, whether it was the verdict's."""
    rows = db.execute(select(records.c.site, records.c.agreed).where(records.c.claim == claim))
    return {row.site: row.agreed for row in rows}


def set_agreements(db: Connection, claim: str, agreed: Mapping[str, bool]) -> None:
    db.execute(records.delete().where(records.c.claim == claim))
    if agreed:
        db.execute(
            records.insert(), [{"site": site, "claim": claim, "agreed": agreed[site]} for site in agreed]
        )


def site_records(db: Connection, sites: Collection[str], *, apart_from: str) -> dict[str, tuple[int, int]]:
    """On how many rated claims each site agreed with the verdict, and on how many it took a side."""
    query = select(records.c.site, func.sum(case((records.c.agreed, 1), else_=0)), func.count())
    query = query.where(records.c.site.in_(sites), records.c.claim != apart_from).group_by(records.c.site)
    return {site: (int(right), total) for site, right, total in db.execute(query)}


def site_ratings(db: Connection, sites: Collection[str]) -> dict[str, float]:
    return {row.site: row.rating for row in db.execute(ratings.select().where(ratings.c.site.in_(sites)))}


def save_ratings(db: Connection, rated: Mapping[str, float]) -> None:
    insert = upsert(db, ratings)
    insert = insert.on_conflict_do_update(index_elements=["site"], set_={"rating": insert.excluded.rating})
    db.execute(insert, [{"site": site, "rating": rating} for site, rating in rated.items()])
