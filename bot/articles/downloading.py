"""Reading the pages that feeds and sitemaps list, a few at a time and as robots.txt allows."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import zip_longest
from urllib.parse import urljoin
from urllib.robotparser import RobotFileParser

from bot.articles.adding import save_fetched
from bot.articles.importing import save_entries
from bot.articles.pacing import Pace, retry_at
from bot.articles.refetching import refetch
from bot.desk import Desk
from bot.errors import UserError
from bot.sources.feeds import Entry, read_listing
from bot.sources.fetch import FetchError
from bot.sources.pages import fetch_page
from bot.sources.urls import same_site
from storage import articles, sources
from storage.sources import Download

MOST_TRIES = 5
_PER_SITE = 100
_UNDATED = 50
"""A sitemap without dates puts new pages at one end or the other, so this many are taken from each."""


def wanted_entries(desk: Desk, entries: Sequence[Entry], listing: str) -> list[Entry]:
    """What to take from a followed source: all of a feed, and a sitemap's recent pages on its own site."""
    if not any(entry.from_sitemap for entry in entries):
        return list(entries)
    oldest = str((desk.now() - timedelta(days=desk.settings.articles.backfill_days)).date())
    own = [entry for entry in entries if same_site(entry.page.url, listing)]
    undated = [entry for entry in own if not entry.changed]
    ends = [*undated[:_UNDATED], *undated[_UNDATED:][-_UNDATED:]]
    # An undated sitemap in an index may have changed at any time, so it is read again each day.
    ends = [replace(entry, changed=str(desk.now().date())) if entry.is_sitemap else entry for entry in ends]
    return [entry for entry in own if entry.changed >= oldest] + ends


class _Robots:
    """Each site's robots.txt, kept for a day."""

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.known: dict[str, tuple[datetime, RobotFileParser]] = {}

    def rules(self, url: str) -> RobotFileParser:
        address, now = urljoin(url, "/robots.txt"), self.desk.now()
        if address not in self.known or now - self.known[address][0] > timedelta(days=1):
            try:
                text = self.desk.settings.fetch.fetcher().get(address).body.decode("utf-8-sig", "replace")
            except FetchError as error:
                if not error.final:
                    raise
                text = ""
            rules = RobotFileParser()
            with suppress(ValueError):
                rules.parse(text.splitlines())
            self.known[address] = now, rules
        return self.known[address][1]


def read_waiting(desk: Desk, pace: Pace) -> None:
    """Read due pages, taking the sites in turn, until none is left or the round is over."""
    resting: set[str] = set()
    while True:
        with desk.store.read() as db:
            hosts = [host for host in sources.due_hosts(db, desk.now()) if host not in resting]
            due = [sources.due_downloads(db, host, desk.now(), _PER_SITE) for host in hosts]
        if not due:
            return
        for download in (download for turn in zip_longest(*due) for download in turn if download):
            if download.host not in resting and not _attempt(desk, download, pace):
                resting.add(download.host)


def _attempt(desk: Desk, download: Download, pace: Pace) -> bool:
    """Read one page and note how it went. False if its site should be left alone for this round."""
    try:
        if pace.is_over:
            return False
        rules = desk.keep(_Robots).rules(download.url)
        if not rules.can_fetch("factreply", download.url):
            raise UserError(f"{download.url} wasn't fetched: the site's robots.txt forbids it.")
        if not pace.wait(download.url, at_least=float(rules.crawl_delay("factreply") or 0)):
            return False
        # Put off first, so that a page that crashes a parser, or the process, can't jam the rest.
        with desk.store.write() as db:
            sources.update_download(db, download.identity, due_at=desk.now() + timedelta(days=1))
        _read(desk, download)
    except UserError as error:
        passing = isinstance(error, FetchError) and not error.final
        later = retry_at(desk.now(), error, download.failures, timedelta(minutes=10))
        with desk.store.write() as db:
            if passing:
                sources.postpone_host(db, download.host, later)
            again = later if passing and download.failures + 1 < MOST_TRIES else None
            sources.update_download(
                db, download.identity, due_at=again, failures=download.failures + 1, problem=str(error)
            )
        return not passing
    with desk.store.write() as db:
        sources.update_download(db, download.identity, due_at=None, failures=0, problem="")
    return True


def _read(desk: Desk, download: Download) -> None:
    fetcher = desk.settings.fetch.fetcher()
    if download.is_sitemap:
        response = fetcher.get(download.url)
        entries = read_listing(response.body, name=download.url, base=response.url)
        entries = wanted_entries(desk, entries, response.url) if download.followed else entries
        with desk.store.write() as db:
            # The protocol allows one level of index, and more could lead on for ever.
            save_entries(db, desk, [e for e in entries if not e.is_sitemap], followed=download.followed)
        return
    with desk.store.read() as db:
        stored = articles.ids_of(db, [download.identity])
    if stored:
        refetch(desk, stored[download.identity])
    else:
        save_fetched(desk, fetch_page(download.url, fetcher))
