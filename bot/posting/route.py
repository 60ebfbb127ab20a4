"""Where a case's reply goes, how, and how visibly."""

import re
from dataclasses import dataclass
from typing import Literal
from urllib.parse import quote, urlencode

from bot import policy
from bot.desk import Desk
from bot.errors import UserError
from bot.platforms import length
from bot.workflow.states import load
from bot.workflow.view import View
from model.defuse import defuse
from storage import mentions, posts
from storage.records import StoredPost
from storage.store import Connection

LIVE_MENTION = re.compile(r"(?<![=/A-Za-z0-9_])[@＠]\w+(?:[.-]+\w+)*(?:@[\w.-]*\w)?")
"""What a server takes for a mention, inside a link too."""

_WARNING_LENGTH = 140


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
    target_url: str = ""
    recipient_id: str = ""

    def outgoing(self, text: str) -> str:
        """A draft as it is sent."""
        first = LIVE_MENTION.match(text)
        named = first is not None and first[0][1:].casefold() == self.mention.casefold()
        return (
            f"@{self.mention} {text}" if self.mention and self.platform == "mastodon" and not named else text
        )

    def count(self, text: str) -> int:
        """A draft's length as the platform counts the whole reply."""
        return sum(length.count(self.platform, part) for part in (self.outgoing(text), self.content_warning))

    def fits(self, text: str) -> bool:
        return self.count(text) <= self.limit

    def require_fit(self, text: str) -> None:
        """Refuse a draft that can't go this way."""
        if not self.fits(text):
            raise UserError(
                f"The reply counts as {self.count(text)} characters, and the limit is {self.limit}."
            )
        others = [
            name for name in LIVE_MENTION.findall(text) if name[1:].casefold() != self.mention.casefold()
        ]
        if others and self.platform == "mastodon" and self.visibility == "direct":
            raise UserError(f"The reply is private, and {others[0]} would get to read it. Leave out the @.")
        if others and self.platform == "x" and self.how == "api":
            raise UserError(f"X doesn't let a bot mention others, such as {others[0]}. Leave out the @.")

    def hand_link(self, text: str) -> str:
        """Where a member goes to post a reply by hand, or empty. On X the link fills in the text."""
        if self.platform != "x" or not self.in_reply_to:
            return self.target_url
        if self.visibility == "direct":
            page, fields = "messages/compose", {"recipient_id": self.recipient_id, "text": text}
        else:
            page, fields = "intent/tweet", {"in_reply_to": self.in_reply_to, "text": text}
        # A final full stop would be cut off the link by whatever shows it.
        return f"https://x.com/{page}?" + urlencode(fields, quote_via=quote).replace(".", "%2E")


def _addressee(db: Connection, seen: View) -> StoredPost:
    """The post whose author the reply speaks to. A correction speaks to whoever got the first reply."""
    case = seen.case
    while case.corrects_id is not None:
        case = load(db, case.corrects_id)
    return seen.target if case is seen.case else posts.get(db, case.target_id)


def route_for(db: Connection, desk: Desk, seen: View) -> Route:
    """Reads the store and the settings only, so it may run inside a transaction."""
    subject, target, platform, settings = seen.subject, seen.target, seen.case.platform, desk.settings
    correction, addressee = seen.case.corrects_id is not None, _addressee(db, seen)
    stopped = mentions.has_stopped(db, platform, addressee.author_id)
    # A wrong reply in public is put right even so, but without notifying someone who wants no more.
    quietly = correction and seen.is_public and (stopped or addressee.author_refuses_bots)
    decision = policy.decide(
        subject,
        target,
        gone=bool(target.gone_at or (subject.gone_at and not correction)),
        opted_out=stopped and not quietly,
        correction=correction,
        widest=settings.mastodon.visibility,
        x_approved=settings.x.replies_approved,
    )
    pasted = target.platform == "paste"
    warning = defuse(target.content_warning or subject.content_warning)
    if len(warning) > _WARNING_LENGTH:  # It counts towards the limit, and the reply needs room.
        warning = warning[: _WARNING_LENGTH - 1] + "…"
    return Route(
        how=decision.how,
        reason=decision.reason,
        visibility=decision.visibility,
        platform=platform,
        limit=settings.mastodon.max_characters if platform == "mastodon" else length.LIMITS[platform],
        mention="" if quietly or pasted else addressee.author_handle,
        in_reply_to="" if pasted else target.latest_id or target.platform_id,
        content_warning=warning,
        target_url=target.url,
        recipient_id=addressee.author_id,
    )
