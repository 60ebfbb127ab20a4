"""How credible a claim is, from the evidence that reports on it (Popat et al., 2016 and 2017)."""

from collections.abc import Sequence

from model.pretrained import CONTRADICTION, ENTAILMENT, embed, entail
from model.records import Assessment, Evidence


def assess(claim: str, evidence: Sequence[Evidence]) -> Assessment:
    """Weigh the evidence that is about the claim. With none, the result is `unsure`."""
    if not evidence:
        return Assessment()
    vectors = embed([claim, *(item.text for item in evidence)])
    relevant = [item for item, near in zip(evidence, vectors[1:] @ vectors[0], strict=True) if near > 0.5]
    scores = entail([(item.text, claim) for item in relevant]).sum(0)
    support, refutation = float(scores[ENTAILMENT]), float(scores[CONTRADICTION])
    probability = (support + 0.12) / (support + refutation + 0.24)
    if 0.2 < probability < 0.8:
        return Assessment(probability_true=probability)
    return Assessment(label="true" if probability > 0.5 else "false", probability_true=probability)
