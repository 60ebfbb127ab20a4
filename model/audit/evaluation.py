"""Measures the check on drafts that are labelled faithful or spoiled."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from model.records import Status

FAITHFUL = "faithful"
ALL_SPOILED = "all spoiled"


@dataclass(frozen=True)
class Tally:
    label: str
    drafts: int
    supported: int
    review: int
    contradicted: int


def tally(results: Iterable[tuple[str, Status]]) -> list[Tally]:
    """The statuses by label. Every label but "faithful" names a way of spoiling a draft."""
    counts: dict[str, Counter[Status]] = defaultdict(Counter)
    for label, status in results:
        for group in {label, FAITHFUL if label == FAITHFUL else ALL_SPOILED}:
            counts[group][status] += 1
    order = sorted(counts, key=lambda label: (label != FAITHFUL, label != ALL_SPOILED, label))
    return [
        Tally(label, seen.total(), seen["supported"], seen["review"], seen["contradicted"])
        for label, seen in ((label, counts[label]) for label in order)
    ]
