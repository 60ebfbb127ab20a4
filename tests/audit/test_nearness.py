from dataclasses import replace

import pytest

from model.audit import backing, check_drafts
from model.audit.entailment import Odds
from model.audit.myths import is_upheld
from model.audit.nearness import too_near
from model.audit.passages import as_source
from model.records import Verdict
from tests.audit.articles import FERRY

DOUBTED = replace(
    FERRY,
    text=FERRY.text
    + '\n"The harbor board wasted public money on vanity projects," a passenger added.'
    + "\nSeason ticket holders could not claim refunds for cancelled crossings.",
)


@pytest.mark.parametrize(
    ("fact", "kind"),
    [
        ("Whitlock sold the ferry to a casino", "myth"),
        ("The harbor board wasted public money", "myth"),
        ("Ticket holders got refunds for cancelled crossings", "negation"),
        ("Whitlock didn't sell the ferry to a casino", None),
        ("A post claimed that Whitlock sold the ferry to a casino", None),
        ("A passenger said that the harbor board wasted public money", None),
        ("The city still owns the ferry", None),
    ],
)
def test_only_bare_statements_near_the_myth_are_held_back(fact, kind):
    finding = too_near(fact, fact, as_source(DOUBTED))
    assert (finding and finding.kind) == kind


def test_a_true_claim_may_be_restated():
    fact = "Whitlock sold the ferry to a casino"
    assert not too_near(fact, fact, as_source(replace(FERRY, rating="True", verdict=Verdict.TRUE)))


def test_a_sure_entailment_model_does_not_clear_the_myth(monkeypatch):
    monkeypatch.setattr(backing, "odds", lambda *_: Odds(entailed=1.0, contradicted=0.0))
    article = replace(
        FERRY, text="Whitlock sold the ferry, in a manner of speaking.\nWe rate this claim False."
    )
    result = check_drafts([f"Whitlock sold the ferry. {article.url}"], article)[0]
    assert [finding.kind for finding in result.findings] == ["myth"]


@pytest.mark.parametrize(
    ("conclusion", "upheld"),
    [
        ("Correct, it was sold in May.", True),
        ("That’s right.", True),
        ("There is no record of a sale.", False),
    ],
)
def test_a_prose_conclusion_upholds_the_claim_only_by_agreeing(conclusion, upheld):
    assert is_upheld(replace(FERRY, rating=conclusion, verdict=Verdict.UNRATED)) is upheld
