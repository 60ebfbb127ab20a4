"""From a shortlist's signals to probabilities, and to the decision to link a case without asking.

The model is a conditional logit whose choices are the shortlisted claims and "none of them".
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from model.matching.conflict import conflicts, swaps_words
from model.matching.encoding import embed_claims, encode_post
from model.matching.records import SHOWN, Match, Matches
from model.matching.signals import SIGNALS, Candidate, Shortlist, shortlist
from model.particulars import share, stems
from model.pretrained import Floats
from model.records import FactCheck
from model.text import is_english

WEIGHTS = Path(__file__).parents[1] / "weights" / "matching.json"

_LEAD = 2.0
"""How many times likelier than any other claim a confident match must be."""


@dataclass(frozen=True)
class Ranker:
    coefficients: dict[str, float]
    bias: float
    threshold: float

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(vars(self), indent=2) + "\n", "utf-8")

    def probabilities(self, listed: Shortlist) -> Floats:
        """For each candidate, that its claim is the post's. Copies of a claim count as one choice."""
        odds = np.exp(listed.signals @ [self.coefficients[name] for name in SIGNALS] + self.bias)
        groups = np.array(listed.groups)
        total = 1 + sum(odds[groups == group].max() for group in set(listed.groups))
        result: Floats = (odds / total).astype(np.float32)
        return result

    def rank(self, listed: Shortlist) -> Matches:
        scores = self.probabilities(listed)
        order: list[int] = np.argsort(-scores, kind="stable").tolist()
        by_article: dict[int, Match] = {}
        for index in order:
            candidate = listed.candidates[index]
            article = candidate.article
            match = Match(
                claim_id=candidate.claim_id,
                url=article.url,
                score=round(float(scores[index]), 4),
                claim=article.claim,
                title=article.title,
            )
            by_article.setdefault(candidate.article_id, match)
        confident = bool(order) and scores[order[0]] >= self.threshold and _is_clear(listed, scores, order)
        return Matches(tuple(by_article.values())[:SHOWN], bool(confident))


@cache
def shipped() -> Ranker:
    return Ranker(**json.loads(WEIGHTS.read_text("utf-8")))


def nearest_claim(post: str, claims: Sequence[str]) -> int:
    """The index of the claim, among one article's, that the post is about."""
    if len(claims) < 2:
        return 0
    vectors = embed_claims([(claim, "") for claim in claims])
    candidates = [Candidate(n, n, FactCheck(claim=claim), vectors[n]) for n, claim in enumerate(claims)]
    return shipped().rank(shortlist(encode_post(post), candidates)).matches[0].claim_id


def _is_clear(listed: Shortlist, scores: Floats, order: list[int]) -> bool:
    """Whether nothing speaks for leaving the choice to a member."""
    best, post = listed.candidates[order[0]], listed.post
    for index in order[1:]:
        other = listed.candidates[index].article
        if listed.groups[index] == listed.groups[order[0]]:
            if {other.verdict.side, best.article.verdict.side} == {"true", "false"}:
                return False
        elif _LEAD * scores[index] > scores[order[0]] and not conflicts(post, other):
            return False
    if conflicts(post, best.article) or swaps_words(post, best.article):
        return False
    # The encoders read English. In another language all texts look alike to them, and every word is rare.
    return share(stems(best.article.claim or best.article.title), stems(post)) >= 0.8 or is_english(post)
