"""How a title names the claim."""

import pytest

from model.drafting.frames import named_frames
from model.drafting.headlines import from_title
from model.drafting.naming import Form
from model.records import FactCheck, Verdict


def as_claim(title, verdict, claim=""):
    return [
        naming.text for naming in from_title(title, claim, verdict, "") if naming.form is not Form.HEADLINE
    ]


@pytest.mark.parametrize(
    ("title", "verdict", "claim"),
    [
        ("Brenwick paid for library ad. Here's what we know", Verdict.TRUE, "Brenwick paid for library ad"),
        ("Yes, Tavish Okonkwo Jr. swam across harbor", Verdict.TRUE, "Tavish Okonkwo Jr. swam across harbor"),
        ("Posts claim mayor refused offer. Here's the truth", Verdict.MIXED, "Mayor refused offer"),
    ],
)
def test_a_title_gives_the_claim_without_its_teaser(title, verdict, claim):
    assert as_claim(title, verdict) == [claim]


@pytest.mark.parametrize(
    ("title", "verdict", "claim"),
    [
        ("Brenwick kept library open. Here's what we know", Verdict.FALSE, ""),
        ("Brenwick pocketed medal, but no evidence she stole it", Verdict.TRUE, ""),
        (
            "Brenwick's double standard on libraries?",
            Verdict.TRUE,
            "Brenwick has a double standard on libraries",
        ),
    ],
)
def test_a_title_that_comments_is_not_rated_as_the_claim(title, verdict, claim):
    assert as_claim(title, verdict, claim) == []


def test_a_quoted_rating_does_not_touch_the_quoted_claim():
    article = FactCheck(
        url="", claim="Bus fares doubled.", rating="Mixture", verdict=Verdict.MIXED, publisher="Heron"
    )
    assert 'Heron rated "Bus fares doubled" as "Mixture"' in [frame.text for frame in named_frames(article)]
