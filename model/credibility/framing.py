"""Tell a passage that reports a claim ("posts say that ...") from one that makes it.

An entailment model reads a quoted myth as support. So the reported words are cut out and read alone, and
the words around them say whether the writer agrees.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from model.particulars import fold, share, stems

_SAYS = r"(?:sa(?:ys?|id|ying)|reads?|suggest\w*|states?|stating|warn\w*|announc\w+|insist\w*|holds?|has\ it)"
_HEARSAY = (
    r"(?:posts?|memes?|headlines?|captions?|tweets?|e-?mails?|ads?|adverts?|videos?|messages?|blogs?|stor(?:y|ies)"
    r"|legends?|folklore|rumou?rs?|theory|theorists|influencers?|users?|some|many|people|parents|critics"
    r"|activists|campaigners|protesters|sellers|advertisers|proponents|s[ck]eptics)"
)
# Words after which a reported statement begins.
_OPENS = re.compile(
    rf"""\b(?:claim(?:s|ed|ing)?|alleg(?:es?|ed|ing|ations?)|rumou?r(?:s|ed)?|purport\w*|assertions?)\b
           (?:\ (?:are|is|have\ been|has\ been)?\ ?(?:\w+\ ){{0,3}}?that\b|:|(?!\ (?:is|are|was|were|has|have)\b)(?=\ ))
      |\b(?:myths?|hoax|misconception|belief|idea|notion|view|theory|saying|story|legend|tale|suggestions?|fears?
           |speculation|lie|untrue|false|not\ true|not\ the\ case|den(?:y|ie[sd])|heard|wrong\ to\ \w+)\ that\b
      |(?:^|\b(?:false|media|news|online|viral|unconfirmed|the|\w{{3,}}ed)\ )reports\ that\b
      |^\W*(?:myth|misconception|fact[- ]check|false|fake\ news):
      |\b{_HEARSAY}\b(?:\ (?!stud|research|scien|expert|doctor|trial|but\b)\w+){{0,4}}?
           \ (?:{_SAYS}|thinks?|believes?|argues?)\b(?:\ that\b)?
      |\b(?:often|commonly|widely|long|sometimes|always|popularly)\ (?:been\ )?
           (?:said|thought|believed|told|assumed)(?:\ (?:me|us))?(?:\ that\b)?
      |\blikes?\ to\ say(?:\ that\b)?
      |\baccording\ to\ (?:\w+\ ){{0,3}}?{_HEARSAY},
      |\bno\ (?:\w+\ ){{0,2}}(?:evidence|proof|indication)\ (?:to\ \w+\ )?that\b
      |\bwhether\b""",
    re.VERBOSE,
)
# Words that make hearsay of a statement that opens the sentence.
_MARKS_HEARSAY = re.compile(
    rf"\b(?:allegedly|reportedly|supposedly|purportedly|or so (?:the|they|we|it)|we are (?:\w+ )?told"
    rf"|according to (?:\w+ ){{0,3}}?{_HEARSAY}\b|(?:reads?|says?|claims?) (?:the|a|an|one) (?:\w+ ){{0,2}}{_HEARSAY}\b"
    rf"|{_HEARSAY} (?:{_SAYS}|claim(?:s|ed)?)\W*$)"
)
_WRONG = (
    r"(?:false(?:ly)?|fake[ds]?|forge(?:d|ry)|untrue|wrong(?:ly)?|incorrect(?:ly)?|inaccurate"
    r"|mistaken(?:ly)?|misleading|bogus|baseless|unfounded|unproven|groundless|unsupported|unsubstantiated"
    r"|nonsense|myths?|hoax(?:es)?|lie|scam|satire|fiction"
    r"|misconceptions?|misinformation|fabricat\w+|made[- ]up|urban\ legend|wives'?\ tale|conspiracy\ theory"
    r"|debunk\w*|disprove[dn]|refute[sd]|contradict(?:s|ed)|discredited|rejected|dismissed|den(?:y|ie[sd])|retracted)"
)
_DENIES = re.compile(
    rf"\b{_WRONG}\b|\bnot (?:\w+ )?(?:true|correct|accurate|so|the case|support\w*|backed"
    r"|h[eo]ld up|stand up|stood up)\b"
    r"|\b(?:no|without|lacks?|little|scant|insufficient) (?:\w+ ){0,2}"
    r"(?:evidence|basis|proof|truth|support|such|link|connection|merit)\b"
    r"|^\W*(?:no|nope)\b[.,!:]|\b(?:it|they|he|she) (?:do|does|did|is|are|was|were|can|will|has|have) not[.!]"
)
_BORNE_OUT = (
    r"(?:true|correct|accurate|confirm(?:s|ed|ing)?|verified|support(?:s|ed|ing)?|prove[sdn]?|established"
    r"|backed|borne out|holds up)"
)
_AGREES = re.compile(
    rf"\b{_BORNE_OUT}\b|\bright[.,:]|^\W*yes\b|\bno(?:t an?)? (?:myth|hoax)\b"
    r"|\b(?:it|they) (?:does|do|did|is|are|can)[.!]"
)
_NOT_WRONG = re.compile(rf"\bno(?:t| longer)?(?: just)?(?: an?)? {_WRONG}\b")
_NOT_AGREED = re.compile(
    rf"\b(?:if|whether|not?|nothing|never|yet to|fail\w* to|tr\w+ to)\b(?: \w+){{0,3}} {_BORNE_OUT}"
)
# Where a reported statement ends: at punctuation, a contrast, or the verdict on it.
_CLOSES = re.compile(
    rf"""[;:"?!]|\ -+\ |\.$|,?\ (?:but|however|although|though|yet)\b|,\ (?:which|or\ so|and)\b
      |\ (?:is|are|was|were|has|have|had|as|remains?|turn(?:s|ed)\ out)
         \ (?:(?!(?:is|are|was|were|has|have)\ )\w+\ ){{0,5}}?
         (?:{_WRONG}|true|correct|accurate|confirmed|supported|established|basis|evidence)\b
      |\ and\ (?:found|concluded)\b""",
    re.VERBOSE,
)
# A sentence that is only a verdict on the one before, such as "That is false."
_VERDICT_LINE = re.compile(
    rf"\W*(?:(?:but |however, )?(?:th(?:is|at)(?: claim| statement)? (?:is|was)|(?:our )?(?:rating|verdict):) "
    rf"(?:\w+ ){{0,2}})?(?:{_WRONG}|not true)\b\s*(?:[.,:;!]|$)"
)
_ASKS = re.compile(r"^\W*(?:(?:do|does|did)\b|is it true that)?")


@dataclass(frozen=True)
class Frame:
    """A sentence that reports a statement, in lower case."""

    reported: str
    before: str
    after: str


def frame_of(sentence: str, following: str, claim: str) -> Frame | None:
    """The part of the sentence that reports the claim or its opposite; None if it speaks for itself."""
    text, wanted = fold(sentence), stems(claim)
    if _OPENS.search(fold(claim)) and share(stems(sentence), wanted) > 0.7:
        return None  # The claim is itself about what someone said.
    frames = [Frame(text[start:end], text[:start], text[end:]) for start, end in _spans(text, claim)]
    if not frames and _VERDICT_LINE.match(fold(following)) and share(stems(sentence), wanted) > 0.7:
        frames = [Frame(text, "", "")]
    best = max(frames, key=lambda frame: share(wanted, stems(frame.reported)), default=None)
    if best is None or share(wanted, stems(best.reported)) < 0.5:
        return None
    return Frame(best.reported.strip(" ,.\"'"), best.before, best.after)


def _spans(text: str, claim: str) -> Iterator[tuple[int, int]]:
    def until_close(start: int) -> tuple[int, int]:
        start += len(text[start:]) - len(text[start:].lstrip(' "'))
        for close in _CLOSES.finditer(text, start):
            if close[0].strip() not in fold(claim) or len(close[0]) == 1:
                return start, close.start()
        return start, len(text)

    for opening in _OPENS.finditer(text):
        yield until_close(opening.end())
    if text.rstrip("\"' ").endswith("?") and (asking := _ASKS.match(text)):
        yield asking.end(), len(text) - 1
    if _MARKS_HEARSAY.search(text) and not _MARKS_HEARSAY.search(fold(claim)):
        yield until_close(0)
    for quote in re.finditer(r'"([^"]+)"(?= (?:is|was)\b)', text):
        yield quote.span(1)


def reports_something(sentence: str) -> bool:
    return bool(_OPENS.search(fold(sentence)))


def denies(text: str) -> bool:
    """The text calls something false or unproven."""
    return bool(_DENIES.search(_NOT_WRONG.sub("", fold(text))))


def agreement(comment: list[str]) -> int:
    """Whether the words around a reported statement call it true (1), false (-1) or neither (0)."""
    for part in map(fold, comment):
        if denies(part):
            return -1
        if _AGREES.search(_NOT_AGREED.sub("", part)):
            return 1
    return 0
