"""Following feeds, sitemaps and Google Fact Check publishers."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from functools import partial

from bot.articles.downloading import read_waiting, wanted_entries
from bot.articles.importing import save_entries
from bot.articles.pacing import Pace, retry_at
from bot.articles.saving import apply_ratings, save_pages
from bot.desk import Desk
from bot.errors import UserError
from bot.sources.archives import combine
from bot.sources.claimreview import google_reviews, nodes, text_of
from bot.sources.feeds import read_listing
from bot.sources.fetch import shown
from bot.sources.urls import clean, is_url
from storage import articles, sources
from storage.sources import Source

Poll = Callable[[Desk, Source, Pace], None]


def followed(desk: Desk) -> list[tuple[Source, Poll]]:
    """Each source that the config names, as it last stood, with the function that polls it."""
    settings = desk.settings.articles
    named: list[tuple[str, str, Poll]] = [
        *((url, shown(url), partial(_poll_feed, url)) for url in settings.feeds),
        *(
            (host, f"Google Fact Check: {host}", partial(_poll_google, host))
            for host in settings.google_publishers
        ),
    ]
    with desk.store.read() as db:
        stored = {source.key: source for source in sources.all_sources(db)}
    keyed = {hashlib.sha256(address.encode()).hexdigest()[:24]: (name, poll) for address, name, poll in named}
    return [(stored.get(key, Source(key=key, name=name)), poll) for key, (name, poll) in keyed.items()]


def poll_sources(desk: Desk) -> int:
    """Ask the sources that are due, read waiting pages for a while, and give the number of new articles.

    A source that fails is put off and doesn't stop the others. Until it recovers, each round ends in `UserError`.
    """
    apply_ratings(desk)
    settings, polls = desk.settings.articles, followed(desk)
    with desk.store.write() as db:
        sources.keep_only(db, [source.key for source, _ in polls])
        before = articles.count(db)
    pace = Pace(settings.pause_seconds)
    for source, poll in polls:
        if source.not_before is None or source.not_before <= desk.now():
            try:
                poll(desk, source, pace)
            except UserError as error:
                later = retry_at(desk.now(), error, source.failures, timedelta(minutes=settings.poll_minutes))
                failed = replace(source, failures=source.failures + 1, problem=str(error), page_token="")
                with desk.store.write() as db:
                    sources.put(db, replace(failed, checked_at=desk.now(), not_before=later))
    read_waiting(desk, pace)
    with desk.store.read() as db:
        if failing := [source for source in sources.all_sources(db) if source.problem]:
            others = (
                f" {len(failing) - 1} more fail: see `factreply articles sources`." if failing[1:] else ""
            )
            raise UserError(failing[0].problem + others)
        return articles.count(db) - before


def _done(desk: Desk, source: Source) -> Source:
    now = desk.now()
    later = now + timedelta(minutes=desk.settings.articles.poll_minutes)
    return replace(
        source, checked_at=now, succeeded_at=now, not_before=later, failures=0, problem="", page_token=""
    )


def _poll_feed(url: str, desk: Desk, source: Source, pace: Pace) -> None:
    if not pace.wait(url):
        return
    validators = {"If-None-Match": source.etag, "If-Modified-Since": source.modified}
    headers = {name: value for name, value in validators.items() if value}
    response = desk.settings.fetch.fetcher().get(url, headers=headers, configured=True)
    entries = []
    if response.status != 304:
        entries = read_listing(response.body, name=source.name, base=response.url)
        source = replace(
            source, etag=response.headers.get("etag", ""), modified=response.headers.get("last-modified", "")
        )
    with desk.store.write() as db:
        save_entries(db, desk, wanted_entries(desk, entries, response.url), followed=True)
        sources.put(db, _done(desk, source))


def _poll_google(host: str, desk: Desk, source: Source, pace: Pace) -> None:
    settings = desk.settings.articles
    # A page token holds only for the query that gave it, so the query's span is kept with it.
    days, _, token = source.page_token.partition(" ")
    since = (desk.now() - source.succeeded_at).days + 3 if source.succeeded_at else settings.backfill_days
    query = {"reviewPublisherSiteFilter": host, "maxAgeDays": days or str(since), "pageSize": "50"}
    seen = set()
    while pace.wait(settings.google_url):
        params = (
            query | {"key": settings.google_key.get_secret_value()} | ({"pageToken": token} if token else {})
        )
        answer = desk.settings.fetch.fetcher().get(settings.google_url, params=params, configured=True).json()
        if not isinstance(answer, dict) or "error" in answer:
            raise UserError(f"{source.name} gave an answer that isn't a list of claims.")
        reviews = [page for page in google_reviews(list(nodes(answer))) if is_url(page.url)]
        pages, _ = combine((0, replace(page, url=clean(page.url))) for page in reviews)
        seen.add(token)
        token = text_of(answer.get("nextPageToken"))
        ended = not token or token in seen
        with desk.store.write() as db:
            save_pages(db, desk, list(pages.values()), "import")
            paused = replace(source, page_token=f"{query['maxAgeDays']} {token}")
            sources.put(db, _done(desk, source) if ended else paused)
        if ended:
            return
