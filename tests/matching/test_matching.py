"""Matching with the real encoders, on a store of a dozen articles."""

import json

import pytest

from bot.articles import ClaimEdit, edit_article
from bot.matching import embed_pending, match_post, nearest_claim, post_warnings
from model.records import FactCheck, Verdict
from tests.matching.conftest import CLAIMS, add, url

BICYCLES = (
    "Mayor Odile Brandvold just BANNED bikes from the whole of Port Sorrel. Share before they delete this!"
)
CHAT = (
    "We spent the weekend repainting the kitchen and arguing about tiles. My sister came over on Sunday with a "
    "plum cake, and the dog ate most of it while we were outside. Next month we hope to start on the hallway, "
    "if the plasterer ever calls back. I have also taken up the accordion, to the neighbours' dismay. "
)


@pytest.mark.parametrize(
    ("post", "name"),
    [
        (BICYCLES, "bicycles"),
        ("Wake up people. Kestrel Falls water is full of lead, forty times what's allowed", "lead"),
        ("@factbot is this true?\nHot lemon water cures #MarlowFever, my aunt swears by it", "lemon"),
        ("Wow https://daily-hoax.example/2024/gannet-point-wind-farm-killed-twelve-whales", "whales"),
        (f"{CHAT}\nThey found thousands of ballots dumped in the Aldmere river!\n{CHAT}", "ballots"),
    ],
)
def test_a_post_that_repeats_a_claim_is_a_confident_match_before_any_embedding(archive, post, name):
    found = match_post(archive, post)
    assert (found.matches[0].url, found.confident) == (url(name), True)
    assert len(found.matches) == 5
    assert [match.score for match in found.matches] == sorted((m.score for m in found.matches), reverse=True)


@pytest.mark.parametrize(
    "post",
    [
        "Mayor Petra Lindqvist banned bicycles from Port Sorrel.",
        "The actor Dario Fontaine died in a skiing accident.",
        "Crime in Dunmarrow tripled in 2015.",
        "Crime in Eastwick tripled in 2021.",
        "Ines Calloway was arrested for drunk driving",
        "senator marcus bell said teachers are overpaid babysitters",
        "Drinking hot lemon water cures cancer",
        "Went whale watching at Gannet Point, lovely day",
        "Tobias Quennell",
    ],
)
def test_another_person_year_or_event_is_never_confident(archive, post):
    assert not match_post(archive, post).confident


@pytest.mark.parametrize(
    "post", ["Good morning everyone!", CHAT, "🎉🎉", "@factbot https://t.co/a1", '\0 NEAR( "']
)
def test_chatter_is_offered_nothing(archive, post):
    assert match_post(archive, post).offered == ()


def test_an_empty_store_matches_nothing(desk):
    assert match_post(desk, BICYCLES).matches == ()


def test_a_store_of_one_article_is_not_confident_of_everything(desk):
    add(desk, "bicycles", CLAIMS["bicycles"])
    assert match_post(desk, BICYCLES).confident
    assert not match_post(desk, "I ride my bicycle to work every day").confident


def test_copies_of_a_fact_check_are_not_rivals_unless_they_disagree(archive):
    alone = match_post(archive, BICYCLES).matches[0].score
    for number in range(12):
        add(archive, f"copy-{number}", CLAIMS["bicycles"])
    found = match_post(archive, BICYCLES)
    assert found.confident
    assert found.matches[0].score == pytest.approx(alone, abs=0.02)
    add(archive, "dissent", CLAIMS["bicycles"], rating="True")
    assert not match_post(archive, BICYCLES).confident


def test_the_year_picks_between_twin_claims_and_without_it_a_member_must(archive):
    add(archive, "crime-2015", "Crime in Dunmarrow tripled in 2015.")
    found = match_post(archive, "Crime in Dunmarrow tripled in 2015, look it up")
    assert (found.matches[0].url, found.confident) == (url("crime-2015"), True)
    found = match_post(archive, "Crime in Dunmarrow tripled, look it up")
    assert {match.url for match in found.offered} == {url("crime"), url("crime-2015")}
    assert not found.confident


