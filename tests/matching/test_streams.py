"""URL streams, through the real platform clients against servers on loopback."""

from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from bot.config.streams import StreamsSettings
from bot.errors import UserError
from bot.matching import match_post
from bot.platforms.protocol import Page
from bot.streams.pairs import training_pairs
from bot.streams.poll import expire_stream_posts, poll_streams, store_page
from bot.streams.search import search_posts
from bot.streams.watchlist import Watchlist, x_queries
from storage import articles, cases, cursors, mentions, streams
from storage.records import Post, State
from storage.streams import Kind
from tests.intake.conftest import page, review
from tests.matching.conftest import CLAIMS, add, url

TAG = "GET /api/v1/timelines/tag/{hashtag}"
MYTH = "Mayor Brandvold has banned every bicycle from the streets of Port Sorrel"
HOAX = "https://daily-hoax.example/2024/bicycle-ban"


@pytest.fixture
def watch(make_desk, mastodon, site):
    def make(tables=None, **keys):
        watched = {
            "mastodon_hashtags": ["#news"],
            "fact_check_domains": ["checks.example", f"http://{site.host}"],
        }
        return make_desk(
            mastodon=mastodon.settings,
            streams=watched | keys,
            fetch={"allow_hosts": [site.host]},
            articles={"pause_seconds": 0},
            **tables or {},
        )

    return make


def read(desk, query, *arguments):
    with desk.store.read() as db:
        return query(db, *arguments)


def kept(desk):
    return [row.text for row in read(desk, lambda db: db.execute(streams.stream_posts.select()).all())]


def all_cases(desk):
    return read(desk, cases.in_states, list(State))


def answer(server, link, text=MYTH, **traits):
    parent = server.post("believer", text, **traits)
    return parent, server.post("checker", f"That is not what happened, see {link} #news", reply_to=parent)


def test_a_linked_fact_check_is_added_and_its_spread_counted_by_day(watch, mastodon, site, clock):
    desk, link = watch(), site.serve("/2024/bicycles", page(review()))
    mastodon.post("ann", f"Worth reading {link}?utm_source=social #news")
    mastodon.post("bob", "Lovely weather https://weather.example/today #news")
    poll_streams(desk)
    first_day = clock().date()
    clock.advance(days=1)
    mastodon.post("cat", f"{link} and again {link}/ #news")
    mastodon.post("dan", f"{link} #news")
    poll_streams(desk)
    poll_streams(desk)

    [article] = read(desk, lambda db: articles.newest(db, limit=9))
    assert article.claims[0].text == "Mayor Quill banned bicycles."
    assert read(desk, streams.spread, article.id) == [(first_day, 1), (clock().date(), 2)]
    assert len(kept(desk)) == 3
    assert len(site.hits("/2024/bicycles")) == 1
    assert not all_cases(desk)


def test_a_post_in_two_streams_counts_once(watch, mastodon, clock):
    mastodon.lists["Checkers"] = ["ann"]
    desk = watch(mastodon_lists=["Checkers"], mastodon_accounts=["ann"])
    article_id = add(desk, "bicycles", CLAIMS["bicycles"])
    mastodon.post("ann", f"{url('bicycles')} #news")
    mastodon.post("ann", f"With no tag {url('bicycles')}")
    poll_streams(desk)
    assert read(desk, streams.spread, article_id) == [(clock().date(), 2)]


def test_a_failure_between_pages_loses_and_repeats_nothing(watch, mastodon):
    desk = watch()
    article_id = add(desk, "bicycles", CLAIMS["bicycles"])
    mastodon.post("ann", "The start #news")
    poll_streams(desk)
    for number in range(45):
        mastodon.post("ann", f"{number} {url('bicycles')} #news")
    mastodon.chaos = lambda call: 503 if kept(desk) else None
    with pytest.raises(UserError):
        poll_streams(desk)
    assert len(kept(desk)) == 40
    mastodon.chaos = lambda call: None
    poll_streams(desk)
    assert sum(count for _, count in read(desk, streams.spread, article_id)) == 45


