"""The time of a match at two store sizes, and the rate at which stream posts are filtered and stored.

Claims and posts are drawn word by word from the shipped word counts. Stored vectors are random, since embedding
140,000 claims takes a quarter of an hour; the exact search costs the same whatever they hold. Each post goes
through the real encoders, full-text index and reranker.
"""

import argparse
import json
import random
import time
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from bot.config.settings import Settings
from bot.desk import Desk, open_desk
from bot.matching import match_post
from bot.platforms.protocol import Page
from bot.streams.poll import store_page
from model.matching.encoding import embed_claims, encoders
from model.matching.overlap import WORD_COUNTS
from model.matching.vectors import pack
from storage import articles, embeddings
from storage.records import Post

CHANCE = random.Random(0)
COUNTS = json.loads(WORD_COUNTS.read_text("utf-8"))["counts"]
WORDS, WEIGHTS = list(COUNTS), list(accumulate(COUNTS.values()))


def sentence(length: int) -> str:
    words = CHANCE.choices(WORDS, cum_weights=WEIGHTS, k=length)
    return " ".join(f"the {word}" if n % 4 == 3 else word for n, word in enumerate(words)).capitalize() + "."


def grow(desk: Desk, start: int, end: int) -> list[str]:
    """Add articles with no vectors, and give their claims."""
    claims = {number: sentence(11) for number in range(start, end)}
    with desk.store.write() as db:
        for first in range(start, end, 5000):
            rows = range(first, min(end, first + 5000))
            added = [{"identity": f"https://checks.example/claim-{n}", "title": sentence(5)} for n in rows]
            values = [row | {"url": row["identity"], "added_at": desk.now()} for row in added]
            db.execute(articles.articles.insert().returning(articles.articles.c.id), values)
            rated = [
                {"article_id": n + 1, "position": 1, "text": claims[n], "verdict": "false"} for n in rows
            ]
            db.execute(articles.claims.insert().returning(articles.claims.c.id), rated)
    return list(claims.values())


def give_random_vectors(desk: Desk) -> None:
    width, chance, after = embed_claims([("A claim.", "")]).shape[1], np.random.default_rng(0), 0
    with desk.store.write() as db:
        while sources := embeddings.pending(db, encoders(), after=after, limit=5000):
            vectors = chance.standard_normal((len(sources), width), np.float32) * (2 / width) ** 0.5
            embeddings.put(db, encoders(), sources, [pack(vector) for vector in vectors])
            after = sources[-1].claim_id


def time_matches(desk: Desk, claims: list[str], count: int, name: str) -> None:
    times = []
    for claim in CHANCE.choices(claims, k=count + 1):
        post = f"{claim} {sentence(CHANCE.randint(3, 25))}"
        started = time.perf_counter()
        match_post(desk, post)
        times.append(1000 * (time.perf_counter() - started))
    median, high = np.percentile(times[1:], [50, 95])
    print(f"match, {name}: median {median:.0f} ms, p95 {high:.0f} ms (the first took {times[0]:.0f} ms)")


def pages(count: int, watched_share: float) -> Iterator[Page]:
    """Timeline pages of Mastodon's size, in which every post has a link."""

    def post(number: int) -> Post:
        site = "checks.example" if CHANCE.random() < watched_share else "news.example"
        link = f"https://www.{site}/claim-{CHANCE.randrange(14_000)}?utm_source=social"
        return Post(
            platform="mastodon", platform_id=f"{watched_share}-{number}", text=sentence(25), links=(link,)
        )

    for start in range(0, count, 40):
        yield Page(posts=tuple(post(number) for number in range(start, start + 40)), cursor=str(start))


def time_streams(desk: Desk, watched_share: float, count: int = 6000) -> None:
    prepared = list(pages(count, watched_share))
    started = time.perf_counter()
    kept = sum(store_page(desk, "benchmark", page) for page in prepared)
    rate = count / (time.perf_counter() - started)
    print(f"streams, {kept:,} of {count:,} posts kept: {rate:,.0f} posts a second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[14_000, 140_000])
    parser.add_argument("--posts", type=int, default=60, help="matches timed at each size")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        settings = Settings.model_validate({"streams": {"fact_check_domains": ["checks.example"]}})
        desk, claims = open_desk(Path(folder), settings), list[str]()
        for size in sorted(options.sizes):
            first = not claims
            claims += grow(desk, len(claims), size)
            if first:
                time_matches(desk, claims, options.posts // 3, f"{size:,} articles not yet embedded")
            give_random_vectors(desk)
            time_matches(desk, claims, options.posts, f"{size:,} articles")
        for share in (0.1, 1.0):
            time_streams(desk, share)


if __name__ == "__main__":
    main()
