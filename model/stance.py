"""What a post does with a rated claim, and whether it is about that claim at all."""

import html
import re
from functools import lru_cache
from math import isclose

from model.particulars import (
    FUNCTION_WORDS,
    MONTHS,
    WEEKDAYS,
    denied,
    fold,
    has_name,
    is_negated,
    ordinary_words,
    plain,
    proper_names,
    quantities,
    share,
    stem,
    stems,
    words,
)
from model.pretrained import CONTRADICTION, ENTAILMENT, embed, entail
from model.reading import REFUTATION, Reading, read, tidy
from model.records import FactCheck, Stance
from model.text import is_english, prose, sentences, squeeze

_LONGEST_POST = 3000
_LACKS = "The claim names {}, and the post doesn't. It may be about someone or something else."
_DEBUNKS = re.compile(
    r"\b(?:false(?:ly)?|fake|hoax|myth|debunk\w*|untrue|not (?:true|real|correct)|no evidence|bogus|lie[sd]?"
    r"|lying|made[- ]up|fabricated|doctored|photoshopped|satire|misinformation|wrong|nonsense|baseless)\b"
)
_DISMISSES = re.compile(
    r"\b(?:(?:claims?|story|rumou?rs?|meme|quote|idea|this|that|which)\b[^.!?]{0,160}?\b(?:is|was|are|been)"
    r" (?:\w+ ){0,2}(?:false|fake(?! news media)|hoax|myth|debunked|untrue|not true|bogus|lie|made[- ]up"
    r"|fabricated"
    r"|nonsense|satire|baseless)|(?:falsely|wrongly) (?:claim|sa)\w+|(?:not true|a myth|a lie|false"
    r"|no evidence) that"
    r"|stop (?:sharing|spreading|saying|claiming|repeating)|(?:false|fake|bogus|debunked) (?:claim|rumou?r"
    r"|quote)s?)\b"
    r"|(?:^|[.!?\"] )\W*(?:false|fake|debunked|myth|hoax|not true|wrong|nope|nonsense)\s*(?:[:.!]|$)"
)
_DISTANCES = re.compile(
    r"\b(?:claim(?:s|ed|ing)?|rumou?rs?|supposedly|allegedly|fact[- ]?check\w*|imagine|what if|lol|lmao)\b"
)
_HEADLINE_DENIES = re.compile(
    r"(?:No, )?(?:(?P<who>[^:—]+?) (?P<verb>did|does|do|is|are|was|were|has|have)(?:n't| not) "
    r"|No (?:evidence|proof) (?:that )?|.*\b(?:[Cc]laim|[Rr]umou?r)s? (?:that"
    r"|claiming) |Rumou?r )(?P<what>[^—]+?)(?: —.*|, nor .*| (?:is|are|originated as) \w+)?"
)
_RELAYS = re.compile(
    r"\b(?:(?:keeps?|kept|still|are|is|been) (?:saying|telling|sharing|posting|claiming|insisting|repeating|spreading)"
    r"|(?:people|some|they|folks|everyone|my \w+|someone|somebody|posts?|ads?) (?:\w+ )?(?:says?|said|thinks?|believes?"
    r"|insists?|swears?|reckons?|told me|sent me)|(?:story|meme|post|thing|idea|theory|nonsense) (?:about|that|saying)"
    r"|going (?:a)?round|doing the rounds|apparently|i (?:heard|hear|read|saw)|heard that|word is|you may have"
    r"|calls? out|distort\w+|smear\w*|den(?:y|ies|ied))\b"
)
_TAKES_BACK = re.compile(
    r"(?:^|[.!?,:;-] ?|\b(?:but|and|well) )(?:(?:it|he|she|they|that|this|there|we) (?:\w+ )?"
    r"(?:is|are|was|were|did|does|do|has|have|will) not\W*(?:$|[.!,;-]|true|happen|real)|nope\b|no\W*(?:$|[.!])"
    r"|wrong\W*$"
    r"|(?:(?:it|that|this) )?never happened|(?:it|that|this) (?:is|was) (?:\w+ ){0,2}(?:scam|hoax|fake|lie|myth|rubbish"
    r"|nonsense|false|untrue|bs|satire|joke|ai\b|deepfake|staged|skit|parody|edited|doctored|photoshop"
    r"|made[- ]up|debunked|fabricated|invented)|(?:total|complete|utter|pure) (?:rubbish|nonsense|fiction|bs)"
    r"|do not (?:fall for|believe|share) (?:it|this|that))"
)
_OPENS_QUESTION = re.compile(
    r"\W*(?:(?:wait|so|hey|but)\W+)?(?:is|are|was|were|did(?! you know)|does|do(?! you know)|has|have|can"
    r"|will)\b"
)
_ASKS = re.compile(
    r"\b(?:is (?:this|that|it) (?:\w+ )?(?:true|real|legit|fake|accurate)|true or false|any truth|(?:can"
    r"|could) (?:someone|anyone|you) (?:please )?(?:confirm|verify|check|fact))\b"
)
_JOKES = re.compile(r"(?:^|\s)/s\b|\b(?:jk|just kidding|yeah,? right)\b|#(?:satire|sarcasm|parody|joke)\b")


