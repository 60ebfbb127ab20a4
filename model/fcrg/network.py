"""FCRG and its two baselines (Vo and Lee 2019), which differ only in how they read the encoded post.

Shapes: B posts, S post tokens, T decoder states for each post, H hidden size.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from model.fcrg.settings import Architecture, Settings
from model.fcrg.vocabulary import END, PAD, START

Numbered = tuple[list[int], list[int]]
"""A post and its reply as word numbers."""


@dataclass(frozen=True)
class Memory:
    """Encoded posts."""

    keys: Tensor
    """(B, S, H): what a decoder state is scored against."""
    values: Tensor
    """(B, S, H or 2H): what attention averages."""
    padding: Tensor
    """(B, 1, S): true past the end of a post."""
    start: Tensor
    """(B, H): the decoder's first state."""

    def __getitem__(self, rows: Tensor) -> "Memory":
        return Memory(self.keys[rows], self.values[rows], self.padding[rows], self.start[rows])


class Network(nn.Module):
    def __init__(self, settings: Settings, words: int, spoken: int) -> None:
        super().__init__()
        self.architecture = settings.architecture
        hidden = context = settings.hidden_size
        self.embedding = nn.Embedding(words, settings.embedding_size, padding_idx=PAD)
        self.encoder = nn.GRU(settings.embedding_size, hidden, batch_first=True)
        self.decoder = nn.GRU(settings.embedding_size, hidden, batch_first=True)
        self.dropout = nn.Dropout(settings.dropout)
        match self.architecture:
            case Architecture.BL:
                self.key = nn.Linear(hidden, hidden, bias=False)
            case Architecture.SEQATTB:
                context = 2 * hidden
                self.key = nn.Linear(context, hidden)
                self.query = nn.Linear(hidden, hidden, bias=False)
                self.energy = nn.Linear(hidden, 1, bias=False)
            case Architecture.HRED:
                self.context = nn.GRUCell(hidden, hidden)
        self.combine = nn.Linear(context + hidden, settings.output_size, bias=False)
        self.output = nn.Linear(settings.output_size, spoken, bias=False)

    def pad(self, rows: Sequence[Sequence[int]]) -> Tensor:
        grid = np.full((len(rows), max(map(len, rows))), PAD, np.int64)
        for line, row in zip(grid, rows, strict=True):
            line[: len(row)] = row
        return torch.from_numpy(grid).to(self.output.weight.device)

    def encode(self, posts: Tensor) -> Memory:
        """`posts` is (B, S), padded on the right, where padding can't reach a state that is used."""
        padding = posts == PAD
        states, _ = self.encoder(self.dropout(self.embedding(posts)))
        last = states[torch.arange(len(posts)), (~padding).sum(1) - 1]
        keys = values = states
        match self.architecture:
            case Architecture.BL:
                keys = self.key(states)
            case Architecture.SEQATTB:
                values = torch.cat([states, last.unsqueeze(1).expand_as(states)], dim=2)
                keys = self.key(values)
            case Architecture.HRED:
                last = self.context(last)
        return Memory(keys, values, padding.unsqueeze(1), last)

    def decode(self, words: Tensor, state: Tensor) -> Tensor:
        """The states (N, T, H) after each of `words` (N, T), from `state` (N, H)."""
        states: Tensor = self.decoder(self.dropout(self.embedding(words)), state.unsqueeze(0).contiguous())[0]
        return states

    def attend(self, states: Tensor, memory: Memory) -> Tensor:
        """[c; h] for each of the decoder states (B, T, H)."""
        if self.architecture is Architecture.HRED:
            return torch.cat([memory.start.unsqueeze(1).expand_as(states), states], dim=2)
        if self.architecture is Architecture.SEQATTB:
            joined = self.query(states).unsqueeze(2) + memory.keys.unsqueeze(1)
            scores = self.energy(joined.tanh()).squeeze(3)
        else:
            scores = states @ memory.keys.transpose(1, 2)
        weights = scores.masked_fill(memory.padding, -torch.inf).softmax(2)
        return torch.cat([weights @ memory.values, states], dim=2)

    def logits(self, attended: Tensor) -> Tensor:
        """Ws tanh(Wc [c; h])."""
        logits: Tensor = self.output(self.dropout(self.combine(attended).tanh()))
        return logits

    def forward(self, pairs: Sequence[Numbered]) -> Tensor:
        """The negative log-likelihood (B,) of each reply and its end, with teacher forcing.

        Attention doesn't feed back into the decoder, so one GRU call covers the whole reply. The output
        layer is most of the work, and runs on real tokens only.
        """
        memory = self.encode(self.pad([post for post, _ in pairs]))
        replies = self.pad([[START, *reply, END] for _, reply in pairs])
        targets = replies[:, 1:]
        real = targets != PAD
        attended = self.attend(self.decode(replies[:, :-1], memory.start), memory)
        # Unlike `cross_entropy`, this stays in bfloat16 under autocast, which halves the memory traffic.
        losses = -self.logits(attended[real]).log_softmax(1).gather(1, targets[real][:, None])[:, 0].float()
        return losses.new_zeros(len(pairs)).index_add(0, real.nonzero()[:, 0], losses)


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16 where the processor has it. Elsewhere it is far slower than float32."""
    enabled = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.autocast("cpu", torch.bfloat16, enabled=enabled)
