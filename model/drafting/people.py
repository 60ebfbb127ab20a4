"""The people that an article names, so that a surname or a pronoun can be given in full."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from model.drafting.grammar import is_ordinary, tag_of
from model.particulars import MONTHS, word_set

_WORD = r"(?:O['’]|Mc|Mac|De|La|Le)?[A-Z][a-zà-ÿ]+(?:-[A-Z][a-zà-ÿ]+)?"
_FULL_NAME = re.compile(
    rf"(?=(?<![\w-])(?P<first>{_WORD}|[A-Z]\.?[A-Z]\.?) (?P<middle>(?:[A-Z]\.|{_WORD}|de|van|von|bin|al) )?"
    rf"(?P<last>{_WORD})\b(?! [A-Z][a-z]))"
)
_TITLES = word_set(
    """Mr Mrs Ms Dr Sen Rep Gov Gen President Senator Governor Secretary Speaker Mayor Judge Justice Professor
    Minister Chancellor Lord Sir Pope Republican Democrat Democratic Facebook Twitter Snopes"""
)
_ALSO_WORDS = word_set(
    """Bill Mark Rick Rob Bob Pat Chuck Jack Joe John Mike Ted Tom Jimmy Jerry Harry Frank Will Sally Kelly
    Nick Rand Matt Josh Ben Dan Don Jay Ray Sue Rose Grant Hunter Chad Peter Martin Roger Carol Tucker Brad
    Tony Billy Bobby Terry Ken Lee Max Jean Mitch Marco Tim Victor Warren Earl Dean Glen Robin Amber Drew"""
)


@dataclass(frozen=True)
class Mention:
    surname: str
    start: int
    end: int
    alone: bool
    """The surname stands without a first name or a title."""


def people(sentences: Sequence[str]) -> dict[str, list[str]]:
    """Each surname that the article uses by itself, with the full names it may stand for."""
    text = "\n".join(sentences)
    found: dict[str, list[str]] = {}
    covered = 0
    for name in _FULL_NAME.finditer(text):
        first, last = name["first"], name["last"]
        middle = (name["middle"] or "").strip()
        if name.start() < covered or not _is_first_name(first) or last.lower() in MONTHS:
            continue
        # "a Great Dane, Juliana": a first name doesn't follow an adjective of the same phrase.
        if re.search(r"\b(?:[Aa]n?|[Tt]he) [A-Z][a-z]+ $", text[max(0, name.start() - 25) : name.start()]):
            continue
        if middle.istitle() and len(middle) > 2 and not _is_first_name(middle):
            continue
        covered = name.end("last")
        full = text[name.start() : covered]
        if not any(known.split()[0] == first for known in found.get(last, [])):
            found.setdefault(last, []).append(full)
    return {last: names for last, names in found.items() if _is_surname(last, text)}


def _is_first_name(word: str) -> bool:
    if word in _TITLES or word.lower() in MONTHS or word in ("U.S.", "US", "UK", "U.K.", "EU", "AI", "TV"):
        return False
    if re.search(r"\w{4}ing$", word) and word != "Sterling":
        return False
    return word in _ALSO_WORDS or (not is_ordinary(word) and tag_of(word) in ("", "NNP"))


def _is_surname(word: str, text: str) -> bool:
    """People act and own things under their surname alone; "the Times" and "in Texas" do not."""
    if tag_of(word) in ("NNPS", "JJ") or word in _TITLES:
        return False
    alone = [m for m in mentions(text, {word: []}) if m.alone]
    placed = sum(bool(re.search(r"\b(?:[Tt]he|[Ii]n) $", text[max(0, m.start - 5) : m.start])) for m in alone)
    return len(alone) > 2 * placed


def mentions(text: str, known: dict[str, list[str]]) -> list[Mention]:
    found = []
    for word in re.finditer(rf"(?<![\w-]){_WORD}(?![\w-])", text):
        if word[0] in known and not re.match(r" (?!Jr|Sr)[A-Z][a-z]", text[word.end() : word.end() + 4]):
            before = re.search(r"([\w.]+) $", text[max(0, word.start() - 30) : word.start()])
            named = before is not None and _is_part_of_name(before[1])
            found.append(Mention(word[0], word.start(), word.end(), not named))
    return found


def _is_part_of_name(word: str) -> bool:
    if word in ("de", "van", "von", "bin", "al"):
        return True
    return word[0].isupper() and tag_of(word.lower())[:2] not in ("IN", "CC", "RB", "WR", "DT", "VB")
