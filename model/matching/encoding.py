"""How posts and claims become vectors: two encoders' unit vectors, side by side.

The retriever is trained to find passages and the embedder to find paraphrases. They miss different posts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from model.matching.query import Query, read_query
from model.names import names
from model.pretrained import Floats, embed
from model.text import sentences, squeeze

RETRIEVER_SHARE, EMBEDDER_SHARE = 200, 50
"""Each cosine's worth in points of word overlap, for choosing what the reranker reads."""

_WHOLE_WORDS = 64
_PIECE_WORDS = 45


@dataclass(frozen=True, eq=False)
class Encoded:
    """A post ready for matching. A long one is also read in pieces, since its claim may be any one of them."""

    query: Query
    views: tuple[str, ...]
    retriever: Floats
    embedder: Floats

    @property
    def search_vectors(self) -> Floats:
        joined = np.hstack([RETRIEVER_SHARE * self.retriever, EMBEDDER_SHARE * self.embedder])
        return (joined / (RETRIEVER_SHARE + EMBEDDER_SHARE)).astype(np.float32)

    def cosines(self, claims: Floats) -> tuple[Floats, Floats]:
        """The retriever's and the embedder's, with a row for each claim and a column for each view."""
        width = self.retriever.shape[1]
        return claims[:, :width] @ self.retriever.T, claims[:, width:] @ self.embedder.T


def encoders() -> str:
    """What a stored vector must have been made by."""
    return f"{names.retriever} {names.embedder}"


def claim_text(claim: str, title: str) -> str:
    """What a post is compared with. The title often has the name or the word that the claim lacks."""
    return squeeze(f"{claim[:1000]} {title[:500] if title != claim else ''}")


def embed_claims(claims: Sequence[tuple[str, str]]) -> Floats:
    """A row for each (claim, title)."""
    texts = [claim_text(claim, title) for claim, title in claims]
    return np.hstack([embed([f"passage: {text}" for text in texts], name=names.retriever), embed(texts)])


@lru_cache(maxsize=1024)
def encode_post(post: str) -> Encoded:
    query = read_query(post)
    text = squeeze(f"{query.text} - {query.author}" if query.author else query.text)
    views = tuple(dict.fromkeys([text, *_pieces(query.text)]))
    retriever = embed([f"query: {view}" for view in views], name=names.retriever)
    return Encoded(query, views, retriever, embed(views))


def _pieces(text: str) -> list[str]:
    """Runs of whole sentences, each about as long as a short post."""
    if len(text.split()) <= _WHOLE_WORDS:
        return []
    pieces: list[list[str]] = [[]]
    for sentence in sentences(text):
        words = sentence.split()
        for start in range(0, len(words), _WHOLE_WORDS):
            part = words[start : start + _WHOLE_WORDS]
            if len(pieces[-1]) >= _PIECE_WORDS // 3 and len(pieces[-1]) + len(part) > _PIECE_WORDS:
                pieces.append([])
            pieces[-1] += part
    return [" ".join(piece) for piece in pieces]
