"""Fit the credibility models, with every first-level score taken on claims that it never saw."""

import logging
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np

from model.credibility import judge
from model.credibility.combiners import Combiners
from model.credibility.corpora import FOLDS, LabelledClaim, declare, json_lines, swaps
from model.credibility.entailment import plain_pair
from model.credibility.features import Batch, featurise
from model.credibility.linear import Array
from model.credibility.scorers import Scorers, Scores, WriteUps
from model.credibility.weights import Weights
from model.pretrained import CONTRADICTION, ENTAILMENT, NEUTRAL
from model.records import Evidence

log = logging.getLogger(__name__)


class Folds:
    """A labelled set. Each choice of held-out folds is fitted once."""

    def __init__(self, claims: Sequence[LabelledClaim], data: Path) -> None:
        self.batch = featurise([claim.text for claim in claims], [claim.articles for claim in claims])
        self.labels = np.array([claim.true for claim in claims])
        self.folds = np.array([claim.fold for claim in claims])
        fold_of = {claim.id: claim.fold for claim in claims}
        rows = list(json_lines(data / "popat-snopes" / "claims.jsonl"))
        # A write-up belongs to its claim's fold. For claims of another publisher, all of them may teach.
        rows = [row for row in rows if row["Claim_ID"] in fold_of] or rows
        self._write_up_folds = np.array([fold_of.get(row["Claim_ID"], -1) for row in rows])
        self._write_ups = WriteUps.of(
            [row["Claim"] for row in rows],
            [row["Description"] for row in rows],
            [row["Credibility"].endswith("true") for row in rows],
        )
        self._scores: dict[frozenset[int], Scores] = {}

    def scorers(self, held_out: Collection[int]) -> Scorers:
        training = ~np.isin(self.folds, list(held_out))
        stance = self._write_ups.fit(~np.isin(self._write_up_folds, list(held_out)))
        return Scorers.fit(self.batch.take(training), self.labels[training], stance)

    def scores(self, held_out: Collection[int]) -> Scores:
        """Scores for the held-out folds' articles, and NaN for the others, which trained the scorers."""
        key = frozenset(held_out)
        if key not in self._scores:
            claims = np.isin(self.folds, list(key))
            self._scores[key] = {}
            for name, values in self.scorers(key).score(self.batch.take(claims)).items():
                self._scores[key][name] = np.full(len(self.batch.claim_of), np.nan)
                self._scores[key][name][claims[self.batch.claim_of]] = values
        return self._scores[key]

    def training(self, held_out: Collection[int]) -> tuple[Batch, Scores, Array]:
        """The other folds, each scored by a first level that saw neither it nor the held-out ones."""
        claims = ~np.isin(self.folds, list(held_out))
        fold_of_article = self.folds[self.batch.claim_of]
        merged: Scores = {}
        for fold in set(range(FOLDS)) - set(held_out):
            for name, values in self.scores({fold, *held_out}).items():
                merged[name] = np.where(fold_of_article == fold, values, merged.get(name, np.nan))
        articles = claims[self.batch.claim_of]
        return self.batch.take(claims), {name: merged[name][articles] for name in merged}, self.labels[claims]

    def test(self, fold: int) -> tuple[Batch, Scores]:
        articles = (self.folds == fold)[self.batch.claim_of]
        return self.batch.keep(articles), {name: row[articles] for name, row in self.scores({fold}).items()}


def fit_judge() -> Array:
    classes = {"supports": ENTAILMENT, "neither": NEUTRAL, "refutes": CONTRADICTION}
    examples = [
        (pair, column)
        for row in swaps("development")
        for kind, column in classes.items()
        if (pair := plain_pair(row["claim"], Evidence(text=row[kind])))
    ]
    return judge.fit([pair for pair, _ in examples], [column for _, column in examples])


def train(data: Path) -> Weights:
    """The shipped model: all five folds of the cleaned Snopes claims."""
    log.info("Reading the claims.")
    folds = Folds(declare(data, "snopes", cleaned=True), data)
    log.info("Fitting on %d claims.", len(folds.labels))
    combiners = Combiners.fit(*folds.training(()))
    scorers = folds.scorers(())
    log.info("Fitting the judge of entailment.")
    return Weights(scorers, combiners, fit_judge())
