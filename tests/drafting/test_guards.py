"""What a draft must never pass on or call false, however well it scores."""

from dataclasses import replace

import pytest

from model.drafting import choice
from model.drafting.candidates import candidates
from model.drafting.picker import Judgement
from model.records import Verdict
from tests.drafting.articles import LIBRARY, MYTH
from tests.drafting.test_drafts import NAMED, STATES_A_VERDICT, texts

REPORT = f"A viral post claims that {MYTH}"
FINDING = "However, county records show that the city still owns the Harlow library."


def shortlist(*paragraphs):
    article = replace(LIBRARY, text="\n".join([REPORT, *paragraphs, FINDING]))
    found = " ".join(reason.candidate.text for reason in choice.for_post("Hm.", article))
    assert "still owns" in found
    return found


@pytest.mark.parametrize(
    "block",
    [
        ["The post read:", "Harlow, 4 May", "Critics claimed a cover-up. No councillor has seen the deed."],
        [
            "The post came back in May. It stated:",
            "Read this.",
            "Can you believe the story? No councillor has seen the deed.",
        ],
        ["Part of the leaflet is shown below:", "No councillor has seen the deed."],
        ["My cousin works there and I trust her. No councillor has seen the deed."],
        ["What a disgrace! No councillor has seen the deed."],
        ["According to several blog posts, no councillor has seen the deed."],
        ["One Facebook user wrote that no councillor has seen the deed."],
    ],
)
def test_the_rumors_own_words_are_no_reason_even_without_quotation_marks(block):
    assert "seen the deed" not in shortlist(*block)


def test_the_same_sentence_is_a_reason_in_the_articles_own_voice():
    assert "seen the deed" in shortlist("No councillor has seen the deed.")


def test_a_namesakes_act_is_not_pinned_on_the_person_in_the_claim():
    text = """Brenwick is the mayor. Mayor Odalys Brenwick took office in May.
The notice came from a user who went by Odalys Brenwick. She put the library up for sale as a prank."""
    found = [candidate.text for candidate in candidates(replace(LIBRARY, text=text))]
    assert found
    assert not any("Brenwick put" in text for text in found)


@pytest.mark.parametrize(
    "verdict", [Verdict.FALSE, Verdict.MIXED, Verdict.UNPROVEN, Verdict.UNRATED, Verdict.TRUE]
)
def test_only_a_true_claim_gets_a_reason_that_entails_it(verdict, monkeypatch):
    text = "In fact, a casino bought the Harlow library from the mayor, although no vote was held."
    article = replace(LIBRARY, verdict=verdict, text=text)
    monkeypatch.setattr(choice, "judge", lambda _, items: [Judgement(5, 0.55, 0)] * len(items))
    offered = choice.for_post(MYTH, article)
    assert offered
    assert bool(choice.vetted(article, offered)) == (verdict is Verdict.TRUE)


@pytest.mark.parametrize(
    "sentence",
    [
        'A rival dubbed Brenwick "Roulette Odalys" during the library debate.',
        'Tavish Okonkwo said the mayor was "a pathetic coward" during the library debate.',
    ],
)
def test_a_reason_never_quotes_an_insult(sentence):
    assert "debate" not in shortlist(sentence)


def test_a_reason_may_quote_civil_words():
    assert "debate" in shortlist(
        'Tavish Okonkwo said the lease was "safe for years" during the library debate.'
    )


@pytest.mark.parametrize(
    "post",
    [
        "Mayor Odalys Brenwick sold the Harlow library car park to a casino.",
        "Mayor Odalys Brenwick sold the old Harlow library to a casino. Share this!",
        "Mayor Odalys Brenwick sold the Harlow library to a casino in 1998.",
    ],
)
def test_a_post_that_qualifies_the_claim_is_told_what_was_rated(post):
    for text in texts(post, LIBRARY):
        assert not text.startswith(STATES_A_VERDICT)
        assert NAMED in text or "sell the Harlow library" in text


def test_emphasis_and_comment_leave_the_claim_the_same():
    post = f"BREAKING: {MYTH} Share before they delete this!"
    assert texts(post, LIBRARY)[0].startswith(STATES_A_VERDICT)
