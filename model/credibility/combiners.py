"""The second level of the learned models: from the articles' logits to one for each claim.

They are fitted on scores that the first level gave to claims it hadn't seen.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from model.credibility.crf import Crf, SiteSums, couplings, look_up, site_sums, sums_without_own_claim
from model.credibility.features import Batch
from model.credibility.linear import Array, apply_dense, fit_dense, sigmoid
from model.credibility.scorers import Scores

POPAT = ("language", "source", "stance")
PRECISION = 0.92
"""A label is given only where this share of the training claims had it."""
_LEAST_LOGIT = math.log(2)


def article_features(scores: Scores, sums: Array, views: Sequence[str]) -> Array:
    columns = [scores[name] for name in views]
    return np.column_stack([*columns, couplings(scores, sums)[:, 1]] if "stance" in views else columns)


def fit_distant(batch: Batch, scores: Scores, labels: Array, views: Sequence[str] = POPAT) -> Array:
    sums = sums_without_own_claim(batch, scores, labels)
    return fit_dense(article_features(scores, sums, views), labels[batch.claim_of])


def distant_logits(
    coefficients: Array, batch: Batch, scores: Scores, sites: SiteSums, views: Sequence[str] = POPAT
) -> Array:
    """Popat's rule: the label with the larger sum of probabilities over the claim's articles."""
    features = article_features(scores, look_up(sites, batch), views)
    chances = batch.mean(sigmoid(apply_dense(coefficients, features)))
    logits: Array = np.log(chances / (1 - chances))
    return logits


def content_features(batch: Batch, scores: Scores, *, with_claim: bool = True) -> Array:
    """Each view's mean, extremes and damped sum: one clear debunk outweighs ten repetitions."""
    views = np.column_stack([scores[name] for name in ("masked", "words", "near", "source", "stance")])
    columns = [
        batch.mean(views),
        batch.pool(views, np.minimum),
        batch.pool(views, np.maximum),
        batch.pool(views) / np.sqrt(batch.sizes)[:, None],
        batch.mean(scores["language"]),
        batch.mean(batch.shape),
        np.log(batch.sizes),
    ]
    return np.column_stack([*columns, batch.mean(scores["claim"])] if with_claim else columns)


def _wording(scores: Scores) -> Array:
    return np.column_stack([scores[name] for name in ("masked", "words", "near", "stance")])


def limits(logits: Array, labels: Array) -> Array:
    """The probabilities at or beyond which a claim is called false, and true."""

    def reach(values: Array, right: Array) -> float:
        order = np.argsort(-values)
        precise = np.flatnonzero(np.cumsum(right[order]) >= PRECISION * np.arange(1, len(order) + 1))
        return max(_LEAST_LOGIT, float(values[order[precise[-1]]])) if len(precise) else np.inf

    return sigmoid(np.array([-reach(-logits, ~labels), reach(logits, labels)]))


@dataclass(frozen=True)
class Combiners:
    content: Array
    article: Array
    """One article's stance from its words alone, for choosing the snippets to show."""
    distant: Array
    crf: Crf
    sites: SiteSums
    limits: dict[str, Array]

    @classmethod
    def fit(cls, batch: Batch, scores: Scores, labels: Array) -> "Combiners":
        fitted = cls(
            fit_dense(content_features(batch, scores), labels),
            fit_dense(_wording(scores), labels[batch.claim_of]),
            fit_distant(batch, scores, labels),
            Crf.fit(batch, scores, labels),
            site_sums(batch, scores, labels),
            {},
        )
        # Without the sites' records, which hold these very labels.
        blind = replace(fitted, sites={})
        for method in ("content", "distant", "crf"):
            fitted.limits[method] = limits(blind.logits(method, batch, scores), labels)
        return fitted

    def stances(self, scores: Scores) -> Array:
        """For each article, the probability that it supports the claim."""
        return sigmoid(apply_dense(self.article, _wording(scores)))

    def logits(self, method: str, batch: Batch, scores: Scores) -> Array:
        if method == "distant":
            return distant_logits(self.distant, batch, scores, self.sites)
        if method == "crf":
            return self.crf.infer(batch, scores, self.sites)
        return apply_dense(self.content, content_features(batch, scores))
