"""The reason picker, in three rounds that each read fewer candidates more closely."""

import re
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from model import pretrained
from model.drafting import scrutiny
from model.drafting.candidates import CONCLUSION, Candidate, candidates
from model.drafting.claims import claim_text
from model.drafting.features import describe, summary, terms
from model.errors import ModelError
from model.pretrained import CONTRADICTION, ENTAILMENT, Floats
from model.reading import read, tidy
from model.records import FactCheck

WEIGHTS = Path(__file__).parents[1] / "weights" / "reasons.safetensors"
BUCKETS = 2**15
VERDICT_KINDS = 4
"""The first columns of `describe` flag false, mixed, true and unrated claims."""
Weights = Mapping[str, Floats]
_SHORTLIST = ((300, 9), (170, 17), (125, 25), (95, 30))
"""(longest, total): the shortlist is filled to each total with the best that are no longer than that."""


@dataclass(frozen=True)
class Judgement:
    score: float
    """The log-odds that a candidate is a sendable reason."""
    affirms: float
    """The probability that it entails the claim."""
    denies: float


@dataclass(eq=False)
class Ranked:
    candidate: Candidate
    score: float
    """The second round's log-odds."""
    row: Floats = field(repr=False)
    judgement: Judgement | None = None
    """The third round's result, kept for the article's next post."""


@cache
def load() -> Weights:
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    try:
        return load_file(WEIGHTS)
    except (OSError, SafetensorError) as error:
        raise ModelError(f"Could not read the reason picker's weights at {WEIGHTS}: {error}") from error


def buckets(text: str) -> list[int]:
    return sorted({zlib.crc32(term.encode()) % BUCKETS for term in terms(text)})


def kinds(rows: Floats) -> Floats:
    """For each row, 1 and then the flags of its kind of verdict."""
    return np.column_stack([np.ones(len(rows), np.float32), rows[:, :VERDICT_KINDS]])


def scores(rows: Floats, weights: Weights, name: str) -> Floats:
    """One round's log-odds that each row is a sendable reason."""
    result: Floats = ((rows @ weights[f"{name}.table"] + weights[f"{name}.offsets"]) * kinds(rows)).sum(1)
    return result


def nearness(article: FactCheck, found: Sequence[Candidate]) -> Floats:
    """How near each candidate's meaning is to the claim, the title and the article's summary."""
    claim = claim_text(article)
    anchors = [claim, tidy(article.title) or claim, " ".join(summary(article)[-4:]) or claim]
    vectors = read(article).embed_texts([*anchors, *(candidate.text for candidate in found)])
    return vectors[3:] @ vectors[:3].T


def against_claim(article: FactCheck, found: Sequence[Candidate]) -> list[tuple[str, str]]:
    # The entailment model can't judge a question, but it reads one without its first verb as a statement.
    claim = re.sub(r"^(?:(?:Did|Does|Do|Is|Are|Was|Were|Has|Have) )?(.*)\?$", r"\1", claim_text(article))
    return [(candidate.text, claim[:200]) for candidate in found]


def third_rows(rows: Floats, states: Floats, close: Floats) -> Floats:
    return np.column_stack([rows, states[:, :3], close])


@lru_cache(maxsize=256)
def ranked(article: FactCheck) -> tuple[Ranked, ...]:
    """The article's likeliest reasons after two rounds, best first."""
    if not (found := candidates(article)):
        return ()
    weights = load()
    wording = [
        weights["wording"][rows].sum(0) / np.sqrt(len(rows)) for rows in (buckets(c.text) for c in found)
    ]
    rows = np.hstack([describe(article, found), np.array(wording)])
    chosen = _shortlist(found, scores(rows, weights, "first"))
    rows = np.hstack([rows[chosen], nearness(article, [found[index] for index in chosen])])
    odds = scores(rows, weights, "second")
    return tuple(
        Ranked(found[chosen[at]], float(odds[at]), rows[at]) for at in np.argsort(-odds, kind="stable")
    )


def _shortlist(found: Sequence[Candidate], odds: Floats) -> list[int]:
    chosen = [index for index, candidate in enumerate(found) if candidate.sources[0].index == CONCLUSION][:6]
    order = np.argsort(-odds, kind="stable").tolist()
    for longest, total in _SHORTLIST:
        chosen += [i for i in order if i not in chosen and len(found[i].text) <= longest][
            : total - len(chosen)
        ]
    return chosen


def judge(article: FactCheck, items: Sequence[Ranked]) -> list[Judgement]:
    """The third round, which costs an entailment call for each item that hasn't been through it."""
    if new := [item for item in items if item.judgement is None]:
        pairs, weights = against_claim(article, [item.candidate for item in new]), load()
        if np.allclose(scrutiny.fingerprint(), weights["fingerprint"], atol=2e-3):
            states = scrutiny.states(pairs)
            rows = third_rows(np.stack([item.row for item in new]), states, states[:, 3:] @ weights["close"])
            odds = scores(rows, weights, "third").tolist()
        else:
            states, odds = pretrained.entail(pairs), [item.score for item in new]
        for item, score, state in zip(new, odds, states, strict=True):
            item.judgement = Judgement(score, float(state[ENTAILMENT]), float(state[CONTRADICTION]))
    return [item.judgement for item in items if item.judgement]
