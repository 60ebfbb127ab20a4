"""A close reading of a few candidates against the claim, by the entailment model."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from model import pretrained
from model.names import names
from model.pretrained import Floats

_HEAD = "AutoModelForSequenceClassification"
_LAYERS = (8, 12)
"""The middle layer knows more of how a sentence is built, the last of how it bears on the claim."""


def fingerprint() -> Floats:
    """A few of the entailment model's weights. The picker can read the states of one model only."""
    table = pretrained.load(names.entailment, _HEAD)[1].get_input_embeddings().weight
    return np.asarray(table[100, :8].detach().float().numpy(), np.float32)


def states(pairs: Sequence[tuple[str, str]]) -> Floats:
    """For each (reason, claim): the three entailment probabilities, then the reason's mean hidden states."""
    import torch

    def read(output: Any, mask: Any) -> Any:
        # This model adds no position to its first layer, so the separator that ends the reason
        # is the first token that looks like the one that ends the pair.
        tokens = output.hidden_states[0]
        separator = tokens[torch.arange(len(mask)), mask.sum(1) - 1].unsqueeze(1)
        ends = (tokens - separator).abs().amax(2).lt(0.05).int().argmax(1, keepdim=True)
        inside = (torch.arange(mask.shape[1]) <= ends).unsqueeze(-1)
        means = [(output.hidden_states[layer].float() * inside).sum(1) / inside.sum(1) for layer in _LAYERS]
        return torch.cat([output.logits.float().softmax(1), *means], 1)

    pretrained.load(names.entailment, _HEAD)[1].config.output_hidden_states = True
    return pretrained.run(names.entailment, _HEAD, list(pairs), 160, read)
