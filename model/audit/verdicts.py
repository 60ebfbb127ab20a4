"""The ways in which a draft can state a verdict, and whether a stated one is the article's."""

import re
from dataclasses import dataclass

from model.particulars import fold, words
from model.ratings import short_rating
from model.records import FactCheck, Finding, Verdict

T, MT, MIX, MF, F, UNPROVEN = (
    Verdict.TRUE,
    Verdict.MOSTLY_TRUE,
    Verdict.MIXED,
    Verdict.MOSTLY_FALSE,
    Verdict.FALSE,
    Verdict.UNPROVEN,
)

_TRUE = (
    r"(?:true|correct|accurate|right|legit(?:imate)?|real|genuine|authentic|factual|spot on|checks? out"
    r"|happen(?:ed)?"
    r"|(?:holds?|held|stands?|adds?|stacks?) up(?: to scrutiny)?|holds$|holds? water|match(?:es)? the (?:facts"
    r"|evidence|data)"
    r"|(?:supports?|backs?|bears?) (?:this|that|it|the claim)(?: up| out)?|(?:supported|backed up"
    r"|borne out) by)"
)
_FALSE = (
    r"(?:false|untrue|wrong|incorrect|inaccurate|fake(?: news)?|hoax|myth|bogus|debunk(?:ed|s)?|made up"
    r"|fabricat(?:ed|ion)|nonsense|fiction|mistaken|misinformation|misconception|urban legend|falsehood"
    r"|hogwash|bunk|disproven?d?|refuted|busted)"
)
_WHOLLY = r"(?:completely|totally|entirely|wholly|absolutely|utterly|100|flat out|fully|perfectly|pure)"
_MOSTLY = r"(?:mostly|largely|mainly|broadly|basically|essentially|generally|substantially|roughly|about)"
_PARTLY = r"(?:only )?(?:partly|partially|half|somewhat|sort of|kind of|in part|technically)"
_NOT = r"(?:not|never)(?: (?:actually|really|even|at all|been|appear to|seem to|look|be|a))*"
_PROVEN = r"(?:proven|proved|verified|confirmed|substantiated|verify|confirm)"

# The first pattern that matches at a position wins. Its first verdict is the one that the words name.
_PHRASES: list[tuple[str, tuple[Verdict, ...]]] = [
    (
        rf"(?:part|some|half) of (?:this|that|it) (?:is )?{_TRUE}|(?:but )?not all$|part is not$",
        (MIX, MF, MT),
    ),
    (rf"most of (?:this|that|it) (?:is|does) not {_TRUE}", (MF,)),
    (rf"(?:none of (?:this|that|it)|nothing about (?:this|that|it)) (?:is )?{_TRUE}", (F,)),
    (rf"not (?:quite|exactly)(?: {_TRUE})?|not really$", (MIX, MF, F, MT)),
    (rf"not (?:{_WHOLLY}|all|strictly) {_TRUE}", (MIX, MF, MT)),
    (rf"{_MOSTLY} (?:{_FALSE}|not {_TRUE})|barely true", (MF,)),
    (rf"{_MOSTLY} {_TRUE}|(?:in the (?:right )?ballpark)|^(?:pretty |very )?close$", (MT, T)),
    (rf"{_PARTLY} (?:{_TRUE}|{_FALSE})|half truth|yes and no", (MIX,)),
    (
        r"(?:mix|mixture)(?: of (?:true and false|truth and \w+|fact and fiction))?|mixed(?: bag| picture)?",
        (MIX,),
    ),
    (rf"{_WHOLLY} {_FALSE}|no truth|{_NOT} happen(?:ed)?|pants on fire", (F,)),
    (rf"{_WHOLLY} {_TRUE}", (T,)),
    (
        rf"(?:not|never)(?: yet| been| be| able to)* {_PROVEN}|unable to {_PROVEN}|un(?:proven|verified"
        rf"|confirmed)",
        (UNPROVEN,),
    ),
    (
        r"(?:no|not any|zero) (?:\w+ )?(?:evidence|proof|basis)(?: (?:to|that) (?:supports?|backs?))?"
        r"(?: (?:this|that|it) (?:up|happened|is true))?|unfounded|baseless|unsubstantiated|unsupported",
        (UNPROVEN, F, MF),
    ),
    (
        r"(?:tells?|paints?) a different (?:story|picture)|(?:says?|shows?|suggests?) otherwise"
        r"|(?:contradicts?|disagrees?)",
        (F, MF),
    ),
    (
        rf"{_NOT} {_TRUE}|not (?:so$|the case|what happened|what (?:s?he|they|the \w+) (?:said|says?|shows?))"
        rf"|^(?:no|nope|nah)$",
        (F, MF),
    ),
    (
        r"do not (?:believe|trust|share|spread|fall for|be fooled)(?! everything)",
        (F, MF, MIX, UNPROVEN, Verdict.UNRATED),
    ),
    (
        r"(?:(?:i|we) (?:believe|agree with)|please share|(?:shows?|proves?|confirms?)) (?:this|that|it)$",
        (T, MT),
    ),
    (r"misleading|(?:taken )?out of context", (MF, MIX, F)),
    (r"exaggerat(?:ed|ion)|overstated|a stretch|an oversimplification", (MF, MIX)),
    (
        r"(?:needs?|missing|lacks?|leaves out) (?:some |a bit of |more |important |key )*context"
        r"|more to (?:the|this) story|(?:more )?(?:complicated|nuanced)|not (?:that|so) simple"
        r"|(?:not(?: tell)?|only (?:tells )?(?:part|half) of) the (?:whole |full )?(?:story|picture)"
        r"|(?:some|an element of|a grain of|a kernel of) truth",
        (MIX, MF, MT),
    ),
    (_FALSE, (F, MF)),
    (rf"{_TRUE}|confirmed|verified|^(?:yes|yep|yup)$", (T, MT)),
]
PHRASE = re.compile("|".join(rf"\b(?P<p{n}>{pattern})\b" for n, (pattern, _) in enumerate(_PHRASES)))
"""A verdict in lower-case words without punctuation."""
_RATES = re.compile(r"\b(?:rat(?:e[sd]?|ing)|rul(?:e[sd]|ing)|verdict|label(?:l?ed|s)?|gave|gives|marked)\b")
_ELLIPSIS = re.compile(
    r"(?:no |yes |but )?(?:he|she|it|they|there) (?:really )?(?:did|does|do|is|are|was|were|has|have|will)"
    r"(?P<no> not)?"
)


