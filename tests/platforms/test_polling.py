from datetime import timedelta

import pytest

from bot.members import add_member
from bot.platforms.accounts import platform_named
from bot.platforms.errors import AccountProblem, TryLater
from bot.platforms.notes import current_notes
from bot.polling import poll
from storage import cases, mentions
from storage.records import State


def notes(scene):
    with scene.desk.store.read() as db:
        return " ".join(current_notes(db, scene.desk))


def case_count(desk):
    with desk.store.read() as db:
        return sum(cases.count_by_state(db).values())


def test_a_tag_under_a_post_makes_that_post_the_subject(scene):
    claim = scene.server.post(
        "ada", "The mayor banned the ferry & the bus! https://rumour.example.com/a?b=1&copy=2"
    )
    mention = scene.server.post("ben", "@factbot is this true?", reply_to=claim)
    scene.poll()
    scene.poll()
    [seen] = scene.cases()
    assert (seen.subject.platform_id, seen.target.platform_id, seen.asked) == (claim.id, mention.id, True)
    assert seen.subject.text == claim.text
    assert seen.subject.links == ("https://rumour.example.com/a?b=1&copy=2",)


def test_a_quoted_or_linked_post_is_the_subject(scene):
    claim = scene.server.post("ada", "The ferry is banned.", alt_texts=("A sign that says closed",))
    scene.server.post("ben", "@factbot look", quote=claim)
    scene.server.dm("cy", f"is this true? {claim.url}")
    scene.poll()
    assert [seen.subject.platform_id for seen in scene.cases()] == [claim.id, claim.id]
    assert scene.view().post_text == "The ferry is banned.\nA sign that says closed"
    assert "RE:" not in scene.view().target.text


def test_a_tag_under_a_hidden_post_opens_a_case_that_says_so(scene):
    claim = scene.server.post("ada", "The ferry is banned.")
    scene.server.post("ben", "@factbot true?", reply_to=claim)
    claim.deleted = True
    scene.poll()
    assert scene.view().subject == scene.view().target
    assert "can't read" in scene.view().case.warnings[0]


def test_a_first_start_leaves_old_history_alone(make_desk, mastodon, x, clock):
    desk = make_desk(mastodon=mastodon.settings, x=x.settings)
    for name, server in (("mastodon", mastodon), ("x", x)):
        server.post("ada", "@factbot last week", created_at=clock() - timedelta(days=7))
        server.dm("ada", "also last week", created_at=clock() - timedelta(days=7))
        server.post("ben", "@factbot a moment ago")
        poll(desk, name)
        poll(desk, name)
    assert case_count(desk) == 2


def test_a_members_dm_goes_to_the_inbox_and_a_strangers_becomes_a_private_case(scene):
    scene.server.dm(scene.mira, "link 4 https://harbourcheck.example.org/a-rather-long-address-of-an-article")
    scene.server.dm("ben", "approve 1")
    scene.poll()
    [command], [seen] = scene.inbox(), scene.cases()
    assert command.endswith("link 4 https://harbourcheck.example.org/a-rather-long-address-of-an-article")
    assert (seen.case.source, seen.is_public) == ("dm", False)


@pytest.mark.parametrize(
    "lookalike", ["mira", "mira@press.example.com", "mira@evil.example", "mlra@press.example"]
)
def test_a_lookalike_cannot_command_the_bot(on_mastodon, lookalike):
    on_mastodon.server.user(lookalike, display_name="mira@press.example")
    on_mastodon.server.dm(lookalike, "approve 1")
    on_mastodon.poll()
    assert on_mastodon.inbox() == []
    assert on_mastodon.view().case.source == "dm"


def test_an_unknown_address_is_not_bound_to_the_nearest_search_result(on_mastodon):
    add_member(on_mastodon.desk, "Noor", addresses={"mastodon": "noor@press.example"})
    on_mastodon.server.dm("noor@evil.example", "pause")
    on_mastodon.poll()
    assert on_mastodon.inbox() == []
    assert "noor@press.example can't be found" in notes(on_mastodon)


def test_whoever_takes_over_a_members_old_handle_is_a_stranger(on_x):
    on_x.server.users["mira_new"] = on_x.server.users.pop("mira")
    on_x.server.dm("mira", "pause")
    on_x.server.dm("mira_new", "status")
    on_x.poll()
    assert on_x.inbox() == ["status"]


