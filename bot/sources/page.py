"""What a source says about one article, before it is stored."""

import html
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from model.ratings import verdict_of
from model.records import FactCheck, Verdict
from model.text import squeeze

MOST_CLAIMS = 100
LONGEST_TEXT = 500_000
LONGEST_LINE = 2000
"""Characters of a title, a claim or a rating."""

_MOJIBAKE = re.compile("[ÂÃâðÐÑØÙà][\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]")
_TAG = re.compile(
    r"</?(?:a|b|i|u|em|strong|span|sup|sub|font|img|(p|br|div|li|ul|ol|h\d|blockquote))\b[^<>]*>"
)
_ENTITY = re.compile(r"&#?\w{1,10};")
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\ufeff\ud800-\udfff]")


@dataclass(frozen=True, kw_only=True)
class Rated:
    text: str = ""
    rating: str = ""
    verdict: Verdict | None = None
    """Set where a member or an export gives our own verdict beside the publisher's rating."""
    appearances: tuple[str, ...] = ()
    """Addresses at which the claim was made."""


@dataclass(frozen=True, kw_only=True)
class Page:
    url: str = ""
    title: str = ""
    publisher: str = ""
    published: date | None = None
    text: str = ""
    claims: tuple[Rated, ...] = ()
    aliases: tuple[str, ...] = ()
    """Other addresses that led to this page."""

    def fact_checks(self, ratings: Mapping[str, Verdict]) -> list[FactCheck]:
        """One for each claim. A page that names no claim still gives one, unrated."""
        return [
            FactCheck(
                url=self.url,
                title=self.title,
                claim=claim.text,
                rating=claim.rating,
                verdict=claim.verdict or verdict_of(claim.rating, ratings),
                publisher=self.publisher,
                published=self.published,
                text=self.text,
            )
            for claim in self.claims or (Rated(),)
        ]


def plain(text: str) -> str:
    """Text as it was meant, one paragraph a line: no leftover markup, and no UTF-8 misread as Latin-1."""
    if not text.isascii() and _MOJIBAKE.search(text):
        from ftfy import fix_encoding

        text = "\n".join(fix_encoding(part) if _MOJIBAKE.search(part) else part for part in text.split("\n"))
    for _ in range(2):
        if "&" in text:
            text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if "<" in text:
        text = _TAG.sub(lambda tag: "\n" if tag[1] else "", text)
    lines = (part if part.isprintable() else _INVISIBLE.sub("", part) for part in text.splitlines())
    return unicodedata.normalize("NFC", "\n".join(filter(None, map(squeeze, lines))))


def line(text: str) -> str:
    """As `plain`, for a title, a claim or a name."""
    return squeeze(plain(text[: 4 * LONGEST_LINE]))[:LONGEST_LINE]


def claim_key(text: str) -> str:
    """A claim without the letter case, spacing and punctuation in which two copies of it differ."""
    return re.sub(r"[\W_]+", "", text.casefold())


def share_within(claim: str, text: str) -> float:
    """The share of a claim's longer words that a text uses, whatever their endings."""
    words, lowered = re.findall(r"\w{4,}", claim.lower()), text.lower()
    return sum(word[:5] in lowered for word in words) / (len(words) or 1)
