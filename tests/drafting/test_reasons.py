"""How a sentence becomes a reason that stands alone."""

import pytest

from model.drafting.clauses import pieces
from model.drafting.people import people
from model.drafting.standalone import Setting, stand_alone, with_full_names

TEXT = [
    "Mayor Odalys Brenwick spoke in West Harlow.",
    "Brenwick left.",
    "Tavish Okonkwo stayed.",
    "Okonkwo sang.",
]
SETTING = Setting("Harlow Checks", people(TEXT), "Brenwick sold the library", "Brenwick sold the library", "")


def cuts(sentence):
    return [piece.text for piece in pieces(sentence)]


@pytest.mark.parametrize(
    ("sentence", "shorter"),
    [
        ("However, the city still owns the library.", "The city still owns the library."),
        ("The post went viral, but the city still owns the library.", "The city still owns the library."),
        ("While the photo is real, the crowd was added later.", "The crowd was added later."),
        ("The city owns the library, which opened in 1931.", "The city owns the library."),
        ("The library (built in 1931) was never for sale.", "The library was never for sale."),
        ("On May 4, 2026, Brenwick posted a copy of the deed.", "Brenwick posted a copy of the deed."),
        ("Because no sale is on record, we rate this claim false.", "No sale is on record."),
    ],
)
def test_a_sentence_is_cut_at_its_clauses(sentence, shorter):
    assert shorter in cuts(sentence)


@pytest.mark.parametrize(
    ("sentence", "distortion"),
    [
        ("Bus fares doubled in Harlow, but only for single tickets.", "Bus fares doubled in Harlow."),
        ("The bridge is safe to cross, as long as only cars use it.", "The bridge is safe to cross."),
        ("The library did not close because the mayor sold it.", "The library did not close."),
        ("The blog said the mayor left, and the library was sold.", "The library was sold."),
        ("On May 4, 2026, Harlow had no buses on the road.", "Harlow had no buses on the road."),
        ("The clinic treats children, adults, and the elderly.", "The clinic treats children, adults."),
        ("The annual fare (not counting fees) has fallen.", "The annual fare has fallen."),
        ('The sign read "the pool is shut, but the gym is open all day."', 'The gym is open all day."'),
        ("The story came from the Heron, a website that prints satire.", "The story came from the Heron."),
    ],
)
def test_no_cut_changes_the_meaning(sentence, distortion):
    assert distortion not in cuts(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        "He never signed the deed.",
        "On May 4, he signed the deed.",
        "Out-of-date figures The city has owned the library since 1931.",
        "This shows that nothing was sold.",
        "Until then, the city owns the library.",
        "They never met the buyer.",
        "It was renewed for ten years.",
        "The lease was renewed that year.",
        "The deed is shown below.",
        "We have a huge deficit with Westmark.",
        "We have verified three thousand illegal ballots.",
        "We rate this claim False.",
        "Brenwick's statement is accurate but needs additional information.",
        "The figures for income and poverty do not.",
        "Cycling remains legal everywhere else in Harlow.",
        "Was the library ever for sale?",
    ],
)
def test_a_sentence_that_leans_on_its_article_is_refused(sentence):
    assert stand_alone(sentence, "Brenwick and Okonkwo met.", SETTING) is None


@pytest.mark.parametrize(
    ("previous", "sentence", "repaired"),
    [
        ("", "We found no record of a sale.", "Harlow Checks found no record of a sale."),
        ("", "We haven't seen any deed of sale.", "Harlow Checks hasn't seen any deed of sale."),
        ("Brenwick denied it.", "She never signed a deed.", "Brenwick never signed a deed."),
        ("The photo is real.", "It was taken in 2019.", "The photo was taken in 2019."),
        ("", "It is true that fares rose.", "It is true that fares rose."),
    ],
)
def test_a_reference_with_one_meaning_is_spelled_out(previous, sentence, repaired):
    assert stand_alone(sentence, previous, SETTING) == repaired


def test_a_surname_is_given_in_full_once_unless_the_reader_has_it():
    text = "Okonkwo asked Brenwick, and Okonkwo left Harlow."
    assert (
        with_full_names(text, "Brenwick lied", SETTING)
        == "Tavish Okonkwo asked Brenwick, and Okonkwo left Harlow."
    )


def test_a_word_before_a_name_is_not_taken_for_a_first_name():
    text = ["Referencing Okonkwo, the blog showed a Great Dane Juliana.", "Okonkwo left.", "Juliana barked."]
    assert people(text) == {}
