"""Checked drafts through each interface, against a small local LLM that writes one unchecked reply.

python -m benchmarks.desk DATA [--articles 20]

The articles and posts are a seeded sample of DATA/politifact-posts. Each row takes articles that this process
has not met, unless it says otherwise.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from bot import pipeline
from bot.articles import add_pasted
from bot.config.settings import Settings
from bot.daemon.schedule import run_once
from bot.demo import examples
from bot.desk import Desk, open_desk
from bot.given import article_given
from bot.members import add_member, one_time_link
from bot.platforms import length
from bot.web import create_app
from bot.workflow import drafting, opening
from model.pretrained import load_all
from tests.fakes.mastodon import FakeMastodon

PEER = "HuggingFaceTB/SmolLM2-360M-Instruct"
COMMAND = str(Path(sys.executable).with_name("factreply"))


@dataclass(frozen=True)
class Item:
    article: dict[str, Any]
    posts: list[str]


def sample(data: Path, seed: int = 8) -> list[Item]:
    """The articles that have at least two posts, shuffled."""
    folder, posts = data / "politifact-posts", {}
    for line in (folder / "posts.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        posts.setdefault(row["article"], []).append(row["post"])
    articles = map(json.loads, (folder / "articles.jsonl").read_text("utf-8").splitlines())
    items = [
        Item(one, texts)
        for one in articles
        if len(texts := list(dict.fromkeys(posts.get(one["url"], ())))) > 1
    ]
    random.Random(seed).shuffle(items)
    return items


def timed(calls: Iterable[Callable[[], object]]) -> list[float]:
    seconds = []
    for call in calls:
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return seconds


def peer_seconds(items: list[Item]) -> list[float]:
    """The peer in the faster of float32 and bfloat16, writing 50 tokens from each article's conclusion."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(PEER)

    def write(model: Any, item: Item) -> None:
        conclusion = " ".join(item.article["text"].split()[-150:])
        request = f"Post: {item.posts[0]}\nFact-check: {conclusion}\nWrite a short, polite reply to the post."
        prompt = tokenizer.apply_chat_template(
            [{"role": "user", "content": request}],
            add_generation_prompt=True,
            return_tensors="pt",
            return_dict=True,
        )
        model.generate(**prompt, min_new_tokens=50, max_new_tokens=50, do_sample=False)

    runs = []
    for dtype in (torch.float32, torch.bfloat16):
        model = AutoModelForCausalLM.from_pretrained(PEER, dtype=dtype)
        runs.append(timed(partial(write, model, item) for item in items)[1:])
    return min(runs, key=statistics.median)


def rows(
    desk: Desk, server: FakeMastodon, items: list[Item], count: int
) -> Iterator[tuple[str, list[float]]]:
    def draft(post: str, article: dict[str, Any]) -> None:
        request = pipeline.Request(post=post, article=article_given(desk, article, post))
        assert pipeline.draft(desk, request, partial(length.fits, "x"))

    def take(size: int) -> list[Item]:
        taken = [items.pop() for _ in range(size)]
        for item in taken:
            add_pasted(desk, actor="ada", **item.article)
        return taken

    for item in take(2):  # Loads what each model reads on first use.
        draft(item.posts[0], item.article)
    first = take(count)
    yield (
        "three checked drafts, new article",
        timed(partial(draft, one.posts[0], one.article) for one in first),
    )
    yield "the same, article seen before", timed(partial(draft, one.posts[1], one.article) for one in first)
    made_up = examples()
    short = [
        (post["text"], article) for post, article in zip(made_up["posts"], made_up["articles"], strict=False)
    ]
    yield (
        "new article of 150 words",
        timed(partial(draft, post, one | {"published": None}) for post, one in short),
    )
    texts = [" ".join(item.article["text"] for item in items[start : start + 8]) for start in range(0, 40, 8)]
    long = [
        replace(item, article=item.article | {"text": text})
        for item, text in zip(take(5), texts, strict=True)
    ]
    yield "new article of about 8,000 words", timed(partial(draft, one.posts[0], one.article) for one in long)

    ids = [opening.add(desk, item.posts[0], item.article["url"], actor="ada").id for item in first]
    for case_id in ids:
        drafting.advance(desk, case_id)
    edits = [
        f"Not quite. Officials say the records show something else. {item.article['url']}" for item in first
    ]
    yield (
        "recheck after an edit",
        timed(partial(drafting.edit, desk, *pair, actor="ada") for pair in zip(ids, edits, strict=True)),
    )

    page = create_app(desk).test_client()
    page.get(one_time_link(desk, add_member(desk, "ada"), "signin").removeprefix(desk.settings.web.url))
    token = re.search(r'name="csrf_token" value="([^"]+)"', page.get("/new").text)
    assert token

    def paste(item: Item) -> None:
        form = {"csrf_token": token[1], "post": item.posts[0], "article": item.article["url"]}
        address = page.post("/new", data=form).location
        drafting.advance(desk, *drafting.pending(desk, 1))
        assert "Approve" in page.get(address).text

    yield "page: paste, draft, show the case", timed(partial(paste, item) for item in take(count // 2))

    def converse(item: Item) -> None:
        before = len(server.sent)
        server.dm("ada", f"link {server.post('sam', item.posts[0]).url} {item.article['url']}")
        run_once(desk)
        assert any("Draft 1" in status.text for status in server.sent[before:])

    run_once(desk)
    yield (
        "DM: one daemon round from link to answer",
        timed(partial(converse, item) for item in take(count // 2)),
    )

    def command(*arguments: str) -> list[float]:
        environment = os.environ | {"FACTREPLY_HOME": str(desk.home)}
        run = partial(subprocess.run, [COMMAND, *arguments], env=environment, check=True, capture_output=True)
        return timed([run] * 5)

    yield "factreply --help", command("--help")
    yield "factreply queue list", command("queue", "list")
    [item] = take(1)
    yield (
        "factreply draft, from a cold start",
        command("draft", "--post", item.posts[0], "--article", item.article["url"]),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--articles", type=int, default=20, help="timed in each row")
    arguments = parser.parse_args()
    items = sample(arguments.data)
    peer = statistics.median(peer_seconds(items[:4]))
    print(
        f"| | median | slowest | times the peer's speed |\n|---|---|---|---|\n| the peer | {peer:.2f} s | | 1 |"
    )
    load_all()
    with tempfile.TemporaryDirectory() as home, FakeMastodon() as server:
        desk = open_desk(Path(home), Settings(mastodon=server.settings))
        server.user("ada")
        add_member(desk, "ada", addresses={"mastodon": "ada"})
        for name, seconds in rows(desk, server, items, arguments.articles):
            median = statistics.median(seconds)
            print(f"| {name} | {median:.2f} s | {max(seconds):.2f} s | {peer / median:.1f} |", flush=True)


if __name__ == "__main__":
    main()
