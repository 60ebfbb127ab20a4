"""Finding the stored claim that a post repeats."""

from collections.abc import Sequence

from model.matching.query import read_query
from model.pretrained import embed, rerank


def nearest_claim(post: str, claims: Sequence[str]) -> int:
    """The index of the claim, among one article's, that the post is about."""
    text = read_query(post).text
    if len(claims) < 2 or not text:
        return 0
    vectors = embed([text, *claims])
    return int((20 * vectors[1:] @ vectors[0] + rerank([(text, claim) for claim in claims])).argmax())
