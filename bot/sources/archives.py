"""A desk's archive as articles: tables, ClaimReview data feeds, Google API claims and Hoaxy exports."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from bot.errors import UserError
from bot.sources.claimreview import Node, google_reviews, nodes, reviews, text_of
from bot.sources.dates import Order, is_ambiguous, order_of, parse_date
from bot.sources.page import LONGEST_TEXT, MOST_CLAIMS, Page, Rated, claim_key, line, plain
from bot.sources.stated import stated_claims
from bot.sources.urls import canonical, clean, publisher_of, site
from model.ratings import tidy_rating, verdict_of
from model.records import Verdict
from model.tables import Row, heading, parse_rows

_HEADINGS = {
    "url": "fact check url, fact check link, review url, claimReview_url, article url, article link, canonical url,"
    "link, permalink, web address, page url, website url, href, uri, url address, enlace, lien",
    "title": "article title, review title, claimReview_title, headline, fact check title, extra_title, título,"
    "titre, titel",
    "claim": "claim text, claim reviewed, claimReview_claimReviewed, vclaim, statement, verified claim, claims,"
    "rumor, rumour, afirmación, alegação, affirmation, behauptung",
    "rating": "textual rating, claimReview_textualRating, rating_alternateName, reviewRating_alternateName,"
    "review rating, rating name, rating label, ruling, truth rating, truth o meter, label, veracity, trust,"
    "alternate name, classification, calificación, veredicto, veredito, bewertung",
    "verdict": "our verdict",
    "publisher": "publisher name, claimReview_publisher_name, claimReview_author_name, fact checker, outlet,"
    "organization, organisation, site name",
    "published": "claimReview_datePublished, claimReview_reviewDate, review date, fact check date,"
    "date published, published date, publication date, publish date, published at, published on, pub date,"
    "article date, date, fecha, datum",
    "text": "article text, full text, body, article body, body text, content, article content, extra_body,"
    "review body, article, analysis, texto, texte",
    "site_type": "site_type",
}
COLUMNS = {name: [other.strip() for other in others.split(",")] for name, others in _HEADINGS.items()}

_LISTS = ("dataFeedElement", "claims", "articles", "items", "results", "data")
"""Where a JSON document keeps its rows."""
_CONTINUED = re.compile(r"(?:body|text|content)(?:pt|part)\d")
"""A spreadsheet's cell holds 32,767 characters, so long texts go on in such columns."""
_NOTHING = frozenset({"nan", "none", "null", "n/a", "#n/a", "-"})
_VERDICTS = {verdict.value: verdict for verdict in Verdict}


@dataclass(frozen=True)
class Note:
    """What happened to a row that wasn't taken as it stood."""

    line: int
    reason: str
    skipped: bool = True
    url: str = ""


Item = tuple[int, Page] | Note


def read_archive(data: bytes, *, name: str, order: Order | None = None) -> Iterator[Item]:
    """Each row's line and page, or a note. A fault of the whole file is raised before the first."""
    rows = list(_unwrapped(parse_rows(data, COLUMNS, required=["url"], name=name)))
    dates = {written: row.line for row in reversed(rows) for written in _dates(row)}
    order = order or order_of(dates)
    for written in sorted(dates, key=dates.__getitem__) if order is None else ():
        if is_ambiguous(written):
            raise UserError(
                f"{name}, line {dates[written]}: the date {written} may have the day or the month first. "
                "Say which with --dates dmy or --dates mdy."
            )
    rows.reverse()
    while rows:  # Each row is let go once it is read, to keep a large archive's memory down.
        yield from _items(rows.pop(), order)


def _unwrapped(rows: Iterable[Row]) -> Iterator[Row]:
    for row in rows:
        inner = next((row.raw[key] for key in _LISTS if isinstance(row.raw.get(key), list)), None)
        if inner is None or (row.cells.get("url") and "dataFeedElement" not in row.raw):
            yield row
        else:
            yield from parse_rows(json.dumps(inner).encode(), COLUMNS, name="rows.json")


def _cell(row: Row, name: str) -> str:
    value = row.cells.get(name)
    text = str(value) if isinstance(value, int | float) else text_of(value, "name")
    return "" if len(text) < 5 and text.lower() in _NOTHING else text


def _nested(row: Row) -> list[Node]:
    return list(nodes(row.raw)) if any(isinstance(value, dict | list) for value in row.raw.values()) else []


def _dates(row: Row) -> list[str]:
    inner = (text_of(node.get("reviewDate") or node.get("datePublished")) for node in _nested(row))
    return [_cell(row, "published"), *inner]


