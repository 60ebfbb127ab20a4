"""The whole study: topics, categories, frames, likeness to the article, and length against shares."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer, TfidfVectorizer

from model.analysis.contrasts import Contrast, Outcome, category_rates, frame_shares, outcome, rank_test
from model.analysis.lexicon import Lexicon, open_lexicon
from model.analysis.texts import Group, Text
from model.errors import ModelError
from model.text import prose

LEAST_REPLIES = 5
_TOPICS, _TOPIC_WORDS, _TOPIC_SAMPLE = 5, 10, 20_000
_LENGTHS = {"under 10": range(10), "10 to 20": range(10, 21), "over 20": range(21, 10**6)}


@dataclass(frozen=True, kw_only=True)
class Topic:
    share: float
    words: list[str]


@dataclass(frozen=True, kw_only=True)
class Likeness:
    replies: int
    own: float
    """The mean TF-IDF cosine between a reply and its article."""
    others: float | None
    """The same with the other replies' articles, which is what no likeness at all looks like."""
    borrowed: float
    """The mean share of a reply's content words that its article has."""
    outcome: Outcome


@dataclass(frozen=True, kw_only=True)
class Band:
    tokens: str
    replies: int
    mean_shares: float


@dataclass(frozen=True, kw_only=True)
class Sharing:
    bands: list[Band]
    p: float | None
    outcome: Outcome


@dataclass(frozen=True, kw_only=True)
class Study:
    names: tuple[str, str]
    sizes: tuple[int, int]
    mean_words: tuple[float, float]
    topics: tuple[list[Topic], list[Topic]]
    categories: list[Contrast]
    frames: list[Contrast]
    likeness: Likeness | None
    sharing: Sharing | None

    @property
    def findings(self) -> list[tuple[str, Outcome]]:
        """Each of the paper's findings, and how it fares here."""
        more = {"greater": "More", "less": "Less"}
        return [
            *((f"{more[c.expected]} {c.name}", c.outcome) for c in self.categories if c.outcome),
            *((f"{more[c.expected]} of the {c.name} frame", c.outcome) for c in self.frames if c.outcome),
            ("Replies carry little of the article", self.likeness.outcome if self.likeness else "no data"),
            (
                "10 to 20 tokens are shared more than fewer",
                self.sharing.outcome if self.sharing else "no data",
            ),
        ]


def topics(texts: Sequence[Text], seed: int) -> list[Topic]:
    """Five LDA topics, largest first. None where too few words recur."""
    sample = random.Random(seed).sample(list(texts), min(len(texts), _TOPIC_SAMPLE))
    documents = [
        [w for w in t.words if len(w) > 2 and "'" not in w and w not in ENGLISH_STOP_WORDS] for t in sample
    ]
    counter = CountVectorizer(analyzer=list, min_df=2, max_features=5000)
    try:
        counts = counter.fit_transform(documents)
    except ValueError:
        return []
    lda = LatentDirichletAllocation(_TOPICS, max_iter=8, max_doc_update_iter=20, random_state=seed).fit(
        counts
    )
    words, sizes = counter.get_feature_names_out(), lda.components_.sum(1)
    found = [
        Topic(share=float(size / sizes.sum()), words=words[np.argsort(-weights)[:_TOPIC_WORDS]].tolist())
        for weights, size in zip(lda.components_, sizes, strict=True)
    ]
    return sorted(found, key=lambda topic: -topic.share)


def likeness(texts: Sequence[Text]) -> Likeness | None:
    """The paper's finding holds when replies take under half of their content words from the article."""
    vectorizer = TfidfVectorizer(stop_words="english", sublinear_tf=True)
    content = vectorizer.build_analyzer()
    cited = [(prose(t.reply), t.article) for t in texts if content(prose(t.reply)) and prose(t.article)]
    if len(cited) < LEAST_REPLIES:
        return None
    numbers = {article: number for number, article in enumerate(dict.fromkeys(a for _, a in cited))}
    vectors = vectorizer.fit_transform([*numbers, *(reply for reply, _ in cited)])
    articles, replies = vectors[: len(numbers)], vectors[len(numbers) :]
    own_articles = articles[[numbers[article] for _, article in cited]]
    own = float(replies.multiply(own_articles).sum()) / len(cited)
    every = float((replies @ np.asarray(articles.sum(0)).ravel()).mean())
    borrowed = float(np.mean(replies.multiply(own_articles).getnnz(1) / replies.getnnz(1)))
    return Likeness(
        replies=len(cited),
        own=own,
        others=(every - own) / (len(numbers) - 1) if len(numbers) > 1 else None,
        borrowed=borrowed,
        outcome="holds" if borrowed < 0.5 else "reversed",
    )


def sharing(texts: Sequence[Text]) -> Sharing | None:
    shares = {
        name: np.array([t.shares for t in texts if t.shares is not None and len(t.tokens) in span], float)
        for name, span in _LENGTHS.items()
    }
    bands = [
        Band(tokens=name, replies=len(counts), mean_shares=float(counts.mean()))
        for name, counts in shares.items()
        if len(counts)
    ]
    short, middle, _ = shares.values()
    if min(len(short), len(middle)) < LEAST_REPLIES:
        return Sharing(bands=bands, p=None, outcome="no data") if bands else None
    test = rank_test(middle, short)
    return Sharing(bands=bands, p=test[0], outcome=outcome(middle.mean() - short.mean(), *test))


def study(first: Group, second: Group, *, lexicon: Lexicon | None = None, seed: int = 0) -> Study:
    """Compare fact-checking replies (`first`) with ordinary ones. Replies with no words are left out."""
    one, other = ([text for text in group.texts if text.words] for group in (first, second))
    for group, texts in ((first, one), (second, other)):
        if len(texts) < LEAST_REPLIES:
            raise ModelError(
                f"{group.name}: {len(texts)} replies have words, and the study needs {LEAST_REPLIES}."
            )
    lengths = [sum(len(text.words) for text in texts) / len(texts) for texts in (one, other)]
    return Study(
        names=(first.name, second.name),
        sizes=(len(one), len(other)),
        mean_words=(lengths[0], lengths[1]),
        topics=(topics(one, seed), topics(other, seed)),
        categories=category_rates(one, other, lexicon or open_lexicon("categories")),
        frames=frame_shares(one, other, open_lexicon("frames")),
        likeness=likeness(one),
        sharing=sharing(first.texts),
    )
