"""Fitting the ranker's coefficients, and scoring its results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from model.matching.ranker import Ranker
from model.matching.records import Matches
from model.matching.signals import SIGNALS, Shortlist

THRESHOLD = 0.55
"""On the tuning posts, a lower one is confident of about 1% of ordinary political chatter."""


@dataclass(frozen=True)
class Trial:
    """A post's shortlist, and the URLs that answer the post. With none, the right choice is no match."""

    listed: Shortlist
    right: frozenset[str] = frozenset()


def fit(trials: Sequence[Trial], ranking_only: Sequence[Trial] = ()) -> Ranker:
    """Maximum likelihood with a small ridge.

    `ranking_only` trials teach which candidate is best but not whether any fits: they suit a set where many
    posts don't state the claim that they were answered with.
    """
    import torch

    every = [*trials, *(trial for trial in ranking_only if _labels(trial).any())]
    width = max(len(trial.listed.candidates) for trial in every)
    signals = np.zeros((len(every), width, len(SIGNALS)))
    # The last column stands for "none of them".
    right, offered = np.zeros((2, len(every), width + 1), bool)
    for row, trial in enumerate(every):
        labels = _labels(trial)
        signals[row, : len(labels)] = trial.listed.signals
        right[row, : len(labels)], offered[row, : len(labels)] = labels, True
        right[row, -1], offered[row, -1] = not labels.any(), row < len(trials)
    filled = signals[offered[:, :-1]]
    mean, spread = filled.mean(0), filled.std(0) + 1e-6
    inputs = torch.tensor((signals - mean) / spread)
    weights = torch.zeros(len(SIGNALS) + 1, dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=300, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        logits = torch.nn.functional.pad(inputs @ weights[:-1] + weights[-1], (0, 1))
        total, hit = (logits.masked_fill(torch.tensor(~mask), -1e9).logsumexp(1) for mask in (offered, right))
        value = (total - hit).sum() + weights[:-1].square().sum()
        value.backward()
        return value

    optimizer.step(loss)
    fitted = weights.detach().numpy()
    slopes = fitted[:-1] / spread
    coefficients = {name: round(float(slope), 4) for name, slope in zip(SIGNALS, slopes, strict=True)}
    return Ranker(coefficients, round(float(fitted[-1] - slopes @ mean), 4), THRESHOLD)


def _labels(trial: Trial) -> np.ndarray[tuple[int], np.dtype[np.bool]]:
    return np.array([candidate.article.url in trial.right for candidate in trial.listed.candidates], bool)


def _hit(found: Matches, right: frozenset[str]) -> bool:
    return bool(found.matches) and found.matches[0].url in right


def _average_precision(found: Matches, right: frozenset[str]) -> float:
    ranks = [rank for rank, match in enumerate(found.matches, 1) if match.url in right]
    return sum(hits / rank for hits, rank in enumerate(ranks, 1)) / len(right)


def figures(results: Sequence[tuple[Matches, frozenset[str]]]) -> Mapping[str, float | None]:
    """MAP@5 and precision are None for posts that have no right article."""
    answerable = all(right for _, right in results)
    sure = [_hit(found, right) for found, right in results if found.confident]
    precisions = [_average_precision(found, right) for found, right in results if right]
    return {
        "posts": len(results),
        "map_at_5": round(float(np.mean(precisions)), 4) if answerable else None,
        "confident": round(len(sure) / len(results), 4),
        "precision": round(float(np.mean(sure)), 4) if answerable and sure else None,
        "offered": round(float(np.mean([bool(found.offered) for found, _ in results])), 4),
    }
