"""Posts kept from URL streams, the pages that they link, and how often each page was shared."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from datetime import date, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import (
    Column,
    Connection,
    Date,
    ForeignKey,
    Integer,
    Table,
    UniqueConstraint,
    and_,
    case,
    func,
    literal,
    or_,
    select,
)

from storage.posts import post_columns
from storage.records import Post
from storage.schema import Time, Words, metadata, record, text_column, upsert

_SEARCHED_POSTS = 50_000


class Kind(StrEnum):
    """Why a link matters."""

    FACT_CHECK = "fact-check"
    DEBUNKED = "debunked"
    """A page that a fact-check, or the desk, has named."""
    SUSPECT = "suspect"
    """Any other page of a site that carries false claims."""


stream_posts = Table(
    "stream_posts",
    metadata,
    Column("id", Integer, primary_key=True),
    *post_columns(),
    Column("seen_at", Time, nullable=False, index=True),
    # Set while the post's parent is still to be fetched, or its case to be opened.
    Column("due_at", Time, index=True),
    Column("answers_id", ForeignKey("stream_posts.id", ondelete="SET NULL"), index=True),
    # Of an answered post's words, so that copies of it can be recognised.
    Column("fingerprint", Words, index=True),
    UniqueConstraint("platform", "platform_id"),
    sqlite_autoincrement=True,
)

stream_pages = Table(
    "stream_pages",
    metadata,
    Column("identity", Words, primary_key=True),
    text_column("url"),
    text_column("kind"),
    Column("article_id", ForeignKey("articles.id", ondelete="SET NULL"), index=True),
    # Set while a fact-check is still to be fetched.
    Column("due_at", Time, index=True),
    Column("failures", Integer, nullable=False, default=0),
)

stream_links = Table(
    "stream_links",
    metadata,
    Column("post_id", ForeignKey("stream_posts.id", ondelete="CASCADE"), primary_key=True),
    Column("identity", ForeignKey("stream_pages.identity"), primary_key=True, index=True),
)

# Counts are apart from the posts, so that they outlive them.
stream_shares = Table(
    "stream_shares",
    metadata,
    Column("identity", ForeignKey("stream_pages.identity"), primary_key=True),
    Column("day", Date, primary_key=True),
    Column("posts", Integer, nullable=False),
)

_posts, _pages, _links, _shares = stream_posts.c, stream_pages.c, stream_links.c, stream_shares.c
_parents = stream_posts.alias("parents")
_answers = (
    stream_posts.join(_parents, _posts.answers_id == _parents.c.id)
    .join(stream_links, _links.post_id == _posts.id)
    .join(stream_pages, and_(_pages.identity == _links.identity, _pages.kind == Kind.FACT_CHECK))
)


@dataclass(frozen=True)
class Link:
    """A watched page that a post links."""

    identity: str
    url: str
    kind: Kind


@dataclass(frozen=True)
class Answer:
    """A reply that links a fact-check, and the post that it answers."""

    parent: Post
    reply: Post
    article_id: int


def _values(post: Post) -> dict[str, Any]:
    return {field.name: getattr(post, field.name) for field in fields(Post)}


def _post(values: Sequence[Any]) -> Post:
    row = dict(zip((field.name for field in fields(Post)), values, strict=True))
    return record(Post, row, links=tuple(row["links"]))


def _columns(table: Any) -> list[Any]:
    return [table.c[field.name] for field in fields(Post)]


def add(db: Connection, found: Sequence[tuple[Post, Sequence[Link]]], now: datetime) -> int:
    """Store posts of one platform and count their links. A post counts once, however many streams hold it."""
    if not found:
        return 0
    by_id = {post.platform_id: (post, links) for post, links in found}
    chosen = and_(_posts.platform == found[0][0].platform, _posts.platform_id.in_(by_id))
    for known in db.scalars(select(_posts.platform_id).join(stream_links).where(chosen).distinct()).all():
        del by_id[known]
    if not by_id:
        return 0
    rows = []
    for post, links in by_id.values():
        is_answer = any(link.kind is Kind.FACT_CHECK for link in links)
        rows.append(
            _values(post) | {"seen_at": now, "due_at": now if post.parent_id or not is_answer else None}
        )
    # A post that is here without links was stored as another's parent.
    insert = upsert(db, stream_posts)
    keys, due = ["platform", "platform_id"], {"due_at": insert.excluded.due_at}
    db.execute(insert.on_conflict_do_update(index_elements=keys, set_=due), rows)
    ids = {row.platform_id: row.id for row in db.execute(select(_posts.platform_id, _posts.id).where(chosen))}
    linked = [(post, link) for post, links in by_id.values() for link in links]
    _add_pages(db, {link.identity: link for _, link in linked}.values(), now)
    rows = [{"post_id": ids[post.platform_id], "identity": link.identity} for post, link in linked]
    db.execute(stream_links.insert(), rows)
    counts = Counter((link.identity, (post.created_at or now).date()) for post, link in linked)
    insert = upsert(db, stream_shares)
    more = {"posts": _shares.posts + insert.excluded.posts}
    rows = [{"identity": identity, "day": day, "posts": count} for (identity, day), count in counts.items()]
    db.execute(insert.on_conflict_do_update(index_elements=["identity", "day"], set_=more), rows)
    return len(by_id)


def _add_pages(db: Connection, links: Collection[Link], now: datetime) -> None:
    rows = [vars(link) | {"due_at": now if link.kind is Kind.FACT_CHECK else None} for link in links]
    insert = upsert(db, stream_pages)
    changed = {"kind": insert.excluded.kind, "due_at": insert.excluded.due_at}
    relisted = _pages.kind != insert.excluded.kind
    db.execute(insert.on_conflict_do_update(index_elements=["identity"], set_=changed, where=relisted), rows)


def due_pages(db: Connection, now: datetime, limit: int) -> list[tuple[Link, int]]:
    """Fact-checks still to be fetched, each with the number of tries that failed."""
    query = stream_pages.select().where(_pages.due_at <= now).order_by(_pages.due_at).limit(limit)
    return [(Link(row.identity, row.url, Kind(row.kind)), row.failures) for row in db.execute(query)]


def set_article(db: Connection, identity: str, article_id: int) -> None:
    db.execute(
        stream_pages.update().where(_pages.identity == identity).values(article_id=article_id, due_at=None)
    )


def page_failed(db: Connection, identity: str, retry_at: datetime | None) -> None:
    update = stream_pages.update().where(_pages.identity == identity)
    db.execute(update.values(due_at=retry_at, failures=_pages.failures + 1))


def _due(db: Connection, now: datetime, limit: int, *conditions: Any) -> dict[int, Post]:
    query = select(_posts.id, *_columns(stream_posts)).where(_posts.due_at <= now, *conditions)
    return {row[0]: _post(row[1:]) for row in db.execute(query.order_by(_posts.id.desc()).limit(limit))}


def _links_a(kind: Kind) -> Any:
    linked = select(1).select_from(stream_links.join(stream_pages))
    return linked.where(_links.post_id == _posts.id, _pages.kind == kind).exists()


def due_replies(db: Connection, platform: str, now: datetime, limit: int) -> list[Post]:
    """Replies that link a fact-check and whose parent is still to be fetched, newest first."""
    conditions = (_posts.platform == platform, _posts.parent_id != "", _links_a(Kind.FACT_CHECK))
    return list(_due(db, now, limit, *conditions).values())


def due_sharers(db: Connection, now: datetime, limit: int) -> list[tuple[Post, list[Link]]]:
    """Posts that may need a case, with their links. Those that share a debunked page come first."""
    due = _due(db, now, limit, ~_links_a(Kind.FACT_CHECK), _links_a(Kind.DEBUNKED))
    due |= _due(db, now, limit - len(due), ~_links_a(Kind.FACT_CHECK), ~_links_a(Kind.DEBUNKED))
    links: dict[int, list[Link]] = {post_id: [] for post_id in due}
    query = select(_links.post_id, stream_pages).select_from(stream_links.join(stream_pages))
    for row in db.execute(query.where(_links.post_id.in_(due))):
        links[row.post_id].append(Link(row.identity, row.url, Kind(row.kind)))
    return [(post, links[post_id]) for post_id, post in due.items()]


def _is(post: Post, table: Any = stream_posts) -> Any:
    return and_(table.c.platform == post.platform, table.c.platform_id == post.platform_id)


def set_due(db: Connection, post: Post, due_at: datetime | None) -> None:
    db.execute(stream_posts.update().where(_is(post)).values(due_at=due_at))


def add_parent(db: Connection, reply: Post, parent: Post, fingerprint: str | None, now: datetime) -> None:
    """Record that `reply` answers `parent`."""
    values = _values(parent) | {"seen_at": now, "fingerprint": fingerprint}
    insert = upsert(db, stream_posts).values(values)
    insert = insert.on_conflict_do_update(index_elements=["platform", "platform_id"], set_=values)
    parent_id = db.scalar(insert.returning(_posts.id))
    db.execute(stream_posts.update().where(_is(reply)).values(answers_id=parent_id, due_at=None))


def _select_answers(db: Connection, *conditions: Any, limit: int | None = None) -> list[Answer]:
    width = len(fields(Post))
    query = select(*_columns(_parents), *_columns(stream_posts), _pages.article_id).select_from(_answers)
    query = query.where(_pages.article_id.is_not(None), *conditions).order_by(_posts.id.desc()).limit(limit)
    return [Answer(_post(row[:width]), _post(row[width:-1]), row[-1]) for row in db.execute(query)]


def answers_to(db: Connection, post: Post) -> list[Answer]:
    """The replies in which others have already answered a post with a fact-check, newest first."""
    return _select_answers(db, _is(post, _parents))


def examples(db: Connection, article_id: int, limit: int = 20) -> list[Answer]:
    """Posts that people answered with this article, newest first."""
    return _select_answers(db, _pages.article_id == article_id, limit=limit)


def answers_to_copies(db: Connection, fingerprint: str) -> list[Answer]:
    return _select_answers(db, _parents.c.fingerprint == fingerprint, limit=20)


def indexable_answers(db: Connection) -> list[Answer]:
    """Answers where both posts are public on Mastodon and both authors allow indexing."""
    allowed = [
        and_(post.platform == "mastodon", post.visibility == "public", post.author_allows_indexing)
        for post in (_posts, _parents.c)
    ]
    return _select_answers(db, *allowed)


def spread(db: Connection, article_id: int) -> list[tuple[date, int]]:
    """How many stream posts linked an article on each day (UTC) that had any, oldest first."""
    query = select(_shares.day, func.sum(_shares.posts)).select_from(stream_shares.join(stream_pages))
    query = query.where(_pages.article_id == article_id, _pages.kind == Kind.FACT_CHECK)
    return [(day, int(count)) for day, count in db.execute(query.group_by(_shares.day).order_by(_shares.day))]


def search(db: Connection, parts: Sequence[str], *, least: int, limit: int) -> list[Post]:
    """Recent public posts that hold at least `least` of some lower-case parts of words, fullest first."""
    text = func.lower(_posts.text + " " + _posts.context)
    held = sum((case((text.contains(part, autoescape=True), 1), else_=0) for part in parts), literal(0))
    recent = _posts.id > (db.scalar(select(func.max(_posts.id))) or 0) - _SEARCHED_POSTS
    query = select(*_columns(stream_posts)).where(recent, _posts.visibility == "public", held >= least)
    return [_post(row) for row in db.execute(query.order_by(held.desc(), _posts.id.desc()).limit(limit))]


def expire(db: Connection, platform: str, before: datetime) -> int:
    old = and_(_posts.platform == platform, _posts.seen_at < before)
    return db.execute(stream_posts.delete().where(old)).rowcount


def erase_author(db: Connection, platform: str, author: str) -> int:
    """Delete the posts of an account, named by its id or its handle."""
    named = or_(_posts.author_id == author, func.lower(_posts.author_handle) == author.lower().lstrip("@"))
    return db.execute(stream_posts.delete().where(_posts.platform == platform, named)).rowcount
