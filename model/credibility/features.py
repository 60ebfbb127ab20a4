"""Claims and their snippets as the matrices that the learned models read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from model import pretrained
from model.credibility.linear import Array, Matrix, hashed
from model.credibility.reliability import with_parents
from model.credibility.style import Style, own_style
from model.credibility.terms import claim_marks, masked_terms, roots, tokens
from model.particulars import FUNCTION_WORDS, share

_REACH = 6


@dataclass(frozen=True)
class Article:
    """The snippet of one article that reports on a claim."""

    words: Sequence[str]
    site: str


@dataclass(frozen=True)
class Batch:
    """Claims, each with at least one article. Rows of articles are grouped by claim."""

    claim_of: Array
    sites: Array
    views: dict[str, Matrix]
    """Hashed terms of each article, seen in several ways."""
    shape: Array
    """For each article, its overlap with the claim and its share of function words."""
    claim_vectors: Array

    @property
    def sizes(self) -> Array:
        return np.bincount(self.claim_of)

    def pool(self, values: Array, how: Any = np.add) -> Array:
        """Reduce rows of articles to rows of claims."""
        pooled: Array = how.reduceat(values, np.cumsum(self.sizes) - self.sizes)
        return pooled

    def mean(self, values: Array) -> Array:
        means: Array = (self.pool(values).T / self.sizes).T
        return means

    def take(self, claims: Array) -> "Batch":
        """The claims that a mask selects."""
        return self.keep(claims[self.claim_of])

    def keep(self, articles: Array) -> "Batch":
        """The articles that a mask selects, and the claims that still have one."""
        claims, claim_of = np.unique(self.claim_of[articles], return_inverse=True)
        views = {name: terms[articles] for name, terms in self.views.items()}
        return Batch(claim_of, self.sites[articles], views, self.shape[articles], self.claim_vectors[claims])


def language_view(articles: Sequence[Article], style: Style) -> Matrix:
    return hashed(style.terms(article.words) for article in articles)


def featurise(claims: Sequence[str], articles: Sequence[Sequence[Article]]) -> Batch:
    flat = [article for group in articles for article in group]
    claim_of = np.repeat(np.arange(len(claims)), [len(group) for group in articles])
    marked = [
        (article.words, claim_marks(claims[index], article.words))
        for index, article in zip(claim_of.tolist(), flat, strict=True)
    ]
    views = {
        "masked": hashed(masked_terms(words, marks) for words, marks in marked),
        "words": hashed(article.words for article in flat),
        "near": hashed(_near(words, marks) for words, marks in marked),
        "language": language_view(flat, own_style()),
        "source": hashed([*with_parents(article.site), article.site.rpartition(".")[2]] for article in flat),
    }
    wanted = [roots(tokens(claim)) for claim in claims]
    shape = [
        (share(wanted[index], roots(words)), sum(word in FUNCTION_WORDS for word in words) / len(words))
        for index, (words, _) in zip(claim_of.tolist(), marked, strict=True)
    ]
    # The training claims have no case, punctuation or function words, so live ones are cut to match.
    bare = [" ".join(word for word in tokens(claim) if word not in FUNCTION_WORDS) for claim in claims]
    sites = np.array([article.site for article in flat])
    return Batch(claim_of, sites, views, np.array(shape), pretrained.embed(bare, max_tokens=48))


def _near(words: Sequence[str], marks: Sequence[bool]) -> list[str]:
    """The other words within reach of two of the claim's."""
    density = np.convolve(marks, np.ones(2 * _REACH + 1))[_REACH:-_REACH]
    return [word for word, mark, count in zip(words, marks, density, strict=True) if count >= 2 and not mark]
