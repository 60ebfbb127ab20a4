"""Finding the stored claim that a post repeats."""

from collections.abc import Collection
from dataclasses import replace

from bot.desk import Desk
from bot.embedding import ClaimIndex, embed_pending
from bot.sources.urls import canonical, is_url
from bot.workflow.view import fact_check
from model.matching.cautions import cautions
from model.matching.encoding import encode_post
from model.matching.overlap import fingerprint, rarest_words
from model.matching.query import read_query
from model.matching.ranker import nearest_claim, shipped
from model.matching.records import SHOWN, WORTH_OFFERING, Match, Matches
from model.matching.signals import Candidate, shortlist
from model.particulars import stems
from model.records import FactCheck
from model.text import URL
from storage import articles, streams
from storage.embeddings import Source
from storage.search import search_claims

__all__ = ["embed_pending", "load_candidates", "match_post", "nearest_claim", "post_warnings", "retrieve"]

_BY_MEANING, _BY_WORDS = 24, 20
_SEARCH_WORDS = 24
_MOST_LINKS = 10


def match_post(desk: Desk, text: str) -> Matches:
    """The articles that may answer a post. `text` also holds its parent, quote, card and image descriptions."""
    candidates = retrieve(desk, text)
    result = shipped().rank(shortlist(encode_post(text), candidates)) if candidates else Matches()
    offered = {match.url for match in result.offered}
    hinted = [match for match in _hints(desk, text) if match.url not in offered]
    if not hinted:
        return result
    offered |= {match.url for match in hinted}
    rest = [match for match in result.matches if match.url not in offered]
    return replace(result, matches=(*result.offered[: SHOWN - 1], *hinted, *rest)[:SHOWN])


def retrieve(desk: Desk, text: str) -> list[Candidate]:
    """The claims nearest a post in meaning or in words. One with no vector yet is found by its words."""
    with desk.store.read() as db:
        if not articles.newest_claim_id(db) or not stems(read_query(text).text):
            return []
    post = encode_post(text)
    ids = desk.keep(ClaimIndex).nearest(post.search_vectors, _BY_MEANING)
    with desk.store.read() as db:
        ids += search_claims(db, rarest_words(post.views[0], _SEARCH_WORDS), limit=_BY_WORDS)
    return load_candidates(desk, set(ids))


def load_candidates(desk: Desk, claim_ids: Collection[int]) -> list[Candidate]:
    """Newest first, so that the latest of two equal fact-checks wins."""
    with desk.store.read() as db:
        stored = articles.get_claims(db, claim_ids)
    found = [stored[claim_id] for claim_id in sorted(stored, reverse=True)]
    found = [(article, claim) for article, claim in found if claim.text or article.title]
    sources = [Source(claim.id, claim.text, article.title) for article, claim in found]
    return [
        Candidate(claim.id, article.id, fact_check(article, claim), vector)
        for (article, claim), vector in zip(found, desk.keep(ClaimIndex).vectors(sources), strict=True)
    ]


def _linked(text: str) -> list[str]:
    return [canonical(url) for url in URL.findall(text)[:_MOST_LINKS] if is_url(url)]


def _hints(desk: Desk, text: str) -> list[Match]:
    """Articles that a post points to without its words: by a link, or as a copy of a post answered with one.

    Anyone can answer any post with any article, so a hint is offered and never linked.
    """
    links, copied = _linked(text), fingerprint(text)
    with desk.store.read() as db:
        made_there = [claim_id for ids in articles.claims_made_at(db, links).values() for claim_id in ids]
        found = list(articles.get_claims(db, made_there).values())
        ids = list(articles.ids_of(db, links).values())
        ids += [answer.article_id for answer in streams.answers_to_copies(db, copied)] if copied else []
        found += [(article, article.claims[0]) for article in articles.in_order(db, ids)]
    hints = {
        article.id: Match(
            claim_id=claim.id, url=article.url, score=WORTH_OFFERING, claim=claim.text, title=article.title
        )
        for article, claim in reversed(found)
    }
    return list(reversed(hints.values()))


def post_warnings(post: str, article: FactCheck, *, image_text: str = "") -> list[str]:
    """Reasons why a reply may not suit a post. `image_text` is what came with the post's own words."""
    cites = is_url(article.url) and canonical(article.url) in _linked(post)
    return ["The post already links this fact-check."] * cites + cautions(post, article, image_text)
