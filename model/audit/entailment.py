"""The entailment model's odds for one statement, and the thresholds that the check puts on them."""

from dataclasses import dataclass
from functools import lru_cache

from model import pretrained
from model.names import names
from model.particulars import plain

BACKED = 0.85
"""The least probability of entailment at which a passage backs a statement."""
OPPOSED = 0.95
"""The least probability of contradiction at which the article says otherwise."""


@dataclass(frozen=True)
class Odds:
    entailed: float
    contradicted: float


@lru_cache(maxsize=4096)
def _odds(premise: str, hypothesis: str, model: str) -> Odds:
    scores = pretrained.entail([(premise, hypothesis)], max_tokens=320, name=model)[0]
    return Odds(float(scores[pretrained.ENTAILMENT]), float(scores[pretrained.CONTRADICTION]))


def odds(premise: str, hypothesis: str) -> Odds:
    """Cached, since a recheck after an edit meets most of the same sentences again."""
    hypothesis = hypothesis[:1].upper() + hypothesis[1:].rstrip(".") + "."
    return _odds(plain(premise), hypothesis, names.entailment)
