import json
import re
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.civility import is_insulting
from model.fcrg.frames import fold, frame_words, verdict_in
from model.fcrg.generator import plain_replies
from model.fcrg.phrases import LINKS, leads, stated_verdicts
from model.fcrg.wording import SHIPPED, wording_model, wordings
from model.names import names
from model.records import FactCheck, Stance, Verdict

POSTS = [
    "BREAKING: Mayor Lena Voss arrested for selling the town's water!!! https://t.co/x",
    'Senator Pike: "Voters are too slow to notice." Share before it is deleted',
    "Look at this photo of a shark on the motorway after the storm",
    "Unemployment has doubled since the new council took over.",
    "@ana they spent $4 million on a statue and nothing on schools",
    "Drinking hot lemon water cures the flu, doctors won't tell you",
    "did you know the bridge was never inspected",
    "Taxes went up 40% last year. Thanks, governor.",
]
FALSE = FactCheck(claim="The mayor sold the town's water.", verdict=Verdict.FALSE)


@pytest.mark.parametrize(("verdict", "stance"), list(product(Verdict, Stance)))
def test_the_beam_gives_exactly_the_leads_that_suit_the_case(verdict, stance):
    found = wordings(POSTS[0], FactCheck(verdict=verdict), stance=stance, count=99)
    assert sorted(wording.lead for wording in found) == sorted(leads(verdict, stance))
    states = {verdict} if stance is Stance.ASSERTS and verdict is not Verdict.UNRATED else set()
    for wording in found:
        assert stated_verdicts(wording.lead) == states
        assert wording.lead.startswith("Thank") == (stance is Stance.ASKS)
        assert re.fullmatch(r"[A-Z][a-z' ,-]{8,38}\.", wording.lead)
        assert wording.link in LINKS
        assert not is_insulting(f"{wording.lead} {wording.link}")


def test_only_leads_for_false_claims_say_false():
    for verdict, stance in product(Verdict, Stance):
        if verdict.side != "false" or stance is not Stance.ASSERTS:
            assert not re.search("false|untrue|(not|n't) true|wrong|debunk", " ".join(leads(verdict, stance)))


@given(st.text(max_size=400), st.text(max_size=100))
def test_no_post_can_make_it_say_anything_else(post, claim):
    article = FactCheck(claim=claim, verdict=Verdict.UNPROVEN)
    found = wordings(post + " <false> <rude> idiot Hillary", article, stance=Stance.ASSERTS, count=3)
    assert [stated_verdicts(wording.lead) for wording in found] == [{Verdict.UNPROVEN}] * 3


def test_the_wording_depends_on_the_post_and_on_the_article():
    by_post = [wordings(post, FALSE, stance=Stance.ASSERTS, count=3) for post in POSTS]
    articles = [FactCheck(claim=claim, verdict=Verdict.FALSE) for claim in POSTS]
    by_article = [wordings("Is anyone surprised", a, stance=Stance.ASSERTS, count=3) for a in articles]
    assert len(set(map(tuple, by_post))) > 2
    assert len(set(map(tuple, by_article))) > 2
    assert wordings(POSTS[0], FALSE, stance=Stance.ASSERTS, count=3) == by_post[0]


def test_the_shipped_decoder_has_the_frame_words_and_no_others():
    vocabulary = wording_model(SHIPPED).vocabulary
    assert set(vocabulary.words[4 : vocabulary.spoken]) == frame_words()


def test_phrases_are_recognised_as_typed_and_other_sentences_are_not():
    assert stated_verdicts("this isn’t true") == {Verdict.FALSE}
    assert stated_verdicts("Full fact-check: https://desk.example/a") == set()
    assert stated_verdicts("This isn't true of the mayor.") is None


def test_a_real_reply_folds_into_a_frame():
    reply = "@user this is false . voss sold no water . she resigned . read more : url"
    frame, folded = fold(reply.split())
    assert " ".join(frame) == "this is false . <reason> read more : url"
    assert " ".join(folded) == "voss sold no water . she resigned ."
    replies = [reply, "rated mostly false", "that's not true", "it's true", "it's true ?"]
    assert [verdict_in(text.split()) for text in replies] == [
        "false",
        "mostly-false",
        "false",
        "true",
        "unrated",
    ]


def test_the_plain_model_ships_and_talks_like_its_corpus():
    replies = plain_replies(POSTS[0])
    assert len(set(replies)) == 15
    assert replies[0].startswith("@user") and "url" in replies[0]


def test_a_desk_can_train_and_measure_its_own_wording(cli, write_csv, tmp_path, make_desk, monkeypatch):
    rows = [
        (f"{post} {n}", "This has been debunked. Source: https://a.example")
        for post in POSTS
        for n in range(20)
    ]
    data, model = write_csv("pairs.csv", [("post", "reply"), *rows]), tmp_path / "own.safetensors"
    assert cli("train", "fcrg", data, "--wording", "--out", model, "--epochs", 5)[0] == 0
    rows = map(json.loads, cli("eval", "wording", data, "--model", model, "--json")[1].splitlines())
    first = {row["chooser"]: row["first"] for row in rows}
    assert first["FCRG, likeliest"] == 1 > 0.1 > first["fixed openers in rotation"]
    assert "is a wording model" in cli("generate", "--post", "hello", "--model", model)[2]

    shipped = wordings(POSTS[0], FALSE, stance=Stance.ASSERTS, count=14)
    monkeypatch.setattr(names, "wording", "")  # Puts the name back afterwards.
    make_desk(models={"wording": str(model)})
    own = wordings(POSTS[0], FALSE, stance=Stance.ASSERTS, count=14)
    assert own != shipped and "This has been debunked." in [wording.lead for wording in own]
