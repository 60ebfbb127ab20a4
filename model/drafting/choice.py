"""An article's reasons as they suit one post: reranked for it, and vetted against the verdict."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from model.civility import is_insulting
from model.defuse import defuse
from model.drafting.candidates import CONCLUSION, Candidate, setting
from model.drafting.claims import namings
from model.drafting.naming import Form, straight
from model.drafting.picker import Judgement, Ranked, judge, ranked
from model.drafting.standalone import with_full_names
from model.reading import NEGATION, REFUTATION, content_words
from model.records import FactCheck, Verdict
from model.text import prose

FLOOR = -2.6
"""Below these log-odds, a draft is better bare."""
_JUDGED = 9
_FORMS_OF_A_SENTENCE = 2
_POST_WEIGHT = 0.5
_RUDE = re.compile(
    r"\b(?:ridiculous|absurd|ludicrous|idiot\w*|stupid\w*|nonsense|laughable|liar|silly)\b|\w\*\*|\w---",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Reason:
    item: Ranked
    score: float

    @property
    def candidate(self) -> Candidate:
        return self.item.candidate

    def wording(self, article: FactCheck, known: str) -> str:
        """The reason for a reader who knows only the names in `known`."""
        return defuse(straight(with_full_names(self.candidate.text, known, setting(article))))

    def repeats(self, other: "Reason") -> bool:
        mine, theirs = content_words(self.candidate.text), content_words(other.candidate.text)
        same_source = set(self.candidate.sources) & set(other.candidate.sources)
        return bool(same_source) or len(mine & theirs) > 0.7 * min(len(mine), len(theirs))


def for_post(post: str, article: FactCheck) -> list[Reason]:
    """The picker's shortlist, with the reasons that take up the post's own details moved forward."""
    details = content_words(prose(post[:2000])) - content_words(setting(article).topic)
    found = []
    for item in ranked(article):
        candidate = item.candidate
        if not _RUDE.search(candidate.text) and not is_insulting(candidate.text):
            shared = len(details & content_words(candidate.text))
            score = item.score + _POST_WEIGHT * shared / (shared + 2)
            # A conclusion that the publisher wrote as its rating comes before anything picked from the text.
            if candidate.sources[0].index == CONCLUSION:
                score += 4 + 2 * len(candidate.sources) - 2 * len(candidate.cuts)
            found.append(Reason(item, score))
    return sorted(found, key=lambda reason: -reason.score)


def vetted(article: FactCheck, reasons: Sequence[Reason]) -> list[Reason]:
    """The first few reasons, rescored by a close reading, without the weak and those that oppose the verdict."""
    chosen: list[Reason] = []
    for reason in reasons:
        forms = sum(other.candidate.sources[-1] == reason.candidate.sources[-1] for other in chosen)
        if len(chosen) < _JUDGED and forms < _FORMS_OF_A_SENTENCE and reason.score > FLOOR - 1:
            chosen.append(reason)
    judged = zip(chosen, judge(article, [reason.item for reason in chosen]), strict=True)
    kept = [
        replace(reason, score=reason.score - reason.item.score + judgement.score)
        for reason, judgement in judged
        if not _opposes(reason.candidate.text, judgement, article)
    ]
    return sorted((reason for reason in kept if reason.score > FLOOR), key=lambda reason: -reason.score)


def _opposes(text: str, judgement: Judgement, article: FactCheck) -> bool:
    """True when the reason, read alone, would affirm a false claim or deny a true one."""
    forms = [naming.form for naming in namings(article) if naming.form is not Form.HEADLINE]
    if not forms or forms[0] is Form.THING or article.verdict is Verdict.UNRATED:
        return False
    doubts = bool(NEGATION.search(text) or REFUTATION.search(text))
    if article.verdict.side == "true":
        return article.verdict is Verdict.TRUE and doubts and judgement.denies > 0.8
    qualified = article.verdict is Verdict.MIXED and re.search(r"\b(?:[Bb]ut|[Ww]hile|(?:al)?though)\b", text)
    return judgement.affirms > 0.6 and not qualified and not REFUTATION.search(text)
