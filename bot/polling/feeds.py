"""Following a platform's two feeds. Each page is stored in one transaction with its cursor."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from bot.desk import Desk
from bot.notices import tell_all
from bot.platforms.accounts import platform_named
from bot.platforms.errors import GiveUp, PlatformError, TryLater
from bot.platforms.notes import add_note
from bot.platforms.protocol import TITLES, Page, Platform
from bot.polling.sorting import Sorter, needs_subject, version_id
from storage import audit, cursors, members, mentions
from storage.records import Post

log = logging.getLogger(__name__)

FIRST_START_REACH = timedelta(hours=1)
"""Enough for the mention with which someone tries out a new account, and no old history."""
_PATIENCE = 3
"""How many polls a page waits for a post above one of its mentions."""
_SECONDS_FOR_LINKS = 20

Feed = Callable[[str | None, datetime], Iterator[Page]]


def poll(desk: Desk, name: str) -> None:
    """Read all that is new on a platform. A fault or rate limit on one feed doesn't hold up the other."""
    platform = platform_named(desk, name)
    prefix = f"{name} {platform.me().id}"
    since = _first_start(desk, f"{prefix} since") - FIRST_START_REACH
    errors: list[PlatformError] = []
    for kind, feed in (("mentions", platform.mentions), ("messages", platform.messages)):
        try:
            _follow(desk, platform, f"{prefix} {kind}", feed, since)
        except PlatformError as error:
            errors.append(error)
    if len(errors) == 1 and isinstance(errors[0], TryLater):
        errors[0].retry_at = None  # The other feed is still to be read meanwhile.
    if errors:
        raise errors[0]


def _first_start(desk: Desk, key: str) -> datetime:
    with desk.store.read() as db:
        started = cursors.get(db, key)
    if started is None:
        with desk.store.write() as db:
            cursors.put(db, key, started := desk.now().isoformat())
    return datetime.fromisoformat(started)


def _follow(desk: Desk, platform: Platform, key: str, feed: Feed, since: datetime) -> None:
    with desk.store.read() as db:
        cursor, limited = cursors.get(db, key), cursors.get(db, f"{key} limited")
    if limited and (until := datetime.fromisoformat(limited)) > desk.now():
        raise TryLater(
            f"{TITLES[platform.name]} is limiting the bot's calls until {until:%H:%M} UTC.", retry_at=until
        )
    try:
        for page in feed(cursor, since):
            _resolve_members(desk, platform)
            if page.posts or page.warning or page.cursor != cursor:
                if not _store(desk, platform, key, cursor, page):
                    return
                cursor = page.cursor
    except TryLater as error:
        if error.retry_at:
            with desk.store.write() as db:
                cursors.put(db, f"{key} limited", error.retry_at.isoformat())
        raise


def _store(desk: Desk, platform: Platform, key: str, cursor: str | None, page: Page) -> bool:
    """False if another process got there first."""
    subjects = _subjects(desk, platform, key, page)
    me = platform.me()
    with desk.store.write() as db:
        if cursors.get(db, key) != cursor:
            return False
        sorter, warnings = Sorter(db, desk, me), [page.warning]
        for post in page.posts:
            if error := mentions.attempt(db, partial(sorter.take, post, subjects.get(post.platform_id))):
                log.error("Skipped post %s.", post.platform_id, exc_info=error)
                warnings.append(f"A post by @{post.author_handle} couldn't be stored. {post.url}".strip())
        if warning := " ".join(filter(None, warnings)):
            audit.add(db, desk.now(), "missed posts", detail=warning)
            add_note(db, desk, warning)
            tell_all(db, desk, warning)
        cursors.put(db, key, page.cursor)
        cursors.remove(db, f"{key} stuck")
    return True


def _resolve_members(desk: Desk, platform: Platform) -> None:
    """Turn members' addresses into account ids, before a page can take a member for a stranger."""
    with desk.store.read() as db:
        waiting = [
            item
            for item in members.all_accounts(db)
            if item.platform == platform.name and not item.account_id
        ]
    for account in waiting:
        try:
            found = platform.resolve_account(account.address)
        except GiveUp:
            found = None
        with desk.store.write() as db:
            if found is None or members.by_account(db, platform.name, found.id):
                what = "is another member's" if found else f"can't be found on {TITLES[platform.name]}"
                text = (
                    f"The account {account.address} {what}. Give the right one with `factreply members add`."
                )
                add_note(db, desk, text, lasts=timedelta(hours=1))
            elif account in members.all_accounts(db):
                members.put_account(db, replace(account, account_id=found.id))


def _subjects(desk: Desk, platform: Platform, key: str, page: Page) -> dict[str, Post]:
    """For each post that may open a case, the post that it quotes, answers or links to."""
    me = platform.me()
    with desk.store.read() as db:
        done = mentions.already_handled(db, platform.name, [version_id(post) for post in page.posts])
        asking = [post for post in page.posts if version_id(post) not in done and needs_subject(db, me, post)]
        waited = int(cursors.get(db, f"{key} stuck") or 0)
    wanted = {key for post in asking for key in (post.quoted_id, post.parent_id) if key}
    known = {**{post.platform_id: post for post in page.posts}, **page.related}
    missing = sorted(wanted - set(known))
    try:
        known |= platform.fetch(missing) if waited < _PATIENCE else _fetch_what_answers(platform, missing)
    except PlatformError as error:
        if not error.is_account_wide:
            with desk.store.write() as db:
                cursors.put(db, f"{key} stuck", str(waited + 1))
        raise
    above = {post.platform_id: known.get(post.quoted_id) or known.get(post.parent_id) for post in asking}
    alone = [post for post in asking if not (post.quoted_id or post.parent_id)]
    return {key: post for key, post in above.items() if post} | _linked(platform, alone)


def _fetch_what_answers(platform: Platform, ids: list[str]) -> dict[str, Post]:
    found: dict[str, Post] = {}
    for post_id in ids:
        try:
            found |= platform.fetch([post_id])
        except PlatformError as error:
            if error.is_account_wide:
                raise
    return found


def _linked(platform: Platform, asking: list[Post]) -> dict[str, Post]:
    """The public posts that these link to. Anyone can send a link to a slow server, so the effort is bounded."""
    links = {
        post.platform_id: link for post in asking for link in post.links[::-1] if platform.is_post_url(link)
    }
    found, deadline = {}, time.monotonic() + _SECONDS_FOR_LINKS
    for key, link in links.items():
        with suppress(PlatformError):
            post = platform.resolve_post(link) if time.monotonic() < deadline else None
            if post and post.is_public:
                found[key] = post
    return found
