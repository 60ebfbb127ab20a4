"""The public sets that the credibility models learn from, and their protocols."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from model.credibility.features import Article
from model.credibility.reliability import site_of
from model.credibility.terms import tokens
from model.errors import ModelError

FOLDS = 5
SWAPS = Path(__file__).parent / "swaps"
_LEAK = re.compile(
    r"snopes|politifact|\b(pants on fire|mostly false|mostly true|half true|truthometer|status (true|false)"
    r"|rated? (it|this|the claim|the statement) (true|false))\b"
)


@dataclass(frozen=True)
class LabelledClaim:
    id: str
    text: str
    true: bool
    fold: int
    articles: list[Article]


def existing(path: Path) -> Path:
    if not path.is_file():
        raise ModelError(f"{path} is missing. Give the folder that holds {path.parent.name}/.")
    return path


def json_lines(path: Path) -> Iterator[Any]:
    with existing(path).open(encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def declare(data: Path, name: str, *, cleaned: bool) -> list[LabelledClaim]:
    """Popat's claims in five folds. Cleaning drops repeated claims and snippets that leak the verdict."""
    claims, seen = [], set()
    for fold in range(FOLDS):
        for key, row in json.loads(
            existing(data / f"declare-{name}" / f"test_{fold}.json").read_bytes()
        ).items():
            found = [(text, domain) for _, text, domain in row["evidences"]]
            if cleaned:
                if row["claim_text"] in seen:
                    continue
                seen.add(row["claim_text"])
                found = [entry for entry in found if not any(map(_LEAK.search, entry))]
            if articles := [Article(tokens(text), site_of(domain)) for text, domain in found]:
                claims.append(
                    LabelledClaim(key, row["claim_text"], row["cred_label"] == "true", fold, articles)
                )
    return claims


def swaps(part: str) -> list[dict[str, str]]:
    """Model-written claims, each with a text that `supports` it, one that `refutes` it and one doing `neither`."""
    return list(json_lines(SWAPS / f"{part}.jsonl"))
