import csv
import io
import json
from datetime import date, timedelta

from hypothesis import given
from hypothesis import strategies as st

from bot import audit_log, reports
from bot.web import charts
from bot.web.display import web_link
from bot.workflow import decisions, drafting, team
from storage import posts
from tests.web import seed


def test_time_to_reply_and_engagement_cover_the_period_only(desk, ann, clock):
    seed.posted_case(desk, engagement=99)
    clock.advance(days=10)
    for minutes, engagement in ((5, 2), (20, 4), (120, None)):
        seed.posted_case(desk, posted_at=desk.now() + timedelta(minutes=minutes), engagement=engagement)
    seed.posted_case(desk, posted_at=desk.now() + timedelta(minutes=40), engagement=9, text="word " * 35)
    found = reports.report(desk, 7)
    assert found.posted == 4
    assert (found.time_to_reply.median_seconds, found.time_to_reply.p90_seconds) == (1800, 7200)
    assert [band.count for band in found.time_to_reply.bands] == [1, 2, 1, 0, 0]
    assert [(row.replies, row.mean) for row in found.engagement] == [(2, 3), (0, None), (1, 9), (0, None)]
    assert "Median time to reply 30 min" in ann.get("/reports?days=7").words


def test_an_edit_counts_against_the_offered_draft_and_an_undone_approval_not_at_all(desk, ann, quick_checks):
    kept, edited, undone = (seed.review_case(desk) for _ in range(3))
    drafting.edit(desk, edited, "Not so.", actor="Ann")
    for case_id in (kept, edited, undone):
        decisions.approve(desk, case_id, None, actor="Ann", revision=None)
    decisions.undo(desk, undone, actor="Ann")
    assert reports.report(desk, 30).approvals == [reports.Approvals("fcrg", 2, 1, 0.5)]


def test_rejections_are_grouped_and_a_reopened_case_counts_by_its_last(desk, ann):
    ids = [seed.open_case(desk) for _ in range(5)]
    for case_id, reason in zip(
        ids, ("Wrong article", "wrong article: 2019", "", "Spam", "Spam"), strict=True
    ):
        decisions.reject(desk, case_id, actor="Ann", reason=reason)
    for case_id in ids[3:]:
        decisions.reopen(desk, case_id, actor="Ann")
    decisions.reject(desk, ids[4], actor="Ann", reason="Wrong article.")
    assert [(row.label.lower(), row.count) for row in reports.report(desk, 30).rejections] == [
        ("wrong article", 3),
        ("no reason given", 1),
    ]


def test_gone_posts_are_counted_among_those_rechecked_and_not_called_impact(desk, ann):
    gone, _, _ = (seed.posted_case(desk, rechecked_at=at) for at in (desk.now(), desk.now(), None))
    subject = posts.posts.c.id == seed.case_of(desk, gone).subject_id
    with desk.store.write() as db:
        db.execute(posts.posts.update().where(subject).values(gone_at=desk.now()))
    assert reports.report(desk, 30).gone == reports.Gone(rechecked=2, gone=1)
    assert "not a measure of impact" in ann.get("/reports").words


def test_the_most_asked_claims_gather_rewordings_and_leave_out_answered_ones(desk, ann):
    lone = seed.open_case(desk, seed.status("The Aldmere library is closing for good.", reach=900))
    wasps = seed.status("The cheese festival is cancelled because of wasps!", reach=10)
    asked = [seed.open_case(desk, wasps, seed.status("Really?")) for _ in range(2)]
    asked.append(seed.open_case(desk, seed.status("@bot wasps cancelled the Tarn cheese festival?", reach=1)))
    seed.review_case(desk)
    found = reports.report(desk, 30).without_article
    assert [(claim.case_ids, claim.reach) for claim in found] == [(asked, 11), ([lone], 900)]


def test_the_report_command_serves_people_and_programs(desk, ann, cli):
    assert cli("report")[:2] == (0, "Replies posted in the last 30 days: 0.\n")
    seed.posted_case(desk)
    seed.open_case(desk, seed.status("Wasps \x1b[2J [bold]everywhere"))
    status, out, _ = cli("report")
    assert status == 0 and "100%" in out and "[bold]everywhere" in out and "\x1b" not in out
    assert json.loads(cli("report", "--json")[1])["approvals"][0]["origin"] == "fcrg"
    assert cli("report", "--days", 0)[0] == 1


def test_the_log_is_exported_whole_with_formulas_made_text(desk, ann, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(audit_log, "_BATCH", 2)
    note = '=HYPERLINK("https://example.org"),\n;=1+1 é'
    team.add_note(desk, seed.review_case(desk), note, actor="Ann")
    lines = [json.loads(line) for line in ann.get("/log.jsonl").text.splitlines()]
    assert [line["id"] for line in lines] == list(range(len(lines), 0, -1)) and lines[0]["detail"] == note
    exported = ann.get("/log.csv").data
    rows = list(csv.DictReader(io.StringIO(exported.decode("utf-8-sig"))))
    assert len(rows) == len(lines) and rows[0]["detail"] == "'" + note
    assert cli("log", "--csv", tmp_path / "log.csv")[0] == 0
    assert cli("log", "--csv", tmp_path / "log.csv", "--limit", 1)[0] == 1
    assert (tmp_path / "log.csv").read_bytes() == exported
    assert "HYPERLINK" in cli("log")[1] and "HYPERLINK" in ann.get("/log").words


@given(st.text(" \t\r\n=+-@a1"))
def test_no_cell_begins_as_a_formula(text):
    cell = audit_log.as_text_cell(text)
    assert not cell.lstrip().startswith(("=", "+", "-", "@")) and cell.removeprefix("'") == text


@given(
    st.lists(
        st.sampled_from(
            ["javascript:", "http", "s", "://", "/", "\t", "\n", " ", "\0", "[", "a.org", "data:"]
        )
    )
)
def test_only_http_addresses_become_links(parts):
    link = web_link("".join(parts))
    assert link == "" or link.startswith(("http://", "https://"))


@given(st.dictionaries(st.dates(date(2020, 1, 1), date(2027, 1, 1)), st.integers(1, 1000), min_size=1))
def test_a_chart_of_spread_loses_no_post_and_stays_in_its_frame(counts):
    columns = charts.over_time(sorted(counts.items())).columns
    assert sum(column.count for column in columns) == sum(counts.values())
    assert len(columns) <= charts.MOST_COLUMNS
    assert all(column.x + column.width <= 100 and column.height <= 100 for column in columns)
