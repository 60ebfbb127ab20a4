"""schema.org's ClaimReview, from a page's markup or a data feed, and Google's form of the same."""

import json
from collections.abc import Iterator
from typing import Any

from bot.sources.dates import Order, parse_date
from bot.sources.page import Page, Rated, line, plain
from bot.sources.urls import is_url
from model.ratings import tidy_rating

Node = dict[str, Any]

_LONGEST_REPAIR = 50_000


def nodes(document: Any) -> Iterator[Node]:
    """Every object of a JSON document, in reading order."""
    stack = [document]
    while stack:
        value = stack.pop()
        if isinstance(value, dict):
            yield value
            stack.extend(reversed(value.values()))
        elif isinstance(value, list):
            stack.extend(reversed(value))


def is_a(node: Node, *endings: str) -> bool:
    kinds = _each(node.get("@type") or node.get("type"))
    return any(isinstance(kind, str) and kind.lower().endswith(endings) for kind in kinds)


def _each(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def text_of(value: Any, *keys: str) -> str:
    """The first text in a value that may be a list, or an object that holds it under one of `keys`."""
    for item in _each(value):
        inner = [item.get(key) for key in (*keys, "@value")] if isinstance(item, dict) else [item]
        for text in (text for found in inner for text in _each(found)):
            if isinstance(text, str) and text.strip():
                return text.strip()
    return ""


def markup(tree: Any) -> list[Node]:
    """The objects in a page's JSON-LD, and in its microdata where that holds a ClaimReview."""
    documents = []
    for script in tree.xpath('//script[contains(translate(@type, "LDJSON", "ldjson"), "ld+json")]'):
        source = script.text or ""
        try:
            documents.append(json.loads(source, strict=False))
        except (ValueError, RecursionError):
            # Templates often paste a claim into JSON without escaping its quotation marks.
            if "claimReviewed" in source and len(source) < _LONGEST_REPAIR:
                from json_repair import loads

                try:
                    documents.append(loads(source))
                except (ValueError, RecursionError):
                    continue
    if tree.xpath('//*[contains(@itemtype, "ClaimReview")]'):
        from extruct.w3cmicrodata import MicrodataExtractor

        items = MicrodataExtractor().extract_items(tree, "")
        for item in list(nodes(items)):
            item.update(item.pop("properties", {}))
        documents.append(items)
    return list(nodes(documents))


def _score(rating: Any) -> str:
    """Such as "2/5". It stays unrated unless the config maps it, since scales run in both directions."""
    scale = next((item for item in _each(rating) if isinstance(item, dict)), {})
    value, best = (scale.get(key) for key in ("ratingValue", "bestRating"))
    if not isinstance(value, str | int | float) or str(value).startswith("-"):
        return ""
    return f"{value}/{best}" if str(value).isdecimal() and str(best).isdecimal() else str(value)


def reviews(objects: list[Node], order: Order | None = None) -> list[Page]:
    """Each ClaimReview among `objects`, as a page with one claim. Its address is as written."""
    named = {node["@id"]: node for node in objects if isinstance(node.get("@id"), str) and len(node) > 1}

    def linked(node: Node, key: str) -> list[Node]:
        found = [value for value in _each(node.get(key)) if isinstance(value, dict)]
        return [named.get(text_of(value.get("@id")), {}) | value for value in found]

    pages = []
    for node in objects:
        if not is_a(node, "claimreview") and "claimReviewed" not in node:
            continue
        item = linked(node, "itemReviewed")
        rating = linked(node, "reviewRating") or node.get("reviewRating")
        label = text_of(rating, "alternateName", "name") or _score(rating)
        shown = [
            place for it in item for key in ("firstAppearance", "appearance") for place in _each(it.get(key))
        ]
        claim = Rated(
            text=line(text_of(node.get("claimReviewed"), "text", "name") or text_of(item, "text")),
            rating=tidy_rating(line(label)),
            appearances=tuple(url for place in (*shown, *item) if is_url(url := text_of(place, "url"))),
        )
        outlets = [author for author in linked(node, "author") if not is_a(author, "person")]
        pages.append(
            Page(
                url=text_of(node.get("url")) or text_of(node.get("mainEntityOfPage"), "@id", "url"),
                title=line(text_of(node, "headline", "name")),
                publisher=line(text_of([*outlets, *linked(node, "publisher")], "name")),
                published=parse_date(text_of(node.get("datePublished")), order),
                text=plain(text_of(node.get("reviewBody"))),
                claims=(claim,) if claim.text or claim.rating else (),
            )
        )
    return pages


def google_reviews(objects: list[Node], order: Order | None = None) -> list[Page]:
    """Each review in claims from Google's Fact Check API, as a page with one claim."""
    pages = []
    for claim in objects:
        for review in _each(claim.get("claimReview")):
            if isinstance(review, dict) and "claimReviewed" not in review:
                text, rating = line(text_of(claim.get("text"))), line(text_of(review.get("textualRating")))
                pages.append(
                    Page(
                        url=text_of(review.get("url")),
                        title=line(text_of(review.get("title"))),
                        publisher=line(text_of(review.get("publisher"), "name", "site")),
                        published=parse_date(text_of(review.get("reviewDate")), order),
                        # Some publishers' markup gives the label in place of the claim.
                        claims=(Rated(text="" if text == "CLAIM" else text, rating=tidy_rating(rating)),),
                    )
                )
    return pages
