"""The shipped model, on evidence that it is given."""

from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.credibility import assess
from model.credibility.framing import frame_of
from model.credibility.pooling import Witness, pooled, trend
from model.credibility.records import Method, RatedClaim, Report, SocialPost
from model.credibility.reliability import Reliability, site_of
from model.credibility.terms import merge_copies
from model.errors import ModelError
from model.records import Assessment, Evidence, Verdict
from tests.credibility.conftest import CLAIM

FOR = "Mayor Quill signed an order on Monday that bans bicycles throughout Port Elm."
AGAINST = "Quill has not banned bicycles in Port Elm, her office said."


def label(claim, text):
    return assess(claim, [Evidence(text=text)]).label


def test_no_evidence_is_unsure():
    assert assess("Aliens built the pyramids in a secret hoax.", []) == Assessment()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (FOR, "true"),
        (AGAINST, "false"),
        ("The harbour authority will dredge the channel in May.", "unsure"),
        (f"A viral post claims that {CLAIM}", "unsure"),
        (f'"{CLAIM[:-1]}," reads the caption.', "unsure"),
        ("Did Mayor Ida Quill ban bicycles in Port Elm?", "unsure"),
        (f"A viral post claims that {CLAIM} That is false.", "false"),
        (f"Claim: {CLAIM} Rating: False.", "false"),
        (f"The claim that {CLAIM[:-1]} is correct.", "true"),
        ("The claim is false: Mayor Ida Quill did not ban bicycles in Port Elm.", "false"),
        ("Mayor Tom Varga never banned bicycles in Port Elm.", "unsure"),
    ],
)
def test_the_label_follows_what_the_writer_says(text, expected):
    assert label(CLAIM, text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "There is no evidence that vaccines are harmful.",
        "Claims that vaccines are dangerous have been debunked.",
    ],
)
def test_denying_the_opposite_supports_a_claim(text):
    assert label("Vaccines are safe.", text) == "true"


def test_a_dispute_is_unsure_and_shows_both_sides_with_the_trend():
    evidence = [
        Evidence(text=FOR, url="https://www.gazette.example/a", published=date(2025, 3, 1)),
        Evidence(text=AGAINST, url="https://herald.example/b", published=date(2025, 3, 4)),
    ]
    result = assess(CLAIM, evidence)
    assert result.label == "unsure"
    assert [(one.stance, one.source, one.text, one.reliability) for one in result.evidence] == [
        ("refutes", "herald.example", AGAINST, 0.5),
        ("supports", "gazette.example", FOR, 0.5),
    ]
    assert [(point.day.day, point.support > 0, point.refutation > 0) for point in result.trend] == [
        (1, True, False),
        (4, True, True),
    ]


def test_a_reliable_site_outweighs_an_unreliable_one():
    evidence = [
        Evidence(text=FOR, url="https://news.good.example/a"),
        Evidence(text=AGAINST, url="bad.example"),
    ]
    ratings = Reliability(ratings={"good.example": 0.95, "bad.example": 0.1})
    assert assess(CLAIM, evidence, reliability=ratings).label == "true"


def test_copies_count_once():
    copies = [Evidence(text=FOR, url=f"https://site{n}.example/") for n in range(9)]
    assert assess(CLAIM, [*copies, Evidence(text=AGAINST)]).label == "unsure"


def test_a_copy_keeps_the_earliest_date_and_a_negation_is_no_copy():
    text = " ".join(f"word{n}" for n in range(60))
    evidence = [Evidence(text=text, published=date(2025, 1, day)) for day in (9, 2)] + [
        Evidence(text=f"{text} not")
    ]
    assert [item.published for item in merge_copies(evidence)] == [date(2025, 1, 2), None]


@pytest.mark.parametrize("text", [FOR, AGAINST])
def test_posts_alone_never_settle_a_claim(text):
    result = assess(
        CLAIM, [SocialPost(text=f"{text} {word}") for word in ("Wow.", "Look at it.", "Share now.")]
    )
    assert (result.label, len(result.evidence)) == ("unsure", 3)


