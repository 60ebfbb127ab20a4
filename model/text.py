"""Small text tools that every model shares."""

import re
from functools import lru_cache

URL = re.compile(r"https?://[^\s<>\"]*[^\s<>\".,;:!?'’”)\]]", re.IGNORECASE)
HANDLE = re.compile(r"(?<![\w/])[@＠]\w+(?:[.-]+\w+)*(?:@[\w-]+(?:\.[\w-]+)+)?")


def squeeze(text: str) -> str:
    """The text on one line, with single spaces."""
    return " ".join(text.split())


def prose(text: str) -> str:
    """A post's words without its links and handles."""
    return squeeze(HANDLE.sub(" ", URL.sub(" ", text)))


def sentences(text: str) -> list[str]:
    """The sentences of a text. A line break always ends one."""
    from sentencex import segment

    return [part for line in text.splitlines() for raw in segment("en", line) if (part := squeeze(raw))]


@lru_cache(maxsize=512)
def is_english(text: str) -> bool:
    """False only when the text is clearly in another language: short posts are hard to tell."""
    import py3langid

    words = prose(text[:2000]).lower()
    scores = dict(py3langid.rank(words))
    return bool(max(scores.values()) - scores["en"] < 15)
