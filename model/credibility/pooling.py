"""From witnesses to a probability: by their weighted shares, and by Popat's trend."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.credibility.records import Report, SocialPost
from model.credibility.reliability import site_of

DOUBT = 0.12
"""Weight that each side has before any evidence. One clear witness of unknown reliability gives 0.9."""
REFUTATION_WEIGHT = 1.5
"""Repeating a claim takes no effort and refuting it does, so a refutation counts for more."""
LIMITS = (0.2, 0.8)
"""The probabilities at or beyond which witnesses make a claim false, and true."""
CONTENT_SHARE = 0.5
"""Popat's α."""


@dataclass(frozen=True)
class Witness:
    """A report that takes a side, and how far its source can be trusted."""

    report: Report
    reliability: float


def masses(witnesses: Sequence[Witness]) -> np.ndarray:
    """For each witness, the weight that it adds to support and to refutation."""
    evidence = [witness.report.evidence for witness in witnesses]
    posts = sum(isinstance(item, SocialPost) for item in evidence)
    voices = Counter(site_of(item.url) for item in evidence)
    result = np.zeros((len(witnesses), 2))
    for row, witness, item in zip(result, witnesses, evidence, strict=True):
        site, stance = site_of(item.url), (witness.report.support, witness.report.refutation)
        # Pages of one site aren't independent, and all posts together are one voice.
        company = posts if isinstance(item, SocialPost) else voices[site] ** 0.5 if site else 1
        row[np.argmax(stance)] = max(stance) * (2 * witness.reliability) ** 2 / company
    return result


def _share(support: float, refutation: float) -> float:
    return float((support + DOUBT) / (support + refutation + 2 * DOUBT))


def pooled(witnesses: Sequence[Witness]) -> float:
    support, refutation = masses(witnesses).sum(0)
    return _share(support, REFUTATION_WEIGHT * refutation)


def running_totals(witnesses: Sequence[Witness], times: Sequence[float]) -> tuple[np.ndarray, np.ndarray]:
    """The distinct times in order, and for each, Popat's q+ and q- up to then."""
    moments, moment_of = np.unique(times, return_inverse=True)
    added = np.zeros((len(moments), 2))
    np.add.at(added, moment_of, masses(witnesses))
    return moments, added.cumsum(0)


def trend(witnesses: Sequence[Witness], times: Sequence[float]) -> float:
    """The trend score q+ (1 + r+) - q- (1 + r-), as the first term's share: above 0.5 where it is positive."""
    if not witnesses:
        return 0.5
    moments, totals = running_totals(witnesses, times)
    slopes = np.polyfit(moments - moments[0], totals, 1)[0] if len(moments) > 1 else 0
    return _share(*totals[-1] * (1 + slopes))


def combined(content: float, trending: float) -> float:
    return CONTENT_SHARE * content + (1 - CONTENT_SHARE) * trending