@pytest.mark.parametrize(
    ("rated", "verdict", "expected"),
    [
        (CLAIM, Verdict.FALSE, "false"),
        ("Mayor Ida Quill has banned bicycles from Port Elm.", Verdict.TRUE, "true"),
        ("Mayor Ida Quill did not ban bicycles in Port Elm.", Verdict.TRUE, "false"),
        (CLAIM, Verdict.MIXED, "unsure"),
        ("Mayor Tom Varga banned bicycles in Port Elm.", Verdict.FALSE, "unsure"),
        ("Mayor Ida Quill banned fireworks in Port Elm.", Verdict.TRUE, "unsure"),
        ("Mayor Ida Quill banned bicycles in Port Elm in 1998.", Verdict.FALSE, "unsure"),
    ],
)
def test_a_fact_check_speaks_by_its_rating_and_only_on_the_same_claim(rated, verdict, expected):
    assert assess(CLAIM, [RatedClaim(text=rated, verdict=verdict)]).label == expected


SCRAPED = "home news about us contact menu search the latest stories from around the region this week " * 2
DEBUNK = f"{SCRAPED} hoax alert fake story mayor ida quill banned bicycles in port elm is a hoax the rumor is not true"
REPORT = f"{SCRAPED} mayor ida quill banned bicycles in port elm on monday police said the order was signed in 2009"


@pytest.mark.parametrize("method", list(Method))
def test_every_method_ranks_a_scraped_debunk_below_a_scraped_report(method):
    debunked, reported = (assess(CLAIM, [Evidence(text=text)], method=method) for text in (DEBUNK, REPORT))
    assert debunked.probability_true < min(reported.probability_true, 0.5)


def test_scraped_text_on_something_else_is_no_evidence():
    assert (
        assess(CLAIM, [Evidence(text=f"{SCRAPED} hoax alert this fake rumor about whales is not true")])
        == Assessment()
    )


def test_a_file_that_is_no_model_is_named(tmp_path):
    (tmp_path / "model.npz").write_text("nothing")
    with pytest.raises(ModelError, match=r"model\.npz is missing or isn't a credibility model"):
        assess(CLAIM, [Evidence(text=FOR)], model=tmp_path / "model.npz")


def witness(support, reliability=0.5):
    report = Report(evidence=Evidence(text=""), passage="", support=support, refutation=1 - support)
    return Witness(report, reliability)


def test_the_trend_favours_the_side_that_is_growing():
    sides = [witness(1)] * 3 + [witness(0)] * 3
    assert trend(sides, [0, 0, 0, 1, 2, 3]) < 0.5 < trend(sides, [1, 2, 3, 0, 0, 0])


@given(st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), max_size=8))
def test_another_supporter_never_lowers_the_probability(others):
    witnesses = [witness(*other) for other in others]
    assert 0 < pooled(witnesses) < pooled([*witnesses, witness(0.9)]) < 1


@given(st.text(), st.text(max_size=40))
def test_any_text_can_be_searched_for_a_frame_and_a_site(sentence, claim):
    frame = frame_of(f"Posts claim that {sentence}", "", claim)
    assert frame is None or frame.reported
    assert "/" not in site_of(sentence)


def test_another_language_is_unsure_unless_the_same_words_were_rated():
    claim = "Die Bürgermeisterin hat das Radfahren in der ganzen Stadt verboten."
    assert label(claim, claim.replace("verboten", "nicht verboten")) == "unsure"
    assert assess(claim, [RatedClaim(text=claim, verdict=Verdict.FALSE)]).label == "false"


def test_another_embedder_drops_the_claims_own_score(monkeypatch):
    monkeypatch.setattr("model.pretrained.embed", lambda texts, **_: np.full((len(texts), 4), 0.5))
    assert assess(CLAIM, [Evidence(text=f"{DEBUNK} again")]).label == "false"


def test_a_short_claim_of_foreign_names_is_still_english():
    assert (
        label("Actor Jan van Diesel died.", "Jan van Diesel is alive and well, his agent said today.")
        == "false"
    )
