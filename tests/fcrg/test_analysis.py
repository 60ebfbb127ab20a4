import csv
import json
import re

import pytest

from bot.workflow.decisions import approve, confirm_posted
from bot.workflow.opening import add_post
from model.analysis.contrasts import category_rates, frame_shares
from model.analysis.lexicon import open_lexicon, read_liwc
from model.analysis.neighbours import neighbours
from model.analysis.pairwise import fleiss_kappa
from model.analysis.study import likeness, sharing
from model.analysis.texts import Text, read_texts
from model.errors import ModelError
from model.fcrg.generator import PLAIN, loaded
from tests.fakes.drafting import give_drafts

CHECKING = [Text("@ana No, that photo was never real. https://desk.example/a")] * 12
ORDINARY = [Text("@ben lol great match today")] * 12


def test_rates_count_words_only_and_follow_the_papers_direction():
    found = {c.name: c for c in category_rates(CHECKING, ORDINARY, open_lexicon("categories"))}
    assert (found["negation"].first, found["negation"].second) == pytest.approx((2 / 6, 0))
    assert [found[name].outcome for name in ("negation", "slang", "swearing")] == [
        "holds",
        "holds",
        "not shown",
    ]
    swapped = {c.name: c.outcome for c in category_rates(ORDINARY, CHECKING, open_lexicon("categories"))}
    assert swapped["negation"] == "reversed"


def test_a_finding_is_mixed_when_means_and_ranks_disagree():
    short = [Text("lol")] * 10 + [Text("no")] * 90
    long = [Text("lol " + "word " * 19)] * 100
    assert category_rates(short, long, open_lexicon("categories"))[-1].outcome == "mixed"


def test_a_frames_z_test_matches_the_textbook():
    first, second = ([Text("fake")] * hits + [Text("bus")] * (100 - hits) for hits in (30, 15))
    frames = frame_shares(first, second, open_lexicon("frames"))
    # z = 2.540, so p = 0.00554, and it is the smallest of six.
    assert (frames[0].name, frames[0].first) == ("Artificiality", 0.3)
    assert frames[0].p == pytest.approx(6 * 0.00554, abs=1e-4)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_liwc_dictionary_is_read_as_saved(tmp_path, encoding):
    lines = ["%", "01\tnegate (Negations)", "\t2 food", "%", "never\t1", "", "café*\t02 1", "kind of\t1"]
    (tmp_path / "own.dic").write_bytes("\r\n".join(lines).encode(encoding))
    lexicon = read_liwc(tmp_path / "own.dic")
    assert lexicon.categories == ["negate", "food"]
    assert [lexicon.find(word) for word in ("never", "cafés", "nevermore", "kind")] == [[0], [0, 1], [], []]


def test_likeness_tells_copying_from_brushing_off():
    articles = ["The dam inspection found no cracks.", "The statue cost forty thousand."] * 3
    copied = likeness([Text(article, article) for article in articles])
    assert (copied.own, copied.others, copied.outcome) == (pytest.approx(1), pytest.approx(0), "reversed")
    assert likeness([Text("Fake news", article) for article in articles]).outcome == "holds"
    assert likeness(CHECKING) is None


def test_length_is_set_against_shares():
    result = sharing([Text("word " * length, shares=length) for length in range(1, 25)])
    assert [(band.replies, band.mean_shares) for band in result.bands] == [(9, 5), (11, 15), (4, 22.5)]
    assert result.outcome == "holds"


def test_counts_of_shares_are_read_unless_ambiguous(write_csv):
    rows = [("reply", "retweets"), *(("No.", count) for count in ("1,200", "1 200", "1200.0", ""))]
    assert [text.shares for text in read_texts(write_csv("r.csv", rows))] == [1200, 1200, 1200, None]
    with pytest.raises(ModelError, match="digits alone"):
        read_texts(write_csv("r.csv", [("reply", "retweets"), ("No.", "1.200")]))


def test_the_shipped_embeddings_have_learned_neighbours():
    [points] = neighbours(loaded(PLAIN), ["False"])
    assert len(points) == 11
    assert {"false", "untrue", "incorrect"} <= {point.word for point in points}


