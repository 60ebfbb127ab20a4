"""Pairs of post and reply from files, split so that no post is on two sides."""

import logging
import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from model.errors import ModelError
from model.fcrg.vocabulary import tokenize
from model.tables import Columns, read_rows

log = logging.getLogger(__name__)

POST = ("QueryText", "post_text", "original", "tweet", "subject")
REPLY = ("DocText", "reply_text", "response")
"""The other headings that a post's and a reply's column go by."""
_COLUMNS = {"post": POST, "reply": REPLY, "post_id": ("QueryID",)}


@dataclass(frozen=True)
class Exchange:
    post: str
    reply: str
    post_id: str


@dataclass(frozen=True)
class Split:
    train: list[Exchange]
    validation: list[Exchange]
    test: list[Exchange]


def filled_rows(path: Path, columns: Columns, required: Sequence[str]) -> list[dict[str, str]]:
    """The rows of a file that have text in every required column. The others are counted in a warning."""
    rows, skipped = [], []
    for row in read_rows(path, columns, required=required):
        cells = {name: "" if value is None else str(value).strip() for name, value in row.cells.items()}
        missing = [name for name in required if not cells.get(name)]
        if row.error or missing:
            skipped.append(f"line {row.line}: {row.error or f'It has no {missing[0]}.'}")
        else:
            rows.append(cells)
    if not rows:
        raise ModelError(f"{path} has no row with {' and '.join(required)}.")
    if skipped:
        log.warning("%s: skipped %d of its rows, the first on %s", path, len(skipped), skipped[0])
    return rows


def files_in(paths: Sequence[Path]) -> list[Path]:
    """The paths, with a folder standing for its TSV, CSV and JSON Lines files in order of name."""
    files = []
    for path in paths:
        found = [path]
        if path.is_dir():
            found = sorted(file for file in path.iterdir() if file.suffix in (".tsv", ".csv", ".jsonl"))
        if not found:
            raise ModelError(f"{path} holds no .tsv, .csv or .jsonl file.")
        files += found
    return files


def read_exchanges(paths: Sequence[Path]) -> list[Exchange]:
    return [
        Exchange(row["post"], row["reply"], row.get("post_id") or row["post"])
        for file in files_in(paths)
        for row in filled_rows(file, _COLUMNS, ("post", "reply"))
    ]


def held_out(exchanges: Sequence[Exchange], test_rows: int | None = None) -> list[Exchange]:
    """The last rows: by default 2,000, or a fifth of a smaller corpus."""
    count = min(2000, len(exchanges) // 5) if test_rows is None else test_rows
    return list(exchanges[max(0, len(exchanges) - count) :])


def split(exchanges: Sequence[Exchange], test_rows: int | None = None) -> Split:
    """Drop other replies to the held-out posts, and validate on one in twenty of the rest.

    The split is the same whatever the training seed.
    """
    test = held_out(exchanges, test_rows)
    tested = {exchange.post_id for exchange in test}
    rest = [exchange for exchange in exchanges if exchange.post_id not in tested]
    posts = sorted({exchange.post_id for exchange in rest})
    if len(posts) < 10:
        raise ModelError(f"Only {len(posts)} different posts are left to train on. At least 10 are needed.")
    validating = set(random.Random(0).sample(posts, max(1, len(posts) // 20)))
    return Split(
        train=[exchange for exchange in rest if exchange.post_id not in validating],
        validation=[exchange for exchange in rest if exchange.post_id in validating],
        test=test,
    )


def tokenized(exchanges: Sequence[Exchange]) -> list[tuple[list[str], list[str]]]:
    return [(tokenize(exchange.post), tokenize(exchange.reply)) for exchange in exchanges]
