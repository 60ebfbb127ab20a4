"""What a stored article becomes when a source says something new about it. No I/O.

A source overwrites what a source of no more weight gave, and otherwise only fills blanks. Nothing overwrites
a member's correction.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, Literal

from bot.sources.page import Page, Rated, claim_key
from bot.sources.urls import publisher_of, site
from model.ratings import short_rating, verdict_of
from model.records import Verdict
from storage.articles import Article, Claim

Origin = Literal["feed", "import", "page", "member"]
Ratings = Mapping[str, Verdict]

_WEIGHT = {"": 0, "member": 0, "feed": 1, "import": 2, "page": 3}
"""A member's fields are guarded one by one, through `edited`."""


def blank_claim(position: int, article_id: int = 0) -> Claim:
    return Claim(id=0, article_id=article_id, position=position, text="", rating="", verdict="unrated")


def new_article(page: Page, origin: Origin, ratings: Ratings, now: datetime) -> Article:
    return Article(
        id=0,
        url=page.url,
        title=page.title,
        publisher=page.publisher or publisher_of(page.url),
        published=page.published,
        text=page.text,
        version=1,
        added_at=now,
        origin=origin,
        checked_at=now if origin == "page" else None,
        claims=tuple(
            _merged_claim(blank_claim(position), rated, origin, ratings)
            for position, rated in enumerate(page.claims or (Rated(),), 1)
        ),
    )


def merged(old: Article, page: Page, origin: Origin, ratings: Ratings) -> Article:
    leads = _WEIGHT[origin] >= _WEIGHT[old.origin]
    values: dict[str, Any] = {
        name: value
        for name in ("title", "publisher", "published", "text")
        if (value := getattr(page, name)) and name not in old.edited and (leads or not getattr(old, name))
    }
    if values.get("publisher") == site(page.url) and old.publisher:
        del values["publisher"]
    if page.url and "url" not in old.edited and (origin == "page" or not old.url):
        values["url"] = page.url
    pairs = _paired(old.claims, page.claims, origin)
    claims = [
        _merged_claim(claim, pairs[index], origin, ratings) if index in pairs else _dropped(claim, origin)
        for index, claim in enumerate(old.claims)
    ]
    for rated in page.claims:
        # A lesser source's unknown claim is most often a stored one in other words.
        if leads and rated.text and not any(rated is paired for paired in pairs.values()):
            claims.append(_merged_claim(blank_claim(len(claims) + 1, old.id), rated, origin, ratings))
    return replace(old, **values, origin=origin if leads else old.origin, claims=tuple(claims))


def rerated(claim: Claim, ratings: Ratings) -> Claim:
    return (
        claim
        if "verdict" in claim.edited
        else replace(claim, verdict=verdict_of(claim.rating, ratings).value)
    )


def _merged_claim(claim: Claim, rated: Rated, origin: Origin, ratings: Ratings) -> Claim:
    leads = _WEIGHT[origin] >= _WEIGHT[claim.origin]
    withdrawn = origin == claim.origin == "page"
    text, rating, edited = claim.text, claim.rating, claim.edited
    if rated.text and "text" not in edited and (leads or not text):
        text = rated.text
    if (rated.rating or withdrawn) and "rating" not in edited and (leads or not rating):
        rating = rated.rating
    verdict = claim.verdict if "verdict" in edited else verdict_of(rating, ratings).value
    if rated.verdict and verdict != rated.verdict and not edited and rating == rated.rating:
        verdict, edited = rated.verdict.value, ("verdict",)
    # The page answers for a rating only if it gave it; else its silence would later read as a withdrawal.
    takes_over = leads and bool(rated.rating or not rating)
    return replace(
        claim,
        text=text,
        rating=rating,
        verdict=verdict,
        edited=edited,
        origin=origin if takes_over else claim.origin,
        source_text=rated.text if rated.text and (leads or not claim.source_text) else claim.source_text,
    )


def _dropped(claim: Claim, origin: Origin) -> Claim:
    """A claim that its own page no longer rates keeps its place, but not its rating."""
    if origin == claim.origin == "page" and not {"rating", "verdict"} & set(claim.edited):
        return replace(claim, rating="", verdict=Verdict.UNRATED.value)
    return claim


def likeness(one: str, other: str) -> float:
    """The share of words that two texts have in common."""
    first, second = (set(re.findall(r"\w+", text.casefold())) for text in (one, other))
    return len(first & second) / (len(first | second) or 1)


def _paired(stored: Sequence[Claim], given: Sequence[Rated], origin: Origin) -> dict[int, Rated]:
    """For each stored claim's index, the given claim that is the same one, perhaps reworded or moved."""
    if len(stored) == len(given) == 1:
        [mine], [its] = stored, given
        # An archive often words in its own way the one claim that the page rates.
        same = mine.origin == "page" or mine.verdict == verdict_of(its.rating)
        if not mine.text or not its.text or (origin == "page" and same):
            return {0: its}

    def score(claim: Claim, rated: Rated) -> float:
        wordings = {claim.source_text or claim.text, claim.text}
        if claim_key(rated.text) in map(claim_key, wordings):
            return 2
        if not claim.text and not claim.rating and not claim.edited:
            return 0.5
        return max(likeness(wording, rated.text) for wording in wordings)

    scores = [(-score(c, r), i, j) for i, c in enumerate(stored) for j, r in enumerate(given)]
    taken: dict[int, int] = {}
    for negated, i, j in sorted(scores):
        enough = 0.5
        if origin == stored[i].origin == "import" and stored[i].text:
            # An archive's row may be a further claim in much the same words, or the stored one corrected.
            enough = 0.6 if len(stored) == len(given) else 2
        if -negated >= enough and i not in taken and j not in taken.values():
            taken[i] = j
    return {i: given[j] for i, j in taken.items()}


def rating_differs(before: Claim, after: Claim) -> bool:
    """Whether a reply would state the rating otherwise. "pants-fire" is still "Pants on Fire"."""
    words = {claim_key(short_rating(claim.rating)) for claim in (before, after)}
    return before.verdict != after.verdict or len(words) > 1


def change(old: Article, new: Article) -> str:
    """What changed that a reply rests on, as a sentence; empty if nothing did."""
    for before, after in zip(old.claims, new.claims, strict=False):
        if rating_differs(before, after):
            was, now = before.rating[:60] or "none", after.rating[:60] or "none"
            if was == now:
                return f"The verdict changed from {before.verdict} to {after.verdict}."
            return f"The article's rating changed from {was} to {now}."
    if any(before.text != after.text for before, after in zip(old.claims, new.claims, strict=False)):
        return "The article's claim was reworded."
    if len(new.claims) > len(old.claims):
        return "The article has a new claim."
    return "The article's text changed." if old.text != new.text else ""
