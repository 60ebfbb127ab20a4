"""The first level of the learned models: one logit for each article from each view of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from model import pretrained
from model.credibility.features import Batch
from model.credibility.linear import Array, Matrix, TermModel, apply_dense, fit_dense, hashed
from model.credibility.terms import claim_marks, masked_terms, snippets

Scores = dict[str, Array]
"""For each view, `stance` and `claim`: a logit for each article. Above 0 speaks for the claim."""

_SHARPENED = ("masked", "near")
_TOP_SNIPPETS = 3


def stance_terms(claim: str, text: str) -> list[list[str]]:
    """The terms of the text's top snippets."""
    return [
        masked_terms(part, claim_marks(claim, part)) for part in snippets(claim, text, most=_TOP_SNIPPETS)
    ]


@dataclass(frozen=True)
class WriteUps:
    """Snippets of fact-check write-ups. One about a false claim refutes it, which teaches stance."""

    terms: Matrix
    labels: Array
    owners: Array

    @classmethod
    def of(cls, claims: Sequence[str], texts: Sequence[str], labels: Sequence[bool]) -> "WriteUps":
        cut = [stance_terms(claim, text) for claim, text in zip(claims, texts, strict=True)]
        owners = np.repeat(np.arange(len(cut)), [len(parts) for parts in cut])
        return cls(hashed(terms for parts in cut for terms in parts), np.array(labels)[owners], owners)

    def fit(self, allowed: Array) -> TermModel:
        """Popat's stance classifier, from the write-ups that a mask allows."""
        rows = allowed[self.owners]
        return TermModel.fit(self.terms[rows], self.labels[rows], self.owners[rows], sharpen=True)


def _anchor() -> Array:
    vector: Array = pretrained.embed(["a claim and its evidence"])[0]
    return vector


@dataclass(frozen=True)
class Scorers:
    views: dict[str, TermModel]
    stance: TermModel
    claim: Array
    anchor: Array
    """A fixed text's embedding, which tells whether `claim` was fitted on the embedder now in use."""

    @classmethod
    def fit(cls, batch: Batch, labels: Array, stance: TermModel) -> "Scorers":
        """Distant supervision: each article inherits its claim's label."""
        views = {
            name: TermModel.fit(terms, labels[batch.claim_of], batch.claim_of, sharpen=name in _SHARPENED)
            for name, terms in batch.views.items()
        }
        # Write-ups read differently from the web's pages, so the point of no lean is found again on these.
        leans = batch.mean(stance.score(batch.views["masked"]))
        stance = replace(
            stance, intercept=stance.intercept - (leans[labels].mean() + leans[~labels].mean()) / 2
        )
        return cls(
            views, stance, fit_dense(batch.claim_vectors, labels, strength=1, standardise=False), _anchor()
        )

    def score(self, batch: Batch) -> Scores:
        anchor = _anchor()
        known = anchor.shape == self.anchor.shape and anchor @ self.anchor > 0.95
        claim = apply_dense(self.claim, batch.claim_vectors) if known else np.zeros(len(batch.sizes))
        return {name: model.score(batch.views[name]) for name, model in self.views.items()} | {
            "stance": self.stance.score(batch.views["masked"]),
            "claim": claim[batch.claim_of],
        }
