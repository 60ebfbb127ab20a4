"""Beam search over many posts at once, free or held to a set of replies."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from model.fcrg.network import Network
from model.fcrg.vocabulary import END, PAD, REPLY_TOKENS, START, UNKNOWN


class Hypothesis(NamedTuple):
    words: list[int]
    score: float
    """The network's log-probability of the words, and in a free search of their end too."""


def trie(replies: Sequence[Sequence[int]], spoken: int) -> Tensor:
    """A table (nodes, spoken) of the node that each word leads to, or -1 where it leaves every reply."""
    edges: dict[tuple[int, int], int] = {}
    for reply in replies:
        node = 0
        for word in (*reply, END):
            node = edges.setdefault((node, word), len(edges) + 1)
    table = torch.full((len(edges) + 1, spoken), -1)
    nodes, words = zip(*edges, strict=True)
    table[list(nodes), list(words)] = torch.tensor(list(edges.values()))
    return table


@torch.inference_mode()
def beam_search(
    network: Network,
    posts: Sequence[Sequence[int]],
    *,
    width: int,
    min_length: int = 0,
    allowed: Tensor | None = None,
) -> list[list[Hypothesis]]:
    """Up to `width` replies for each post, likeliest first, of at least `min_length` words (the paper's τ).

    With a `trie` as `allowed`, only its replies can come out, and ending costs nothing, so they may be the
    openings of longer ones.

    A finished reply keeps its place in the beam. A post leaves the batch when its whole beam has finished.
    """
    memory = network.encode(network.pad(posts))
    device = memory.start.device
    active = torch.arange(len(posts), device=device)
    state = memory.start.unsqueeze(1)
    scores = torch.zeros(len(posts), 1, device=device)
    said = torch.full((len(posts), 1, 1), START, device=device)
    nodes = torch.zeros_like(said[:, :, 0])
    finished = torch.zeros_like(scores, dtype=torch.bool)
    results: list[list[Hypothesis]] = [[] for _ in posts]

    for step in range(REPLY_TOKENS + 1):
        live = ~finished
        state = network.decode(said[:, :, -1].reshape(-1, 1), state.flatten(0, 1)).view_as(state)
        following = network.logits(network.attend(state, memory)[live]).float().log_softmax(1)
        following[:, [PAD, UNKNOWN, START]] = -torch.inf
        if step == REPLY_TOKENS:
            following[:, END + 1 :] = -torch.inf
        elif step < min_length:
            following[:, END] = -torch.inf
        if allowed is not None:
            following[:, END] = following[:, END].where(following[:, END].isinf(), 0)
            following.masked_fill_(allowed[nodes[live]] < 0, -torch.inf)

        # No hypothesis can have more than `width` children in the next beam.
        children = min(width, following.shape[1])
        gains = scores.new_full((*scores.shape, children), -torch.inf)
        gains[:, :, 0] = 0
        words = torch.full_like(gains, END, dtype=torch.long)
        gains[live], words[live] = following.topk(children)
        candidates = (scores.unsqueeze(2) + gains).flatten(1)
        scores, chosen = candidates.topk(min(width, candidates.shape[1]))
        word = words.flatten(1).gather(1, chosen)
        parents = torch.arange(len(active), device=device).unsqueeze(1), chosen // children
        state, said = state[parents], torch.cat([said[parents], word.unsqueeze(2)], dim=2)
        nodes = nodes[parents] if allowed is None else allowed[nodes[parents], word]
        finished = (word == END) | scores.isinf()

        done = finished.all(1)
        for row in done.nonzero().flatten().tolist():
            results[int(active[row])] = [
                Hypothesis(path[1 : path.index(END)], score)
                for path, score in zip(said[row].tolist(), scores[row].tolist(), strict=True)
                if score > -torch.inf
            ]
        if done.all():
            break
        if done.any():
            memory = memory[~done]
            active, state, scores, said, nodes, finished = (
                part[~done] for part in (active, state, scores, said, nodes, finished)
            )
    return results
