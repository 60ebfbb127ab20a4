"""Keeping a vector for every stored claim: in the store, and in this process's memory."""

import logging
import threading
import time
from collections.abc import Sequence

import numpy as np

from bot.desk import Desk
from model.matching.encoding import embed_claims, embedder_name
from model.matching.vectors import Vectors, pack, unpack
from model.pretrained import Floats
from storage import embeddings
from storage.embeddings import Source

log = logging.getLogger(__name__)

_BATCH = 512
_PROGRESS_EVERY = 8 * _BATCH


def embed_pending(desk: Desk, *, seconds: float | None = None) -> int:
    """Embed new and edited claims, and say how many. Each batch is stored, so stopping loses little."""
    started, done, after, model = time.monotonic(), 0, 0, embedder_name()
    while True:
        with desk.store.read() as db:
            sources = embeddings.pending(db, model, after=after, limit=_BATCH)
        if not sources:
            return done
        vectors = _embed(sources)
        with desk.store.write() as db:
            embeddings.put(db, model, sources, [pack(vector) for vector in vectors])
        done, after = done + len(sources), sources[-1].claim_id
        if done % _PROGRESS_EVERY == 0:
            log.info("Embedded %s claims.", f"{done:,}")
        if seconds is not None and time.monotonic() - started >= seconds:
            return done


def _embed(sources: Sequence[Source]) -> Floats:
    return embed_claims([(source.claim, source.title) for source in sources])


class ClaimIndex:
    """The store's vectors, with those of claims that had to be embedded for a match. It never writes."""

    def __init__(self, desk: Desk) -> None:
        self._store = desk.store
        self._lock = threading.RLock()
        self._vectors = Vectors()
        self._made_from: dict[int, int] = {}
        self._read_through = 0

    def nearest(self, queries: Floats, count: int) -> list[int]:
        """The ids of the claims closest to each query. Some may have been deleted since."""
        with self._lock:
            return self._vectors.nearest(queries, count)

    def refresh(self) -> None:
        """Read the vectors that any process has stored since the last call."""
        with self._lock, self._store.read() as db:
            newest = embeddings.newest_id(db)
            if newest < self._read_through:  # Claims were deleted, or a backup was restored.
                self._vectors, self._made_from, self._read_through = Vectors(), {}, 0
            for batch in embeddings.added(db, embedder_name(), self._read_through):
                self._put([source for source, _ in batch], unpack([vector for _, vector in batch]))
            self._read_through = newest

    def vectors(self, sources: Sequence[Source]) -> Floats:
        """A row for each claim as it reads now, embedding those that are new or edited."""
        with self._lock:
            missing = [source for source in sources if self._made_from.get(source.claim_id) != hash(source)]
            self._put(missing, _embed(missing))
            return np.array([self._vectors.get(source.claim_id) for source in sources], np.float32)

    def _put(self, sources: Sequence[Source], vectors: Floats) -> None:
        self._vectors.put([source.claim_id for source in sources], vectors)
        self._made_from.update((source.claim_id, hash(source)) for source in sources)
