"""Choosing a shortlist among retrieved claims, and measuring how well each fits the post."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.matching.conflict import conflicts
from model.matching.encoding import EMBEDDER_SHARE, RETRIEVER_SHARE, Encoded, claim_text
from model.matching.overlap import bm25, found_in, weight
from model.particulars import quantities, share, stems
from model.pretrained import Floats, rerank
from model.records import FactCheck

SIGNALS = {
    "retriever": "the retriever's cosine",
    "embedder": "the embedder's cosine",
    "words": "BM25 over the claim and title",
    "reranker": "the reranker's logit",
    "covered": "the share of the claim's and title's words that the post has",
    "opening": "further words of the post in the article's first lines",
    "body": "further words of the post in the rest of the article, against the other candidates",
    "no_text": "the article is stored without text, so it can't earn the last two",
    "date": "how close the article's date is to the one in the post's byline",
    "no_date": "the post has a byline, but the article has no date",
    "crowd_retriever": "the retriever's cosine for the runners-up",
    "crowd_embedder": "the embedder's cosine for the runners-up",
    "crowd_words": "BM25 for the runners-up",
}

_SHORTLIST = 10
_MOST_COPIES = 3
_COPY_COSINE = 0.9
_OPENING_CHARACTERS = 300
_CROWD = slice(5, 10)
# What the runners-up score in an archive of 14,000 claims, at the lower quartile. A small store has no
# runners-up to speak of, and without this floor its best claim would always seem to stand out.
_CROWD_FLOOR = np.array([0.782, 0.37, 8.5])


@dataclass(frozen=True, eq=False)
class Candidate:
    claim_id: int
    article_id: int
    article: FactCheck
    vector: Floats

    @property
    def text(self) -> str:
        return claim_text(self.article.claim, self.article.title)


@dataclass(frozen=True, eq=False)
class Shortlist:
    post: str
    candidates: Sequence[Candidate]
    groups: Sequence[int]
    """Candidates that state one claim share a number, so that copies of a fact-check aren't rivals."""
    signals: Floats
    """A row for each candidate and a column for each of `SIGNALS`."""


def shortlist(post: Encoded, candidates: Sequence[Candidate]) -> Shortlist:
    if not candidates:
        return Shortlist(post.views[0], [], [], np.zeros((0, len(SIGNALS)), np.float32))
    words = np.array([[bm25(view, candidate.text) for view in post.views] for candidate in candidates])
    by_view = np.stack([*post.cosines(np.array([candidate.vector for candidate in candidates])), words], -1)
    points = by_view @ [RETRIEVER_SHARE, EMBEDDER_SHARE, 1]
    views = points.argmax(1)
    cheap = by_view[np.arange(len(candidates)), views]
    chosen, groups, leaders = _choose(candidates, np.argsort(-points.max(1), kind="stable").tolist())
    runners_up = cheap[leaders[_CROWD]]
    crowd = np.maximum(runners_up.mean(0), _CROWD_FLOOR) if len(runners_up) else _CROWD_FLOOR
    pairs = [(candidates[index], post.views[views[index]]) for index in chosen]
    # The claim is the query and the post the passage, as a post says more than its claim.
    logits = rerank([(candidate.text, view) for candidate, view in pairs], max_tokens=160)
    rows = [
        [*cheap[index], logit, *_details(post, view, candidate), *crowd]
        for index, logit, (candidate, view) in zip(chosen, logits, pairs, strict=True)
    ]
    signals = np.array(rows, np.float32)
    # Any long text holds some of a post's words, so texts are compared only with each other.
    body = signals[:, list(SIGNALS).index("body")]
    known = ~np.isnan(body)
    body[:] = np.where(known, body - (body[known].mean() if known.any() else 0), 0)
    return Shortlist(post.views[0], [candidate for candidate, _ in pairs], groups, signals)


def _choose(candidates: Sequence[Candidate], order: list[int]) -> tuple[list[int], list[int], list[int]]:
    """The best candidates with a few copies of each at most, their groups, and each group's first."""
    chosen: dict[int, int] = {}
    leaders: list[int] = []
    sizes: Counter[int] = Counter()
    for index in order:
        copies = (leader for leader in leaders if _same_claim(candidates[leader], candidates[index]))
        group = next(copies, index)
        sizes[group] += 1
        if group == index:
            leaders.append(index)
        if len(chosen) < _SHORTLIST and sizes[group] <= _MOST_COPIES:
            chosen[index] = group
        if len(leaders) >= _CROWD.stop:
            break
    return list(chosen), list(chosen.values()), leaders


def _same_claim(one: Candidate, other: Candidate) -> bool:
    first, second = (each.article.claim or each.article.title for each in (one, other))
    if stems(first) == stems(second):
        return True
    shared = min(share(stems(first), stems(second)), share(stems(second), stems(first)))
    if shared < 0.75 and one.vector @ other.vector / 2 < _COPY_COSINE:
        return False
    numbers = [{number.value for number in quantities(claim)} for claim in (first, second)]
    if not (numbers[0] <= numbers[1] or numbers[1] <= numbers[0]):
        return False
    return not conflicts(first, other.article) and not conflicts(second, one.article)


def _details(post: Encoded, view: str, candidate: Candidate) -> list[float]:
    """The signals from `covered` to `no_date`."""
    article, said, held = candidate.article, stems(view), stems(candidate.text)
    further = said - held
    opening = found_in(further, article.text[:_OPENING_CHARACTERS])
    body = (
        weight(found_in(further, article.text)) if len(article.text) > 2 * _OPENING_CHARACTERS else math.nan
    )
    days = abs((article.published - post.query.day).days) if article.published and post.query.day else None
    return [
        weight(said & held) / (weight(held) + 1),
        math.log1p(weight(opening) / 10),
        body / (weight(further) + 20),
        not article.text,
        0 if days is None else 1 - math.log1p(days) / 5,
        bool(post.query.day and not article.published),
    ]
