"""What keeps the account from looking like spam: caps on replies, and a warning about repeated wording."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.desk import Desk
from bot.posting import switch
from bot.posting.route import route_for
from bot.workflow.view import View
from model.text import prose
from storage import replies
from storage.replies import Sending
from storage.store import Connection

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
_NEARLY_THE_SAME = 0.8
"""The share of words that two replies have in common."""


@dataclass(frozen=True)
class Cap:
    reason: str
    until: datetime


def _recent(db: Connection, desk: Desk, seen: View) -> list[Sending]:
    sent = replies.sendings(db, seen.case.platform, desk.now() - DAY)
    return [sending for sending in sent if sending.case_id != seen.case.id]


def reached_cap(db: Connection, desk: Desk, seen: View) -> Cap | None:
    """The cap that holds this case's reply back the longest. Nothing holds back a correction."""
    target, limits = seen.target, desk.settings.posting
    if seen.case.corrects_id is not None or target.platform == "paste":
        return None
    sent = _recent(db, desk, seen)
    thread = [
        item
        for item in sent
        if item.subject_id == seen.subject.id or (item.thread_id and item.thread_id == target.thread_id)
    ]
    person = [item for item in sent if item.author_id == target.author_id]
    caps = [
        Cap(f"The cap on replies {where} (posting.{key} = {most}) is reached", counted[most - 1].at + window)
        for key, where, counted, window in (
            ("per_hour", "in an hour", sent, HOUR),
            ("per_thread", "in one thread", thread, DAY),
            ("per_person", "to one person", person, DAY),
        )
        if len(counted) >= (most := getattr(limits, key))
    ]
    return max((cap for cap in caps if cap.until > desk.now()), key=lambda cap: cap.until, default=None)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", prose(text).casefold()))


def _repeats(seen: View, sent: list[Sending]) -> list[str]:
    earlier = [(sending.case_id, _words(sending.text)) for sending in sent]
    found = []
    for draft in seen.drafts:
        words = _words(draft.text)
        alike = [key for key, other in earlier if len(words & other) > _NEARLY_THE_SAME * len(words | other)]
        if alike:
            more = f" and {len(alike) - 1} more" if len(alike) > 1 else ""
            found.append(
                f"Draft {draft.number} nearly repeats the reply to case {alike[0]}{more} in the last day. "
                "Platforms take repeats for spam."
            )
    return found


def approval_warnings(db: Connection, desk: Desk, seen: View) -> list[str]:
    """What a member should know about the sending before approving."""
    warnings = _repeats(seen, _recent(db, desk, seen))
    if cap := reached_cap(db, desk, seen):
        warnings.append(f"{cap.reason} until {cap.until:%Y-%m-%d %H:%M} UTC.")
    if seen.case.first_attempt_at and route_for(db, desk, seen).how == "hand":
        warnings.append("The bot may have sent a reply earlier. Look under the post before you post by hand.")
    if seen.target.platform != "paste":
        if pause := switch.paused(db):
            warnings.append(pause)
        if desk.settings.posting.dry_run:
            warnings.append("This is a dry run: the bot sends no reply.")
    return warnings
