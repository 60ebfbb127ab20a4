"""A post as the matcher reads it: plain words, without the markup of social media."""

import html
import re
import unicodedata
from dataclasses import dataclass
from datetime import date

from model.text import HANDLE, URL, squeeze

MAX_CHARACTERS = 4000
"""Text past this is not read."""

_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
# How a post ends when it is copied from a page that embeds it: "— Name (@handle) May 1, 2016".
_BYLINE = re.compile(
    r"[—–-]\s?(?P<name>[^—–\n]{0,60}?)\s?\(@\w+\)\s*"
    rf"(?P<month>{'|'.join(_MONTHS.split())})[a-z]*\.? (?P<day>\d\d?), (?P<year>\d{{4}}|\d\d)\b"
)
_PICTURE = re.compile(r"pic\.(?:twitter|x)\.com/\w+")
_ADDRESSEES = re.compile(rf"^(?:[ \t]*{HANDLE.pattern}(?=\s|$))+", re.MULTILINE)
_HASHTAG = re.compile(r"#(\w+)")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\d)(?=[A-Z][a-z])|_")
_SLUG = re.compile(r"[a-z]+(?:[-_][a-z\d]+){3,}", re.IGNORECASE)


@dataclass(frozen=True)
class Query:
    """What a post says. `author` and `day` are known only when its text ends in a byline."""

    text: str
    author: str = ""
    day: date | None = None


def read_query(post: str) -> Query:
    text = unicodedata.normalize("NFKC", html.unescape(post[:MAX_CHARACTERS]))[:MAX_CHARACTERS]
    byline = _BYLINE.search(text)
    text = _ADDRESSEES.sub(" ", _BYLINE.sub("\n", text))
    text = URL.sub(lambda link: f" {_slug(link[0])} ", _PICTURE.sub(" ", text))
    text = HANDLE.sub(lambda handle: _name(handle[0]), text)
    text = _HASHTAG.sub(lambda tag: f" {_WORD_BREAK.sub(' ', tag[1])}", text)
    if byline is None:
        return Query(_legible(text))
    return Query(_legible(text), _legible(byline["name"]), _day(byline))


def without_byline(post: str) -> str:
    """The post as it stood on its platform."""
    return _BYLINE.sub(" ", post).strip()


def _legible(text: str) -> str:
    """The text without emoji and invisible characters, which the encoders read as unknown words."""
    kinds = ("So", "Sk", "Cf", "Cs", "Co", "Cn", "Cc")
    kept = (c for c in text if c.isspace() or (c != "\ufe0f" and unicodedata.category(c) not in kinds))
    return "\n".join(filter(None, map(squeeze, "".join(kept).splitlines())))


def _name(handle: str) -> str:
    """@MaraVoss as "Mara Voss". "@user" is the usual stand-in for a withheld name."""
    name = handle[1:].partition("@")[0]
    return " " if name == "user" else " " + _WORD_BREAK.sub(" ", name)


def _slug(link: str) -> str:
    """The headline that a link's path spells out, if any."""
    path = re.split(r"[?#]", link)[0].split("/", 3)[3:]
    return re.sub("[-_]", " ", max(_SLUG.findall("".join(path)), key=len, default=""))


def _day(byline: re.Match[str]) -> date | None:
    year = int(byline["year"])
    try:
        month = _MONTHS.split().index(byline["month"]) + 1
        return date(year if year > 99 else 2000 + year, month, int(byline["day"]))
    except ValueError:
        return None