def _items(row: Row, order: Order | None) -> Iterator[Item]:
    if row.error:
        yield Note(row.line, row.error)
    elif "site_type" in row.cells and heading(row.cells["site_type"]) != "factchecking":
        yield Note(
            row.line, "Its site_type isn't fact_checking, so it is no fact-check.", url=_cell(row, "url")
        )
    else:
        nested = _nested(row)
        for page in [*reviews(nested, order), *google_reviews(nested, order)] or [_page(row, order)]:
            try:
                if not page.url:
                    raise UserError("It has no URL.")
                url = clean(page.url)
            except UserError as error:
                yield Note(row.line, str(error))
                continue
            yield row.line, replace(page, url=url)
            if (written := _cell(row, "published")) and not page.published and not nested:
                yield Note(row.line, f"{written[:40]!r} isn't a date, so it was left out.", False, url)


def _page(row: Row, order: Order | None) -> Page:
    url, claim, text = _cell(row, "url"), _cell(row, "claim"), _cell(row, "text")
    headings = {heading(key): value for key, value in row.raw.items()}
    if "claim" not in row.cells and "text" in headings and any(h.endswith("textualrating") for h in headings):
        claim, text = text, ""  # Google's claims, flattened into a table.
    more = (value for key, value in headings.items() if _CONTINUED.fullmatch(key) and isinstance(value, str))
    text = plain("".join([text, *more])[:LONGEST_TEXT])
    ours = _cell(row, "verdict")
    rating = tidy_rating(line(_cell(row, "rating") or ("" if ours.lower() == "unrated" else ours)))
    verdict = _VERDICTS.get(ours.lower()) if ours.lower() != "unrated" else None
    claims: tuple[Rated, ...] = (Rated(text=line(claim), rating=rating, verdict=verdict),)
    if not claim or not rating:
        stated = stated_claims(text)
        if len(stated) == 1 and (claim or not rating or verdict_of(stated[0].rating) == verdict_of(rating)):
            claims = (
                replace(claims[0], text=line(claim) or stated[0].text, rating=rating or stated[0].rating),
            )
        elif not claim and not rating:
            claims = stated
    publisher = line(_cell(row, "publisher"))
    if publisher.islower() and publisher_of(url) != site(url):  # A scraper's name for the site.
        publisher = ""
    return Page(
        url=url,
        title=line(_cell(row, "title")),
        publisher=publisher,
        published=parse_date(_cell(row, "published"), order),
        text=text,
        claims=claims,
    )


def combine(items: Iterable[Item]) -> tuple[dict[str, Page], list[Note]]:
    """One page for each article, by identity: rows with one address are that article's claims."""
    pages: dict[str, Page] = {}
    first_lines: dict[tuple[str, str], int] = {}
    notes = []
    for item in items:
        if isinstance(item, Note):
            notes.append(item)
            continue
        number, page = item
        identity = canonical(page.url)
        if (earlier := pages.get(identity)) is None:
            pages[identity] = page
        elif len(earlier.claims) >= MOST_CLAIMS:
            notes.append(Note(number, f"{MOST_CLAIMS} claims have this URL already.", url=page.url))
        else:
            pages[identity], clash = _joined(earlier, page)
            key = claim_key(page.claims[0].text) if page.claims else ""
            first = first_lines.get((identity, key), first_lines[identity, ""])
            if clash:
                reason = f"Line {first} rates the same claim otherwise, so the claim is left unrated."
                notes.append(Note(number, reason, url=page.url))
            elif pages[identity] == earlier:
                notes.append(Note(number, "It repeats an earlier row.", url=page.url))
        for key in ("", *(claim_key(claim.text) for claim in page.claims)):
            first_lines.setdefault((identity, key), number)
    return pages, notes


def _joined(first: Page, second: Page) -> tuple[Page, bool]:
    """Two rows about one article as one page, and whether they rate a claim differently."""
    claims = {claim_key(claim.text): claim for claim in first.claims}
    clash = False
    for claim in second.claims:
        key = claim_key(claim.text)
        if not key and claims:
            key = next(iter(claims))
            if len(claims) > 1:
                continue
        if list(claims) == [""] and key:
            claims = {key: replace(claims[""], text=claim.text)}
        known = claims.setdefault(key, claim)
        if known.rating and claim.rating and verdict_of(known.rating) != verdict_of(claim.rating):
            claims[key], clash = replace(known, rating="", verdict=Verdict.UNRATED), True
        elif not known.rating and known.verdict is None:
            claims[key] = replace(known, rating=claim.rating, verdict=claim.verdict)
    page = replace(
        first,
        title=first.title or second.title,
        publisher=first.publisher or second.publisher,
        published=first.published or second.published,
        text=first.text or second.text,
        claims=tuple(claims.values()),
    )
    return page, clash
