"""Finding the stored claim that a post repeats."""

import math
from collections.abc import Sequence

from bot.desk import Desk
from bot.embedding import ClaimIndex, embed_pending
from model.matching.encoding import claim_text
from model.matching.query import read_query
from model.matching.records import Match, Matches
from model.pretrained import embed, rerank
from model.records import FactCheck, Stance
from model.stance import post_stance
from storage import articles

__all__ = ["embed_pending", "match_post", "nearest_claim", "post_warnings"]

_STANCE_WARNINGS = {
    Stance.DENIES: "The post seems to debunk the claim already.",
    Stance.JOKES: "The post may be a joke about the claim.",
    Stance.ASKS: "The post asks about the claim and doesn't assert it.",
}


def match_post(desk: Desk, text: str) -> Matches:
    """The articles that may answer a post."""
    query, index = read_query(text), desk.keep(ClaimIndex)
    embed_pending(desk, seconds=0)
    index.refresh()
    nearest = index.nearest(embed([query.text]), 10)
    with desk.store.read() as db:
        found = list(articles.get_claims(db, nearest).values())
    scores = rerank([(query.text, claim_text(claim.text, article.title)) for article, claim in found])
    matches = [
        Match(claim_id=c.id, url=a.url, claim=c.text, title=a.title, score=1 / (1 + math.exp(-score)))
        for (a, c), score in zip(found, scores.tolist(), strict=True)
    ]
    matches.sort(key=lambda match: -match.score)
    return Matches(tuple(matches[:5]), bool(matches) and matches[0].score > 0.97)


def nearest_claim(post: str, claims: Sequence[str]) -> int:
    """The index of the claim, among one article's, that the post is about."""
    text = read_query(post).text
    if len(claims) < 2 or not text:
        return 0
    vectors = embed([text, *claims])
    return int((20 * vectors[1:] @ vectors[0] + rerank([(text, claim) for claim in claims])).argmax())


def post_warnings(post: str, article: FactCheck, *, image_text: str = "") -> list[str]:
    """Reasons why a reply may not suit the post."""
    warning = _STANCE_WARNINGS.get(post_stance(post, article))
    return [warning] if warning else []
