"""Claim vectors in memory, with exact nearest-neighbour search."""

from collections.abc import Sequence

import numpy as np

from model.pretrained import Floats

_BLOCK = 8192


def pack(vector: Floats) -> bytes:
    return vector.astype("<f2").tobytes()


def unpack(packed: Sequence[bytes]) -> Floats:
    return np.frombuffer(b"".join(packed), "<f2").reshape(len(packed), -1).astype(np.float32)


class Vectors:
    """Unit vectors by key. They lie in blocks, so that adding one never copies the others."""

    def __init__(self) -> None:
        self._blocks: list[Floats] = []
        self._keys: list[int] = []
        self._slots: dict[int, int] = {}

    def put(self, keys: Sequence[int], vectors: Floats) -> None:
        for key, vector in zip(keys, vectors, strict=True):
            if key not in self._slots:
                if len(self._keys) == len(self._blocks) * _BLOCK:
                    self._blocks.append(np.zeros((_BLOCK, len(vector)), np.float32))
                self._slots[key] = len(self._keys)
                self._keys.append(key)
            self.get(key)[:] = vector

    def get(self, key: int) -> Floats:
        block, row = divmod(self._slots[key], _BLOCK)
        vector: Floats = self._blocks[block][row]
        return vector

    def nearest(self, queries: Floats, count: int) -> list[int]:
        """The keys of the `count` vectors closest to each query, without repeats."""
        size = len(self._keys)
        if size <= count:
            return list(self._keys)
        slots = []
        for query in queries:
            cosines = np.concatenate([block @ query for block in self._blocks])[:size]
            slots += np.argpartition(-cosines, count)[:count].tolist()
        return [self._keys[slot] for slot in dict.fromkeys(slots)]
