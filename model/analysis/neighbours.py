"""The nearest words in FCRG's learned embeddings, laid out by t-SNE."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.manifold import TSNE
from sklearn.preprocessing import minmax_scale, normalize

from model.errors import ModelError
from model.fcrg.generator import Generator

DEFAULT_WORDS = ("false", "check", "obama")
NEIGHBOURS = 10


@dataclass(frozen=True, kw_only=True)
class Point:
    word: str
    cosine: float
    x: float
    y: float
    """Both from 0 to 1."""


def neighbours(generator: Generator, words: Sequence[str] = (), seed: int = 0) -> list[list[Point]]:
    """For each word, itself and then its ten nearest, all on one map.

    A word's vector is what training added to its embedding. The paper's N(0, 1) start is some 14 times as
    large, and would make the neighbours random.
    """
    vocabulary = generator.vocabulary
    words = [word.lower() for word in words] or [word for word in DEFAULT_WORDS if word in vocabulary]
    for word in words:
        if word not in vocabulary:
            raise ModelError(f"The model doesn't know the word {word!r}. Try a commoner one.")
    if not words:
        return []
    start = Generator.untrained(generator.settings, vocabulary).network.embedding.weight
    vectors = normalize((generator.network.embedding.weight - start).detach().numpy())
    cosines = vectors[vocabulary.post(words)] @ vectors.T
    nearest = np.argsort(-cosines, axis=1)[:, : NEIGHBOURS + 1]
    shown, places = np.unique(nearest, return_inverse=True)
    layout = TSNE(perplexity=min(25, 0.7 * len(shown)), metric="cosine", method="exact", random_state=seed)
    spots = minmax_scale(layout.fit_transform(vectors[shown]))[places.reshape(nearest.shape)].tolist()
    return [
        [
            Point(word=vocabulary.words[number], cosine=float(cosines[row, number]), x=x, y=y)
            for number, (x, y) in zip(numbers, spots[row], strict=True)
        ]
        for row, numbers in enumerate(nearest)
    ]
