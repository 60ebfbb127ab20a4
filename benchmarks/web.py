"""How fast the queue and a case are served from a full store, while the real models draft.

python -m benchmarks.web [--cases 100000] [--waiting 2000] [--home FOLDER]

As in `factreply run`, the server and the drafting share one process. The requests come over HTTP from another.
"""

import argparse
import itertools
import multiprocessing
import random
import re
import statistics
import tempfile
import threading
import time
from collections import defaultdict
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests

from bot import demo
from bot.articles import add_pasted
from bot.articles.saving import save_pages
from bot.config.settings import Settings
from bot.desk import Desk, open_desk
from bot.members import add_member, one_time_link
from bot.sources.page import Page, Rated
from bot.web.server import make_server
from bot.workflow import drafting, opening
from storage import cases
from storage.records import State
from storage.tables import all_tables
from tests.web import seed

ARTICLES, CHUNK, TARGET_MS = 2_000, 5_000, 100
WAITING = {State.REVIEW: 70, State.OPEN: 28, State.HAND_POST: 2}
CLOSED = {State.POSTED: 60, State.REJECTED: 20, State.EXPIRED: 20}


def fill(desk: Desk, total: int, waiting: int) -> None:
    """A desk that gets 200 cases a day, each with three checked drafts and its history. Half the newest wait."""
    rng, made_up, tables = random.Random(1), demo.examples(), all_tables().tables
    pages = [
        Page(
            url=f"{row['url']}/{number}",
            title=row["title"],
            text=row["text"],
            claims=(Rated(text=row["claim"], rating=row.get("rating", "")),),
        )
        for number, row in zip(range(ARTICLES), itertools.cycle(made_up["articles"]))
    ]
    with desk.store.write() as db:
        save_pages(db, desk, pages, "import")
    post, check = asdict(seed.status()), drafting.as_json(seed.check_of(seed.TEXTS[0]))
    undecided = set(rng.sample(range(max(total - 2 * waiting, 0) + 1, total + 1), min(waiting, total)))
    for start in range(1, total + 1, CHUNK):
        rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for key in range(start, min(start + CHUNK, total + 1)):
            mix = WAITING if key in undecided else CLOSED
            [state] = rng.choices(list(mix), list(mix.values()))
            at = desk.now() - timedelta(days=(total - key) / 200)
            words = f"{rng.choice(made_up['posts'])['text']} ({key})"
            own = {"platform_id": f"stored-{key}", "author_id": str(key), "text": words, "fetched_at": at}
            rows["posts"].append(post | own | {"id": key, "reach": int(rng.paretovariate(0.8)) % 10**6})
            rows["cases"].append(
                {
                    "id": key,
                    "state": state,
                    "source": "mention",
                    "platform": "mastodon",
                    "subject_id": key,
                    "target_id": key,
                    # A few claims get most of the cases.
                    "claim_id": None if state == State.OPEN else 1 + int(ARTICLES * rng.random() ** 3),
                    "idempotency_key": str(key),
                    "created_at": at,
                    "updated_at": at,
                }
            )
            rows["audit"] += [
                {"at": at, "case_id": key, "action": step} for step in ("open", "link", "draft")
            ]
            for number, text in enumerate(seed.TEXTS * (state != State.OPEN), 1):
                draft = {"id": 3 * key + number, "case_id": key, "number": number, "round": 1, "text": text}
                rows["drafts"].append(draft | {"origin": "fcrg", "bare": False, "created_at": at})
                rows["checks"].append(
                    {"draft_id": draft["id"], "status": "supported", "result": check, "created_at": at}
                )
            if state in (State.POSTED, State.HAND_POST):
                rows["replies"].append(
                    {"case_id": key, "draft_id": 3 * key + 1, "text": seed.TEXTS[0], "approved_by": "Ann"}
                    | {
                        "approved_at": at,
                        "send_after": at,
                        "posted_at": at if state == State.POSTED else None,
                    }
                    | dict.fromkeys(("subject_version", "target_version", "article_version"), 1)
                )
        with desk.store.write() as db:
            for name in ("posts", "cases", "audit", "drafts", "checks", "replies"):
                if rows[name]:
                    db.execute(tables[name].insert(), rows[name])


