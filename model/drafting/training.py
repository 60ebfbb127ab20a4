"""Train and measure the reason picker."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GroupKFold

from model.drafting import picker, scrutiny
from model.drafting.candidates import Candidate, candidates
from model.drafting.corpus import Entry, entries, justifications
from model.drafting.features import describe, summary
from model.errors import ModelError
from model.pretrained import Floats
from model.reading import content_words, tidy
from model.text import sentences

LABELS = Path(__file__).with_name("labels.txt")
_TARGETS = (0.0, 0.35, 1.0)
"""The chance that a reason of each grade is sent unedited."""
_UNLABELLED = 6
"""Candidates that nobody graded, taken from each graded article as faint examples of no reason."""
_CENTRING = 0.7
_FITS_X = 150
Progress = Callable[[list[Entry]], Iterable[Entry]]


@dataclass(frozen=True)
class Examples:
    """Graded candidates, one row each."""

    article: Any
    grade: Any
    """0, 1 or 2; -1 for a candidate that wasn't graded."""
    length: Any
    rows: Floats
    words: Any
    nearness: Floats
    states: Floats

    def take(self, chosen: Any) -> "Examples":
        return Examples(*(values[chosen] for values in vars(self).values()))


def grades() -> dict[str, dict[str, int]]:
    lines = [line.split() for line in LABELS.read_text(encoding="utf-8").splitlines() if line[0] != "#"]
    return {key: {item[:-2]: int(item[-1]) for item in items} for key, *items in lines}


def _bag(texts: Sequence[str]) -> Any:
    rows = [picker.buckets(text) for text in texts]
    values = np.concatenate([np.full(len(row), len(row) ** -0.5, np.float32) for row in rows])
    starts = np.cumsum([0, *map(len, rows)])
    return scipy.sparse.csr_matrix((values, np.concatenate(rows), starts), (len(rows), picker.BUCKETS))


def _settles(entry: Entry, found: Sequence[Candidate]) -> list[bool]:
    """Which candidates the data itself points to: marked evidence, a conclusion's words, or the rating's place."""
    if entry.source == "fullfact":
        wanted = content_words(entry.answers[0])
        shares = [len(wanted & (words := content_words(c.text))) / (len(words) + 4) for c in found]
        return [share >= max(0.25, 0.8 * max(shares)) for share in shares]
    marked = {*map(tidy, entry.answers), *summary(entry.article)}
    return [candidate.sources[0].text in marked for candidate in found]


def public_wording(data: Path, corpus: list[Entry]) -> Floats:
    """Word weights that tell a finding from the rest of an article, from the public sets' own marks."""
    texts = [
        part for text in justifications(data, corpus) for part in sentences(text) if re.search(r"\w", part)
    ]
    marks = [True] * len(texts)
    weights = [0.2] * len(texts)
    for entry in corpus:
        if entry.split == "train" and (found := candidates(entry.article)):
            texts += [candidate.text for candidate in found]
            marks += _settles(entry, found)
            weights += [1.0] * len(found)
    fitted = LogisticRegression(C=2, max_iter=300).fit(_bag(texts), marks, sample_weight=weights)
    return np.asarray(fitted.coef_[0], np.float32)


def examples(corpus: list[Entry], public: Floats, progress: Progress) -> Examples:
    graded, parts = grades(), []
    chosen = [entry for entry in corpus if entry.key in graded and entry.split != "test"]
    for number, entry in enumerate(progress(chosen)):
        article, found, marks = entry.article, candidates(entry.article), graded[entry.key]
        if not (indices := [i for i, c in enumerate(found) if c.key in marks]):
            continue
        states = scrutiny.states(picker.against_claim(article, [found[index] for index in indices]))
        others = sorted((i for i, c in enumerate(found) if c.key not in marks), key=lambda i: found[i].key)
        indices += others[:_UNLABELLED]
        picked = [found[index] for index in indices]
        words = _bag([candidate.text for candidate in picked])
        rows = np.column_stack([describe(article, found)[indices], words @ public])
        facts = zip(*((number, marks.get(c.key, -1), len(c.text)) for c in picked), strict=True)
        states = np.pad(states, ((0, len(picked) - len(states)), (0, 0)))
        parts.append((*map(np.array, facts), rows, words, picker.nearness(article, picked), states))
    if len(parts) < 25:
        raise ModelError(f"Only {len(parts)} of the graded articles are in this data; training needs 25.")
    stack = (np.concatenate,) * 4 + (scipy.sparse.vstack, np.concatenate, np.concatenate)
    return Examples(*(join(column) for join, column in zip(stack, zip(*parts, strict=True), strict=True)))


