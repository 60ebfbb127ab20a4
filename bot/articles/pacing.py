"""Polite rates for work that no person waits on."""

import time
from dataclasses import dataclass, field

from bot.sources.urls import site

ROUND_SECONDS = 45
"""A scheduled job starts no new download after this long. The rest waits for its next round."""


@dataclass
class Pace:
    pause: float
    deadline: float = field(default_factory=lambda: time.monotonic() + ROUND_SECONDS)
    _last: dict[str, float] = field(default_factory=dict)

    def wait(self, url: str) -> bool:
        """Sleep until the address's site may be asked again. False if the round has no time for it."""
        host, now = site(url), time.monotonic()
        start = max(now, self._last[host] + self.pause) if host in self._last else now
        if start > self.deadline:
            return False
        time.sleep(start - now)
        self._last[host] = start
        return True
