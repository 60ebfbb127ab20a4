"""One vector for each claim. A vector counts only for the text and the model that it was made from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import Column, Connection, ForeignKey, Integer, LargeBinary, Table, func, or_, select

from storage.articles import articles, claims
from storage.schema import metadata, text_column

embeddings = Table(
    "embeddings",
    metadata,
    # An id is never reused, so a process that holds the vectors in memory reads only the newer rows.
    Column("id", Integer, primary_key=True),
    Column("claim_id", ForeignKey("claims.id", ondelete="CASCADE"), nullable=False, unique=True),
    text_column("model"),
    text_column("claim"),
    text_column("title"),
    Column("vector", LargeBinary, nullable=False),
    sqlite_autoincrement=True,
)


@dataclass(frozen=True)
class Source:
    """The text that a claim's vector is made from."""

    claim_id: int
    claim: str
    title: str


def pending(db: Connection, model: str, *, after: int = 0, limit: int) -> list[Source]:
    """Claims with no vector, or with one that an edit or a change of model has outdated, by id."""
    stored = embeddings.c
    outdated = or_(
        stored.id.is_(None),
        stored.model != model,
        stored.claim != claims.c.text,
        stored.title != articles.c.title,
    )
    query = (
        select(claims.c.id, claims.c.text, articles.c.title)
        .select_from(claims.join(articles).outerjoin(embeddings))
        .where(claims.c.id > after, outdated)
        .order_by(claims.c.id)
    )
    return [Source(*row) for row in db.execute(query.limit(limit))]


def put(db: Connection, model: str, sources: Sequence[Source], vectors: Sequence[bytes]) -> None:
    """Store vectors, leaving out claims that were deleted while they were being embedded."""
    ids = [source.claim_id for source in sources]
    alive = set(db.scalars(select(claims.c.id).where(claims.c.id.in_(ids))))
    db.execute(embeddings.delete().where(embeddings.c.claim_id.in_(ids)))
    rows = [
        vars(source) | {"model": model, "vector": vector}
        for source, vector in zip(sources, vectors, strict=True)
        if source.claim_id in alive
    ]
    if rows:
        db.execute(embeddings.insert(), rows)


def newest_id(db: Connection) -> int:
    return db.scalar(select(func.max(embeddings.c.id))) or 0


def added(db: Connection, model: str, after: int) -> Iterator[list[tuple[Source, bytes]]]:
    """The vectors whose row is newer than `after`, in batches."""
    stored = embeddings.c
    query = select(stored.claim_id, stored.claim, stored.title, stored.vector)
    rows = db.execute(query.where(stored.id > after, stored.model == model).execution_options(yield_per=4096))
    for batch in rows.partitions():
        yield [(Source(claim_id, claim, title), vector) for claim_id, claim, title, vector in batch]