def test_a_store_refuses_another_server(on_mastodon):
    on_mastodon.configure({"base_url": on_mastodon.server.url.replace("127.0.0.1", "localhost")})
    with pytest.raises(AccountProblem, match="holds ids from 127"):
        on_mastodon.poll()


def test_dms_that_the_server_filters_arrive_all_the_same(on_mastodon):
    server = on_mastodon.server
    server.dm_policy = "filter"
    server.dm(on_mastodon.mira, "queue")
    server.dm("ben", "is the ferry banned?")
    spammer = server.user("spammer", limited=True)
    server.dm("spammer", "buy this")
    server.post("cy", "@factbot this one moves the cursor past them")
    on_mastodon.poll()
    on_mastodon.poll()
    assert on_mastodon.inbox() == ["@factbot queue"]
    assert sorted(seen.target.author_handle for seen in on_mastodon.cases()) == ["ben", "cy"]
    assert server.held == {spammer}


def test_2000_mentions_during_downtime_all_land_despite_a_rate_limit(on_mastodon, clock):
    on_mastodon.server.spec = None
    for number in range(2000):
        on_mastodon.server.post(f"user{number % 50}", f"@factbot claim {number}")
    on_mastodon.fail("mentions", *[None] * 9, 429)
    with pytest.raises(TryLater):
        on_mastodon.poll()
    assert 0 < case_count(on_mastodon.desk) < 2000
    clock.advance(minutes=3)
    on_mastodon.poll()
    assert case_count(on_mastodon.desk) == 2000


def test_a_server_that_answers_min_id_with_its_newest_page_loses_nothing(on_mastodon):
    on_mastodon.server.spec, on_mastodon.server.min_id_skips = None, True
    sent = [on_mastodon.server.post("ben", f"@factbot claim {number}").id for number in range(170)]
    on_mastodon.poll()
    assert [seen.target.platform_id for seen in on_mastodon.cases()] == sent


def test_x_gives_its_latest_800_and_the_gap_is_reported(on_x, clock):
    on_x.server.post("ada", "@factbot before the downtime")
    on_x.poll()
    on_x.server.spec = None
    for number in range(2000):
        on_x.server.post(f"user{number % 50}", f"@factbot claim {number}")
    on_x.fail("mentions", None, None, None, 429)
    with pytest.raises(TryLater):
        on_x.poll()
    assert case_count(on_x.desk) == 301
    clock.advance(minutes=3)
    on_x.poll()
    assert case_count(on_x.desk) == 801
    assert "only the latest 800" in notes(on_x)
    assert "only the latest 800" in on_x.told()


def test_many_x_dms_arrive_in_order(on_x):
    for number in range(45):
        on_x.server.dm("mira", f"show {number}")
    on_x.poll()
    assert on_x.inbox() == [f"show {number}" for number in range(45)]
    assert notes(on_x) == ""


def test_a_rate_limit_on_x_dms_does_not_hold_up_mentions(on_x):
    on_x.server.fail("GET /2/dm_events", 429)
    for text in ("@factbot one", "@factbot two"):
        on_x.server.post("ben", text)
        with pytest.raises(TryLater) as raised:
            on_x.poll()
    assert len(on_x.cases()) == 2
    assert raised.value.retry_at is None
    assert on_x.server.count("GET /2/dm_events") == 2  # The scene's first, and the one that was refused.


def test_a_parent_that_the_server_always_fails_on_cannot_jam_polling(on_mastodon):
    server = on_mastodon.server
    server.post("ben", "@factbot true?", reply_to=server.post("ada", "The ferry is banned."))
    server.post("cy", "@factbot the bus is banned")
    server.chaos = lambda call: 500 if call.route == "GET /api/v1/statuses/{id}" else None
    for _ in range(3):
        with pytest.raises(TryLater):
            on_mastodon.poll()
    on_mastodon.poll()
    assert len(on_mastodon.cases()) == 2


def test_a_mention_that_cannot_be_stored_is_reported_and_holds_up_no_other(scene):
    scene.server.spec = None
    odd = scene.server.post("ben", "@factbot ferry?", likes=10**30)
    scene.server.post("cy", "@factbot bus?")
    scene.poll()
    assert [seen.target.author_handle for seen in scene.cases()] == ["cy"]
    assert odd.url in notes(scene)


