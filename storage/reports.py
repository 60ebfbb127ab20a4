"""What the reports are worked out from. Corrections answer our own replies, so they are left out."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, func, select

from storage.audit import audit
from storage.cases import cases
from storage.drafts import drafts
from storage.posts import posts
from storage.records import State
from storage.replies import replies
from storage.schema import record


@dataclass(frozen=True, kw_only=True)
class Posted:
    opened_at: datetime
    posted_at: datetime
    text: str
    engagement: int | None
    rechecked_at: datetime | None
    gone_at: datetime | None
    """When the post that held the claim was found to be gone."""


@dataclass(frozen=True, kw_only=True)
class Unanswered:
    case_id: int
    post_id: int
    text: str
    content_warning: str
    reach: int


def posted(db: Connection, since: datetime) -> list[Posted]:
    query = (
        select(
            cases.c.created_at.label("opened_at"),
            replies.c.posted_at,
            replies.c.text,
            replies.c.engagement,
            replies.c.rechecked_at,
            posts.c.gone_at,
        )
        .join_from(replies, cases)
        .join(posts, posts.c.id == cases.c.subject_id)
        .where(replies.c.posted_at >= since, cases.c.corrects_id.is_(None))
    )
    return [record(Posted, row) for row in db.execute(query).mappings()]


def approvals(db: Connection, since: datetime) -> list[tuple[str, int, int]]:
    """For each origin: how many approved replies began as such a draft, and how many went out unedited.

    An edited reply counts against the origin of the draft that was offered first.
    """
    offered = drafts.alias("offered")
    first = (
        select(offered.c.origin)
        .where(
            offered.c.case_id == drafts.c.case_id, offered.c.round == drafts.c.round, offered.c.author == ""
        )
        .order_by(offered.c.number)
        .limit(1)
        .scalar_subquery()
    )
    rows = (
        select(drafts.c.author, drafts.c.origin, first.label("first"))
        .join_from(replies, drafts, replies.c.draft_id == drafts.c.id)
        .join(cases, cases.c.id == replies.c.case_id)
        .where(replies.c.approved_at >= since, cases.c.corrects_id.is_(None))
    )
    totals: dict[str, list[int]] = {}
    for author, origin, first_origin in db.execute(rows):
        total = totals.setdefault((first_origin if author else None) or origin, [0, 0])
        total[0] += 1
        total[1] += not author
    return [(origin, approved, unedited) for origin, (approved, unedited) in sorted(totals.items())]


def rejections(db: Connection, since: datetime) -> list[str]:
    """The reason given for each case that stands rejected."""
    last = select(func.max(audit.c.id)).where(
        audit.c.case_id == cases.c.id, audit.c.to_state == State.REJECTED
    )
    rejected = select(last.correlate(cases).scalar_subquery()).where(
        cases.c.state == State.REJECTED, cases.c.updated_at >= since
    )
    return list(db.scalars(select(audit.c.detail).where(audit.c.id.in_(rejected))))


def unanswered(db: Connection, since: datetime, limit: int) -> list[Unanswered]:
    """The newest cases that have no article, whether they still wait for one or have expired."""
    query = (
        select(
            cases.c.id.label("case_id"),
            posts.c.id.label("post_id"),
            posts.c.text,
            posts.c.content_warning,
            posts.c.reach,
        )
        .join_from(cases, posts, posts.c.id == cases.c.subject_id)
        .where(
            (cases.c.state == State.OPEN)
            | ((cases.c.state == State.EXPIRED) & (cases.c.updated_at >= since)),
            cases.c.claim_id.is_(None),
            posts.c.gone_at.is_(None),
            posts.c.text != "",
        )
    )
    rows = db.execute(query.order_by(cases.c.id.desc()).limit(limit)).mappings()
    return [record(Unanswered, row) for row in rows]
