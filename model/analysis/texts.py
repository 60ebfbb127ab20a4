"""The replies under study."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bs4.dammit import UnicodeDammit

from model.errors import ModelError
from model.fcrg.corpus import REPLY, files_in, filled_rows
from model.fcrg.vocabulary import tokenize

_COLUMNS = {
    "reply": (*REPLY, "text", "draft", "tweet", "content"),
    "article": ("article_text",),
    "shares": ("retweets", "retweet_count", "reblogs", "boosts", "engagement"),
}
_PLACEHOLDERS = {"url", "hashtag", "amp"}


@dataclass(frozen=True)
class Text:
    reply: str
    article: str = ""
    """The text of the fact-check that the reply cites."""
    shares: int | None = None

    @cached_property
    def tokens(self) -> list[str]:
        return tokenize(self.reply)

    @cached_property
    def words(self) -> list[str]:
        """The tokens without punctuation and placeholders."""
        return [token for token in self.tokens if token[0].isalpha() and token not in _PLACEHOLDERS]


@dataclass(frozen=True)
class Group:
    name: str
    texts: list[Text]


def read_lines(path: Path) -> list[str]:
    """The filled lines of a text file."""
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    return [line for raw in text.splitlines() if (line := raw.strip("\ufeff\x1a\x00").strip())]


def read_texts(source: Path) -> list[Text]:
    """From a .txt file with a reply a line, a table with a reply or text column, or a folder of tables."""
    if source.suffix.lower() == ".txt":
        return [Text(line) for line in read_lines(source)]
    return [
        Text(row["reply"], row.get("article", ""), _count(row.get("shares", ""), file))
        for file in files_in([source])
        for row in filled_rows(file, _COLUMNS, ("reply",))
    ]


def _count(cell: str, file: Path) -> int | None:
    if not cell:
        return None
    # "1.000" is left to be refused: it may be a thousand, or one with three decimals.
    digits = re.sub(r"[,\s](?=\d{3}\b)", "", cell).removesuffix(".0")
    if not (digits.isdecimal() and len(digits) < 13):
        raise ModelError(
            f"{file} gives {cell[:20]!r} as a number of shares. Write it in digits alone, as 1200."
        )
    return int(digits)
