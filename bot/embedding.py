"""Keeping a vector for every stored claim: in the store, and in this process's memory."""

import logging
import threading
import time
from collections.abc import Sequence

import numpy as np

from bot.desk import Desk
from model.matching.encoding import embed_claims, encoders
from model.matching.vectors import Halves, Vectors, pack, unpack
from model.pretrained import Floats
from storage import embeddings
from storage.embeddings import Source
from storage.store import Connection

log = logging.getLogger(__name__)

_BATCH = 256
_PROGRESS_EVERY = 8 * _BATCH
_BACKLOG = 1000
_FEW = 64
_MOST_UNSTORED = 20_000


def embed_pending(desk: Desk, *, seconds: float | None = None) -> int:
    """Embed new and edited claims, and say how many. Each batch is stored, so stopping loses little."""
    started, done, after, model = time.monotonic(), 0, 0, encoders()
    while True:
        with desk.store.read() as db:
            sources = embeddings.pending(db, model, after=after, limit=_BATCH)
        if not sources:
            return done
        vectors = _embed(sources)
        with desk.store.write() as db:
            embeddings.put(db, model, sources, vectors)
        done, after = done + len(sources), sources[-1].claim_id
        if done % _PROGRESS_EVERY == 0:
            log.info("Embedded %s claims.", f"{done:,}")
        if seconds is not None and time.monotonic() - started >= seconds:
            return done


def embed_backlog(desk: Desk) -> bool:
    """Embed what is pending if that takes only seconds, and say whether every claim now has its vector."""
    with desk.store.read() as db:
        waiting = len(embeddings.pending(db, encoders(), limit=_BACKLOG + 1))
    if 0 < waiting <= _BACKLOG:
        embed_pending(desk)
    return waiting <= _BACKLOG


def _embed(sources: Sequence[Source]) -> list[bytes]:
    return [pack(vector) for vector in embed_claims([(source.claim, source.title) for source in sources])]


class ClaimIndex:
    """The store's vectors in memory. It never writes, so a match doesn't wait for an import."""

    def __init__(self, desk: Desk) -> None:
        self._store = desk.store
        self._lock = threading.Lock()
        self._unstored: dict[Source, Halves] = {}
        self._clear()

    def _clear(self) -> None:
        self._vectors = Vectors()
        self._made_from: dict[int, int] = {}
        self._newest_row = self._newest_claim = 0

    def nearest(self, queries: Floats, count: int) -> list[int]:
        """The ids of the claims closest to each query, and of new claims that wait for a vector, if few."""
        with self._lock, self._store.read() as db:
            self._refresh(db)
            new = embeddings.pending(db, encoders(), after=self._newest_claim, limit=_FEW + 1)
            waiting = [source.claim_id for source in new] if len(new) <= _FEW else []
            return self._vectors.nearest(queries, count) + waiting

    def _refresh(self, db: Connection) -> None:
        """Read the vectors that any process has stored since the last call."""
        newest = embeddings.newest_id(db)
        if newest < self._newest_row:  # Claims were deleted, or a backup was restored.
            self._clear()
        for batch in embeddings.added(db, encoders(), self._newest_row):
            ids = [source.claim_id for source, _ in batch]
            self._vectors.put(ids, unpack([vector for _, vector in batch]))
            self._made_from.update((source.claim_id, hash(source)) for source, _ in batch)
            self._newest_claim = max(self._newest_claim, *ids)
        self._newest_row = newest

    def vectors(self, sources: Sequence[Source]) -> list[Floats]:
        """A vector for each claim as it reads now, embedding those that are new or edited."""
        with self._lock:
            if len(self._unstored) > _MOST_UNSTORED:
                self._unstored.clear()
            known = {
                source: self._vectors.get(source.claim_id)
                for source in sources
                if self._made_from.get(source.claim_id) == hash(source)
            }
            if missing := [each for each in sources if each not in known and each not in self._unstored]:
                self._unstored.update(zip(missing, unpack(_embed(missing)), strict=True))
            return [(known if each in known else self._unstored)[each].astype(np.float32) for each in sources]
