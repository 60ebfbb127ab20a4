"""From a REF to its article."""

import logging
from dataclasses import replace
from datetime import timedelta

from bot.articles.merging import merged
from bot.articles.refetching import refetch
from bot.articles.saving import apply_ratings, identity_of, save_pages
from bot.desk import Desk
from bot.errors import NotFound, UserError
from bot.sources.page import Page
from bot.sources.pages import fetch_page, read_ref, read_saved, saved_file, split_ref
from bot.sources.urls import canonical, clean
from bot.workflow.view import fact_check
from model.records import FactCheck
from storage import articles
from storage.articles import Article

log = logging.getLogger(__name__)

_RETRY_TEXT = timedelta(hours=1)


def _stored(desk: Desk, identity: str) -> Article | None:
    apply_ratings(desk)
    with desk.store.read() as db:
        return articles.find(db, identity)


def add_article(desk: Desk, ref: str, *, allow_files: bool, url: str = "") -> Article:
    """The stored article for a REF, read and stored first if it is new. Raises `UserError`.

    `allow_files` is for the command line alone. `url` is the address of a saved page that gives none.
    """
    place = split_ref(ref)[0]
    if path := saved_file(place, allow_files=allow_files):
        page = read_saved(path)
        return _save(desk, replace(page, url=clean(url)) if url else page)
    if known := _stored(desk, canonical(place)):
        return with_text(desk, known)
    return save_fetched(desk, fetch_page(place, desk.settings.fetch.fetcher()))


def save_fetched(desk: Desk, page: Page) -> Article:
    # A page that names a stored article as its original may add its address to it, but not its words.
    if canonical(page.url) != canonical(page.aliases[-1]) and (known := _stored(desk, identity_of(page))):
        with desk.store.write() as db:
            articles.add_aliases(db, dict.fromkeys(map(canonical, page.aliases), known.id))
        return with_text(desk, known)
    return _save(desk, page)


def _save(desk: Desk, page: Page) -> Article:
    with desk.store.write() as db:
        [(article_id, _)] = save_pages(db, desk, [page], "page")
        return articles.in_order(db, [article_id])[0]


def with_text(desk: Desk, article: Article) -> Article:
    """The article, after reading its page if an archive or a feed gave no text. A failed read is no error."""
    lacking = not article.text or article.origin == "feed"
    tried = article.checked_at and desk.now() - article.checked_at < _RETRY_TEXT
    if not lacking or tried or not article.url or "text" in article.edited:
        return article
    try:
        return refetch(desk, article.id)
    except UserError as error:
        log.warning("%s The stored claim and rating are used without the article's text.", error)
        return find_article(desk, str(article.id), allow_files=False)


def find_article(desk: Desk, ref: str, *, allow_files: bool) -> Article:
    """The stored article for a REF or an article's number. Nothing is fetched."""
    place = split_ref(ref)[0]
    if place.isdecimal() and len(place) < 10:
        apply_ratings(desk)
        with desk.store.read() as db:
            found = articles.get(db, int(place))
    else:
        path = saved_file(place, allow_files=allow_files)
        found = _stored(desk, identity_of(read_saved(path)) if path else canonical(place))
    if found is None:
        raise NotFound(f"{place} isn't a stored article. `factreply articles add` adds one.")
    return found


def peek(desk: Desk, ref: str, *, allow_files: bool) -> list[FactCheck]:
    """Every claim of a REF's article, without storing a new one. A stored one comes with its corrections."""
    place = split_ref(ref)[0]
    known = None if saved_file(place, allow_files=allow_files) else _stored(desk, canonical(place))
    if known is None:
        page = read_ref(place, desk.settings.fetch.fetcher(), allow_files=allow_files)
        known = _stored(desk, identity_of(page))
        if known is None:
            return page.fact_checks(desk.settings.articles.ratings)
        known = merged(known, page, "page", desk.settings.articles.ratings)
    else:
        known = with_text(desk, known)
    return [fact_check(known, claim) for claim in known.claims]
