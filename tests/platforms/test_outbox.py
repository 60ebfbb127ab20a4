import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot import health
from bot.members import remove_member
from bot.notices import tell
from bot.outbox import deliver, split
from bot.platforms.errors import TryLater
from bot.platforms.length import count
from bot.posting.route import LIVE_MENTION


def say(scene, text):
    with scene.desk.store.write() as db:
        tell(db, scene.desk, "Mira", text)


def test_a_preview_reaches_the_member_and_nobody_else(on_mastodon):
    hostile = (
        "@eve @eve@far.example ＠eve (@eve) é@eve @@eve https://a.example.com/-@eve #ferry " + "x/@eve" * 200
    )
    say(on_mastodon, f"Post by @ben: “{hostile}”")
    on_mastodon.told()
    sent = on_mastodon.server.sent
    assert len(sent) > 2
    assert {(status.visibility, *(user.acct for user in status.mentioned)) for status in sent} == {
        ("direct", "mira@press.example")
    }


def test_a_long_message_breaks_between_paragraphs_and_resumes_after_a_rate_limit(on_mastodon):
    paragraphs = [f"Draft {number}\n" + "The ferry runs daily. " * 13 + "End." for number in range(3)]
    say(on_mastodon, "\n\n".join(paragraphs))
    on_mastodon.fail("dm", None, 429)
    with pytest.raises(TryLater):
        deliver(on_mastodon.desk, "mastodon")
    on_mastodon.told()
    sent = on_mastodon.server.sent
    assert [status.text for status in sent] == [
        f"@mira@press.example {text}\n({number}/3)" for number, text in enumerate(paragraphs, 1)
    ]
    assert [status.reply_to for status in sent] == [None, *sent[:2]]


def test_a_message_that_cannot_be_delivered_shows_and_holds_up_no_other(scene):
    say(scene, "first")
    say(scene, "second")
    scene.fail("dm", 403)
    assert scene.told().endswith("second")
    assert "couldn't be delivered" in " ".join(health.problems(scene.desk))


def test_a_removed_member_gets_nothing_more(scene):
    say(scene, "A private post")
    remove_member(scene.desk, "Mira")
    assert scene.told() == ""


PIECES = [
    "@eve",
    "＠eve",
    "@",
    "word",
    " ",
    "\n",
    "\n\n",
    "https://a.example.com/",
    "-",
    "/",
    "=",
    "é",
    "x" * 90,
]


@given(st.lists(st.sampled_from(PIECES), max_size=60))
def test_parts_fit_lose_no_word_and_mention_nobody(pieces):
    text = "".join(pieces)
    parts = split(text, "mastodon", 100)
    assert all(count("mastodon", part) <= 100 and not LIVE_MENTION.search(part) for part in parts)
    assert "".join(parts).count("word") == text.count("word")
