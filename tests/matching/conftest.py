"""A small archive about made-up people. Its text is model-written."""

import pytest

from bot.articles.saving import save_pages
from bot.sources.page import Page, Rated
from tests.fakes.fixtures import mastodon, x
from tests.intake.conftest import make_site, site

__all__ = ["make_site", "mastodon", "site", "x"]

CLAIMS = {
    "bicycles": "Mayor Odile Brandvold banned bicycles from Port Sorrel.",
    "lead": "Tap water in Kestrel Falls has 40 times the legal limit of lead.",
    "teachers": 'Senator Tobias Quennell said "teachers are overpaid babysitters".',
    "lemon": "Drinking hot lemon water cures Marlow fever.",
    "shark": "A photo shows a shark swimming down Ferry Street after a flood.",
    "whales": "The wind farm at Gannet Point killed twelve whales.",
    "crime": "Crime in Dunmarrow tripled in 2021.",
    "ballots": "Thousands of ballots were found dumped in a river in Aldmere.",
    "pensions": "Governor Ines Calloway cut state pensions by half.",
    "phones": "Charging a phone overnight gives children brain tumours.",
    "coupon": "Halden Market is giving a $200 voucher to everyone who shares a link.",
    "actor": "The actor Lucan Marchetti died in a skiing accident.",
}


def url(name):
    return f"https://checks.example/{name}"


def add(desk, name, *claims, rating="False", appearances=(), **fields):
    rated = tuple(Rated(text=claim, rating=rating, appearances=appearances) for claim in claims)
    with desk.store.write() as db:
        [(article_id, _)] = save_pages(db, desk, [Page(url=url(name), claims=rated, **fields)], "import")
    return article_id


@pytest.fixture
def archive(desk):
    for name, claim in CLAIMS.items():
        add(desk, name, claim)
    return desk
