"""Posting exactly once under faults, through the real client libraries and the fake platforms.

python -m benchmarks.faults [--cases 500] [--seed 1]

Two worker processes poll, approve and post at once, racing each other, and are killed with SIGKILL at random
moments. The servers limit, fail and drop answers, and ignore idempotency keys. The seed fixes the cases and the
stream of faults; where each fault lands also depends on the operating system's timing. No model is loaded.
"""

import argparse
import multiprocessing
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

from bot.config.settings import Settings
from bot.desk import Desk, open_desk
from bot.errors import UserError
from bot.members import add_member
from bot.polling import poll
from bot.posting.send import post_due
from bot.posting.settle import settle_unknown
from bot.workflow import decisions
from bot.workflow.view import views
from storage import audit, cases
from storage.records import State
from tests.fakes.drafting import DRAFT, give_drafts
from tests.fakes.mastodon import FakeMastodon
from tests.fakes.x import FakeX

MEMBERS = ("Mira", "Noor")
IGNORED, WITHDRAWN, APPROVED = "never approve", "approve and withdraw", "approve"
"""What the members do with a mention. It ends with these words."""
READ_FAULTS = {None: 94, 429: 2, 500: 1, 503: 1, "lost": 1, "garbled": 1}
WRITE_FAULTS = {None: 60, 429: 6, 500: 4, "lost": 4, "dropped": 10, "late 502": 6, "garbled": 4, "kill": 6}
TICK_SECONDS = 0.1
"""In each tick, a minute passes on the shared clock."""
STALLED_TICKS = 1200


def _time(clock: Any) -> datetime:
    return datetime.fromtimestamp(clock.value, UTC)


def _decide(desk: Desk, member: str, rng: random.Random) -> None:
    """Act as a hasty member: approve what the other may be approving, and call doubtful replies unsent."""
    with desk.store.read() as db:
        waiting = views(db, cases.in_states(db, [State.OPEN, State.REVIEW, State.UNKNOWN]))
    for seen in waiting:
        case, plan = seen.case, seen.target.text.rpartition(": ")[2]
        with suppress(UserError):
            if case.state == State.OPEN:
                give_drafts(desk, case.id, *(f"{DRAFT} ({case.id}.{number})" for number in (1, 2)))
            elif case.state == State.UNKNOWN:
                decisions.undo(desk, case.id, actor=member)
            elif plan != IGNORED:
                decisions.approve(desk, case.id, rng.choice((1, 2)), actor=member, revision=case.revision)
            if case.state == State.REVIEW and plan != APPROVED and not case.first_attempt_at:
                decisions.reject(desk, case.id, actor=member)


def _work(home: Path, tables: dict[str, Any], clock: Any, member: str, seed: int) -> None:
    desk, rng = open_desk(home, Settings(**tables)), random.Random(seed)
    desk.now = partial(_time, clock)
    steps = [partial(poll, desk, "mastodon"), partial(poll, desk, "x"), partial(_decide, desk, member, rng)]
    steps += [partial(settle_unknown, desk), partial(post_due, desk)]
    while multiprocessing.parent_process().is_alive():
        for step in rng.sample(steps, len(steps)):
            with suppress(UserError):
                step()
        time.sleep(TICK_SECONDS)


class Workers:
    def __init__(self, home: Path, tables: dict[str, Any], clock: Any, context: Any) -> None:
        self._arguments, self._context = (home, tables, clock), context
        self._running: dict[str, Any] = {}
        self.started = 0

    def revive(self) -> None:
        for member in MEMBERS:
            worker = self._running.get(member)
            if worker and worker.exitcode not in (None, -9):
                raise RuntimeError(f"A worker crashed by itself, with status {worker.exitcode}.")
            if worker is None or worker.exitcode is not None:
                self.started += 1
                worker = self._context.Process(target=_work, args=(*self._arguments, member, self.started))
                worker.start()
                self._running[member] = worker

    def kill(self, *members: str) -> None:
        for member in members:
            self._running[member].kill()

    def stop(self) -> None:
        for worker in self._running.values():
            worker.kill()
            worker.join()


