"""A network with its vocabulary: loading, saving, replying and scoring."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from model.errors import ModelError
from model.fcrg.network import Network, Numbered
from model.fcrg.search import beam_search
from model.fcrg.settings import Architecture, Settings
from model.fcrg.vocabulary import Vocabulary, tokenize

WEIGHTS = Path(__file__).parents[1] / "weights"
PLAIN = WEIGHTS / "fcrg-plain.safetensors"

Tokens = Sequence[str]
Pair = tuple[Tokens, Tokens]
"""A post and its reply."""


def write_tensors(path: Path, tensors: dict[str, Tensor], about: dict[str, Any]) -> None:
    """Replace a safetensors file in one step, so that an interruption leaves the old one whole."""
    partial = path.with_name(path.name + ".partial")
    partial.write_bytes(save(tensors, metadata={"fcrg": json.dumps(about, separators=(",", ":"))}))
    partial.replace(path)


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, Any]]:
    if not path.is_file():
        raise ModelError(f"There is no model at {path}. `factreply train fcrg` writes one.")
    try:
        with safe_open(path, "pt") as file:
            names = file.keys()
            return {name: file.get_tensor(name) for name in names}, json.loads(file.metadata()["fcrg"])
    except (SafetensorError, KeyError, TypeError, ValueError):
        raise ModelError(f"{path} is not a file that `factreply train fcrg` wrote.") from None


@dataclass(frozen=True, eq=False)
class Generator:
    settings: Settings
    vocabulary: Vocabulary
    network: Network

    @classmethod
    def untrained(cls, settings: Settings, vocabulary: Vocabulary) -> "Generator":
        """The network that training starts from, which the seed in `settings` fixes."""
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(settings.seed)
            return cls(settings, vocabulary, Network(settings, len(vocabulary), vocabulary.spoken).eval())

    @classmethod
    def load(cls, path: Path) -> "Generator":
        tensors, about = read_tensors(path)
        if "words" not in about:
            raise ModelError(f"{path} is a training checkpoint. Give the model file beside it.")
        settings = about["settings"] | {"architecture": Architecture(about["settings"]["architecture"])}
        generator = cls.untrained(Settings(**settings), Vocabulary(about["words"], about["spoken"]))
        generator.network.load_state_dict(tensors)
        return generator

    def save(self, path: Path) -> None:
        """One file holds the settings, the vocabulary and the weights in float16."""
        about = {
            "settings": asdict(self.settings),
            "words": self.vocabulary.words,
            "spoken": self.vocabulary.spoken,
        }
        write_tensors(path, {name: value.half() for name, value in self.network.state_dict().items()}, about)

    @property
    def conditioned(self) -> bool:
        """Whether this is a wording model, whose input holds a verdict, a tone and an article."""
        return "<article>" in self.vocabulary

    def numbered(self, pairs: Sequence[Pair]) -> list[Numbered]:
        return [(self.vocabulary.post(post), self.vocabulary.reply(reply)) for post, reply in pairs]

    def replies(self, posts: Sequence[Tokens], *, width: int = 15, min_length: int = 0) -> list[list[Tokens]]:
        """The beam for each post, likeliest first."""
        numbered = [self.vocabulary.post(post) for post in posts]
        beams: list[list[Tokens]] = [[] for _ in posts]
        for rows in _by_length([len(post) for post in numbered], max(1, 256 // width)):
            batch = [numbered[row] for row in rows]
            found = beam_search(self.network, batch, width=width, min_length=min_length)
            for row, beam in zip(rows, found, strict=True):
                beams[row] = [self.vocabulary.tokens(hypothesis.words) for hypothesis in beam]
        return beams

    @torch.inference_mode()
    def log_likelihoods(self, pairs: Sequence[Pair]) -> list[float]:
        numbered = self.numbered(pairs)
        scores = torch.zeros(len(pairs))
        for rows in _by_length([max(map(len, pair)) for pair in numbered], 32):
            scores[rows] = -self.network([numbered[row] for row in rows]).cpu()
        return scores.tolist()

    def perplexity(self, pairs: Sequence[Pair]) -> float:
        """For each token of the replies, their ends included."""
        tokens = sum(len(reply) + 1 for _, reply in self.numbered(pairs))
        return math.exp(-sum(self.log_likelihoods(pairs)) / tokens)


def _by_length(lengths: Sequence[int], size: int) -> Iterator[list[int]]:
    order = sorted(range(len(lengths)), key=lengths.__getitem__)
    return (order[start : start + size] for start in range(0, len(order), size))


@cache
def loaded(path: Path) -> Generator:
    """A model that is read once per process."""
    return Generator.load(path)


def plain_model(path: Path) -> Generator:
    generator = loaded(path)
    if generator.conditioned:
        raise ModelError(f"{path} is a wording model. Give one that was trained without --wording.")
    return generator


def plain_replies(post: str, *, width: int = 15, min_length: int = 0, weights: Path = PLAIN) -> list[str]:
    """The paper's model as it is: lower-case, with placeholders, blind to the facts and at times rude."""
    [beam] = plain_model(weights).replies([tokenize(post)], width=width, min_length=min_length)
    return [" ".join(reply) for reply in beam]
