"""The measures that the tables share."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from model.credibility.linear import Array, balanced

Row = dict[str, Any]


@dataclass(frozen=True)
class Result:
    title: str
    rows: list[Row]


def mean(values: Any) -> float | None:
    return float(np.mean(values)) if len(values) else None


def two_class(logits: Array, labels: Array) -> Row:
    """A logit above 0 predicts a true claim."""
    from sklearn.metrics import f1_score, recall_score, roc_auc_score

    false, true = recall_score(labels, logits > 0, average=None, labels=[False, True]).tolist()
    return {
        "true": true,
        "false": false,
        "macro_accuracy": (true + false) / 2,
        "macro_F1": float(f1_score(labels, logits > 0, average="macro")),
        "AUC": float(roc_auc_score(labels, logits)),
    }


def commitment(called_true: Array, called_false: Array, labels: Array) -> list[Row]:
    """How often each label is given, and how often it is then right."""
    calls = {"true": called_true, "false": called_false, "either": called_true | called_false}
    return [
        {
            "label": name,
            "claims": int(called.sum()),
            "share": float(called.mean()),
            "right": mean((called_true == labels)[called]),
        }
        for name, called in calls.items()
    ]


def calibration_error(chances: Array, labels: Array, *, even: bool) -> float:
    """Expected calibration error in ten bins; with `even`, as if true and false claims were equally common."""
    weights = balanced(labels, np.ones(len(labels))) if even else np.ones(len(labels))
    gaps = np.bincount(np.minimum(chances * 10, 9).astype(int), weights * (chances - labels))
    return float(np.abs(gaps).sum() / weights.sum())
