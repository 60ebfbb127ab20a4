"""Where a case's reply goes, how, and how visibly."""

from dataclasses import dataclass
from typing import Literal

from bot.desk import Desk
from bot.errors import UserError
from bot.platforms import length
from bot.workflow.view import View
from storage.store import Connection


@dataclass(frozen=True, kw_only=True)
class Route:
    how: Literal["api", "hand", "refuse"]
    reason: str
    """One sentence for the approver."""
    platform: str
    limit: int
    mention: str = ""
    """The one handle that the reply notifies, without its @."""
    in_reply_to: str = ""
    visibility: str = "public"
    content_warning: str = ""

    def outgoing(self, text: str) -> str:
        """A draft as it is sent."""
        return f"@{self.mention} {text}" if self.mention and self.platform == "mastodon" else text

    def count(self, text: str) -> int:
        """A draft's length as the platform counts the whole reply."""
        return length.count(self.platform, self.outgoing(text)) + length.count(
            self.platform, self.content_warning
        )

    def fits(self, text: str) -> bool:
        return self.count(text) <= self.limit

    def require_fit(self, text: str) -> None:
        if not self.fits(text):
            raise UserError(
                f"The reply counts as {self.count(text)} characters, and the limit is {self.limit}."
            )

    def hand_link(self, text: str) -> str:
        """Where a member goes to post a draft by hand, or empty."""
        return ""


def route_for(db: Connection, desk: Desk, seen: View) -> Route:
    """Reads the store and the settings only, so it may run inside a transaction."""
    target, platform = seen.target, seen.case.platform
    if target.platform == "paste":
        reason = "A pasted post has no account to answer from, so approving gives the text to copy."
        return Route(how="hand", reason=reason, platform=platform, limit=length.LIMITS[platform])
    return Route(
        how="api",
        reason="The bot posts it.",
        platform=platform,
        limit=length.LIMITS[platform],
        mention=target.author_handle,
        in_reply_to=target.latest_id or target.platform_id,
        visibility="unlisted" if seen.is_public else "direct",
        content_warning=target.content_warning,
    )
