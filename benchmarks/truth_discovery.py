"""Popat's truth-discovery baselines on the Snopes claims: python -m benchmarks.truth_discovery DATA

Each site votes on a claim by its articles' stance, from a classifier that never saw the claim's fold. The
methods then iterate between trust in sites and belief in answers, with no label. Sums, Average-Log and the
Investments are Pasternack and Roth's, and TruthFinder is Yin, Han and Yu's. Truth Assessment stands for
Nakashole and Mitchell's idea that objective language marks a trustworthy source.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bot.cli.output import table
from model.credibility.corpora import FOLDS, declare
from model.credibility.evaluation.metrics import two_class
from model.credibility.linear import Array, sigmoid
from model.credibility.style import subjective_words
from model.credibility.training import Folds

ROUNDS = 20


@dataclass(frozen=True)
class Votes:
    """One entry for each article. Answer 2c says that claim c is false, and 2c + 1 that it is true."""

    site: Array
    answer: Array
    weight: Array
    objectivity: Array
    claims: int

    def by_answer(self, values: Array) -> Array:
        return np.bincount(self.answer, self.weight * values, 2 * self.claims)

    def by_site(self, values: Array | float) -> Array:
        """The sum over each site's votes, repeated for each of them."""
        return np.bincount(self.site, self.weight * values)[self.site]


def sums(votes: Votes, *, average_log: bool = False) -> Array:
    belief, count = np.full(2 * votes.claims, 0.5), votes.by_site(1)
    for _ in range(ROUNDS):
        trust = votes.by_site(belief[votes.answer]) * (np.log1p(count) / count if average_log else 1)
        belief = votes.by_answer(trust)
        belief /= belief.max()
    return belief


def investment(votes: Votes, *, pooled: bool = False) -> Array:
    trust, count = np.ones(len(votes.site)), votes.by_site(1)
    for _ in range(ROUNDS):
        stake = trust / count
        invested = votes.by_answer(stake) + 1e-100
        belief = invested ** (1.4 if pooled else 1.2)
        if pooled:
            belief = invested * belief / belief.reshape(-1, 2).sum(1).repeat(2)
        trust = votes.by_site(stake * (belief / invested)[votes.answer])
        trust /= trust.max()
    return belief


def truth_finder(votes: Votes) -> Array:
    trust = np.full(len(votes.site), 0.9)
    for _ in range(ROUNDS):
        score = votes.by_answer(-np.log(1 - np.minimum(trust, 0.999)))
        belief = sigmoid(0.3 * (score - 0.5 * score.reshape(-1, 2)[:, ::-1].ravel()))
        trust = votes.by_site(belief[votes.answer]) / votes.by_site(1)
    return belief


def truth_assessment(votes: Votes) -> Array:
    return votes.by_answer(votes.by_site(votes.objectivity) / votes.by_site(1))


METHODS = {
    "Generalized Sum": sums,
    "Average-Log": lambda votes: sums(votes, average_log=True),
    "Generalized Investment": investment,
    "Pooled Investment": lambda votes: investment(votes, pooled=True),
    "TruthFinder": truth_finder,
    "Truth Assessment": truth_assessment,
}


def lean(belief: Array) -> Array:
    """From -1 for a claim believed false to 1 for one believed true."""
    false, true = belief.reshape(-1, 2).T
    return (true - false) / (true + false + 1e-300)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds declare-snopes/ and popat-snopes/")
    parser.add_argument("--standard", action="store_true", help="keep the snippets that leak the verdict")
    options = parser.parse_args()
    claims = declare(options.data, "snopes", cleaned=not options.standard)
    folds, subjective = Folds(claims, options.data), subjective_words()
    stance = np.nansum([folds.scores({fold})["stance"] for fold in range(FOLDS)], axis=0)
    votes = Votes(
        site=np.unique(folds.batch.sites, return_inverse=True)[1],
        answer=2 * folds.batch.claim_of + (stance > 0),
        weight=sigmoid(np.abs(stance)),
        objectivity=np.array(
            [
                1 - np.mean([word in subjective for word in one.words])
                for claim in claims
                for one in claim.articles
            ]
        ),
        claims=len(claims),
    )
    results = {name: two_class(lean(method(votes)), folds.labels) for name, method in METHODS.items()}
    rows = [[name, *(f"{value:.3f}" for value in result.values())] for name, result in results.items()]
    table(["method", "true", "false", "macro accuracy", "macro F1", "AUC"], rows)


if __name__ == "__main__":
    main()
