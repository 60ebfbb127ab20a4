"""A conditional random field over claims, tied through the sites that report on them.

Each (claim, article, site) clique pulls on its claim with weighted features. Two claims that share a site are
coupled twice: by the site's taste for true or false claims, and by how often its stance proves right.
Training maximises each label's likelihood given all the others, which makes it a logistic regression.
Unknown claims are then inferred together by mean field.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from model.credibility.features import Batch
from model.credibility.linear import Array, apply_dense, balanced, fit_dense
from model.credibility.reliability import SMOOTHING
from model.credibility.scorers import Scores

SiteSums = Mapping[str, tuple[float, float, float]]
"""For each site, class-balanced sums over its claims: of 1, of the label as ±1, and of label × stance."""

_ROUNDS = 10


def _cliques(batch: Batch, scores: Scores, labels: Array, weights: Array) -> Array:
    """Each article's part of its site's sums. A site's articles on one claim share one vote."""
    _, group, copies = np.unique(_pairs(batch), return_inverse=True, return_counts=True)
    weight, label = weights[batch.claim_of] / copies[group], labels[batch.claim_of]
    return np.column_stack([weight, weight * label, weight * label * np.sign(scores["stance"])])


def _pairs(batch: Batch) -> Array:
    pairs: Array = np.unique(batch.sites, return_inverse=True)[1] * len(batch.sizes) + batch.claim_of
    return pairs


def _totals(keys: Array, cliques: Array) -> Array:
    """For each article, the sum over all the articles that share its key."""
    group = np.unique(keys, return_inverse=True)[1]
    return np.column_stack([np.bincount(group, column)[group] for column in cliques.T])


def _from_others(batch: Batch, cliques: Array) -> Array:
    sums: Array = (_totals(batch.sites, cliques) - _totals(_pairs(batch), cliques)) * (batch.sites != "")[
        :, None
    ]
    return sums


def _labelled(batch: Batch, scores: Scores, labels: Array) -> Array:
    return _cliques(batch, scores, 2.0 * labels - 1, balanced(labels, np.ones(len(labels))))


def site_sums(batch: Batch, scores: Scores, labels: Array) -> SiteSums:
    totals = _totals(batch.sites, _labelled(batch, scores, labels)).round(2)
    return {str(site): tuple(row) for site, row in zip(batch.sites, totals.tolist(), strict=True) if site}


def sums_without_own_claim(batch: Batch, scores: Scores, labels: Array) -> Array:
    """For training: a site's record must not hold the label that is to be predicted."""
    return _from_others(batch, _labelled(batch, scores, labels))


def look_up(sums: SiteSums, batch: Batch) -> Array:
    return np.array([sums.get(site, (0, 0, 0)) for site in batch.sites], dtype=float)


def couplings(scores: Scores, sums: Array) -> Array:
    """For each article, its site's smoothed lean, and its stance times the site's smoothed accuracy."""
    lean, accuracy = (sums[:, 1:] / (sums[:, :1] + SMOOTHING)).T
    return np.column_stack([lean, accuracy * np.tanh(scores["stance"])])


@dataclass(frozen=True)
class Crf:
    coefficients: Array

    @staticmethod
    def _field(batch: Batch, scores: Scores, sums: Array) -> Array:
        cliques = np.column_stack(
            [scores["language"], scores["source"], scores["stance"], couplings(scores, sums)]
        )
        field: Array = batch.pool(cliques) / np.sqrt(batch.sizes)[:, None]
        return field

    @classmethod
    def fit(cls, batch: Batch, scores: Scores, labels: Array) -> "Crf":
        return cls(
            fit_dense(cls._field(batch, scores, sums_without_own_claim(batch, scores, labels)), labels)
        )

    def infer(self, batch: Batch, scores: Scores, known: SiteSums) -> Array:
        """A logit for each claim of the batch. Their beliefs inform each other through shared sites."""
        labelled = look_up(known, batch)
        logits = apply_dense(self.coefficients, self._field(batch, scores, labelled))
        for _ in range(_ROUNDS):
            beliefs = np.tanh(logits / 2)
            unknown = _from_others(batch, _cliques(batch, scores, beliefs, np.ones(len(beliefs))))
            logits = (
                logits + apply_dense(self.coefficients, self._field(batch, scores, labelled + unknown))
            ) / 2
        return logits
