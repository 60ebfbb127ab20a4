"""Finding one person in the store, and removing their name from the desk's own records."""

import re
from collections.abc import Collection

from sqlalchemy import Connection, func, or_, select, union

from storage.audit import audit
from storage.cases import cases
from storage.drafts import checks, drafts
from storage.messages import outbox
from storage.posts import posts
from storage.replies import replies
from storage.streams import stream_posts

ERASED = "[erased]"


def accounts_named(db: Connection, names: Collection[str]) -> list[tuple[str, str]]:
    """The platform and id of each author whose id, or handle in lower case, is among the names."""
    queries = (
        select(table.c.platform, table.c.author_id).where(
            or_(table.c.author_id.in_(names), func.lower(table.c.author_handle).in_(names))
        )
        for table in (posts, stream_posts)
    )
    return sorted((row.platform, row.author_id) for row in db.execute(union(*queries)))


def post_ids_by(db: Connection, platform: str, author_id: str) -> list[int]:
    return list(db.scalars(select(posts.c.id).filter_by(platform=platform, author_id=author_id)))


def remove_names(db: Connection, names: Collection[str]) -> None:
    """Blank each handle or address where the desk's records repeat it."""
    for name in sorted(names, key=len, reverse=True):
        pattern = re.compile(re.escape(name) + r"(?![\w@]|[.-]\w)", re.IGNORECASE)
        for column in (audit.c.detail, drafts.c.text, replies.c.text, outbox.c.text, cases.c.problem):
            [key] = column.table.primary_key
            for row_id, text in db.execute(
                select(key, column).where(column.icontains(name, autoescape=True))
            ).all():
                db.execute(
                    column.table.update().where(key == row_id).values({column: pattern.sub(ERASED, text)})
                )


def remove_remarks(db: Connection, case_id: int) -> None:
    """Blank what may describe a case's post: members' notes and reasons, and the checks' findings."""
    remarks = audit.update().where(audit.c.case_id == case_id, audit.c.action.in_(["note", "reject"]))
    db.execute(remarks.values(detail=ERASED))
    own = checks.select().where(checks.c.draft_id.in_(select(drafts.c.id).where(drafts.c.case_id == case_id)))
    for row in db.execute(own).all():
        db.execute(checks.update().where(checks.c.id == row.id).values(result=row.result | {"findings": []}))
