"""The queue: cases grouped by claim and ranked, with just what a line of the list shows."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import (
    CTE,
    ColumnElement,
    Connection,
    Select,
    case,
    desc,
    func,
    literal,
    literal_column,
    or_,
    select,
)

from storage.articles import articles, claims
from storage.audit import audit
from storage.cases import cases
from storage.drafts import checks, drafts
from storage.posts import posts
from storage.records import State
from storage.schema import record

BATCH = 2_000
"""How many cases are ranked against each other, so that a backlog of any size can't slow the page."""
SHOWN_IN_A_GROUP = 3

_REACH_STEPS = (3, 10, 30, 100, 300, 1_000, 3_000, 10_000, 30_000, 100_000)
_REQUEST_STEPS = (2, 3, 5, 10, 20, 50)
_WAIT_STEPS = (timedelta(hours=1), timedelta(hours=6), timedelta(days=1))
_URGENCY = {State.UNKNOWN: 200, State.FAILED: 200, State.HAND_POST: 100}


@dataclass(frozen=True, kw_only=True)
class Filter:
    states: Collection[State]
    words: Collection[str] = ()
    """Each must be in the post, its author's handle, the claim or the article's title."""
    platform: str = ""
    source: str = ""
    taken_by: Collection[str] = ()
    """Members' names; the empty name means nobody."""
    not_endorsed_by: str = ""
    claim_id: int | None = None
    subject_id: int | None = None
    article_id: int | None = None
    with_problem: bool = False


@dataclass(frozen=True, kw_only=True)
class Line:
    """A case in a list."""

    id: int
    state: str
    platform: str
    source: str
    subject_id: int
    claim_id: int | None
    taken_by: str
    endorsed_by: str
    waiting: bool
    problem: str
    warnings: list[str]
    created_at: datetime
    text: str
    author_handle: str
    content_warning: str
    reach: int
    claim: str | None
    rating: str | None
    verdict: str | None
    publisher: str | None
    status: str | None
    """The check of the first draft on offer."""
    group_size: int


@dataclass(frozen=True)
class Page:
    lines: list[Line]
    has_more: bool


def _holds(column: Any, word: str) -> ColumnElement[bool]:
    # SQLite ignores case only in ASCII, so other words are tried as they are usually written.
    forms = [word] if word.isascii() else sorted({word, word.lower(), word.capitalize(), word.upper()})
    return or_(*(column.icontains(form, autoescape=True) for form in forms))


def _conditions(wanted: Filter) -> Iterator[ColumnElement[bool]]:
    yield cases.c.state.in_(wanted.states)
    for name in ("platform", "source", "claim_id", "subject_id"):
        if value := getattr(wanted, name):
            yield cases.c[name] == value
    if wanted.taken_by:
        yield cases.c.taken_by.in_(wanted.taken_by)
    if wanted.not_endorsed_by:
        yield cases.c.endorsed_by != wanted.not_endorsed_by
    if wanted.article_id:
        yield cases.c.claim_id.in_(select(claims.c.id).where(claims.c.article_id == wanted.article_id))
    if wanted.with_problem:
        yield cases.c.problem != literal_column("''")  # Spelled as in the partial index.
    for word in wanted.words:
        in_post = select(posts.c.id).where(
            posts.c.id == cases.c.subject_id, _holds(posts.c.text + " @" + posts.c.author_handle, word)
        )
        in_claim = select(claims.c.id).join(articles).where(claims.c.id == cases.c.claim_id)
        yield in_post.exists() | in_claim.where(_holds(claims.c.text + " " + articles.c.title, word)).exists()


def _newest(wanted: Filter, *columns: Any) -> Select[Any]:
    query = select(cases.c.id, *columns).where(*_conditions(wanted))
    return query.order_by(cases.c.updated_at.desc(), cases.c.id.desc())


def _steps(conditions: Iterator[ColumnElement[bool]]) -> ColumnElement[int]:
    return sum((case((condition, 1), else_=0) for condition in conditions), literal(0))


