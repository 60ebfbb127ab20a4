"""Options where scripts put them, and input and homes as they really go wrong."""

import json
import os
import subprocess
import sys
import unicodedata

import pytest
import typer

from bot import health, pipeline
from bot.cli.groups import app
from bot.desk import STORE_NAME
from bot.given import article_given
from bot.limits import checked_post
from bot.workflow import opening
from bot.workflow.drafting import DAEMON_LOCK
from tests.cli.test_commands import one_error, rows
from tests.fakes.fixtures import mastodon  # noqa: F401
from tests.quick import POST, URL, in_review, look, staffed
from tests.storage.test_schema import sqlite_only

pytestmark = pytest.mark.usefixtures("quick_models")


@pytest.mark.parametrize(
    "line",
    ["--json --as ben queue approve 1", "queue --as ben --json approve 1", "--as=ben queue approve 1 --json"],
)
def test_shared_options_may_stand_before_the_command(cli, desk, line):
    in_review(staffed(desk))
    [case] = rows(cli(*line.split())[1])
    assert case["reply"]["approved_by"] == "ben"


def test_every_command_takes_the_shared_options(cli):
    def lacking(group):
        for name in group.commands:
            command = group.get_command(None, name)
            if hasattr(command, "commands"):
                yield from lacking(command)
            elif not {"--json", "--as"} <= {flag for option in command.params for flag in option.opts}:
                yield name

    assert list(lacking(typer.main.get_command(app))) == []
    assert rows(cli("--as", "ada", "--json", "backup")[1])[0]["path"].endswith(".sqlite")


def test_a_command_without_a_json_result_leaves_standard_output_empty(cli, monkeypatch):
    monkeypatch.setattr("bot.daemon.worker.run_worker", lambda _: print("Working."))
    assert cli("worker", "--json") == (0, "", "Working.\n")


def test_changes_of_members_are_logged_under_the_acting_member(cli, desk):
    staffed(desk)
    cli("members", "remove", "ben", "--as", "ada")
    assert rows(cli("log", "--json")[1])[0]["actor"] == "ada"


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("queue lst", "Did you mean 'list'"),
        ("queue edit 1 not so", "quotation marks"),
        ("queue show one", "integer"),
        ("queue --json", "Missing command"),
        ("articles list --limit 99999999999999999999", "--limit"),
    ],
)
def test_a_mistyped_command_gives_one_line(cli, line, said):
    status, out, err = cli(*line.split())
    assert (status, out, err.count("\n")) == (2, "", 1) and said in err


def test_a_bug_on_one_row_spoils_no_other(cli, monkeypatch, tmp_path):
    real = pipeline.check
    monkeypatch.setattr(pipeline, "check", lambda *given: real(*given) if given[2] == ["fine"] else 1 / 0)
    (tmp_path / "in.csv").write_text("draft\nodd\nfine\n")
    article = json.dumps({"claim": POST})
    status, out, _ = cli("check", "--input", tmp_path / "in.csv", "--article", article, "--json")
    first, second = rows(out)
    assert status == 1 and "internal error" in first["error"] and second["status"] == "supported"


def test_odd_unicode_is_refused_or_read_as_it_looks(cli, desk):
    assert "empty" in one_error(cli("queue", "add", "--post", "\u200b \ufeff"))
    assert "no post by" in one_error(cli("erase", "zo\udceb"))
    decomposed = unicodedata.normalize("NFD", "Zoë")
    assert checked_post(decomposed) == article_given(desk, {"claim": decomposed}, "").claim == "Zo\u00eb"


def test_a_missing_value_written_as_nan_is_no_rating(desk):
    assert article_given(desk, '{"claim": "Owls deliver mail.", "rating": NaN}', "").rating == ""


def test_a_terminal_that_is_not_utf8_still_shows_a_case(desk):
    opening.add(staffed(desk), "Zoë said so", "", actor="ada")
    command = [sys.executable, "-c", "from bot.cli.main import main; main()", "queue", "show", "1"]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"") and b"said so" in done.stdout


