"""Everything in the store, as JSON Lines."""

import json
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import Any

from bot.desk import Desk
from bot.errors import UserError
from bot.streams.pairs import training_pairs
from storage.backup import readable_tables


def write_lines(path: Path, rows: Iterable[dict[str, Any]]) -> int:
    """Write a new file that only its owner can read, and give the number of rows."""
    count = 0
    path.touch(0o600, exist_ok=False)
    with path.open("w", encoding="utf-8") as file:
        for count, row in enumerate(rows, 1):  # noqa: B007
            file.write(json.dumps(row, default=_time) + "\n")
    return count


def _time(value: date) -> str:
    return value.isoformat()


def export(desk: Desk, folder: Path) -> dict[Path, int]:
    """Write a file for each table and `pairs.jsonl` for training, and give the rows in each."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UserError(f"{folder} is in use already. Name a new or empty folder.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with desk.store.read() as db:
        written = {
            folder / f"{name}.jsonl": write_lines(folder / f"{name}.jsonl", rows)
            for name, rows in readable_tables(db)
        }
    return written | {folder / "pairs.jsonl": write_lines(folder / "pairs.jsonl", training_pairs(desk))}
