"""The whole audit log, as CSV or JSON Lines."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from dataclasses import fields
from typing import Any

from bot.desk import Desk
from storage import audit

_BATCH = 1_000
_FORMULA_SIGNS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def entries(desk: Desk) -> Iterator[dict[str, Any]]:
    """Every entry, newest first. No transaction stays open while a slow reader catches up."""
    before = None
    while True:
        with desk.store.read() as db:
            batch = list(audit.entries(db, before=before, limit=_BATCH))
        yield from (vars(entry) | {"at": entry.at.isoformat(timespec="seconds")} for entry in batch)
        if len(batch) < _BATCH:
            return
        before = batch[-1].id


def as_text_cell(value: object) -> str:
    """A value that a spreadsheet will show, and never run as a formula."""
    text = "" if value is None else str(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_SIGNS) or text.startswith(("\t", "\r")) else text


def _csv_line(cells: Iterable[object]) -> str:
    line = io.StringIO()
    # Quoted throughout, so that a spreadsheet that splits at semicolons doesn't start a cell inside a text.
    csv.writer(line, quoting=csv.QUOTE_ALL).writerow(map(as_text_cell, cells))
    return line.getvalue()


def as_csv(rows: Iterable[dict[str, Any]]) -> Iterator[str]:
    """With a byte-order mark, without which Excel misreads accents."""
    yield "\ufeff" + _csv_line(field.name for field in fields(audit.Entry))
    yield from (_csv_line(row.values()) for row in rows)


def as_json_lines(rows: Iterable[dict[str, Any]]) -> Iterator[str]:
    return (json.dumps(row) + "\n" for row in rows)