@dataclass(frozen=True)
class Stated:
    """A verdict as a draft words it."""

    words: str
    fits: tuple[Verdict, ...]
    """The verdicts for which the words are fair, the one that they name first."""
    as_rating: bool = False
    """Given as the publisher's rating, and not as the writer's own summary."""


def take_verdicts(clause: str, article: FactCheck) -> tuple[list[Stated], list[str]]:
    """The verdicts worded in a clause, and the words that are left."""
    text = " ".join(words(clause))
    if short := _ELLIPSIS.fullmatch(text):
        denies = bool(short["no"]) != bool(re.search(r"\b(?:not|never|no)\b", fold(article.claim)))
        return [Stated(text, (F, MF) if denies else (T, MT))], []
    found, as_rating = [], bool(_RATES.search(text))
    rating = " ".join(words(short_rating(article.rating)))
    own = re.search(rf"\b{re.escape(rating)}\b", text) if rating else None
    # "False" is not the publisher's rating where it ends "mostly false" or "not false".
    if own and not any(
        match.start() < own.end() and match.end() > own.start() and len(match[0]) > len(rating)
        for match in PHRASE.finditer(text)
    ):
        found.append(Stated(rating, (article.verdict,)))
        text = f"{text[: own.start()]} {text[own.end() :]}".strip()
    for match in PHRASE.finditer(text):
        found.append(Stated(match[0], _PHRASES[int(str(match.lastgroup)[1:])][1], as_rating))
    rest = PHRASE.sub(" ", text).split()
    # One word may stand for a longer rating: "satire" for "Originated as Satire".
    for word in [
        word for word in rest if len(word) > 3 and word in rating.split()[:3] and word not in _PLAIN
    ]:
        if len(rating.split()) <= 3:
            found.append(Stated(word, (article.verdict,)))
            rest.remove(word)
    return found, rest


_PLAIN = ("mostly", "half", "partly", "pants", "fire", "context")


def wrong_verdict(stated: Stated, sentence: str, article: FactCheck) -> Finding | None:
    """A finding unless the stated verdict is fair to the article's."""
    verdict = article.verdict
    rating = short_rating(article.rating)
    fair = stated.fits[:1] if stated.as_rating and stated.words in ("true", "false") else stated.fits
    if stated.as_rating and stated.fits[0] is MT:
        fair = (MT,)
    borrowed = stated.words == "pants on fire" and "pants" not in article.rating.lower()
    if verdict in fair and not borrowed:
        return None
    if verdict is Verdict.UNRATED:
        message = f"The draft says “{stated.words}”, but the article gives no such rating."
        return Finding(kind="verdict", status="review", message=message, sentence=sentence)
    near = verdict.side in {fit.side for fit in stated.fits}
    return Finding(
        kind="verdict",
        status="review" if near else "contradicted",
        message=f"The draft says “{stated.words}”, but the article's verdict is {rating or verdict.value}.",
        sentence=sentence,
    )


def rating_line(article: FactCheck) -> str:
    """What backs a statement of the verdict."""
    rating = article.rating.strip() or article.verdict.value
    return f"{article.claim or article.title} (Rating: {rating})".strip()
