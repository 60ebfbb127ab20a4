"""The daemon, the demo and the workers as real processes."""

import json
import os
import signal
import subprocess
import sys
import time
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import pytest
import requests

from bot.posting.send import post_due
from bot.workflow import decisions, opening
from storage import audit, cases
from storage.records import State
from tests.quick import POST, URL, look, staffed


def until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return result


@pytest.fixture
def start():
    children = []

    def run(*arguments, program=("-m", "tests.daemon.child"), **environment):
        children.append(
            subprocess.Popen(
                [sys.executable, *program, *arguments],
                cwd=Path(__file__).parents[2],
                env=os.environ | {"FACTREPLY_WEB__PORT": "0"} | environment,
                stdout=subprocess.PIPE,
                text=True,
            )
        )
        return children[-1]

    yield run
    for child in children:
        child.kill()
        child.communicate()


def connected(mastodon):
    values = mastodon.settings | {"poll_seconds": "1"}
    return {f"FACTREPLY_MASTODON__{key.upper()}": value for key, value in values.items()}


@pytest.fixture
def clock():
    return lambda: datetime.now(UTC)


def test_two_daemons_post_once_and_stop_cleanly(desk, mastodon, start):
    staffed(desk)
    settings = connected(mastodon) | {"FACTREPLY_POSTING__UNDO_SECONDS": "0"}
    daemons = [start("run", "--json", **settings) for _ in range(2)]
    for daemon in daemons:
        assert requests.get(json.loads(daemon.stdout.readline())["url"] + "/healthz", timeout=30).ok
    mention = mastodon.post("sam", f"@factbot {POST}")
    mastodon.dm("ben", f"link {mention.url} {URL}")
    until(lambda: "approve 1" in "".join(mastodon.dms_to("ben")))
    time.sleep(1)  # A member reads before answering.
    mastodon.dm("ben", "approve 1")
    until(lambda: look(desk, 1).case.state == "posted")
    for daemon in daemons:
        daemon.send_signal(signal.SIGTERM)
    assert [daemon.wait(60) for daemon in daemons] == [0, 0]
    assert len(mastodon.replies_to(mention)) == 1
    assert sum("Draft 1" in message for message in mastodon.dms_to("ben")) == 1


def test_stuck_model_work_does_not_delay_polling(desk, mastodon, start, tmp_path):
    opening.add(staffed(desk), POST, URL, actor="ada")
    start("run", HANG_MARK=str(tmp_path / "hanging"), **connected(mastodon))
    until((tmp_path / "hanging").exists)
    mastodon.post("sam", "@factbot a later post")

    def count():
        with desk.store.read() as db:
            return sum(cases.count_by_state(db).values())

    assert until(lambda: count() == 2)


def test_the_demo_ends_with_a_working_queue_page_and_leaves_the_home_alone(start, home):
    demo = start("demo", program=("-c", "from bot.cli.main import main; main()"))
    link = next(line.strip() for line in demo.stdout if line.startswith("http"))
    page = requests.Session().get(link, timeout=60)
    assert page.ok and "Port Sorrel" in page.text and "Westmarch" in page.text
    demo.send_signal(signal.SIGINT)
    assert demo.wait(120) == 0 and not home.exists()


def test_three_workers_one_killed_mid_job_draft_and_post_300_cases_once(
    make_desk, postgresql_url, mastodon, start, tmp_path
):
    mastodon.spec, mastodon.honours_keys = None, False
    posting = {"undo_seconds": 0, "per_hour": 300}
    desk = staffed(make_desk(database={"url": postgresql_url}, mastodon=mastodon.settings, posting=posting))
    statuses = [mastodon.post(f"person{number}", f"@factbot {POST}") for number in range(300)]
    ids = [opening.add(desk, status.url, URL, actor="ada").id for status in statuses]

    doomed = start("worker", FACTREPLY_DATABASE__URL=postgresql_url, HANG_MARK=str(tmp_path / "hanging"))
    until((tmp_path / "hanging").exists)
    others = [start("worker", FACTREPLY_DATABASE__URL=postgresql_url) for _ in range(2)]
    doomed.kill()

    def all_drafted():
        with desk.store.read() as db:
            return cases.count_by_state(db) == {State.REVIEW: 300}

    until(all_drafted)
    for worker in others:
        worker.terminate()
    assert [worker.wait(60) for worker in others] == [0, 0]
    for case_id in ids:
        decisions.approve(desk, case_id, None, actor="ada", revision=None)
    post_due(desk)
    with desk.store.read() as db:
        assert Counter(entry.case_id for entry in audit.entries(db) if entry.action == "draft") == Counter(
            ids
        )
    assert [len(mastodon.replies_to(status)) for status in statuses] == [1] * 300
