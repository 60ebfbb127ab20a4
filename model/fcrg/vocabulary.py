"""The paper's tokens, and their numbering."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from model.text import HANDLE, URL

SPECIALS = ("<pad>", "<unk>", "<s>", "</s>")
PAD, UNKNOWN, START, END = range(4)
POST_TOKENS, REPLY_TOKENS = 89, 64
"""The longest post and reply in the paper's corpus. Longer ones are cut."""

_NUMBER = re.compile(r"[+-]?\d[\d.,:/-]*")
# The paper finds names with a tagger. Two or three capitalised words in mid-sentence stand in for it.
_NAME = re.compile(r"(?<=[a-z,] )(?:[A-Z][a-z]+ ){1,2}[A-Z][a-z]+\b(?! [A-Z])")


@cache
def _tokenizer() -> Any:
    from nltk.tokenize import TweetTokenizer

    return TweetTokenizer(match_phone_numbers=False)


def tokenize(text: str) -> list[str]:
    """Lower-case tokens, with placeholders for links, handles, hashtags, numbers and names."""
    text = HANDLE.sub(" @user ", URL.sub(" url ", text[:4000].replace("’", "'")))
    text = _NAME.sub(lambda name: " <person>" * len(name[0].split()) + " ", text)
    return [_masked(part) for token in _tokenizer().tokenize(text.lower()) for part in token.split()]


def _masked(token: str) -> str:
    if _NUMBER.fullmatch(token):
        return "<number>"
    return "hashtag" if token.startswith("#") and len(token) > 1 else token


class Vocabulary:
    """Words by number. The decoder can say only the first `spoken` of them."""

    def __init__(self, words: Sequence[str], spoken: int) -> None:
        self.words = list(words)
        self.spoken = spoken
        self._numbers = {word: number for number, word in enumerate(words) if number >= len(SPECIALS)}

    @classmethod
    def build(
        cls, texts: Iterable[Sequence[str]], *, min_count: int, spoken: Iterable[str] | None = None
    ) -> "Vocabulary":
        """The words seen `min_count` times, commonest first. `spoken` narrows what the decoder can say."""
        counts = Counter(word for text in texts for word in text)
        first = list(dict.fromkeys([*SPECIALS, *sorted(spoken or ())]))
        frequent = (word for word, count in counts.most_common() if count >= min_count)
        words = list(dict.fromkeys([*first, *frequent]))
        return cls(words, len(words) if spoken is None else len(first))

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return word in self._numbers

    def post(self, tokens: Sequence[str]) -> list[int]:
        return [self._numbers.get(token, UNKNOWN) for token in tokens[:POST_TOKENS]] or [UNKNOWN]

    def reply(self, tokens: Sequence[str]) -> list[int]:
        numbers = (self._numbers.get(token, UNKNOWN) for token in tokens[:REPLY_TOKENS])
        return [number if number < self.spoken else UNKNOWN for number in numbers]

    def tokens(self, numbers: Iterable[int]) -> list[str]:
        return [self.words[number] for number in numbers]
