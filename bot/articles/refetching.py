"""Reading stored articles again, to catch corrections."""

import logging
from dataclasses import replace
from datetime import timedelta

from bot.articles.merging import likeness, merged
from bot.articles.pacing import Pace
from bot.articles.saving import revise, save_appearances
from bot.desk import Desk
from bot.errors import NotFound, UserError
from bot.sources.fetch import FetchError
from bot.sources.page import Page, share_within
from bot.sources.pages import fetch_page
from bot.sources.urls import canonical, site
from bot.workflow.changes import article_changed
from storage import articles, sources
from storage.articles import Article

log = logging.getLogger(__name__)


class _Replaced(UserError):
    """The address now leads to something else."""


def _require_same(old: Article, page: Page) -> None:
    """Dead addresses often redirect to a section page or to another story, which must not overwrite ours."""
    if canonical(page.url) == canonical(old.url) and (page.claims or old.origin != "page"):
        return
    claims = [likeness(mine.text, its.text) for mine in old.claims for its in page.claims]
    known = old.title or old.claims[0].text
    if not old.text and (not known or share_within(known, f"{page.title} {page.text}") >= 0.6):
        return
    if max(likeness(old.title, page.title), likeness(old.text, page.text), *claims) < 0.4:
        raise _Replaced(f"{old.url} now leads to another page, so the stored article is kept.")


def refetch(desk: Desk, article_id: int) -> Article:
    """Read an article's page again. If that fails, the stored article is kept and `UserError` is raised."""
    with desk.store.read() as db:
        old = articles.get(db, article_id)
    if old is None or not old.url:
        raise NotFound(f"There is no article {article_id} with an address.")
    try:
        page = fetch_page(old.url, desk.settings.fetch.fetcher())
        _require_same(old, page)
    except UserError as error:
        gone = isinstance(error, _Replaced) or (isinstance(error, FetchError) and error.status in (404, 410))
        _record_failure(desk, article_id, f"{_GONE} {error}" if gone else str(error))
        raise
    with desk.store.write() as db:
        [old] = articles.in_order(db, [article_id])
        new = merged(old, page, "page", desk.settings.articles.ratings)
        revise(db, desk, old, replace(new, checked_at=desk.now(), problem=""))
        articles.add_aliases(db, {canonical(url): old.id for url in (page.url, *page.aliases)})
        save_appearances(db, [(old.id, page)])
        return articles.in_order(db, [article_id])[0]


_GONE = "The article may have been withdrawn."


def _record_failure(desk: Desk, article_id: int, problem: str) -> None:
    """A reply must not link to a dead page, so the first sign of that holds the cases, as a change would."""
    with desk.store.write() as db:
        [old] = articles.in_order(db, [article_id])
        was_gone = old.problem.startswith(_GONE)
        news = problem.startswith(_GONE) and not was_gone
        problem = old.problem if was_gone else problem
        articles.update(
            db, old, replace(old, checked_at=desk.now(), problem=problem, version=old.version + news)
        )
        if news:
            article_changed(db, desk, article_id, problem)


def refetch_cited(desk: Desk) -> int:
    """Read again the articles that pending and recent replies cite, and give how many had changed."""
    settings, now = desk.settings.articles, desk.now()
    if not settings.refetch_hours:
        return 0
    with desk.store.read() as db:
        stale = sources.cited_and_stale(
            db,
            cited_since=now - timedelta(days=settings.refetch_days),
            checked_before=now - timedelta(hours=settings.refetch_hours),
        )
        due = articles.in_order(db, stale[:500])
    pace, busy, changed = Pace(settings.pause_seconds), set(), 0
    for article in due:
        if site(article.url) not in busy and pace.wait(article.url):
            # Marked first, so that a page that crashes a parser can't come first in every round.
            with desk.store.write() as db:
                articles.update(db, article, replace(article, checked_at=desk.now()))
            try:
                changed += refetch(desk, article.id).version != article.version
            except UserError as error:
                log.warning("%s", error)
                if isinstance(error, FetchError) and not error.final:
                    busy.add(site(article.url))
    return changed
