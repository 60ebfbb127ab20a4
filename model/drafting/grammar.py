"""Just enough English grammar to tell a clause from a fragment, on TextBlob's word list."""

import re
from functools import cache, lru_cache
from typing import Any

from model.particulars import word_set

_TOKEN = re.compile(
    r"\w+(?=n't)|n't|'(?:s|re|ve|ll|d)\b|(?:[A-Z]\.){2,}|\d+(?:[.,]\d+)*|\w+(?:-\w+)*|[^\w\s]"
)
_AUXILIARIES = word_set(
    """is are was were am has have had do does did can could will would may might must should shall cannot
    ca wo 're 've 'll 'd"""
)
# The word list gives each word its commonest tag, which for these hides the verb.
_VERBS = word_set(
    """shows show claims states notes reports features dates lacks points amounts needs stems rests matches
    works costs ranks pays uses cuts counts matters checks supports increases covers offers benefits lives
    remain include apply exist appear come make say suggest indicate tend agree vary require get receive support"""
)
SUBORDINATORS = word_set(
    "while although though if when because since after before unless whether as despite whereas once until"
)
_RELATIVES = word_set("that which who whom whose where")
_SUBJECT_TAGS = ("DT", "NN", "PRP", "EX", "CD", "JJ", "$")


@cache
def _parser() -> Any:
    from textblob.en import parser

    return parser


@lru_cache(maxsize=8192)
def tagged(text: str) -> tuple[tuple[str, str], ...]:
    """Each word with its Penn Treebank tag."""
    return tuple((word, tag) for word, tag in _parser().find_tags(_TOKEN.findall(text.replace("’", "'"))))


def tag_of(word: str) -> str:
    """The word's commonest tag in exactly this case; empty for an unknown word."""
    return str(_parser().lexicon.get(word) or "")


def is_ordinary(word: str) -> bool:
    """True for a word that needs no capital letter away from the start of a sentence."""
    return bool(tag_of(word.lower())) and not tag_of(word.lower()).startswith("NNP")


def _is_finite(tokens: tuple[tuple[str, str], ...], index: int) -> bool:
    word, tag = tokens[index]
    before, before_tag = tokens[index - 1] if index else ("", "")
    if word in _AUXILIARIES:
        return before != "to"
    if word == "'s":
        return before.lower() in ("it", "that", "there", "he", "she", "what", "here")
    if not index or before_tag in ("DT", "TO", "IN", "PRP$", "POS") or not word.islower():
        return tag in ("VBZ", "VBD") and before.lower() in ("this", "that", "both", "some", "all")
    if tag == "VBN":
        after = tokens[index + 1][0] if index + 1 < len(tokens) else ""
        return before_tag.startswith(("NN", "PRP", "RB")) and word.endswith("d") and after != "by"
    return (
        tag in ("VBZ", "VBD", "VBP")
        or (tag == "VB" and before_tag == "NNS")
        or (word in _VERBS and before_tag.startswith(("NN", "PRP", "RB")))
    )


def has_verb(text: str) -> bool:
    tokens = tagged(text)
    return any(_is_finite(tokens, index) for index in range(len(tokens)))


def is_clause(text: str) -> bool:
    """True when the text could be a sentence: it has a subject and a main verb."""
    tokens = tagged(text)
    if len(tokens) < 3:
        return False
    first, tag = tokens[0][0].lower(), tokens[0][1]
    if first in SUBORDINATORS or tag in ("IN", "TO", "VBN") or first == "according":
        return any(is_clause(text[comma.end() :]) for comma in re.finditer(r",[\"”]? ", text))
    if first in _AUXILIARIES or first in _RELATIVES - {"that"} or tag in ("CC", "VBZ", "VBD", "WRB"):
        return False
    if not tag.startswith((*_SUBJECT_TAGS, "RB", "VBG", '"', "WP")) and first not in "“£":
        return False
    if tag.startswith("RB") and tokens[1][1].startswith("VB"):
        return False
    if tag == "VBG" and not any(word in _AUXILIARIES for word, _ in tokens):
        return False
    pending = 0
    for index, (word, _) in enumerate(tokens):
        if index and (word in _RELATIVES or word in ("because", "when", "if", "while")):
            pending += 1
        elif _is_finite(tokens, index) and (not index or tokens[index - 1][0] not in _AUXILIARIES):
            if not pending:
                return True
            pending -= 1
    return False


def balanced(text: str) -> bool:
    """True when every bracket and double quotation mark that opens also closes."""
    pairs = all(text.count(left) == text.count(right) for left, right in ("()", "[]", "“”"))
    return pairs and text.count('"') % 2 == 0


def as_sentence(text: str) -> str:
    """The text with a capital at its start and one stop at its end."""
    text = re.sub(r"[,;:]([\"”’']*)$", r"\1", text.strip(" ,;:—–-"))
    if not re.match(r"[a-z]+[A-Z]|\S+\.(?:com|org|net)\b", text):
        text = text[:1].upper() + text[1:]
    return text if re.search(r"[.!?][\"”’']*$", text) else text + "."


def lowered(text: str, usage: str) -> str:
    """The text as it reads in mid-sentence. `usage` is prose that tells a name from an ordinary word."""
    first = re.match(r"([A-Z][a-z]*)\b(?![.&])( [A-Z])?", text)
    if not first or first[1] == "I":
        return text
    word = first[1]
    if tag_of(word.lower()) not in ("DT", "IN", "EX", "CD", "WRB", "PRP", "PRP$", "RB", "JJS", "JJR"):
        capital = len(re.findall(rf"[a-z,] {word}{first[2] or '(?![a-z]| [A-Z])'}", usage))
        lower = 0 if first[2] else len(re.findall(rf"\b{word.lower()}\b", usage))
        if capital > lower or not (lower or (is_ordinary(word) and tag_of(word) != "NNP")):
            return text
    return word.lower() + text[len(word) :]
