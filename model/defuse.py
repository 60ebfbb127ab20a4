"""Make others' text safe to post: it notifies nobody and joins no hashtag."""

import re

from model.text import URL

_MENTION = re.compile(r"[@＠]+(?=\w)")
_HASHTAG = re.compile(r"[#＃]+(?=\w)")


def defuse(text: str) -> str:
    """The text without live mentions or hashtags. Links are left as they are."""
    parts, position = [], 0
    for link in URL.finditer(text):
        parts += [_plain(text[position : link.start()]), link[0]]
        position = link.end()
    return "".join([*parts, _plain(text[position:])])


def _plain(text: str) -> str:
    def mention(found: re.Match[str]) -> str:
        # Inside an address the sign becomes a word, so that "ann@example.org" stays readable.
        return " at " if found.start() and text[found.start() - 1].isalnum() else ""

    def hashtag(found: re.Match[str]) -> str:
        return "No. " if re.match(r"\d+\b", found.string[found.end() :]) else ""

    # Removing one sign can expose another, as in "@#name".
    while (plainer := _HASHTAG.sub(hashtag, _MENTION.sub(mention, text))) != text:
        text = plainer
    return text
