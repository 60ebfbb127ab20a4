"""Dates as publishers and spreadsheets spell them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Literal

Order = Literal["dmy", "mdy"]

_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)(?!\d)|(\d\d)(\d\d)(?:$|T|\d{6}$))")
_NUMERIC = re.compile(r"(?:[^\W\d]+,? )?(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_DEFAULTS = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 2, tzinfo=UTC))
_SPREADSHEET_EPOCH = date(1899, 12, 30)


def _numeric(text: str, order: Order) -> date | None:
    if found := _NUMERIC.match(text):
        first, second, year = int(found[1]), int(found[3]), int(found[4])
        day, month = (first, second) if order == "dmy" else (second, first)
        with suppress(ValueError):
            return date(year if year > 99 else year + (2000 if year < 70 else 1900), month, day)
    return None


def readings(text: str) -> dict[Order, date]:
    """The ways to read a date such as 01/02/2024. With dots and a full year, the day is first."""
    orders: tuple[Order, ...] = ("dmy", "mdy")
    found = {order: day for order in orders if (day := _numeric(text, order))}
    if len(found) == 2 and re.match(r"\d+\. ?\d+\. ?\d{4}", text):
        del found["mdy"]
    return found


def order_of(column: Iterable[str]) -> Order | None:
    """The order that a column's dates prove, if they all agree."""
    proven = {next(iter(ways)) for text in set(column) if len(ways := readings(text)) == 1}
    return proven.pop() if len(proven) == 1 else None


def is_ambiguous(text: str) -> bool:
    return len(set(readings(text).values())) > 1


@lru_cache(maxsize=8192)
def parse_date(text: str, order: Order | None = None) -> date | None:
    """The day as written, in the writer's own time zone. None for what is ambiguous or isn't a whole date."""
    text = text.strip()
    try:
        if ways := readings(text):
            day = (order and ways[order]) if is_ambiguous(text) else next(iter(ways.values()))
        elif found := _YEAR_FIRST.match(text):
            day = date(*(int(part) for part in found.groups() if part))
        elif re.fullmatch(r"\d{5}(?:[.,]\d+)?", text):
            day = _SPREADSHEET_EPOCH + timedelta(int(text[:5]))
        elif re.fullmatch(r"\d{10}(?:\d{3}|\.\d+)?", text):
            day = datetime.fromtimestamp(int(text[:10]), UTC).date()
        else:
            day = _in_words(text)
    except (ValueError, OverflowError):
        return None
    # Publishing systems write year 1 or 1 January 1970 for "none".
    return day if day and date(1970, 1, 1) < day < date(2100, 1, 1) else None


def _in_words(text: str) -> date | None:
    if len(text) > 60 or not re.search(r"[^\W\d]{3}", text) or len(re.findall(r"\d+", text)) < 2:
        return None
    from dateutil import parser

    # English first, which is far quicker. Two defaults give one day only if the text names all of it.
    with suppress(ValueError):
        days = {parser.parse(text, default=default, ignoretz=True).date() for default in _DEFAULTS}
        return days.pop() if len(days) == 1 else None
    from dateparser import parse

    found = parse(
        text,
        languages=["es", "pt", "fr", "de", "it", "nl"],
        settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]},
    )
    return found.date() if found else None
