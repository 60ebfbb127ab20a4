"""Fitting and measuring the learned part of `model.civility`."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from model.civility import features, is_insulting, normal
from model.errors import ModelError
from model.fcrg.corpus import filled_rows
from model.text import sentences

# Abuse is often aimed at these, but naming them is no abuse: a feature that holds one gets no weight.
_TOPIC = re.compile(
    r"\b(?:black|white|asian|african|mexican|latino|hispanic|jew|muslim|islam|christian|catholic|gay|lesbian"
    r"|homosexual|trans|wom[ae]n|girl|immigra|illegal|racis|sex|rap[ei]|porn|pedo|molest|abus|assault|murder"
    r"|kill|die|dead|crim|terror|nazi|fascis|communis|liberal|conservative|democrat|republican|left|antifa"
    r"|trump|obama|hillary|clinton|maga|gun|fake|false|lie|hoax|fraud|disab|mental|fact|pants|corrupt|treason"
    r"|penis|dick\b|butt\b|toilet|sick|fat\b|hell\b|devil|satan|pope|holder|theres|mueller|potus|control)"
)


@dataclass(frozen=True)
class Report:
    precision: float
    recall: float
    sober_sentences: int
    sober_flagged: int


def labelled_posts(folder: Path, part: str) -> tuple[list[str], list[bool]]:
    """TweetEval's layout: PART_text.txt and PART_labels.txt, a post a line, with 1 for offensive."""
    texts, labels = (
        (folder / f"{part}_{kind}.txt").read_text(encoding="utf-8-sig", errors="replace").rstrip().split("\n")
        for kind in ("text", "labels")
    )
    if len(texts) != len(labels) or {label.strip() for label in labels} != {"0", "1"}:
        raise ModelError(f"{folder / f'{part}_labels.txt'} needs a 0 or a 1 for each line of the text file.")
    return texts, [label.strip() == "1" for label in labels]


def sober_sentences(files: Sequence[Path]) -> list[str]:
    """The sentences of fact-check articles, bar those with a quotation, which may be anyone's words."""
    columns = {"text": ("body", "content", "justification", "article_text")}
    texts = (row["text"] for file in files for row in filled_rows(file, columns, ("text",)))
    found = dict.fromkeys(sentence for text in texts for sentence in sentences(text))
    return [sentence for sentence in found if len(sentence) > 30 and not re.search('["“”]', sentence)]


def fit(folder: Path, sober: Sequence[Path], out: Path) -> int:
    """Fit a sparse logistic regression, with fact-check prose as further civil text. Returns its size."""
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression

    texts, labels = labelled_posts(folder, "train")
    prose = sober_sentences(sober)
    counter = CountVectorizer(
        analyzer=lambda text: [name for name in features(normal(text)) if not _TOPIC.search(name)], min_df=8
    )
    fitted = LogisticRegression(l1_ratio=1, C=0.25, solver="liblinear", random_state=0)
    fitted.fit(counter.fit_transform(texts + prose), labels + [False] * len(prose))
    named = zip(counter.get_feature_names_out(), fitted.coef_[0].round(2).tolist(), strict=True)
    weights = {name: weight for name, weight in named if weight}
    saved = {"bias": round(float(fitted.intercept_[0]), 2), "weights": weights}
    out.write_text(json.dumps(saved) + "\n", encoding="utf-8")
    return len(weights)


def measure(folder: Path, sober: Sequence[Path]) -> Report:
    texts, labels = labelled_posts(folder, "val")
    flagged = [label for text, label in zip(texts, labels, strict=True) if is_insulting(text)]
    prose = sober_sentences(sober)
    alarms = sum(is_insulting(sentence) for sentence in prose)
    return Report(sum(flagged) / max(1, len(flagged)), sum(flagged) / sum(labels), len(prose), alarms)