@lru_cache(maxsize=256)
def statement(article: FactCheck) -> str:
    """The rated claim as a plain sentence, or nothing where it can't be told."""
    # That package imports this module.
    from model.drafting.claims import namings, stated_claim
    from model.drafting.naming import Form

    text, title = stated_claim(article), plain(tidy(article.title))
    if not text and (article.verdict.side == "true" or title.endswith("?")):
        text = title
    elif not text and article.verdict.side == "false" and (denied := _HEADLINE_DENIES.fullmatch(title)):
        text = " ".join(filter(None, denied.groups()))
    elif not text:
        text = next((naming.text for naming in namings(article) if naming.form is Form.CLAUSE), "")
    return re.sub(r"^(?:Says?|Yes,) (?:that )?|[\"“”]", "", text).strip().rstrip("?")


def post_stance(post: str, article: FactCheck) -> Stance:
    """`ASSERTS` only when the post plainly says what the claim says."""
    return _stance(_own_words(post), statement(article))


def _own_words(post: str) -> str:
    """The post without links and handles, and with "#MoonLanding" as "Moon Landing"."""
    text = "\n".join(prose(line) for line in html.unescape(post[:_LONGEST_POST]).splitlines())
    return re.sub(r"#(\w+)", lambda tag: "#" + re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", tag[1]), text).strip()


@lru_cache(maxsize=1024)
def _stance(post: str, claim: str) -> Stance:
    text, wanted = fold(post), stems(claim)
    if not stems(post) or not is_english(post):
        return Stance.UNCLEAR
    if _JOKES.search(text):
        return Stance.JOKES
    if _ASKS.search(text):
        return Stance.ASKS
    parts = sentences(post)
    nearest = max(parts, key=lambda sentence: share(wanted, stems(sentence)))
    if re.search(r"\?\W*$", nearest) and _OPENS_QUESTION.match(fold(nearest)):
        return Stance.ASKS
    if not wanted:
        return Stance.DENIES if _DISMISSES.search(text) else Stance.UNCLEAR
    overlap = share(wanted, stems(post))
    if overlap < 0.2:
        return Stance.UNCLEAR
    relays = bool(_RELAYS.search(text) and not _RELAYS.search(fold(claim)))
    others = " ".join(fold(part) for part in parts if part != nearest)
    if (
        overlap >= 0.4
        and is_negated(nearest) == is_negated(claim)
        and _TAKES_BACK.search(text)
        and not _TAKES_BACK.search(fold(claim))
    ):
        return Stance.DENIES
    debunks = bool(set(_DEBUNKS.findall(text)) - set(_DEBUNKS.findall(fold(claim))))
    flipped = is_negated(nearest) != is_negated(claim)
    if (
        (debunks or "stop " in text)
        and not flipped
        and _DISMISSES.search(text)
        and share(wanted, stems(nearest)) >= 0.4
    ):
        return Stance.DENIES
    if flipped and not is_negated(claim) and share(wanted, denied(nearest)) >= 0.4 and "?" not in nearest:
        return Stance.DENIES
    # What follows a statement may take it back in too many ways to list.
    wavers = relays or is_negated(others) or "?" in others or bool(REFUTATION.search(others))
    doubts = (
        wavers
        or debunks
        or bool(_DISTANCES.search(text) and not _DISTANCES.search(fold(claim)))
        or "?" in nearest
    )
    if share(wanted, stems(nearest)) >= 0.8 and not doubts and not flipped:
        return Stance.ASSERTS
    if doubts and not debunks and not flipped:
        return Stance.UNCLEAR
    scores = _scores(post, claim)
    if scores[CONTRADICTION] > 0.8 and (
        debunks or (flipped and (is_negated(nearest) or len(sentences(claim)) == 1))
    ):
        return Stance.DENIES
    return Stance.ASSERTS if scores[ENTAILMENT] > 0.6 and not doubts else Stance.UNCLEAR


@lru_cache(maxsize=1024)
def _scores(post: str, claim: str) -> list[float]:
    return [float(score) for score in entail([(squeeze(post), claim)], max_tokens=160)[0]]


def raises_claim(post: str, article: FactCheck) -> bool:
    """Whether the post asserts or asks about this very claim, so that a verdict alone answers it."""
    text, claim = _own_words(post), statement(article)
    shortened = stems(text) <= stems(claim) and share(stems(claim), stems(text)) >= 0.5
    if shortened and is_negated(text) == is_negated(claim):
        return True
    if not claim or _stance(text, claim) not in (Stance.ASSERTS, Stance.ASKS):
        return False
    return stems(claim) <= stems(text) or _scores(text, claim)[ENTAILMENT] > 0.6


@lru_cache(maxsize=1024)
def mismatch(post: str, article: FactCheck) -> str:
    """A line saying that the post is about another person, year, figure or event; empty when it fits."""
    post, reading = _own_words(post), read(article)
    claim = statement(article) or reading.claim
    topic = f"{article.claim} {article.title} {claim}"
    known = " ".join([topic, *(sentence.text for sentence in reading.sentences)])
    if not stems(post):
        return (
            "The post has no words of its own. Look at its picture or link to see that it makes this claim."
        )
    nearest = max(sentences(post), key=lambda sentence: share(stems(claim), stems(sentence)))
    nearest = re.sub(r"(?<=\w)\W*(?: #\w+(?: [A-Z\d]\w*)*)+\W*$", "", nearest)
    return (
        _other_year(nearest, claim, known, article)
        or _other_name(post, nearest, claim, topic, known)
        or ("" if article.claim else _other_name(post, nearest, tidy(article.title), topic, known))
        or _other_figure(post, nearest, claim, known)
        or (
            ""
            if _same_subject(post, claim, known, reading)
            else "The post doesn't seem to be about this claim."
        )
        or _other_event(post, nearest, statement(article))
    )


def _other_figure(post: str, sentence: str, claim: str, known: str) -> str:
    """Finds a post that has none of the claim's figures, and another of the same kind."""

    def figures(text: str) -> list[tuple[float, str]]:
        return [
            (each.value, each.unit) for each in quantities(text) if each.unit != "year" and each.value > 1
        ]

    claimed = figures(claim)
    if any(isclose(own, theirs, rel_tol=0.1) for own, _ in figures(post) for theirs, _ in claimed):
        return ""
    for own, unit in figures(sentence):
        for theirs in (value for value, kind in claimed if kind == unit):
            if (own, unit) not in figures(known) or share(stems(claim), stems(sentence)) >= 0.5:
                return f"The post's figure is {own:,.15g}, and the claim's {theirs:,.15g}."
    return ""


def _other_event(post: str, sentence: str, claim: str) -> str:
    """Finds a post that puts its own words in the place of the claim's, and can't be true along with it."""
    swapped = stems(claim) - stems(post) and stems(sentence) - stems(claim)
    if not swapped or _stance(post, claim) not in (Stance.ASSERTS, Stance.UNCLEAR):
        return ""
    if _scores(post, claim)[CONTRADICTION] > 0.8:
        return (
            "The post says something other than the claim. It may be about another event, or deny this one."
        )
    return ""


def _years(text: str) -> set[int]:
    return {int(number.value) for number in quantities(text) if number.unit == "year"}


def _other_year(sentence: str, claim: str, known: str, article: FactCheck) -> str:
    given, claimed = _years(sentence), _years(claim)
    if given and claimed and not given & claimed and not min(claimed) < min(given) < max(claimed):
        return f"The post says {min(given)}, and the claim {min(claimed)}."
    dated = {article.published.year} if article.published else _years(article.url)
    if given and article.text and not given & (_years(known) | dated):
        return f"The post says {min(given)}, a year that the article doesn't mention."
    return ""


def _other_name(post: str, sentence: str, claim: str, topic: str, known: str) -> str:
    """Finds a name of the claim that the post lacks, with another name in its place."""

    def lacking(text: str, other: str) -> list[str]:
        found = (name for name in proper_names(text) if not set(words(name)) <= MONTHS | WEEKDAYS)
        return [
            name
            for name in found
            if not any(has_name(word, other) for word in words(name))
            and not any(_abbreviates(name, each) or _abbreviates(each, name) for each in proper_names(other))
        ]

    for name in proper_names(sentence):
        # "Eric Trump" is not "Barron Trump".
        for other in proper_names(claim):
            own, theirs = words(name), words(other)
            if (
                len(own) == len(theirs) == 2
                and own[1] == theirs[1]
                and own[0][0] != theirs[0][0]
                and not has_name(theirs[0], post)
                and own[0] not in ordinary_words()
                and not has_name(own[0], topic)
                and share(stems(claim), stems(sentence)) >= 0.4
            ):
                return f"The post names {name}, and the claim {other}."
    overlap = share(stems(claim), stems(sentence))
    for new in lacking(sentence, topic):
        for old in (missing := lacking(claim, post)):
            if len(missing) == len(proper_names(claim)) and len(lacking(post, topic)) == len(
                proper_names(post)
            ):
                return _LACKS.format(old)
            stranger = not any(has_name(word, known) for word in words(new))
            same_place = len(_around(sentence, new) & _around(claim, old))
            full_names = " " in new and " " in old
            if (same_place >= 2 - stranger and overlap >= 0.3) or (
                stranger and (overlap >= 0.5 or full_names)
            ):
                return _LACKS.format(old)
    return ""


def _around(text: str, name: str) -> set[tuple[str, str]]:
    """The stems close before and after a name."""
    before, _, after = plain(text).partition(name)
    left = [stem(word) for word in words(before) if word not in FUNCTION_WORDS][-3:]
    right = [stem(word) for word in words(after) if word not in FUNCTION_WORDS][:3]
    return {("before", each) for each in left} | {("after", each) for each in right}


def _same_subject(post: str, claim: str, known: str, reading: Reading) -> bool:
    topic = f"{claim}. {reading.claim}"
    named, shared = stems(" ".join(proper_names(topic))), stems(post) & stems(topic)
    if len(shared - named) > 1 and share(stems(claim) - named, stems(post)) >= 0.5:
        return True
    likeness = float(max(reading.embed_texts([claim, reading.claim]) @ embed([post])[0]))
    # A logistic regression on real posts, each with its own article and with others. Shared names count
    # against, or every post about a president would fit every claim about that president.
    score = 9.9 * likeness + 0.45 * min(len(shared - named), 3) - 0.7 * min(len(shared & named), 3)
    return score + 2.5 * share(stems(post), stems(known)) > 4.9


def _abbreviates(short: str, name: str) -> bool:
    """As "PA" does "Pennsylvania", and "FB" does "Facebook"."""
    return short.isupper() and len(short) < 5 and bool(re.match(".*".join(words(short)[0]), name.lower()))
