"""The wording that goes around a draft's reason, rating and link."""

from dataclasses import dataclass
from itertools import cycle

from model.fcrg.phrases import LINKS, leads
from model.records import FactCheck, Stance


@dataclass(frozen=True)
class Wording:
    lead: str
    """A whole sentence that opens the draft."""
    link: str
    """The words right before the link, ending in a colon."""


def wordings(post: str, article: FactCheck, *, stance: Stance, count: int) -> list[Wording]:
    """Up to `count` wordings with different leads, best first."""
    return [Wording(*pair) for pair in zip(leads(article.verdict, stance)[:count], cycle(LINKS))]
