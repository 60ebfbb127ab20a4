"""The paper's seven measures of a reply against the one that a fact-checker wrote, each from 0 to 100."""

from collections.abc import Iterable, Mapping
from functools import cache
from types import SimpleNamespace

import numpy as np
from nltk.stem import PorterStemmer
from nltk.translate.bleu_score import SmoothingFunction, sentence_bleu
from nltk.translate.meteor_score import single_meteor_score
from rouge_score.rouge_scorer import RougeScorer

from model.fcrg.generator import Tokens
from model.pretrained import Floats, embed

NAMES = ("BLEU-2", "BLEU-3", "BLEU-4", "ROUGE-L", "METEOR", "Greedy Matching", "Vector Extrema")

_ORDERS = [(1 / order,) * order for order in (2, 3, 4)]
_SMOOTHING = SmoothingFunction().method1
_ROUGE = RougeScorer(["rougeL"], tokenizer=SimpleNamespace(tokenize=str.split))
_STEMMER = SimpleNamespace(stem=cache(PorterStemmer().stem))
# WordNet is a separate download, so METEOR matches exact words and stems only.
_NO_SYNONYMS = SimpleNamespace(synsets=lambda _: [])


def word_vectors(words: Iterable[str]) -> dict[str, Floats]:
    """The sentence embedder's vector for each word alone."""
    distinct = sorted(set(words))
    return dict(zip(distinct, embed(distinct), strict=True))


def greedy_matching(first: Floats, second: Floats) -> float:
    """The mean cosine of each word with its closest on the other side. The rows have unit length."""
    cosines = first @ second.T
    return float(cosines.max(0).mean() + cosines.max(1).mean()) / 2


def vector_extrema(first: Floats, second: Floats) -> float:
    """The cosine between the two sides' most extreme values in each dimension."""
    one, other = (np.where(v.max(0) >= -v.min(0), v.max(0), v.min(0)) for v in (first, second))
    return float(one @ other / (np.linalg.norm(one) * np.linalg.norm(other)))


def measure(reply: Tokens, reference: Tokens, vectors: Mapping[str, Floats]) -> list[float]:
    """The scores in the order of `NAMES`."""
    if not reply or not reference:
        return [0.0] * len(NAMES)
    sides = [np.array([vectors[word] for word in text]) for text in (reply, reference)]
    scores = [
        *(sentence_bleu([reference], reply, _ORDERS, _SMOOTHING) or [0] * len(_ORDERS)),
        _ROUGE.score(" ".join(reference), " ".join(reply))["rougeL"].fmeasure,
        single_meteor_score(reference, reply, stemmer=_STEMMER, wordnet=_NO_SYNONYMS),
        greedy_matching(*sides),
        vector_extrema(*sides),
    ]
    return [100 * float(score) for score in scores]
