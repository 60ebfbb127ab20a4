"""Polite rates for work that no person waits on."""

import time
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from bot.errors import UserError
from bot.sources.fetch import FetchError
from bot.sources.urls import site

ROUND_SECONDS = 45
"""A scheduled job starts no new download after this long. The rest waits for its next round."""


@dataclass
class Pace:
    pause: float
    deadline: float = field(default_factory=lambda: time.monotonic() + ROUND_SECONDS)
    _last: dict[str, float] = field(default_factory=dict)

    @property
    def is_over(self) -> bool:
        return time.monotonic() > self.deadline

    def wait(self, url: str, *, at_least: float = 0) -> bool:
        """Sleep until the address's site may be asked again. False if the round has no time for it."""
        host, now = site(url), time.monotonic()
        start = max(now, self._last[host] + max(self.pause, at_least)) if host in self._last else now
        if start > self.deadline:
            return False
        time.sleep(start - now)
        self._last[host] = start
        return True


def retry_at(now: datetime, error: UserError, failures: int, first_wait: timedelta) -> datetime:
    """The wait doubles with each failure up to six hours, or is what the server asked for, up to a week."""
    asked = (error.retry_after or 0) if isinstance(error, FetchError) else 0
    backed_off = min(first_wait * 2 ** min(failures, 10), max(first_wait, timedelta(hours=6)))
    wait: timedelta = max(backed_off, timedelta(seconds=min(asked, 7 * 86400)))
    return now + wait
