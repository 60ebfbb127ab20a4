"""The jobs that a desk's config asks for, in the order of one full round."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial

from bot import health, notices
from bot.daemon.runner import Job, run_job
from bot.desk import Desk
from bot.dm.commands import handle_messages
from bot.followup import recheck_answered
from bot.outbox import deliver
from bot.platforms.accounts import configured
from bot.platforms.errors import TryLater
from bot.polling import poll
from bot.posting import switch
from bot.posting.send import post_due
from bot.posting.settle import settle_unknown
from bot.workflow import decisions, drafting
from storage import cases, replies
from storage.records import State

MINUTE, HOUR = 60, 3600
DEAF_PATIENCE = timedelta(minutes=15)
"""Outlasts a rate limit, yet one broken account can't stop all posting for good."""


def all_jobs(desk: Desk, *, stopping: Callable[[], bool] = lambda: False) -> list[Job]:
    """`stopping` tells long jobs to stop at the next item."""
    from bot.articles import refetch_cited
    from bot.articles.polling import poll_sources
    from bot.evidence import reassess
    from bot.matching import embed_pending
    from bot.streams.poll import expire_stream_posts, poll_streams

    settings, platforms = desk.settings, list(configured(desk))
    polls = [
        Job(f"poll-{name}", getattr(settings, name).poll_seconds, partial(poll, desk, name))
        for name in platforms
    ]
    commands = Job("commands", 1, partial(handle_messages, desk))

    def embed(seconds: float = 10) -> None:
        while not stopping() and embed_pending(desk, seconds=seconds):
            pass

    def draft() -> None:
        while not stopping() and (waiting := drafting.pending(desk, limit=1)):
            drafting.advance(desk, waiting[0])

    def post() -> None:
        with desk.store.read() as db:
            waiting = [] if switch.paused(db) else cases.due(db, State.APPROVED, desk.now())
            due = [reply.send_after for case in waiting if (reply := replies.get(db, case.id))]
        if not due or min(due) > desk.now():
            return
        # An undo, a pause or a stop that was sent inside the window must be read before anything goes out.
        heard = [run_job(desk, job, wait=True) for job in (*polls, commands)]
        if not all(heard) and desk.now() - min(due) < DEAF_PATIENCE:
            message = "Approved replies wait, because DMs can't be read and one may be an undo."
            raise TryLater(message, retry_at=desk.now() + timedelta(minutes=1))
        post_due(desk)

    def recheck() -> None:
        reassess(desk)
        with desk.store.read() as db:
            waiting = cases.in_states(db, [State.REVIEW])
        for case in waiting:
            if not stopping():
                drafting.recheck(desk, case.id)

    def tidy() -> None:
        decisions.expire(desk)
        expire_stream_posts(desk)

    notice_seconds = settings.review.notice_minutes * MINUTE
    return [
        *polls,
        Job("sources", MINUTE, partial(poll_sources, desk)),
        Job("refetch", HOUR, partial(refetch_cited, desk)),
        Job("streams", MINUTE, partial(poll_streams, desk)),
        Job("embed", 15, embed),
        commands,
        Job("settle", 30, partial(settle_unknown, desk)),
        Job("post", 2, post),
        Job("follow-up", HOUR, partial(recheck_answered, desk)),
        Job("draft", 1, draft),
        Job("reassess", HOUR, recheck),
        Job("tidy", HOUR, tidy),
        *(
            [Job("notices", notice_seconds, partial(notices.announce_new_cases, desk))]
            if notice_seconds
            else []
        ),
        Job("alerts", 5 * MINUTE, partial(health.alert_members, desk)),
        *(Job(f"answers-{name}", 1, partial(deliver, desk, name)) for name in platforms),
    ]
