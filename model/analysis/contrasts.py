"""Word categories and frames in two groups of replies, with significance tests."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from model.analysis.lexicon import Lexicon
from model.analysis.texts import Text

Direction = Literal["greater", "less", "two-sided"]
Outcome = Literal["holds", "reversed", "mixed", "not shown", "no data"]
ALPHA = 0.05

EXPECTED: dict[str, Direction] = {
    **dict.fromkeys(("impersonal pronouns", "negation", "certainty", "past tense"), "greater"),
    **dict.fromkeys(("ipron", "negate", "certain", "certitude", "focuspast", "past"), "greater"),
    **dict.fromkeys(("swearing", "slang", "swear", "netspeak", "informal"), "less"),
    **dict.fromkeys(("artificiality", "statement", "existence", "morality_evaluation"), "greater"),
    **dict.fromkeys(("desirability", "temporal_collocation"), "less"),
}
"""How the paper found fact-checkers to differ, under our names and LIWC's."""


@dataclass(frozen=True, kw_only=True)
class Contrast:
    name: str
    first: float
    second: float
    expected: Direction
    p: float
    """In the expected direction, adjusted for the number of categories (Benjamini-Hochberg)."""
    outcome: Outcome | None
    """None where the paper reports nothing."""


def _counts(texts: Sequence[Text], lexicon: Lexicon) -> NDArray[np.float64]:
    counts = np.zeros((len(texts), len(lexicon.categories)))
    for row, text in zip(counts, texts, strict=True):
        for word in text.words:
            for index in lexicon.find(word):
                row[index] += 1
    return counts


def rank_test(first: NDArray[np.float64], second: NDArray[np.float64]) -> tuple[float, float]:
    """Mann-Whitney's p for the first sample being greater, and for its being less."""
    if np.ptp(np.concatenate([first, second])) == 0:
        return 1.0, 1.0
    greater, less = (
        stats.mannwhitneyu(first, second, alternative=side).pvalue for side in ("greater", "less")
    )
    return float(greater), float(less)


def proportion_test(first: NDArray[np.float64], second: NDArray[np.float64]) -> tuple[float, float]:
    """As `rank_test`, by a pooled z-test on samples of 0 and 1."""
    pooled = np.concatenate([first, second]).mean()
    error = math.sqrt(pooled * (1 - pooled) * (1 / len(first) + 1 / len(second)))
    if not error:
        return 1.0, 1.0
    z = (first.mean() - second.mean()) / error
    return float(stats.norm.sf(z)), float(stats.norm.cdf(z))


def outcome(lead: float, p_for: float, p_against: float) -> Outcome:
    """`lead` is the difference of means, positive in the paper's direction. Ranks and means must agree."""
    if lead > 0 and p_for < ALPHA:
        return "holds"
    if lead < 0 and p_against < ALPHA:
        return "reversed"
    return "mixed" if min(p_for, p_against) < ALPHA else "not shown"


def category_rates(first: Sequence[Text], second: Sequence[Text], lexicon: Lexicon) -> list[Contrast]:
    """Each category's mean share of a reply's words."""
    one, other = (
        _counts(texts, lexicon) / [[len(text.words)] for text in texts] for texts in (first, second)
    )
    return _contrasts(lexicon, one, other, [rank_test(*pair) for pair in zip(one.T, other.T, strict=True)])


def frame_shares(first: Sequence[Text], second: Sequence[Text], lexicon: Lexicon) -> list[Contrast]:
    """The share of replies with one of each frame's trigger words."""
    one, other = (_counts(texts, lexicon).clip(max=1) for texts in (first, second))
    return _contrasts(
        lexicon, one, other, [proportion_test(*pair) for pair in zip(one.T, other.T, strict=True)]
    )


def _contrasts(
    lexicon: Lexicon, one: NDArray[np.float64], other: NDArray[np.float64], tests: list[tuple[float, float]]
) -> list[Contrast]:
    expected = [EXPECTED.get(name.lower(), "two-sided") for name in lexicon.categories]
    sides = [
        {"greater": test, "less": test[::-1], "two-sided": (min(1.0, 2 * min(test)), 1.0)}[direction]
        for direction, test in zip(expected, tests, strict=True)
    ]
    adjusted = stats.false_discovery_control(sides, axis=0).reshape(-1, 2).tolist()
    contrasts = []
    for index, (name, direction) in enumerate(zip(lexicon.categories, expected, strict=True)):
        first, second = float(one[:, index].mean()), float(other[:, index].mean())
        lead = first - second if direction == "greater" else second - first
        result = None if direction == "two-sided" else outcome(lead, *adjusted[index])
        contrasts.append(
            Contrast(
                name=name,
                first=first,
                second=second,
                expected=direction,
                p=adjusted[index][0],
                outcome=result,
            )
        )
    return contrasts
