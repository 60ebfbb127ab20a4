"""Backup, restore, export, erase and moving."""

import json
import shutil

import pytest

from bot import backup, health
from bot.daemon.schedule import run_once
from bot.desk import STORE_NAME
from bot.erase import erase_person
from bot.errors import NotFound, UserError
from bot.export import export
from bot.members import add_member, digest, one_time_link
from bot.posting import switch
from bot.workflow import decisions, drafting
from bot.workflow.drafting import DAEMON_LOCK
from storage import members, search
from tests.quick import POST, URL, in_review, look, staffed
from tests.storage.test_schema import sqlite_only

pytestmark = pytest.mark.usefixtures("quick_models")


@pytest.fixture
def reopen(make_desk, mastodon):
    mastodon.honours_keys = False
    return lambda: make_desk(mastodon=mastodon.settings, posting={"undo_seconds": 0})


@pytest.fixture
def desk(reopen, mastodon):
    mastodon.user("ben")
    return staffed(reopen())


def approve(desk, case_id=1):
    decisions.approve(desk, case_id, None, actor="ada", revision=None)


@pytest.mark.parametrize("how", ["restore", pytest.param("copy", marks=sqlite_only)])
def test_a_restored_store_starts_paused_and_neither_reposts_nor_replays(desk, reopen, mastodon, clock, how):
    status = mastodon.post("sam", f"@factbot {POST}")
    in_review(desk, status.url)
    approve(desk)
    saved = backup.back_up(desk)
    mastodon.dm("ben", "resume")
    run_once(desk)
    assert len(mastodon.replies_to(status)) == 1

    clock.advance(minutes=1)
    if how == "restore":
        assert backup.restore(desk, saved).exists()
    else:
        desk.store.close()
        shutil.copy(saved, desk.home / STORE_NAME)
    desk = reopen()
    run_once(desk)
    assert "restored" in " ".join(health.problems(desk))
    assert look(desk, 1).case.state == "review"

    switch.resume(desk, actor="ada")
    approve(desk)
    run_once(desk)
    assert (len(mastodon.replies_to(status)), look(desk, 1).case.state) == (1, "posted")
    with desk.store.read() as db:
        assert search.search_claims(db, "bicycles", limit=5) == [1]


def test_restore_refuses_a_running_daemon_and_a_file_that_is_no_backup(desk, tmp_path):
    (tmp_path / "notes.txt").write_text("not a store")
    with pytest.raises(UserError, match="not a factreply backup"):
        backup.restore(desk, tmp_path / "notes.txt")
    with desk.store.exclusive(DAEMON_LOCK), pytest.raises(UserError, match="Stop the daemon"):
        backup.restore(desk, backup.back_up(desk))
    assert in_review(desk).article.url == URL


def test_backups_and_exports_are_private_and_hold_no_credentials(desk, mastodon, tmp_path):
    token = one_time_link(desk, add_member(desk, "cy")).rsplit("/", 1)[1]
    with desk.store.write() as db:
        members.update(db, 1, password_hash="scrypt-of-ada")
    in_review(desk)
    saved, files = backup.back_up(desk), export(desk, tmp_path / "out")
    for path in (saved, *files):
        assert path.stat().st_mode & 0o077 == 0
        for secret in (token, digest(token), mastodon.settings["access_token"]):
            assert secret.encode() not in path.read_bytes()
    assert not any("scrypt-of-ada" in path.read_text() for path in files)
    assert json.loads((tmp_path / "out" / "posts.jsonl").read_text())["text"] == POST
    assert files[tmp_path / "out" / "drafts.jsonl"] == 2
    with pytest.raises(UserError, match="in use"):
        export(desk, tmp_path / "out")


def test_erase_removes_a_person_and_remembers_the_opt_out(desk, mastodon, tmp_path, clock):
    theirs = mastodon.post("Zeb@far.example", "@factbot my private theory about bicycles")
    in_review(desk, theirs.url)
    drafting.edit(desk, 1, f"@Zeb@far.example not so. {URL}", actor="ada")
    approve(desk)
    in_review(desk, mastodon.post("zebra", f"@factbot {POST}").url)
    run_once(desk)

    assert erase_person(desk, "@zeb@far.example", actor="ada") == 1
    left = " ".join(path.read_text() for path in export(desk, tmp_path / "out")).lower()
    assert "zeb@" not in left and "private theory" not in left and "/@zeb/" not in left and "zebra" in left
    if desk.store.path:
        assert not any(
            b"private theory" in path.read_bytes()
            for path in desk.home.glob(f"{STORE_NAME}*")
            if path.is_file()
        )

    clock.advance(minutes=1)
    mastodon.post("Zeb@far.example", "@factbot and another thing")
    run_once(desk)
    with pytest.raises(NotFound):
        look(desk, 3)


@sqlite_only
def test_moving_to_postgresql_keeps_everything_and_retires_the_old_store(
    desk, reopen, make_desk, postgresql_url, tmp_path
):
    in_review(desk)
    approve(desk)
    before = {path.name: path.read_text() for path in export(desk, tmp_path / "before")}
    backup.move_store(desk, postgresql_url)
    moved = make_desk(database={"url": postgresql_url})
    assert {path.name: path.read_text() for path in export(moved, tmp_path / "after")} == before
    assert in_review(moved, "Another post about bicycles").case.id == 2
    with pytest.raises(UserError, match="has moved"):
        reopen()
