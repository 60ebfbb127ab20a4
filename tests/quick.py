"""Stand-ins for the models, so that tests of state and timing run in milliseconds."""

import pytest

from bot import matching, pipeline
from bot.articles import add_pasted
from bot.members import add_member
from bot.workflow import drafting, opening
from bot.workflow.view import view
from model.records import Check, Draft, Finding

POST = "The mayor banned bicycles in Port Sorrel!"
URL = "https://harbour.example.org/bicycles"


def check(desk, request, texts):
    wrong = Check(
        status="contradicted", findings=(Finding(kind="verdict", status="contradicted", message="No."),)
    )
    return [wrong if "WRONG" in text else Check(status="supported") for text in texts]


def draft(desk, request, fits, *, earlier=None):
    article = request.article
    drafts = [
        Draft(text=f"{lead} Rated {article.rating}: {article.url}", origin="fcrg")
        for lead in ("One.", "Two.")
    ]
    drafts = [Draft(text=earlier, origin="desk"), *drafts] if earlier else drafts
    return [pipeline.Checked(item, Check(status="supported")) for item in drafts]


def use(patch):
    patch.setattr(pipeline, "draft", draft)
    patch.setattr(pipeline, "check", check)
    patch.setattr(matching, "post_warnings", lambda *_, **__: [])
    patch.setattr(matching, "embed_pending", lambda *_, **__: 0)
    patch.setattr(drafting, "match_case", _match_nothing)
    patch.setattr(drafting, "recheck", lambda *_: None)


def _match_nothing(desk, case_id):
    from storage import articles, cases

    with desk.store.write() as db:
        cases.update(db, case_id, matched_through=articles.newest_claim_id(db))


@pytest.fixture
def quick_models(monkeypatch):
    use(monkeypatch)


def staffed(desk):
    """Give a desk two members and one article."""
    add_member(desk, "ada", addresses={"mastodon": "ada@press.example", "x": "ada"})
    add_member(desk, "ben", addresses={"mastodon": "ben"})
    add_pasted(
        desk,
        actor="ada",
        url=URL,
        publisher="Harbour Check",
        claim="The mayor banned bicycles in Port Sorrel.",
        rating="False",
        text="Cycling remains legal on every street in Port Sorrel except Quay Lane.",
    )
    return desk


def look(desk, case_id):
    with desk.store.read() as db:
        return view(db, case_id)


def in_review(desk, post=POST):
    """A case with drafts, for pasted text or a post's URL."""
    case = opening.add(desk, post, URL, actor="ada")
    drafting.advance(desk, case.id)
    return look(desk, case.id)
