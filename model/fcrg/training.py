"""Training with teacher forcing, early stopping and a checkpoint after every epoch."""

import hashlib
import logging
import math
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from rich.console import Console
from rich.progress import track

from model.errors import ModelError
from model.fcrg.generator import Generator, Pair, read_tensors, write_tensors
from model.fcrg.network import Network, Numbered, best_device, mixed_precision
from model.fcrg.settings import Settings
from model.fcrg.vocabulary import Vocabulary

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class History:
    perplexities: list[float]
    """On the validation pairs, after each epoch."""

    @property
    def best(self) -> float:
        return min(self.perplexities, default=math.inf)

    @property
    def best_epoch(self) -> int:
        return self.perplexities.index(self.best) + 1 if self.perplexities else 0


def buckets(pairs: Sequence[Numbered], size: int, shuffler: random.Random) -> list[list[Numbered]]:
    """Batches of like length in random order, so that little of the work goes on padding."""
    order = sorted(pairs, key=lambda pair: max(map(len, pair)) + 3 * shuffler.random())
    batches = [order[start : start + size] for start in range(0, len(order), size)]
    shuffler.shuffle(batches)
    return batches


def optimizer_for(network: Network, settings: Settings) -> torch.optim.Adam:
    return torch.optim.Adam(network.parameters(), lr=settings.learning_rate, fused=True)


def learn(network: Network, optimizer: torch.optim.Adam, batch: Sequence[Numbered], clip: float) -> None:
    """One update."""
    with mixed_precision(network.output.weight.device):
        loss = network(batch).mean()
    optimizer.zero_grad()
    loss.backward()
    torch.nn.utils.clip_grad_norm_(network.parameters(), clip)
    optimizer.step()


def train(
    pairs: Sequence[Pair],
    validation: Sequence[Pair],
    out: Path,
    settings: Settings,
    *,
    epochs: int = 30,
    patience: int = 2,
    resume: bool = False,
    spoken: Iterable[str] | None = None,
) -> History:
    """Train until `patience` epochs bring no gain, keeping the best model in `out`.

    Each epoch has its own seed, so a resumed run gives the weights that an unbroken one would.
    """
    texts = (text for pair in pairs for text in pair)
    vocabulary = Vocabulary.build(texts, min_count=settings.min_count, spoken=spoken)
    generator = Generator.untrained(settings, vocabulary)
    network = generator.network.to(best_device())
    optimizer = optimizer_for(network, settings)
    numbered = generator.numbered(pairs)
    checkpoint = out.with_name(out.name + ".checkpoint")
    run = hashlib.sha256(repr((settings, pairs, validation)).encode()).hexdigest()
    history = History([])
    if resume and checkpoint.exists():
        history = _restore(checkpoint, run, network, optimizer)
    elif out.exists():
        remedy = "Add --resume to go on training it, or choose" if checkpoint.exists() else "Choose"
        raise ModelError(f"{out} exists. {remedy} another --out.")
    out.parent.mkdir(parents=True, exist_ok=True)
    console = Console(stderr=True)

    while (epoch := len(history.perplexities) + 1) <= min(epochs, history.best_epoch + patience):
        shuffler = random.Random(f"{settings.seed} {epoch}")
        torch.manual_seed(shuffler.getrandbits(32))
        network.train()
        batches = buckets(numbered, settings.batch_size, shuffler)
        quiet = not console.is_terminal
        for batch in track(batches, f"Epoch {epoch}", console=console, transient=True, disable=quiet):
            learn(network, optimizer, batch, settings.clip)
        network.eval()
        history.perplexities.append(generator.perplexity(validation))
        log.info("Epoch %d: validation perplexity %.2f", epoch, history.perplexities[-1])
        if history.best_epoch == epoch:
            generator.save(out)
        moments = {
            f"{index}/{name}": value
            for index, state in optimizer.state_dict()["state"].items()
            for name, value in state.items()
        }
        about = {"run": run, "perplexities": history.perplexities}
        write_tensors(checkpoint, dict(network.state_dict()) | moments, about)
    return history


def _restore(checkpoint: Path, run: str, network: Network, optimizer: torch.optim.Adam) -> History:
    tensors, about = read_tensors(checkpoint)
    if about.get("run") != run:
        raise ModelError(f"{checkpoint} comes from other data or settings. Use those, or another --out.")
    network.load_state_dict({name: value for name, value in tensors.items() if "/" not in name})
    saved = optimizer.state_dict()
    for key, value in tensors.items():
        if "/" in key:
            index, name = key.split("/")
            saved["state"].setdefault(int(index), {})[name] = value
    optimizer.load_state_dict(saved)
    return History(about["perplexities"])
