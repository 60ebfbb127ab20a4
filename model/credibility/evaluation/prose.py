"""The shipped model on ordinary prose: swapped evidence, whole articles, Wikipedia's hoaxes, and stance."""

import csv
import json
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from model.credibility import assess
from model.credibility.corpora import existing, swaps
from model.credibility.entailment import read_evidence
from model.credibility.evaluation.metrics import Result, Row, mean
from model.credibility.linear import hashed
from model.credibility.records import Method
from model.credibility.scorers import stance_terms
from model.credibility.weights import Weights, load
from model.ratings import stated_rating, verdict_of
from model.records import Evidence
from model.text import sentences

FNC_SAMPLE = 60
"""Pairs of each class. The entailment model would take an hour on all 25,413."""
ARTICLE_SAMPLE = slice(25, 65)
"""Of the shuffled articles. The rules were developed on the first 25."""
_SIDES = ("supports", "refutes", "neither")


def table_rows(path: Path) -> list[dict[str, str]]:
    with existing(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def swapped(model: Path | None) -> Iterator[Result]:
    """Each claim with one piece of evidence, from no known site."""
    cases, rows = swaps("test"), []
    for method in (Method.DEFAULT, Method.CONTENT):
        given = {
            side: np.array(
                [
                    assess(case["claim"], [Evidence(text=case[side])], method=method, model=model).label
                    for case in cases
                ]
            )
            for side in _SIDES
        }
        true, false = given["supports"] == "true", given["refutes"] == "false"
        rows.append(
            {
                "method": method.value,
                "flips": mean(true & false),
                "supported_is_true": mean(true),
                "refuted_is_false": mean(false),
                "opposite_label": mean([*(given["supports"] == "false"), *(given["refutes"] == "true")]),
                "neither_is_unsure": mean(given["neither"] == "unsure"),
            }
        )
    yield Result(f"Swapped evidence: {len(cases)} model-written claims", rows)


def articles(data: Path, model: Path | None) -> Iterator[Result]:
    """Each rated claim with the fact-check's own text as its only evidence."""
    lines = existing(data / "politifact-posts" / "articles.jsonl").read_bytes().splitlines()
    random.Random(0).shuffle(lines)
    cases = [json.loads(line) for line in lines[ARTICLE_SAMPLE]]
    truth, rows = np.array([verdict_of(case["rating"]).side for case in cases]), []
    for name, prepare in (("whole", str), ("rating cut", _without_rating)):
        given = np.array(
            [
                assess(case["claim"], [Evidence(text=prepare(case["text"]))], model=model).label
                for case in cases
            ]
        )
        right, sided = given == truth, given != "unsure"
        rows.append(
            {
                "text": name,
                "right": mean(right),
                "unsure": mean(~right & ~sided),
                "wrong_side": mean(~right & sided),
            }
        )
    yield Result(f"Whole articles: {len(cases)} PolitiFact checks", rows)


def _without_rating(text: str) -> str:
    kept = ([part for part in sentences(line) if not stated_rating(part)] for line in text.splitlines())
    return "\n".join(" ".join(parts) for parts in kept if parts)


def hoaxes(data: Path, model: Path | None) -> Iterator[Result]:
    """All these claims are false. The set's fictitious people come with no text to read, so they are left out."""
    folder, rows = data / "popat-wikipedia", []
    claims = json.loads(existing(folder / "21_claims_from_WikiHoaxes_dataset.json").read_bytes())
    found = [
        (
            claim["Claim"],
            [
                Evidence(text=f"{hit.get('title') or ''}\n{hit['snippet']}", url=hit["link"])
                for page in claim["Google Results"]
                for hit in page["results"]
                # As in the paper: Wikipedia's own pages give the answer away.
                if hit.get("snippet") and "wikipedia.org" not in hit["link"]
            ],
        )
        for claim in claims
    ]
    for method in (Method.DEFAULT, Method.CONTENT, Method.DISTANT):
        results = [assess(claim, evidence, method=method, model=model) for claim, evidence in found]
        labels = Counter(result.label for result in results)
        below = sum(result.probability_true < 0.5 for result in results)
        rows.append(
            {"method": method.value, "leans_false": below}
            | {name: labels[name] for name in ("false", "unsure", "true")}
        )
    yield Result(f"Wikipedia hoaxes: {len(claims)} false claims", rows)


def stance(data: Path, model: Path | None) -> Iterator[Result]:
    """Neither stance model was trained on these sets."""
    weights = load(model)
    sides = {"for": "supports", "agree": "supports", "against": "refutes", "disagree": "refutes"}
    headlines = [
        (row["claimHeadline"], row["articleHeadline"], sides.get(row["articleHeadlineStance"], "neither"))
        for row in table_rows(data / "emergent" / "url-versions-2015-06-14-clean-test.csv")
    ]
    yield Result(f"Stance on Emergent: {len(headlines)} headlines", _stance_rows(headlines, weights))
    bodies = {
        row["Body ID"]: row["articleBody"]
        for row in table_rows(data / "fnc1" / "competition_test_bodies.csv")
    }
    pairs, chance = table_rows(data / "fnc1" / "competition_test_stances.csv"), random.Random(0)
    sample = [
        (row["Headline"], bodies[row["Body ID"]], sides.get(kind, "neither"))
        for kind in ("agree", "disagree", "discuss", "unrelated")
        for row in chance.sample([row for row in pairs if row["Stance"] == kind], FNC_SAMPLE)
    ]
    yield Result(f"Stance on FNC-1: {FNC_SAMPLE} articles of each class", _stance_rows(sample, weights))


def _stance_rows(cases: list[tuple[str, str, str]], weights: Weights) -> list[Row]:
    def by_classifier(claim: str, text: str) -> str:
        if not (terms := stance_terms(claim, text)):
            return "neither"
        return "supports" if weights.scorers.stance.score(hashed(terms)).mean() > 0 else "refutes"

    def by_entailment(claim: str, text: str) -> str:
        for report in read_evidence(claim, [Evidence(text=text)], weights.judge):
            if report.takes_a_side:
                return "supports" if report.support > report.refutation else "refutes"
        return "neither"

    truth, rows = np.array([side for _, _, side in cases]), []
    for name, read in (("Popat's classifier", by_classifier), ("entailment", by_entailment)):
        given = np.array([read(claim, text) for claim, text, _ in cases])
        recalls = {side: float(np.mean(given[truth == side] == side)) for side in _SIDES}
        both = (truth != "neither") & (given != "neither")
        rows.append(
            {"model": name, **recalls, "macro_accuracy": mean(list(recalls.values()))}
            | {"right_side": mean(given[both] == truth[both])}
        )
    return rows
