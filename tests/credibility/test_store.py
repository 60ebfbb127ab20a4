"""Evidence from the desk's own store, and what it learns of sites."""

from dataclasses import replace

import pytest

from bot.evidence import assess_claim, assess_evidence
from model import pretrained
from model.records import Assessment, Evidence, Verdict
from storage import streams
from storage.records import Post
from tests.credibility.conftest import ARTICLE, CLAIM


@pytest.mark.parametrize(
    ("rating", "label"), [("Pants on Fire", "false"), ("True", "true"), ("Mixture", "unsure")]
)
def test_another_publishers_rating_decides(desk, store, rating, label):
    store(desk, CLAIM, rating)
    assert assess_claim(desk, CLAIM, article=ARTICLE).label == label


@pytest.mark.parametrize(
    "copy",
    [
        {"url": ARTICLE.url},
        {"url": "https://www.harborchecks.example/another-story"},
        {"url": f"https://web.archive.org/web/2025/{ARTICLE.url}"},
        {"publisher": "harbor checks"},
        {"title": ARTICLE.title},
        {"text": f"Reprinted. {ARTICLE.text}"},
    ],
)
def test_an_article_and_its_copies_are_no_evidence_for_it(desk, store, copy):
    store(desk, CLAIM, "False", **copy)
    assert assess_claim(desk, CLAIM, article=ARTICLE) == Assessment()
    assert assess_claim(desk, CLAIM).label == "false"


def test_an_unrated_article_speaks_by_its_findings_and_not_by_the_myth_it_quotes(desk, store):
    text = f"“{CLAIM}”\nThe post was shared widely.\nMayor Quill has not banned bicycles in Port Elm."
    store(desk, CLAIM, "", text=text)
    assert assess_claim(desk, CLAIM).label == "false"


def test_without_a_near_claim_no_model_runs(desk, store, monkeypatch):
    store(desk, "Port Elm's ferry sank during a storm last winter.", "False")
    monkeypatch.setattr(pretrained, "run", lambda *_: pytest.fail("a model ran"))
    assert assess_claim(desk, CLAIM) == Assessment()


def test_public_posts_are_shown_unless_they_link_the_article(desk):
    posts = [
        Post(platform="mastodon", platform_id=name, url=f"https://elm.example/{name}", text=text, **more)
        for name, text, more in [
            ("own", "Ida Quill never banned bicycles in Port Elm, I ride there daily.", {}),
            ("linking", "Mayor Ida Quill did not ban bicycles in Port Elm.", {"links": (ARTICLE.url,)}),
            ("unlisted", "No, Ida Quill has not banned bicycles in Port Elm.", {"visibility": "unlisted"}),
        ]
    ]
    with desk.store.write() as db:
        streams.add(
            db,
            [(post, [streams.Link("page", "https://page.example", streams.Kind.DEBUNKED)]) for post in posts],
            desk.now(),
        )
    result = assess_claim(desk, CLAIM, article=ARTICLE)
    assert (result.label, [snippet.url for snippet in result.evidence]) == ("unsure", [posts[0].url])


def test_the_desks_verdicts_change_a_sites_reliability_for_other_claims_only(desk):
    def reliability(claim, rated_by=None):
        evidence = [Evidence(text=claim, url="https://tattler.example/story")]
        return assess_evidence(desk, claim, evidence, rated_by=rated_by).evidence[0].reliability

    other = "The ferry sank."
    assert [reliability(CLAIM, ARTICLE), reliability(CLAIM, ARTICLE), reliability(other)] == [0.5, 0.5, 0.45]
    reliability(CLAIM, replace(ARTICLE, verdict=Verdict.TRUE))
    assert reliability(other) == 0.55
