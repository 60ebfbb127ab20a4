import pytest

from bot.followup import recheck_answered
from bot.platforms.errors import AccountProblem, TryLater
from bot.platforms.x.spend import spend_today
from storage.records import State
from storage.tables import all_tables


def recheck(scene, **wait):
    scene.desk.now.advance(**wait)
    recheck_answered(scene.desk)


def whole_store(scene):
    with scene.desk.store.read() as db:
        return repr([db.execute(table.select()).all() for table in all_tables().tables.values()])


def spend(scene):
    with scene.desk.store.read() as db:
        return spend_today(db, scene.desk)


def test_a_removed_post_is_erased_within_a_day_wherever_it_stood(scene):
    claim = scene.server.post("ada", "Zeppelins replace the ferry.")
    mention = scene.approved(quote=claim)
    scene.round()
    scene.server.post("cy", "@factbot Zeppelins, I tell you", reply_to=scene.server.replies_to(mention)[0])
    scene.poll()
    scene.told()
    assert "Zeppelins" in whole_store(scene)
    for post in (scene.server.statuses if scene.name == "mastodon" else scene.server.tweets).values():
        post.deleted = "Zeppelins" in post.text
    recheck(scene, hours=21)
    assert "Zeppelins" not in whole_store(scene)
    assert (scene.state(), bool(scene.view().subject.gone_at), scene.view().target.gone_at) == (
        State.POSTED,
        True,
        None,
    )


def test_engagement_is_read_on_a_slowing_schedule(scene):
    mention = scene.approved()
    scene.round()
    [reply] = scene.server.replies_to(mention)
    seen = []
    for hour in range(1, 6):
        reply.likes = hour
        recheck(scene, hours=1)
        seen.append(scene.view().reply.engagement)
    assert seen == [1, 2, 2, 4, 4]


def test_a_reply_that_a_moderator_removed_is_reported(scene):
    mention = scene.approved()
    scene.round()
    scene.server.replies_to(mention)[0].deleted = True
    recheck(scene, hours=2)
    assert scene.state() == State.RETRACTED
    assert "moderator" in scene.told()


def test_a_server_that_answers_404_to_everything_erases_nothing(scene):
    scene.approved()
    scene.server.chaos = lambda call: 404
    with pytest.raises(TryLater):
        recheck(scene, days=1)
    assert scene.view().target.text


def test_text_from_x_goes_some_time_after_its_case_closes(on_x):
    on_x.approved()
    on_x.round()
    on_x.server.post("cy", "@factbot still waiting")
    on_x.poll()
    recheck(on_x, days=31)
    assert [(seen.target.text, seen.target.gone_at) for seen in on_x.cases()] == [
        ("", None),
        ("@factbot still waiting", None),
    ]


def test_x_spend_counts_each_item_once_a_day(on_x):
    before = spend(on_x).today
    on_x.approved(reply_to=on_x.server.post("ada", "The ferry is banned."))
    on_x.round()
    on_x.poll()
    # Two posts, their two authors and one reply.
    assert spend(on_x).today - before == pytest.approx(2 * 0.005 + 2 * 0.01 + 0.01)


def test_a_spent_budget_stops_x_until_the_next_day_and_loses_nothing(on_x):
    on_x.configure({"daily_budget": 0.5})
    for number in range(45):
        on_x.server.post(f"user{number}", "@factbot ferry?")
    with pytest.raises(AccountProblem, match=r"budget of \$0.50 is spent"):
        on_x.poll()
    assert spend(on_x).today < 0.6
    on_x.approve(1)
    on_x.round()
    assert on_x.server.sent == []
    on_x.desk.now.advance(days=1)
    on_x.poll()
    on_x.round()
    assert (len(on_x.cases()), len(on_x.server.sent)) == (45, 1)


def test_spent_credit_is_named(on_x):
    on_x.fail("mentions", 402)
    with pytest.raises(AccountProblem, match="out of credit"):
        on_x.poll()


def test_one_post_that_the_server_fails_on_does_not_keep_another_from_being_erased(on_mastodon):
    server = on_mastodon.server
    broken, removed = (server.post("ben", f"@factbot {text}") for text in ("ferry?", "bus?"))
    on_mastodon.poll()
    server.delete(removed)
    server.fail("GET /api/v1/statuses/{id}", 500)
    server.chaos = lambda call: 500 if broken.id in call.values.get("id[]", ()) else None
    with pytest.raises(TryLater):
        recheck(on_mastodon, days=1)
    assert [seen.target.text for seen in on_mastodon.cases()] == ["@factbot ferry?", ""]
