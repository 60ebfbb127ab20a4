from dataclasses import replace
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.platforms.length import fits
from model import pretrained
from model.audit import check_drafts
from model.audit.check import LONGEST_DRAFT
from model.audit.statements import parse
from model.drafting import write_drafts
from model.errors import ModelError
from model.fcrg import phrases
from model.records import Assessment, Snippet, Verdict, Voice
from tests.audit.articles import BARE, FERRY, LIBRARY


def check(text, article=FERRY, **options):
    return check_drafts([f"{text} {article.url}"], article, **options)[0]


def kinds(result):
    return {finding.kind for finding in result.findings}


@pytest.fixture
def no_entailment(monkeypatch):
    def fail(*_, **__):
        raise ModelError("Could not load the model.")

    monkeypatch.setattr(pretrained, "entail", fail)
    monkeypatch.setattr(pretrained.names, "entailment", "missing")


@pytest.mark.parametrize(
    "text",
    [
        "Thanks for asking! The ferry still belongs to the city. Details:",
        "Not true, I'm afraid. It was out of service for 12 weeks to get a new engine.",
        "Harbor Checks found that the repair cost $340,000.",
        "The claim that Whitlock sold the ferry to a casino company is false.",
        'Omar Reyes said, "We have no plans to sell."',
        "Whitlock didn't sell the Port Alden ferry to a casino company.",
    ],
)
def test_a_faithful_draft_is_supported_with_its_backing(text):
    result = check(text)
    assert (result.status, result.findings) == ("supported", ())
    assert result.backing


def test_the_backing_is_the_articles_passage():
    (backing,) = check("The ferry still belongs to the city.").backing
    assert "The city still owns the ferry" in backing.passage


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("The repair cost $430,000.", "number"),
        ("The repair cost $18,000, and the inspection cost $340,000.", "contradiction"),
        ("The repair cost £340,000, and the inspection cost $18,000.", "number"),
        ("The ferry was taken out of service for 12 months.", "number"),
        ("Northgate Marine sued Tidewater Engines over the faulty engine in 2019.", "date"),
        ("Tidewater Engines sued Northgate Marine over the faulty engine in 2022.", "roles"),
        ("The city still owns the ferry, according to Interpol.", "name"),
        ('Omar Reyes said, "We will never sell."', "quote"),
        ("Corrosion caused the engine failure.", "qualifier"),
        ("Fewer than 900 people use the ferry on a typical day.", "qualifier"),
        ("The city no longer owns the ferry.", "contradiction"),
        ("False, and the author was arrested for it.", "unbacked"),
        ("Mayor Dana Whitlock sold the Port Alden ferry to a casino company.", "myth"),
        ("This is mostly true.", "verdict"),
        ("Harbor Checks rated this Pants on Fire.", "verdict"),
        ("Snopes rated this False.", "publisher"),
        ("Harbor Checks rated the claim that the repair cost $340,000 False.", "claim"),
        ("This is false. Ask @omar", "mention"),
        ("This is false, you idiot.", "insult"),
        ("This is false. https://elsewhere.example.com/ferry", "link"),
        ("This is false. bit.ly/ferry", "link"),
        ("Esto es falso. La ciudad sigue siendo la propietaria del transbordador.", "language"),
    ],
)
def test_a_spoiled_draft_gets_a_finding_of_its_kind(text, kind):
    result = check(text)
    assert result.status != "supported"
    assert kind in kinds(result)


@pytest.mark.parametrize(
    "text",
    [
        "The crew were all fired on the same night.",
        "The driver threw the ship's bell into the sea.",
        "Whitlock sold the ferry.",
        "False. The harbor master had stolen a lighthouse lamp.",
    ],
)
def test_what_the_article_only_repeats_backs_nothing(text):
    assert check(text).status != "supported"


def test_only_what_the_article_opposes_is_contradicted():
    assert check("This is true.").status == "contradicted"
    assert check(FERRY.claim).status == "contradicted"
    assert check("The ferry is painted blue.").status == "review"


def test_a_draft_must_link_the_article_however_the_link_is_spelled():
    missing, tracked = check_drafts(
        ["This is false.", "This is false. http://www.checks.example.org/ferry/?utm_source=x"], FERRY
    )
    assert (kinds(missing), tracked.status) == ({"link"}, "supported")


def test_one_side_of_a_mixed_verdict_needs_review():
    assert kinds(check("The library shut its doors in June 2021 after a flood.", LIBRARY)) == {"one-sided"}
    both = "The library shut in June 2021, but it reopened three months later."
    assert check(both, LIBRARY).status == "supported"


