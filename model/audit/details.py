"""Exact comparisons of a statement with the article. They catch what an entailment model lets through."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations

from model.particulars import (
    FUNCTION_WORDS,
    MONTHS,
    NEGATED_CLAUSE,
    WEEKDAYS,
    Quantity,
    denied,
    fold,
    has_name,
    is_negated,
    ordinary_words,
    proper_names,
    quantities,
    quotes,
    share,
    stem,
    stems,
    word_set,
    words,
)

Difference = tuple[str, str]
"""A finding's kind and message."""

_ABOVE = re.compile(r"\b(?:more than|over|above|at least|upwards of|exceed\w*|topp\w+|higher than)$")
_BELOW = re.compile(r"\b(?:less than|fewer than|under|below|nearly|almost|near|up to|at most|as many as)$")
_AROUND = re.compile(
    r"(?:\b(?:about|around|roughly|approximately|some|something like|close to|estimated)|~)$"
)
_UNITS = {
    stem(word)
    for word in word_set(
        """second minute hour day week month year decade century mile kilometer kilometre km meter metre foot
        feet inch acre hectare pound kilogram kg gram ton tonne gallon liter litre cent pence degree
        milligram mg microgram ounce millimeter millimetre centimeter centimetre yard milliliter millilitre"""
    )
}
_ABSOLUTES = [
    word_set(
        "all every everyone everybody always each entire entirely whole completely totally universal any"
    ),
    word_set("only solely sole exclusively alone just purely"),
    word_set("proved proven proves prove definitely certainly conclusively definitively undoubtedly"),
    word_set("deliberately intentionally knowingly purposely lied"),
    word_set(
        "regularly routinely often frequently constantly consistently repeatedly many multiple numerous"
    ),
]
_ABSOLUTES += [word_set("promised pledged vowed promise pledge vow promises pledges committed")]
_MARKS = (
    word_set("promised pledged vowed")
    | word_set("all every everyone everybody always solely exclusively regularly routinely constantly")
    | _ABSOLUTES[2]
    | _ABSOLUTES[3]
)
HEDGE = re.compile(
    r"\b(?:may(?! \d| of|,)(?<!in may)(?<!early may)(?<!late may)|might|could(?! not| find)|possibl[ey]"
    r"|perhaps"
    r"|potentially|(?:un)?likely|probably|suggests?|suspect\w*|appears?(?= to)|appeared(?= to)|seem(?:s|ed)?"
    r"|apparently|reportedly|chance|uncertain|unclear|can(?! not)|estimat\w+|believe[sd]?|think)\b"
)
VOUCHES = re.compile(
    r"\b(?:(?<!be )(?<!been )confirmed|admitted|denied|announced|apologi[sz]ed|acknowledged)\b"
)
_SPEECH = re.compile(
    r"\b(?:confirm(?:ed|ing|s)|admi(?:ts|tt\w+|ssion)|den(?:ie[sd]|ial|ying)|announc\w+|apolog\w+|acknowledg\w+"
    r"|conced\w+|sa(?:id|ys|ying)|told|wrote|stated|statement|spokes\w+|according to(?: \w+){1,5})\b"
)

_IMPLIES_NEGATION = re.compile(
    r"\b(?:un[a-z]{4,}|lack|fail|refus|declin|den[iy]|fake|false|wrong|exclud|miss|leav|left|only|just"
    r"|less|differ"
    r"|still|instead|rather|hard|silent|ignor|omit|absent|bar|ban)"
)
_LEVELS = word_set("highest lowest higher lower high low record peak peaked top most least")
_CHANGE = re.compile(r"\b(?:ris[ei]|rose|increas|jump|gr[eo]w|drop|f[ae]ll|declin|decreas)")
_DOUBT = re.compile(r"\b(?:may have|may be|might|could have|could be|possibly|perhaps|potentially)\b")


def not_in_article(fact: str, text: str) -> Iterator[Difference]:
    """The names, numbers and quotes of a fact that the text lacks."""
    for quote in quotes(fact):
        for part in re.split(r"\.\.\.|\[[^]]*\]", quote):
            if words(part) and f" {' '.join(words(part))} " not in f" {' '.join(words(text))} ":
                yield "quote", f"The article doesn't have the quote “{quote}”."
    for number in _figures(fact):
        if not any(same_number(number, other) for other in quantities(text)):
            kind = "date" if number.unit == "year" else "number"
            yield kind, f"The article doesn't give “{number.text}”."
    for name in proper_names(fact):
        if not all(has_name(word, text) for word in words(name)):
            kind = "date" if set(words(name)) & (MONTHS | WEEKDAYS) else "name"
            yield kind, f"The article doesn't mention “{name}”."


