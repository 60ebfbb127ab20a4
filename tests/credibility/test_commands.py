import json
import random

import numpy as np
import pytest

from benchmarks import truth_discovery
from model.credibility import corpora
from model.credibility.combiners import Combiners
from model.credibility.evaluation.metrics import two_class
from model.credibility.training import Folds
from model.credibility.weights import Weights, load
from tests.credibility.conftest import CLAIM

AGAINST = {
    "text": "Quill has not banned bicycles.",
    "url": "https://herald.example/b",
    "published": "2025-03-04",
}


def rows(out):
    return [json.loads(line) for line in out.splitlines()]


def test_rows_are_assessed_and_a_bad_one_does_not_stop_the_rest(cli, desk, store, tmp_path):
    store(desk, CLAIM, "True")
    given = [
        {"id": "given", "claim": CLAIM, "evidence": [AGAINST]},
        {"id": "none", "claim": CLAIM, "evidence": []},
        {"id": "retrieved", "claim": CLAIM},
        {"id": "no text", "claim": CLAIM, "evidence": [{"url": "https://a.example"}]},
        {"id": "date", "claim": CLAIM, "evidence": [AGAINST | {"published": "03/04/2025"}]},
        {"id": "many", "claim": CLAIM, "evidence": [AGAINST] * 201},
        {"id": "empty", "claim": " "},
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, given)))
    status, out, _ = cli("assess", "--input", tmp_path / "in.jsonl", "--json")
    assert status == 1
    assert [row.get("label") or row["error"] for row in rows(out)] == [
        "false",
        "unsure",
        "true",
        "The text of evidence 1 is empty.",
        "Evidence 1 has the date '03/04/2025'. Write it as YYYY-MM-DD.",
        "There are 201 pieces of evidence, and the limit is 200.",
        "The claim is empty.",
    ]
    assert rows(out)[0]["evidence"][0].items() >= AGAINST.items()


@pytest.mark.parametrize("evidence", [AGAINST["text"], json.dumps(AGAINST), json.dumps([AGAINST])])
def test_evidence_is_a_passage_or_json(cli, desk, evidence):
    status, out, _ = cli("assess", "--claim", CLAIM, "--evidence", evidence)
    assert status == 0 and out.startswith("Claim 1: false") and AGAINST["text"] in out


def test_imported_ratings_weigh_the_evidence(cli, desk, tmp_path):
    (tmp_path / "sites.csv").write_text(
        "Domain;Score\nwww.Herald.example;12,5\nherald.example/blog;90\nx.example;n/a\n"
    )
    status, _, err = cli("import-ratings", tmp_path / "sites.csv")
    assert status == 1 and "--out-of" in err
    status, out, err = cli("import-ratings", tmp_path / "sites.csv", "--out-of", 100, "--json")
    assert rows(out) == [{"imported": 1, "skipped": 2}] and "Line 3" in err and "Line 4" in err
    [row] = rows(cli("assess", "--claim", CLAIM, "--evidence", json.dumps(AGAINST), "--json")[1])
    assert (row["label"], row["evidence"][0]["reliability"]) == ("unsure", 0.12)


def write_folds(folder, *, telling):
    """Made-up claims. Only with `telling` does the evidence say anything of the label."""
    chance = random.Random(0)
    (folder / "declare-snopes").mkdir()
    (folder / "popat-snopes").mkdir()
    write_ups = []
    for fold in range(corpora.FOLDS):
        claims = {}
        for number in range(40):
            key, true = f"{fold}-{number}", chance.random() < 0.4
            claim = " ".join(f"{chance.randrange(10**5)}x" for _ in range(3))
            cue = ("confirmed" if true else "hoax") if telling else chance.choice(["confirmed", "hoax"])
            texts = [
                f"{claim} {cue} say {' '.join(chance.choices('bcdefgh', k=5))} own{key}x" for _ in range(3)
            ]
            evidence = [[0, text, f"only{key}.example"] for text in texts] + [
                [0, f"{claim} snopes", "a.example"]
            ]
            claims[key] = {"claim_text": claim, "cred_label": str(true).lower(), "evidences": evidence}
            write_ups.append(
                {"Claim_ID": key, "Claim": claim, "Credibility": str(true).lower(), "Description": texts[0]}
            )
        (folder / "declare-snopes" / f"test_{fold}.json").write_text(json.dumps(claims))
    (folder / "popat-snopes" / "claims.jsonl").write_text("\n".join(map(json.dumps, write_ups)))
    return Folds(corpora.declare(folder, "snopes", cleaned=True), folder)


def test_no_label_of_the_test_fold_reaches_its_scores(tmp_path):
    def logits(folds):
        combiners = Combiners.fit(*folds.training({0}))
        return [combiners.logits(method, *folds.test(0)) for method in ("content", "distant", "crf")]

    before = logits(write_folds(tmp_path, telling=False))
    for name, key in (
        ("declare-snopes/test_0.json", "cred_label"),
        ("popat-snopes/claims.jsonl", "Credibility"),
    ):
        # The first fold's 40 claims come first in both files.
        parts = (tmp_path / name).read_text().split(f'"{key}": "')
        flipped = [
            ("false" + part[4:] if part.startswith("true") else "true" + part[5:]) for part in parts[1:41]
        ]
        (tmp_path / name).write_text(f'"{key}": "'.join([parts[0], *flipped, *parts[41:]]))
    after = logits(Folds(corpora.declare(tmp_path, "snopes", cleaned=True), tmp_path))
    np.testing.assert_allclose(before, after)


def test_each_method_learns_from_telling_evidence_and_survives_saving(tmp_path):
    folds = write_folds(tmp_path, telling=True)
    assert set(folds.batch.sizes) == {3}
    Weights(folds.scorers({0}), Combiners.fit(*folds.training({0})), load().judge).save(tmp_path / "model")
    weights, (batch, _) = load(tmp_path / "model"), folds.test(0)
    for method in ("content", "distant", "crf"):
        logits = weights.combiners.logits(method, batch, weights.scorers.score(batch))
        assert two_class(logits, folds.labels[folds.folds == 0])["macro_accuracy"] > 0.9


@pytest.mark.parametrize("command", [("eval", "credibility"), ("train", "credibility", "--out", "unused")])
def test_missing_data_is_one_line(cli, tmp_path, command):
    status, _, err = cli(*command, tmp_path)
    assert status == 1 and "test_0.json is missing" in err


@pytest.mark.parametrize("method", truth_discovery.METHODS.values())
def test_truth_discovery_sides_with_the_sites_that_agree(method):
    site, claim = np.divmod(np.arange(12), 4)
    true = np.array([True, False, True, False])
    votes = truth_discovery.Votes(site, 2 * claim + (true[claim] ^ (site == 2)), np.ones(12), np.ones(12), 4)
    assert list(truth_discovery.lean(method(votes)) > 0) == list(true)
