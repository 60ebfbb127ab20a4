"""Printing for people and for programs. Results go to standard output, all else to standard error."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import asdict, is_dataclass
from datetime import date
from typing import Annotated, Any

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line and nothing else.")]

# Control and bidirectional-override characters, with which others' text could repaint a terminal.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    return _UNSAFE.sub("\ufffd", text.replace("\r\n", "\n"))


def say(text: str = "") -> None:
    print(inert(text), flush=True)


def note(text: str) -> None:
    print(inert(text), file=sys.stderr, flush=True)


def complain(text: str) -> None:
    note("Error: " + " ".join(text.split()))


def _plain(value: Any) -> Any:
    if isinstance(value, date):
        return value.isoformat()
    if is_dataclass(value) and not isinstance(value, type):
        return asdict(value)
    raise TypeError(f"{type(value).__name__} has no JSON form")


def emit(row: Any) -> None:
    """Print a dict or a dataclass as one line of JSON."""
    print(json.dumps(row, default=_plain), flush=True)


def report(as_json: bool, row: Any, text: str) -> None:
    """Print one result, in the form that was asked for."""
    if as_json:
        emit(row)
    else:
        say(text)


def table(header: Sequence[str], rows: Iterable[Sequence[object]], *, title: str | None = None) -> None:
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table(*header, title=title, box=SIMPLE_HEAD, title_justify="left", show_edge=False)
    for row in rows:
        grid.add_row(*(Text(inert(str(cell))) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(grid)
