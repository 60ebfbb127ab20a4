"""Stance by an entailment model: find the passage about the claim, and read it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from model import pretrained
from model.credibility.disputes import Dispute, dispute_in, gives_verbatim
from model.credibility.framing import Frame, agreement, frame_of, reports_something
from model.credibility.judge import Pair, judge
from model.credibility.linear import Array
from model.credibility.records import RatedClaim, Report
from model.credibility.subject import about_another, as_named_in, same_particulars
from model.particulars import is_negated, share, stems, words
from model.pretrained import CONTRADICTION, ENTAILMENT
from model.records import Evidence, Verdict
from model.text import URL, sentences

MOST_READ = 30
"""Of more pieces of evidence than this, the nearest to the claim are read."""
_SHORTLIST = 4
_NEAR = 0.33
_PARAPHRASE = 0.9
_WINDOW_WORDS = 70
_PRONOUN = re.compile(r"\W*(?:it|its|they|their|he|she|his|her|this|these|that)\b", re.IGNORECASE)

Stance = tuple[float, float]
"""The probabilities of support and of refutation."""


@dataclass(frozen=True)
class _Question:
    """What to ask the model about one piece of evidence, and how its answers give a stance."""

    evidence: Evidence
    passage: str
    pairs: list[Pair]
    decide: Callable[..., Stance]


def read_evidence(claim: str, evidence: Sequence[Evidence], weights: Array) -> list[Report]:
    """A report for each piece of evidence that is about the claim. `weights` are the judge's."""

    def strictly(pairs: list[Pair]) -> Array:
        return pretrained.entail(pairs)[:, [ENTAILMENT, CONTRADICTION]]

    rated = [_ask_rated(claim, item) for item in evidence if isinstance(item, RatedClaim)]
    texts = _ask_texts(claim, [item for item in evidence if not isinstance(item, RatedClaim)])
    return _answer([question for question in rated if question], strictly) + _answer(
        texts, lambda pairs: judge(pairs, weights)
    )


def plain_pair(claim: str, item: Evidence) -> Pair | None:
    """What the judge is asked about evidence that speaks for itself in one passage, to train it on."""
    questions = _ask_nearest(claim, {item: _sentences(item)})
    return questions[0].pairs[-1] if questions and questions[0].decide in (_plain, _clearer) else None


def _answer(questions: list[_Question], model: Callable[[list[Pair]], Array]) -> list[Report]:
    pairs = dict.fromkeys(pair for question in questions for pair in question.pairs)
    answers = {pair: (1.0, 0.0) for pair in pairs if words(pair[0]) == words(pair[1])}
    asked = [pair for pair in pairs if pair not in answers]
    answers |= {pair: (float(row[0]), float(row[1])) for pair, row in zip(asked, model(asked), strict=True)}
    stances = [question.decide(*(answers[pair] for pair in question.pairs)) for question in questions]
    return [
        Report(evidence=question.evidence, passage=question.passage, support=support, refutation=refutation)
        for question, (support, refutation) in zip(questions, stances, strict=True)
    ]


def _ask_rated(claim: str, item: RatedClaim) -> _Question | None:
    if item.verdict.side == "unsure" or not same_particulars(claim, item.text):
        return None
    certainty = 1.0 if item.verdict in (Verdict.TRUE, Verdict.FALSE) else 0.8

    def decide(forward: Stance, backward: Stance) -> Stance:
        same = min(forward[0], backward[0])
        # "X" and "not X" are opposites; two claims that merely exclude each other may both be false.
        negated = is_negated(claim) != is_negated(item.text)
        parallel = _parallel(claim, item.text)
        opposite = min(forward[1], backward[1]) * (negated and parallel)
        if item.verdict.side == "true":
            return certainty * forward[0], certainty * opposite
        return certainty * opposite, certainty * max(same, backward[0] * parallel)

    passage = f"Rated {item.rating or item.verdict}: {item.text}"
    return _Question(item, passage, [(item.text, claim), (claim, item.text)], decide)


def _parallel(claim: str, other: str) -> bool:
    return min(share(stems(claim), stems(other)), share(stems(other), stems(claim))) > 0.75


def _sentences(item: Evidence) -> list[str]:
    return sentences(URL.sub("", item.text))


def _ask_texts(claim: str, evidence: list[Evidence]) -> list[_Question]:
    texts = {item: _sentences(item) for item in evidence}
    disputes = {item: found for item, parts in texts.items() if (found := dispute_in(claim, parts))}
    texts |= {item: [] if _settled(claim, found) else found.findings for item, found in disputes.items()}
    questions = {one.evidence: one for one in _ask_nearest(claim, texts)}
    checks = {
        item: _ask_dispute(claim, item, found, questions.get(item))
        for item, found in disputes.items()
        if found.report
    }
    return [*checks.values(), *(one for item, one in questions.items() if item not in checks)][:MOST_READ]


def _settled(claim: str, dispute: Dispute) -> bool:
    """The writer's verdict leaves nothing for the findings to add."""
    return dispute.side == "unsure" or bool(dispute.side and gives_verbatim(claim, dispute.report))


