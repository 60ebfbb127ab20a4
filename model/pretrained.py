"""Pretrained encoders, each loaded once per process and only when first used."""

import logging
import os
import threading
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from model.errors import ModelError
from model.names import names

log = logging.getLogger(__name__)

Floats = NDArray[np.float32]
ENTAILMENT, NEUTRAL, CONTRADICTION = range(3)
"""The columns of `entail`'s result."""

_ENCODER, _CLASSIFIER = "AutoModel", "AutoModelForSequenceClassification"
_TOKENS_PER_BATCH = 2048
# One model call at a time: tokenizers are not thread-safe, and each call already uses every core.
_lock = threading.RLock()


def embed(texts: Sequence[str], *, max_tokens: int = 128, name: str | None = None) -> Floats:
    """One unit-length row for each text."""

    def mean(output: Any, mask: Any) -> Any:
        summed = (output.last_hidden_state.float() * mask.unsqueeze(-1)).sum(1)
        return summed / summed.norm(dim=1, keepdim=True)

    return run(name or names.embedder, _ENCODER, list(texts), max_tokens, mean)


def entail(pairs: Sequence[tuple[str, str]], *, max_tokens: int = 256, name: str | None = None) -> Floats:
    """For each (premise, hypothesis), the probabilities of entailment, neutral and contradiction."""
    name = name or names.entailment
    if not pairs:
        return np.zeros((0, 3), np.float32)
    scores = run(
        name, _CLASSIFIER, list(pairs), max_tokens, lambda output, _: output.logits.float().softmax(1)
    )
    columns = {label.lower(): index for index, label in load(name, _CLASSIFIER)[1].config.id2label.items()}
    try:
        return scores[:, [columns[label] for label in ("entailment", "neutral", "contradiction")]]
    except KeyError:
        raise ModelError(f"{name} is not a three-way entailment model; change models.entailment.") from None


def rerank(pairs: Sequence[tuple[str, str]], *, max_tokens: int = 192, name: str | None = None) -> Floats:
    """For each (query, passage), a relevance logit."""
    scores = run(
        name or names.reranker, _CLASSIFIER, list(pairs), max_tokens, lambda out, _: out.logits.float()
    )
    return scores.reshape(-1)


def load_all() -> None:
    """Load every encoder now, downloading those that aren't on disk."""
    with _lock:
        load(names.embedder, _ENCODER)
        load(names.retriever, _ENCODER)
        load(names.entailment, _CLASSIFIER)
        load(names.reranker, _CLASSIFIER)


def run(name: str, head: str, inputs: list[Any], max_tokens: int, read: Callable[[Any, Any], Any]) -> Floats:
    """Run a model over texts or pairs in batches of like length; `read(output, mask)` gives the rows."""
    import torch

    if not inputs:
        return np.zeros((0, 0), np.float32)
    with _lock:
        tokenizer, network = load(name, head)
        encoded = tokenizer(inputs, truncation=True, max_length=max_tokens)
    lengths = [len(ids) for ids in encoded["input_ids"]]
    order = sorted(range(len(inputs)), key=lambda index: -lengths[index])
    rows, start = [], 0
    while start < len(order):
        longest = lengths[order[start]]
        batch = order[start : start + max(1, _TOKENS_PER_BATCH // longest)]
        batch = [index for index in batch if lengths[index] >= min(0.7 * longest, longest - 8)]
        with _lock, torch.inference_mode():
            features = {key: [values[index] for index in batch] for key, values in encoded.items()}
            padded = tokenizer.pad(features, return_tensors="pt")
            rows.append(read(network(**padded), padded["attention_mask"]))
        start += len(batch)
    result: Floats = torch.cat(rows).numpy()[np.argsort(order)]
    return result


@cache
def load(name: str, head: str) -> tuple[Any, Any]:
    """The tokenizer and network for a name; `head` is the transformers class that loads it."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    # bfloat16 is several times faster on processors that have it, and far slower on the others.
    dtype = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32

    def open_model(*, download: bool) -> tuple[Any, Any]:
        bars = transformers.logging
        (bars.enable_progress_bar if download else bars.disable_progress_bar)()
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, local_files_only=not download)
        network = getattr(transformers, head).from_pretrained(
            name, dtype=dtype, use_safetensors=True, local_files_only=not download
        )
        return tokenizer, network.eval()

    try:
        # The disk comes first, so that a model that is already here causes no request.
        return open_model(download=False)
    except (OSError, ValueError):
        if not os.path.isdir(name):
            log.info("Downloading %s. This happens once.", name)
    try:
        return open_model(download=True)
    except Exception as error:  # The hub client's network errors share no base class.
        raise ModelError(
            f"Could not load the model {name} ({type(error).__name__}). Check the connection to "
            "huggingface.co and try again, or name a folder that holds it under [models] in config.toml."
        ) from error
