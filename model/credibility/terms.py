"""Words of evidence, and their overlap with a claim. Light enough to run before any model is loaded."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import TypeVar

from model.credibility.records import RatedClaim, SocialPost
from model.particulars import FUNCTION_WORDS, NEGATION, fold, share
from model.records import Evidence

E = TypeVar("E", bound=Evidence)

LEAST_OVERLAP = 0.4
"""Popat's η: a snippet with a smaller share of the claim's words isn't about the claim."""
SNIPPET_WORDS = 100
_CLAIM = "<claim>"
_TOKEN = re.compile(r"[^\W_]+")


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.lower().replace("'", "").replace("’", ""))


def roots(words: Iterable[str]) -> frozenset[str]:
    """The first letters of each content word: a stemmer that needs no library."""
    return frozenset(word.removesuffix("s")[:5] for word in words if word not in FUNCTION_WORDS)


def overlap(claim: str, text: str) -> float:
    return share(roots(tokens(claim)), roots(tokens(text)))


def snippets(claim: str, text: str, *, most: int) -> list[list[str]]:
    """The text's stretches of about a hundred words that are about the claim, the most like it first."""
    wanted, words = roots(tokens(claim)), tokens(text)
    starts = range(0, max(1, len(words) - SNIPPET_WORDS // 4), SNIPPET_WORDS)
    cut = [words[start : start + SNIPPET_WORDS + SNIPPET_WORDS // 4] for start in starts]
    ranked = sorted(((share(wanted, roots(part)), part) for part in cut), key=lambda found: -found[0])
    return [part for shared, part in ranked[:most] if shared >= LEAST_OVERLAP]


def claim_marks(claim: str, words: Sequence[str]) -> list[bool]:
    wanted = roots(tokens(claim))
    return [word not in FUNCTION_WORDS and word.removesuffix("s")[:5] in wanted for word in words]


def masked_terms(words: Sequence[str], marks: Sequence[bool]) -> list[str]:
    """Words and word pairs with the claim's own words blanked, so "<claim> hoax" carries across topics."""
    blanked = (
        _CLAIM if marked else "<number>" if word.isdigit() and len(word) != 4 else word
        for word, marked in zip(words, marks, strict=True)
    )
    kept = [word for word, _ in groupby(blanked)]
    return kept + [f"{first} {second}" for first, second in pairwise(kept)]


def is_unpunctuated(text: str) -> bool:
    """Scraped or transcribed text with no case and no sentences."""
    return text == text.lower() and not re.search(r"[.!?,;](?:\s|$)", text)


def merge_copies(evidence: Sequence[E]) -> list[E]:
    """One of each text, with its earliest date: a wire story on ten sites is one witness."""
    kept: list[tuple[E, object, frozenset[tuple[str, str]]]] = []
    for item in evidence:
        pairs = frozenset(pairwise(["", *tokens(item.text)]))
        # Two publishers who rate the same wording are two witnesses, and a "not" makes another text.
        kind = (
            (item.url, item.verdict) if isinstance(item, RatedClaim) else isinstance(item, SocialPost),
            len(NEGATION.findall(fold(item.text))),
        )
        for index, (first, first_kind, known) in enumerate(kept):
            if kind == first_kind and len(pairs & known) >= 0.9 * len(pairs | known):
                dates = [day for day in (first.published, item.published) if day]
                kept[index] = replace(first, published=min(dates, default=None)), kind, known
                break
        else:
            kept.append((item, kind, pairs))
    return [item for item, _, _ in kept]
