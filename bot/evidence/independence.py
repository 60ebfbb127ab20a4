"""An article is no evidence for itself, and neither are its mirrors, its publisher or those who cite it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from bot.sources.page import claim_key
from bot.sources.urls import canonical, is_url, publisher_of, same_site
from model.credibility.terms import tokens
from model.particulars import share
from model.records import FactCheck
from model.text import URL

_RUN = 5


@lru_cache(maxsize=64)
def _runs(text: str) -> frozenset[str]:
    words = tokens(text)
    return frozenset(" ".join(words[start : start + _RUN]) for start in range(len(words) - _RUN + 1))


def _copies(article: FactCheck, text: str) -> bool:
    """Most of the text's wording is the article's. Anyone may quote the claim, so that doesn't count."""
    own = _runs(text) - _runs(article.claim)
    return len(own) >= 4 and share(own, _runs(f"{article.title}\n{article.text}")) >= 0.5


def _from_publisher(article: FactCheck, url: str) -> bool:
    if not (is_url(url) and is_url(article.url)):
        return False
    # `canonical` sees through an archive's copy.
    return same_site(canonical(url), article.url)


def leans_on(article: FactCheck, text: str, url: str, links: Iterable[str] = ()) -> bool:
    """Whether a page or a post owes what it says to the article."""
    publisher = article.publisher or (publisher_of(article.url) if is_url(article.url) else "")
    credits = re.search(rf"(?<!\w){re.escape(publisher)}(?!\w)", text, re.IGNORECASE) if publisher else None
    addresses = [url, *links, *URL.findall(text)]
    return (
        bool(credits) or any(_from_publisher(article, link) for link in addresses) or _copies(article, text)
    )


def is_same_work(article: FactCheck, other: FactCheck) -> bool:
    """Whether another fact-check is the article itself, a reprint of it, or by the same publisher."""

    def same(first: str, second: str) -> bool:
        return bool(claim_key(first)) and claim_key(first) == claim_key(second)

    unplaced = not (article.url and other.url) and not (article.publisher and other.publisher)
    return (
        _from_publisher(article, other.url)
        or same(article.publisher, other.publisher)
        or (same(article.title, other.title) and not same(article.title, article.claim))
        or (unplaced and same(article.claim, other.claim))
        or _copies(article, other.text)
    )
