"""From a REF (an article's address or a saved page, with `#2` for its second claim) to what it says."""

import email
import email.policy
import html
import os
import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bot.errors import UserError
from bot.sources.fetch import Fetcher, FetchError
from bot.sources.page import Page
from bot.sources.urls import clean, is_url, joined

LARGEST_SAVED_PAGE = 50 * 2**20
"""Bytes. A page saved as one file holds its pictures."""

_FORWARD = re.compile(r"<meta [^>]*content=[\"']?0 ?; ?url=[\"']?([^\"'> ]+)", re.IGNORECASE)


def split_ref(ref: str) -> tuple[str, int | None]:
    """A REF's address or path, and the claim that it picks, counted from 1."""
    numbered = re.fullmatch(r"(.+)#(\d{1,3})", ref.strip(), re.DOTALL)
    return (numbered[1], int(numbered[2])) if numbered else (ref.strip(), None)


def saved_file(place: str, *, allow_files: bool) -> Path | None:
    """The file that a REF names, or None for an address. Only the command line may name files."""
    if not place:
        raise UserError("No article was given. Give its address.")
    if allow_files and not re.match(r"<?https?:", place, re.IGNORECASE):
        path = Path(unquote(urlsplit(place).path) if place.startswith("file://") else place)
        if os.path.exists(path):
            return path
        if not is_url(place) or re.fullmatch(r"[^/]+\.(?:x?html?|mht(?:ml)?)", place, re.IGNORECASE):
            raise UserError(f"{place[:200]!r} is neither a web address nor a file that exists.")
    clean(place)
    return None


def read_ref(ref: str, fetcher: Fetcher, *, allow_files: bool) -> Page:
    """The page with all its claims; `split_ref` tells which one was picked. Raises `UserError`."""
    place = split_ref(ref)[0]
    path = saved_file(place, allow_files=allow_files)
    return read_saved(path) if path else fetch_page(place, fetcher)


def fetch_page(url: str, fetcher: Fetcher) -> Page:
    asked = clean(url)
    try:
        response = fetcher.get(asked)
        # Some link shorteners answer with a page that only forwards.
        if len(response.body) < 5000 and (forward := _FORWARD.search(response.body.decode(errors="replace"))):
            response = fetcher.get(joined(response.url, html.unescape(forward[1])) or asked)
    except FetchError as error:
        if error.status in (401, 402, 403, 451):
            error.args = (f"{error} Save the page in a browser and add the file, or paste its text.",)
        raise
    charset = re.search(r"charset=[\"']?([\w-]+)", response.headers.get("content-type", ""))
    page = _read(response.body, asked, response.url, charset[1] if charset else None)
    return replace(page, aliases=(asked, clean(response.url)))


def read_saved(path: Path) -> Page:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_SAVED_PAGE + 1)
    except OSError as error:
        raise UserError(f"{path} can't be read: {error.strerror}.") from None
    if len(data) > LARGEST_SAVED_PAGE:
        raise UserError(f"{path} is larger than {LARGEST_SAVED_PAGE >> 20} MB, too large for a page.")
    if re.match(rb"(?:From|MIME-Version|Snapshot-Content-Location): ", data):
        archive = email.message_from_bytes(data, policy=email.policy.default)
        for part in archive.walk():
            if part.get_content_type() == "text/html" and isinstance(
                body := part.get_payload(decode=True), bytes
            ):
                address = str(part["Content-Location"] or "")
                return _read(body, str(path), address if is_url(address) else "", part.get_content_charset())
    return _read(data, str(path), "", None)


def _read(data: bytes, name: str, address: str, charset: str | None) -> Page:
    from bs4.dammit import UnicodeDammit

    from bot.sources.markup import NoArticle, read_html

    encodings = ["utf-8", charset] if charset else ["utf-8"]
    source = UnicodeDammit(data or b" ", user_encodings=encodings, is_html=True).unicode_markup or ""
    if re.search(r"<(?:rss|feed|urlset|sitemapindex|rdf:RDF)\b", source[:1000]):
        raise NoArticle(f"{name} is a feed or a sitemap. Use `articles import`, or list it in the config.")
    if (
        source.startswith("%PDF")
        or "\0" in source[:200]
        or (source.strip() and not re.search("<[a-zA-Z]", source))
    ):
        raise NoArticle(f"{name} holds no article: it isn't a web page. Paste the article's text instead.")
    return read_html(source, address=address, name=name)
