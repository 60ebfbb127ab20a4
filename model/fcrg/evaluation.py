"""The paper's table for trained models, and what the wording model adds over fixed openers."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from model.errors import ModelError
from model.fcrg.frames import closest, source, verdict_in
from model.fcrg.generator import Generator, Pair, Tokens
from model.fcrg.metrics import NAMES, measure, word_vectors
from model.fcrg.phrases import VERDICT_LEADS
from model.fcrg.wording import SPECIFICITY, ranked_leads
from model.pretrained import Floats
from model.records import Stance, Verdict

log = logging.getLogger(__name__)

FIXED_REPLY = "@user fake news . url"
PAPER = {
    (0, "SeqAttB"): (7.148, 4.050, 3.261, 26.474, 17.659, 43.566, 15.837),
    (0, "HRED"): (7.301, 4.073, 3.248, 26.222, 17.545, 42.734, 18.929),
    (0, "FCRG-BL"): (7.678, 4.270, 3.406, 27.142, 17.871, 43.714, 20.244),
    (0, "FCRG-DT"): (7.641, 4.303, 3.500, 27.352, 17.750, 45.302, 19.993),
    (5, "SeqAttB"): (7.470, 4.085, 3.175, 26.169, 17.719, 41.038, 14.686),
    (5, "HRED"): (7.631, 4.155, 3.227, 26.241, 17.617, 41.930, 18.850),
    (5, "FCRG-BL"): (7.925, 4.285, 3.295, 26.953, 17.885, 42.899, 20.052),
    (5, "FCRG-DT"): (8.043, 4.373, 3.409, 27.020, 17.770, 44.379, 19.441),
    (10, "SeqAttB"): (6.398, 3.319, 2.434, 22.250, 16.568, 36.298, 10.198),
    (10, "HRED"): (6.540, 3.373, 2.462, 22.980, 17.106, 37.513, 15.537),
    (10, "FCRG-BL"): (7.576, 3.780, 2.660, 25.086, 17.832, 39.809, 17.605),
    (10, "FCRG-DT"): (7.955, 3.914, 2.751, 24.635, 17.662, 39.374, 16.081),
}
"""Vo and Lee's published figures, by τ and model."""


@dataclass(frozen=True, kw_only=True)
class Result:
    model: str
    tau: int | None
    scores: dict[str, float]
    """The mean over each post's whole beam, then over posts."""
    paper: dict[str, float] | None
    perplexity: float | None
    distinct: float
    """The number of different best replies, over the number of posts."""


class _Scorer:
    """Remembers each score, since beams for different τ and models overlap."""

    def __init__(self, references: Sequence[Tokens]) -> None:
        self.references = references
        self.vectors: dict[str, Floats] = {}
        self.known: dict[tuple[int, str], list[float]] = {}

    def mean(self, beams: Sequence[Sequence[Tokens]]) -> dict[str, float]:
        words = {word for beam in (*beams, self.references) for reply in beam for word in reply}
        self.vectors |= word_vectors(words - self.vectors.keys())
        rows = [np.mean([self._one(row, reply) for reply in beam], axis=0) for row, beam in enumerate(beams)]
        return dict(zip(NAMES, np.mean(rows, axis=0).tolist(), strict=True))

    def _one(self, row: int, reply: Tokens) -> list[float]:
        key = row, " ".join(reply)
        if key not in self.known:
            self.known[key] = measure(reply, self.references[row], self.vectors)
        return self.known[key]


def paper_table(
    generators: Sequence[Generator], pairs: Sequence[Pair], *, taus: Sequence[int], width: int
) -> Iterator[Result]:
    """The fixed string's row, then a row for each τ and model."""
    posts = [post for post, _ in pairs]
    scorer = _Scorer([reply for _, reply in pairs])
    fixed = scorer.mean([[FIXED_REPLY.split()]] * len(pairs))
    yield Result(
        model=FIXED_REPLY, tau=None, scores=fixed, paper=None, perplexity=None, distinct=1 / len(pairs)
    )
    perplexities = [generator.perplexity(pairs) for generator in generators]
    for tau in taus:
        for generator, perplexity in zip(generators, perplexities, strict=True):
            label = generator.settings.architecture.label
            log.info("Decoding %d posts with %s, τ = %d", len(posts), label, tau)
            beams = generator.replies(posts, width=width, min_length=tau)
            published = PAPER.get((tau, label))
            yield Result(
                model=label,
                tau=tau,
                scores=scorer.mean(beams),
                paper=dict(zip(NAMES, published, strict=True)) if published else None,
                perplexity=perplexity,
                distinct=len({tuple(beam[0]) for beam in beams}) / len(beams),
            )


@dataclass(frozen=True, kw_only=True)
class OpenerResult:
    chooser: str
    posts: int
    first: float
    """How often the first lead is the one closest to what the real fact-checker wrote."""
    top_three: float
    leads_used: int
    commonest: float
    """The share of posts that get the most used first lead."""


def _chosen_leads(pairs: Sequence[Pair]) -> list[tuple[Tokens, list[str]]]:
    false = ((post, reply) for post, reply in pairs if verdict_in(reply) is Verdict.FALSE)
    return [(post, near) for post, reply in false if (near := closest(reply, VERDICT_LEADS[Verdict.FALSE]))]


def opener_table(generator: Generator, train: Sequence[Pair], test: Sequence[Pair]) -> list[OpenerResult]:
    """Compare ways of choosing a lead, on the posts whose real reply calls the claim false in like words."""
    cases = _chosen_leads(test)
    if not cases:
        raise ModelError("No test reply says in plain words that a claim is false. Test on more rows.")
    popularity = Counter(lead for _, near in _chosen_leads(train) for lead in near)
    fixed = sorted(VERDICT_LEADS[Verdict.FALSE], key=lambda lead: -popularity[lead])

    def by_network(specificity: float) -> list[list[str]]:
        given = Verdict.FALSE, Stance.ASSERTS
        return [ranked_leads(generator, source(*given, post, ()), *given, specificity) for post, _ in cases]

    rankings = {
        "one fixed opener": [fixed] * len(cases),
        "fixed openers in rotation": [fixed[turn % len(fixed) :] + fixed for turn in range(len(cases))],
        "FCRG, likeliest": by_network(0),
        "FCRG, as shipped": by_network(SPECIFICITY),
    }

    def hits(ranking: list[list[str]], depth: int) -> float:
        found = [
            not set(near).isdisjoint(order[:depth]) for (_, near), order in zip(cases, ranking, strict=True)
        ]
        return sum(found) / len(found)

    used = {chooser: Counter(order[0] for order in ranking) for chooser, ranking in rankings.items()}
    return [
        OpenerResult(
            chooser=chooser,
            posts=len(cases),
            first=hits(ranking, 1),
            top_three=hits(ranking, 3),
            leads_used=len(used[chooser]),
            commonest=max(used[chooser].values()) / len(cases),
        )
        for chooser, ranking in rankings.items()
    ]
