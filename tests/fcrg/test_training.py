import json

import numpy as np
import pytest

from model.errors import ModelError
from model.fcrg.corpus import Exchange, read_exchanges, split
from model.fcrg.generator import Generator, plain_replies
from model.fcrg.metrics import NAMES, measure
from model.fcrg.settings import Architecture, Settings
from model.fcrg.training import train
from tests.fcrg.conftest import ANSWERS, TINY

SMALL = ["--embedding-size", 8, "--hidden-size", 8, "--output-size", 8, "--epochs", 2]


@pytest.fixture
def pairs(exchanges):
    return [(post.split(), reply.split()) for post, reply in exchanges]


def quick(**changes):
    return Settings(**TINY, batch_size=12, learning_rate=0.02, **changes)


@pytest.mark.parametrize("architecture", list(Architecture))
def test_each_model_learns_to_answer_by_the_post(pairs, tmp_path, architecture):
    train(pairs, pairs[:4], tmp_path / "m", quick(architecture=architecture), epochs=12, patience=12)
    for topic, reply in ANSWERS.items():
        assert plain_replies(f"Wow {topic} today", weights=tmp_path / "m")[0] == reply


def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(pairs, tmp_path):
    whole = train(pairs, pairs[:4], tmp_path / "whole", quick(), epochs=3)
    train(pairs, pairs[:4], tmp_path / "parts", quick(), epochs=1)
    assert train(pairs, pairs[:4], tmp_path / "parts", quick(), epochs=3, resume=True) == whole
    assert (tmp_path / "parts").read_bytes() == (tmp_path / "whole").read_bytes()
    assert train(pairs, pairs[:4], tmp_path / "other", quick(seed=1), epochs=3) != whole
    with pytest.raises(ModelError, match="other data or settings"):
        train(pairs[2:], pairs[:4], tmp_path / "parts", quick(), resume=True)


def test_training_stops_early_and_keeps_the_best_epoch(pairs, tmp_path):
    unlike = [(post, reply[::-1]) for post, reply in pairs[:4]]
    history = train(pairs, unlike, tmp_path / "m", quick(), epochs=30, patience=2)
    assert len(history.perplexities) == history.best_epoch + 2 < 30
    assert Generator.load(tmp_path / "m").perplexity(unlike) == pytest.approx(history.best, rel=0.01)


def test_no_post_is_on_two_sides_of_the_split():
    rows = [Exchange("post", f"reply {n}", str(n % 70)) for n in range(100)]
    parts = split(rows)
    sides = [{row.post_id for row in part} for part in (parts.train, parts.validation, parts.test)]
    assert parts.test == rows[80:]
    assert sum(map(len, sides)) == len(set.union(*sides)) == 70


def test_the_papers_tsv_and_other_tables_read_alike(write_csv, tmp_path, caplog):
    post, reply = 'He said "no", twice', "Not true"
    (tmp_path / "a.jsonl").write_text(json.dumps({"post": post, "reply": reply}) + '\n{"post": "alone"}\n')
    write_csv("b.tsv", [["QueryID", "QueryText", "DocID", "DocText"], [7, post, 8, reply]], delimiter="\t")
    write_csv("c.csv", [["Reply", "Post"], [reply, post]], delimiter=";")
    assert [(row.post, row.reply) for row in read_exchanges([tmp_path])] == [(post, reply)] * 3
    assert "line 2: It has no reply" in caplog.text


def test_the_measures_of_a_known_pair():
    vectors = dict(zip(["this", "is", "fake", "faked", "news"], np.eye(5, dtype=np.float32), strict=True))
    scores = measure(["this", "is", "faked"], ["this", "is", "fake", "news"], vectors)
    brevity = np.exp(1 - 4 / 3)
    assert dict(zip(NAMES, scores, strict=True)) == pytest.approx(
        {
            "BLEU-2": 100 * brevity * (2 / 3 * 1 / 2) ** (1 / 2),
            "BLEU-3": 100 * brevity * (2 / 3 * 1 / 2 * 0.1) ** (1 / 3),
            "BLEU-4": 100 * brevity * (2 / 3 * 1 / 2 * 0.1 * 0.1) ** (1 / 4),
            "ROUGE-L": 100 * 4 / 7,
            "METEOR": 100 * 0.75 / (0.9 + 0.1 * 0.75) * (1 - 0.5 / 27),
            "Greedy Matching": 100 * (2 / 3 + 2 / 4) / 2,
            "Vector Extrema": 100 * 2 / 12**0.5,
        }
    )
    assert measure([], ["news"], vectors) == [0] * 7


def test_train_then_generate_then_eval(cli, exchanges, write_csv, tmp_path):
    data, model = write_csv("pairs.csv", [("post", "reply"), *exchanges]), tmp_path / "new" / "m.safetensors"
    status, out, _ = cli("train", "fcrg", data, "--out", model, "--architecture", "bl", *SMALL, "--json")
    assert (status, len(json.loads(out)["perplexities"])) == (0, 2)

    out = cli("generate", "--post", "wow moon", "--model", model, "--width", 3, "--tau", 4, "--json")[1]
    assert [len(reply.split()) >= 4 for reply in json.loads(out)["replies"]] == [True] * 3

    out = cli("eval", "fcrg", data, "--model", model, "--width", 2, "--json")[1]
    fixed, *rows = map(json.loads, out.splitlines())
    assert fixed["model"] == "@user fake news . url"
    assert fixed["scores"]["ROUGE-L"] == pytest.approx(50)
    assert [(row["tau"], row["paper"]["BLEU-2"]) for row in rows] == [(0, 7.678), (5, 7.925), (10, 7.576)]


def test_mistakes_get_one_line_and_overwrite_nothing(cli, exchanges, write_csv):
    data = write_csv("pairs.csv", [("post", "reply"), *exchanges])
    few = write_csv("few.csv", [("post", "reply"), *exchanges[:3]])
    other = write_csv("other.csv", [("post", "note"), ("a", "b")])
    before = data.read_bytes()
    for arguments, cause in [
        (["train", "fcrg", data, "--out", data], "exists"),
        (["train", "fcrg", data, "--out", data, "--resume"], "exists"),
        (["train", "fcrg", few, "--out", few.with_name("m")], "At least 10"),
        (["train", "fcrg", other, "--out", few.with_name("m")], "no column named 'reply'"),
        (["generate", "--post", "hello", "--model", data], "is not a file that"),
        (["eval", "fcrg", data, "--test-rows", 0], "No row is held out"),
    ]:
        status, _, err = cli(*arguments)
        assert status == 1 and cause in err.splitlines()[-1]
    assert data.read_bytes() == before
