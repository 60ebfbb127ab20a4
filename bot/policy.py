"""Who gets a reply, and how visibly."""

from dataclasses import dataclass
from typing import Literal

from storage.records import Post

_NARROWEST_FIRST = ("direct", "unlisted", "public")


@dataclass(frozen=True)
class Decision:
    how: Literal["api", "hand", "refuse"]
    reason: str
    """One sentence for the approver."""
    visibility: str


def decide(
    subject: Post,
    target: Post,
    *,
    gone: bool = False,
    opted_out: bool = False,
    correction: bool = False,
    widest: str = "unlisted",
    x_approved: bool = False,
) -> Decision:
    """What may be done about a case if a member approves it. `widest` is the desk's setting for Mastodon."""
    if target.platform == "paste":
        reason = "A pasted post has no account to answer from, so approving gives the text to copy."
        return Decision("hand", reason, target.visibility)

    # Followers-only would reach the bot's followers, not the author's, so such a post is answered direct.
    seen_by = [post.visibility if post.is_public else "direct" for post in (subject, target)]
    visibility = min(
        *seen_by, widest if target.platform == "mastodon" else "public", key=_NARROWEST_FIRST.index
    )

    how: Literal["api", "hand", "refuse"]
    if gone:
        how, reason = "refuse", "The post was deleted, or hidden from the bot."
    elif opted_out:
        how, reason = "refuse", "Its author told the bot to stop."
    elif target.author_refuses_bots and not correction:
        how, reason = "refuse", "Its author's profile says #nobot."
    elif target.platform == "mastodon":
        how, reason = "api", "The bot posts it."
        if not (target.summons_bot or correction):
            reason = "The author didn't ask for a reply. If you choose to answer, the bot posts it."
    elif visibility == "direct":
        how, reason = "hand", "The post isn't public, so approving gives a link for answering by DM."
    elif correction or not target.summons_bot:
        how, reason = (
            "hand",
            "X lets a bot answer only a post that calls it, so approving gives a link to post it.",
        )
    elif not x_approved:
        how, reason = "hand", "X hasn't approved the bot's replies, so approving gives a link to post it."
    else:
        how, reason = "api", "The bot posts it."
    return Decision(how, reason, visibility)