def _ranking(wanted: Filter, now: datetime, batch: int, skip: int, groups: int) -> tuple[CTE, CTE]:
    """A batch of cases, and some of its groups with their places.

    A group holds the cases for one claim or, without a claim, for one post. Its score grows with the
    logarithms of its reach, of its number of cases and of its longest wait.
    """
    kept = (cases.c.state, cases.c.subject_id, cases.c.claim_id, cases.c.created_at)
    recent = _newest(wanted, *kept).limit(BATCH).offset(batch * BATCH).subquery()
    members = select(
        recent.c.id,
        recent.c.created_at,
        posts.c.reach,
        func.coalesce(recent.c.claim_id, -recent.c.subject_id).label("key"),
        case(_URGENCY, value=recent.c.state, else_=0).label("urgency"),
    )
    pool = members.join_from(recent, posts, posts.c.id == recent.c.subject_id).cte("pool")
    size, reach, since = func.count(), func.sum(pool.c.reach), func.min(pool.c.created_at)
    score = (
        func.max(pool.c.urgency)
        + _steps(reach >= step for step in _REACH_STEPS)
        + 2 * _steps(size >= step for step in _REQUEST_STEPS)
        + _steps(since <= now - step for step in _WAIT_STEPS)
    )
    scored = select(pool.c.key, size.label("size"), score.label("score"), func.min(pool.c.id).label("first"))
    top = scored.group_by(pool.c.key).order_by(desc("score"), "first").limit(groups).offset(skip).subquery()
    place = func.row_number().over(order_by=(top.c.score.desc(), top.c.first))
    return pool, select(top.c.key, top.c.size, place.label("place")).cte("ranks")


def _within_group(pool: CTE) -> tuple[Any, ...]:
    return pool.c.urgency.desc(), pool.c.reach.desc(), pool.c.id


def _lines(db: Connection, chosen: Any, *order: Any) -> list[Line]:
    first_draft = (
        select(checks.c.status)
        .join_from(drafts, checks)
        .where(drafts.c.case_id == cases.c.id, drafts.c.round == cases.c.round)
        .order_by(case((drafts.c.author != "", -drafts.c.number), else_=drafts.c.number), checks.c.id.desc())
        .limit(1)
    )
    query = (
        select(
            *(column for column in cases.c if column.name in Line.__annotations__),
            func.substr(posts.c.text, 1, 600).label("text"),
            posts.c.author_handle,
            posts.c.content_warning,
            posts.c.reach,
            func.coalesce(func.nullif(claims.c.text, ""), articles.c.title).label("claim"),
            claims.c.rating,
            claims.c.verdict,
            articles.c.publisher,
            first_draft.scalar_subquery().label("status"),
            chosen.c.size.label("group_size"),
        )
        .join_from(chosen, cases, cases.c.id == chosen.c.id)
        .join(posts, posts.c.id == cases.c.subject_id)
        .outerjoin(claims, claims.c.id == cases.c.claim_id)
        .outerjoin(articles, articles.c.id == claims.c.article_id)
    )
    return [record(Line, row) for row in db.execute(query.order_by(*order)).mappings()]


def ranked(db: Connection, wanted: Filter, now: datetime, *, batch: int, skip: int, groups: int) -> Page:
    """The first few cases of some groups of a batch, most pressing first."""
    pool, ranks = _ranking(wanted, now, batch, skip, groups + 1)
    inner = func.row_number().over(partition_by=pool.c.key, order_by=_within_group(pool)).label("inner_place")
    paged = (
        select(pool.c.id, ranks.c.size, ranks.c.place, inner)
        .join_from(pool, ranks, ranks.c.key == pool.c.key)
        .subquery()
    )
    chosen = select(paged).where(paged.c.inner_place <= SHOWN_IN_A_GROUP).subquery()
    lines = _lines(db, chosen, chosen.c.place, chosen.c.inner_place)
    keys = list(dict.fromkeys(map(group_key, lines)))
    return Page([line for line in lines if group_key(line) in keys[:groups]], len(keys) > groups)


def group_key(line: Line) -> int:
    return line.claim_id or -line.subject_id


def has_batch(db: Connection, wanted: Filter, batch: int) -> bool:
    return db.scalar(_newest(wanted).limit(1).offset(batch * BATCH)) is not None


def latest(db: Connection, wanted: Filter, *, skip: int, limit: int) -> Page:
    """Cases without grouping, the last changed first."""
    chosen = _newest(wanted, literal(1).label("size")).limit(limit + 1).offset(skip).subquery()
    lines = _lines(db, chosen, cases.c.updated_at.desc(), cases.c.id.desc())
    return Page(lines[:limit], len(lines) > limit)


def order(db: Connection, wanted: Filter, now: datetime, *, limit: int) -> list[int]:
    """The ids of the most pressing cases, as the queue ranks them."""
    pool, ranks = _ranking(wanted, now, 0, 0, limit)
    query = select(pool.c.id).join_from(pool, ranks, ranks.c.key == pool.c.key)
    return list(db.scalars(query.order_by(ranks.c.place, *_within_group(pool)).limit(limit)))


def count(db: Connection, wanted: Filter, *, most: int) -> int:
    """How many cases there are, counted no further than `most`."""
    some = select(cases.c.id).where(*_conditions(wanted)).limit(most).subquery()
    return db.scalar(select(func.count()).select_from(some)) or 0


def last_change(db: Connection) -> int:
    """Rises with every step that anyone takes."""
    return db.scalar(select(func.max(audit.c.id))) or 0
