"""The protocol on X's API."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from bot.config.platforms import XSettings
from bot.platforms.errors import GiveUp, PlatformError, TryLater
from bot.platforms.protocol import Account, Finding, Page, Sent
from bot.platforms.reading import id_order, is_since, read_each
from bot.platforms.x.checks import diagnose
from bot.platforms.x.client import calling, connect
from bot.platforms.x.paging import Place, Slice, drain
from bot.platforms.x.spend import MILLS, Meter
from bot.platforms.x.tweets import (
    POST_URL,
    Answer,
    Json,
    either,
    latest_id,
    mentions_in,
    post_url,
    reach,
    references,
)
from storage.errors import StoreError
from storage.records import Post, Reply

_TWEET_FIELDS = (
    "attachments,author_id,conversation_id,created_at,display_text_range,edit_history_tweet_ids,entities,lang,"
    "note_tweet,public_metrics,referenced_tweets"
)
_DM_FIELDS = "attachments,created_at,dm_conversation_id,entities,referenced_tweets,sender_id,text"
_USER_FIELDS = "description,protected"
_FULL = {
    "tweet_fields": _TWEET_FIELDS,
    "user_fields": _USER_FIELDS,
    "media_fields": "alt_text",
    "expansions": "author_id,referenced_tweets.id,referenced_tweets.id.author_id,attachments.media_keys,"
    "referenced_tweets.id.attachments.media_keys",
}
_FULL_PRICE = 2 * (MILLS["post"] + MILLS["user"])
"""A post, its parent and both authors."""
_NEAR_MENTION_WINDOW = 700
"""X serves the latest 800 mentions, less any that were deleted."""
_GONE = ("resource-not-found", "not-authorized-for-resource", "resource-unavailable")


def _created(post_id: str) -> datetime:
    return datetime.fromtimestamp(((int(post_id) >> 22) + 1288834974657) / 1000, UTC)


def _affordable(mills: int, least: int) -> int:
    return max(least, min(100, mills // _FULL_PRICE))


class XPlatform:
    name = "x"
    message_limit = 10_000

    def __init__(self, settings: XSettings, meter: Meter, now: Callable[[], datetime]) -> None:
        self._settings, self._meter, self._now = settings, meter, now
        self._api = connect(settings)
        self._me: Account | None = None

    def me(self) -> Account:
        if self._me is None:
            with calling():
                self._me = self._account(self._api.get_me()["data"])
        return self._me

    def _account(self, user: Json) -> Account:
        self._meter.charge("user", [user["id"]])
        return Account(id=user["id"], handle=user["username"], url=f"https://x.com/{user['username']}")

    def _read(self, kind: str, call: Callable[..., Json], *args: Any, **options: Any) -> tuple[Answer, Json]:
        me = self.me()
        with calling():
            body = call(*args, user_auth=True, **options)
            answer = Answer(body, me)
            self._meter.charge(kind, [item["id"] for item in answer.items])
        self._meter.charge("post", answer.tweets)
        self._meter.charge("user", answer.users)
        return answer, body

    def _slice(self, answer: Answer, body: Json) -> Slice:
        def read(tweet: Json) -> Post | None:
            # An edit comes again under a new id.
            current = latest_id(tweet) == tweet["id"] and "retweeted" not in references(tweet)
            return answer.post(tweet) if current else None

        posts, warning = read_each(reversed(answer.items), read)
        with calling():
            page = Page(posts=posts, cursor="", related=answer.related(), warning=warning)
            return Slice(page, [item["id"] for item in answer.items], _next_token(body))

    def mentions(self, cursor: str | None, since: datetime) -> Iterator[Page]:
        def listing(**options: Any) -> tuple[Answer, Json]:
            return self._read("own post", self._api.get_users_mentions, self.me().id, **options)

        def read(place: Place) -> Slice:
            size = _affordable(self._meter.allowance(), 5)
            bound = {"since_id": place.since} if place.since else {"start_time": since}
            return self._slice(
                *listing(max_results=size, pagination_token=place.token or None, **bound, **_FULL)
            )

        def gap(place: Place) -> str:
            if place.seen < _NEAR_MENTION_WINDOW:
                return ""
            with suppress(PlatformError):
                if place.since and listing(max_results=5, until_id=str(int(place.since) + 1))[0].items:
                    return ""
            start = _created(place.since) if place.since else since
            return (
                f"X serves only the latest 800 mentions, so some since {start:%Y-%m-%d %H:%M} UTC are missing. "
                "Look for them, and for anyone who wrote stop, in the account's notifications."
            )

        return drain(Place.at(cursor), read, gap)

    def messages(self, cursor: str | None, since: datetime) -> Iterator[Page]:
        def read(place: Place) -> Slice:
            allowance = self._meter.allowance()
            # There is no lower bound to ask for, and old events cost as much as new ones.
            answer, body = self._read(
                "dm",
                self._api.get_direct_message_events,
                event_types="MessageCreate",
                dm_event_fields=_DM_FIELDS,
                expansions="sender_id",
                user_fields=_USER_FIELDS,
                max_results=min(_affordable(allowance, 10), max(10, 2 * place.seen)),
                pagination_token=place.token or None,
            )
            new = [event for event in answer.items if id_order(event["id"]) > id_order(place.since)]
            # A group's id has no dash. What is said there isn't said to the bot.
            direct = [event for event in new if "-" in event.get("dm_conversation_id", "-")]
            posts, warning = read_each(reversed(direct), answer.message)
            recent = tuple(post for post in posts if place.since or is_since(post, since))
            finished = len(new) < len(answer.items) or len(recent) < len(posts)
            page = Page(posts=recent, cursor="", warning=warning)
            return Slice(page, [event["id"] for event in new], "" if finished else _next_token(body))

        return drain(Place.at(cursor), read) if self._settings.direct_messages else iter(())

    def stream(self, kind: str, name: str, cursor: str | None) -> Iterator[Page]:
        def read(place: Place) -> Slice:
            size = _affordable(self._meter.allowance(background=True), 10)
            # Search refuses an id over seven days old.
            earliest = self._now() - timedelta(days=6)
            lapsed = place.since and _created(place.since) < earliest
            bound = {"start_time": earliest} if lapsed else {"since_id": place.since or None}
            options = {
                "max_results": size if cursor else 10,
                "next_token": place.token or None,
                **bound,
                **_FULL,
            }
            got = self._slice(*self._read("post", self._api.search_recent_tweets, name, **options))
            return got if cursor else Slice(got.page, got.ids, "")

        return drain(Place.at(cursor), read)

    def _lookup(self, ids: list[str], **fields: str) -> Iterator[tuple[Answer, Json]]:
        for start in range(0, len(ids), 100):
            batch = ids[start : start + 100]
            answer, body = self._read("post", self._api.get_tweets, batch, **fields)
            errors = [error for error in body.get("errors") or [] if error.get("type", "").endswith(_GONE)]
            gone = {error.get("resource_id") or error.get("value") for error in errors}
            if set(batch) - gone - {tweet["id"] for tweet in answer.items}:
                raise TryLater("X left a post out of its answer without saying why.")
            yield from ((answer, tweet) for tweet in answer.items)

    def fetch(self, ids: Collection[str]) -> dict[str, Post]:
        if ids:
            self._meter.allowance()
        found, edited = {}, {}
        with calling():
            for answer, tweet in self._lookup(list(dict.fromkeys(ids)), **_FULL):
                if latest_id(tweet) == tweet["id"]:
                    found[tweet["id"]] = answer.post(tweet)
                else:
                    edited[tweet["id"]] = latest_id(tweet)
            newer = {tweet["id"]: got.post(tweet) for got, tweet in self._lookup([*edited.values()], **_FULL)}
        return found | {old: newer[new] for old, new in edited.items() if new in newer}

    def reach(self, ids: Collection[str]) -> dict[str, int]:
        self._meter.allowance(background=True)
        with calling():
            found = self._lookup(list(ids), tweet_fields="public_metrics")
            return {tweet["id"]: reach(tweet) for _, tweet in found}

    def thread_of(self, post: Post) -> str:
        return post.thread_id or post.platform_id

    def is_post_url(self, url: str) -> bool:
        return bool(POST_URL.fullmatch(url))

    def resolve_post(self, url: str) -> Post | None:
        link = POST_URL.fullmatch(url)
        return self.fetch([link[1]]).get(link[1]) if link else None

    def resolve_account(self, address: str) -> Account | None:
        if not re.fullmatch(r"@?\w{1,15}", address, re.ASCII):
            return None
        with calling():
            user = self._api.get_user(username=address.lstrip("@"), user_auth=True).get("data")
            return self._account(user) if user else None

    def reply(self, request: Reply, key: str) -> Sent:
        me = self.me()
        self._meter.allowance()
        # X would add everyone whom the target names, and nobody approved mentioning them.
        others = {
            mention["id"]
            for _, target in self._lookup([request.in_reply_to], tweet_fields="author_id,entities")
            for mention in mentions_in(target)
            if mention.get("id") not in (None, me.id, target.get("author_id"))
        }
        with calling(write=True):
            post_id = self._api.create_tweet(
                text=request.text,
                in_reply_to_tweet_id=request.in_reply_to,
                exclude_reply_user_ids=sorted(others) or None,
            )["data"]["id"]
        self._charge_write("reply", post_id)
        return Sent(id=post_id, url=post_url(me.handle, post_id))

    def _charge_write(self, kind: str, item: str) -> None:
        with suppress(StoreError):  # The caller must hear that the write succeeded.
            self._meter.charge(kind, [item])

    def find_reply(self, target: Post, text: str, since: datetime | None) -> Post | None:
        me, token = self.me(), None
        versions = {target.platform_id, target.latest_id}
        while True:
            answer, body = self._read(
                "own post",
                self._api.get_users_tweets,
                me.id,
                since_id=target.platform_id,
                max_results=100,
                pagination_token=token,
                tweet_fields=_TWEET_FIELDS,
            )
            answer.users[me.id] = {"username": me.handle}
            with calling():
                if answer.items and not token and target.latest_id:
                    for _, tweet in self._lookup([target.platform_id], tweet_fields="edit_history_tweet_ids"):
                        versions.update(either(tweet, "edit_history_tweet_ids") or [])
                for tweet in answer.items:
                    if references(tweet).get("replied_to") in versions:
                        return answer.post(tweet)
            if not (token := _next_token(body)):
                return None

    def delete(self, post_id: str) -> None:
        with calling():
            deleted = (self._api.delete_tweet(post_id).get("data") or {}).get("deleted")
        if not deleted and list(self._lookup([post_id])):
            raise GiveUp("X didn't delete the reply. Delete it by hand first.")

    def send_message(self, to: Account, text: str, *, in_reply_to: str = "", key: str) -> Sent:
        self._meter.allowance()
        with calling(write=True):
            event_id = self._api.create_direct_message(participant_id=to.id, text=text)["data"]["dm_event_id"]
        self._charge_write("dm sent", event_id)
        return Sent(id=event_id)

    def diagnose(self) -> Iterator[Finding]:
        return diagnose(self._api, self._settings)


def _next_token(body: Json) -> str:
    """Where a list goes on. An error in place of the list must not pass for its end."""
    if "meta" not in body and "data" not in body:
        raise TryLater("X answered with an error in place of a list.")
    return str((body.get("meta") or {}).get("next_token") or "")
