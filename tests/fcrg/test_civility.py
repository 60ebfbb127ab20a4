import json

import pytest

from model.civility import is_abusive, is_insulting


@pytest.mark.parametrize(
    "text",
    [
        "That's false, you idiot.",
        'You "idiot", that is false.',
        "Only a fool would believe this.",
        "You’re such a clown.",
        "This is bullsh*t.",
        "ＳＴＵＰＩＤ take",
        "What a mo\u200bron.",
        "This is false. Do your research.",
        "Stop lying.",
        "Anyone with half a brain knows this.",
        "She said it and she is an idiot.",
        "What a ridiculous, disgusting post.",
    ],
)
def test_insults_scorn_and_swearing_are_caught(text):
    assert is_insulting(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "The suspect was never charged with rape or murder.",
        "Black Americans are not more likely to kill police officers.",
        "No study links gay adoption to child sexual abuse.",
        "The bill does not let illegal immigrants vote, and Muslims are not exempt from it.",
        "The Nazi flag was added to the photo, and the racist caption is fake.",
        "Doctors declared the patient brain-dead two days later.",
        "Senator Pike never called voters stupid.",
        'There is no record of the line "voters are idiots" in her speech.',
        "The clip first appeared on BitChute and shows a Shiite shrine, not Scunthorpe.",
        "The drug is not more dangerous when you lie down, and the app gives you tools to check.",
        "The fact is that the corruption inquiry cleared Dick Harrow. PolitiFact rates this Pants on Fire.",
        "@idiot_watch Thanks for asking. https://desk.example/stupid-law-hoax",
    ],
)
def test_sober_prose_about_hard_subjects_passes(text):
    assert not is_insulting(text)


def test_scorn_is_barred_from_drafts_but_is_not_abuse():
    for text in ("Wake up people. The tap water is poisoned.", "Do your own research!"):
        assert is_insulting(text) and not is_abusive(text)
    for text in ("You are a traitor.", "We know where you live.", "Wake up, morons."):
        assert is_insulting(text) and is_abusive(text)


def test_training_weighs_abuse_and_never_its_target(cli, tmp_path):
    for part in ("train", "val"):
        (tmp_path / f"{part}_text.txt").write_text("muslims are gormless\nthe bus is late\nyou idiot\n" * 40)
        (tmp_path / f"{part}_labels.txt").write_text("1\n0\n1\n" * 40)
    assert cli("train", "civility", tmp_path, "--out", tmp_path / "w.json")[0] == 0
    weights = json.loads((tmp_path / "w.json").read_text())["weights"]
    assert weights and not any("muslim" in name for name in weights)
    report = json.loads(cli("eval", "civility", tmp_path, "--json")[1])
    assert (report["precision"], report["recall"]) == (1, 0.5)
