"""The values that go into and come out of the models. Importing this loads no heavy library."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import Literal

Label = Literal["true", "false", "unsure"]
Status = Literal["supported", "review", "contradicted"]
Origin = Literal["fcrg", "desk", "llm"]


class Verdict(StrEnum):
    """Our scale for a claim. It is about the claim, never about a post."""

    TRUE = "true"
    MOSTLY_TRUE = "mostly-true"
    MIXED = "mixed"
    MOSTLY_FALSE = "mostly-false"
    FALSE = "false"
    UNPROVEN = "unproven"
    UNRATED = "unrated"

    @property
    def side(self) -> Label:
        """The assessment label that agrees with this verdict; `unsure` where it takes no side."""
        if self in (Verdict.TRUE, Verdict.MOSTLY_TRUE):
            return "true"
        return "false" if self in (Verdict.FALSE, Verdict.MOSTLY_FALSE) else "unsure"


class Stance(StrEnum):
    """What a post does with a claim."""

    ASSERTS = "asserts"
    DENIES = "denies"
    ASKS = "asks"
    JOKES = "jokes"
    UNCLEAR = "unclear"


@dataclass(frozen=True, kw_only=True)
class FactCheck:
    """One rated claim with the article that rated it. Any text field may be empty."""

    url: str = ""
    title: str = ""
    claim: str = ""
    rating: str = ""
    """The publisher's own word, such as "Pants on Fire"."""
    verdict: Verdict = Verdict.UNRATED
    publisher: str = ""
    published: date | None = None
    text: str = ""
    """The main text, one paragraph a line."""


@dataclass(frozen=True, kw_only=True)
class Voice:
    """The desk's fixed wording around every draft."""

    opener: str = ""
    sign_off: str = ""
    disclosure: str = ""


@dataclass(frozen=True, kw_only=True)
class Draft:
    """A candidate reply, without the leading handle of the person answered."""

    text: str
    origin: Origin
    reason: str = ""
    """The part of `text` that was taken from the article, exactly as it stands in `text`."""
    bare: bool = False
    """No reason stood alone, so the draft gives only the rating and the link."""


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """A retrieved text that may report on a claim."""

    text: str
    url: str = ""
    published: date | None = None


@dataclass(frozen=True, kw_only=True)
class Snippet:
    """The passage of a piece of evidence that speaks for or against the claim."""

    text: str
    url: str
    source: str
    published: date | None
    stance: Literal["supports", "refutes"]
    strength: float
    reliability: float


@dataclass(frozen=True, kw_only=True)
class TrendPoint:
    """Reliability-weighted support and refutation among the evidence published up to a day."""

    day: date
    support: float
    refutation: float


@dataclass(frozen=True, kw_only=True)
class Assessment:
    """How credible a claim is, from evidence. The defaults are the result for no evidence."""

    label: Label = "unsure"
    probability_true: float = 0.5
    evidence: tuple[Snippet, ...] = ()
    trend: tuple[TrendPoint, ...] = ()
    failed_sources: tuple[str, ...] = ()
    """One line for each source that didn't answer: its name and the cause."""


@dataclass(frozen=True, kw_only=True)
class Finding:
    """Something that the approver must know before sending a draft."""

    kind: str
    status: Literal["review", "contradicted"]
    message: str
    sentence: str = ""
    passage: str = ""


@dataclass(frozen=True, kw_only=True)
class Backing:
    """A factual sentence of a draft and the passage of the article that backs it."""

    sentence: str
    passage: str
    is_rating: bool = False
    """The sentence only reports the verdict, and the passage is the claim with its rating."""


@dataclass(frozen=True, kw_only=True)
class Check:
    """A draft's annotation. It is `supported` only when there is no finding."""

    status: Status
    findings: tuple[Finding, ...] = ()
    backing: tuple[Backing, ...] = ()
    assessment: Assessment = Assessment()
