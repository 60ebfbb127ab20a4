"""A wording of what an article rated."""

import re
from dataclasses import dataclass
from enum import StrEnum

_STRAIGHT = str.maketrans("“”‘’", "\"\"''")


class Form(StrEnum):
    CLAUSE = "clause"
    """Follows "the claim that"."""
    QUOTE = "quote"
    SAID = "said"
    """A quote with its speaker: `Ann Lee's claim "..."`."""
    QUESTION = "question"
    """A question whose answer is yes if the claim is true."""
    THING = "thing"
    """A noun phrase, such as "the video of ..."."""
    HEADLINE = "headline"


@dataclass(frozen=True)
class Naming:
    form: Form
    text: str
    cost: float = 0.0
    """How much worse it is than the claim in the article's own words."""


def straight(text: str) -> str:
    """A draft mixes several sources, so it gets one kind of quotation mark."""
    return text.translate(_STRAIGHT)


def nested(text: str) -> str:
    """Text ready to stand inside double quotation marks."""
    return straight(text).replace('"', "'")


def unstopped(text: str) -> str:
    return re.sub(r"(?<!\b[A-Z])(?<!\bJr)[.,!]+(?=[\"”’']*$)", "", text.strip())
