"""From a publisher's rating to our verdict. A rating that isn't understood is `unrated`, never a guess."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache
from types import MappingProxyType

from model import rating_words
from model.records import Verdict
from model.text import squeeze

LONGEST_RATING = 2000
"""Characters read of a rating. Some publishers write a paragraph, which starts with the verdict."""


def _fold(text: str) -> str:
    """The letters and digits of a text in lower case, without Latin accents, as single-spaced words."""
    bare = re.sub("[\u0300-\u036f\u200d]", "", unicodedata.normalize("NFKD", text.casefold()))
    return squeeze("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in bare.replace("ı", "i")))


def _listed(words: str) -> list[str]:
    return [_fold(word) for word in words.split(",")]


def _any_of(words: str) -> str:
    return "|".join(sorted(_listed(words), key=len, reverse=True))


_KNOWN = {word: verdict for verdict, words in rating_words.WORDS.items() for word in _listed(words)}
_GRADED = re.compile(
    rf"(?:(?:{_any_of(rating_words.WHOLLY)}) |(?P<mostly>{_any_of(rating_words.MOSTLY)}) ?"
    rf"|(?P<partly>{_any_of(rating_words.PARTLY)}) ?|(?P<no>not) )(?P<rest>.+)"
)
_OF_A_THING = re.compile(rf"(.+) (?:{_any_of(rating_words.THINGS)})|(?:facebook|email|online) (scams?)")
_LABEL = re.compile(
    r"^(?:(?:our |the |final |\w+(?= score))? ?(?:rating|verdict|ruling|determination|conclusion|score|status"
    r"|result|veredicto|calificación|veredito|үкім)\s*[:：]\s*|\d+ (?=\[))",
    re.IGNORECASE,
)
_NO_RATING = re.compile(r"why is there not a rating|(?:none|null|nan|n/?a|-+)$", re.IGNORECASE)
_WE_RATE = re.compile(
    r"\b(?:(?:we|politifact) (?:\w+ ){0,2}(?:rate|rates|rule)|(?:claim|statement|post) rates"
    r"|our (?:rating|ruling|verdict) is)\b(?!-)",
    re.IGNORECASE,
)
_UNREAL = re.compile(r"\b(?:not|cannot|never|would|could|might|if|when|how|why|often|usually)\b|n['’]t", re.I)
_GOES_ON = re.compile(r", | (?:because|but|since) ")
_DOUBT = re.compile(r"\b(?:True|False|TRUE|FALSE|neither|nor)\b|\b(?:not|than|from|or|hardly|scarcely)\n")
_IT_IS = re.compile(
    r"(?:this|that|it|(?:the|this|that|these|\w+['’]s) (?:claim|statement|post|story)s?)"
    r"(?: is| are| was|['’]s|(?= lacks| needs| requires)) (.+)",
    re.IGNORECASE,
)
_STOP = re.compile(r"[.:;。।](?:\s+|$)|\s[-–—]\s")
_JOINT = re.compile(r"[!,&/+()|…]|\s(?:and|y|e|et|und|и)\s|(?=\bbut\b)", re.IGNORECASE)
_CAVEAT = re.compile(
    r"\b(?:but|however|although|though|except|if|sort of|pero|mas|mais|aber)\b", re.IGNORECASE
)
_SLUGS = {"pants fire": "Pants on Fire", "barely true": "Barely True"}


def _phrase(words: str, depth: int = 4) -> Verdict | None:
    """The verdict of folded words that are a rating and nothing more."""
    if words in _KNOWN or not depth:
        return _KNOWN.get(words)
    if graded := _GRADED.fullmatch(words):
        if graded["no"]:
            # "Not false" and "not entirely true" take no side.
            if _KNOWN.get(graded["rest"]) is Verdict.TRUE:
                return Verdict.FALSE
            return Verdict.MIXED if _phrase(graded["rest"], depth - 1) is Verdict.TRUE else None
        if verdict := _phrase(graded["rest"], depth - 1):
            if graded["partly"] and verdict.side != "unsure":
                return Verdict.MIXED
            if graded["mostly"] and verdict.side != "unsure":
                return Verdict.MOSTLY_TRUE if verdict.side == "true" else Verdict.MOSTLY_FALSE
            return verdict
    # A "real photo" may still carry a false caption.
    if (thing := _OF_A_THING.fullmatch(words)) and not words.startswith(("real ", "genuine ", "authentic ")):
        return _phrase(thing[1] or thing[2], depth - 1)
    return None


def _together(verdicts: Iterable[Verdict]) -> Verdict:
    """The verdict of a rating in several parts, such as "Truth! & Fiction!"."""
    found = set(verdicts)
    sides = {verdict.side for verdict in found}
    if len(found) == 1:
        return found.pop()
    if sides == {"true"}:
        return Verdict.MOSTLY_TRUE
    return Verdict.MIXED if "true" in sides or "false" not in sides else Verdict.MOSTLY_FALSE


def tidy_rating(rating: str) -> str:
    """The rating without the label around it: "Rating: False About this rating" is "False"."""
    text = _LABEL.sub("", squeeze(rating[:LONGEST_RATING]))
    text = re.sub(r"\s*about this rating$", "", text, flags=re.IGNORECASE)
    return "" if _NO_RATING.match(text) else text


def stated_rating(sentence: str) -> str:
    """The rating in a sentence such as "We rate this claim Mostly False.", or nothing."""
    if not (start := _WE_RATE.search(sentence)):
        return ""
    clause = re.split(r"[,;:—–]|--|\bso\b", sentence[: start.end()])[-1]
    if _UNREAL.search(clause) or re.match(r"\W*(?:if|when|had)\b", sentence, re.IGNORECASE):
        return ""
    # Quoted words of some length are the claim, which may itself say "fake" or "true".
    rest = re.sub(r'[“"](?:[^“”" ]+ ){3,}[^“”"]*[”"]', "it", sentence[start.end() : LONGEST_RATING])
    ends = [len(rest), *(stop.start() for stop in _GOES_ON.finditer(rest))]
    for end in ends[:8]:
        words = rest[:end].split()
        for first in range(max(0, len(words) - 5), len(words)):
            rating = " ".join(words[first:]).strip(" .,:\"'“”‘’")
            if words[first].lower() in ("a", "an", "also", "still", "just") or not _phrase(_fold(rating)):
                continue
            if end < len(rest) and not rating[0].isupper():
                break
            others = " ".join(words[:first]) + "\n" + rest[end:]
            return "" if _DOUBT.search(others) else rating
    return ""


@lru_cache(maxsize=4096)
def _read(rating: str) -> tuple[str, Verdict]:
    """The words of a rating that give its verdict, and the verdict."""
    text = tidy_rating(rating)
    head, *more = _STOP.split(text, maxsplit=1)
    explanation = "".join(more)
    if "?" in head or (explanation and _fold(head) in ("fact", "facts", "the facts", "truth", "myth")):
        return text, Verdict.UNRATED
    if _WE_RATE.search(head) and (stated := stated_rating(head) or stated_rating(text)):
        head = stated
    elif said := _IT_IS.fullmatch(head):
        head = said[1]
    if not (verdict := _phrase(_fold(head))):
        parts = [words for part in _JOINT.split(head) if (words := _fold(part))]
        if not parts or not (first := _phrase(parts[0])):
            return text, Verdict.UNRATED
        others = [_phrase(part.removeprefix("but ")) for part in parts[1:]]
        verdict = _together([first, *filter(None, others)])
        if verdict is Verdict.TRUE and not all(others):
            unknown = " ".join(parts[1:]).split()
            denied = any(_KNOWN.get(word, Verdict.TRUE) is not Verdict.TRUE for word in unknown)
            verdict = Verdict.MIXED if denied else Verdict.MOSTLY_TRUE
    elif verdict is Verdict.TRUE and _CAVEAT.match(explanation):
        verdict = Verdict.MOSTLY_TRUE
    return head, verdict


def verdict_of(rating: str, extra: Mapping[str, Verdict] = MappingProxyType({})) -> Verdict:
    """Our verdict for a publisher's rating. `extra` holds the desk's own words, which come first."""
    if extra:
        text = tidy_rating(rating)
        spellings = (_fold(text), _fold(_STOP.split(text)[0]))
        for word, verdict in extra.items():
            if word == text or (_fold(word) and _fold(word) in spellings):
                return verdict
    return _read(rating)[1]


def short_rating(rating: str) -> str:
    """A rating as a reply can quote it: "False" for "False. No such law exists.", and slugs spelled out."""
    words = _read(rating)[0].strip(" .\"'“”‘’[]")
    if re.fullmatch(r"[a-z]+(?:[-_][a-z]+)+", words):
        return _SLUGS.get(_fold(words), _fold(words).title())
    return words
