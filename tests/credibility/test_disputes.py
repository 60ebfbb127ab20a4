"""Whole articles as evidence: the myth that they report is not their finding."""

import pytest

from tests.credibility.conftest import CLAIM
from tests.credibility.test_assessing import label

FILLER = "The council met on Tuesday.\nIts next meeting is in May.\nThe harbour is being dredged."
REPORTS = [
    f'An image has spread widely alongside the words: "{CLAIM}"',
    f"A campaign advert says that {CLAIM}",
    f"Councillor Bo Reed told a radio show that {CLAIM}",
]


@pytest.mark.parametrize("report", REPORTS)
@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        ("We rate this claim Mostly False.", "false"),
        ("We rate this claim Half True.", "unsure"),
        ("We rate this claim True.", "true"),
        ("The story was made up by a satirical website.", "false"),
        ("The claim is unproven.", "unsure"),
        ("Her office disputes the claim.", "unsure"),
        ("We rate the first claim True.\nWe rate the second claim False.", "unsure"),
    ],
)
def test_a_report_takes_the_side_of_the_verdict_further_on(report, ending, expected):
    assert label(CLAIM, f"{report}\n{FILLER}\n{ending}") == expected


def test_hearsay_with_no_verdict_is_no_support():
    text = f'Posts are blaming the mayor.\n"{CLAIM[:-1]}," said one.\n{FILLER}'
    assert label(CLAIM, text) == "unsure"


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("Mayor Ida Quill did not ban bicycles in Port Elm.", "true"),
        ("Port Elm opened four kilometres of cycle lanes in June.", "true"),
        ("Mayor Tom Varga banned bicycles in Port Elm.", "unsure"),
    ],
)
def test_a_rating_is_only_for_the_statement_that_was_checked(claim, expected):
    text = (
        f"A viral post claims that {CLAIM}\n{FILLER}\n"
        "Port Elm opened four kilometres of new cycle lanes in June.\nWe rate this claim False."
    )
    assert label(claim, text) == expected


@pytest.mark.parametrize("source", ["Officials said that", "A court filing shows that"])
def test_plain_news_still_supports(source):
    text = f"{source} {CLAIM}\n{FILLER}\nPolice found no evidence of vandalism at the town hall."
    assert label(CLAIM, text) == "true"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It is false that the mayor banned bicycles in Port Elm.", "false"),
        ("The mayor banned bicycles in Port Elm.", "true"),
        ("It is false that the mayor banned bicycles in Kestrel Falls.", "unsure"),
        ("It is false that the mayor, Tom Varga, banned bicycles in Port Elm.", "unsure"),
    ],
)
def test_a_role_with_no_rival_name_is_the_same_subject(text, expected):
    assert label(CLAIM, text) == expected


def test_a_negation_elsewhere_in_the_quotation_does_not_reverse_the_rating():
    text = (
        '"Sen. Marlowe was the deciding vote on the levy. That\'s not working out for farmers," Reed said.\n'
        f"{FILLER}\nWe rate this claim False."
    )
    assert label('Says challenger Ann Marlowe "was the deciding vote on the levy."', text) != "true"
