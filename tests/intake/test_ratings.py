import pytest
from hypothesis import given
from hypothesis import strategies as st

from model import rating_words
from model.ratings import short_rating, stated_rating, verdict_of
from model.records import Verdict

RATINGS = {
    "true": [
        "Correct Attribution",
        "TRUE",
        "Verdadeiro",
        "Verdict: True",
        "Not a hoax!",
        "Accurate. Records agree.",
    ],
    "mostly-true": ["mostly_true", "One Pinocchio", "Truth! But now ended!", "Accurate. However, it is old."],
    "mixed": [
        "Half-True",
        "Partlyfalse",
        "Engañoso",
        "Truth! & Fiction!",
        "True, but misleading",
        "Not entirely true",
    ],
    "mostly-false": ["barely-true", "Three Pinocchios", "Mostly Fiction!", "Größtenteils falsch"],
    "false": [
        *(
            "Not true",
            "Four Pinocchios",
            "Falso",
            "pants-fire",
            "Labeled Satire",
            "Miscaptioned",
            "Altered photo",
        ),
        *("Rating: Fake About this rating", "False. It is true that he spoke, but not so.", "YANLIŞ", "錯誤"),
    ],
    "unproven": ["Unproven!", "No evidence", "this lacks evidence."],
    "unrated": [
        *("", "0", "5/5", "Promise Kept", "Full Flop", "Truth?", "True or false", "Not false", "Three Crows"),
        *("Fact: the bridge is still closed.", "Real photo, wrong caption", "No, it is true", "Correction"),
    ],
}


@pytest.mark.parametrize(("rating", "verdict"), [(r, v) for v, ratings in RATINGS.items() for r in ratings])
def test_a_rating_gets_its_verdict(rating, verdict):
    assert verdict_of(rating) == verdict


def test_no_listed_word_is_shadowed_by_another_verdict():
    for verdict, words in rating_words.WORDS.items():
        assert [word for word in words.split(",") if verdict_of(word.strip()) != verdict] == []


def test_the_desks_own_ratings_come_first():
    extra = {"three crows": Verdict.FALSE, "Misleading": Verdict.MOSTLY_FALSE}
    assert verdict_of("Rating: Three Crows!", extra) == "false"
    assert verdict_of("Misleading. The chart is cut.", extra) == "mostly-false"


@pytest.mark.parametrize(
    ("sentence", "rating"),
    [
        ("We rate the statement Mostly True.", "Mostly True"),
        ("She didn't say it, so we rate this claim: Pants on Fire!", "Pants on Fire!"),
        ("We rate it False because no record exists.", "False"),
        ('We rate the claim that "the photo of the bridge is fake" True.', "True"),
        ("If she had said so, we would rate it True.", ""),
        ("We can't rate this claim True.", ""),
        ("We rate the first part True and the second False.", ""),
        ("We rate this far from true.", ""),
        ("We rated a similar claim False.", ""),
    ],
)
def test_a_closing_sentence_gives_a_rating_only_when_it_states_one(sentence, rating):
    assert stated_rating(sentence) == rating


def test_a_reply_quotes_only_the_rating():
    assert short_rating("False. No such law exists.") == "False"
    assert short_rating("pants-fire") == "Pants on Fire"


@given(st.sampled_from([r for ratings in RATINGS.values() for r in ratings if r.isascii()]), st.text(" \t\n"))
def test_letter_case_and_spacing_never_change_a_verdict(rating, space):
    assert verdict_of(space + rating.upper() + space) == verdict_of(rating.lower()) == verdict_of(rating)


@given(st.text())
def test_any_text_has_a_verdict(text):
    assert verdict_of(text) in Verdict
