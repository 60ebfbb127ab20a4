"""Word overlap, weighted by how rare each word is in general.

The weights ship with the model and don't come from the desk's store, so a score means the same for a dozen
articles as for 100,000, and on either database.
"""

import hashlib
import json
import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

from model.matching.query import read_query
from model.particulars import FUNCTION_WORDS, stem, stems, words

WORD_COUNTS = Path(__file__).parents[1] / "weights" / "matching-words.json"

_USUAL_LENGTH = 14
_ARTICLE_CHARACTERS = 12_000


def count_words(texts: Iterable[str], path: Path) -> None:
    """Write in how many of the texts each stem stands."""
    distinct = set(texts)
    counts = Counter(each for text in distinct for each in stems(text))
    kept = {each: count for each, count in sorted(counts.items()) if count > 1}
    path.write_text(json.dumps({"texts": len(distinct), "counts": kept}, separators=(",", ":")), "utf-8")


@cache
def _counts() -> tuple[int, dict[str, int]]:
    stored = json.loads(WORD_COUNTS.read_text("utf-8"))
    return stored["texts"], stored["counts"]


def rarity(word_stem: str) -> float:
    texts, counts = _counts()
    return math.log(texts / (counts.get(word_stem, 0) + 1))


def weight(some: Iterable[str]) -> float:
    return math.fsum(map(rarity, some))


def bm25(post: str, claim: str) -> float:
    """BM25 with k1 = 1.2 and b = 0.75, where a word counts once."""
    held = stems(claim)
    return weight(held & stems(post)) * 2.2 / (1 + 1.2 * (0.25 + 0.75 * len(held) / _USUAL_LENGTH))


def rarest_words(text: str, count: int) -> list[str]:
    """The words that best tell this text from others, one for each stem."""
    found = {stem(word): word for word in words(text) if word not in FUNCTION_WORDS}
    return [found[each] for each in sorted(found, key=rarity, reverse=True)[:count]]


def fingerprint(post: str) -> str | None:
    """The same for copies of a post, whatever their links and addressees. None for too few words to tell."""
    said = sorted(stems(read_query(post).text))
    return hashlib.sha256(" ".join(said).encode()).hexdigest()[:32] if len(said) >= 5 else None


def beginning(word_stem: str) -> str:
    """What every word with this stem starts with: "studi" gives "stud"."""
    return word_stem[:-1] if len(word_stem) > 4 and word_stem[-1] in "ie" else word_stem


def found_in(wanted: Iterable[str], article_text: str) -> list[str]:
    """The stems that start a word of the text. It is many times faster than stemming a whole article."""
    text = _spaced(article_text[:_ARTICLE_CHARACTERS])
    return [each for each in wanted if f" {beginning(each)}{' ' if len(each) < 4 else ''}" in text]


@lru_cache(maxsize=512)
def _spaced(text: str) -> str:
    return re.sub(r"\W+", " ", f" {text.lower()} ")
