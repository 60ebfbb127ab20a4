import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from bot.config.example import example
from bot.config.settings import Settings, load_settings
from bot.demo import examples
from bot.platforms import length
from tests.quick import POST, URL, staffed

ARTICLE = examples()["articles"][0] | {"published": "2026-09-14"}


def rows(out):
    return [json.loads(line) for line in out.splitlines()]


def one_error(result):
    status, out, err = result
    assert (status, out, err.count("\n")) == (1, "", 1), result
    return err


def test_draft_gives_checked_drafts_and_a_bad_row_spoils_no_other(cli, tmp_path):
    given = [
        {"id": "a", "post": POST, "article": ARTICLE, "platform": "X"},
        {"id": "b", "post": " ", "article": ARTICLE},
        {"id": "c", "post": POST, "article": {"text": ["not", "text"]}},
        {"id": 0, "post": POST, "article": {key: ARTICLE[key] for key in ("url", "claim", "rating")}},
    ]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in given) + "{broken\n")
    status, out, _ = cli("draft", "--input", tmp_path / "in.jsonl", "--json")
    first, empty, mistyped, bare, broken = rows(out)
    assert status == 1 and (empty, bare["id"]) == ({"id": "b", "error": "The post is empty."}, 0)
    assert "must be text" in mistyped["error"] and "error" in broken
    assert first["drafts"][0]["check"]["status"] == "supported"
    for draft in first["drafts"] + bare["drafts"]:
        assert (
            draft["origin"] == "fcrg" and ARTICLE["url"] in draft["text"] and length.fits("x", draft["text"])
        )


def test_check_does_not_bless_an_invented_fact(cli):
    draft = f"That's not true. The council's order closes nine streets to bicycles. {ARTICLE['url']}"
    status, out, _ = cli("check", "--draft", draft, "--article", json.dumps(ARTICLE), "--json")
    [row] = rows(out)
    assert (
        status == 0
        and row["status"] != "supported"
        and row["findings"]
        and row["assessment"]["label"] == "unsure"
    )


def test_a_case_from_pasting_to_posted(cli, desk, quick_models):
    staffed(desk)
    [case] = rows(cli("queue", "add", "--post", POST, "--article", URL, "--json")[1])
    assert (case["id"], case["state"], case["post"], case["article"]["verdict"]) == (
        1,
        "review",
        POST,
        "false",
    )
    assert "Draft 3 by ben" in cli("queue", "edit", 1, "Ben's words.", "--as", "ben")[1]
    assert "has changed" in one_error(cli("queue", "approve", 1))
    assert "not a member" in one_error(cli("queue", "approve", 1, "--as", "mallory"))
    cli("queue", "show", 1)
    assert "Ben's words.\n\nCopy this text" in cli("queue", "approve", 1)[1]
    cli("queue", "posted", 1)
    assert [case["state"] for case in rows(cli("queue", "list", "--json")[1])] == ["posted"]


def test_a_dead_link_and_a_page_with_no_article_keep_the_post(cli, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        dead = f"http://127.0.0.1:{closed.getsockname()[1]}/check"
        assert "kept as case 1" in one_error(cli("queue", "add", "--post", POST, "--article", dead))
    (tmp_path / "blank.html").write_text("<html><body></body></html>")
    one_error(cli("queue", "link", 1, tmp_path / "blank.html"))
    assert [(case["state"], case["post"]) for case in rows(cli("queue", "list", "--json")[1])] == [
        ("open", POST)
    ]


@pytest.mark.parametrize(
    ("post", "cause"), [(" \n", "empty"), ("x" * 30_001, "limit is 30,000")], ids=["empty", "huge"]
)
def test_a_bad_post_is_refused(cli, post, cause):
    assert cause in one_error(cli("queue", "add", "--post", post))


def test_others_text_cannot_drive_the_terminal(cli):
    out = cli("queue", "add", "--post", "\x1b[2J[bold]hello\u202e")[1] + cli("queue", "list")[1]
    assert "\x1b" not in out and "\u202e" not in out and out.count("[bold]hello") == 2


@pytest.mark.parametrize(
    ("config", "named"),
    [
        ('[web]\nport = "eighty"', "web.port"),
        ("[posting]\nundo_second = 5", "posting.undo_second"),
        ("[mastadon]", "mastadon"),
        ("[web\n", "line 1"),
        ("[web]\n[web]", "delete the second"),
        ("[web]\nhost = localhost", "straight quotation marks"),
        ('[mastodon]\naccess_token = "hunter2"', "mastodon.base_url"),
        ('[database]\nurl = "mysql://u:hunter2@localhost/x"', "database.url"),
    ],
)
def test_a_broken_config_names_the_key(cli, home, config, named):
    home.mkdir()
    (home / "config.toml").write_text(config)
    error = one_error(cli("queue", "list"))
    assert named in error and "hunter2" not in error


def test_the_environment_wins_and_is_named_in_errors(cli, home, monkeypatch):
    home.mkdir()
    (home / "config.toml").write_text("\ufeff[web]\nport = 1\nhost = 'localhost'", "utf-8")
    monkeypatch.setenv("FACTREPLY_WEB__PORT", "2")
    assert load_settings(home).web.url == "http://localhost:2"
    monkeypatch.setenv("FACTREPLY_WEB__PORT", "two")
    assert "FACTREPLY_WEB__PORT" in one_error(cli("queue", "list"))


def test_init_writes_a_private_config_once_and_prints_a_password_link(cli, home):
    assert "/password/" in cli("init", "ada")[1]
    config = home / "config.toml"
    assert config.stat().st_mode & 0o077 == 0 and load_settings(home) == Settings()
    config.write_text("# mine")
    cli("init")
    assert config.read_text() == "# mine"


def test_the_example_config_is_current_and_every_line_of_it_is_valid(home):
    assert (Path(__file__).parents[2] / "config.example.toml").read_text("utf-8") == example()
    home.mkdir()
    (home / "config.toml").write_text(
        example().replace("\n# ", "\n").replace('google_key = ""', 'google_key = "k"'), "utf-8"
    )
    assert load_settings(home).posting == Settings().posting


def test_members_are_added_listed_and_removed(cli):
    cli("members", "add", "Ada", "--mastodon", "https://Press.example/@Ada", "--x", "@ada_checks")
    assert "another member" in one_error(cli("members", "add", "Ben", "--mastodon", "@ada@press.example"))
    listed = rows(cli("members", "list", "--json")[1])
    assert listed == [{"name": "Ada", "role": "admin", "mastodon": "ada@press.example", "x": "ada_checks"}]
    cli("members", "remove", "ada")
    assert cli("members", "list", "--json")[1] == ""


@pytest.mark.parametrize("arguments", [["--help"], ["queue", "list"], ["run", "--once"]], ids=" ".join)
def test_light_commands_load_no_model_library(arguments):
    program = (
        "import atexit, sys; from bot.cli.main import main;"
        "atexit.register(lambda: print({'torch', 'sklearn', 'transformers', 'nltk'} & set(sys.modules))); main()"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, text=True, check=True
    )
    assert done.stdout.splitlines()[-1] == "set()"
