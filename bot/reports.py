"""The desk's figures for a period, as the page and `factreply report` show them."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from statistics import fmean, median

from bot.desk import Desk
from bot.errors import UserError
from model.particulars import stems
from model.text import prose, squeeze
from storage import reports
from storage.reports import Posted, Unanswered

MOST_DAYS = 36_500
GONE_CAVEAT = (
    "Posts go for many reasons, and nothing is compared with these, so this is not a measure of impact."
)

_WAITS = {
    "Under 15 min": 0,
    "15 to 60 min": 900,
    "1 to 6 h": 3_600,
    "6 to 24 h": 21_600,
    "Over a day": 86_400,
}
_LENGTHS = {"Up to 20 words": 0, "21 to 30 words": 21, "31 to 40 words": 31, "Over 40 words": 41}
"""Each band's label and where it starts."""
_COMPARED_POSTS, _LISTED = 1_000, 10


@dataclass(frozen=True)
class Count:
    label: str
    count: int


@dataclass(frozen=True)
class TimeToReply:
    """From a case's opening until its reply was posted."""

    median_seconds: float | None
    p90_seconds: float | None
    bands: list[Count]


@dataclass(frozen=True)
class Approvals:
    origin: str
    approved: int
    unedited: int
    share: float


@dataclass(frozen=True)
class Gone:
    rechecked: int
    """Answered posts that the bot could look at again."""
    gone: int
    caveat: str = GONE_CAVEAT


@dataclass(frozen=True)
class Engagement:
    """Shares, likes and answers of our replies of one length."""

    label: str
    replies: int
    mean: float | None


@dataclass(frozen=True)
class Wanted:
    """A claim that has no article yet, in the words of the post that reached furthest."""

    text: str
    content_warning: str
    case_ids: list[int]
    reach: int


@dataclass(frozen=True, kw_only=True)
class Report:
    days: int
    posted: int
    time_to_reply: TimeToReply
    approvals: list[Approvals]
    rejections: list[Count]
    gone: Gone
    engagement: list[Engagement]
    without_article: list[Wanted]


def duration(seconds: float) -> str:
    if seconds < 60:
        return f"{seconds:.0f} s"
    if seconds < 3_600:
        return f"{seconds // 60:.0f} min"
    return f"{seconds // 3_600:.0f} h" if seconds < 2 * 86_400 else f"{seconds // 86_400:.0f} days"


def _band(bands: dict[str, int], value: float) -> str:
    return list(bands)[bisect_right(list(bands.values()), value) - 1]


def _time_to_reply(posted: Sequence[Posted]) -> TimeToReply:
    waits = sorted(max((reply.posted_at - reply.opened_at).total_seconds(), 0) for reply in posted)
    counts = Counter(_band(_WAITS, wait) for wait in waits)
    return TimeToReply(
        median(waits) if waits else None,
        waits[math.ceil(0.9 * len(waits)) - 1] if waits else None,
        [Count(label, counts[label]) for label in _WAITS],
    )


def _engagement(posted: Sequence[Posted]) -> list[Engagement]:
    found: dict[str, list[int]] = {label: [] for label in _LENGTHS}
    for reply in posted:
        if reply.engagement is not None:
            found[_band(_LENGTHS, len(prose(reply.text).split()))].append(reply.engagement)
    return [
        Engagement(label, len(values), fmean(values) if values else None) for label, values in found.items()
    ]


def _rejections(reasons: Sequence[str]) -> list[Count]:
    """Reasons are told apart by what stands before a colon, so that a comment may follow one."""
    labels = [squeeze(reason.partition(": ")[0]).rstrip(".") or "No reason given" for reason in reasons]
    spelling = {label.casefold(): label for label in reversed(labels)}
    ranked = Counter(label.casefold() for label in labels).most_common()
    counts = [Count(spelling[key], count) for key, count in ranked[:_LISTED]]
    rest = sum(count for _, count in ranked[_LISTED:])
    return [*counts, Count("Other reasons", rest)] if rest else counts


def _without_article(cases: Sequence[Unanswered]) -> list[Wanted]:
    """Posts count as one claim when they have about half of their content words in common."""
    groups: list[tuple[frozenset[str], list[Unanswered]]] = []
    for case in sorted(cases, key=lambda case: (-case.reach, case.case_id)):
        words = stems(prose(case.text[:2_000])) or frozenset([case.text or str(case.case_id)])
        alike = (members for known, members in groups if 4 * len(known & words) >= len(known) + len(words))
        if (group := next(alike, None)) is None:
            groups.append((words, [case]))
        else:
            group.append(case)
    wanted = [
        Wanted(
            members[0].text,
            members[0].content_warning,
            [case.case_id for case in members],
            # Several people may ask about one post, whose reach counts once.
            sum({case.post_id: case.reach for case in members}.values()),
        )
        for _, members in groups
    ]
    return sorted(wanted, key=lambda claim: (-len(claim.case_ids), -claim.reach))[:_LISTED]


def report(desk: Desk, days: int) -> Report:
    if not 1 <= days <= MOST_DAYS:
        raise UserError(f"A report covers 1 to {MOST_DAYS:,} days.")
    since = desk.now() - timedelta(days=days)
    with desk.store.read() as db:
        posted, approvals = reports.posted(db, since), reports.approvals(db, since)
        rejections, unanswered = reports.rejections(db, since), reports.unanswered(db, since, _COMPARED_POSTS)
    rechecked = [reply for reply in posted if reply.rechecked_at or reply.gone_at]
    return Report(
        days=days,
        posted=len(posted),
        time_to_reply=_time_to_reply(posted),
        approvals=[
            Approvals(origin, total, unedited, unedited / total) for origin, total, unedited in approvals
        ],
        rejections=_rejections(rejections),
        gone=Gone(len(rechecked), sum(reply.gone_at is not None for reply in rechecked)),
        engagement=_engagement(posted),
        without_article=_without_article(unanswered),
    )
