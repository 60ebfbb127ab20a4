"""Real recorded responses, replayed through the real clients, and the markup that servers really send."""

import json
from datetime import UTC, datetime

import pytest
import requests
from hypothesis import given
from hypothesis import strategies as st

from bot.platforms.accounts import configured
from bot.platforms.errors import GiveUp
from bot.platforms.mastodon.statuses import Content, read_status
from bot.platforms.protocol import Account
from bot.platforms.x.tweets import Answer
from tests.fakes.x import KEYS

LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)
ME = Account(id="1", handle="factbot", url="https://social.example/@factbot")


@pytest.fixture
def replay(shared_data, make_desk, monkeypatch):
    """`replay(platform, (file, index), ...)` gives an adapter whose calls get those recorded responses."""

    def start(platform, *recordings):
        folder = shared_data / "platforms" / f"{platform}-recorded"
        waiting = [json.loads((folder / f"{name}.json").read_text())[index] for name, index in recordings]

        def send(session, request, **_):
            recorded, response = waiting.pop(0), requests.Response()
            response.status_code, response._content = (
                recorded["status"],
                json.dumps(recorded["body"]).encode(),
            )
            response._content_consumed = True
            response.headers.update(recorded["headers"])
            return response

        monkeypatch.setattr(requests.Session, "send", send)
        desk = make_desk(mastodon={"base_url": "http://localhost:3000", "access_token": "t"}, x=KEYS)
        return configured(desk)[platform]

    return start


def within(value, *keys):
    if isinstance(value, dict) and all(key in value for key in keys):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from within(inner, *keys)


def test_every_recorded_status_parses(shared_data):
    files = (shared_data / "platforms/mastodon-recorded").glob("*.json")
    found = [item for path in files for item in within(json.loads(path.read_text()), "content", "visibility")]
    posts = [read_status(status, ME) for status in found]
    assert len(posts) > 20
    assert all(post.text and "<" not in post.text and post.author_id and post.created_at for post in posts)
    assert any(post.edited_at for post in posts) and any(post.links for post in posts)


def test_every_recorded_tweet_parses(shared_data):
    files = (shared_data / "platforms/x-recorded").glob("*.json")
    bodies = [call["body"] for path in files for call in json.loads(path.read_text())]
    answers = [Answer(body, ME) for body in bodies]
    posts = [answer.post(item) for answer in answers for item in answer.items if "text" in item]
    assert len(posts) > 20
    assert all(post.text and post.platform_id.isdigit() for post in posts)


def test_recorded_mastodon_calls(replay):
    signed_in = ("verify_credentials", 0)
    platform = replay(
        "mastodon", signed_in, ("notifications", 1), ("status_missing", 0), signed_in, ("status_empty", 0)
    )
    [page] = platform.mentions(None, LONG_AGO)
    assert (page.posts[-1].text, page.posts[-1].author_handle, page.cursor) == (
        "@mastodonpy_test hello!",
        "admin",
        "20",
    )
    assert platform.fetch(["0"]) == {}
    with pytest.raises(GiveUp, match=r"Mastodon refused: .*Text"):
        platform.send_message(Account(id="2", handle="admin"), "", key="k")


def test_recorded_x_calls(replay):
    dms, writes = "manage_and_lookup_direct_messages", "create_and_delete_tweet"
    platform = replay(
        "x", ("get_me", 0), ("search_recent_tweets", 0), ("get_tweet", 0), (dms, 3), (dms, 0), (writes, 1)
    )
    assert platform.me().handle == "TweepyDev"
    [page] = platform.stream("search", "Tweepy", None)
    assert page.posts and page.posts[-1].platform_id in page.cursor
    assert platform.resolve_post("https://twitter.com/x/status/1293593516040269825").text.startswith(
        "It’s finally"
    )
    assert [page.posts for page in platform.messages(None, LONG_AGO)] == [()]
    assert platform.send_message(Account(id="2", handle="a"), "Hi", key="k").id == "1585823814058971140"
    platform.delete("1456012973835788293")


@pytest.mark.parametrize(
    ("markup", "text", "links"),
    [
        ("<p>One<br />two</p><p>a &lt;b&gt; &amp; c</p>", "One\ntwo\n\na <b> & c", []),
        (
            '<a href="https://a.example/x?a=1&amp;b=2"><span class="invisible">https://</span>'
            '<span class="ellipsis">a.example/x</span></a>.',
            "https://a.example/x?a=1&b=2.",
            ["https://a.example/x?a=1&b=2"],
        ),
        (
            '<a href="https://a.example/x">this story</a>',
            "this story https://a.example/x",
            ["https://a.example/x"],
        ),
        ('<a href="https://a.example/tags/ferry" rel="tag">#<span>Ferry</span></a>', "#Ferry", []),
        ('<a href="https://a.example/@ben" class="mention">@<span>ben</span></a> hi', "@ben hi", []),
        ('<p class="quote-inline">RE: <a href="https://a.example/1">1</a></p><p>Look</p>', "Look", []),
        ('<a href="javascript:alert(1)">click</a>', "click", []),
    ],
)
def test_markup_becomes_the_text_that_was_typed(markup, text, links):
    content = Content(markup)
    assert (content.text, content.links) == (text, links)


@given(
    st.lists(st.sampled_from(["<a", ">", "</a>", "<p", "</p>", ' href="https://a.b"', "<![", "&#", "x", "<"]))
)
def test_broken_markup_still_gives_only_web_links(pieces):
    assert set(Content("".join(pieces)).links) <= {"https://a.b"}
