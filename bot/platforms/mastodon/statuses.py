"""Mastodon's statuses as posts."""

import re
from collections.abc import Mapping
from html.parser import HTMLParser
from typing import Any
from urllib.parse import urlsplit

from bot.limits import POST_CHARACTERS
from bot.platforms.protocol import Account
from bot.platforms.reading import moment, refuses_bots
from storage.records import Post

_BLOCKS = {"p", "blockquote", "pre", "ul", "ol", "h1", "h2", "h3", "h4", "h5", "h6"}


class Content(HTMLParser):
    """The text of a status or bio. Servers split and shorten a link's text, so `href` is the truth."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.links: list[str] = []
        self.profiles: list[str] = []
        self._parts: list[str] = []
        self._link: tuple[str, int] | None = None
        self._hidden_by = ""
        self.feed(html.replace("<![", "&lt;!["))  # The parser raises on a broken marked section.
        self.close()
        self.text = re.sub(r"\n{3,}", "\n\n", "".join(self._parts)).strip()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        if self._hidden_by:
            return
        if tag in ("p", "span") and "quote-inline" in (given.get("class") or "").split():
            self._hidden_by = tag
        elif tag in ("br", "li"):
            self._parts.append("\n")
        elif tag == "a":
            self._link = (given.get("href") or "", len(self._parts))

    def handle_endtag(self, tag: str) -> None:
        if self._hidden_by:
            self._hidden_by = "" if tag == self._hidden_by else self._hidden_by
        elif tag in _BLOCKS:
            self._parts.append("\n\n")
        elif tag == "a" and self._link:
            self._end_link(*self._link)
            self._link = None

    def handle_data(self, data: str) -> None:
        if not self._hidden_by:
            self._parts.append(data)

    def _end_link(self, href: str, start: int) -> None:
        label = "".join(self._parts[start:]).strip()
        if label.startswith("@"):
            self.profiles.append(href)
        elif not label.startswith("#") and href.lower().startswith(("http://", "https://")):
            self.links.append(href)
            self._parts[start:] = [href if label.rstrip(".…") in href else f"{label} {href}"]


def local_form(address: str, me: Account) -> str:
    """An address as the bot's own server writes it: without the host, for an account on that server."""
    return address.removesuffix("@" + urlsplit(me.url).netloc)


def read_account(account: Mapping[str, Any]) -> Account:
    return Account(
        id=str(account["id"]),
        handle=str(account["acct"]),
        url=account.get("url") or "",
        # A group repeats whatever names it, so it can start a loop as a bot can.
        is_bot=bool(account.get("bot") or account.get("group")),
    )


def read_status(status: Mapping[str, Any], me: Account) -> Post:
    author, content = status["account"], Content(status["content"] or "")
    card, media = status.get("card") or {}, status.get("media_attachments") or []
    quote = status.get("quote") or {}
    quoted = quote.get("quoted_status") or {}
    bio = [author.get("note"), *(field.get("value") for field in author.get("fields") or [])]
    context = [
        Content(quoted["content"]).text if quoted.get("visibility") in ("public", "unlisted") else "",
        card.get("title"),
        card.get("description"),
        *(option.get("title") for option in (status.get("poll") or {}).get("options") or []),
        *(item.get("description") for item in media),
    ]
    named = [str(mention["id"]) for mention in status.get("mentions") or []]
    visibility = str(getattr(status.get("visibility"), "value", status.get("visibility")))
    return Post(
        platform="mastodon",
        platform_id=str(status["id"]),
        text=re.sub(
            rf"(?<=\w)@{re.escape(urlsplit(me.url).netloc)}(?![\w.-])", "", content.text[:POST_CHARACTERS]
        ),
        url=status.get("url") or status.get("uri") or "",
        author_id=str(author["id"]),
        author_handle=local_form(author["acct"], me),
        author_is_bot=read_account(author).is_bot,
        author_refuses_bots=any(refuses_bots(Content(part).text) for part in bio if part),
        author_allows_indexing=bool(author.get("indexable")),
        visibility=visibility if visibility in ("public", "unlisted", "direct") else "private",
        content_warning=status.get("spoiler_text") or "",
        language=status.get("language") or "",
        created_at=moment(status["created_at"]),
        edited_at=moment(status.get("edited_at")),
        parent_id=str(status.get("in_reply_to_id") or ""),
        quoted_id=str(quoted.get("id") or quote.get("quoted_status_id") or ""),
        links=tuple(dict.fromkeys(link for link in [*content.links, card.get("url")] if link)),
        context="\n".join(part for part in context if part),
        has_media=bool(media),
        summons_bot=me.id in named or me.url in content.profiles,
        reach=sum(
            status.get(f"{name}_count") or 0 for name in ("reblogs", "favourites", "replies", "quotes")
        ),
    )
