"""What both adapters need to turn a platform's JSON into posts."""

import logging
import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Any

from storage.records import Post

log = logging.getLogger(__name__)

MALFORMED = (AttributeError, LookupError, OverflowError, TypeError, ValueError)
"""What reading an answer of the wrong shape raises."""

_NOBOT = re.compile(r"[#＃]nobots?\b", re.IGNORECASE)


def refuses_bots(bio: str) -> bool:
    return bool(_NOBOT.search(bio))


def moment(value: datetime | str | None) -> datetime | None:
    if not value:
        return None
    parsed = datetime.fromisoformat(value) if isinstance(value, str) else value
    return parsed.astimezone(UTC) if parsed.tzinfo else parsed.replace(tzinfo=UTC)


def id_order(identifier: object) -> tuple[int, str]:
    """Ids are opaque, but on every known server they sort by length, then by text."""
    return len(str(identifier)), str(identifier)


def is_since(post: Post, since: datetime) -> bool:
    return post.created_at is None or post.created_at >= since


def read_each(items: Iterable[Any], read: Callable[[Any], Post | None]) -> tuple[tuple[Post, ...], str]:
    """The posts among the items, and a warning about any that was unreadable. One can't hold up the rest."""
    posts, unreadable = [], 0
    for item in items:
        try:
            if post := read(item):
                posts.append(post)
        except MALFORMED:
            log.exception("Skipped an unreadable post")
            unreadable += 1
    warning = f"{unreadable} of the incoming posts couldn't be read. Look at the account's notifications."
    return tuple(posts), warning if unreadable else ""