@pytest.mark.parametrize(("status", "words"), [(401, "credentials"), (503, "fault"), ("garbled", "readable")])
def test_a_failed_poll_says_why_and_loses_nothing(scene, status, words):
    scene.server.post("ben", "@factbot is the ferry banned?")
    scene.fail("mentions", status)
    with pytest.raises(TryLater, match=words):
        scene.poll()
    scene.poll()
    assert len(scene.cases()) == 1


def test_on_x_an_inherited_handle_is_no_request(on_x):
    claim = on_x.server.post("ada", "The ferry is banned.")
    asking = on_x.server.post("ben", "@factbot true?", reply_to=claim)
    on_x.server.post("cy", "lol", reply_to=asking)
    on_x.server.post("dee", "I'd like to know too @factbot", reply_to=asking)
    on_x.poll()
    assert [(seen.target.author_handle, seen.subject.author_handle) for seen in on_x.cases()] == [
        ("ben", "ada"),
        ("dee", "ada"),
    ]


@pytest.mark.parametrize("new_names", [False, True])
def test_on_x_a_long_post_is_whole_and_an_edit_stays_one_case(on_x, new_names):
    on_x.server.new_names = new_names
    first = on_x.server.post("ben", "@factbot " + "The ferry is banned. " * 20 + "The end.")
    on_x.poll()
    assert on_x.view().target.text.endswith("The end.")
    second = on_x.server.edit(first, "@factbot The bus is banned.")
    on_x.poll()
    [seen] = on_x.cases()
    assert (seen.target.text, seen.target.latest_id) == ("@factbot The bus is banned.", second.id)


def test_an_answer_to_our_reply_joins_its_case_and_starts_no_loop(scene):
    mention = scene.approved()
    scene.round()
    [reply] = scene.server.replies_to(mention)
    for _ in range(5):
        scene.server.post("ben", "@factbot thanks, but @eve says otherwise", reply_to=reply)
    scene.poll()
    with scene.desk.store.read() as db:
        assert len(mentions.answers_to(db, 1)) == 5
    assert len(scene.cases()) == 1
    assert scene.told().count("answered our reply") == 3
    assert scene.server.dms_to("eve") == []


def test_bots_get_no_case(on_mastodon):
    on_mastodon.server.user("echo", bot=True)
    on_mastodon.server.post("echo", "@factbot hello")
    on_mastodon.poll()
    assert on_mastodon.cases() == []


@pytest.mark.parametrize("words", ["stop", "STOP!", "“Stop.”", "please stop"])
def test_stop_cancels_an_approved_reply_and_start_lifts_it(scene, words):
    mention = scene.approved()
    scene.server.dm("ben", words)
    scene.poll()
    scene.server.post("ben", "@factbot and the bus?")
    scene.poll()
    scene.round()
    assert (scene.server.replies_to(mention), [seen.case.state for seen in scene.cases()]) == (
        [],
        [State.REJECTED],
    )
    assert "told the bot to stop" in scene.told()
    scene.server.post("ben", "@factbot start")
    scene.server.post("ben", "@factbot they will stop the bus")
    scene.poll()
    assert scene.state(2) == State.OPEN


def test_nobot_is_honoured_even_when_added_after_approval(scene):
    mention = scene.approved()
    scene.server.user("ben", bio="Sailor. #NoBot")
    scene.round()
    scene.server.post("ben", "@factbot and the bus?")
    scene.poll()
    assert (scene.server.replies_to(mention), [seen.case.state for seen in scene.cases()]) == (
        [],
        [State.REJECTED],
    )


def test_a_link_to_someone_elses_private_post_does_not_make_it_the_subject(on_mastodon):
    private = on_mastodon.server.dm(on_mastodon.mira, "status")
    on_mastodon.server.post("ben", f"@factbot what about {private.url}")
    on_mastodon.poll()
    assert on_mastodon.view().subject.author_handle == "ben"


def test_an_x_search_goes_on_after_more_than_a_week(on_x, clock):
    platform, query = platform_named(on_x.desk, "x"), 'url:"rumour.example.com"'
    on_x.server.post("ada", "Old https://rumour.example.com/1")
    [first] = platform.stream("search", query, None)
    clock.advance(days=9)
    new = on_x.server.post("ada", "New https://rumour.example.com/2")
    [second] = platform.stream("search", query, first.cursor)
    assert [post.platform_id for post in second.posts] == [new.id]
