"""What polling remembers: the posts it has dealt with, who asked to be left alone, and answers to replies."""

from collections.abc import Callable, Collection
from datetime import datetime

from sqlalchemy import Boolean, Column, Connection, ForeignKey, Table, exc, select

from storage import cases, posts
from storage.records import Case, State, StoredPost
from storage.schema import Time, Words, metadata, upsert

handled = Table(
    "handled_mentions",
    metadata,
    Column("platform", Words, primary_key=True),
    Column("post_id", Words, primary_key=True),
)

wishes = Table(
    "opt_outs",
    metadata,
    Column("platform", Words, primary_key=True),
    Column("account_id", Words, primary_key=True),
    Column("stopped", Boolean, nullable=False),
    Column("said_at", Time, nullable=False),
)

answers = Table(
    "answers",
    metadata,
    Column("post_id", ForeignKey("posts.id"), primary_key=True),
    Column("case_id", ForeignKey("cases.id"), nullable=False, index=True),
)


def attempt(db: Connection, step: Callable[[], None]) -> Exception | None:
    """Run a step, undoing only its own writes if it fails, and give its error. A fault of the store is raised."""
    try:
        with db.begin_nested():
            step()
    except Exception as error:
        if isinstance(error, exc.DBAPIError) and not isinstance(error, exc.DataError | exc.IntegrityError):
            raise
        return error
    return None


def already_handled(db: Connection, platform: str, post_ids: Collection[str]) -> set[str]:
    known = select(handled.c.post_id).where(handled.c.platform == platform, handled.c.post_id.in_(post_ids))
    return set(db.scalars(known))


def mark_handled(db: Connection, platform: str, post_id: str) -> bool:
    """False if it was handled before."""
    insert = upsert(db, handled).values(platform=platform, post_id=post_id).on_conflict_do_nothing()
    return db.execute(insert.returning(handled.c.post_id)).first() is not None


def put_wish(db: Connection, platform: str, account_id: str, *, stopped: bool, said_at: datetime) -> None:
    """Record a `stop` or `start`. The one said last holds, in whatever order they arrive."""
    values = {"stopped": stopped, "said_at": said_at}
    insert = upsert(db, wishes).values(platform=platform, account_id=account_id, **values)
    key = ["platform", "account_id"]
    db.execute(
        insert.on_conflict_do_update(index_elements=key, set_=values, where=wishes.c.said_at <= said_at)
    )


def has_stopped(db: Connection, platform: str, account_id: str) -> bool:
    query = select(wishes.c.stopped).where(wishes.c.platform == platform, wishes.c.account_id == account_id)
    return bool(db.scalar(query))


def cases_answering(db: Connection, platform: str, account_id: str, states: Collection[State]) -> list[Case]:
    theirs = select(posts.posts.c.id).filter_by(platform=platform, author_id=account_id)
    return cases.where(db, cases.cases.c.target_id.in_(theirs), cases.cases.c.state.in_(states))


def add_answer(db: Connection, case_id: int, post_id: int) -> None:
    db.execute(upsert(db, answers).values(case_id=case_id, post_id=post_id).on_conflict_do_nothing())


def answers_to(db: Connection, case_id: int) -> list[StoredPost]:
    """The posts that answered a case's reply, oldest first."""
    ids = list(db.scalars(select(answers.c.post_id).where(answers.c.case_id == case_id)))
    return sorted(posts.get_many(db, ids).values(), key=lambda post: post.id)
