"""The daemon, and the single round that stands in for it under cron."""

import logging
import signal
import threading
from collections.abc import Callable
from datetime import UTC, datetime

from bot.daemon.jobs import all_jobs
from bot.daemon.runner import Job, register, run_job
from bot.desk import Desk
from bot.errors import EXPECTED
from bot.workflow.changes import note_route_settings
from bot.workflow.drafting import DAEMON_LOCK

log = logging.getLogger(__name__)


def run_once(desk: Desk) -> bool:
    """Run every job once, and say whether all are free of faults."""
    jobs = all_jobs(desk)
    register(desk, jobs)
    note_route_settings(desk)
    outcomes = [run_job(desk, job, wait=True) for job in jobs]
    return all(outcomes)


def run_forever(desk: Desk, on_ready: Callable[[Desk], None]) -> None:
    """Serve the page and run the jobs until SIGTERM or Ctrl-C, then let the work in hand finish."""
    from apscheduler.executors.pool import ThreadPoolExecutor
    from apscheduler.schedulers.background import BackgroundScheduler

    from bot.web.server import make_server

    stop = threading.Event()
    server = make_server(desk)
    web = desk.settings.web.model_copy(update={"port": server.port})
    desk.settings = desk.settings.model_copy(update={"web": web})
    jobs = all_jobs(desk, stopping=stop.is_set)
    register(desk, jobs)
    note_route_settings(desk)

    def run(job: Job) -> None:
        try:
            run_job(desk, job)
        except EXPECTED as error:  # The store itself failed, so the log is the only place to say so.
            log.error("%s: %s", job.name, error)

    # A thread for each job, so that slow model work can't delay a poll. A job that is still running is skipped.
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    scheduler = BackgroundScheduler(executors={"default": ThreadPoolExecutor(len(jobs))}, timezone=UTC)
    for job in jobs:
        scheduler.add_job(
            run,
            "interval",
            [job],
            seconds=job.every_seconds,
            next_run_time=datetime.now(UTC),
            misfire_grace_time=None,
        )
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    threading.Thread(target=server.run, name="page", daemon=True).start()
    with desk.store.exclusive(DAEMON_LOCK):
        scheduler.start()
        on_ready(desk)
        stop.wait()
        log.info("Stopping once the work in hand is done.")
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        scheduler.shutdown()
    server.close()
