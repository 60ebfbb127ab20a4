"""Reading the streams. Each page is stored with its cursor, so a crash neither loses nor recounts a post."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from bot import notices
from bot.config.streams import StreamsSettings
from bot.desk import Desk
from bot.errors import UserError
from bot.platforms.accounts import configured, platform_named
from bot.platforms.errors import PlatformError, TryLater
from bot.platforms.protocol import TITLES, Page, Platform
from bot.streams import follow
from bot.streams.watchlist import Watchlist, x_queries
from storage import cursors, streams

X_RETENTION = timedelta(hours=23)
"""X wants a post erased within a day of its removal there. Expiry runs hourly, and never needs to ask."""

# Streams share the account's rate limit with mentions and replies, which matter more.
_EXTRA_PAGES = 15


def _watched(settings: StreamsSettings) -> dict[str, list[tuple[str, str]]]:
    mastodon = [
        *(("hashtag", name) for name in settings.mastodon_hashtags),
        *(("list", name) for name in settings.mastodon_lists),
        *(("account", name) for name in settings.mastodon_accounts),
    ]
    x = [("search", query) for query in x_queries(settings)] if settings.x_search else []
    return {platform: wanted for platform, wanted in (("mastodon", mastodon), ("x", x)) if wanted}


def watchlist(desk: Desk) -> Watchlist:
    return Watchlist(desk.settings.streams)


def poll_streams(desk: Desk) -> None:
    """One round: read every stream, then fetch answered posts, open cases and add linked fact-checks.

    A stream that fails doesn't stop the others. The faults are raised together at the end.
    """
    watched = _watched(desk.settings.streams)
    if not watched:
        return
    accounts, faults = configured(desk), list[str]()
    for name, wanted in watched.items():
        if name not in accounts:
            faults.append(f"[streams] watches {TITLES[name]}, but no {TITLES[name]} account is set up.")
        elif waiting := _waiting(desk, name):
            faults.append(waiting)
        else:
            with _deferring(desk, name, faults):
                account = platform_named(desk, name)
                _read_all(desk, account, wanted, faults)
                follow.fetch_parents(desk, account)
    follow.open_cases(desk, desk.keep(watchlist))
    follow.add_articles(desk)
    if faults:
        raise UserError(" ".join(faults))


def _waiting(desk: Desk, platform: str) -> str:
    """Why a platform's streams rest now, or nothing if they don't."""
    with desk.store.read() as db:
        until, _, reason = (cursors.get(db, f"streams.{platform}.wait") or "").partition(" ")
    return reason if until and datetime.fromisoformat(until) > desk.now() else ""


@contextmanager
def _deferring(desk: Desk, platform: str, faults: list[str]) -> Iterator[None]:
    """A rate limit rests this platform alone, where deferring the whole job would also rest the other."""
    try:
        yield
    except PlatformError as error:
        faults.append(str(error))
        if isinstance(error, TryLater) and error.retry_at:
            with desk.store.write() as db:
                cursors.put(db, f"streams.{platform}.wait", f"{error.retry_at.isoformat()} {error}")


def _read_all(desk: Desk, account: Platform, wanted: list[tuple[str, str]], faults: list[str]) -> None:
    for kind, name in wanted:
        digest = hashlib.sha256(f"{kind} {name}".encode()).hexdigest()[:16]
        key = f"streams.{account.name}.{digest}"
        with desk.store.read() as db:
            cursor = cursors.get(db, key)
        try:
            for number, page in enumerate(account.stream(kind, name, cursor)):
                store_page(desk, key, page)
                if number >= max(1, _EXTRA_PAGES // len(wanted)):
                    break
        except TryLater:
            raise
        except PlatformError as error:
            faults.append(f"The {kind} {name[:60]} can't be read: {error} Check [streams] in the config.")


def store_page(desk: Desk, key: str, page: Page) -> int:
    """Keep the page's posts that link something watched, and say how many were new."""
    with desk.store.write() as db:
        found = desk.keep(watchlist).matching(db, page.posts)
        added = streams.add(db, found, desk.now())
        for post, links in found:
            if follow.is_answer(links) and post.parent_id in page.related:
                follow.record_parent(db, desk, post, page.related[post.parent_id])
        cursors.put(db, key, page.cursor)
        if page.warning:
            notices.tell_all(db, desk, page.warning)
    return added


def expire_stream_posts(desk: Desk) -> int:
    """Delete old stream posts. The share counts stay."""
    kept = {"mastodon": timedelta(days=desk.settings.streams.keep_days), "x": X_RETENTION}
    with desk.store.write() as db:
        return sum(streams.expire(db, platform, desk.now() - age) for platform, age in kept.items())
