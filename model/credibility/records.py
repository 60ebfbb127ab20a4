"""Kinds of evidence, and what reading one yields."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from model.records import Evidence, Verdict


class Method(StrEnum):
    """How the evidence becomes a probability."""

    DEFAULT = "default"
    """Sentences go to the entailment model, and text without sentences to the content model."""
    CONTENT = "content"
    """The content model for all evidence."""
    DISTANT = "distant"
    """Popat's distant supervision over language, source and stance."""
    CRF = "crf"
    TREND = "trend"
    COMBINED = "combined"
    """The default and the trend."""


@dataclass(frozen=True, kw_only=True)
class Retrieved(Evidence):
    found: date | None = None
    """The day it was first retrieved, which places undated evidence in the trend."""


@dataclass(frozen=True, kw_only=True)
class RatedClaim(Retrieved):
    """Another fact-check. `text` is the claim that it rated, so it speaks through its verdict."""

    verdict: Verdict
    rating: str = ""


@dataclass(frozen=True, kw_only=True)
class SocialPost(Evidence):
    """A public post. Anyone can write a hundred, so all posts together count as one weak source."""


@dataclass(frozen=True, kw_only=True)
class Report:
    """What one piece of relevant evidence says of the claim."""

    evidence: Evidence
    passage: str
    support: float
    refutation: float

    @property
    def day(self) -> date | None:
        return self.evidence.published or (
            self.evidence.found if isinstance(self.evidence, Retrieved) else None
        )

    @property
    def takes_a_side(self) -> bool:
        return max(self.support, self.refutation) > 0.5