def keep_drafting(desk: Desk, stop: threading.Event, drafted: list[int], ready: threading.Event) -> None:
    """Draft for one new article after another, so that no cache gives the models a rest."""
    made_up = demo.examples()
    posts = {post.get("article"): post["text"] for post in made_up["posts"]}
    try:
        for row in itertools.cycle(row for row in made_up["articles"] if row["url"] in posts):
            mark = time.time_ns()
            text = re.sub(r"\.$", f" ({mark % 1000}).", row["text"], flags=re.MULTILINE)
            article = add_pasted(desk, actor="Ann", **row | {"url": f"{row['url']}-{mark}", "text": text})
            case = opening.add(desk, f"{posts[row['url']]} {mark}", article.url, actor="Ann")
            drafting.advance(desk, case.id)
            if seed.case_of(desk, case.id).state != State.REVIEW:
                raise RuntimeError(seed.case_of(desk, case.id).problem)
            drafted.append(case.id)
            ready.set()
            if stop.is_set():
                return
    finally:
        ready.set()


def timed(base: str, sign_in: str, addresses: dict[str, list[str]]) -> dict[str, list[float]]:
    """Milliseconds for each address but the first of each kind, which compiles the templates."""
    session, times = requests.Session(), defaultdict(list)
    session.trust_env = False
    session.get(base + sign_in).raise_for_status()
    for round_ in zip(*addresses.values(), strict=True):
        for kind, address in zip(addresses, round_, strict=True):
            start = time.perf_counter()
            answer = session.get(base + address, allow_redirects=False)
            times[kind].append(1000 * (time.perf_counter() - start))
            if answer.status_code != 200:
                raise RuntimeError(f"{address} answered {answer.status_code}")
    return {kind: values[1:] for kind, values in times.items()}


def measure(desk: Desk, count: int) -> None:
    link = urlsplit(one_time_link(desk, add_member(desk, "Ann"), "signin")).path
    with desk.store.read() as db:
        in_review = [case.id for case in cases.in_states(db, [State.REVIEW], limit=5_000)]
        stored = sum(cases.count_by_state(db).values())
    addresses = {
        "the queue": ["/"] * (count + 1),
        "a case in review": [f"/cases/{key}" for key in random.Random(1).choices(in_review, k=count + 1)],
    }
    server, stop, ready = make_server(desk), threading.Event(), threading.Event()
    drafted: list[int] = []
    drafter = threading.Thread(target=keep_drafting, args=(desk, stop, drafted, ready), daemon=True)
    threading.Thread(target=server.run, daemon=True).start()
    drafter.start()
    ready.wait()
    with multiprocessing.get_context("spawn").Pool(1) as client:
        client.apply(time.time)
        before = len(drafted)
        times = client.apply(timed, (f"http://127.0.0.1:{server.port}", link, addresses))
    if not drafter.is_alive():
        raise SystemExit("Drafting stopped, so the times would mean nothing.")
    print(f"{stored:,} cases stored; {len(drafted) - before} drafted during {count} requests of each kind")
    stop.set()
    drafter.join()
    server.close()
    for kind, values in times.items():
        p95 = statistics.quantiles(values, n=20)[-1]
        print(f"{kind}: median {statistics.median(values):.0f} ms, p95 {p95:.0f} ms (target {TARGET_MS} ms)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=100_000)
    parser.add_argument("--waiting", type=int, default=2_000, help="how many of the cases wait for a member")
    parser.add_argument("--requests", type=int, default=150, help="of each kind")
    parser.add_argument(
        "--home", type=Path, help="keep the store in this new folder, and use it again next time"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = options.home or Path(scratch)
        mark = home / "benchmark"
        if any(home.glob("*")) and not mark.exists():
            parser.error(f"{home} wasn't filled by this benchmark.")
        desk = open_desk(home, Settings.model_construct(web=Settings().web.model_copy(update={"port": 0})))
        if not mark.exists():
            fill(desk, options.cases, options.waiting)
            mark.touch()
        measure(desk, options.requests)


if __name__ == "__main__":
    main()
