"""Word categories: our open lists, or a user's LIWC dictionary."""

import fnmatch
import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal

from model.analysis.texts import read_lines
from model.errors import ModelError


class Lexicon:
    def __init__(self, entries: Mapping[str, Iterable[str]]) -> None:
        """`entries` gives each category's words, which may hold shell-style wildcards."""
        self.categories = list(entries)
        self._patterns = [
            re.compile("|".join(map(fnmatch.translate, words)) or "(?!)") for words in entries.values()
        ]
        self._known: dict[str, list[int]] = {}

    def find(self, word: str) -> list[int]:
        """The positions in `categories` of those that hold a word."""
        if word not in self._known:
            self._known[word] = [index for index, words in enumerate(self._patterns) if words.match(word)]
        return self._known[word]


def open_lexicon(kind: Literal["categories", "frames"]) -> Lexicon:
    lists = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))[kind]
    return Lexicon({name: words.split() for name, words in lists.items()})


def read_liwc(path: Path) -> Lexicon:
    """A .dic file: numbered categories between two lines of `%`, then each word with its numbers.

    Entries of several words and rules that depend on a neighbouring word match nothing.
    """
    lines = read_lines(path)
    marks = [index for index, line in enumerate(lines) if line == "%"]
    if len(marks) < 2:
        raise ModelError(
            f"{path} is not a LIWC .dic file: it lacks the two lines of % around its categories."
        )
    headers = (re.match(r"0*(\d+)\s+(\S+)", line) for line in lines[marks[0] + 1 : marks[1]])
    names = {header[1]: header[2] for header in headers if header}
    entries: dict[str, list[str]] = {name: [] for name in names.values()}
    for line in lines[marks[1] + 1 :]:
        word, *numbers = line.split()
        if numbers and numbers[0].isdecimal():
            for number in filter(str.isdecimal, numbers):
                if number.lstrip("0") not in names:
                    raise ModelError(f"{path} puts {word!r} in category {number}, which its header lacks.")
                entries[names[number.lstrip("0")]].append(word.lower().replace("’", "'"))
    if not any(entries.values()):
        raise ModelError(f"{path} lists no words.")
    return Lexicon(entries)
