"""RSS and Atom feeds, and sitemaps."""

import io
import re
import zlib
from dataclasses import dataclass
from typing import Any

from bot.errors import UserError
from bot.sources.dates import parse_date
from bot.sources.page import LONGEST_TEXT, Page, line, plain
from bot.sources.urls import joined

LARGEST_SITEMAP = 50 * 2**20
"""Bytes once unpacked, as the sitemap protocol says."""

_GZIP = b"\x1f\x8b"
_ROOT = re.compile(rb"[^<]{0,40}(?:<[?!][^>]*>[^<]*)*<(?:\w+:)?(rss|feed|RDF|urlset|sitemapindex)\b")


@dataclass(frozen=True, kw_only=True)
class Entry:
    page: Page
    """What the listing itself says. A sitemap gives little more than the address."""
    changed: str = ""
    """When the page last changed, in a form that sorts by time."""
    is_sitemap: bool = False
    from_sitemap: bool = False


def _root(data: bytes) -> bytes:
    head = re.sub(
        rb"<!--.*?-->|<!DOCTYPE[^>\[]*\[.*?\]>", b"", data[:4000].replace(b"\0", b""), flags=re.DOTALL
    )
    found = _ROOT.match(head)
    return found[1] if found else b""


def is_listing(data: bytes) -> bool:
    return data.startswith(_GZIP) or bool(_root(data))


def read_listing(data: bytes, *, name: str, base: str = "") -> list[Entry]:
    """The entries of a feed or sitemap. One without a usable link has an empty address."""
    if data.startswith(_GZIP):
        try:
            data = zlib.decompressobj(wbits=31).decompress(data, LARGEST_SITEMAP + 1)
        except zlib.error:
            raise UserError(f"{name} is a damaged gzip file.") from None
    if len(data) > LARGEST_SITEMAP:
        raise UserError(f"{name} is larger than {LARGEST_SITEMAP >> 20} MB once unpacked.")
    if not (root := _root(data)):
        raise UserError(f"{name} isn't an RSS feed, an Atom feed or a sitemap.")
    # Servers often print a blank line before the XML declaration.
    data = data if b"\0" in data[:4] else data.lstrip()
    return _sitemap(data, base, name) if root in (b"urlset", b"sitemapindex") else _feed(data, base, name)


def _feed(data: bytes, base: str, name: str) -> list[Entry]:
    import feedparser
    from html_text import extract_text

    # Given bytes or text and not a stream, feedparser would take them for a path or a URL to open.
    feed = feedparser.parse(io.BytesIO(data), sanitize_html=False, resolve_relative_uris=False)
    if feed.bozo and not feed.entries:
        raise UserError(f"{name} is a damaged feed: {feed.bozo_exception}.")
    base = base or feed.feed.get("link", "")
    entries = []
    for item in map(dict, feed.entries):
        bodies = [*(content.get("value", "") for content in item.get("content", ())), item.get("summary", "")]
        parsed = filter(None, (item.get("published_parsed"), item.get("updated_parsed")))
        times = list(filter(parse_date, ("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}".format(*t) for t in parsed)))
        page = Page(
            url=joined(base, item.get("feedburner_origlink") or item.get("link", "")),
            title=line(item.get("title", "")),
            published=parse_date(times[0] if times else item.get("published", "")),
            text=plain(extract_text(max(bodies, key=len)[:LONGEST_TEXT])),
        )
        entries.append(Entry(page=page, changed=max(times, default="")))
    return entries


def _sitemap(data: bytes, base: str, name: str) -> list[Entry]:
    from lxml import etree

    parser = etree.XMLParser(recover=True, resolve_entities=False, no_network=True)
    try:
        # Without this, recovery would drop a bare "&" and what follows it from an address.
        root = etree.fromstring(
            data if b"\0" in data[:4] else re.sub(rb"&(?!#?\w+;)", b"&amp;", data), parser
        )
    except etree.XMLSyntaxError:
        root = None
    if root is None:
        raise UserError(f"{name} is a damaged sitemap.")
    return [_listed(item, base) for item in root.iterchildren("{*}url", "{*}sitemap")]


def _listed(item: Any, base: str) -> Entry:
    published = item.findtext("{*}news/{*}publication_date", "").strip()
    changed = item.findtext("{*}lastmod", "").strip() or published
    page = Page(
        url=joined(base, item.findtext("{*}loc", "")),
        title=line(item.findtext("{*}news/{*}title", "")),
        published=parse_date(published),
    )
    day = parse_date(changed)
    return Entry(
        page=page,
        changed=f"{day}{changed[10:19]}" if day else "",
        is_sitemap=item.tag.endswith("sitemap"),
        from_sitemap=True,
    )
