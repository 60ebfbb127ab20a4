"""An article's reasons as they suit one post: reranked for it, and vetted against the verdict."""

import re
from dataclasses import dataclass
from functools import lru_cache

from model.civility import is_insulting
from model.defuse import defuse
from model.drafting.candidates import CONCLUSION, Candidate, setting
from model.drafting.claims import namings
from model.drafting.naming import Form, straight
from model.drafting.picker import Ranked, ranked
from model.drafting.standalone import with_full_names
from model.pretrained import CONTRADICTION, ENTAILMENT, entail
from model.reading import NEGATION, REFUTATION, content_words
from model.records import FactCheck, Verdict
from model.text import prose

FLOOR = -2.2
"""Below these log-odds, a draft is better bare."""
_POST_WEIGHT = 0.5
_RUDE = re.compile(
    r"\b(?:ridiculous|absurd|ludicrous|idiot\w*|stupid\w*|nonsense|laughable|liar|silly)\b", re.IGNORECASE
)


@dataclass(frozen=True)
class Reason:
    candidate: Candidate
    score: float

    def wording(self, article: FactCheck, known: str) -> str:
        """The reason for a reader who knows only the names in `known`."""
        return defuse(straight(with_full_names(self.candidate.text, known, setting(article))))

    def opposes(self, article: FactCheck) -> bool:
        """True when the reason, read alone, would affirm a false claim or deny a true one."""
        stated = [
            naming.text for naming in namings(article) if naming.form not in (Form.HEADLINE, Form.THING)
        ]
        return bool(stated) and _opposes(self.candidate.text, stated[0].rstrip("?") + ".", article.verdict)

    def repeats(self, other: "Reason") -> bool:
        mine, theirs = content_words(self.candidate.text), content_words(other.candidate.text)
        same_source = set(self.candidate.sources) & set(other.candidate.sources)
        return bool(same_source) or len(mine & theirs) > 0.7 * min(len(mine), len(theirs))


def _trusted(item: Ranked) -> float:
    """A conclusion that the publisher wrote as its rating comes before anything picked from the text."""
    candidate = item.candidate
    if candidate.sources[0].index != CONCLUSION:
        return item.score
    return 4 + len(candidate.sources) - len(candidate.cuts) + 0.3 * item.score


def for_post(post: str, article: FactCheck) -> list[Reason]:
    """The picker's reasons, with those that take up the post's own details moved forward."""
    details = content_words(prose(post[:2000])) - content_words(setting(article).topic)
    found = []
    for item in ranked(article):
        text = item.candidate.text
        if _trusted(item) > FLOOR and not _RUDE.search(text) and not is_insulting(text):
            shared = len(details & content_words(text))
            found.append(Reason(item.candidate, _trusted(item) + _POST_WEIGHT * shared / (shared + 2)))
    return sorted(found, key=lambda reason: -reason.score)


@lru_cache(maxsize=4096)
def _opposes(text: str, claim: str, verdict: Verdict) -> bool:
    if verdict is Verdict.UNRATED:
        return False
    if verdict.side == "true":
        doubts = NEGATION.search(text) or REFUTATION.search(text)
        return verdict is Verdict.TRUE and bool(doubts) and entail([(text, claim)])[0, CONTRADICTION] > 0.8
    if re.search(r"\bno (?:\w+ )?(?:evidence|record|proof)\b|satir", text) or not content_words(
        text
    ) & content_words(claim):
        return False
    return bool(entail([(text, claim)])[0, ENTAILMENT] > 0.6)
