"""Write the drafts' evaluation sample for grading, and time it.

The cases in `draft_cases.jsonl` name test articles of the public data by key, so that no publisher's text is kept
here. Each has a model-written post or the number of a real one, and the model-labelled grades of the drafts that
were current when it was graded. Without DATA, the demo's posts and articles are used.
"""

import argparse
import json
import statistics
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bot import demo, pipeline
from bot.config.settings import Settings
from bot.desk import open_desk
from bot.platforms.length import fits
from model.drafting import write_drafts
from model.drafting.corpus import entries
from model.fcrg.phrases import stated_verdicts
from model.ratings import verdict_of
from model.records import FactCheck
from model.tables import read_rows
from model.text import sentences

CASES = Path(__file__).with_name("draft_cases.jsonl")
Case = tuple[dict[str, Any], pipeline.Request]


def held_out(data: Path) -> Iterator[Case]:
    by_key = {entry.key: entry for entry in entries(data) if entry.split == "test"}
    real = defaultdict(list)
    for row in read_rows(data / "politifact-posts" / "posts.jsonl", ("post", "article")):
        real[row.cells["article"]].append(row.cells["post"])
    for case in map(json.loads, CASES.read_text("utf-8").splitlines()):
        entry = by_key[case["key"]]
        # Full Fact's pages give the journalist's conclusion as their rating; an archive may lack it.
        article = entry.article
        if case.get("conclusion"):
            article = replace(article, rating=entry.answers[0], verdict=verdict_of(entry.answers[0]))
        post = real[article.url][case["real_post"]] if "real_post" in case else case["post"]
        yield case, pipeline.Request(post=post, article=article, asked=case.get("asked", False))


def made_up() -> Iterator[Case]:
    examples = demo.examples()
    articles = {
        row["url"]: FactCheck(**row, verdict=verdict_of(row.get("rating", "")))
        for row in examples["articles"]
    }
    for post in examples["posts"]:
        if post.get("article") in articles:
            yield {}, pipeline.Request(post=post["text"], article=articles[post["article"]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", metavar="DATA", type=Path, nargs="?")
    parser.add_argument(
        "--out", type=Path, help="write each case with its checked drafts here, as JSON Lines"
    )
    parser.add_argument("--limit", type=int, default=20, help="the number of cases; 0 for all")
    options = parser.parse_args()
    cases = list(islice(held_out(options.data) if options.data else made_up(), options.limit or None))
    on_x, rows = partial(fits, "x"), []
    seconds: dict[str, list[float]] = defaultdict(list)
    with TemporaryDirectory() as home:
        desk = open_desk(Path(home), Settings())
        warm = cases[0][1]
        pipeline.draft(desk, replace(warm, article=replace(warm.article, url="https://example.org/")), on_x)
        for case, request in cases:
            for name in ("drafts for a new article", "drafts for an article seen before"):
                start = time.perf_counter()
                write_drafts(request.post or "", request.article, fits=on_x, asked=request.asked)
                seconds[name].append(time.perf_counter() - start)
            drafts = [
                {"text": item.draft.text, "bare": item.draft.bare, "status": item.check.status}
                | {"findings": [finding.message for finding in item.check.findings]}
                for item in pipeline.draft(desk, request, on_x)
            ]
            article = {
                name: getattr(request.article, name)
                for name in ("url", "title", "claim", "rating", "verdict")
            }
            rows.append(case | {"post": request.post, "article": article, "drafts": drafts})
        desk.store.close()
    if options.out:
        options.out.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
    report(rows, seconds)


def report(rows: list[dict[str, Any]], seconds: dict[str, list[float]]) -> None:
    every = [(draft["text"], row["article"]["url"]) for row in rows for draft in row["drafts"]]
    firsts = [row["drafts"][0] for row in rows]
    shares = {
        "drafts that fit X and carry the link once": [
            fits("x", text) and text.count(url) == 1 for text, url in every
        ],
        "first drafts with a reason": [not draft["bare"] for draft in firsts],
        "first drafts with FCRG's lead": [
            stated_verdicts(sentences(d["text"])[0]) is not None for d in firsts
        ],
        "first drafts checked as supported": [draft["status"] == "supported" for draft in firsts],
    }
    for name, values in shares.items():
        print(f"{name}: {sum(values)} of {len(values)}")
    for name, times in seconds.items():
        print(f"{name}: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s")


if __name__ == "__main__":
    main()
