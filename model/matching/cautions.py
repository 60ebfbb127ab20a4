"""What a member should know about a post before answering it with a fact-check."""

from model.matching.overlap import weight
from model.matching.query import read_query
from model.particulars import stems
from model.records import FactCheck, Stance
from model.stance import post_stance

_STANCES = {
    Stance.DENIES: "The post seems to debunk the claim already.",
    Stance.JOKES: "The post may be a joke about the claim.",
    Stance.ASKS: "The post asks about the claim and doesn't assert it.",
}
_ELSEWHERE = (
    "The claim is only in an image, link or quoted post, not in the author's own words. Look at it first."
)


def cautions(post: str, article: FactCheck, image_text: str = "") -> list[str]:
    claim = stems(article.claim or article.title)
    own, attached = (weight(claim & stems(read_query(text).text)) for text in (post, image_text))
    wordless = not stems(read_query(post).text)
    elsewhere = wordless or (own < 0.25 * weight(claim) and attached > 2 * own)
    stance = _STANCES.get(post_stance(post, article))
    return [line for line in (stance, _ELSEWHERE if elsewhere else None) if line]
