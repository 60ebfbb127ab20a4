"""How fast an archive is imported and searched and, given the public data, how well articles are read.

python -m benchmarks.intake [--articles 14000] [--words 500] [--data DATA]
"""

import argparse
import csv
import itertools
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from bot.desk import open_desk
from bot.sources.pages import read_saved
from bot.sources.stated import stated_claims
from model.ratings import verdict_of
from model.records import Verdict
from storage import search

OFF_SCALE = re.compile(
    r"\d+$|promise|compromise|in the works|stalled|not yet rated|(?:half|full) fl[io]p", re.I
)
"""Ratings of something else than a claim's truth, and one publisher's bare numbers."""


def write_archive(path: Path, count: int, words: int) -> list[str]:
    """Made-up articles whose words follow Zipf's law, as English does. Gives their claims."""
    rng = random.Random(0)
    syllables = [c + v for c in "bdfgklmnprstvz" for v in "aiou"]
    vocabulary = list({"".join(rng.choices(syllables, k=rng.randint(2, 4))): 0 for _ in range(100_000)})
    weights = list(itertools.accumulate(1 / rank for rank in range(1, len(vocabulary) + 1)))

    def sentence(length: int) -> str:
        return " ".join(rng.choices(vocabulary, cum_weights=weights, k=length)).capitalize() + "."

    paragraphs = [sentence(50) for _ in range(20_000)]
    claims = [sentence(18) for _ in range(count)]
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["URL", "Title", "Claim", "Rating", "Date", "Text"])
        for number, claim in enumerate(claims):
            day = f"{rng.randint(1, 28)} March {rng.randint(2005, 2025)}"
            text = "\n".join(rng.choices(paragraphs, k=words // 50))
            rating = rng.choice(["False", "Mostly True", "Pants on Fire"])
            table.writerow([f"https://checks.example/story-{number}/", sentence(9), claim, rating, day, text])
    return claims


def factreply(home: Path, *arguments: str) -> tuple[float, str]:
    """The real command in a new process, start-up included: its seconds and its output."""
    command = [sys.executable, "-c", "from bot.cli.main import main; main()", "articles", *arguments]
    started = time.perf_counter()
    done = subprocess.run(
        command, env=os.environ | {"FACTREPLY_HOME": str(home)}, check=True, capture_output=True, text=True
    )
    return time.perf_counter() - started, done.stdout


def speed(count: int, words: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        home, archive = Path(folder), Path(folder) / "archive.csv"
        claims = write_archive(archive, count, words)
        print(f"{count:,} articles of {words} words, {archive.stat().st_size / 2**20:.0f} MB")
        seconds, report = factreply(home, "import", str(archive))
        searching, found = factreply(home, "search", claims[-1], "--json")
        if json.loads(found.splitlines()[0])["claim"] != claims[-1]:
            raise SystemExit("The last article wasn't found by its words.")
        print(
            f"Imported in {seconds:.1f} s, and the last one found in {searching:.1f} s more: {report.strip()}"
        )
        print(f"Imported again in {factreply(home, 'import', str(archive))[0]:.1f} s")
        rng, desk = random.Random(1), open_desk(home)
        for function, length in ((search.search_claims, 16), (search.search_articles, 3)):
            times = []
            for claim in rng.choices(claims, k=100):
                query, started = " ".join(rng.sample(claim.split(), length)), time.perf_counter()
                with desk.store.read() as db:
                    function(db, query, limit=50)
                times.append(1000 * (time.perf_counter() - started))
            p95 = statistics.quantiles(times, n=20)[-1]
            print(
                f"{function.__name__}, {length} words: median {statistics.median(times):.0f} ms, p95 {p95:.0f} ms"
            )
        desk.store.close()


def pages(data: Path) -> None:
    read, marked, overlaps = Counter[bool](), Counter[bool](), []
    for path in sorted((data / "pages").glob("*.html")):
        page = read_saved(path)
        read[bool(page.title and page.text)] += 1
        if b"ClaimReview" in path.read_bytes():
            marked[bool(page.claims and page.claims[0].text and page.claims[0].rating)] += 1
        if (body := path.with_suffix(".body.txt")).exists():
            right, found = (Counter(re.findall(r"\w+", text)) for text in (body.read_text(), page.text))
            overlaps.append(2 * (right & found).total() / (right.total() + found.total()))
    print(f"Pages with title and text: {read[True]} of {read.total()}")
    print(f"Pages with ClaimReview that give claim and rating: {marked[True]} of {marked.total()}")
    print(f"Word F1 of the text on {len(overlaps)} pages: {statistics.mean(overlaps):.3f}")
    closings = Counter[str]()
    for line in (data / "politifact-posts" / "articles.jsonl").read_text().splitlines():
        article = json.loads(line)
        stated = [claim.rating for claim in stated_claims(article["text"]) if claim.rating]
        agrees = stated and verdict_of(stated[0]) == verdict_of(article["rating"])
        closings["right" if agrees else "wrong" if stated else "unrated"] += 1
    print(f"Ratings read from PolitiFact's text alone: {dict(closings)}")


def ratings(data: Path) -> None:
    mapped = Counter[bool]()
    with (data / "ratings" / "multifc_labels.csv").open() as file:
        for row in csv.DictReader(file):
            if not OFF_SCALE.match(row["rating"].strip()):
                mapped[verdict_of(row["rating"]) is not Verdict.UNRATED] += int(row["count"])
    print(f"MultiFC rows mapped: {mapped[True] / mapped.total():.1%} of {mapped.total():,}")
    folder, sides = data / "ratings" / "xfact", Counter[str]()
    classes = (line.split("\t") for line in (folder / "master_mapping.tsv").read_text().splitlines())
    gold = {label: name for name, labels in classes for label in labels.split("|")}
    for path in folder.glob("*.txt"):
        for rating, _, label in (line.rpartition("\t") for line in path.read_text().splitlines()):
            side = gold.get(label.strip(), "").removeprefix("mostly ")
            if rating and side in ("true", "false"):
                ours = verdict_of(rating).side
                sides["same" if ours == side else "neither" if ours == "unsure" else "opposite"] += 1
    print(f"Our side for the ratings that X-Fact calls (mostly) true or false: {dict(sides)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=14_000, help="0 skips the speed test")
    parser.add_argument("--words", type=int, default=500, help="of each article's text")
    parser.add_argument("--data", type=Path, help="the folder of public data sets")
    options = parser.parse_args()
    if options.data:
        pages(options.data)
        ratings(options.data)
    if options.articles:
        speed(options.articles, options.words)


if __name__ == "__main__":
    main()
