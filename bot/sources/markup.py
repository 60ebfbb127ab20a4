"""A web page's HTML as an article: its main text, its details and its claims. No site is special."""

import copy
import logging
import re
import warnings
from dataclasses import replace
from datetime import date
from typing import Any
from urllib.parse import urlsplit

import lxml.etree
import lxml.html

from bot.errors import UserError
from bot.sources import claimreview
from bot.sources.claimreview import Node, is_a, text_of
from bot.sources.dates import parse_date
from bot.sources.page import LONGEST_TEXT, MOST_CLAIMS, Page, Rated, claim_key, line, plain, share_within
from bot.sources.stated import labelled_claims, stated_claims
from bot.sources.urls import canonical, clean, is_url, joined, publisher_of, site

with warnings.catch_warnings(action="ignore"):  # It warns that SOCKS support is missing.
    import trafilatura

for _library in ("trafilatura", "htmldate"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)

MOST_ELEMENTS = 60_000
_SHORTEST_ARTICLE = 200
"""Bytes of text in a page that rates nothing."""
_WALL = re.compile(
    r"\b(?:40[134]|50[023])\b|not found|access denied|forbidden|just a moment|attention required|are you a "
    r"(?:robot|human)|captcha|enable javascript|javascript is (?:disabled|required)|(?:log|sign) ?in\b"
    r"|unavailable|before you continue|cookie (?:consent|settings)|n(?:o|ão) encontrada|introuvable"
    r"|nicht gefunden"
    r"|domain (?:is )?for sale|under (?:maintenance|construction)|verify you",
    re.IGNORECASE,
)
_BLOCKS = ("p", "div", "li", "br", "tr", "td", "th", "dt", "dd", "section", "blockquote", "header", "figure")
_URL_DATE = re.compile(r"/((?:19|20)\d\d)/(\d\d|[a-z]{3})/(\d\d)/")


class NoArticle(UserError):
    """The page loads, but holds no article."""


def read_html(html: str, *, address: str = "", name: str = "The page") -> Page:
    """`address` is where the page was fetched; a saved page has none and is believed about its own."""
    try:
        parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
        tree = lxml.html.document_fromstring(html.replace("\0", "").encode(errors="ignore"), parser)
    except lxml.etree.ParserError:
        raise NoArticle(f"{name} holds no article: it is empty.") from None
    if tree.xpath("count(//*)") > MOST_ELEMENTS:
        raise NoArticle(f"{name} has over {MOST_ELEMENTS} elements. Paste the article's text instead.")
    objects = claimreview.markup(tree)
    story = next((node for node in objects if is_a(node, "article", "blogposting")), {})
    reviews = claimreview.reviews(objects)
    url = _address(tree, html, address, story, reviews)
    reviews = _own(reviews, url, name)
    text = _main_text(tree, url, story, reviews)
    publisher = _publisher(tree, url, story, reviews)
    title = _title(tree, url, publisher, story, reviews)
    text = text.removeprefix(title + "\n")
    claims = _marked_claims(reviews)
    if not any(character.isalpha() for claim in claims for character in claim.rating):
        claims = _unmarked_claims(tree, text, claims)
    if not any(claim.rating or claim.text for claim in claims):
        _require_article(tree, url, title, text, story, name)
    return Page(
        url=url,
        title=title,
        publisher=publisher,
        published=_published(tree, url, story, reviews),
        text=text,
        claims=claims[:MOST_CLAIMS],
    )


def _meta(tree: Any, *names: str) -> list[str]:
    path = "//meta[@property=$name or @name=$name or @itemprop=$name]/@content"
    return [text for name in names for value in tree.xpath(path, name=name) if (text := value.strip())]


