"""What the templates share: filters, wording, and the frame around every page."""

import hashlib
import re
from datetime import date, datetime
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

from flask import Flask, request, url_for
from flask_login import current_user

from bot.errors import EXPECTED
from bot.reports import duration
from bot.web import charts, logins
from bot.web.context import desk, problems
from model.civility import is_abusive
from model.text import URL
from storage.records import State

PLATFORMS = {"x": "X", "mastodon": "Mastodon"}
SOURCES = {
    "mention": "Mention",
    "dm": "Direct message",
    "member": "Added by a member",
    "stream": "Found in a stream",
    "correction": "Correction",
}
STATES = {
    State.OPEN: ("Needs an article", "search", "plain"),
    State.LINKED: ("Drafting", "pen", "plain"),
    State.REVIEW: ("To review", "pen", "plain"),
    State.APPROVED: ("Approved", "clock", "info"),
    State.POSTING: ("Posting", "send", "info"),
    State.HAND_POST: ("Post by hand", "copy", "info"),
    State.POSTED: ("Posted", "send", "good"),
    State.UNKNOWN: ("Perhaps posted", "alert", "bad"),
    State.FAILED: ("Not posted", "alert", "bad"),
    State.REJECTED: ("Rejected", "cross", "plain"),
    State.EXPIRED: ("Expired", "clock", "plain"),
    State.RETRACTED: ("Retracted", "undo", "plain"),
}
"""Each state's label, icon and tone."""
STATUSES = {
    "supported": ("Supported", "check", "good"),
    "review": ("Needs a look", "alert", "warn"),
    "contradicted": ("Contradicted", "cross", "bad"),
}


def web_link(url: str | None) -> str:
    """The address if it is http or https, and otherwise nothing: no other kind becomes a link."""
    try:
        parts = urlsplit(url or "")
    except ValueError:
        return ""
    return parts.geturl() if parts.scheme in ("http", "https") and parts.hostname else ""


def host(url: str | None) -> str:
    return (urlsplit(web_link(url)).hostname or "").removeprefix("www.")


def with_short_links(text: str) -> str:
    return URL.sub(lambda link: f"{host(link[0])}/…", text)


def cited_rating(passage: str) -> str:
    """The rating, where a check backs a sentence with the claim and its rating in place of a passage."""
    found = re.search(r"\(Rating: (.+)\)\Z", passage, re.DOTALL)
    return found[1] if found else ""


def day(value: date | str | None) -> str:
    """Dates inside a stored check are ISO text."""
    found = date.fromisoformat(value) if isinstance(value, str) else value
    return f"{found.day} {found:%b %Y}" if found else ""


def ago(moment: datetime) -> str:
    seconds = (desk().now() - moment).total_seconds()
    if seconds < 60:
        return "just now"
    return f"{duration(seconds)} ago" if seconds < 14 * 86400 else day(moment)


def plural(count: int, noun: str, several: str = "") -> str:
    return f"{count:,} {noun if count == 1 else several or noun + 's'}"


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def stamp(*parts: object) -> str:
    """Stands for what a page shows. It changes each minute too, since ages are shown."""
    return fingerprint(parts, problems(), desk().now().timestamp() // 60)


def here(**changes: object) -> str:
    """This page's address with some of its query changed."""
    query: dict[str, Any] = {key: value for key, value in request.args.items() if key.isalpha()} | changes
    query.pop("endpoint", None)
    values = {key: value for key, value in query.items() if value} | (request.view_args or {})
    return url_for(request.endpoint or "queue.index", **values)


def _frame() -> dict[str, Any]:
    try:
        me = current_user.member if current_user.is_authenticated else None
    except EXPECTED:  # The page that says the store is down must still be shown.
        me = None
    theme = request.cookies.get("theme", "")
    return {
        "me": me,
        "problems": problems() if me else [],
        "theme": theme if theme in ("light", "dark") else "",
    }


def register(app: Flask, static_version: str) -> None:
    for function in (web_link, host, with_short_links, cited_rating, day, ago, plural, duration):
        app.add_template_filter(function)
    app.add_template_test(lru_cache(maxsize=1024)(is_abusive), "abusive")
    app.context_processor(_frame)
    app.jinja_env.globals.update(
        PLATFORMS=PLATFORMS,
        SOURCES=SOURCES,
        STATES=STATES,
        STATUSES=STATUSES,
        SHORTEST_PASSWORD=logins.SHORTEST_PASSWORD,
        asset=lambda name: url_for("static", filename=name, v=static_version),
        charts=charts,
        error="",
        here=here,
    )
