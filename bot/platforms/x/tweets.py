"""X's posts and DM events as posts. X is renaming `tweet` to `post` in its fields, so both are read."""

import html
import re
from collections.abc import Mapping
from typing import Any

from bot.platforms.protocol import Account
from bot.platforms.reading import moment, refuses_bots
from storage.records import Post

Json = Mapping[str, Any]

DM_PREFIX = "dm-"
"""Keeps the ids of DMs apart from those of posts."""

POST_URL = re.compile(
    r"https?://(?:(?:www|mobile)\.)?(?:x|twitter)\.com/(?:\w+|i/web)/status(?:es)?/(\d{1,19})(?:[/?#].*)?",
    re.IGNORECASE,
)


def either(item: Json, name: str) -> Any:
    return item.get(name) or item.get(name.replace("tweet", "post"))


def references(tweet: Json) -> dict[str, str]:
    return {item.get("type", "quoted"): item["id"] for item in either(tweet, "referenced_tweets") or []}


def latest_id(tweet: Json) -> str:
    return str((either(tweet, "edit_history_tweet_ids") or [tweet["id"]])[-1])


def mentions_in(tweet: Json) -> list[Json]:
    return list((tweet.get("entities") or {}).get("mentions") or [])


def reach(tweet: Json) -> int:
    metrics = tweet.get("public_metrics") or {}
    return sum(metrics.get(f"{name}_count") or 0 for name in ("retweet", "repost", "like", "reply", "quote"))


def post_url(handle: str, post_id: str) -> str:
    return f"https://x.com/{handle or 'i'}/status/{post_id}"


def _text(source: Json) -> tuple[str, list[Json]]:
    """The text with its real links in place of t.co's, and those links. Links to its media are dropped."""
    urls = (source.get("entities") or {}).get("urls") or source.get("urls") or []
    real = {url["url"]: "" if url.get("media_key") else url.get("expanded_url") or url["url"] for url in urls}
    text = re.sub(r"https?://t\.co/\w+", lambda link: real.get(link[0], link[0]), _unescape(source["text"]))
    return text.strip(), [url for url in urls if real[url["url"]]]


def _unescape(text: str) -> str:
    # X escapes only these three, and `html.unescape` alone would also turn "&copy=1" into "©=1".
    return re.sub("&(?:amp|lt|gt);", lambda escape: html.unescape(escape[0]), text)


def _links(urls: list[Json]) -> tuple[str, ...]:
    found = (url.get(name) for url in urls for name in ("expanded_url", "unwound_url"))
    return tuple(dict.fromkeys(link for link in found if link))


class Answer:
    """One response, with the accounts, media and other posts that it includes."""

    def __init__(self, body: Json, me: Account) -> None:
        includes, data = body.get("includes") or {}, body.get("data") or []
        self.items: list[Json] = data if isinstance(data, list) else [data]
        self.users = {user["id"]: user for user in includes.get("users") or []}
        self.tweets = {tweet["id"]: tweet for tweet in either(includes, "tweets") or []}
        self._media = {item["media_key"]: item for item in includes.get("media") or []}
        self._me = me

    def related(self) -> dict[str, Post]:
        """The included posts that are current and whose authors came too."""
        return {
            key: self.post(tweet)
            for key, tweet in self.tweets.items()
            if latest_id(tweet) == key and tweet.get("author_id") in self.users
        }

    def _author(self, account_id: str) -> dict[str, Any]:
        user = self.users.get(account_id, {})
        return {
            "author_id": account_id,
            "author_handle": user.get("username", ""),
            "author_refuses_bots": refuses_bots(user.get("description") or ""),
        }

    def _is_protected(self, tweet: Json) -> bool:
        return bool(self.users.get(tweet.get("author_id"), {}).get("protected"))

    def post(self, tweet: Json) -> Post:
        note = either(tweet, "note_tweet")
        text, urls = _text(note or tweet)
        first_id = str((either(tweet, "edit_history_tweet_ids") or [tweet["id"]])[0])
        author, refers = self._author(tweet.get("author_id", "")), references(tweet)
        quoted = self.tweets.get(refers.get("quoted"))
        media_keys = (tweet.get("attachments") or {}).get("media_keys") or []
        context = [
            _text(either(quoted, "note_tweet") or quoted)[0]
            if quoted and not self._is_protected(quoted)
            else "",
            *(url.get(name) for url in urls for name in ("title", "description")),
            *(self._media.get(key, {}).get("alt_text") for key in media_keys),
        ]
        return Post(
            platform="x",
            platform_id=first_id,
            latest_id="" if tweet["id"] == first_id else tweet["id"],
            text=text,
            url=post_url(author["author_handle"], tweet["id"]),
            visibility="private" if self._is_protected(tweet) else "public",
            language=tweet.get("lang") or "",
            created_at=moment(tweet.get("created_at")),
            parent_id=refers.get("replied_to", ""),
            quoted_id=refers.get("quoted", ""),
            thread_id=tweet.get("conversation_id") or "",
            links=_links(urls),
            context="\n".join(part for part in context if part),
            has_media=bool(media_keys),
            summons_bot=self._summons(tweet),
            reach=reach(tweet),
            **author,
        )

    def _bot_positions(self, tweet: Json) -> list[int]:
        text = (either(tweet, "note_tweet") or tweet)["text"]
        handle = re.compile(rf"(?<![\w@/])[@＠]{re.escape(self._me.handle)}\b", re.IGNORECASE)
        return [found.start() for found in handle.finditer(text)]

    def _summons(self, tweet: Json) -> bool:
        """Whether the author asked for the bot. X puts a thread's handles in front of every reply in it."""
        refers = references(tweet)
        if self.tweets.get(refers.get("quoted"), {}).get("author_id") == self._me.id:
            return True
        positions = self._bot_positions(tweet)
        if not positions or "replied_to" not in refers:
            return bool(positions)
        parent = self.tweets.get(refers["replied_to"])
        if parent and parent.get("author_id") != self._me.id and not self._bot_positions(parent):
            return True  # There was no handle to inherit.
        leading = len(tweet["text"]) - len(re.sub(r"^(?:@\w+\s+)*", "", tweet["text"]))
        typed_from = (tweet.get("display_text_range") or [leading])[0]
        return len(positions) > 1 or positions[0] >= typed_from

    def message(self, event: Json) -> Post:
        text, urls = _text(event)
        return Post(
            platform="x",
            platform_id=DM_PREFIX + event["id"],
            text=text,
            visibility="direct",
            created_at=moment(event.get("created_at")),
            quoted_id=references(event).get("quoted", ""),
            links=_links(urls),
            has_media=bool(event.get("attachments")),
            summons_bot=True,
            **self._author(event["sender_id"]),
        )
