"""Claim vectors in memory, with exact nearest-neighbour search."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from model.pretrained import Floats

Halves = NDArray[np.float16]

_BLOCK = 8192


def pack(vector: Floats) -> bytes:
    return vector.astype("<f2").tobytes()


def unpack(packed: Sequence[bytes]) -> Halves:
    return np.frombuffer(b"".join(packed), "<f2").reshape(len(packed), -1)


class Vectors:
    """Vectors by key, in half precision. They lie in blocks, so that adding one never copies the others."""

    def __init__(self) -> None:
        self._blocks: list[Halves] = []
        self._keys: list[int] = []
        self._slots: dict[int, int] = {}

    def put(self, keys: Sequence[int], vectors: Halves) -> None:
        for key, vector in zip(keys, vectors, strict=True):
            if key not in self._slots:
                if len(self._keys) == len(self._blocks) * _BLOCK:
                    self._blocks.append(np.zeros((_BLOCK, len(vector)), np.float16))
                self._slots[key] = len(self._keys)
                self._keys.append(key)
            self.get(key)[:] = vector

    def get(self, key: int) -> Halves:
        block, row = divmod(self._slots[key], _BLOCK)
        vector: Halves = self._blocks[block][row]
        return vector

    def nearest(self, queries: Floats, count: int) -> list[int]:
        """The keys of the `count` vectors with the largest dot product for each query, without repeats."""
        import torch  # NumPy has no fast half-precision product.

        size = len(self._keys)
        if size <= count:
            return list(self._keys)
        blocks = [torch.from_numpy(block) for block in self._blocks]
        slots = []
        for query in torch.from_numpy(queries).half():
            products = torch.cat([block @ query for block in blocks])[:size]
            slots += products.topk(count).indices.tolist()
        return [self._keys[slot] for slot in dict.fromkeys(slots)]