def _judge(desk: Desk, servers: dict[str, Any], asked: list[tuple[str, Any, Any]]) -> dict[str, int]:
    """Compare what the servers hold with what was asked and approved."""
    with desk.store.read() as db:
        stored = {seen.target.platform_id: seen for seen in views(db, cases.in_states(db, list(State)))}
        entries = list(audit.entries(db))
    approvals = {f"({e.case_id}.{e.detail.split()[1][0]})" for e in entries if e.action == "approve"}
    counts = dict.fromkeys(("duplicates", "lost mentions", "unapproved posts", "misrecorded", "posted"), 0)
    for name, mention, subject in asked:
        seen, sent = stored.get(mention.id), servers[name].replies_to(mention)
        counts["posted"] += len(sent)
        counts["duplicates"] += len(sent[1:])
        if seen is None:
            counts["lost mentions"] += 1
            continue
        withheld = seen.case.state == State.REJECTED and not seen.case.first_attempt_at
        counts["unapproved posts"] += sum(withheld or post.text.split()[-1] not in approvals for post in sent)
        recorded = [seen.reply.posted_id] if seen.case.state == State.POSTED else []
        wrong_subject = seen.subject.platform_id != subject.id and not seen.case.warnings
        counts["misrecorded"] += recorded != [post.id for post in sent] or wrong_subject
    counts["unapproved posts"] += sum(len(server.sent) for server in servers.values()) - counts["posted"]
    steps = Counter(entry.action for entry in entries)
    return counts | {step: steps[step] for step in ("found", "no answer", "lease ran out", "undo")}


def run(home: Path, total: int, seed: int, database_url: str = "") -> dict[str, int]:
    context = multiprocessing.get_context("forkserver")
    adapters = ["bot.platforms.mastodon.adapter", "bot.platforms.x.adapter"]
    context.set_forkserver_preload([*adapters, "bot.polling", "bot.posting.send", "tests.fakes.drafting"])
    clock, rng, injected = context.RawValue("d", time.time()), random.Random(seed), Counter()
    now = partial(_time, clock)
    with FakeMastodon(clock=now) as mastodon, FakeX(clock=now) as x:
        servers = {"mastodon": mastodon, "x": x}
        tables = {name: server.settings for name, server in servers.items()}
        tables["posting"] = dict.fromkeys(("per_hour", "per_thread", "per_person"), total)
        tables["database"] = {"url": database_url}
        desk = open_desk(home, Settings(**tables))
        for member in MEMBERS:
            add_member(desk, member)
        for name in servers:
            poll(desk, name)
        workers = Workers(home, tables, clock, context)

        def chaos(faults: random.Random, call: Any) -> Any:
            odds = WRITE_FAULTS if call.route.startswith("POST") else READ_FAULTS
            [fault] = faults.choices(list(odds), list(odds.values()))
            injected[fault] += 1
            if fault == "kill":  # The server goes on to accept the post, with nobody left to hear of it.
                workers.kill(*MEMBERS)
            return None if fault == "kill" else fault

        mastodon.honours_keys = False
        for name, server in servers.items():
            server.chaos = partial(chaos, random.Random(f"{seed} {name}"))
        asked, finished, idle = [], 0, 0
        try:
            while finished < total and idle < STALLED_TICKS:
                workers.revive()
                while len(asked) < min(total, finished + 40):
                    asked.append(_ask(servers, len(asked), random.Random(f"{seed} {len(asked)}")))
                time.sleep(TICK_SECONDS * rng.uniform(0.5, 1.5))
                clock.value += 60
                if rng.random() < 0.04:
                    workers.kill(rng.choice(MEMBERS))
                with desk.store.read() as db:
                    states = cases.count_by_state(db)
                done = states.get(State.POSTED, 0) + states.get(State.REJECTED, 0)
                finished, idle = done, idle + 1 if done == finished else 0
        finally:
            workers.stop()
        result = {"cases": total, "unfinished": total - finished, **_judge(desk, servers, asked)}
        desk.store.close()
    return result | {
        "kills": workers.started - len(MEMBERS),
        "answers dropped after accepting": injected["dropped"],
        "429s": injected[429],
        "5xxs": injected[500] + injected[503] + injected["late 502"],
    }


def _ask(servers: dict[str, Any], number: int, rng: random.Random) -> tuple[str, Any, Any]:
    name = rng.choice(list(servers))
    [plan] = rng.choices((APPROVED, WITHDRAWN, IGNORED), (85, 5, 10))
    above = servers[name].post("ada", f"Rumour {number}") if rng.random() < 0.5 else None
    mention = servers[name].post(f"user{number % 97}", f"@factbot {number}: {plan}", reply_to=above)
    return name, mention, above or mention


MUST_BE_ZERO = ("duplicates", "lost mentions", "unapproved posts", "misrecorded", "unfinished")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cases", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--database-url", default="", help="an empty PostgreSQL database, in place of SQLite")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        result = run(Path(folder), options.cases, options.seed, options.database_url)
    for name, count in result.items():
        print(f"{count:6} {name}")
    sys.exit(any(result[name] for name in MUST_BE_ZERO))


if __name__ == "__main__":
    main()
