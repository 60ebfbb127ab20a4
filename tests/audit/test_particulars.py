import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from model.audit.details import same_number
from model.audit.word_list import ordinary_in
from model.particulars import proper_names, quantities, quotes


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("$1.5bn", 1.5e9, "$"),
        ("300,000 dollars", 300_000, "$"),
        ("twenty-five per cent", 25, "%"),
        ("three quarters", 75, "%"),
        ("19 percentage points", 19, "points"),
        ("in 1987", 1987, "year"),
    ],
)
def test_numbers_are_read_however_they_are_written(text, value, unit):
    assert [(number.value, number.unit) for number in quantities(text)] == [(value, unit)]


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 10**12), st.sampled_from("$£€"))
def test_an_amount_keeps_its_value_and_currency(value, sign):
    assert [(n.value, n.unit) for n in quantities(f"It cost {sign}{value:,}.")] == [(value, sign)]


@pytest.mark.parametrize(
    ("draft", "article", "fair"),
    [
        ("about 300,000", "301,797", True),
        ("nearly $33 million", "$32.7 million", True),
        ("more than $33 million", "$32.7 million", False),
        ("310,000", "301,797", False),
        ("19%", "19 percentage points", False),
        ("about 2019", "2020", False),
    ],
)
def test_rounding_must_be_fair(draft, article, fair):
    assert same_number(quantities(draft)[0], quantities(article)[0]) is fair


def test_a_sentences_first_word_is_a_name_only_if_it_is_no_ordinary_word():
    assert proper_names("Officials met Mayor Dana Whitlock.") == ["Dana Whitlock"]
    assert proper_names("Whitlock met officials.") == ["Whitlock"]


def test_an_apostrophe_opens_no_quote():
    assert quotes("Reyes's staff didn't say “never again”.") == ["never again"]


def test_the_word_list_keeps_words_that_are_mostly_lower_case():
    assert ordinary_in({"▁table": 1, "▁Paris": 2, "▁Table": 3, "▁paris": 4, "ing": 5}) == ["table"]
