"""`train matching` and `eval matching`, on a tiny made-up copy of the data folder."""

import json

import pytest

from model.matching import datasets
from model.matching.ranker import Ranker
from model.matching.signals import SIGNALS
from storage import articles
from tests.matching.conftest import CLAIMS, url


@pytest.fixture
def data(tmp_path):
    def write(name, lines):
        path = tmp_path / "data" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            "\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines), "utf-8"
        )

    claims = {name: CLAIMS[name] for name in ("bicycles", "lemon", "whales", "ballots")}
    dated = {"title": "A rumour", "subtitle": "", "date": "4 May 2021"}
    write("checkthat2022/vclaims.jsonl", [{"vclaim_id": n, "vclaim": c} | dated for n, c in claims.items()])
    prefix, byline = "checkthat2022/CT2022-Task2A-EN-", "— Ann (@ann) May 3, 2021"
    write(f"{prefix}Train-Dev_Queries.tsv", [f"1\t{claims['bicycles']} {byline}", f"2\t{claims['lemon']}"])
    write(f"{prefix}Dev-Test_Queries.tsv", [f"1\t{claims['whales']} {byline}"])
    for split, line in (("Train", "1\t0\tbicycles"), ("Dev", "2\t0\tlemon"), ("Dev-Test", "1\t0\twhales")):
        write(f"{prefix}{split}_QRELs.tsv", [f"{line}\t1"])
    rows = [{"url": url(name), "title": "", "claim": claim, "text": ""} for name, claim in claims.items()]
    write("politifact-posts/articles.jsonl", rows)
    write(
        "politifact-posts/posts.jsonl",
        [{"post": r["claim"], "image_text": "", "article": r["url"]} for r in rows],
    )
    write("tweeteval/sentiment/test_text.txt", ["Good morning", "Nice hat", "Lunch time", "Off to bed"])
    write("tweeteval/offensive/val_text.txt", ["What a bore"])
    return tmp_path / "data"


def test_training_writes_a_ranker_and_leaves_the_desk_alone(desk, cli, data, tmp_path):
    assert cli("train", "matching", data, "--out", tmp_path / "ranker.json")[0] == 0
    ranker = Ranker(**json.loads((tmp_path / "ranker.json").read_text()))
    assert set(ranker.coefficients) == set(SIGNALS)
    assert ranker.coefficients["embedder"] > 0
    with desk.store.read() as db:
        assert articles.count(db) == 0


def test_evaluation_reports_each_setting(cli, data):
    status, out, _ = cli("eval", "matching", data, "--json")
    rows = {row["setting"]: row for row in map(json.loads, out.splitlines())}
    assert status == 0
    assert rows["CheckThat, no byline"]["map_at_5"] == rows["CheckThat, no byline"]["confident"] == 1
    assert rows["CheckThat, no byline, right article out"]["confident"] == rows["Chatter"]["confident"] == 0


def test_a_folder_without_the_data_gets_one_line(cli, tmp_path):
    status, _, err = cli("eval", "matching", tmp_path)
    assert (status, err.count("\n")) == (1, 1)
    assert "vclaims.jsonl" in err


def test_nothing_reported_on_is_tuned_on(shared_data):
    def posts(examples):
        return {example.post for example in examples}

    tuned, reported = (datasets.chatter(shared_data, tuning=t, count=2000) for t in (True, False))
    assert tuned and reported and not posts(tuned) & posts(reported)
    tuned, reported = (datasets.politifact_posts(shared_data, tuning=t) for t in (True, False))
    assert not {example.right for example in tuned} & {example.right for example in reported}
    assert len(datasets.checkthat_posts(shared_data, "Dev-Test")) == 202