def _ask_dispute(claim: str, item: Evidence, dispute: Dispute, findings: _Question | None) -> _Question:
    """The verdict on the reported statement decides, as far as that is the claim. Else the findings do."""
    verdict = "" if dispute.verdict in dispute.report else f" … {dispute.verdict}"
    passage = findings.passage if findings and not dispute.side else dispute.report + verdict
    if dispute.side == "unsure":
        return _Question(item, passage, [], lambda: (0.0, 0.0))
    verbatim = gives_verbatim(claim, dispute.report)
    negated = is_negated(claim) != is_negated(dispute.reported) and _parallel(claim, dispute.reported)

    def decide(reported: Stance, *answers: Stance) -> Stance:
        same, opposite = reported[0], reported[1] * negated
        if dispute.side and max(same, opposite) > 0.5:
            return (same, opposite) if dispute.side == "true" else (opposite, same)
        support, refutation = findings.decide(*answers) if findings else (0.0, 0.0)
        # Amid findings, the myth is often retold with nothing to mark it.
        return support * (dispute.side == "true" or opposite > 0.5), refutation * (dispute.side != "true")

    asked = as_named_in(dispute.report, claim.removeprefix("Says "))
    pair = (claim, claim) if verbatim else (dispute.reported, asked)
    return _Question(item, passage, [pair, *(findings.pairs if findings else [])], decide)


def _ask_nearest(claim: str, evidence: dict[Evidence, list[str]]) -> list[_Question]:
    """Ask about the passage nearest the claim, among the sentences given for each piece of evidence."""
    wanted, texts = stems(claim), list(evidence.values())
    shortlists = [
        sorted(range(len(parts)), key=lambda index: -share(wanted, stems(parts[index])))[:_SHORTLIST]
        for parts in texts
    ]
    candidates = [parts[index] for parts, listed in zip(texts, shortlists, strict=True) for index in listed]
    if not candidates:
        return []
    vectors = pretrained.embed([claim, *candidates], max_tokens=96)
    overlaps = np.array([share(wanted, stems(text)) for text in candidates])
    # Shared words count too, since the embedder makes little of a name that it has never seen.
    nearness = dict(zip(candidates, vectors[1:] @ vectors[0] + 0.2 * overlaps, strict=True))
    found = []
    for item, parts, listed in zip(evidence, texts, shortlists, strict=True):
        ranked = sorted(listed, key=lambda index: -nearness[parts[index]])
        if near := [index for index in ranked if nearness[parts[index]] >= _NEAR]:
            found.append((nearness[parts[near[0]]], item, parts, near))
    found.sort(key=lambda entry: -entry[0])
    return [
        _ask_text(claim, item, parts, near)
        for closeness, item, parts, near in found
        if not about_another(
            claim, " ".join(parts[max(0, near[0] - 1) : near[0] + 1]), paraphrase=closeness >= _PARAPHRASE
        )
    ]


def _ask_text(claim: str, item: Evidence, parts: list[str], near: list[int]) -> _Question:
    """`near` holds the places of the sentences about the claim, nearest first."""

    def frame_at(index: int) -> Frame | None:
        return frame_of(parts[index], " ".join(parts[index + 1 : index + 2]), claim)

    def aside(index: int) -> bool:
        """Beside a plain statement, a verdict on some other report would be taken for one on the claim."""
        return frame_at(index) is not None or (frame is None and reports_something(parts[index]))

    best = near[0]
    frame = frame_at(best)
    around = [index for index in (best + 1, *near[1:2], best + 2, best - 1) if 0 <= index < len(parts)]
    if _PRONOUN.match(parts[best]) and best:
        around.insert(0, best - 1)
    chosen, room = [], _WINDOW_WORDS - len(parts[best].split())
    for index in dict.fromkeys(around):
        if (length := len(parts[index].split())) <= room and not aside(index):
            chosen.append(index)
            room -= length
    passage = " ".join(parts[index] for index in sorted([best, *chosen]))
    claim = as_named_in(passage, claim)
    if frame is None:
        if not chosen:
            return _Question(item, passage, [(passage, claim)], _plain)
        return _Question(item, passage, [(parts[best], claim), (passage, claim)], _clearer)
    later = [parts[index] for index in sorted(chosen) if index > best]
    side = agreement([f"{frame.before} … {frame.after}", *later])
    if side:
        return _Question(item, passage, [(frame.reported, claim)], _confirmed if side > 0 else _denied)
    own = " ".join([frame.after.strip(' ,."?'), *(parts[index] for index in sorted(chosen))]).strip()
    if len(stems(own)) < 2:
        return _Question(item, passage, [], lambda: (0.0, 0.0))
    return _Question(item, passage, [(frame.reported, claim), (own, claim), (passage, claim)], _beside_report)


def _plain(stance: Stance) -> Stance:
    return stance


def _confirmed(reported: Stance) -> Stance:
    return reported


def _denied(reported: Stance) -> Stance:
    return reported[1], reported[0]


def _clearer(alone: Stance, in_context: Stance) -> Stance:
    """The context decides, unless it only blurs what the sentence plainly says."""
    return in_context if max(in_context) > 0.6 else max(alone, in_context, key=max)


def _beside_report(reported: Stance, own: Stance, whole: Stance) -> Stance:
    """The writer's own words decide. The whole passage may only speak against what it reports."""
    return (
        max(own[0], whole[0] * reported[1]),
        max(own[1], whole[1] * reported[0]),
    )