def _bound(number: Quantity) -> str:
    return next(
        (
            n
            for n, p in (("above", _ABOVE), ("below", _BELOW), ("around", _AROUND))
            if p.search(number.before)
        ),
        "",
    )


def same_number(number: Quantity, other: Quantity) -> bool:
    """Whether `number` is a fair way to give `other`: the same, or rounded and marked as such."""
    if number.unit == "many":
        return other.unit != "year" and number.value <= other.value < number.value * 1000
    if "year" in (number.unit, other.unit):
        return number.value == other.value
    if number.unit and other.unit and number.unit != other.unit:
        return False
    if number.value == other.value:
        return True
    if number.unit != other.unit or not other.value:
        return False
    error, bound = number.value / other.value - 1, _bound(number)
    if bound:
        return abs(error) <= 0.1 and (bound == "around" or (error < 0) == (bound == "above"))
    digits = len(re.sub(r"\D", "", f"{number.value:f}").strip("0"))
    return abs(error) <= 0.015 and float(f"{other.value:.{max(digits, 1)}g}") == number.value


def differences(fact: str, passages: Sequence[str]) -> Iterator[Difference]:
    """Where a fact departs from the passages that seem to back it. The closest passage comes first."""
    premise = " ".join(passages)
    yield from _numbers(fact, premise)
    yield from _names(fact, passages)
    if is_near_copy(fact, passages[0]):
        yield from _replacements(fact, passages[0])
    said, have = set(words(fact)), set(words(premise))
    for group in _ABSOLUTES:
        if (
            (marks := said & group & _MARKS)
            and not have & group
            and not re.search(r"\b(?:at|after|not) all\b|\ball but\b", fold(fact))
        ):
            yield "qualifier", f"The draft says “{min(marks)}”, which the article doesn't."
    if VOUCHES.search(fold(fact)) and not any(_speaks_in(fact, text) for text in passages):
        yield "unbacked", "The article doesn't give this as anyone's statement."
    if (
        said & {"highest", "lowest"}
        and not have & _LEVELS
        and _CHANGE.search(premise)
        and not _CHANGE.search(fact)
    ):
        yield "qualifier", "The article ranks a change, and the draft ranks the level."
    closest = fold(passages[0])
    if not is_negated(fact) and not _IMPLIES_NEGATION.search(fold(fact)):
        only_denied = denied(premise) - stems(NEGATED_CLAUSE.sub(" ", fold(premise)))
        if share(stems(fact), only_denied) >= 0.5:
            yield "negation", "The article has a negation here that the draft drops."
    if not HEDGE.search(fold(fact)) and not any(map(_bound, quantities(fact))):
        for doubt in _DOUBT.finditer(closest):
            doubted = stems(re.split(r"[,;.]", closest[doubt.end() :])[0])
            if doubted and len(doubted & stems(fact)) >= min(2, len(doubted)):
                yield "qualifier", f"The article says “{doubt[0]}”, and the draft states it as certain."


def _numbers(fact: str, premise: str) -> Iterator[Difference]:
    given = quantities(premise)
    for number in _figures(fact):
        same = [other for other in given if same_number(number, other)]
        kind = "date" if number.unit == "year" else "number"
        rivals = [other for other in given if other not in same and other.unit == number.unit]
        if not same:
            if number.unit != "year" or rivals:
                yield kind, f"The article gives “{number.text}” for something else."
            continue
        rivals = [r for r in rivals if not (_bound(r) == "above" and r.value < number.value < 1.25 * r.value)]
        rival = max(rivals, key=lambda other: _likeness(number, other), default=None)
        if rival and _likeness(number, rival) >= 2 + max(_likeness(number, other) for other in same):
            yield kind, f"The draft says “{number.text}” where the article says “{rival.text}”."
        if all(
            {_bound(number), _bound(other)} == {"above", "below"} and other.value == number.value
            for other in same
        ):
            yield "qualifier", f"The article says “{same[0].before} {same[0].text}”."
        if _unit(number) and all(_unit(other) not in ("", _unit(number)) for other in same):
            yield "number", f"The article says “{same[0].text} {same[0].after}”."


def _unit(number: Quantity) -> str:
    return next((stem(word) for word in number.after.split()[:1] if stem(word) in _UNITS), "")


def _likeness(number: Quantity, other: Quantity) -> int:
    """How alike the surroundings of two numbers are."""
    leading = words(number.before)[-1:] == words(other.before)[-1:] and words(number.before)[-1:] in (
        ("from",),
        ("to",),
    )
    return (
        len(stems(number.before) & stems(other.before))
        + len(stems(number.after) & stems(other.after))
        + 2 * leading
    )