def test_the_report_is_one_inert_page(cli, write_csv, tmp_path):
    rows = [(text.reply, "The photo was edited.", n) for n, text in enumerate(CHECKING)]
    first = write_csv("<img src=x>.csv", [("reply", "article", "shares"), *rows])
    second, page = tmp_path / "ordinary.txt", tmp_path / "out.html"
    second.write_text("\n".join(text.reply for text in ORDINARY) + "\nnot a reply\n")
    status, out, _ = cli("analyze", first, "--against", second, "--only-replies", "--out", page, "--json")
    result, html = json.loads(out), page.read_text(encoding="utf-8")
    assert (status, result["sizes"], result["findings"]["More negation"]) == (0, [12, 12], "holds")
    assert result["likeness"]["borrowed"] == 0.5
    assert len(result["topics"][0]) == 5
    assert "&lt;img src=x&gt;.csv" in html and html.count("<circle") == 33
    assert not re.search(r"<(img|script|link)|https?://", html)


def test_with_no_file_the_desks_posted_replies_are_studied(cli, desk, tmp_path):
    (tmp_path / "ordinary.txt").write_text("hello there\n" * 9)
    command = ["analyze", "--against", tmp_path / "ordinary.txt", "--out", tmp_path / "out.html", "--json"]
    status, _, err = cli(*command)
    assert status == 1 and "posted replies: 0 replies" in err

    assert cli("members", "add", "ana")[0] == 0
    for number in range(7):
        case = give_drafts(desk, add_post(desk, f"Ferry banned, day {number}", actor="ana").id)
        approve(desk, case.id, None, actor="ana", revision=None)
        if number:
            confirm_posted(desk, case.id, actor="ana")
    result = json.loads(cli(*command)[1])
    assert (result["sizes"], result["likeness"]["replies"]) == ([6, 9], 6)


def test_fleiss_kappa_by_hand():
    # Observed agreement is (1 + 1/3 + 1 + 1/3) / 4, and chance agreement 1/2.
    assert fleiss_kappa(["aaa", "aab", "bbb", "abb"]) == pytest.approx(1 / 3)
    assert fleiss_kappa(["aaa", "aaa"]) is fleiss_kappa(["a", "b"]) is None


@pytest.fixture
def sheet(cli, write_csv, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_csv("posts.csv", [("post",), *[(f"=SUM({n})",) for n in range(1, 11)]])
    drafts = [{"id": n, "drafts": [{"text": f"good {n}"}, {"text": "spare"}]} for n in range(1, 11)]
    (tmp_path / "ours.jsonl").write_text("\n".join(map(json.dumps, drafts)))
    write_csv("theirs.csv", [("id", "reply"), *[(n, f"poor {n}") for n in range(10, 0, -1)]])
    assert cli("eval", "sheet", "posts.csv", "ours.jsonl", "theirs.csv")[0] == 0
    with open("sheet.csv", newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file))


def test_the_sheet_is_blind_balanced_and_safe_in_a_spreadsheet(cli, sheet):
    assert not re.search("ours|theirs", str(sheet))
    assert sum(row[2].startswith("good") for row in sheet) == 5
    assert all(row[1] == f"'=SUM({row[2].split()[1]})" == f"'=SUM({row[3].split()[1]})" for row in sheet[1:])
    assert "exists" in cli("eval", "sheet", "posts.csv", "ours.jsonl", "theirs.csv")[2]


def test_sorted_and_resaved_sheets_are_scored_by_majority(cli, sheet, write_csv):
    header, *rows = sheet
    careful = [[*row[:4], "a " if row[2].startswith("good") else "B"] for row in rows]
    write_csv("one.csv", [header, *careful])
    write_csv("two.csv", [header, *sorted(careful)], delimiter=";")
    write_csv("three.csv", [header, *([*row[:4], "Tie"] for row in rows)])
    result = json.loads(cli("eval", "votes", "one.csv", "two.csv", "three.csv", "--json")[1])
    assert result["wins"] == {"ours.jsonl": 1, "theirs.csv": 0, "tie": 0}
    assert (result["kappa"], result["p"]) == pytest.approx((-0.5, 2 / 1024))

    write_csv("short.csv", [header, *careful[1:]])
    assert "lacks 1 of the items" in cli("eval", "votes", "short.csv")[2]
    assert "line 2: the choice is ''" in cli("eval", "votes", "sheet.csv")[2]
