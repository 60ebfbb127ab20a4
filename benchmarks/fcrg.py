"""FCRG's training speed against a padded step-by-step loop, and the time of a beam of 15.

python -m benchmarks.fcrg DATA/sigir19
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import torch

from model.fcrg.corpus import read_exchanges, split, tokenized
from model.fcrg.generator import PLAIN, Generator, loaded, plain_replies
from model.fcrg.network import Network, Numbered, mixed_precision
from model.fcrg.training import buckets, learn, optimizer_for
from model.fcrg.vocabulary import END, PAD, POST_TOKENS, REPLY_TOKENS, START
from model.fcrg.wording import wordings
from model.records import FactCheck, Stance, Verdict

T = TypeVar("T")


def stepwise_loss(network: Network, batch: Sequence[Numbered]) -> torch.Tensor:
    """The same loss the usual way: padded to the corpus's longest, with a decoder call a position."""
    posts = torch.tensor([post + [PAD] * (POST_TOKENS - len(post)) for post, _ in batch])
    replies = torch.tensor([[START, *reply, END] + [PAD] * (REPLY_TOKENS - len(reply)) for _, reply in batch])
    memory = network.encode(posts)
    state, loss = memory.start, torch.zeros(())
    for step in range(REPLY_TOKENS + 1):
        states = network.decode(replies[:, step, None], state)
        state = states[:, 0]
        logits = network.logits(network.attend(states, memory))[:, 0]
        loss = loss + torch.nn.functional.cross_entropy(
            logits, replies[:, step + 1], ignore_index=PAD, reduction="sum"
        )
    return loss / len(batch)


def seconds(work: Callable[[T], object], items: Sequence[T]) -> list[float]:
    """The time of each item but the first, which warms up."""
    times = []
    for item in items:
        start = time.perf_counter()
        work(item)
        times.append(time.perf_counter() - start)
    return times[1:]


def training_speeds(pairs: list[Numbered], batches: int) -> dict[str, float]:
    settings, vocabulary = loaded(PLAIN).settings, loaded(PLAIN).vocabulary
    network = Generator.untrained(settings, vocabulary).network.train()
    optimizer = optimizer_for(network, settings)
    drawn = buckets(pairs, settings.batch_size, random.Random(0))[: batches + 1]

    def stepwise(batch: Sequence[Numbered], *, mixed: bool) -> None:
        with mixed_precision(torch.device("cpu")) if mixed else torch.autocast("cpu", enabled=False):
            loss = stepwise_loss(network, batch)
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), settings.clip)
        optimizer.step()

    # Every padded batch costs the same, so a few are enough.
    runs = {
        "ours": seconds(lambda batch: learn(network, optimizer, batch, settings.clip), drawn),
        "padded step-by-step loop, float32": seconds(partial(stepwise, mixed=False), drawn[:6]),
        "padded step-by-step loop, in our precision": seconds(partial(stepwise, mixed=True), drawn[:6]),
    }
    return {name: settings.batch_size / statistics.mean(times) for name, times in runs.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the paper's TSV files")
    parser.add_argument("--batches", type=int, default=120)
    parser.add_argument("--posts", type=int, default=100)
    options = parser.parse_args()
    torch.manual_seed(0)
    parts = split(read_exchanges([options.data]))
    print(f"{torch.get_num_threads()} threads")

    posts = [exchange.post for exchange in parts.test[: options.posts + 1]]
    article = FactCheck(claim="The mayor sold the town's water to a bottling firm.", verdict=Verdict.FALSE)
    beams: dict[str, Callable[[str], object]] = {
        "wording": lambda post: wordings(post, article, stance=Stance.ASSERTS, count=6),
        **{f"plain, τ = {tau}": partial(plain_replies, min_length=tau) for tau in (0, 5, 10)},
    }
    for name, work in beams.items():
        times = seconds(work, posts)
        slow = statistics.quantiles(times, n=20)[-1]
        print(f"beam of 15, {name}: mean {1000 * statistics.mean(times):.1f} ms, p95 {1000 * slow:.1f} ms")

    speeds = training_speeds(loaded(PLAIN).numbered(tokenized(parts.train)), options.batches)
    for name, speed in speeds.items():
        ratio = "" if name == "ours" else f" (ours is {speeds['ours'] / speed:.1f} times as fast)"
        print(f"training, {name}: {speed:.0f} pairs a second{ratio}")


if __name__ == "__main__":
    main()
