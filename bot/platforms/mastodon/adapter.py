"""The protocol on Mastodon's API."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any
from urllib.parse import quote, urlsplit

from bot.config.platforms import MastodonSettings
from bot.platforms.errors import AccountProblem, GiveUp, PlatformError
from bot.platforms.mastodon.checks import diagnose
from bot.platforms.mastodon.client import calling, connect
from bot.platforms.mastodon.statuses import local_form, read_account, read_status
from bot.platforms.protocol import Account, Finding, Page, Sent
from bot.platforms.reading import id_order, is_since, read_each
from model.text import prose
from storage.records import Post, Reply

_POST_PATH = re.compile(
    r"(/@[^/]+(/statuses)?|/users/[^/]+/statuses|/notes|/notice|/[^/]+/p)/(?=.*\d)[\w.]+/?"
)
_BATCH = 20
"""The most statuses in one lookup, and the shortest full page of any known server."""
_CLOCK_SLACK = timedelta(minutes=10)


class MastodonPlatform:
    name = "mastodon"

    def __init__(self, settings: MastodonSettings) -> None:
        self.message_limit = settings.max_characters
        self._settings = settings
        self._api = connect(settings)
        self._me: Account | None = None
        self._streamed: dict[str, Account] = {}

    def _read(self, call: Callable[..., Any], *args: Any, **options: Any) -> Any:
        with calling(self._api):
            return call(*args, **options)

    def _look(self, call: Callable[..., Any], *args: Any, **options: Any) -> Any:
        """None where the thing, or on this server the whole call, doesn't exist."""
        try:
            return self._read(call, *args, **options)
        except GiveUp as error:
            if error.status not in (404, 410):
                raise
            return None

    def _post(self, status: Any) -> Post:
        me = self.me()
        with calling(self._api):
            return read_status(status, me)

    def me(self) -> Account:
        return self._me or self._sign_in()

    def _sign_in(self) -> Account:
        try:
            with calling(self._api):
                me = read_account(self._api.account_verify_credentials())
        except GiveUp as error:
            raise AccountProblem(f"{error} Check mastodon.base_url and mastodon.access_token.") from None
        self._me = replace(me, url=me.url or f"{self._settings.base_url}/@{me.handle}")
        return self._me

    def _pages(
        self, call: Callable[..., Any], cursor: str | None, read: Callable[[Any], Post | None]
    ) -> Iterator[Page]:
        """Everything after the cursor, oldest page first. Without a cursor, the newest page."""

        def after(lowest: str | None, highest: str | None = None) -> list[Any]:
            with calling(self._api):
                # Servers that ignore a bound would otherwise keep us here for ever.
                kept = [
                    item
                    for item in call(min_id=lowest, max_id=highest)
                    if (not lowest or id_order(item["id"]) > id_order(lowest))
                    and (not highest or id_order(item["id"]) < id_order(highest))
                ]
            return sorted(kept, key=lambda item: id_order(item["id"]))

        def page(items: list[Any]) -> Page:
            posts, warning = read_each(items, read)
            return Page(posts=posts, cursor=str(items[-1]["id"]) if items else "0", warning=warning)

        if cursor is None:
            yield page(after(None))
            return
        while items := after(cursor):
            older = items
            # Some servers answer `min_id` with the newest page, which would skip all between.
            while len(older) >= _BATCH and (older := after(cursor, str(items[0]["id"]))):
                items = older + items
            yield page(items)
            cursor = str(items[-1]["id"])

    def _mention_pages(self, cursor: str | None, **options: Any) -> Iterator[Page]:
        me = self.me()

        def read(notification: Any) -> Post | None:
            if notification["type"] != "mention" or not notification.get("status"):
                return None
            return replace(read_status(notification["status"], me), summons_bot=True)

        return self._pages(
            partial(self._api.notifications, types=["mention"], limit=80, **options), cursor, read
        )

    def mentions(self, cursor: str | None, since: datetime) -> Iterator[Page]:
        for page in self._mention_pages(cursor):
            yield page if cursor else _recent(page, since)

    def messages(self, cursor: str | None, since: datetime) -> Iterator[Page]:
        """Mentions that the server's filter holds back, as it does a stranger's first DM by default.

        Asking for one sender's notifications shows the held ones too. The sender is let through only once
        they are stored. Accounts that the server's moderators have limited stay held.
        """
        try:
            held = self._read(self._api.notification_requests, limit=80)
        except PlatformError as error:
            if error.is_account_wide:
                raise
            return  # Servers without the filter fail in various ways, and what is held keeps.
        for request in held:
            if not request["account"].get("limited"):
                for page in self._mention_pages("0", account_id=request["account"]["id"]):
                    yield replace(_recent(page, since), cursor="")
                with suppress(AccountProblem):  # Without the scope they are only read again.
                    self._look(self._api.accept_notification_request, request["id"])

    def stream(self, kind: str, name: str, cursor: str | None) -> Iterator[Page]:
        me = self.me()
        call: Callable[..., Any]
        if kind == "hashtag":
            call = partial(self._api.timeline_hashtag, quote(name.lstrip("#"), safe=""))
        elif kind == "list":
            lists = self._look(self._api.lists) or []
            ids = [item["id"] for item in lists if name.casefold() == item["title"].casefold()]
            call = partial(self._api.timeline_list, ids[0] if ids else quote(name, safe=""))
        elif account := self._streamed.get(name) or self.resolve_account(name):
            self._streamed[name] = account
            call = partial(self._api.account_statuses, account.id, exclude_reblogs=True)
        else:
            raise GiveUp(f"Mastodon knows no account {name}.")
        return self._pages(
            partial(call, limit=40),
            cursor,
            lambda status: None if status.get("reblog") else read_status(status, me),
        )

    def fetch(self, ids: Collection[str]) -> dict[str, Post]:
        wanted, found = list(dict.fromkeys(ids)), {}
        for start in range(0, len(wanted) - 1, _BATCH):
            with suppress(GiveUp):  # Only Mastodon 4.3 and later look up several at once.
                for status in self._read(self._api.statuses, wanted[start : start + _BATCH]):
                    post = self._post(status)
                    found[post.platform_id] = post
        for post_id in wanted:
            if post_id not in found and (status := self._look(self._api.status, quote(post_id, safe=""))):
                found[post_id] = self._post(status)
        if len(found) < len(wanted):
            self._sign_in()  # A broken proxy answers 404 to everything, which must not pass for deletion.
        return found

    def reach(self, ids: Collection[str]) -> dict[str, int]:
        return {post_id: post.reach for post_id, post in self.fetch(ids).items()}

    def _thread(self, post: Post) -> Any:
        with suppress(GiveUp):
            return self._read(self._api.status_context, post.platform_id)
        return {}

    def thread_of(self, post: Post) -> str:
        above = self._thread(post).get("ancestors") if post.parent_id else None
        return str(above[0]["id"]) if above else post.parent_id or post.platform_id

    def is_post_url(self, url: str) -> bool:
        with suppress(ValueError):
            parts = urlsplit(url)
            return parts.scheme in ("http", "https") and bool(_POST_PATH.fullmatch(parts.path))
        return False

    def resolve_post(self, url: str) -> Post | None:
        found = self._read(self._api.search_v2, url, resolve=True, result_type="statuses", limit=1)
        return next((self._post(status) for status in found.get("statuses") or []), None)

    def resolve_account(self, address: str) -> Account | None:
        me = self.me()
        address = address.lstrip("@").casefold()
        if known := self._look(self._api.account_lookup, address):
            return read_account(known)
        # Search also offers accounts that merely look alike.
        found = self._look(self._api.search_v2, f"@{address}", resolve=True, result_type="accounts") or {}
        accounts = map(read_account, found.get("accounts") or [])
        wanted = local_form(address, me)
        return next((item for item in accounts if local_form(item.handle.casefold(), me) == wanted), None)

    def _send(self, text: str, in_reply_to: str, visibility: Any, warning: str, key: str) -> Sent:
        with calling(self._api, write=True):
            status = self._api.status_post(
                text,
                in_reply_to_id=in_reply_to or None,
                visibility=visibility,
                spoiler_text=warning or None,
                idempotency_key=key,
            )
            if not status["id"]:
                raise ValueError("no id")
            return Sent(id=str(status["id"]), url=status.get("url") or "")

    def reply(self, request: Reply, key: str) -> Sent:
        return self._send(request.text, request.in_reply_to, request.visibility, request.content_warning, key)

    def send_message(self, to: Account, text: str, *, in_reply_to: str = "", key: str) -> Sent:
        text = f"@{local_form(to.handle, self.me())} {text}"
        try:
            return self._send(text, in_reply_to, "direct", "", key)
        except GiveUp as error:
            if error.status != 404 or not in_reply_to:
                raise
            return self._send(text, "", "direct", "", key)  # The member deleted their message.

    def find_reply(self, target: Post, text: str, since: datetime | None) -> Post | None:
        me = self.me()
        thread = self._thread(target)
        for status in thread.get("descendants") or []:
            if str(status["account"]["id"]) == me.id and str(status["in_reply_to_id"]) == target.platform_id:
                return self._post(status)
        # A thread can be out of date or gone, and deleting a post cuts its replies loose.
        for post in self._own_posts(since or (None if thread else target.created_at)):
            loose = since and not post.parent_id and is_since(post, since - _CLOCK_SLACK)
            if post.parent_id == target.platform_id or (loose and self._says(post, target, text)):
                return post
        return None

    @staticmethod
    def _says(post: Post, target: Post, text: str) -> bool:
        name = target.author_handle.partition("@")[0]
        return prose(post.text) == prose(text) and bool(re.match(rf"@{re.escape(name)}\b", post.text))

    def _own_posts(self, since: datetime | None) -> Iterator[Post]:
        """The bot's posts back to a time, or else its latest few."""
        oldest, limit = None, 5
        while True:
            statuses = self._read(self._api.account_statuses, self.me().id, max_id=oldest, limit=limit)
            posts = [self._post(status) for status in statuses]
            yield from posts
            if not since or not posts or posts[-1].platform_id == oldest:
                return
            if not is_since(posts[-1], since - _CLOCK_SLACK):
                return
            oldest, limit = posts[-1].platform_id, 40

    def delete(self, post_id: str) -> None:
        if self._look(self._api.status_delete, quote(post_id, safe="")) is None and self.fetch([post_id]):
            raise GiveUp("This server doesn't delete posts through its API. Delete the reply by hand first.")

    def diagnose(self) -> Iterator[Finding]:
        return diagnose(self._api, self._settings)


def _recent(page: Page, since: datetime) -> Page:
    return replace(page, posts=tuple(post for post in page.posts if is_since(post, since)))