def test_an_article_without_text_backs_its_verdict_and_nothing_else():
    assert check("Harbor Checks rated this False.", BARE).status == "supported"
    assert check("False. The council voted the ban down.", BARE).status == "review"


def test_a_verdict_needs_a_rating():
    assert kinds(check("This is true.", replace(BARE, rating="", verdict=Verdict.UNRATED))) == {"verdict"}


def test_a_draft_must_fit_its_post():
    assert (
        check("This is false.", post="Whitlock sold the Port Alden ferry to a casino!").status == "supported"
    )
    denial = "No, Whitlock did not sell the Port Alden ferry to a casino company."
    assert kinds(check("This is false.", post=denial)) == {"post"}
    assert kinds(check("This is false.", post="My tomatoes finally ripened this morning")) == {"post"}


def test_only_a_confident_assessment_against_the_verdict_is_a_finding():
    snippet = Snippet(
        text="The sale closed on Monday.",
        url="https://news.example.com/sale",
        source="news.example.com",
        published=None,
        stance="supports",
        strength=0.9,
        reliability=0.8,
    )
    against = check("This is false.", assessment=Assessment(label="true", evidence=(snippet,)))
    assert against.status == "review"
    assert snippet.text in against.findings[0].passage
    for label in ("false", "unsure"):
        assert check("This is false.", assessment=Assessment(label=label)).status == "supported"


def test_the_desks_own_lines_are_not_findings():
    voice = Voice(opener="Ahoy from Pier Nine.", disclosure="Drafted by a bot for @desk.")
    text = f"{voice.opener} This is false. {voice.disclosure}"
    assert check(text, voice=voice).status == "supported"
    assert check(text).status == "review"


def test_our_own_drafts_are_supported_without_the_entailment_model(request):
    drafts = write_drafts(FERRY.claim, FERRY, fits=partial(fits, "x"))
    assert any(draft.reason for draft in drafts)
    request.getfixturevalue("no_entailment")
    results = check_drafts([draft.text for draft in drafts], FERRY, post=FERRY.claim)
    assert {result.status for result in results} == {"supported"}


def test_a_check_that_cannot_run_is_review_with_the_cause(no_entailment):
    result = check("The ferry still belongs to the city.")
    assert result.status == "review"
    assert "Could not load the model." in result.findings[0].message


def test_an_overlong_or_empty_draft_is_not_supported():
    assert kinds(check("This is false. " * LONGEST_DRAFT)) == {"unchecked"}
    assert check_drafts([" "], replace(FERRY, url=""))[0].status == "review"


@pytest.mark.parametrize("verdict", list(phrases.VERDICT_LEADS))
def test_each_of_fcrgs_leads_is_right_for_its_verdict_and_wrong_for_the_opposite(verdict, no_entailment):
    article = replace(BARE, rating="", verdict=verdict)
    opposite = replace(article, verdict=Verdict.FALSE if verdict.side == "true" else Verdict.TRUE)
    for lead in phrases.VERDICT_LEADS[verdict]:
        assert check(lead, article).findings == (), lead
        assert kinds(check(lead, opposite)) == {"verdict"}, lead


COURTESY = [*phrases.THANKS, *phrases.NEUTRAL_LEADS, *phrases.LINKS]


def test_fcrgs_courtesy_states_nothing():
    assert [phrase for phrase in COURTESY if (said := parse(phrase, FERRY)).facts or said.verdicts] == []


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from([*COURTESY, *phrases.VERDICT_LEADS[Verdict.FALSE]]),
    st.sampled_from([", and ", ": ", " - ", " because ", "; ", " ", " (", ", but "]),
    st.sampled_from(["he was arrested", "nobody died", "it cost $5", "Reyes resigned", "it was staged"]),
    st.booleans(),
)
def test_no_fact_rides_along_in_a_verdict_or_a_courtesy(phrase, joint, fact, fact_first):
    parts = [phrase.rstrip(".:"), fact]
    said = parse(joint.join(reversed(parts) if fact_first else parts) + ".", FERRY)
    assert any(fact.split()[-1] in found for found in said.facts)


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*"\"“”'(),:;!?.-\\[$*é", " ", "the claim that ", "rated ", "false", "5"])).map(
        "".join
    )
)
def test_any_punctuation_can_be_parsed(text):
    assert all(fact.strip() for fact in parse(text, FERRY).facts)


def test_thanks_for_asking_needs_someone_who_asked():
    text = "Thanks for asking. This is false."
    assert kinds(check(text, post=FERRY.claim)) == {"post"}
    assert check(text, post=FERRY.claim, asked=True).status == "supported"
