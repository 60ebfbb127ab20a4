"""Read a text that checks or disputes a statement as a whole.

Its sentence nearest the claim is usually the myth being reported, and the writer's verdict comes later.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from model.credibility.framing import agreement, frame_of
from model.credibility.subject import about_another
from model.particulars import fold, is_negated, quotes, share, stems, words
from model.ratings import stated_rating, verdict_of
from model.reading import REFUTATION, SAYS, SPREADS, Role, Sentence, read
from model.records import FactCheck, Label

_CARRIER = (
    r"(?:posts?|memes?|ad(?:vert\w*|s)?|images?|pictures?|photos?|screenshots?|captions?|videos?|messages?"
    r"|rumou?rs?|leaflets?|flyers?|tweets?|headlines?|blogs?|bloggers?)"
)
_HEARSAY = re.compile(
    rf"\b{_CARRIER}\b[^.]{{0,80}}\b(?:sa(?:ys?|id|ying)|reads?|claim\w*|blam\w+|promis\w+|alleg\w+|quot\w+"
    r"|attribut\w+|appears? to|purport\w*|spread\w*|circulat\w+|shared)\b"
    r"|\b(?:alongside|beside|with|under) the (?:words|caption|quote)\b"
    rf"|\b(?:sa(?:ys|id)|reads?|according to) (?:the|an?|one) (?:[\w.,]+ ){{0,4}}{_CARRIER}\b"
)
_CHECKING = re.compile(
    r"\bwe (?:\w+ )?(?:checked|compared|searched|wondered|(?:decided|wanted) to|looked into|reached out)\b"
    r"|\b\w+'s (?:claim|assertion)\b"
    r"|\bfact[- ]?check|\bour (?:ruling|rating|verdict)\b"
)
_DEBUNKS = re.compile(
    r"(?<!not )(?<!not a )(?<!no )\b(?:false(?:ly)?|fake[ds]?|hoax|bogus|untrue|incorrect|inaccurate|wrong"
    r"|baseless|unfounded|scams?|doctored|photoshopped|composite|made[- ]up(?! of)"
    r"|(?:fabricat|satir|debunk|misread|misquot|misattribut|miscaption)\w*)\b"
    r"|(?:\bnot|n't) (?:true|accurate|correct|real|genuine|the case)\b|\bnever (?:said|happened)\b"
    r"|\bno (?:\w+ )?(?:record|evidence|proof|basis|truth|such)\b"
)
_UNDECIDED = re.compile(
    r"\b(?:unproven|unverified|unconfirmed|inconclusive|unclear|too (?:early|soon)|half[- ](?:true|right)"
    r"|part(?:ly|ially) (?:true|false|right|accurate|correct)|has a point|mixed|mixture)\b"
    r"|(?:\bnot|n't|\byet to) (?:yet |been |be )*(?:establish|verif|confirm|determin|known?\b|clear\b)"
)
_DOUBTS = re.compile(
    r"\b(?:mislead\w*|exaggerat\w*|disput\w+|den(?:y|ie[sd])|out of context|contradict\w*)\b"
)
_REFERS_BACK = re.compile(
    rf"\b(?:claims?|statements?|quotes?|remarks?|story|figure|assertion|allegations?|{_CARRIER})\b"
    r"|^\W*(?:but |however, )?(?:it|that|this)(?: is| was|'s)(?: \w+){1,3}[.,:!]"
)
_QUOTED = re.compile(r'"[^"]*(?:"|$)')
_OPENING = 10
_NEARBY = 4


@dataclass(frozen=True)
class Dispute:
    """What a text that checks a statement holds about a claim."""

    findings: list[str]
    """The writer's own sentences, without reports and quotations."""
    report: str = ""
    """The passage that gives the statement under review, where that resembles the claim."""
    reported: str = ""
    """The same without the words that frame it, where they can be cut."""
    side: Label | None = None
    """The writer's verdict on that statement. None where the findings are left to speak."""
    verdict: str = ""
    """The sentence that gives the verdict."""


def dispute_in(claim: str, parts: Sequence[str]) -> Dispute | None:
    """None for a text that neither checks nor disputes anything, which is read as it stands."""
    if len(parts) < 2:
        return None
    rated = [(part, rating) for part in parts if (rating := stated_rating(part))]
    own = [_own_words(part) for part in parts]
    if not rated:
        if len(parts) == 2 and frame_of(parts[0], parts[1], claim):
            return None  # A report and its comment are one passage.
        hearsay = any(_HEARSAY.search(text) for text in own[:_OPENING]) and not _HEARSAY.search(fold(claim))
        if not hearsay and not any(_CHECKING.search(text) or _objects(text) for text in own):
            return None
    found = read(FactCheck(claim=claim, text="\n".join(_paragraphs(parts)))).sentences
    report = _under_review(claim, found)
    findings = [
        sentence.text
        for sentence in found
        if sentence.role is Role.FINDING and sentence not in report and not _repeats(claim, sentence)
    ]
    if not report:
        return Dispute(findings)
    passage = " ".join(sentence.text for sentence in report)
    frame = frame_of(passage, "", claim)
    whole = frame and share(stems(claim), stems(frame.reported)) >= share(stems(claim), stems(passage))
    side, verdict = _rated(rated) if rated else _commented(claim, found, report[-1].index)
    return Dispute(findings, passage, frame.reported if frame and whole else passage, side, verdict)