def test_a_page_and_its_cursor_are_stored_together_or_not_at_all(watch, monkeypatch):
    desk = watch()
    post = Post(platform="mastodon", platform_id="1", text="See this", links=(url("bicycles"),))
    monkeypatch.setattr(cursors, "put", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        store_page(desk, "key", Page(posts=(post,), cursor="1"))
    assert kept(desk) == []


def test_a_broken_stream_is_reported_and_the_others_are_read(watch, mastodon):
    desk = watch(mastodon_lists=["Missing"], mastodon_accounts=["ann"], x_search=True)
    add(desk, "bicycles", CLAIMS["bicycles"])
    mastodon.post("ann", url("bicycles"))
    with pytest.raises(UserError, match=r"list Missing can't be read.*no X account"):
        poll_streams(desk)
    assert len(kept(desk)) == 1


def test_a_rate_limit_rests_the_platform_until_it_ends(watch, mastodon, clock):
    desk = watch()
    mastodon.fail(TAG, 429)
    for _ in range(2):
        with pytest.raises(UserError):
            poll_streams(desk)
    assert mastodon.count(TAG) == 1
    clock.advance(hours=1)
    poll_streams(desk)
    assert mastodon.count(TAG) > 1


def test_a_page_that_is_down_is_tried_again_and_a_missing_one_is_not(watch, mastodon, site, clock):
    desk, link = watch(), site.serve("/down", status=503)
    mastodon.post("ann", f"{link} http://{site.host}/missing #news")
    poll_streams(desk)
    site.serve("/down", page(review()))
    clock.advance(hours=1)
    poll_streams(desk)
    assert read(desk, articles.count) == 1
    assert len(site.hits("/missing")) == 1


def test_an_answered_parent_becomes_an_example_and_its_copies_are_offered_the_article(watch, mastodon):
    desk = watch()
    article_id = add(desk, "whales", CLAIMS["whales"])
    oblique = "Funny how nobody mentions what washed ashore since those monstrous things went up"
    answer(mastodon, url("whales"), oblique)
    assert not match_post(desk, oblique).offered
    poll_streams(desk)

    [example] = read(desk, streams.examples, article_id)
    assert (example.parent.text, example.reply.author_handle) == (oblique, "checker")
    assert read(desk, streams.answers_to, example.parent) == [example]
    found = match_post(desk, f"@someone {oblique}!")
    assert [match.url for match in found.offered] == [url("whales")]
    assert not found.confident


def test_posts_that_are_not_public_are_never_kept(watch, mastodon):
    mastodon.lists["Friends"] = ["ann"]
    desk = watch(mastodon_lists=["Friends"])
    add(desk, "bicycles", CLAIMS["bicycles"])
    mastodon.post("ann", f"@factbot secret {url('bicycles')}", visibility="private")
    answer(mastodon, url("bicycles"), "@factbot secret", visibility="private")
    poll_streams(desk)
    assert len(kept(desk)) == 1
    assert "secret" not in kept(desk)[0]


def test_sharing_a_listed_url_opens_one_case_linked_to_its_article(watch, mastodon):
    desk = watch(debunked_urls={HOAX: url("bicycles"), "daily-hoax.example/other": ""})
    article_id = add(desk, "bicycles", CLAIMS["bicycles"])
    mastodon.post("ann", f"Wow {HOAX}/?fbclid=1 #news")
    mastodon.post("bob", "Wow http://www.daily-hoax.example/other #news")
    poll_streams(desk)
    poll_streams(desk)
    claim_id = read(desk, articles.get, article_id).claims[0].id
    opened = {(case.source, case.state, case.claim_id) for case in all_cases(desk)}
    assert opened == {("stream", State.LINKED, claim_id), ("stream", State.OPEN, None)}
    assert len(all_cases(desk)) == 2


def test_a_page_that_a_fact_check_names_opens_a_case_only_for_a_false_claim(watch, mastodon):
    desk = watch()
    add(desk, "bicycles", CLAIMS["bicycles"], appearances=(HOAX, "https://daily-hoax.example/"))
    add(desk, "crime", CLAIMS["crime"], rating="True", appearances=("https://paper.example/crime",))
    for link in (HOAX, "https://daily-hoax.example/", "https://paper.example/crime"):
        mastodon.post("ann", f"Look {link} #news")
    poll_streams(desk)
    assert [case.state for case in all_cases(desk)] == [State.LINKED]


def test_debunkers_bots_and_those_who_said_stop_get_no_case(watch, mastodon, clock):
    desk = watch(debunked_urls={HOAX: ""})
    add(desk, "bicycles", CLAIMS["bicycles"])
    mastodon.user("feed", bot=True)
    mastodon.user("shy", bio="#nobot")
    with desk.store.write() as db:
        mentions.put_wish(db, "mastodon", mastodon.user("stopped").id, stopped=True, said_at=clock())
    mastodon.post("ann", f"{HOAX} is false: {url('bicycles')} #news")
    mastodon.post("late", f"{HOAX} #news", created_at=clock() - timedelta(days=9))
    for author in ("feed", "shy", "stopped"):
        mastodon.post(author, f"{HOAX} #news")
    poll_streams(desk)
    assert len(kept(desk)) == 5
    assert not all_cases(desk)


def test_a_viral_url_cannot_flood_the_queue(watch, mastodon):
    desk = watch(debunked_urls={HOAX: ""}, max_open_cases=2)
    for number in range(5):
        mastodon.post(f"user{number}", f"{HOAX} #news")
    poll_streams(desk)
    assert len(all_cases(desk)) == 2
    with desk.store.write() as db:
        cases.update(db, 1, state=State.REJECTED)
    poll_streams(desk)
    assert len(all_cases(desk)) == 3


def test_a_suspect_site_opens_a_case_only_on_a_confident_match(watch, mastodon):
    desk = watch(claim_domains=["daily-hoax.example"])
    add(desk, "bicycles", CLAIMS["bicycles"])
    mastodon.post("ann", f"{MYTH} {HOAX} #news")
    mastodon.post("bob", "Ten soups for autumn https://daily-hoax.example/soup #news")
    poll_streams(desk)
    assert len(kept(desk)) == 2
    assert [case.state for case in all_cases(desk)] == [State.LINKED]


def test_only_indexable_english_pairs_with_a_plain_verdict_are_exported(watch, mastodon):
    desk = watch()
    add(desk, "bicycles", CLAIMS["bicycles"])
    add(desk, "crime", CLAIMS["crime"], rating="Half True")
    answer(mastodon, url("bicycles"), f"@friend {MYTH}")
    answer(mastodon, url("crime"))
    answer(mastodon, url("bicycles"), visibility="unlisted")
    answer(
        mastodon, url("bicycles"), "La alcaldesa ha prohibido todas las bicicletas en las calles de la ciudad"
    )
    mastodon.user("hidden", indexable=False)
    mastodon.post("checker", f"No: {url('bicycles')} #news", reply_to=mastodon.post("hidden", MYTH))
    mastodon.post("hidden", f"No: {url('bicycles')} #news", reply_to=mastodon.post("believer", MYTH))
    poll_streams(desk)
    reply = f"That is not what happened, see {url('bicycles')} #news"
    expected = {"post": f"@user {MYTH}", "reply": reply, "article": url("bicycles"), "verdict": "false"}
    assert list(training_pairs(desk)) == [expected]


def test_x_posts_count_but_are_never_exported_and_go_within_a_day(watch, mastodon, x, clock):
    desk = watch({"x": x.settings}, x_search=True)
    article_id = add(desk, "bicycles", CLAIMS["bicycles"])
    answer(x, url("bicycles"))
    x.post("spoof", "https://checks.example.evil.example/bicycles")
    mastodon.post("ann", f"{url('bicycles')} #news")
    poll_streams(desk)
    assert [found.parent.platform for found in read(desk, streams.examples, article_id)] == ["x"]
    assert not list(training_pairs(desk))

    clock.advance(hours=24)
    assert expire_stream_posts(desk) == 2
    clock.advance(days=90)
    assert expire_stream_posts(desk) == 1
    assert [count for _, count in read(desk, streams.spread, article_id)] == [2]


def test_public_posts_are_found_by_a_claim_and_erased_by_author(watch, mastodon):
    desk = watch()
    add(desk, "bicycles", CLAIMS["bicycles"])
    answer(mastodon, url("bicycles"))
    answer(mastodon, url("bicycles"), f"Unlisted: {MYTH}", visibility="unlisted")
    poll_streams(desk)
    assert [post.text for post in search_posts(desk, CLAIMS["bicycles"], 5)] == [MYTH]
    assert search_posts(desk, "100% _ the", 5) == []
    with desk.store.write() as db:
        assert streams.erase_author(db, "mastodon", "@Believer") == 2
    assert search_posts(desk, CLAIMS["bicycles"], 5) == []


@pytest.mark.parametrize(
    ("link", "kind"),
    [
        ("http://WWW.Checks.example/facts/bicycles/amp/", Kind.FACT_CHECK),
        ("https://es.checks.example/facts/bicicletas", Kind.FACT_CHECK),
        ("https://checks.example/facts/", None),
        ("https://checks.example/facts/tag/bicycles", None),
        ("https://checks.example/facts/2024/05/", None),
        ("https://checks.example/factsheet/bicycles", None),
        ("https://notchecks.example/facts/bicycles", None),
        ("https://checks.example@other.example/facts/bicycles", None),
        ("https://other.example/?u=checks.example/facts/bicycles", None),
        ("https://blog.daily-hoax.example/", Kind.SUSPECT),
        ("https://[broken", None),
    ],
)
def test_a_link_is_judged_by_its_host_and_folder(desk, link, kind):
    settings = StreamsSettings(
        fact_check_domains=["checks.example/facts"], claim_domains=["daily-hoax.example"]
    )
    post = Post(platform="x", platform_id="1", text="", links=(link,))
    found = read(desk, Watchlist(settings).matching, [post])
    assert [each.kind for _, links in found for each in links] == ([kind] if kind else [])


@given(st.lists(st.from_regex(r"[a-z]{4,40}\.example/[a-z]{1,60}x", fullmatch=True), min_size=1, max_size=30))
def test_x_queries_fit_the_limit_and_cover_every_address(addresses):
    queries = x_queries(StreamsSettings(fact_check_domains=addresses))
    assert all(len(query) <= 512 for query in queries)
    assert all(any(f'url:"{address}"' in query for query in queries) for address in addresses)


@pytest.mark.parametrize("keys", [{"claim_domains": ["not a site"]}, {"mastodon_hashtags": ["two words"]}])
def test_a_mistyped_entry_is_refused(keys):
    with pytest.raises(ValidationError, match="isn't"):
        StreamsSettings(**keys)
