"""The sizes of a network and the recipe for training it. The defaults are the paper's smallest."""

from dataclasses import dataclass
from enum import StrEnum


class Architecture(StrEnum):
    SEQATTB = "seqattb"
    HRED = "hred"
    BL = "bl"
    DT = "dt"

    @property
    def label(self) -> str:
        """The paper's name for it."""
        return {"seqattb": "SeqAttB", "hred": "HRED", "bl": "FCRG-BL", "dt": "FCRG-DT"}[self]


@dataclass(frozen=True, kw_only=True)
class Settings:
    architecture: Architecture = Architecture.DT
    embedding_size: int = 300
    hidden_size: int = 200
    output_size: int = 256
    dropout: float = 0.2
    min_count: int = 3
    batch_size: int = 32
    learning_rate: float = 0.001
    clip: float = 0.25
    seed: int = 0
