"""Whole drafts, from the shipped weights and the real encoders."""

import re
from dataclasses import replace
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.platforms import length
from model.audit import check_drafts
from model.drafting import reasons, with_reason, write_drafts
from model.errors import ModelError
from model.fcrg.phrases import THANKS, VERDICT_LEADS
from model.records import FactCheck, Verdict, Voice
from tests.drafting.articles import BUSES, LIBRARY, MYTH, URL

ON_X = partial(length.fits, "x")
STATES_A_VERDICT = tuple(lead for leads in VERDICT_LEADS.values() for lead in leads)
NAMED = "sold the Harlow library to a casino"


def texts(post, article, **options):
    return [draft.text for draft in write_drafts(post, article, **{"fits": ON_X} | options)]


def test_three_different_drafts_each_give_a_reason_the_rating_and_the_link():
    drafts = write_drafts(MYTH, LIBRARY, fits=ON_X)
    assert len({draft.reason for draft in drafts}) == 3
    assert drafts[0].text.startswith(VERDICT_LEADS[Verdict.FALSE])
    for draft in drafts:
        assert ON_X(draft.text)
        assert (draft.origin, draft.bare, draft.text.count(URL)) == ("fcrg", False, 1)
        assert draft.reason in draft.text
        assert re.search("still owns|no record|satire|no casino", draft.reason)
        assert "Harlow Checks" in draft.text
        assert " False" in draft.text


def test_our_own_drafts_pass_the_check():
    checks = check_drafts(texts(MYTH, LIBRARY), LIBRARY, post=MYTH)
    assert [check.findings for check in checks] == [()] * 3


def test_no_reason_is_the_myth_furniture_or_a_correction():
    offered = " ".join(reasons(MYTH, LIBRARY))
    assert "still owns" in offered
    assert not re.search(r"kept the money|dump|newsletter|earlier version|Until then|\bWe\b", offered)


@pytest.mark.parametrize(
    "post", ["It's a hoax: Brenwick never sold the library.", "Lovely day in Harlow!", ""]
)
def test_a_post_that_does_not_assert_the_claim_is_told_what_was_rated(post):
    for text in texts(post, LIBRARY):
        assert not text.startswith(STATES_A_VERDICT)
        assert re.search(f"{NAMED}|sell the Harlow library", text)


@pytest.mark.parametrize(("post", "asked"), [("Did Brenwick really sell the library?", False), (MYTH, True)])
def test_someone_who_asked_is_thanked(post, asked):
    first = texts(post, LIBRARY, asked=asked)[0]
    assert first.startswith(THANKS)
    assert re.search(f"{NAMED}|sell the Harlow library", first)


def test_a_post_that_repeats_the_claim_to_deny_it_is_not_told_that_it_is_wrong():
    assert not texts(f"People keep saying {MYTH} She didn't, it's a hoax.", LIBRARY)[0].startswith(
        STATES_A_VERDICT
    )


def test_ample_room_gets_a_second_sentence_of_reason():
    first = texts(MYTH, LIBRARY, fits=partial(length.fits, "mastodon"))[0]
    assert "still owns" in first
    assert "no record" in first


def test_an_echo_of_the_myth_is_never_a_reason():
    echo = "Odalys Brenwick sold the Harlow library to a casino on the waterfront."
    assert not any("waterfront" in text for text in texts("Hm.", replace(LIBRARY, claim="", text=echo)))


def test_the_true_half_of_a_mixed_verdict_is_never_offered_alone():
    article = replace(BUSES, text="Fare records show that single bus fares in Harlow did double in May.")
    assert all(draft.bare for draft in write_drafts(BUSES.claim, article, fits=ON_X))


def test_a_mixed_verdict_says_what_is_right_and_what_is_not():
    first = texts(BUSES.claim, BUSES)[0]
    assert all(part in first for part in ("did double", "only 5 percent", "Half True"))


