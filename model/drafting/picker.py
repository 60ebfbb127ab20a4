"""The reason picker: a cheap model shortlists an article's candidates, and a second one ranks the shortlist."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from model.drafting.candidates import CONCLUSION, Candidate, candidates
from model.drafting.claims import claim_text
from model.drafting.features import describe, summary, terms
from model.errors import ModelError
from model.pretrained import Floats
from model.reading import read, tidy
from model.records import FactCheck

WEIGHTS = Path(__file__).parents[1] / "weights" / "reasons.safetensors"
BUCKETS = 2**15
Weights = Mapping[str, Floats]
_SHORTLIST = ((300, 9), (170, 16), (125, 22), (90, 26))
"""(longest, total): the shortlist is filled to each total with the best that are no longer than that."""


@dataclass(frozen=True)
class Ranked:
    candidate: Candidate
    score: float
    """The log-odds that it is a sendable reason."""


@cache
def load(path: Path = WEIGHTS) -> Weights:
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    try:
        return load_file(path)
    except (OSError, SafetensorError) as error:
        raise ModelError(f"Could not read the reason picker's weights at {path}: {error}") from error


def buckets(text: str) -> list[int]:
    return sorted({zlib.crc32(term.encode()) % BUCKETS for term in terms(text)})


def wording_scores(found: Sequence[Candidate], table: Floats) -> Floats:
    """How much each candidate is worded like a finding, by each column of `table`."""
    return np.array([table[rows].sum(0) / np.sqrt(len(rows)) for rows in (buckets(c.text) for c in found)])


def network(rows: Floats, weights: Weights, name: str) -> Floats:
    hidden = np.maximum(rows @ weights[f"{name}.hidden"] + weights[f"{name}.bias"], 0)
    result: Floats = hidden @ weights[f"{name}.output"] + weights[f"{name}.offset"]
    return result


def shortlist(found: Sequence[Candidate], scores: Floats) -> list[int]:
    chosen: list[int] = []
    order = np.argsort(-scores, kind="stable").tolist()
    for longest, total in _SHORTLIST:
        chosen += [i for i in order if i not in chosen and len(found[i].text) <= longest][
            : total - len(chosen)
        ]
    return chosen


def meaning(article: FactCheck, found: Sequence[Candidate]) -> tuple[Floats, Floats]:
    """The candidates' embeddings, and how near each is to the claim, the title and the article's summary."""
    claim = claim_text(article)
    anchors = [claim, tidy(article.title) or claim, " ".join(summary(article)[-4:]) or claim]
    vectors = read(article).embed_texts([*anchors, *(candidate.text for candidate in found)])
    nearness = vectors[3:] @ vectors[:3].T
    return vectors[3:], nearness


@lru_cache(maxsize=256)
def ranked(article: FactCheck, path: Path = WEIGHTS) -> tuple[Ranked, ...]:
    """The article's likeliest reasons, best first."""
    return rank(article, load(path))


def rank(article: FactCheck, weights: Weights) -> tuple[Ranked, ...]:
    if not (found := candidates(article)):
        return ()
    rows = np.hstack([describe(article, found), wording_scores(found, weights["wording"])])
    chosen = shortlist(found, network(rows, weights, "first"))
    chosen += [i for i, c in enumerate(found) if c.sources[0].index == CONCLUSION and i not in chosen]
    vectors, nearness = meaning(article, [found[index] for index in chosen])
    scores = network(np.hstack([rows[chosen], nearness, vectors @ weights["sense"]]), weights, "second")
    return tuple(Ranked(found[chosen[at]], float(scores[at])) for at in np.argsort(-scores, kind="stable"))
