"""Posts that cases are about."""

from collections.abc import Collection
from dataclasses import fields
from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Boolean, Column, Connection, Integer, Table, UniqueConstraint, or_

from storage.records import Post, StoredPost
from storage.schema import Time, metadata, record, text_column


def post_columns() -> list[Column[Any]]:
    """A column for each field of `Post`."""
    return [
        *(text_column(field.name) for field in fields(Post) if field.type is str),
        *(Column(field.name, Boolean, nullable=False) for field in fields(Post) if field.type is bool),
        Column("created_at", Time),
        Column("edited_at", Time),
        Column("links", JSON, nullable=False),
        Column("reach", Integer, nullable=False),
    ]


posts = Table(
    "posts",
    metadata,
    Column("id", Integer, primary_key=True),
    *post_columns(),
    Column("version", Integer, nullable=False, default=1),
    Column("fetched_at", Time, nullable=False),
    Column("gone_at", Time),
    Column("erased_at", Time),
    UniqueConstraint("platform", "platform_id"),
)


def _post(row: Any) -> StoredPost:
    return record(StoredPost, row, links=tuple(row["links"]))


def get(db: Connection, post_id: int) -> StoredPost:
    return get_many(db, [post_id])[post_id]


def get_many(db: Connection, ids: Collection[int]) -> dict[int, StoredPost]:
    return {row["id"]: _post(row) for row in db.execute(posts.select().where(posts.c.id.in_(ids))).mappings()}


def find(db: Connection, platform: str, platform_id: str) -> StoredPost | None:
    query = posts.select().where(posts.c.platform == platform, posts.c.platform_id == platform_id)
    row = db.execute(query).mappings().first()
    return None if row is None else _post(row)


def save(db: Connection, post: Post, now: datetime) -> tuple[StoredPost, bool]:
    """Add or refresh a post, and say whether that made a new version of a known one.

    Callers use `bot.workflow.changes.save_post`, which also sends the post's cases back.
    """
    values = {field.name: getattr(post, field.name) for field in fields(Post)} | {"fetched_at": now}
    old = find(db, post.platform, post.platform_id)
    if old is None:
        return _post(db.execute(posts.insert().values(values).returning(posts)).mappings().one()), False
    values |= {"gone_at": None, "erased_at": None, "thread_id": post.thread_id or old.thread_id}
    # Seen as another's parent, a post comes without what shows that it called the bot.
    values["summons_bot"] = post.summons_bot or (old.summons_bot and old.text == post.text)
    change = posts.update().where(posts.c.id == old.id)
    new = _post(db.execute(change.values(values).returning(posts)).mappings().one())
    watched = ("text", "content_warning", "visibility", "latest_id", "edited_at")
    if all(getattr(old, name) == getattr(new, name) for name in watched):
        return new, False
    db.execute(change.values(version=old.version + 1))
    return get(db, old.id), True


def find_version(db: Connection, platform: str, version_id: str) -> StoredPost | None:
    """A post by its first id or by that of its latest edit."""
    either = or_(posts.c.platform_id == version_id, posts.c.latest_id == version_id)
    row = db.execute(posts.select().where(posts.c.platform == platform, either)).mappings().first()
    return None if row is None or not version_id else _post(row)


def update(db: Connection, post_id: int, **values: Any) -> None:
    """Set columns that make no new version."""
    db.execute(posts.update().where(posts.c.id == post_id).values(values))


def unchecked(db: Connection, platform: str, since: datetime) -> list[StoredPost]:
    """Posts whose text is kept and that weren't seen on the platform since then, longest unseen first."""
    query = posts.select().where(
        posts.c.platform == platform, posts.c.erased_at.is_(None), posts.c.fetched_at < since
    )
    return [_post(row) for row in db.execute(query.order_by(posts.c.fetched_at)).mappings()]


def erase(db: Connection, post: StoredPost, now: datetime) -> None:
    """Drop a post's words, also where other posts quote them. The row stays, so no second case can open."""
    update(db, post.id, text="", content_warning="", context="", links=[], erased_at=now)
    quoting = posts.c.quoted_id.in_({post.platform_id, post.latest_id} - {""})
    db.execute(posts.update().where(posts.c.platform == post.platform, quoting).values(context=""))