def _ridge(inputs: Any, known: Examples, strength: float) -> tuple[Floats, Floats]:
    """Ridge weights, and each row's score from a fit without its article, for the next model to learn from."""
    target = np.take(_TARGETS, np.maximum(known.grade, 0)).astype(np.float32)
    trust = np.where(known.grade < 0, 0.5, 1)
    centred = inputs
    if not scipy.sparse.issparse(inputs):
        # Candidates compete within their article, so most of what an article's rows share is taken out.
        centred = inputs.copy()
        for number in np.unique(known.article):
            mine = known.article == number
            centred[mine] -= _CENTRING * inputs[mine].mean(0)
            target[mine] -= _CENTRING * target[mine].mean()

    def fitted(rows: Any) -> Floats:
        return np.asarray(Ridge(strength).fit(centred[rows], target[rows], trust[rows]).coef_, np.float32)

    scores = np.zeros(len(target), np.float32)
    for inside, outside in GroupKFold(6).split(inputs, groups=known.article):
        scores[outside] = inputs[outside] @ fitted(inside)
    return fitted(slice(None)), scores


def _round(rows: Floats, known: Examples, name: str) -> dict[str, Floats]:
    """A linear model with a correction for each kind of verdict, calibrated to log-odds."""
    mean, spread = rows.mean(0), rows.std(0) + 1e-3
    shares = np.array([1] + [0.5] * picker.VERDICT_KINDS)
    kinds = picker.kinds(rows) * shares
    inputs = ((rows - mean) / spread)[:, :, None] * kinds[:, None, :]
    table, scores = _ridge(inputs.reshape(len(rows), -1).astype(np.float32), known, 200)
    graded = known.grade >= 0
    calibration = LogisticRegression(C=100).fit(scores[graded, None], known.grade[graded] == 2)
    table = table.reshape(rows.shape[1], -1) * shares * calibration.coef_[0, 0] / spread[:, None]
    offsets = -mean @ table
    offsets[0] += calibration.intercept_[0]
    return {f"{name}.table": table.astype(np.float32), f"{name}.offsets": offsets.astype(np.float32)}


def fit(known: Examples, public: Floats) -> dict[str, Floats]:
    wording, wording_scores = _ridge(known.words, known, 3)
    first = np.column_stack([known.rows, wording_scores])
    second = np.column_stack([first, known.nearness])
    graded = known.take(known.grade >= 0)
    centre, spread = graded.states[:, 3:].mean(0), graded.states[:, 3:].std(0)
    close, close_scores = _ridge((graded.states[:, 3:] - centre) / spread, graded, 4000)
    close_scores += centre @ (close / spread)
    third = picker.third_rows(second[known.grade >= 0], graded.states, close_scores)
    return {
        "wording": np.column_stack([public, wording]),
        "close": close / spread,
        **_round(first, known, "first"),
        **_round(second, known, "second"),
        **_round(third, graded, "third"),
    }


def _prepared(data: Path, progress: Progress) -> tuple[Examples, Floats]:
    corpus = entries(data)
    public = public_wording(data, corpus)
    return examples(corpus, public, progress), public


def train(data: Path, out: Path, *, progress: Progress = iter) -> int:
    """Write the weights, and return how many graded candidates they learned from."""
    from safetensors.numpy import save

    known, public = _prepared(data, progress)
    out.write_bytes(save(fit(known, public) | {"fingerprint": scrutiny.fingerprint()}))
    return int((known.grade >= 0).sum())


def evaluate(data: Path, *, progress: Progress = iter) -> dict[str, tuple[float, float]]:
    return cross_validate(*_prepared(data, progress))


def cross_validate(known: Examples, public: Floats) -> dict[str, tuple[float, float]]:
    """For each ranker, how often its first and its first three graded candidates hold a sendable one.

    Five folds by article, over the articles that have a sendable candidate short enough for X.
    """
    scores = {name: np.zeros(len(known.grade)) for name in ("first", "second", "third")}
    for inside, outside in GroupKFold(5).split(known.rows, groups=known.article):
        weights, held = fit(known.take(inside), public), known.take(outside)
        first = np.column_stack([held.rows, held.words @ weights["wording"][:, 1]])
        second = np.column_stack([first, held.nearness])
        third = picker.third_rows(second, held.states, held.states[:, 3:] @ weights["close"])
        for name, rows in zip(scores, (first, second, third), strict=True):
            scores[name][outside] = picker.scores(rows, weights, name)
    rankers = {
        "chance": np.random.default_rng(0).random(len(known.grade)),
        "nearest to the claim": known.nearness[:, 0],
        **{f"{name} round": values for name, values in scores.items()},
    }
    return {name: _hits(known, values) for name, values in rankers.items()}


def _hits(known: Examples, scores: Any) -> tuple[float, float]:
    hits = []
    for number in np.unique(known.article):
        mine = (known.article == number) & (known.grade >= 0) & (known.length <= _FITS_X)
        if (good := known.grade[mine][np.argsort(-scores[mine])] == 2).any():
            hits.append((good[0], good[:3].any()))
    first, three = np.mean(hits, axis=0)
    return float(first), float(three)