@pytest.mark.parametrize("command", ["init", "doctor"])
def test_a_home_that_is_a_file_is_named(cli, home, command):
    home.write_text("mine")
    assert "FACTREPLY_HOME" in one_error(cli(command)) and home.read_text() == "mine"


def test_a_variable_with_one_underscore_is_pointed_out(cli, monkeypatch):
    monkeypatch.setenv("FACTREPLY_MASTODON_BASE_URL", "https://social.example")
    status, _, err = cli("queue", "list")
    assert status == 0 and "Did you mean FACTREPLY_MASTODON__BASE_URL?" in err


def test_backups_in_one_second_go_to_a_new_folder_under_two_names(cli, desk, monkeypatch, tmp_path):
    monkeypatch.setattr("bot.desk.open_desk", lambda: desk)
    assert [cli("backup", f"{tmp_path}/new/")[0] for _ in range(2)] == [0, 0]
    assert len(list((tmp_path / "new").iterdir())) == 2


def _damage(path, start):
    data = path.read_bytes()
    path.write_bytes(data[:start] + b"\xa5" * (len(data) - start))


@sqlite_only
@pytest.mark.parametrize("start", [0, 8192])
def test_a_damaged_store_is_kept_and_a_sound_backup_takes_its_place(cli, desk, home, tmp_path, start):
    in_review(staffed(desk))
    for name in ("good", "bad"):
        cli("backup", tmp_path / name)
    desk.store.flush_log()
    home.rename(tmp_path / "before")  # The commands above keep connections to these files.
    home.mkdir()
    (home / STORE_NAME).write_bytes((tmp_path / "before" / STORE_NAME).read_bytes())
    _damage(home / STORE_NAME, start)
    _damage(tmp_path / "bad", 8192)
    damaged = (home / STORE_NAME).read_bytes()

    assert "bad is damaged" in one_error(cli("restore", tmp_path / "bad"))
    assert "factreply restore" in one_error(cli("queue", "list"))
    assert cli("restore", tmp_path / "good")[0] == 0
    assert [path.read_bytes() for path in home.glob("*.damaged-*[0-9]")] == [damaged]
    assert [case["post"] for case in rows(cli("queue", "list", "--json")[1])] == [POST]


def test_a_case_whose_drafting_fails_shows_as_a_problem(cli, desk, monkeypatch):
    monkeypatch.setattr(pipeline, "draft", lambda *_, **__: 1 / 0)
    staffed(desk)
    assert cli("queue", "add", "--post", POST, "--article", URL)[0] == 1
    assert health.problems(desk) == [f"1 case is stuck. Case 1: {look(desk, 1).case.problem}"]


@pytest.fixture
def answerable(make_desk, mastodon, monkeypatch):  # noqa: F811
    """A desk whose case 1 the bot can answer."""
    for key, value in mastodon.settings.items():
        monkeypatch.setenv(f"FACTREPLY_MASTODON__{key.upper()}", value)
    desk = staffed(make_desk())
    in_review(desk, mastodon.post("sam@far.example", f"@factbot {POST}").url)
    return desk


@pytest.mark.parametrize("running", [False, True])
def test_approving_says_when_nothing_would_send_the_reply(cli, answerable, running):
    with answerable.store.exclusive(DAEMON_LOCK if running else "other"):
        status, _, err = cli("queue", "approve", 1)
    assert (status, "No daemon is running" in err) == (0, not running)


def test_a_person_is_erased_by_their_profile_link_and_their_case_stays_closed(cli, answerable):
    assert "Erased 1 post." in cli("erase", "https://far.example/@Sam")[1]
    assert "reopen" not in cli("queue", "show", 1)[1]
    assert "can't be reopened" in one_error(cli("queue", "reopen", 1))
