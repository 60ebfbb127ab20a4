"""The paper's blind pairwise test of two drafters: dealing the sheet, and scoring the raters' copies."""

import hashlib
import logging
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from model.errors import ModelError
from model.fcrg.corpus import POST, REPLY, filled_rows
from model.tables import heading, read_rows

log = logging.getLogger(__name__)

TIE = "tie"
CHOICE = "better (A, B or tie)"
HEADER = ("item", "post", "reply A", "reply B", CHOICE)
_ANSWERS = {"a": "A", "replya": "A", "b": "B", "replyb": "B", "tie": TIE, "same": TIE, "equal": TIE}


@dataclass(frozen=True, kw_only=True)
class Item:
    name: str
    """A code that ties a row to its key through any sorting, and tells one sheet's rows from another's."""
    post: str
    a: str
    b: str
    a_by: str
    b_by: str


@dataclass(frozen=True, kw_only=True)
class Score:
    items: int
    raters: int
    wins: dict[str, float]
    """Each drafter's share of the items, and the share of ties, by majority vote."""
    kappa: float | None
    p: float
    """A two-sided sign test on the items that were not tied."""


def read_posts(path: Path) -> dict[str, str]:
    """Each post under its id, which is its row's number where it has none, as in `draft --input`."""
    rows = enumerate(read_rows(path, {"id": (), "post": POST}, required=("post",)), 1)
    return _by_id(path, [(n, row.cells, row.cells.get("post")) for n, row in rows if not row.error])


def read_replies(path: Path) -> dict[str, str]:
    """A drafter's first reply to each post: from `draft --json`, `generate --json` or a reply column."""

    def first(value: Any) -> Any:
        best = value[0] if isinstance(value, list) and value else value
        return best.get("text") if isinstance(best, dict) else best

    columns = {"id": (), "reply": (*REPLY, "drafts", "replies", "draft", "text")}
    rows = enumerate(read_rows(path, columns, required=("reply",)), 1)
    return _by_id(path, [(n, row.cells, first(row.cells.get("reply"))) for n, row in rows if not row.error])


def _by_id(path: Path, rows: Sequence[tuple[int, Mapping[str, Any], object]]) -> dict[str, str]:
    texts: dict[str, str] = {}
    for number, cells, text in rows:
        key = str(number if cells.get("id") in (None, "") else cells["id"])
        if key in texts:
            raise ModelError(f"{path} has the id {key} twice.")
        if isinstance(text, str) and text.strip():
            texts[key] = text
    return texts


def deal(posts: Mapping[str, str], drafters: Mapping[str, Mapping[str, str]], seed: int) -> list[Item]:
    """The posts that both drafters answered, shuffled, with each drafter on side A half of the time."""
    shared = [key for key in posts if all(key in replies for replies in drafters.values())]
    if not shared:
        raise ModelError("No id has a post and a reply from both drafters.")
    if len(shared) < len(posts):
        log.warning("%d posts lack a reply from one drafter and are left out.", len(posts) - len(shared))
    shuffler = random.Random(seed)
    shuffler.shuffle(shared)
    items = []
    for turn, key in enumerate(shared):
        a_by, b_by = sorted(drafters, reverse=bool(turn % 2))
        a, b = drafters[a_by][key], drafters[b_by][key]
        code = hashlib.sha256(repr((key, a, b)).encode()).hexdigest()[:10]
        items.append(Item(name=f"item-{code}", post=posts[key], a=a, b=b, a_by=a_by, b_by=b_by))
    shuffler.shuffle(items)
    return items


def read_key(path: Path) -> dict[str, dict[str, str]]:
    """For each item, the drafter on each side."""
    fields = ("item", "A by", "B by")
    rows = filled_rows(path, fields, fields)
    return {row["item"]: {"A": row["A by"], "B": row["B by"], TIE: TIE} for row in rows}


def read_votes(path: Path, key: Mapping[str, Mapping[str, str]]) -> dict[str, str]:
    """One rater's choice for each item of the key, as a drafter's name or a tie."""
    votes: dict[str, str] = {}
    for row in read_rows(path, {"item": (), CHOICE: ("better", "choice")}, required=("item", CHOICE)):
        item, answer = (str(row.cells.get(name) or "").lower() for name in ("item", CHOICE))
        where = f"{path}, line {row.line}"
        if row.error:
            raise ModelError(f"{where}: {row.error}")
        if not item and not answer:
            continue
        if item not in key or item in votes:
            raise ModelError(f"{where}: {item!r} is repeated, or is not an item of this key.")
        if heading(answer) not in _ANSWERS:
            raise ModelError(f"{where}: the choice is {answer!r}. Write A, B or tie.")
        votes[item] = key[item][_ANSWERS[heading(answer)]]
    if missing := [item for item in key if item not in votes]:
        raise ModelError(f"{path} lacks {len(missing)} of the items, such as {missing[0]}.")
    return votes


def fleiss_kappa(votes: Sequence[Sequence[str]]) -> float | None:
    """`votes` has every rater's choice for each item. Undefined for one rater, or if all votes are alike."""
    raters = len(votes[0])
    totals = Counter(vote for item in votes for vote in item)
    if raters < 2 or len(totals) < 2:
        return None
    agreeing = sum(count * (count - 1) for item in votes for count in Counter(item).values())
    observed = agreeing / (len(votes) * raters * (raters - 1))
    chance = sum((count / totals.total()) ** 2 for count in totals.values())
    return (observed - chance) / (1 - chance)


def score(key: Mapping[str, Mapping[str, str]], sheets: Sequence[Mapping[str, str]]) -> Score:
    """An item goes to the choice of more than half of the raters, and is otherwise a tie."""
    from scipy.stats import binomtest

    votes = [[sheet[item] for sheet in sheets] for item in key]
    winners = Counter(next((v for v in item if 2 * item.count(v) > len(item)), TIE) for item in votes)
    drafters = sorted({sides[side] for sides in key.values() for side in "AB"})
    decided = len(votes) - winners[TIE]
    return Score(
        items=len(votes),
        raters=len(sheets),
        wins={name: winners[name] / len(votes) for name in (*drafters, TIE)},
        kappa=fleiss_kappa(votes),
        p=float(binomtest(winners[drafters[0]], decided).pvalue) if decided else 1.0,
    )
