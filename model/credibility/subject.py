"""Whether two texts speak of the same subject. An entailment model calls any other subject a contradiction."""

import re
from itertools import product

from model.particulars import (
    FUNCTION_WORDS,
    MONTHS,
    WEEKDAYS,
    fold,
    has_name,
    is_negated,
    names,
    ordinary_words,
    proper_names,
    quantities,
    share,
    stem,
    stems,
    words,
)

# What holds for one subject alone, so that naming another does refute the claim.
_EXCLUSIVE = re.compile(
    r"\b(?:\w{3,}est|most|first|only|last|capital|discovered|invented|wrote|founded|painted|composed|won)\b"
)
_TITLED = re.compile(
    r"\b(Mayor|Governor|Senator|(?:Vice )?President|(?:Prime )?Minister|Chancellor|Judge|Councill?or|Sheriff"
    r"|Secretary|Professor|Commissioner|Congress(?:wo)?man) ([A-Z][\w-]+(?: [A-Z][\w-]+)*)"
)
_CLAUSE = re.compile(r"[,:;.]|\b(?:that|but|found|finds?|shows?|showed|says?|said)\b")


def _named(text: str) -> list[frozenset[str]]:
    found = [frozenset(words(name)) - MONTHS - WEEKDAYS for name in proper_names(text)]
    return [name for name in found if name]


def _mentions(text: str, name: frozenset[str]) -> bool:
    """The text gives the name whole, or a part of it alone: "Ash" for Jo Ash, but not "Bo Ash"."""
    held = {word for word in name if has_name(word, text)}
    if held == name or len(held) > 1:
        return True
    return bool(held) and not any(other & held and other - name for other in _named(text))


def _opening_differs(claim: str, text: str) -> bool:
    """The text says the claim's predicate of another first word: "Moles are not blind" for bats."""
    own = [stem(word) for word in words(claim) if word not in FUNCTION_WORDS]
    if not own or own[0] in stems(text):
        return False
    clause = max(_CLAUSE.split(fold(text)), key=lambda part: share(stems(claim), stems(part)))
    theirs = [stem(word) for word in words(clause) if word not in FUNCTION_WORDS]
    return bool(theirs) and theirs[0] not in own and share(frozenset(theirs), stems(claim)) >= 0.5


def about_another(claim: str, text: str, *, paraphrase: bool = False) -> bool:
    """The text is about another person, place or thing than the claim's subject.

    In a `paraphrase`, an ordinary word may stand for another, as "tobacco" does for "smoking".
    """
    if _EXCLUSIVE.search(fold(claim)) and not is_negated(text):
        return False
    named = _named(claim)
    if named and not _mentions(text, named[0]):
        strangers = any(not _mentions(claim, name) for name in _named(text))
        return (strangers and not _placed(claim, named[0], text)) or _opening_differs(claim, text)
    leads = bool(named) and bool(named[0] & set(words(claim)[:4]))
    return not leads and not paraphrase and _opening_differs(claim, text)


def _placed(claim: str, name: frozenset[str], text: str) -> bool:
    """The name ends a claim whose subject the text shares, so another name there is a rival answer."""
    return words(claim)[-1] in name and not name & set(words(claim)[:3]) and not _opening_differs(claim, text)


def as_named_in(text: str, claim: str) -> str:
    """The claim with each name cut to the text's form of it: "Ash" doesn't entail "Mayor Jo Ash"."""
    for run, theirs in product(names(claim), [*names(text), *proper_names(text)]):
        # Only people go by their last word, and they are told by a title or an uncommon first word.
        person = run.split()[0].lower() not in ordinary_words() or run not in proper_names(claim)
        shorter = set(theirs.split()) < set(run.split()) and theirs.split()[-1] == run.split()[-1]
        if person and shorter:
            claim = claim.replace(run, theirs)
    return _by_role(text, claim)


def _by_role(text: str, claim: str) -> str:
    """The claim with "the mayor" for "Mayor Jo Ash", where the text says so and names nobody else."""
    if any(not _mentions(claim, name) for name in _named(text)):
        return claim
    for role, name in _TITLED.findall(claim):
        if re.search(rf"\bthe {role.lower()}\b", fold(text)) and not set(words(name)) & set(words(text)):
            claim = claim.replace(
                f"{role} {name}", f"{'The' if claim.startswith(role) else 'the'} {role.lower()}"
            )
    return claim


def same_particulars(claim: str, other: str) -> bool:
    """Both claims give the same names and numbers."""
    figures = [{number.value for number in quantities(text)} for text in (claim, other)]
    return (
        figures[0] == figures[1]
        and all(_mentions(other, name) for name in _named(claim))
        and all(_mentions(claim, name) for name in _named(other))
        and not _opening_differs(claim, other)
    )
