"""What can be wrong with a draft whatever it says: its link, handles, tone and language."""

import re
from collections.abc import Iterator
from urllib.parse import parse_qsl, unquote, urlsplit

from model.civility import is_insulting
from model.particulars import words
from model.records import FactCheck, Finding
from model.text import HANDLE, URL, is_english, prose

# Both platforms turn a bare address into a link.
_BARE_LINK = re.compile(
    r"(?<![\w@./-])(?:www\.[\w.-]+\w|(?:[a-z\d-]+\.)+(?:[a-z]{2,}(?=/\w)|com|org|net|info|io|ly|ru|xyz"
    r"|co\.uk))\b"
    r"(?:/[^\s]*[\w/])?",
    re.IGNORECASE,
)


def with_schemes(draft: str) -> str:
    """The draft with "https://" before each bare address that has a path, so that it reads as a link."""
    return _BARE_LINK.sub(lambda found: f"https://{found[0]}" if "/" in found[0] else found[0], draft)


def _address(url: str) -> tuple[object, ...]:
    """A link without the parts that don't change which page it opens."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return (url,)
    query = [pair for pair in parse_qsl(parts.query) if not pair[0].startswith(("utm_", "fbclid"))]
    return parts.netloc.lower().removeprefix("www."), unquote(parts.path).rstrip("/.)"), query


def form_findings(draft: str, article: FactCheck) -> Iterator[Finding]:
    def review(kind: str, message: str) -> Finding:
        return Finding(kind=kind, status="review", message=message)

    links, own = URL.findall(draft), _address(article.url)
    for link in links:
        if _address(link) != own:
            yield review("link", f"{link} is not the article's link.")
    if not links and URL.match(article.url):
        yield review("link", "The draft doesn't link the article.")
    known = f"{article.url} {article.publisher} {article.title} {article.claim} {article.text}".lower()
    for site in _BARE_LINK.findall(URL.sub(" ", draft)):
        if site.lower() not in known:
            yield review("link", f"{site} would become a link to another site.")
    for handle in HANDLE.findall(URL.sub(" ", draft)):
        yield review("mention", f"{handle} would notify that account.")
    text = prose(draft)
    if not words(text) and not links:
        yield review("empty", "The draft says nothing.")
    if not is_english(text):
        yield review("language", "The draft isn't in English, so its sentences can't be checked.")
    elif words(text) and is_insulting(text):
        yield review("insult", "The wording may read as an insult.")
