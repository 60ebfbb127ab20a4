"""Each method on Popat's five folds. All that is learned, thresholds included, comes from the other four."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from model.credibility.combiners import Combiners, content_features, distant_logits, fit_distant
from model.credibility.corpora import FOLDS, declare, existing
from model.credibility.evaluation.metrics import Result, calibration_error, commitment, two_class
from model.credibility.features import language_view
from model.credibility.linear import Array, apply_dense, fit_dense, sigmoid
from model.credibility.style import Style
from model.credibility.training import Folds
from model.credibility.weights import load

_DISTANT = {
    "language": ["language"],
    "language, Popat's lists": ["lists"],
    "source": ["source"],
    "language + source": ["language", "source"],
}
_SIZES = {"1": (1, 1), "2": (2, 2), "3-5": (3, 5), "6-10": (6, 10), "over 10": (11, 1000)}
_POPATS_LISTS = {
    "assertive": ["assertives_hooper1975"],
    "factive": ["factives_hooper1975"],
    "hedge": ["hedges_hyland2005"],
    "implicative": ["implicatives_karttunen1971"],
    "report": ["report_verbs"],
    "subjective": [
        "npov_lexicon",
        "negative_liu2005",
        "positive_liu2005",
        "strong_subjectives_riloff2003",
        "weak_subjectives_riloff2003",
    ],
}


def measure(data: Path, name: str, model: Path | None) -> Iterator[Result]:
    for cleaned in (False, True):
        claims = declare(data, name, cleaned=cleaned)
        folds = Folds(claims, data)
        articles = [article for claim in claims for article in claim.articles]
        folds.batch.views["lists"] = language_view(articles, _popats_style(data))
        labels, title = folds.labels, f"declare-{name}, {'cleaned' if cleaned else 'standard'}"
        logits, limits = _cross_validated(folds)
        rows = [{"method": method} | two_class(values, labels) for method, values in logits.items()]
        default, last = logits["default"], folds.folds == FOLDS - 1
        rows.append({"method": "default, last fold alone"} | two_class(default[last], labels[last]))
        yield Result(f"{title}: {len(labels):,} claims", rows)
        if not cleaned:
            continue
        chances, sizes = sigmoid(default), folds.batch.sizes
        yield Result(
            f"{title}: labels given", commitment(chances >= limits[:, 1], chances <= limits[:, 0], labels)
        )
        yield Result(
            f"{title}: calibration",
            [
                {"claims": mix, "expected_error": calibration_error(chances, labels, even=even)}
                for mix, even in (("half true", True), ("as they are", False))
            ],
        )
        yield Result(
            f"{title}: by number of articles",
            [
                {"articles": size, "claims": int(held.sum())} | two_class(default[held], labels[held])
                for size, (least, most) in _SIZES.items()
                if len(set(labels[held := (least <= sizes) & (sizes <= most)])) == 2
            ],
        )
        if name != "snopes":
            yield from _shipped(folds, title, model)


def _cross_validated(folds: Folds) -> tuple[dict[str, Array], Array]:
    """Each method's logit for each claim, and the default's limits in the claim's fold."""
    logits: dict[str, Array] = defaultdict(lambda: np.zeros(len(folds.labels)))
    limits = np.zeros((len(folds.labels), 2))
    for fold in range(FOLDS):
        training, scores, labels = folds.training({fold})
        batch, tested = folds.test(fold)
        combiners = Combiners.fit(training, scores, labels)
        found = {
            "majority class": np.full(len(batch.sizes), np.sign(labels.mean() - 0.5)),
            "article counting": batch.pool(np.sign(tested["stance"])),
            "claim alone": batch.mean(tested["claim"]),
        }
        for method, views in _DISTANT.items():
            coefficients = fit_distant(training, scores, labels, views)
            found[method] = distant_logits(coefficients, batch, tested, combiners.sites, views)
        found["language + source + stance"] = combiners.logits("distant", batch, tested)
        found["CRF"] = combiners.logits("crf", batch, tested)
        blind = fit_dense(content_features(training, scores, with_claim=False), labels)
        found["default without the claim's score"] = apply_dense(
            blind, content_features(batch, tested, with_claim=False)
        )
        found["default"] = combiners.logits("content", batch, tested)
        for method, values in found.items():
            logits[method][folds.folds == fold] = values
        limits[folds.folds == fold] = combiners.limits["content"]
    return logits, limits


def _popats_style(data: Path) -> Style:
    def listed(name: str) -> list[str]:
        lines = existing(data / "lexicons" / f"{name}.txt").read_text("latin-1").split("\n")
        return [word for line in lines if (word := line.strip()).isalpha()]

    return Style(
        {kind: [word for name in names for word in listed(name)] for kind, names in _POPATS_LISTS.items()}
    )


def _shipped(folds: Folds, title: str, model: Path | None) -> Iterator[Result]:
    """The shipped model never saw these claims, so they show how it travels to another publisher's."""
    weights = load(model)
    logits = weights.combiners.logits("content", folds.batch, weights.scorers.score(folds.batch))
    yield Result(f"{title}: the shipped model", [two_class(logits, folds.labels)])
    low, high = weights.combiners.limits["content"]
    called = commitment(sigmoid(logits) >= high, sigmoid(logits) <= low, folds.labels)
    yield Result(f"{title}: labels given by the shipped model", called)