def _address(tree: Any, html: str, address: str, story: Node, reviews: list[Page]) -> str:
    saved = re.search(
        r"<!--\s*(?:saved from url=\(\d+\)|Page saved with SingleFile\s+url: )(\S+)", html[:3000]
    )
    named = [
        *tree.xpath('//link[translate(@rel, "CANOIL", "canoil")="canonical"]/@href'),
        *_meta(tree, "og:url"),
        *(review.url for review in reviews[:1] if len({r.url.partition("#")[0] for r in reviews}) == 1),
        text_of(story.get("url")) or text_of(story.get("mainEntityOfPage"), "@id", "url"),
        *_meta(tree, "twitter:url"),
        saved[1] if saved else "",
    ]
    base = address or next((link for link in named if link.startswith("http") and is_url(link)), "")
    links = [link for written in named if (link := joined(base, written))]
    # A template may name its home page or section on every article, and a stranger's page may name any site.
    for link in links:
        above = any(
            canonical(other).startswith(canonical(link) + "/") for other in [address or link, *links][:3]
        )
        if not above and not _is_home(link) and (not address or site(link) == site(address)):
            return link
    return clean(address) if address else ""


def _is_home(url: str) -> bool:
    parts = urlsplit(canonical(url))
    return not (parts.path or parts.query or parts.fragment)


def _own(reviews: list[Page], url: str, name: str) -> list[Page]:
    """The reviews of this page, without those of the other articles that it lists."""
    places = [canonical(link) if (link := joined(url, review.url)) else "" for review in reviews]
    here = canonical(url) if url else ""
    if here in places or "" in places:
        return [review for review, place in zip(reviews, places, strict=True) if place in (here, "")]
    if len(set(places)) > 1:
        raise NoArticle(f"{name} is a list of fact-checks. Give the address of one of them.")
    return reviews


def _main_text(tree: Any, url: str, story: Node, reviews: list[Page]) -> str:
    shown = plain(trafilatura.extract(copy.deepcopy(tree), url=url or None, include_comments=False) or "")
    # A page that a script fills in may carry its text only in the markup, though without paragraphs.
    marked = max([plain(text_of(story.get("articleBody"))), *(review.text for review in reviews)], key=len)
    return (marked if len(marked) > 3 * len(shown) else shown)[:LONGEST_TEXT]


def _publisher(tree: Any, url: str, story: Node, reviews: list[Page]) -> str:
    if (known := publisher_of(url)) != site(url):
        return known
    names = [
        *(review.publisher for review in reviews),
        text_of(story.get("publisher"), "name"),
        *_meta(tree, "og:site_name", "application-name"),
    ]
    usable = (re.split(r" [-|–/] ", line(name))[0] for name in names if not name.startswith(("@", "http")))
    short = [name for name in usable if 1 < len(name) <= 50]
    # Markup often calls the writer an organisation, so a name that the host bears comes first.
    hosted = [name for name in short if any(w in site(url) for w in re.findall(r"\w{3,}", name.lower()))]
    return next(iter(hosted + short), site(url))


def _title(tree: Any, url: str, publisher: str, story: Node, reviews: list[Page]) -> str:
    headings = [text for heading in tree.xpath("//h1") if (text := line(heading.text_content()))]
    stated = [
        *_meta(tree, "og:title", "twitter:title"),
        text_of(story.get("headline")),
        *(title.text_content() for title in tree.xpath("//head/title")),
        *(review.title for review in reviews),
    ]
    titles = [text for title in stated if (text := line(title))]
    brands = {claim_key(name) for name in (publisher, site(url), *_meta(tree, "og:site_name"))}
    # The headline that readers see, where the page's metadata confirms which heading that is.
    for heading in headings:
        key = claim_key(heading)
        if key not in brands and any(key in claim_key(t) and len(heading) > len(t) / 3 for t in titles):
            return heading
    title = next((text for text in (*titles, *headings) if claim_key(text) not in brands), "")
    branded = re.fullmatch(r"(.+) [-|–—·] (.+)", title)
    return branded[1] if branded and claim_key(branded[2]) in brands else title


