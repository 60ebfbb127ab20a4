import numpy as np
import scipy.sparse

from model.drafting import picker, training
from model.drafting.corpus import entries


def test_a_round_learns_what_makes_a_reason_for_each_kind_of_verdict():
    """The last measurement marks a good reason for false claims, and a bad one for true claims."""
    chance = np.random.default_rng(0)
    article = np.repeat(np.arange(60), 8)
    false, signal = article % 2 == 0, chance.random(len(article)) < 0.5
    rows = np.column_stack([false, false * 0, ~false, false * 0, signal]).astype(np.float32)
    noise = chance.normal(size=(len(article), 8)).astype(np.float32)
    grade = 2 * (signal == false)
    words = scipy.sparse.csr_matrix(noise)
    known = training.Examples(article, grade, article * 0 + 100, rows, words, noise[:, :3], noise)
    results = training.cross_validate(known, np.zeros(8, np.float32))
    assert results["third round"][0] == 1
    assert results["chance"][0] < 0.7


def test_no_test_article_is_graded_for_training(shared_data):
    splits = {entry.key: entry.split for entry in entries(shared_data)}
    assert {splits[key] for key in training.grades()} == {"train", "dev"}


def test_the_shipped_weights_are_for_the_default_entailment_model():
    assert np.allclose(picker.load()["fingerprint"], training.scrutiny.fingerprint(), atol=2e-3)
