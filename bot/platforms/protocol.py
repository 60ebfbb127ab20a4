"""What the rest of the bot needs from a platform. Every call may raise a `PlatformError`."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from storage.records import Post, Reply

TITLES = {"mastodon": "Mastodon", "x": "X"}


@dataclass(frozen=True, kw_only=True)
class Account:
    id: str
    handle: str
    url: str = ""
    is_bot: bool = False


@dataclass(frozen=True, kw_only=True)
class Page:
    """Posts to store in one transaction with the cursor that follows them."""

    posts: tuple[Post, ...]
    """Oldest first."""
    cursor: str
    related: Mapping[str, Post] = field(default_factory=dict)
    """Parents and quoted posts that came along, by the id in `parent_id` or `quoted_id`."""
    warning: str = ""
    """Set where posts could not be read, so that members hear of it."""


@dataclass(frozen=True, kw_only=True)
class Sent:
    """A post or DM that the platform accepted."""

    id: str
    url: str = ""


@dataclass(frozen=True)
class Finding:
    """One line of `doctor`."""

    name: str
    status: str
    """`ok`, `warning` or `error`."""
    detail: str


class Platform(Protocol):
    name: str
    message_limit: int
    """The most characters in one private message, the recipient's handle included."""

    def me(self) -> Account:
        """The bot's own account."""

    def mentions(self, cursor: str | None, since: datetime) -> Iterator[Page]:
        """Posts that name the bot, after the cursor. `since` bounds a start without one."""

    def messages(self, cursor: str | None, since: datetime) -> Iterator[Page]:
        """Private messages that `mentions` leaves out."""

    def stream(self, kind: str, name: str, cursor: str | None) -> Iterator[Page]:
        """Mastodon's `hashtag`, `list` or `account` timeline, or X's `search`.

        Without a cursor, only the newest page.
        """

    def fetch(self, ids: Collection[str]) -> dict[str, Post]:
        """The latest version of each post, by the id given. One left out is deleted or hidden."""

    def reach(self, ids: Collection[str]) -> dict[str, int]:
        """The shares, likes and replies of each post that still stands. Cheaper than `fetch`."""

    def thread_of(self, post: Post) -> str:
        """The id of the first post in its thread."""

    def is_post_url(self, url: str) -> bool:
        """Whether the address has the form of a post on this platform."""

    def resolve_post(self, url: str) -> Post | None: ...

    def resolve_account(self, address: str) -> Account | None: ...

    def reply(self, request: Reply, key: str) -> Sent:
        """Send exactly this request, in one attempt."""

    def find_reply(self, target: Post, text: str, since: datetime | None) -> Post | None:
        """The bot's own answer to a post, if it has one. `since` is when it first tried to send `text`."""

    def delete(self, post_id: str) -> None:
        """Delete one of the bot's posts. One that is already gone counts as deleted."""

    def send_message(self, to: Account, text: str, *, in_reply_to: str = "", key: str) -> Sent:
        """Send a private message that only this account can read."""

    def diagnose(self) -> Iterator[Finding]:
        """Test the account without posting."""
