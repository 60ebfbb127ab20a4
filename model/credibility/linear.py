"""Logistic regressions that are fitted by scikit-learn and kept as plain arrays."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Matrix = Any
"""A SciPy sparse matrix with a row for each text."""

_BUCKETS = 2**21


def hashed(rows: Iterable[Iterable[str]]) -> Matrix:
    """Which terms each text holds. Hashing needs no vocabulary, so no test fold can shape one."""
    from sklearn.feature_extraction import FeatureHasher

    hasher = FeatureHasher(_BUCKETS, input_type="string", alternate_sign=False, dtype=np.float32)
    return hasher.transform(list({*terms, ""}) for terms in rows)


def sigmoid(logits: Array | float) -> Array:
    chances: Array = 0.5 * (1 + np.tanh(np.asarray(logits) / 2))
    return chances


def balanced(labels: Array, weights: Array) -> Array:
    """The weights, scaled so that true and false claims count alike and a logit of 0 means no lean."""
    true_share = weights[labels].sum() / weights.sum()
    scaled: Array = weights * np.where(labels, 0.5 / true_share, 0.5 / (1 - true_share))
    return scaled


def fit_dense(features: Array, labels: Array, *, strength: float = 0.3, standardise: bool = True) -> Array:
    """Class-balanced coefficients, with the intercept last."""
    from sklearn.linear_model import LogisticRegression

    centre = features.mean(0)
    spread = features.std(0) + 1e-9 if standardise else 1.0
    model = LogisticRegression(C=strength, class_weight="balanced", max_iter=300)
    slopes = model.fit((features - centre) / spread, labels).coef_[0] / spread
    return np.append(slopes, model.intercept_[0] - slopes @ centre)


def apply_dense(coefficients: Array, features: Array) -> Array:
    logits: Array = features @ coefficients[:-1] + coefficients[-1]
    return logits


@dataclass(frozen=True)
class TermModel:
    """An L2 logistic regression over TF-IDF of hashed terms."""

    buckets: Array
    scales: Array
    coefficients: Array
    intercept: Array

    @classmethod
    def fit(cls, terms: Matrix, labels: Array, claims: Array, *, sharpen: bool = False) -> "TermModel":
        """Each row has its claim's label and number. `sharpen` scales terms by their log-count ratio."""
        from scipy.sparse import csr_matrix
        from sklearn.linear_model import LogisticRegression

        rows = np.arange(len(claims))
        # Terms are counted by claim, or thirty articles on one claim would make its words look telling.
        by_claim = csr_matrix((np.ones(len(rows), np.float32), (2 * claims + labels, rows))) @ terms
        is_true = np.repeat(np.arange(by_claim.shape[0]) % 2, np.diff(by_claim.indptr))
        seen = np.bincount(by_claim.indices, minlength=_BUCKETS)
        buckets = np.flatnonzero(seen >= 2)
        frequency = np.bincount(terms.indices, minlength=_BUCKETS)[buckets]
        scales = np.log((1 + len(rows)) / (1 + frequency)) + 1
        if sharpen:
            prior = len(set(claims[labels])) / len(set(claims))
            true = np.bincount(by_claim.indices, is_true, _BUCKETS)[buckets] + 10 * prior
            false = seen[buckets] + 10 - true
            scales *= np.abs(np.log(true / false * (1 - prior) / prior)) + 0.1
        weights = balanced(labels, np.bincount(claims)[claims] ** -0.5)
        model = LogisticRegression(solver="liblinear", dual=True, tol=0.01, random_state=0)
        model.fit(_unit_rows(terms, buckets, scales), labels, sample_weight=weights)
        return cls(
            buckets.astype(np.int32),
            scales.astype(np.float16),
            model.coef_[0].astype(np.float16),
            model.intercept_,
        )

    def score(self, terms: Matrix) -> Array:
        rows = _unit_rows(terms, self.buckets, self.scales)
        logits: Array = rows @ self.coefficients.astype(float) + self.intercept
        return logits


def _unit_rows(terms: Matrix, buckets: Array, scales: Array) -> Matrix:
    from sklearn.preprocessing import normalize

    rows = terms[:, buckets].astype(float)
    rows.data = scales[rows.indices].astype(float)
    return normalize(rows, copy=False)
