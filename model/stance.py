"""What a post does with a rated claim, and whether it is about that claim at all."""

import re
from functools import lru_cache

from model.particulars import fold, is_negated, quantities, share, stems
from model.pretrained import CONTRADICTION, ENTAILMENT, entail
from model.records import FactCheck, Stance
from model.text import prose, sentences

_DEBUNKS = re.compile(
    r"\b(?:false(?:ly)?|fake|hoax|myth|debunk\w*|untrue|not (?:true|real|correct)|no evidence|bogus|lie[sd]?"
    r"|lying|made[- ]up|fabricated|doctored|photoshopped|satire|misinformation|wrong|nonsense|baseless)\b"
)
_ASKS = re.compile(
    r"\b(?:is (?:this|that|it) (?:\w+ )?(?:true|real|right|legit|fake)|true or false|any truth)\b"
)
_JOKES = re.compile(r"(?:^|\s)/s\b|\b(?:jk|just kidding|yeah,? right)\b|#(?:satire|sarcasm|parody|joke)\b")


def statement(article: FactCheck) -> str:
    """The rated claim as a plain sentence."""
    return re.sub(r"^Says (?:that )?", "", article.claim or article.title).replace('"', "").strip()


def post_stance(post: str, article: FactCheck) -> Stance:
    """`ASSERTS` only when the post plainly says what the claim says."""
    return _stance(prose(post), statement(article))


@lru_cache(maxsize=1024)
def _stance(post: str, claim: str) -> Stance:
    if not stems(post) or not stems(claim):
        return Stance.UNCLEAR
    if _JOKES.search(fold(post)):
        return Stance.JOKES
    nearest = max(sentences(post), key=lambda sentence: share(stems(claim), stems(sentence)))
    if _ASKS.search(fold(post)) or nearest.endswith("?"):
        return Stance.ASKS
    debunks = bool(set(_DEBUNKS.findall(fold(post))) - set(_DEBUNKS.findall(fold(claim))))
    flipped = is_negated(nearest) != is_negated(claim)
    if share(stems(claim), stems(nearest)) >= 0.8 and not debunks and not flipped:
        return Stance.ASSERTS
    scores = entail([(post, claim)])[0]
    if scores[CONTRADICTION] > 0.7 and (debunks or flipped):
        return Stance.DENIES
    return Stance.ASSERTS if scores[ENTAILMENT] > 0.6 and not debunks else Stance.UNCLEAR


def mismatch(post: str, article: FactCheck) -> str:
    """A line saying that the post is about another person, year or event; empty when it fits."""
    post, known = prose(post), f"{article.claim}\n{article.title}\n{article.text}"
    years = {number.text for number in quantities(post) if number.unit == "year"}
    if years and not any(year in known for year in years):
        return f"The post is about {min(years)}, a year that the article doesn't mention."
    if not stems(post) & stems(f"{article.claim} {article.title}"):
        return "The post doesn't seem to be about this claim."
    return ""
