"""A store that an earlier version made must open whole. Add a file with each new revision; never remake one."""

import gzip
from pathlib import Path

import pytest

import migrations
from bot.desk import STORE_NAME, open_desk
from bot.summary import describe
from bot.workflow import decisions
from storage import articles, members, search
from tests.quick import POST, URL, look

STORES = sorted((Path(__file__).parent / "stores").glob("*.sqlite.gz"))


def test_the_newest_revision_has_a_kept_store():
    assert STORES[-1].name == f"{migrations.revisions()[-1]}.sqlite.gz"


@pytest.mark.parametrize("kept", STORES, ids=lambda path: path.name)
def test_a_kept_store_opens_whole_and_can_be_worked_on(home, kept):
    home.mkdir()
    (home / STORE_NAME).write_bytes(gzip.decompress(kept.read_bytes()))
    desk = open_desk()
    posted, edited, unlinked = (look(desk, case_id) for case_id in (1, 2, 3))
    assert [seen.case.state for seen in (posted, edited, unlinked)] == ["posted", "review", "open"]
    assert (posted.reply.approved_by, posted.reply.visibility, posted.target.author_handle) == (
        "ben",
        "unlisted",
        "sam",
    )
    assert (edited.subject.text, edited.claim.verdict, edited.drafts[0].author) == (POST, "false", "ada")
    with desk.store.read() as db:
        assert [member.name for member in members.active(db)] == ["ada", "ben"]
        assert [one.url for one in articles.in_order(db, search.search_articles(db, "cycling", limit=5))] == [
            URL
        ]
        assert "Draft 1" in "".join(describe(db, desk, edited, length=100))
    approved = decisions.approve(desk, 2, None, actor="ben", revision=edited.case.revision)
    assert approved.reply.text == f"Cycling is still legal in Port Sorrel. {URL}"
