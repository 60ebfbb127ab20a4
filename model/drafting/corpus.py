"""The public article sets that the reason picker learns from and is measured on, split by article."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from model.errors import ModelError
from model.ratings import tidy_rating, verdict_of
from model.reading import content_words
from model.records import FactCheck
from model.tables import read_rows
from model.text import squeeze

Split = Literal["train", "dev", "test"]


@dataclass(frozen=True)
class Entry:
    source: str
    article: FactCheck
    split: Split
    answers: tuple[str, ...] = ()
    """What people marked or wrote as settling the claim: evidence sentences, or a conclusion."""

    @property
    def key(self) -> str:
        return _digest(f"{self.article.url} {self.article.claim}")[:8]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _split(url: str) -> Split:
    bucket = int(_digest(url), 16) % 10
    return "test" if bucket < 2 else "dev" if bucket < 6 else "train"


def _rows(path: Path, *columns: str) -> Iterator[dict[str, Any]]:
    if not path.is_file():
        raise ModelError(f"{path} is missing. Give the folder that holds the public data sets.")
    return (dict(row.cells) for row in read_rows(path, columns, required=columns) if not row.error)


def _rated(rating: str, **fields: Any) -> FactCheck:
    return FactCheck(rating=rating, verdict=verdict_of(rating), **fields)


def entries(data: Path) -> list[Entry]:
    """Every article once. PolitiHop only trains, and loses the claims that the other PolitiFact set has."""
    found = [*_politifact(data), *_snopes(data), *_full_fact(data)]
    claims = [content_words(entry.article.claim) for entry in found if entry.source == "politifact"]
    once = {
        entry.article.claim: entry for entry in sorted(_politihop(data), key=lambda e: e.key, reverse=True)
    }
    found += [entry for claim, entry in once.items() if not _repeats(claim, claims)]
    return list({entry.key: entry for entry in found}.values())


def _repeats(claim: str, claims: list[set[str]]) -> bool:
    words = content_words(claim)
    return any(len(words & other) >= 0.6 * len(words | other) for other in claims)


def justifications(data: Path, others: list[Entry]) -> list[str]:
    """LIAR-PLUS's justifications, without those whose claim one of `others` rates."""
    claims = [content_words(entry.article.claim) for entry in others if entry.source == "politifact"]
    paths = [data / "liar-plus" / name for name in ("val2.jsonl", "test2.jsonl")]
    rows = [row for path in paths for row in _rows(path, "claim", "justification")]
    return [
        row["justification"] for row in rows if row["justification"] and not _repeats(row["claim"], claims)
    ]


def _politifact(data: Path) -> Iterator[Entry]:
    path = data / "politifact-posts" / "articles.jsonl"
    for row in _rows(path, "url", "title", "claim", "rating", "publisher", "text"):
        yield Entry("politifact", _rated(**row), _split(row["url"]))


def _snopes(data: Path) -> Iterator[Entry]:
    for row in _rows(data / "snopes-2025" / "snopes_2025.xlsx", "url", "title", "rating", "body"):
        if row["rating"].startswith("Rating:"):
            fields = {"url": row["url"], "title": row["title"], "text": row["body"], "publisher": "Snopes"}
            yield Entry("snopes", _rated(tidy_rating(row["rating"]), **fields), _split(row["url"]))


def _full_fact(data: Path) -> Iterator[Entry]:
    for row in _rows(data / "fullfact" / "output_got.csv", "url", "title", "claim", "body", "conclusion"):
        fields = {
            "url": row["url"],
            "title": row["title"],
            "claim": squeeze(row["claim"]),
            "text": row["body"],
        }
        article = FactCheck(publisher="Full Fact", **fields)
        yield Entry("fullfact", article, _split(row["url"]), (squeeze(row["conclusion"]),))


def _politihop(data: Path) -> Iterator[Entry]:
    columns = ("article_id", "statement", "ruling", "politifact_label", "annotated_evidence")
    for part in ("train", "valid", "test"):
        for row in _rows(data / "politihop" / f"politihop_{part}.tsv", *columns):
            # The claims are wrapped in, and doubled with, the quotation marks of an earlier CSV file.
            claim = re.sub('"+', '"', row["statement"]).strip("\"' ")
            lines = json.loads(row["ruling"])
            chains = json.loads(row["annotated_evidence"]).values()
            marked = {
                int(number) for chain in chains for item in chain for number in item.split(",") if number
            }
            fields = {
                "claim": claim,
                "text": "\n".join(lines),
                "publisher": "PolitiFact",
            }
            article = _rated(row["politifact_label"], url=f"politihop:{row['article_id']}", **fields)
            yield Entry(
                "politihop", article, "train", tuple(lines[n] for n in sorted(marked) if n < len(lines))
            )
