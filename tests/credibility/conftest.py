import pytest

from bot.articles.saving import save_pages
from bot.sources.page import Page, Rated
from model.records import FactCheck, Verdict
from tests.intake.conftest import make_site, site  # noqa: F401

CLAIM = "Mayor Ida Quill banned bicycles in Port Elm."
ARTICLE = FactCheck(
    url="https://harborchecks.example/bicycles",
    title="Did Mayor Quill ban bicycles?",
    claim=CLAIM,
    rating="False",
    verdict=Verdict.FALSE,
    publisher="Harbor Checks",
    text="The council's minutes show that no ban on bicycles was proposed, debated or passed by Mayor Quill.",
)


@pytest.fixture
def store():
    def add(desk, claim, rating, url="https://other.example/1", **fields):
        with desk.store.write() as db:
            save_pages(
                db, desk, [Page(url=url, claims=(Rated(text=claim, rating=rating),), **fields)], "import"
            )

    return add
