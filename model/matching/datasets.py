"""The public sets on which matching is tuned and measured, read from a data folder."""

import csv
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

from model.matching.query import read_query
from model.records import FactCheck
from model.text import sentences


@dataclass(frozen=True)
class Example:
    post: str
    right: frozenset[str] = frozenset()
    """The URLs of the articles that answer it."""


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text("utf-8").split("\n") if line.strip()]


def _objects(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in _lines(path)]


def _checkthat_url(claim_id: str) -> str:
    return f"https://checkthat.example/{quote(claim_id, safe='')}"


def _day(text: str) -> date | None:
    try:
        return datetime.strptime(f"{text} +0000", "%d %B %Y %z").date()
    except ValueError:
        return None


def checkthat_articles(data: Path) -> list[FactCheck]:
    """The subtitle is the only text that the set has."""
    return [
        FactCheck(
            url=_checkthat_url(row["vclaim_id"]),
            title=row["title"],
            claim=row["vclaim"],
            text=row["subtitle"],
            published=_day(row["date"]),
        )
        for row in _objects(data / "checkthat2022" / "vclaims.jsonl")
    ]


def checkthat_posts(data: Path, split: str) -> list[Example]:
    """`Train`, `Dev` or `Dev-Test`. Ids repeat across the two files of posts."""

    def rows(name: str) -> list[list[str]]:
        path = data / "checkthat2022" / f"CT2022-Task2A-EN-{name}.tsv"
        return list(csv.reader(_lines(path), delimiter="\t"))

    right: dict[str, set[str]] = {}
    for post_id, _, claim_id, _ in rows(f"{split}_QRELs"):
        right.setdefault(post_id, set()).add(_checkthat_url(claim_id))
    posts = rows("Dev-Test_Queries" if split == "Dev-Test" else "Train-Dev_Queries")
    return [Example(post, frozenset(right[post_id])) for post_id, post in posts if post_id in right]


def politifact_articles(data: Path) -> list[FactCheck]:
    rows = _objects(data / "politifact-posts" / "articles.jsonl")
    return [FactCheck(**{key: row[key] for key in ("url", "title", "claim", "text")}) for row in rows]


def _for_tuning(key: str, one_in: int) -> bool:
    return zlib.crc32(key.encode()) % one_in == 0


def politifact_posts(data: Path, *, tuning: bool, images: bool = True) -> list[Example]:
    """A third of the articles, with their posts, are for tuning, and the rest for reporting."""
    return [
        Example(f"{row['post']}\n{row['image_text'] if images else ''}", frozenset([row["article"]]))
        for row in _objects(data / "politifact-posts" / "posts.jsonl")
        if _for_tuning(row["article"], 3) == tuning
    ]


def chatter(data: Path, *, tuning: bool, count: int) -> list[Example]:
    """Ordinary posts, half from each of TweetEval's two tasks. Those for tuning are never reported on."""
    found = []
    for name in ("sentiment/test_text.txt", "offensive/val_text.txt"):
        posts = [post for post in _lines(data / "tweeteval" / name) if _for_tuning(post, 2) == tuning]
        found += sorted(set(posts), key=lambda post: (zlib.crc32(post.encode()), post))[: count // 2]
    return [Example(post) for post in found]


def short_texts(data: Path) -> Iterator[str]:
    """Claims, sentences of fact-checks and posts, for counting words. None is from an evaluation set."""
    for row in _objects(data / "popat-snopes" / "claims.jsonl"):
        yield from [row["Claim"], *sentences(row["Description"])[:6]]
    for name in ("val2.jsonl", "test2.jsonl"):
        for row in _objects(data / "liar-plus" / name):
            yield from [row["claim"], *sentences(row["justification"] or "")[:3]]
    for post in _lines(data / "tweeteval" / "offensive" / "train_text.txt"):
        yield read_query(post).text
