"""How credible a claim is, from the evidence that reports on it (Popat et al., 2016 and 2017)."""

from collections.abc import Sequence
from pathlib import Path

from model.credibility.records import Method
from model.credibility.reliability import Reliability
from model.records import Assessment, Evidence


def assess(
    claim: str,
    evidence: Sequence[Evidence],
    *,
    method: Method = Method.DEFAULT,
    reliability: Reliability | None = None,
    model: Path | None = None,
) -> Assessment:
    """Weigh the evidence that is about the claim. With none, the result is `unsure` and nothing is loaded."""
    if not evidence:
        return Assessment()
    from model.credibility.assessment import weigh
    from model.credibility.weights import load

    return weigh(claim, evidence, method, reliability or Reliability(), load(model))[0]