def test_an_article_with_several_claims_is_listed_once_with_the_right_one(desk):
    add(desk, "speech", CLAIMS["pensions"], CLAIMS["bicycles"], CLAIMS["lead"], title="Checking the debate")
    [match] = match_post(desk, BICYCLES).matches
    assert match.claim == CLAIMS["bicycles"]
    assert nearest_claim(BICYCLES, [CLAIMS["pensions"], CLAIMS["lead"], CLAIMS["bicycles"]]) == 2


def test_a_link_to_a_debunked_page_is_offered_its_fact_check(archive):
    add(
        archive,
        "bridge",
        "The Aldmere bridge is about to collapse.",
        appearances=("https://hoax.example/p/77",),
    )
    found = match_post(archive, "http://www.hoax.example/p/77?utm_source=a")
    assert [match.url for match in found.offered] == [url("bridge")]


def test_embedding_is_resumable_and_makes_a_large_import_searchable_by_meaning(archive, monkeypatch):
    monkeypatch.setattr("bot.embedding._BATCH", 5)
    monkeypatch.setattr("bot.embedding._FEW", 2)
    paraphrase = "Plugged-in mobiles at bedtime cause cancer in kids"
    assert url("phones") not in [match.url for match in match_post(archive, paraphrase).matches]
    assert match_post(archive, BICYCLES).confident
    assert [embed_pending(archive, seconds=0), embed_pending(archive), embed_pending(archive)] == [5, 7, 0]
    assert match_post(archive, paraphrase).matches[0].url == url("phones")


def test_a_corrected_claim_is_matched_as_it_reads_now(archive):
    embed_pending(archive)
    assert match_post(archive, BICYCLES).confident
    edit_article(archive, 1, actor="ann", claims=[ClaimEdit(id=1, text="Seagulls can read road signs.")])
    assert not match_post(archive, BICYCLES).offered
    assert match_post(archive, "Did you know seagulls can read road signs").confident
    assert embed_pending(archive) == 1


@pytest.mark.parametrize(
    ("post", "image_text", "warning"),
    [
        (BICYCLES, "A photo of a bicycle", None),
        ("The story that Mayor Brandvold banned bicycles from Port Sorrel is a hoax.", "", "debunk"),
        ("Did Mayor Brandvold ban bicycles from Port Sorrel?", "", "asks"),
        ("Mayor Brandvold banned bicycles from Port Sorrel, and feet are next /s", "", "joke"),
        ("Unbelievable. Share this!", "BRANDVOLD BANS BICYCLES FROM PORT SORREL", "only in an image"),
        ("😡😡", "", "only in an image"),
        (f"{BICYCLES} {url('bicycles')}?utm_source=a", "", "already links"),
    ],
)
def test_warnings_say_why_a_reply_may_not_suit(post, image_text, warning):
    article = FactCheck(url=url("bicycles"), claim=CLAIMS["bicycles"], rating="False", verdict=Verdict.FALSE)
    lines = post_warnings(post, article, image_text=image_text)
    assert [warning in line for line in lines] == ([True] if warning else [])


def test_the_command_matches_each_row_and_reports_a_bad_one(archive, cli, tmp_path):
    rows = [{"id": "a", "post": BICYCLES}, {"id": "b", "post": " "}, {"id": "c", "post": "Good morning!"}]
    (tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, rows)))
    status, out, _ = cli("match", "--input", tmp_path / "posts.jsonl", "--json")
    first, second, third = map(json.loads, out.splitlines())
    assert status == 1
    assert (first["id"], first["confident"], first["matches"][0]["url"]) == ("a", True, url("bicycles"))
    assert second == {"id": "b", "error": "The post is empty."}
    assert third["confident"] is False
    assert "no match" in cli("match", "--post", "Good morning!")[1]
