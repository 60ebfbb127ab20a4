"""Importing an archive, a feed or a sitemap. Running it again changes only what the file changed."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from bot.articles.saving import apply_ratings, save_pages
from bot.desk import Desk
from bot.errors import UserError
from bot.sources.archives import Note, combine, read_archive
from bot.sources.dates import Order
from bot.sources.feeds import Entry, is_listing, read_listing
from bot.sources.page import Page
from bot.sources.urls import canonical, site
from model.ratings import verdict_of
from model.records import Verdict
from storage import sources
from storage.sources import Download
from storage.store import Connection

BATCH = 1000
"""Articles a transaction, so that the daemon and the queue page can write in between."""


@dataclass
class Report:
    outcomes: Counter[str] = field(default_factory=Counter)
    """How many articles were `added`, `updated` and `unchanged`, and how many pages `queued` to be read."""
    notes: list[Note] = field(default_factory=list)
    unknown_ratings: Counter[str] = field(default_factory=Counter)


def import_articles(
    desk: Desk,
    data: bytes,
    *,
    name: str,
    order: Order | None = None,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Report:
    """Store a file's articles. A fault of the whole file is raised before anything is written."""
    apply_ratings(desk)
    report = Report()
    if is_listing(data):
        entries = read_listing(data, name=name)
        report.notes = [
            Note(n, "It has no link.") for n, entry in enumerate(entries, 1) if not entry.page.url
        ]
        with desk.store.write() as db:
            report.outcomes = save_entries(db, desk, entries, followed=False)
    else:
        found, report.notes = combine(read_archive(data, name=name, order=order))
        pages = list(found.values())
        for start in range(0, len(pages), BATCH):
            _save_batch(desk, pages[start : start + BATCH], report)
            progress(min(start + BATCH, len(pages)), len(pages))
        given = Counter(c.rating for page in pages for c in page.claims if c.rating and not c.verdict)
        for rating, count in given.items():
            if verdict_of(rating, desk.settings.articles.ratings) is Verdict.UNRATED:
                report.unknown_ratings[rating] = count
    if not report.outcomes and not report.notes:
        raise UserError(f"{name} holds no articles.")
    return report


def _says_something(page: Page) -> bool:
    return bool(page.title or page.text or any(claim.text or claim.rating for claim in page.claims))


def _save_batch(desk: Desk, pages: Sequence[Page], report: Report) -> None:
    bare = [Entry(page=page) for page in pages if not _says_something(page)]
    with desk.store.write() as db:
        saved = save_pages(db, desk, list(filter(_says_something, pages)), "import")
        report.outcomes += Counter(outcome for _, outcome in saved) + save_entries(
            db, desk, bare, followed=False
        )


def save_entries(db: Connection, desk: Desk, entries: Sequence[Entry], *, followed: bool) -> Counter[str]:
    """Store what a listing says of each article, so that it can be found at once, and queue its page."""
    unique = list({canonical(entry.page.url): entry for entry in entries if entry.page.url}.items())
    outcomes: Counter[str] = Counter()
    for start in range(0, len(unique), BATCH):
        batch = dict(unique[start : start + BATCH])
        described = [entry.page for entry in batch.values() if _says_something(entry.page)]
        outcomes.update(outcome for _, outcome in save_pages(db, desk, described, "feed"))
        wanted = [
            Download(
                identity=identity,
                url=entry.page.url,
                host=site(entry.page.url),
                is_sitemap=entry.is_sitemap,
                followed=followed,
                stamp=entry.changed,
                due_at=desk.now(),
            )
            for identity, entry in batch.items()
        ]
        queued = sources.queue(db, wanted)
        outcomes += Counter(queued=queued, unchanged=len(wanted) - len(described) - queued)
    return outcomes
