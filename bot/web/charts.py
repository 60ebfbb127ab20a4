"""Geometry for the charts, in percent of their size. The templates draw them as SVG."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

MOST_COLUMNS = 60


@dataclass(frozen=True)
class Column:
    first_day: date
    count: int
    x: float
    width: float
    height: float


@dataclass(frozen=True)
class Columns:
    columns: list[Column]
    days_each: int
    highest: int
    last_day: date


def over_time(counts: Sequence[tuple[date, int]]) -> Columns:
    """Daily counts as columns, over two weeks at least. Long spans get several days to a column."""
    last = max(day for day, _ in counts)
    span = max((last - min(day for day, _ in counts)).days + 1, 14)
    each = -(-span // MOST_COLUMNS)
    sums = [0] * -(-span // each)
    for day, count in counts:
        sums[-1 - (last - day).days // each] += count
    highest, step = max(*sums, 1), 100 / len(sums)
    columns = [
        Column(
            last - timedelta(days=(len(sums) - index) * each - 1),
            count,
            round((index + 0.12) * step, 2),
            round(0.76 * step, 2),
            round(100 * count / highest, 2),
        )
        for index, count in enumerate(sums)
    ]
    return Columns(columns, each, highest, last)


def trend_lines(trend: Sequence[Mapping[str, Any]]) -> dict[str, str]:
    """The points of two step lines: the evidence for a claim and against it, as it came in."""
    days = [date.fromisoformat(point["day"]).toordinal() for point in trend]
    highest = max(max(point["support"], point["refutation"]) for point in trend) or 1
    places = [4 + 88 * (day - days[0]) / max(days[-1] - days[0], 1) for day in days]
    lines = {}
    for side in ("support", "refutation"):
        points, level = ["0,98"], 98.0
        for x, point in zip(places, trend, strict=True):
            points.append(f"{x:.1f},{level:.1f}")
            level = 98 - 94 * point[side] / highest
            points.append(f"{x:.1f},{level:.1f}")
        lines[side] = " ".join([*points, f"100,{level:.1f}"])
    return lines
