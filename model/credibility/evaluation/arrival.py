"""Counting, content, trend and both, as evidence arrives.

No public set has weeks of dated articles, so time is Emergent's order of articles and RumourEval's hours.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np

from model.credibility import pooling
from model.credibility.corpora import json_lines
from model.credibility.entailment import read_evidence
from model.credibility.evaluation.metrics import Result
from model.credibility.evaluation.prose import table_rows
from model.credibility.pooling import Witness
from model.credibility.records import Report
from model.credibility.reliability import site_of
from model.credibility.weights import Weights, load
from model.records import Evidence
from model.text import prose

_STANCES = {"for": (1, 0), "support": (1, 0), "against": (0, 1), "deny": (0, 1)}


@dataclass(frozen=True)
class Story:
    claim: str
    true: bool
    evidence: dict[Evidence, tuple[float, str]]
    """When each piece arrived, and the stance that the set's annotators gave it."""


def measure(data: Path, model: Path | None) -> Iterator[Result]:
    weights = load(model)
    for name, stories, unit, moments in (
        ("Emergent", _emergent(data), "articles", (1, 3, 5, 10, 100)),
        ("RumourEval 2017", _rumours(data), "hours", (0.25, 1, 6, 24, 1000)),
    ):
        rows = []
        for stance, read in (("predicted", _predicted), ("annotated", _annotated)):
            witnesses = [
                [
                    Witness(report, weights.reliability(site_of(report.evidence.url)))
                    for report in read(story, weights)
                    if report.takes_a_side
                ]
                for story in stories
            ]
            for moment in moments:
                until = "all" if moment == moments[-1] else f"{moment:g}"
                rows.append({"stance": stance, unit: until} | _accuracies(stories, witnesses, moment))
        yield Result(f"Macro accuracy as evidence arrives, {name}: {len(stories)} claims", rows)


def _predicted(story: Story, weights: Weights) -> list[Report]:
    return read_evidence(story.claim, list(story.evidence), weights.judge)


def _annotated(story: Story, _: Weights) -> list[Report]:
    return [
        Report(evidence=item, passage=item.text, support=_STANCES[stance][0], refutation=_STANCES[stance][1])
        for item, (_, stance) in story.evidence.items()
        if stance in _STANCES
    ]


def _accuracies(stories: list[Story], witnesses: list[list[Witness]], moment: float) -> dict[str, float]:
    """A tie, as with no evidence, counts as half right."""
    leans = []
    for story, everyone in zip(stories, witnesses, strict=True):
        known = [witness for witness in everyone if story.evidence[witness.report.evidence][0] <= moment]
        content = pooling.pooled(known)
        trend = pooling.trend(known, [story.evidence[witness.report.evidence][0] for witness in known])
        count = sum(np.sign(witness.report.support - witness.report.refutation) for witness in known)
        leans.append([count, content - 0.5, trend - 0.5, pooling.combined(content, trend) - 0.5])
    true = np.array([story.true for story in stories])
    calls = np.sign(np.round(leans, 9))
    macro = 0.5 + (calls[true].mean(0) - calls[~true].mean(0)) / 4
    return dict(zip(("count", "content", "trend", "combined"), macro.tolist(), strict=True))


def _emergent(data: Path) -> list[Story]:
    stories: dict[str, Story] = {}
    rows = [row for row in table_rows(data / "emergent" / "emergent.csv") if row["page_order"].isdigit()]
    for row in sorted(rows, key=lambda row: int(row["page_order"])):
        if (label := row["claim_label"].lower()) in ("true", "false"):
            story = stories.setdefault(
                row["claim"], Story(row["claim"].removeprefix("Claim: "), label == "true", {})
            )
            item = Evidence(text=row["page_headline"], url=row["page_domain"])
            story.evidence.setdefault(item, (len(story.evidence) + 1, row["page_position"]))
    return list(stories.values())


def _rumours(data: Path) -> list[Story]:
    """The first post is the claim, and its replies are the evidence."""

    def hour(post: dict[str, str]) -> float:
        return datetime.strptime(post["created_at"], "%a %b %d %H:%M:%S %z %Y").timestamp() / 3600

    return [
        Story(
            prose(thread["source"]["text"]),
            thread["veracity"] == "true",
            {
                Evidence(text=prose(reply["text"])): (hour(reply) - hour(thread["source"]), reply["stance"])
                for reply in thread["replies"]
            },
        )
        for thread in json_lines(data / "rumoureval2017" / "threads.jsonl")
        if thread["veracity"] in ("true", "false")
    ]
