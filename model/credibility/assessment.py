"""From a claim and its evidence to an assessment."""

import math
from collections.abc import Sequence
from datetime import date
from functools import lru_cache

from model.credibility import pooling
from model.credibility.entailment import read_evidence
from model.credibility.features import Article, featurise
from model.credibility.linear import sigmoid
from model.credibility.pooling import Witness
from model.credibility.records import Method, RatedClaim, Report, SocialPost
from model.credibility.reliability import Reliability, site_of
from model.credibility.terms import is_unpunctuated, merge_copies, snippets, tokens
from model.credibility.weights import Weights
from model.records import Assessment, Evidence, Label, Snippet, TrendPoint
from model.text import is_english

FACT_CHECK_RELIABILITY = 0.9
POST_RELIABILITY = 0.2
"""So low that posts alone never settle a claim."""

_LEARNED = (Method.CONTENT, Method.DISTANT, Method.CRF)
_RUN_ON_WORDS = 40
_SHOWN_EACH_SIDE = 3
_SHOWN_CHARACTERS = 700
_SUREST = 0.99


def weigh(
    claim: str, evidence: Sequence[Evidence], method: Method, reliability: Reliability, weights: Weights
) -> tuple[Assessment, list[Witness]]:
    """The assessment, and all the evidence that took a side."""
    read, scored, logit = _read(claim, tuple(evidence), method, weights)

    def witnesses(reports: list[Report]) -> list[Witness]:
        sided = [report for report in reports if report.takes_a_side]
        return [Witness(report, _reliability(report.evidence, reliability, weights)) for report in sided]

    everyone = witnesses(read + scored)
    if not everyone and not scored:
        return Assessment(), []
    share = pooling.pooled(witnesses(read))
    probability = float(sigmoid(logit + math.log(share / (1 - share))))
    limits = weights.combiners.limits[_learned(method)] if scored else pooling.LIMITS
    if method in (Method.TREND, Method.COMBINED):
        trending = pooling.trend(everyone, _days(everyone))
        probability = trending if method is Method.TREND else pooling.combined(probability, trending)
    label: Label = "false" if probability <= limits[0] else "true" if probability >= limits[1] else "unsure"
    return Assessment(
        label=label,
        probability_true=round(min(max(probability, 1 - _SUREST), _SUREST), 4),
        evidence=_best(everyone, supporting_first=probability > 0.5),
        trend=_points(everyone),
    ), everyone


def _learned(method: Method) -> Method:
    return method if method in _LEARNED else Method.CONTENT


@lru_cache(maxsize=512)
def _read(
    claim: str, evidence: tuple[Evidence, ...], method: Method, weights: Weights
) -> tuple[list[Report], list[Report], float]:
    """The entailment model's reports, then the learned model's reports and logit. Cached for rechecks."""
    # A short claim full of names can pass for another language, so its evidence must too.
    if not is_english(claim) and not any(
        is_english(item.text) for item in evidence if len(item.text) > len(claim)
    ):
        # The models know only English, but a fact-check of the very same words needs no reading.
        same = [
            item for item in evidence if isinstance(item, RatedClaim) and tokens(item.text) == tokens(claim)
        ]
        return read_evidence(claim, same, weights.judge), [], 0.0
    pages = [item for item in evidence if not isinstance(item, RatedClaim | SocialPost)]
    if method not in _LEARNED:
        # The entailment model needs sentences. Text without any is what the learned models were trained on.
        pages = [item for item in pages if is_unpunctuated(item.text)]
        if all(len(item.text.split()) < _RUN_ON_WORDS for item in pages):
            pages = []
    read = read_evidence(claim, merge_copies([item for item in evidence if item not in pages]), weights.judge)
    found = [(item, words) for item in dict.fromkeys(pages) for words in snippets(claim, item.text, most=1)]
    if not found:
        return read, [], 0.0
    batch = featurise([claim], [[Article(words, site_of(item.url)) for item, words in found]])
    scores = weights.scorers.score(batch)
    scored = [
        Report(evidence=item, passage=" ".join(words), support=support, refutation=1 - support)
        for (item, words), support in zip(found, weights.combiners.stances(scores).tolist(), strict=True)
    ]
    return read, scored, float(weights.combiners.logits(_learned(method), batch, scores)[0])


def _reliability(item: Evidence, known: Reliability, weights: Weights) -> float:
    site = site_of(item.url)
    if isinstance(item, SocialPost):
        return POST_RELIABILITY
    if isinstance(item, RatedClaim):
        return known.of(site, FACT_CHECK_RELIABILITY)
    return known.of(site, weights.reliability(site))


def _days(witnesses: Sequence[Witness]) -> list[int]:
    """Evidence with no date at all counts as there from the start."""
    days = [witness.report.day for witness in witnesses]
    first = min(filter(None, days), default=date.min)
    return [(day or first).toordinal() for day in days]


def _points(witnesses: Sequence[Witness]) -> tuple[TrendPoint, ...]:
    if not any(witness.report.day for witness in witnesses):
        return ()
    days, totals = pooling.running_totals(witnesses, _days(witnesses))
    return tuple(
        TrendPoint(day=date.fromordinal(day), support=support, refutation=refutation)
        for day, (support, refutation) in zip(days.tolist(), totals.round(3).tolist(), strict=True)
    )


def _best(witnesses: Sequence[Witness], *, supporting_first: bool) -> tuple[Snippet, ...]:
    shown = sorted(map(snippet_of, witnesses), key=lambda snippet: -snippet.strength * snippet.reliability)
    sides = ("supports", "refutes") if supporting_first else ("refutes", "supports")
    return tuple(
        snippet
        for side in sides
        for snippet in [one for one in shown if one.stance == side][:_SHOWN_EACH_SIDE]
    )


def snippet_of(witness: Witness) -> Snippet:
    report = witness.report
    passage = report.passage
    return Snippet(
        text=passage if len(passage) <= _SHOWN_CHARACTERS else passage[: _SHOWN_CHARACTERS - 1] + "…",
        url=report.evidence.url,
        source=site_of(report.evidence.url),
        published=report.evidence.published,
        stance="supports" if report.support > report.refutation else "refutes",
        strength=round(max(report.support, report.refutation), 2),
        reliability=round(witness.reliability, 2),
    )
