"""Full-text search on the database's own index: FTS5 on SQLite, tsvector on PostgreSQL.

Words are stemmed, and nothing in a query is an operator.
"""

import re
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, and_, or_, select, text

from storage.articles import articles, claims

MOST_WORDS = 48
SCORED_HITS = 30_000
"""Scoring costs time for each hit of each word, so in a large store the commonest words are left out."""

_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff])+")
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")
"""Scripts without spaces between words, which neither index can split."""

# BM25 with k1 = 1.2 and b = 0.75, as in FTS5, but a word counts once and a usual length is assumed.
_BM25 = """
    WITH terms AS (
        SELECT DISTINCT plainto_tsquery('english', word) AS term FROM unnest(CAST(:words AS text[])) word
    ),
    hits AS (
        SELECT id, length(words) AS size, count(*) OVER (PARTITION BY term) AS documents
        FROM terms, LATERAL (SELECT * FROM claim_index WHERE words @@ term OFFSET 0) found
    )
    SELECT id, sum(
        ln(1 + ((SELECT max(id) FROM claim_index) - documents + 0.5::float) / (documents + 0.5))
        * 2.2 / (1 + 1.2 * (0.25 + 0.75 * size / 14.0::float))
    ) AS score
    FROM hits GROUP BY id ORDER BY score DESC, id LIMIT :limit
"""


def _words(query: str | Iterable[str]) -> list[str]:
    typed = query if isinstance(query, str) else " ".join(query)
    return list(dict.fromkeys(word[:100] for word in _WORD.findall(typed[:20_000].lower())))[:MOST_WORDS]


def _match(words: Iterable[str], joint: str) -> str:
    return joint.join(f'"{word}"' for word in words)


def _telling(db: Connection, words: list[str]) -> list[str]:
    """The rarest words whose hits together fit the budget."""
    if db.dialect.name == "sqlite":
        hits = "SELECT 1 FROM claim_index WHERE claim_index MATCH '\"' || :word || '\"'"
    else:
        hits = "SELECT 1 FROM claim_index WHERE words @@ plainto_tsquery('english', :word)"
    counting = text(f"SELECT count(*) FROM ({hits} LIMIT {SCORED_HITS}) hits")
    counts = {word: found for word in words if (found := db.scalar(counting, {"word": word}))}
    kept: list[str] = []
    budget = SCORED_HITS
    for word in sorted(counts, key=counts.__getitem__):
        budget -= counts[word]
        if budget < 0 and kept:
            break
        kept.append(word)
    return kept


def scored_claims(db: Connection, query: str | Iterable[str], *, limit: int) -> list[tuple[int, float]]:
    """The ids and BM25 scores of the claims whose text or title holds any of the words, best first."""
    if not (words := _telling(db, _words(query))):
        return []
    if db.dialect.name == "sqlite":
        best = """SELECT rowid, -bm25(claim_index) AS score FROM claim_index WHERE claim_index MATCH :match
            ORDER BY score DESC, rowid LIMIT :limit"""
        rows = db.execute(text(best), {"match": _match(words, " OR "), "limit": limit})
    else:
        rows = db.execute(text(_BM25), {"words": words, "limit": limit})
    return [(claim_id, float(score)) for claim_id, score in rows]


def search_claims(db: Connection, query: str | Iterable[str], *, limit: int) -> list[int]:
    """As `scored_claims`, without the scores."""
    return [claim_id for claim_id, _ in scored_claims(db, query, limit=limit)]


def _with_all(db: Connection, index: str, words: list[str], limit: int) -> Sequence[int]:
    """The best rows that hold every word, among the newest that do."""
    if db.dialect.name == "sqlite":
        hits = f"SELECT rowid AS id, -bm25({index}) AS score FROM {index} WHERE {index} MATCH :query"
    else:
        hits = f"""SELECT id, ts_rank(words, query, 1) AS score
            FROM {index}, plainto_tsquery('english', :query) query WHERE words @@ query"""
    best = f"SELECT id FROM ({hits} ORDER BY 1 DESC LIMIT 5000) hits ORDER BY score DESC, id LIMIT :limit"
    found: Sequence[int] = db.scalars(text(best), {"query": _match(words, " "), "limit": limit}).all()
    return found


def _owners(db: Connection, claim_ids: Sequence[int]) -> list[int]:
    rows = db.execute(select(claims.c.id, claims.c.article_id).where(claims.c.id.in_(claim_ids)))
    owner = {row.id: row.article_id for row in rows}
    return [owner[claim_id] for claim_id in claim_ids]


def search_articles(db: Connection, query: str, *, limit: int) -> list[int]:
    """The ids of the articles for what a person typed.

    First come those with every word in a claim or title, then those with every word in the text. Only when
    there are none does any one word count.
    """
    if not (words := _words(query)):
        return []
    limit = min(limit, 5000)
    if any(map(_UNSPACED.search, words)):
        held = (or_(claims.c.text.icontains(word), articles.c.title.icontains(word)) for word in words)
        scan = select(articles.c.id).join(claims).where(and_(*held)).distinct()
        return list(db.scalars(scan.order_by(articles.c.id.desc()).limit(limit)))
    found = _owners(db, _with_all(db, "claim_index", words, 2 * limit))
    if len(set(found)) < limit:
        found += _with_all(db, "article_index", words, limit)
    found = found or _owners(db, search_claims(db, words, limit=limit))
    return list(dict.fromkeys(found))[:limit]
