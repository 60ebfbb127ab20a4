import json
import logging

import pytest

from bot.doctor import examine
from bot.members import add_member


def findings(scene):
    return {finding.name: finding for finding in examine(scene.desk, models=False)}


def test_a_sound_account_passes_and_nothing_is_written_to_it(scene):
    assert {finding.status for finding in findings(scene).values()} == {"ok"}
    assert all(call.route.startswith("GET") for call in scene.server.calls)


@pytest.mark.parametrize(
    ("change", "name", "status", "words"),
    [
        ({"scopes": ["read", "write:notifications"]}, "scopes", "error", "write:statuses"),
        ({"dm_policy": "drop"}, "DM filter", "error", "discards"),
        ({"dm_policy": "filter"}, "DM filter", "warning", "private mentions"),
        ({"max_characters": 300}, "length", "error", "300"),
    ],
)
def test_faults_of_a_mastodon_account_are_named(on_mastodon, change, name, status, words):
    vars(on_mastodon.server).update(change)
    finding = findings(on_mastodon)[f"Mastodon {name}"]
    assert finding.status == status
    assert words in finding.detail


def test_a_missing_bot_label_draws_a_warning(scene):
    scene.server.user("factbot", bio="Hello", bot=False)
    [label] = (finding for name, finding in findings(scene).items() if name.endswith("bot label"))
    assert label.status == "warning"


def test_a_read_only_x_token_and_an_unknown_member_are_errors(on_x):
    on_x.server.access_level = "read"
    add_member(on_x.desk, "Noor", addresses={"x": "nobody_here"})
    errors = [finding.name for finding in examine(on_x.desk, models=False) if finding.status == "error"]
    assert errors == ["X scopes", "X member"]


def test_a_bad_token_is_an_error_that_does_not_show_it(mastodon, cli, monkeypatch):
    monkeypatch.setenv("FACTREPLY_MASTODON__BASE_URL", mastodon.url + "/")
    monkeypatch.setenv("FACTREPLY_MASTODON__ACCESS_TOKEN", " expired-secret\n")
    status, out, err = cli("doctor", "--no-models", "--json")
    [error] = (row for row in map(json.loads, out.splitlines()) if row["status"] == "error")
    assert (status, error["name"]) == (1, "Mastodon")
    assert "credentials" in error["detail"]
    assert "expired-secret" not in out + err


def test_debug_logs_hold_no_key_and_no_dm(on_x, caplog):
    caplog.set_level(logging.DEBUG)
    on_x.server.dm("ben", "my secret question")
    on_x.poll()
    assert caplog.text
    assert "made-up" not in caplog.text and "secret question" not in caplog.text


def test_a_dead_feed_and_a_dead_evidence_source_are_each_named(make_desk, mastodon):
    nowhere = f"{mastodon.url}/nothing"
    desk = make_desk(articles={"feeds": [nowhere]}, evidence={"sources": ["searxng"], "searxng_url": nowhere})
    errors = {item.name: item.detail for item in examine(desk, models=False) if item.status == "error"}
    assert list(errors) == ["sources", "evidence searxng"]
    assert "404" in errors["sources"]
