"""The matcher's parts that need no encoder."""

from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.matching.query import Query, read_query, without_byline
from model.matching.records import Match, Matches
from model.matching.signals import SIGNALS, Candidate, Shortlist
from model.matching.training import Trial, figures, fit
from model.matching.vectors import Vectors
from model.records import FactCheck


@pytest.mark.parametrize(
    ("post", "text"),
    [
        ("@factbot @ann@social.example look: #PortSorrel2024 😡", "look: Port Sorrel 2024"),
        ("Shame on @MaraVoss &amp; @user https://t.co/Ab1 pic.twitter.com/x9", "Shame on Mara Voss &"),
        ("𝐁𝐈𝐊𝐄𝐒 ban\u200bned", "BIKES banned"),
        (
            "https://news.example/2024/mayor-bans-all-bikes?ref=one-two-three-four-five-six",
            "mayor bans all bikes",
        ),
        ("https://a-long-host-name.example/", ""),
    ],
)
def test_markup_becomes_plain_words(post, text):
    assert read_query(post) == Query(text)


def test_a_byline_gives_the_author_and_day():
    post = "A well-known ban — Mara Voss (@mara_v) May 3, 2021"
    assert read_query(post) == Query("A well-known ban", "Mara Voss", date(2021, 5, 3))
    assert without_byline(post) == "A well-known ban"
    assert read_query(post.replace("May 3", "February 31")).day is None


@given(st.lists(st.sampled_from(["@a", "#", "http://", "—", " (@b) May 1, 20", "\n", "\ud800"]) | st.text()))
def test_any_text_is_read_as_printable_lines(parts):
    assert all(line.isprintable() for line in read_query("".join(parts)).text.split("\n"))


def test_vectors_are_searched_exactly_across_blocks_and_can_be_replaced():
    rows = np.random.default_rng(0).standard_normal((9000, 32)).astype(np.float32)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    vectors = Vectors()
    vectors.put(range(100, 9100), rows)
    assert vectors.nearest(rows[[3, 8999]], 1) == [103, 9099]
    vectors.put([103], -rows[[3]])
    assert 103 not in vectors.nearest(rows[[3]], 5)


def trial(scores, right):
    signals = np.zeros((len(scores), len(SIGNALS)), np.float32)
    signals[:, 0] = scores
    places = range(len(scores))
    candidates = [Candidate(n, n, FactCheck(url=str(n), claim="bikes banned"), np.zeros(2)) for n in places]
    return Trial(Shortlist("bikes banned", candidates, list(places), signals), frozenset(right))


def test_fitting_learns_the_telling_signal_and_when_nothing_fits():
    chance = np.random.default_rng(0)
    answerable = [trial(chance.normal([0, 5, 0]), {"1"}) for _ in range(80)]
    ranker = fit(answerable + [trial(chance.normal([0, 0]), ()) for _ in range(80)])
    found = ranker.rank(trial([0, 0, 5], ()).listed)
    assert (found.matches[0].url, found.confident) == ("2", True)
    assert not ranker.rank(trial([0, 0.5, 0], ()).listed).confident


def test_figures_follow_their_definitions():
    def found(urls, confident):
        return Matches(
            tuple(Match(claim_id=0, url=u, score=0.5, claim="", title="") for u in urls), confident
        )

    right = frozenset("a")
    results = [(found("ab", True), right), (found("ba", True), right), (found("", False), right)]
    expected = {"posts": 3, "map_at_5": 0.5, "confident": 0.6667, "precision": 0.5, "offered": 0.6667}
    assert figures(results) == expected
