from datetime import timedelta

from bot import health
from bot.daemon.runner import Job, register, run_job
from bot.daemon.schedule import run_once
from bot.platforms.errors import TryLater
from tests.quick import staffed


def failing(error):
    def work():
        raise error

    return work


def test_a_rate_limit_defers_only_its_job(desk, clock):
    ran = []
    run_job(desk, Job("poll", 30, failing(TryLater("Slow down.", retry_at=clock() + timedelta(minutes=5)))))
    for name in ("poll", "other"):
        run_job(desk, Job(name, 30, lambda name=name: ran.append(name)))
    assert ran == ["other"] and health.problems(desk) == ["poll: Slow down."]
    clock.advance(minutes=5)
    assert run_job(desk, Job("poll", 30, lambda: None)) and health.problems(desk) == []


def test_a_bug_in_a_job_is_shown_without_its_text(desk):
    assert not run_job(desk, Job("poll", 30, failing(KeyError("secret"))))
    assert health.problems(desk) == ["poll: An internal error (KeyError). The log has more."]


def test_a_job_that_never_finishes_is_reported(desk, clock):
    register(desk, [Job("poll", 30, lambda: None)])
    assert health.faults(desk) == {}
    clock.advance(hours=1)
    assert "poll" in health.faults(desk)["stalled"]


def test_an_expired_token_reaches_the_members_once_on_the_other_platform(
    make_desk, mastodon, x, clock, quick_models
):
    desk = staffed(make_desk(mastodon=mastodon.settings | {"access_token": "expired"}, x=x.settings))
    x.dm("ada", "help")
    for _ in range(4):
        assert not run_once(desk)
        clock.advance(minutes=5)
    assert (
        sum("needs attention" in message and "poll-mastodon" in message for message in x.dms_to("ada")) == 1
    )
