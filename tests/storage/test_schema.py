import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import datetime

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import exc

import migrations
from bot.desk import STORE_NAME, open_desk
from bot.workflow import decisions
from storage import audit, cases, cursors, replies, search
from storage.errors import StoreError
from storage.store import Store
from storage.tables import all_tables
from tests.quick import in_review, staffed

sqlite_only = pytest.mark.skipif("config.getoption('--postgresql')", reason="is about the SQLite file")


def test_the_migrations_make_exactly_the_declared_tables(desk):
    def ours(name, kind, _):
        return kind != "table" or not name.startswith(("claim_index", "article_index"))

    with desk.store.read() as db:
        assert (
            compare_metadata(MigrationContext.configure(db, opts={"include_name": ours}), all_tables()) == []
        )


def test_constraints_keep_a_target_to_one_case_and_a_case_to_one_reply(desk, quick_models):
    seen = in_review(staffed(desk))
    reply = decisions.approve(desk, seen.case.id, 1, actor="ada", revision=None).reply
    with pytest.raises(exc.IntegrityError), desk.store.write() as db:
        cases.add(db, desk.now(), subject_id=seen.subject.id, target_id=seen.target.id)
    with pytest.raises(exc.IntegrityError), desk.store.write() as db:
        replies.add(db, replace(reply, draft_id=seen.drafts[1].id))
    with pytest.raises(exc.IntegrityError), desk.store.write() as db:
        audit.add(db, desk.now(), "note", case_id=99)


def test_times_need_a_zone_and_odd_text_is_stored(desk):
    with pytest.raises(exc.StatementError, match="zone"), desk.store.write() as db:
        audit.add(db, datetime(2026, 1, 1), "note")  # noqa: DTZ001
    with desk.store.write() as db:
        audit.add(db, desk.now(), "note", detail="a\0b\ud800 🦈")
        [entry] = audit.entries(db)
    assert (entry.detail, entry.at) == ("ab 🦈", desk.now())


def test_a_lock_has_one_holder_at_a_time(make_desk):
    one, other = make_desk().store, make_desk().store
    with one.exclusive("job") as first, other.exclusive("job") as second, other.exclusive("else") as third:
        assert (first, second, third) == (True, False, True)
    with other.exclusive("job") as afterwards:
        assert afterwards


@sqlite_only
def test_the_file_is_private_and_durable(home):
    with open_desk().store.read() as db:
        pragmas = [
            db.exec_driver_sql(f"PRAGMA {name}").scalar()
            for name in ("journal_mode", "synchronous", "foreign_keys")
        ]
    assert pragmas == ["wal", 2, 1]
    assert (home / STORE_NAME).stat().st_mode & 0o077 == 0


@sqlite_only
def test_an_old_filled_store_is_copied_and_then_upgraded_whole(home, clock):
    home.mkdir()
    with closing(Store(home / STORE_NAME)) as old:
        migrations.upgrade(old, migrations.revisions()[0])
        tables = all_tables().tables
        with old.write() as db:
            db.execute(tables["articles"].insert().values(identity="a", title="Bicycles", added_at=clock()))
            db.execute(
                tables["claims"].insert().values(article_id=1, position=1, text="Bicycles are banned.")
            )
    with open_desk().store.read() as db:
        assert search.search_claims(db, "bicycles", limit=5) == [1]
    assert (home / f"{STORE_NAME}.before-{migrations.revisions()[-1]}").exists()


@sqlite_only
def test_a_store_from_a_newer_version_is_refused_untouched(desk):
    with desk.store.write() as db:
        db.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    desk.store.close()
    before = desk.store.path.read_bytes()
    with pytest.raises(StoreError, match="newer factreply"):
        open_desk()
    assert desk.store.path.read_bytes() == before


@sqlite_only
def test_a_full_disk_is_one_clear_error_and_loses_nothing(desk):
    with desk.store.write() as db:
        cursors.put(db, "kept", "yes")
    with pytest.raises(StoreError, match="disk is full"), desk.store.write() as db:
        db.exec_driver_sql("PRAGMA max_page_count = 1")
        cursors.put(db, "kept", "no")
        cursors.put(db, "large", "x" * 1_000_000)
    with closing(sqlite3.connect(desk.store.path)) as plain:
        assert plain.execute("SELECT name, value FROM cursors").fetchall() == [("kept", "yes")]


def test_a_lost_connection_is_one_clear_error_and_the_store_recovers(postgresql_url):
    with closing(Store(postgresql_url)) as store:
        migrations.upgrade(store)
        with pytest.raises(StoreError, match="try again"), store.write() as db:
            cursors.put(db, "half", "done")
            db.exec_driver_sql("SELECT pg_terminate_backend(pg_backend_pid())")
        with store.read() as db:
            assert cursors.get(db, "half") is None


def test_a_database_password_stays_out_of_errors():
    with pytest.raises(StoreError) as raised, Store("postgresql://desk:hunter2@127.0.0.1:1/desk").read():
        pass
    assert "hunter2" not in str(raised.value)
