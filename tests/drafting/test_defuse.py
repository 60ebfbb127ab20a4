import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from model.defuse import defuse


@pytest.mark.parametrize(
    ("text", "safe"),
    [
        ("@ann and ＠bo@social.example said #Hoax", "ann and bo at social.example said Hoax"),
        ("the #1 cause", "the No. 1 cause"),
        ("see https://social.example/@ann#top, @ann", "see https://social.example/@ann#top, ann"),
    ],
)
def test_mentions_and_hashtags_are_plain_words(text, safe):
    assert defuse(text) == safe


@given(st.text("@＠#＃ a1_.é", max_size=12))
def test_nothing_live_is_left(text):
    assert not re.search(r"[@＠#＃]\w", defuse(text))
    assert defuse(defuse(text)) == defuse(text)
