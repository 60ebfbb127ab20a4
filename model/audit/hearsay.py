"""Tells what an article asserts from what it only repeats.

An entailment model reads "posts claim that X" and "she never said 'X'" as saying X, and a fact-check quotes
its myth word for word, so such spans are found and cut out before they can back anything.
"""

import re
from collections.abc import Iterator

from model.particulars import denied, is_negated, plain, proper_names, share, stems
from model.reading import REFUTATION

_END = r"(?=;|, (?:but|however|though|although)\b| - |(?<![A-Z])(?<![JDM]r)\.(?: |$)|$)"
_CARRIERS = (
    r"(?:users?|posts?|memes?|stor(?:y|ies)|screenshots?|captions?|headlines?|e-?mails?|blog\w*|tweets?|ads?)"
)
_OPENERS = (
    r"claim(?:ed|ing)|(?<!the )(?<!these )(?<!'s )claims(?! (?:are|were|have|about|of|for))"
    rf"|(?:{_CARRIERS}|videos|people|some|they|others) claim",
    r"(?:claim|rumou?r|myth|hoax|assertion|theory|allegation|impression|idea|notion|suggestion|implication)s?"
    r"(?: [\w,]+){0,7}? (?:that|saying)|rumou?rs? (?:of|about)|rumou?red",
    r"alleg(?:e[sd]?|edly|ing)|purport\w+|supposed(?:ly)?(?! to)|assert(?:s|ed|ing)|insist\w+|accus(?:e[sd]|ing)",
    r"so far as to \w+",
    r"as [^,]{3,50} (?:sees|tells|puts|would have) it|in [^,]{3,30} (?:view|telling|opinion)",
    r"attributed (?:his|her|their)|believed|posit(?:s|ed|ing)|falsely \w+|whether|if [^,.]{3,60} (?:had|were|truly"
    r"|really)",
    rf"according to (?:\w+ ){{0,3}}{_CARRIERS}",
    rf"(?:{_CARRIERS}|news has|websites?)\W+(?:\S+ ){{0,6}}(?:sa(?:ys?|id|ying)|reads?|wrote|stat(?:es|ed|ing))",
    r"no (?:\w+ ){0,2}(?:evidence|proof|record|indication|sign|truth|reports?)",
    r"(?:not|\w+n't|never) (?:\w+ )?(?:say|said|write|wrote|show|mean|true)",
)
_REPEATS = re.compile(rf"\b(?:{'|'.join(_OPENERS)})\b(?P<what>.*?){_END}", re.IGNORECASE)
_DISOWNED = re.compile(
    r"^(?P<what>.+) (?:is|are|was|were) (?:\w+ )?(?:fake|false|satire|a hoax|fabricated)\W*$", re.I
)
_QUESTION = re.compile(r"^(?P<what>.+)\?\W*$")
_QUOTED = re.compile(r"(?<![^\s(])(?:\"|'(?=\w))(?P<what>[^\"]+?)(?:\"|'(?!\w)|$)")
_WITNESS = re.compile(
    r"\b(?:found|concluded|according to|report|stud(?:y|ies)|professor|expert|research)", re.I
)
_CARRIER = re.compile(
    rf"\b(?:{_CARRIERS}|website|site|channel|page|titled|posted|read|describes itself)\b", re.I
)


def _spans(passage: str) -> Iterator[tuple[int, int]]:
    for pattern in (_REPEATS, _DISOWNED, _QUESTION):
        yield from (found.span("what") for found in pattern.finditer(passage))
    # An expert's or a report's words count as evidence. Anyone else's need their speaker named.
    frame = _QUOTED.sub(" ", passage)
    if _CARRIER.search(frame) or not _WITNESS.search(frame):
        yield from (found.span("what") for found in _QUOTED.finditer(passage) if found[0].count(" ") > 3)


def repeated(passage: str) -> list[str]:
    """The parts of a passage that it doesn't vouch for."""
    passage = plain(passage)
    return [passage[start:end] for start, end in _spans(passage)]


def asserted(passage: str) -> str:
    """The passage with "something" in place of each part that it doesn't vouch for."""
    passage = plain(passage)
    kept = list(passage)
    for start, end in _spans(passage):
        kept[start:end] = "\0" * (end - start)
    return re.sub("\0+", " something ", "".join(kept))


def echoes(fact: str, text: str, least: float) -> bool:
    """Whether a fact is largely made of a text's words, without denying or refuting it. Names don't count."""
    wanted = stems(fact) - stems(" ".join(proper_names(fact))) or stems(fact)
    if (is_negated(fact) and not denied(text) & wanted) or (
        REFUTATION.search(fact) and not REFUTATION.search(text)
    ):
        return False
    return share(wanted, stems(text)) >= least
