import subprocess
import sys

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from bot.platforms.length import count, fits

LONG_URL = "https://harbourcheck.example.org/" + "a" * 80


def test_x_conformance_cases(shared_data):
    tests = yaml.safe_load((shared_data / "platforms/twitter-text/validate.yml").read_text())["tests"]
    cases = (
        tests["WeightedTweetsWithDiscountedEmojiCounterTest"] + tests["UnicodeDirectionalMarkerCounterTest"]
    )
    assert len(cases) == 24
    assert [count("x", case["text"]) for case in cases] == [
        case["expected"]["weightedLength"] for case in cases
    ]


def test_links_are_found_where_x_finds_them(shared_data):
    cases = yaml.safe_load((shared_data / "platforms/twitter-text/extract.yml").read_text())["tests"]["urls"]
    wrong = []
    for case in cases:
        rest = case["text"]
        for link in sorted(case["expected"], key=len, reverse=True):
            rest = rest.replace(link, " " * 23)
        if count("x", case["text"]) != count("x", rest.replace(".", ",")):
            wrong.append(case["description"])
    # X refuses to link its own short address with an overlong code. We count it as a link.
    assert len(wrong) <= 1 < len(cases), wrong


@pytest.mark.parametrize(
    ("text", "on_x", "on_mastodon"),
    [
        (f"See {LONG_URL}.", 28, 28),
        ("Snopes.com says no", 31, 18),
        ("It ended.Then again", 19, 19),
        ("@ben@far.example hi", 19, 7),
        ("wait…", 6, 5),
        ("cafe\u0301", 4, 4),
        ("🙂‍↔️ 🇳🇿 🫱🏽‍🫲🏿", 8, 5),
        ("© 2026", 6, 6),
        ("渡し船", 6, 3),
    ],
)
def test_each_platform_counts_in_its_own_way(text, on_x, on_mastodon):
    assert (count("x", text), count("mastodon", text)) == (on_x, on_mastodon)


def test_the_limit_itself_fits():
    assert [fits("x", "a" * 280), fits("x", "a" * 281), fits("mastodon", "a" * 501)] == [True, False, False]


@given(st.sampled_from(["x", "mastodon"]), st.text(), st.text())
def test_lengths_add_up_across_a_line_break(platform, first, second):
    first = first.rstrip("\r")
    assert count(platform, f"{first}\n{second}") == count(platform, first) + 1 + count(platform, second)


def test_counting_and_policy_import_no_client_library():
    code = "import sys, bot.platforms.length, bot.policy, bot.posting.route; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"tweepy", "mastodon"} & set(loaded.split())
