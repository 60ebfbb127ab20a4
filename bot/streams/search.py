"""Stream posts that speak of a claim, as evidence on it."""

import math

from bot.desk import Desk
from model.matching.overlap import beginning, rarest_words
from model.particulars import stem
from storage import streams
from storage.records import Post

_WORDS = 6


def search_posts(desk: Desk, claim: str, limit: int) -> list[Post]:
    """Public posts that hold at least half of the claim's rarest words, fullest first."""
    parts = [beginning(stem(word)) for word in rarest_words(claim, _WORDS)]
    if not parts:
        return []
    with desk.store.read() as db:
        return streams.search(
            db, parts, least=max(math.ceil(len(parts) / 2), min(len(parts), 2)), limit=limit
        )
