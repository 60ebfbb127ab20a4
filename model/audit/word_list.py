"""Makes the list that tells an ordinary word at the start of a sentence from a name."""

from collections.abc import Mapping
from math import inf

_WORD_START = "▁"


def ordinary_in(ranks: Mapping[str, int]) -> list[str]:
    """The words that a cased SentencePiece vocabulary, ordered by frequency, has most often in lower case."""
    found = []
    for piece, rank in ranks.items():
        word = piece.removeprefix(_WORD_START)
        if word != piece and word.isascii() and word.isalpha() and word.islower():
            cased = (ranks.get(_WORD_START + form, inf) for form in (word.capitalize(), word.upper()))
            if rank < min(cased):
                found.append(word)
    return sorted(found)