def gives_verbatim(claim: str, passage: str) -> bool:
    """The passage holds the claim word for word, or the long quotation that the claim consists of."""
    text = f" {' '.join(words(passage))} "
    forms = [claim, *(quote for quote in quotes(claim) if len(quote) > 0.7 * len(claim))]
    return any(
        f" {' '.join(words(form))} " in text and is_negated(form) == is_negated(claim) for form in forms
    )


def _paragraphs(parts: Sequence[str]) -> list[str]:
    """The sentences, joined where a quotation runs across them."""
    joined: list[str] = []
    for part in parts:
        if joined and fold(joined[-1]).count('"') % 2 and len(joined[-1]) < 600:
            joined[-1] += " " + part
        else:
            joined.append(part)
    return joined


def _own_words(sentence: str) -> str:
    return _QUOTED.sub(" ", fold(sentence))


def _objects(own: str) -> bool:
    """The words call a statement into question, where "no evidence of arson" only tells the news."""
    doubts = _DEBUNKS.search(own) or _UNDECIDED.search(own) or _DOUBTS.search(own)
    return bool(doubts and _REFERS_BACK.search(own))


def _is_hearsay(sentence: Sentence) -> bool:
    own = _own_words(sentence.text)
    return bool(_HEARSAY.search(own) or SPREADS.search(own))


def _repeats(claim: str, sentence: Sentence) -> bool:
    """A quotation or hearsay that doesn't speak against the claim."""
    against = is_negated(sentence.text) != is_negated(claim) or REFUTATION.search(_own_words(sentence.text))
    return not against and (sentence.quoted or _is_hearsay(sentence))


def _under_review(claim: str, found: Sequence[Sentence]) -> list[Sentence]:
    """The report of the claim that opens the text or its ruling. Whoever is cited later is a source."""
    reports: list[Sentence] = []
    for sentence in found[: min(_OPENING, max(2, len(found) // 4))]:
        speaks = SAYS.search(sentence.text) or quotes(sentence.text)
        answers = reports and not (sentence.quoted or quotes(sentence.text) or len(found) > 2 * _OPENING)
        if _is_hearsay(sentence) or (speaks and not answers):
            reports.append(sentence)
    ruling = [sentence for sentence in found if sentence.ruling][1:2]
    reports += [sentence for sentence in ruling if SAYS.search(sentence.text) or _is_hearsay(sentence)]
    # The sentence before may name what the report calls "it" or "these".
    options = [[one] for one in reports] + [[found[one.index - 1], one] for one in reports if one.index]

    def fit(option: list[Sentence]) -> float:
        passage = " ".join(sentence.text for sentence in option)
        covered = share(stems(claim), stems(passage)) + gives_verbatim(claim, passage)
        return covered - 0.15 * (len(option) - 1)

    best = max(options, key=fit, default=[])
    if not best or fit(best) < 0.45:
        return []
    opening = " ".join(sentence.text for sentence in [*found[:_OPENING], *best])
    return [] if about_another(claim, opening, paraphrase=True) else best


def _rated(rated: list[tuple[str, str]]) -> tuple[Label, str]:
    """A text with ratings on different sides checks several statements, so it takes none."""
    sides = {verdict_of(rating).side for _, rating in rated}
    return sides.pop() if len(sides) == 1 else "unsure", rated[-1][0]


def _commented(claim: str, found: Sequence[Sentence], last: int) -> tuple[Label | None, str]:
    """The verdict that the writer's words give, around the report that ends at `last` or in closing."""
    heard = [
        (sentence, own)
        for sentence in found
        if sentence.role is not Role.CORRECTION
        and (-1 <= sentence.index - last <= _NEARBY or sentence.index >= len(found) - _NEARBY)
        and (own := _own_words(sentence.text))
    ]

    def saying(cue: re.Pattern[str]) -> str:
        """The first sentence on the statement with a cue that isn't one of the claim's own words."""
        for sentence, own in heard:
            relevant = _REFERS_BACK.search(own) or share(stems(claim), stems(own)) >= 0.2
            if relevant and any(hit[0] not in fold(claim) for hit in cue.finditer(own)):
                return sentence.text
        return ""

    undecided, debunked = saying(_UNDECIDED), saying(_DEBUNKS)
    agreed = next((one.text for one, own in heard if one.index > last and _agrees(own)), "")
    if undecided or (agreed and (debunked or saying(_DOUBTS))):
        return "unsure", undecided
    return ("false", debunked) if debunked else ("true", agreed) if agreed else (None, "")


def _agrees(own: str) -> bool:
    return len(own.split()) <= 8 and bool(_REFERS_BACK.search(own)) and agreement([own]) > 0
