from dataclasses import replace

import pytest

from model.audit import check_drafts
from model.records import Stance
from model.stance import mismatch, post_stance, statement
from tests.audit.articles import FERRY, LIBRARY


@pytest.mark.parametrize(
    ("post", "stance"),
    [
        ("BREAKING: Mayor Dana Whitlock sold the Port Alden ferry to a casino company!", Stance.ASSERTS),
        ("Whitlock never sold the ferry to a casino.", Stance.DENIES),
        ("The claim that Whitlock sold the Port Alden ferry to a casino is false.", Stance.DENIES),
        ("Did Whitlock sell the ferry to a casino?", Stance.ASKS),
        ("Whitlock sold the ferry to a casino and the moon to Belgium /s", Stance.JOKES),
        ("Lovely weather at the harbor today", Stance.UNCLEAR),
        ("@desk https://example.com/picture", Stance.UNCLEAR),
    ],
)
def test_what_a_post_does_with_the_claim(post, stance):
    assert post_stance(post, FERRY) is stance


def test_a_title_that_denies_the_claim_is_not_taken_for_it():
    article = replace(FERRY, claim="", title="No, Dana Whitlock didn't sell the Port Alden ferry")
    assert statement(article) == "Dana Whitlock did sell the Port Alden ferry"
    assert post_stance("Dana Whitlock didn't sell the Port Alden ferry.", article) is Stance.DENIES


@pytest.mark.parametrize(
    ("post", "article", "named"),
    [
        ("Mayor Felix Okoro sold the Port Alden ferry to a casino company", FERRY, "names Dana Whitlock"),
        ("Mayor Rupert Whitlock sold the Port Alden ferry to a casino company", FERRY, "Rupert Whitlock"),
        ("Brenton closed its library for good in 2009", LIBRARY, "2009"),
        ("Whitlock gave a lovely speech at the flower show", FERRY, "doesn't seem to be about"),
        ("https://example.com/picture", FERRY, "no words"),
    ],
)
def test_a_post_about_something_else_is_named_as_such(post, article, named):
    assert named in mismatch(post, article)


def test_a_post_in_its_own_words_fits():
    assert mismatch("Our mayor just handed the town ferry to a casino. #PortAlden2025", FERRY) == ""


SALE = "Whitlock sold the Port Alden ferry to a casino company"
DENIALS = [
    "People keep saying {}. She didn't, it's a scam.",
    "My uncle thinks {}. He's wrong.",
    "Saw a post claiming {}. Nope.",
    "{}? Never happened.",
    "The rumour that {} is nonsense.",
    "No, it's not true that {}.",
    "Stop sharing the story that {}.",
    "'{}' - total rubbish.",
    "You may have heard that {}. It's a hoax.",
    "FALSE: {}",
    "They say {}. That is not true.",
    "There's no evidence that {}.",
    "Everyone believes {} but it never happened",
    "{}, says the meme. Don't fall for it.",
    "Myth: {}. Fact: the city owns it.",
    "I read that {}, but that was a lie.",
]
DOUBTS = [
    "People keep saying {}.",
    "My neighbour swears {}.",
    "Apparently {}",
    "I heard {}. Anyone know more?",
    "Is it true that {}?",
    "{}. Is this real?",
    "{}??",
    "Can someone confirm that {}",
    "Rumor has it {}",
    "There's a story going around that {}.",
    "{}. Source?",
    "{}. Not sure I buy it.",
    "Imagine believing {}",
    "Reyes denies that {}",
    "{}. Yeah, right.",
    "Someone told me {}",
]


@pytest.mark.parametrize("form", DENIALS + DOUBTS)
def test_a_post_that_relays_doubts_or_denies_the_claim_never_asserts_it(form):
    assert post_stance(form.format(SALE), FERRY) is not Stance.ASSERTS


@pytest.mark.parametrize("form", DENIALS)
def test_a_denial_counts_wherever_it_stands(form):
    assert post_stance(form.format(SALE), FERRY) is Stance.DENIES


def test_a_post_with_another_figure_is_named_as_such():
    article = replace(FERRY, claim="Dana Whitlock sold the Port Alden ferry for $40 million.")
    assert "figure" in mismatch("Dana Whitlock sold the Port Alden ferry for $900 million", article)
    assert mismatch("Dana Whitlock sold the Port Alden ferry for $40m", article) == ""


@pytest.mark.parametrize(
    ("post", "status"),
    [
        (FERRY.claim, "supported"),
        ("Mayor Dana Whitlock sold the Port Alden lighthouse to a casino company", "review"),
        (f"My aunt thinks {SALE}. It's an AI video.", "review"),
    ],
)
def test_a_bare_verdict_needs_a_post_that_makes_this_very_claim(post, status):
    assert check_drafts([f"That's false. {FERRY.url}"], FERRY, post=post)[0].status == status
