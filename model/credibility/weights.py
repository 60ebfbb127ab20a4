"""The trained models as one file of plain arrays."""

import json
import math
from dataclasses import asdict, dataclass, fields
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from model.credibility.combiners import Combiners
from model.credibility.crf import Crf
from model.credibility.linear import Array, TermModel
from model.credibility.reliability import SMOOTHING, UNKNOWN
from model.credibility.scorers import Scorers
from model.errors import ModelError

SHIPPED = Path(__file__).parent.parent / "weights" / "credibility.npz"


@dataclass(frozen=True, eq=False)
class Weights:
    scorers: Scorers
    combiners: Combiners
    judge: Array

    def reliability(self, site: str) -> float:
        """The site's smoothed record on the training claims."""
        total, _, agreement = self.combiners.sites.get(site, (0, 0, 0))
        # Its stances were only predicted, so what chance could explain (1.5 standard errors) is taken off.
        sure = max(0.0, abs(agreement) - 1.5 * math.sqrt(total))
        return UNKNOWN + math.copysign(sure, agreement) / (total + SMOOTHING) / 2

    def save(self, path: Path) -> None:
        scorers, combiners = self.scorers, self.combiners
        notes = {"views": list(scorers.views), "sites": combiners.sites}
        arrays = {
            "notes": np.frombuffer(json.dumps(notes).encode(), np.uint8),
            "claim": scorers.claim,
            "anchor": scorers.anchor,
            "judge": self.judge,
            "content": combiners.content,
            "article": combiners.article,
            "distant": combiners.distant,
            "crf": combiners.crf.coefficients,
        }
        arrays |= {f"limits.{method}": values for method, values in combiners.limits.items()}
        for name, model in (scorers.views | {"stance": scorers.stance}).items():
            # Gaps between buckets compress far better than the buckets do.
            parts = asdict(model) | {"buckets": np.diff(model.buckets, prepend=0).astype(np.int32)}
            arrays |= {f"{name}.{part}": values for part, values in parts.items()}
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            np.savez_compressed(file, allow_pickle=False, **arrays)


@cache
def load(path: Path | None = None) -> Weights:
    path = path or SHIPPED
    try:
        with np.load(path) as file:
            arrays = dict(file)
        notes = json.loads(arrays["notes"].tobytes())

        def term_model(name: str) -> TermModel:
            gaps, *rest = (arrays[f"{name}.{part.name}"] for part in fields(TermModel))
            return TermModel(np.cumsum(gaps), *rest)

        scorers = Scorers(
            {name: term_model(name) for name in notes["views"]},
            term_model("stance"),
            arrays["claim"],
            arrays["anchor"],
        )
        limits = {name.removeprefix("limits."): arrays[name] for name in arrays if name.startswith("limits.")}
        combiners = Combiners(
            arrays["content"],
            arrays["article"],
            arrays["distant"],
            Crf(arrays["crf"]),
            notes["sites"],
            limits,
        )
        return Weights(scorers, combiners, arrays["judge"])
    except (OSError, ValueError, KeyError, EOFError, BadZipFile):
        raise ModelError(
            f"{path} is missing or isn't a credibility model. Make one with `factreply train credibility`."
        ) from None
