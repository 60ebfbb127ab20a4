from dataclasses import replace

import pytest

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
        ("Mayor Felix Okoro sold the Port Alden ferry to a casino company", FERRY, "Felix Okoro"),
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