def _published(tree: Any, url: str, story: Node, reviews: list[Page]) -> date | None:
    """Only a date that is marked as the article's: the first one in its text is often the claim's."""
    in_url = _URL_DATE.search(url)
    written = [
        "-".join(in_url.groups()) if in_url else "",
        text_of(story.get("datePublished")),
        *_meta(tree, "article:published_time", "datePublished", "date", "pubdate", "DC.date.issued"),
        *(str(review.published or "") for review in reviews),
        *tree.xpath("//time/@datetime")[:1],
    ]
    return next(filter(None, map(parse_date, written)), None)


def _marked_claims(reviews: list[Page]) -> tuple[Rated, ...]:
    unique: dict[str, Rated] = {}
    for claim in (claim for review in reviews for claim in review.claims):
        key = claim_key(claim.text)
        if key not in unique or not unique[key].rating:
            unique[key] = claim
    return tuple(claim for key, claim in unique.items() if key or len(unique) == 1)


def _unmarked_claims(tree: Any, text: str, marked: tuple[Rated, ...]) -> tuple[Rated, ...]:
    claims = stated_claims(text)
    if not claims or not all(claim.text and claim.rating for claim in claims):
        # A verdict box is often dropped from the main text as furniture.
        boxed = tuple(c for c in labelled_claims(_visible_lines(tree, text)) if c.text and c.rating)
        if boxed and all(share_within(claim.text, text) >= 0.5 for claim in boxed):
            claims = boxed
    if marked:
        alone = len(marked) == len(claims) == 1 and claims[0].rating
        return (replace(marked[0], rating=claims[0].rating),) if alone else marked
    if len(claims) == 1 and (statement := _statement(tree)) and share_within(statement, text) >= 0.5:
        return (replace(claims[0], text=statement),) if claims[0].rating else claims
    return claims


def _visible_lines(tree: Any, text: str) -> list[str]:
    """The page's lines, up to the end of its main text: boxes further down are about other articles."""
    page = copy.deepcopy(tree)
    lxml.etree.strip_elements(page, "script", "style", "nav", "aside", "footer", "head", with_tail=False)
    for element in page.iter():
        element.text, element.tail = (
            re.sub(r"\s+", " ", part or "") for part in (element.text, element.tail)
        )
    for element in page.iter(*_BLOCKS, *(f"h{level}" for level in range(1, 7))):
        element.text, element.tail = "\n" + element.text, "\n" + element.tail
    lines = plain(page.text_content()).splitlines()
    kept = {part for part in text.splitlines() if len(part) > 60}
    return lines[: max((i + 1 for i, part in enumerate(lines) if part in kept), default=len(lines))]


def _statement(tree: Any) -> str:
    """The first element that the page's own class names call the statement's or claim's text."""
    for element in tree.xpath('//*[contains(@class, "statement") or contains(@class, "claim")]'):
        if re.search(r"\b(?:statement|claim)[-_]+(?:text|quote)\b", element.get("class")):
            return line(element.text_content())
    return ""


def _require_article(tree: Any, url: str, title: str, text: str, story: Node, name: str) -> None:
    declared = bool(story) or "article" in _meta(tree, "og:type")
    prose = sum(len(part.encode()) for part in text.splitlines() if len(part.encode()) > 40)
    linked = {claim_key(link.text_content()) for link in tree.iter("a")}
    teasers = sum(len(part) for part in text.splitlines() if claim_key(part) in linked)
    if len(text) < 1500 and not declared and _WALL.search(f"{title} {text[:150]}"):
        cause = "it is an error page, a login or a check for robots"
    elif prose < _SHORTEST_ARTICLE / (2 if declared else 1):
        cause = "it has almost no text"
    elif teasers > len(text) / 2 or (url and _is_home(url) and not story):
        cause = "it is a front page or a list of links"
    else:
        return
    raise NoArticle(f"{name} holds no article: {cause}. Check the address, or paste the article's text.")
