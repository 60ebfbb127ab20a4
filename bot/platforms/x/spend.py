"""X's prices, and the daily budget. The figures are our own count: X's console has the bill."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta

from bot.desk import Desk
from bot.platforms.errors import AccountProblem, TryLater
from storage import spend
from storage.store import Connection

MILLS = {"post": 5, "own post": 1, "user": 10, "dm": 10, "reply": 10, "dm sent": 15}
"""Prices in thousandths of a dollar."""

_KEPT = timedelta(days=30)


@dataclass(frozen=True)
class Spend:
    """In dollars."""

    today: float
    last_30_days: float
    budget: float

    def __str__(self) -> str:
        return f"${self.today:.2f} of ${self.budget:.2f} today, ${self.last_30_days:.2f} in 30 days"


def spend_today(db: Connection, desk: Desk) -> Spend:
    today = desk.now().date()
    day, month = spend.mills_since(db, today), spend.mills_since(db, today - _KEPT + timedelta(days=1))
    return Spend(day / 1000, month / 1000, desk.settings.x.daily_budget)


class Meter:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    def charge(self, kind: str, items: Collection[str]) -> None:
        if not items:
            return
        today = self._desk.now().date()
        price = MILLS["post" if kind == "own post" and not self._desk.settings.x.owns_app else kind]
        with self._desk.store.write() as db:
            spend.add(db, today, kind.removeprefix("own "), items, price)
            spend.forget_before(db, today - _KEPT)

    def allowance(self, *, background: bool = False) -> int:
        """Thousandths of a dollar left today, or `TryLater`. Background reads leave half for mentions."""
        with self._desk.store.read() as db:
            now = spend_today(db, self._desk)
        left = round(1000 * (now.budget / (2 if background else 1) - now.today))
        if left > 0:
            return left
        midnight = datetime.combine(self._desk.now().date() + timedelta(days=1), time(), UTC)
        if background:
            raise TryLater(
                "X searches and rechecks wait for midnight UTC: half of x.daily_budget is spent.",
                retry_at=midnight,
            )
        # No time to retry at: the budget may be raised before midnight, and asking costs nothing.
        raise AccountProblem(
            f"Today's X budget of ${now.budget:.2f} is spent. Work on X waits until midnight UTC, "
            "or until x.daily_budget is raised."
        )
