"""Every figure that docs/credibility.md gives."""

import logging
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from model.credibility.evaluation import arrival, folds, prose
from model.credibility.evaluation.metrics import Result
from model.errors import ModelError

log = logging.getLogger(__name__)


def measure(data: Path, parts: Sequence[str], model: Path | None) -> Iterator[Result]:
    """The tables of the named parts, or of all. The folds train their own models; the others use `model`."""
    known: dict[str, Callable[[], Iterator[Result]]] = {
        "snopes": lambda: folds.measure(data, "snopes", model),
        "politifact": lambda: folds.measure(data, "politifact", model),
        "swaps": lambda: prose.swapped(model),
        "articles": lambda: prose.articles(data, model),
        "wikipedia": lambda: prose.hoaxes(data, model),
        "stance": lambda: prose.stance(data, model),
        "trend": lambda: arrival.measure(data, model),
    }
    if unknown := [part for part in parts if part not in known]:
        raise ModelError(f"There is no part {unknown[0]!r}. Choose from {', '.join(known)}.")
    for part in parts or known:
        log.info("Measuring %s.", part)
        yield from known[part]()
