"""Evidence that the desk already holds: other publishers' fact-checks, and public posts from its streams."""

from dataclasses import replace

from bot.desk import Desk
from bot.evidence.independence import is_same_work, leans_on
from bot.streams.search import search_posts
from bot.workflow.view import fact_check
from model.credibility.records import RatedClaim, Retrieved, SocialPost
from model.credibility.terms import overlap
from model.records import Evidence, FactCheck, Verdict
from storage import articles
from storage.search import search_claims

_SEARCHED = 20
_MOST_FACT_CHECKS = 5
_MOST_POSTS = 4
_SAME_WORDS = 0.5


def fact_checks(desk: Desk, claim: str, article: FactCheck | None) -> list[Evidence]:
    """Shared words pick the candidates, so that a claim with none costs no model call."""
    with desk.store.read() as db:
        ids = search_claims(db, claim, limit=_SEARCHED)
        stored = articles.get_claims(db, ids)
    found: list[Evidence] = []
    for owner, rated in (stored[key] for key in ids if key in stored):
        other, subject = fact_check(owner, rated), rated.text or owner.title
        if min(overlap(claim, subject), overlap(subject, claim)) < _SAME_WORDS:
            continue
        if article and is_same_work(article, other):
            continue
        item = Retrieved(
            text=rated.text, url=owner.url, published=owner.published, found=owner.added_at.date()
        )
        if rated.text and other.verdict.side != "unsure":
            found.append(RatedClaim(**vars(item), rating=rated.rating, verdict=other.verdict))
        elif other.verdict is Verdict.UNRATED and (findings := _findings(claim, subject, other)):
            found.append(replace(item, text=findings))
    return found[:_MOST_FACT_CHECKS]


def _findings(claim: str, subject: str, article: FactCheck) -> str:
    """An unrated article speaks through its own sentences, without those that quote the myth."""
    from model.credibility.subject import about_another
    from model.reading import read

    if about_another(claim, subject):
        return ""
    return "\n".join(sentence.text for sentence in read(article).findings if not sentence.quoted)


def posts(desk: Desk, claim: str, article: FactCheck | None) -> list[Evidence]:
    found: list[Evidence] = [
        SocialPost(
            text=post.text, url=post.url, published=post.created_at.date() if post.created_at else None
        )
        for post in search_posts(desk, claim, _SEARCHED)
        if overlap(claim, post.text) >= _SAME_WORDS
        and not (article and leans_on(article, f"{post.text}\n{post.context}", post.url, post.links))
    ]
    return found[:_MOST_POSTS]
