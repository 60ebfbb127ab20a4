"""Typed records of posts and cases. Times are UTC and platform ids are strings."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Post:
    """A status on X or Mastodon, or text that a member pasted."""

    platform: str
    """`mastodon`, `x` or `paste`."""
    platform_id: str
    """Stable through edits: on X, the first id of the edit history."""
    text: str
    latest_id: str = ""
    """The id to reply to, where an edit made a new one."""
    url: str = ""
    author_id: str = ""
    author_handle: str = ""
    """Without the leading @; `user@host` for a remote Mastodon account."""
    author_is_bot: bool = False
    author_refuses_bots: bool = False
    author_allows_indexing: bool = False
    visibility: str = "public"
    """`public`, `unlisted`, `private` or `direct`."""
    content_warning: str = ""
    language: str = ""
    created_at: datetime | None = None
    edited_at: datetime | None = None
    parent_id: str = ""
    quoted_id: str = ""
    thread_id: str = ""
    links: tuple[str, ...] = ()
    context: str = ""
    """Words that come with the post: a quoted post, the link card and image descriptions."""
    has_media: bool = False
    summons_bot: bool = False
    """The author mentioned or quoted the bot in this very post."""
    reach: int = 0
    """Shares, likes and replies together."""

    @property
    def is_public(self) -> bool:
        """Whether the text may leave the machine. Pasted text may come from anywhere, so it may not."""
        return self.platform != "paste" and self.visibility in ("public", "unlisted")


@dataclass(frozen=True, kw_only=True)
class StoredPost(Post):
    id: int
    version: int
    """Rises when the text, the content warning or the visibility changes."""
    fetched_at: datetime
    gone_at: datetime | None
    """When it was found to be deleted, or hidden from the bot."""
    erased_at: datetime | None = None
    """When its text was erased from the store."""


class State(StrEnum):
    OPEN = "open"
    """No claim is linked yet."""
    LINKED = "linked"
    """Waiting for drafts."""
    REVIEW = "review"
    APPROVED = "approved"
    """Inside the undo window, or waiting its turn."""
    POSTING = "posting"
    HAND_POST = "hand-post"
    """Approved, and a member must post it."""
    POSTED = "posted"
    UNKNOWN = "unknown"
    """The platform gave no clear answer, so the reply may exist."""
    FAILED = "failed"
    REJECTED = "rejected"
    EXPIRED = "expired"
    RETRACTED = "retracted"


@dataclass(frozen=True, kw_only=True)
class Case:
    """One possible reply."""

    id: int
    state: State
    revision: int
    """Rises whenever what an approver sees changes. An approval names the revision that was seen."""
    source: str
    """`mention`, `dm`, `member`, `stream` or `correction`."""
    platform: str
    """Where the reply will stand, `mastodon` or `x`, also for a pasted post."""
    subject_id: int
    target_id: int
    claim_id: int | None
    linked_by: str
    """A member's name, or empty where a confident match linked the claim."""
    matches: list[dict[str, Any]]
    """The best claims for the post, each `{claim_id, url, score}`."""
    matched_through: int | None
    """The newest claim at the last match, so that open cases are rematched only as articles arrive."""
    round: int
    """Rises with each redraft. Only drafts of the current round can be approved."""
    warnings: list[str]
    problem: str
    """What stopped, why, and what to do."""
    failures: int
    busy_until: datetime | None
    """A worker holds the case, or it is postponed, until then."""
    endorsed_by: str
    endorsed_draft: int | None
    """The first of two approvals, where the desk wants two."""
    taken_by: str
    waiting: bool
    """Kept from expiring until an article comes."""
    corrects_id: int | None
    idempotency_key: str
    first_attempt_at: datetime | None
    """When the bot first tried to send. From then on it looks for its own reply before any send."""
    created_at: datetime
    updated_at: datetime


@dataclass(frozen=True, kw_only=True)
class Draft:
    """An immutable candidate reply, with its latest check."""

    id: int
    case_id: int
    number: int
    """What members call it. A number is never reused within a case."""
    round: int
    text: str
    origin: str
    reason: str
    bare: bool
    author: str
    """The member who wrote it, or empty."""
    created_at: datetime
    check: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Reply:
    """The whole outgoing request that a member approved, and what became of it."""

    case_id: int
    draft_id: int
    text: str
    """As sent, with any leading mention."""
    in_reply_to: str
    visibility: str
    content_warning: str
    subject_version: int
    target_version: int
    article_version: int
    approved_by: str
    approved_at: datetime
    send_after: datetime
    posted_id: str | None = None
    posted_url: str = ""
    posted_at: datetime | None = None
    engagement: int | None = None
    """Shares, likes and answers of our reply at the last recheck."""
    rechecked_at: datetime | None = None