def _names(fact: str, passages: Sequence[str]) -> Iterator[Difference]:
    said = [word for word in words(fact) if word not in ("the", "a", "an", "s")]
    named = {words(name)[-1]: name for name in proper_names(fact)}
    for passage in passages:
        text = [word for word in words(passage) if word not in ("the", "a", "an", "s")]
        for one, other in combinations([word for word in named if word in said and word in text], 2):
            forward, backward = _between(said, one, other), _between(text, other, one)
            shared = {stem(w) for w in forward if w not in FUNCTION_WORDS or w == "than"} & {
                stem(w) for w in backward
            }
            shared -= {stem(word) for name in proper_names(fact) for word in words(name)}
            if shared and ("by" in forward) == ("by" in backward) and not _between(text, one, other):
                yield "roles", f"The article has {named[one]} and {named[other]} the other way round."


def _between(text: list[str], first: str, second: str) -> list[str]:
    """The words from `first` to a `second` that follows closely, or none."""
    for start, word in enumerate(text):
        if word == first and second in text[start + 1 : start + 9]:
            return text[start + 1 : text.index(second, start + 1)]
    return []


def _speaks_in(fact: str, passage: str) -> bool:
    """Whether whoever confirms or denies in the fact is reported as speaking in the passage."""
    speaker, text = stems(VOUCHES.split(fold(fact))[0]), fold(passage)
    return any(
        not speaker
        or speaker & stems(text[: speech.end() + 25])
        or re.search(r"\b(?:he|she|they) $", text[: speech.start()])
        for speech in _SPEECH.finditer(text)
    )


def is_near_copy(fact: str, passage: str) -> bool:
    """Whether a fact is the passage's own wording with a few edits, and not a paraphrase."""
    blocks = SequenceMatcher(None, words(passage), words(fact), autojunk=False).get_matching_blocks()
    copied = sum(block.size for block in blocks if block.size > 2)
    return copied >= max(7, 0.7 * len(words(fact)))


def _replacements(fact: str, passage: str) -> Iterator[Difference]:
    """Names and modal verbs that stand where the passage, otherwise the same, has others."""
    old, new = words(passage), words(fact)
    named, had = (set(words(" ".join(proper_names(text)))) for text in (fact, passage))
    for edit, start, end, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        was, now = set(old[start:end]), set(new[first:last])
        if edit != "replace" or max(len(was), len(now)) > 3:
            continue
        before, after = " ".join(old[start:end]), " ".join(new[first:last])
        message = f"The draft says “{after}” where the article says “{before}”."
        if was & had and now & named and not any(has_name(word, before) for word in now):
            yield "name", message
        if was & {"may", "might", "could"} and now & {"will", "must"}:
            yield "qualifier", message


def namesakes(fact: str, passage: str, topic: str) -> Iterator[Difference]:
    """A bare surname means the person of the claim, so a passage about a relative doesn't back it."""
    bare = {name for name in proper_names(fact) if " " not in name}
    main, here = (
        {tuple(name.split()[-2:]) for name in proper_names(text) if " " in name} for text in (topic, passage)
    )
    for first, surname in here - main:
        initials = {other[0] for other, last in main if last == surname}
        relative = initials and first[0] not in initials and first.lower() not in ordinary_words()
        if relative and surname in bare and passage.count(surname) == 1:
            yield "name", f"The article says this of {first} {surname}."


def stray_names(fact: str, passages: Sequence[str], topic: str) -> Iterator[Difference]:
    """Names in a list that the passages, given in the article's order, have only in another connection."""
    named = proper_names(fact)
    rest = stems(fact) - stems(" ".join(named))
    for name in named:
        last = words(name)[-1]
        places = [index for index, text in enumerate(passages) if has_name(last, text)]
        related = (stems(passages[index]) & (rest | stems(" ".join(named)) - stems(name)) for index in places)
        leads_on = any(
            re.match(r"(?:He|She|It|They|His|Her)\b", text)
            for i in places
            for text in passages[i + 1 : i + 2]
        )
        listed = re.search(
            rf"{re.escape(name)},? (?:and|or) [A-Z]|[A-Z]\w+,? (?:and|or) {re.escape(name)}", fact
        )
        if listed and places and not has_name(last, topic) and not any(related) and not leads_on:
            yield "name", f"The article mentions “{name}” in another connection."


def _figures(fact: str) -> list[Quantity]:
    """The numbers of a fact, with "one in four" as one number and not two."""
    return [number for number in quantities(fact) if not number.before.endswith("one in")]
