from dataclasses import replace

import pytest

from model.reading import Role, read, tidy
from model.records import FactCheck, Verdict
from tests.drafting.articles import LIBRARY


def sentence(article, start):
    return next(found for found in read(article).sentences if found.text.startswith(start))


@pytest.mark.parametrize(
    ("start", "role"),
    [
        ("Correction, May 3", Role.CORRECTION),
        ("A viral post claims", Role.MYTH),
        ("Brenwick has sold our library", Role.MYTH),
        ("The books go to the dump", Role.MYTH),
        ("The post says", Role.MYTH),
        ("Subscribe", Role.FURNITURE),
        ("Our ruling", Role.FURNITURE),
        ("We found no record", Role.FINDING),
        ("County records show", Role.FINDING),
    ],
)
def test_each_sentence_has_its_role(start, role):
    assert sentence(LIBRARY, start).role is role


def test_the_ruling_is_found_with_or_without_line_breaks():
    for article in (LIBRARY, replace(LIBRARY, text=LIBRARY.text.split("\n", 1)[1].replace("\n", " "))):
        assert sentence(article, "County records").ruling
        assert not sentence(article, "The rumor originated").ruling


def test_a_verdict_at_the_top_of_a_page_is_one_paragraph():
    rest = "\n".join(f"The tram depot opened in {year}." for year in range(1990, 2005))
    text = f"What was claimed\nTrams are free.\nOur verdict\nOnly children ride free.\n{rest}"
    article = FactCheck(claim="Every tram ride costs nothing.", text=text)
    assert sentence(article, "Trams are free").role is Role.MYTH
    assert [found.text for found in read(article).findings if found.ruling] == ["Only children ride free."]


def test_a_quoted_claim_is_parted_from_its_source_and_the_finding():
    text = "“Half of all trams are late.” Harlow Bugle, 4 May 2027 One tram in ten was late last spring."
    article = FactCheck(claim="Half of all trams are late.", text=text)
    assert [found.text for found in read(article).findings] == ["One tram in ten was late last spring."]


def test_a_true_claim_is_no_myth():
    article = replace(LIBRARY, verdict=Verdict.TRUE)
    assert Role.MYTH not in {found.role for found in read(article).sentences}


def test_scraping_damage_is_repaired():
    assert tidy('A post ( archived ) on X â€” " so sad " â€” spread .') == 'A post on X — "so sad" — spread.'
