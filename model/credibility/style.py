"""Popat's language features: the words of an article that assert, hedge, report or judge."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from model.credibility.lexicon import IRREGULAR, WORD_CLASSES
from model.particulars import stem


class Style:
    """Finds the words of some word classes, in any inflection."""

    def __init__(self, classes: Mapping[str, Iterable[str]]) -> None:
        self._classes: dict[str, list[str]] = {}
        for name, members in classes.items():
            for root in {stem(word) for word in members}:
                self._classes.setdefault(root, []).append(name)

    def terms(self, words: Sequence[str]) -> list[str]:
        """Each listed word that occurs, and each class with its frequency in steps of 2%."""
        found = [root for word in words if (root := stem(IRREGULAR.get(word, word))) in self._classes]
        counts: dict[str, int] = {}
        for name in (name for root in found for name in self._classes[root]):
            counts[name] = counts.get(name, 0) + 1
        return found + [f"<{name}> {round(50 * count / len(words))}" for name, count in counts.items()]


def subjective_words() -> set[str]:
    from textblob.en import sentiment

    return {word for word, senses in sentiment.items() if senses[None][1] >= 0.3 and word.isalpha()}


@cache
def own_style() -> Style:
    return Style({**WORD_CLASSES, "subjective": subjective_words()})