@pytest.mark.parametrize(("rating", "verdict"), [("Unproven", Verdict.UNPROVEN), ("", Verdict.UNRATED)])
def test_a_claim_that_was_not_rated_false_is_never_called_false(rating, verdict):
    for text in texts(MYTH, replace(LIBRARY, rating=rating, verdict=verdict)):
        assert not re.search("false|n't true|not true|debunk", text, re.IGNORECASE)
        assert ("rated" in text) == bool(rating)


def test_a_rating_written_as_prose_is_the_reason():
    conclusion = "The library belongs to the city and has never been put up for sale."
    [draft] = write_drafts(
        MYTH, replace(LIBRARY, rating=conclusion, verdict=Verdict.UNRATED), fits=ON_X, count=1
    )
    assert draft.reason.startswith(conclusion)
    assert "rated" not in draft.text


def test_an_article_without_text_gets_bare_drafts():
    drafts = write_drafts("Hm.", replace(LIBRARY, text=""), fits=ON_X)
    assert NAMED in drafts[0].text
    assert all(draft.bare and draft.text.endswith(URL) for draft in drafts)
    assert len({draft.text for draft in drafts}) == len(drafts) > 1


@pytest.mark.parametrize("claim", ["", LIBRARY.title])
@pytest.mark.parametrize("text", ["", LIBRARY.text])
def test_a_headline_that_denies_the_claim_is_not_rated_in_its_place(claim, text):
    found = texts("Hm.", replace(LIBRARY, claim=claim, text=text))
    assert re.search(rf"{NAMED}|Did the mayor sell the Harlow library\?", found[0])
    assert not re.search(r"(?:claim|rated|that) \"?(?:No, )?the mayor didn't", " ".join(found))


def test_a_missing_publisher_or_link_leaves_no_gap():
    assert "checks.example.org rated" in texts(MYTH, replace(LIBRARY, publisher=""))[0].replace(
        "Checks.", "checks."
    )
    assert texts(MYTH, replace(LIBRARY, publisher="", url=""))[0].endswith(
        "A fact-check rated this claim False."
    )


def test_another_language_gets_the_title_and_link_alone():
    post = "La alcaldesa vendió la biblioteca de la ciudad a un casino y se quedó con todo el dinero."
    [draft] = write_drafts(post, LIBRARY, fits=ON_X)
    assert (draft.text, draft.bare) == (f"Harlow Checks: {LIBRARY.title} {URL}", True)


def test_the_desks_voice_is_kept_and_counted():
    voice = Voice(opener="Hello!", sign_off="-The desk", disclosure="(Drafted by a bot, sent by a person.)")
    for text in texts(MYTH, LIBRARY, voice=voice):
        assert text.startswith("Hello! ")
        assert text.endswith(f"{URL} -The desk (Drafted by a bot, sent by a person.)")
        assert ON_X(text)


def test_quoted_text_notifies_nobody():
    article = replace(LIBRARY, claim="@brenwick sold the #Harlow library.", title="#Hoax by @heron", text="")
    assert not re.search("[@#]", " ".join(texts("Hm.", article)))


def test_a_member_can_swap_the_reason():
    other = reasons(MYTH, LIBRARY)[1]
    assert with_reason(MYTH, LIBRARY, other, fits=ON_X).reason == other
    assert with_reason(MYTH, LIBRARY, "The library is on the moon.", fits=ON_X) is None


def test_an_empty_article_and_a_voice_that_leaves_no_room_are_clear_errors():
    with pytest.raises(ModelError, match="article is empty"):
        texts(MYTH, FactCheck())
    with pytest.raises(ModelError, match="Shorten the opener"):
        texts(MYTH, LIBRARY, voice=Voice(opener="Hello. " * 50))


@settings(max_examples=25)
@given(st.integers(len(URL), 500), st.sampled_from([MYTH, "Hm."]))
def test_every_draft_fits_and_carries_the_link_once(limit, post):
    found = texts(post, LIBRARY, fits=lambda text: len(text) <= limit)
    assert found
    assert all(len(text) <= limit and text.count(URL) == 1 for text in found)
