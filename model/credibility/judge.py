"""Support or refutation from an entailment model's answer, corrected by a small logistic regression.

The model alone is too strict, calling a trial's result neutral towards the general claim, and it takes any
other fact about the same thing for a contradiction.
"""

import re
from collections.abc import Sequence

import numpy as np

from model import pretrained
from model.credibility.framing import denies
from model.credibility.linear import Array
from model.particulars import fold, is_negated, share, stems
from model.pretrained import CONTRADICTION, ENTAILMENT, NEUTRAL

Pair = tuple[str, str]
"""A passage and a claim."""

_NO_EFFECT = re.compile(
    r"\b(?:(?:is|are|was|were|stayed|remained|scored|at) the same|identical|similar|indistinguishable"
    r"|unchanged|unaffected|unrelated|equally|regardless"
    r"|just as|fail(?:s|ed)?|little (?:or no|difference|effect|evidence)|ineffective|useless"
    r"|not? (?:\w+ ){0,3}(?:effect|differen|associat|link|benefit|better|impact|significant|relation)\w*)\b"
)
_FAKE = re.compile(
    r"(?<!not a )(?<!no )\b(?:hoax\w*|fake[ds]?|myths?|debunk\w+|scam|satir\w+|fabricat\w+|urban legend)\b"
)
_UNDECIDED = re.compile(
    r"\b(?:whether|will (?:test|study|examine|publish)|examined|plan(?:s|ning) to|unclear|unknown|inconclusive"
    r"|not (?:yet )?(?:known|clear)|more research|discuss\w*|debat\w+)\b"
)


def _finds_nothing(passage: str, claim: str) -> bool:
    """The passage tells of no effect or of a falsehood, and the claim doesn't."""
    in_passage, in_claim = (bool(_NO_EFFECT.search(fold(text))) or denies(text) for text in (passage, claim))
    return in_passage and not (in_claim or is_negated(claim) or re.search(r"\bas \w+ as\b", claim))


def _calls_it_fake(passage: str, claim: str) -> bool:
    """Headlines debunk without a verb, as in "Giant squid photo a hoax"."""
    return bool(_FAKE.search(fold(passage))) and not denies(claim) and not is_negated(claim)


def features(pairs: Sequence[Pair]) -> Array:
    scores = np.log(pretrained.entail(pairs, max_tokens=192) + 1e-4)
    texts = list(dict.fromkeys(text for pair in pairs for text in pair))
    vectors = dict(zip(texts, pretrained.embed(texts, max_tokens=96), strict=True))
    rows = []
    for (passage, claim), score in zip(pairs, scores, strict=True):
        rows.append(
            [
                (score[ENTAILMENT] - score[NEUTRAL]) / 4,
                (score[CONTRADICTION] - score[NEUTRAL]) / 4,
                4 * float(vectors[passage] @ vectors[claim]),
                2 * share(stems(claim), stems(passage)),
                is_negated(passage) != is_negated(claim),
                _finds_nothing(passage, claim),
                _calls_it_fake(passage, claim),
                bool(_UNDECIDED.search(fold(passage))),
            ]
        )
    return np.array(rows, dtype=float)


def fit(pairs: Sequence[Pair], classes: Sequence[int]) -> Array:
    """Weights for each of `entail`'s columns, with the intercept last."""
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=3, max_iter=500).fit(features(pairs), classes)
    return np.column_stack([model.coef_, model.intercept_])


def judge(pairs: Sequence[Pair], weights: Array) -> Array:
    """For each pair, the probabilities of support and of refutation."""
    if not pairs:
        return np.zeros((0, 2))
    odds = np.exp(features(pairs) @ weights[:, :-1].T + weights[:, -1])
    chances: Array = odds[:, [ENTAILMENT, CONTRADICTION]] / odds.sum(1, keepdims=True)
    for row, (passage, claim) in zip(chances, pairs, strict=True):
        # Mistaken support is the costly error, so where the words point the other way, it doesn't count.
        if row[0] < 0.8 and _finds_nothing(passage, claim):
            row[0] = min(row[0], 0.4)
    return chances
