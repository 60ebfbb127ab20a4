"""The daemon's memory as it drafts case after case.

python -m benchmarks.memory DATA [--cases 5000]

A real `factreply run` works through the posts of DATA/politifact-posts, each made distinct, with their
articles. Linux only: it reads the daemon's resident set from /proc.
"""

import argparse
import itertools
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.desk import COMMAND, sample
from bot.articles import add_pasted
from bot.config.settings import Settings
from bot.desk import open_desk
from bot.workflow import opening
from storage import cases
from storage.records import State


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--cases", type=int, default=5000)
    arguments = parser.parse_args()
    items = sample(arguments.data)
    with tempfile.TemporaryDirectory() as home:
        desk = open_desk(Path(home), Settings())
        claims = [add_pasted(desk, actor="", **item.article).claims[0].id for item in items]
        pairs = [(post, claim) for item, claim in zip(items, claims, strict=True) for post in item.posts]
        for number, (post, claim) in zip(range(arguments.cases), itertools.cycle(pairs)):
            case = opening.add_post(desk, post + "!" * (number // len(pairs)), actor="")
            opening.link_claim(desk, case.id, claim, actor="")
        environment = os.environ | {"FACTREPLY_HOME": home, "FACTREPLY_WEB__PORT": "0"}
        with subprocess.Popen([COMMAND, "run"], env=environment, stdout=subprocess.DEVNULL) as daemon:
            try:
                print("| cases drafted | resident memory |\n|---|---|")
                step, shown, waiting = arguments.cases // 10, 0, 1
                while waiting and daemon.poll() is None:
                    time.sleep(1)
                    with desk.store.read() as db:
                        done = cases.count_by_state(db).get(State.REVIEW, 0)
                        waiting = sum(
                            not case.failures for case in cases.in_states(db, [State.LINKED], limit=100)
                        )
                    if done // step > shown or not waiting:
                        shown = done // step
                        [kilobytes] = re.findall(
                            r"VmRSS:\s+(\d+)", Path(f"/proc/{daemon.pid}/status").read_text()
                        )
                        print(f"| {done:,} | {int(kilobytes) / 2**20:.2f} GB |", flush=True)
            finally:
                daemon.terminate()


if __name__ == "__main__":
    main()
