"""More hands for the slow steps, on Procrastinate.

A job carries only an id. Whether there is work to do is read from the case's row, so a job that is lost,
repeated or killed costs nothing: the case is offered again when its lease runs out.
"""

import logging
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from bot.daemon.jobs import all_jobs
from bot.daemon.runner import run_job
from bot.desk import Desk
from bot.errors import UserError
from bot.workflow import drafting
from storage import jobs

if TYPE_CHECKING:
    from procrastinate import App

log = logging.getLogger(__name__)

SHARED_JOBS = ("sources", "refetch", "embed", "reassess")
"""Scheduled jobs that a worker takes when they are due. Polling, commands and posting stay with the daemon."""
_OFFERED = 50


def build_app(desk: Desk) -> "App":
    from procrastinate import App, PsycopgConnector
    from procrastinate.exceptions import AlreadyEnqueued

    address = desk.store.engine.url.set(drivername="postgresql").render_as_string(hide_password=False)
    app = App(connector=PsycopgConnector(conninfo=address, min_size=1, max_size=4))
    shared = {job.name: job for job in all_jobs(desk) if job.name in SHARED_JOBS}

    @app.task(name="advance")
    def advance(case_id: int) -> None:
        drafting.advance(desk, case_id)

    @app.task(name="scheduled")
    def scheduled(name: str) -> None:
        run_job(desk, shared[name])

    # It ranks below the work itself, so that offering never crowds out doing.
    @app.periodic(cron="* * * * * */2")
    @app.task(name="offer", queueing_lock="offer", priority=-1)
    def offer(timestamp: int) -> None:
        offers: list[dict[str, Any]] = [{"case_id": case_id} for case_id in drafting.pending(desk, _OFFERED)]
        if offers:
            advance.batch_defer(*offers)
        with desk.store.read() as db:
            finished = {job.name: job.finished_at for job in jobs.all_jobs(db)}
        for name, job in shared.items():
            last = finished.get(name)
            if last is None or (desk.now() - last).total_seconds() >= job.every_seconds:
                with suppress(AlreadyEnqueued):
                    scheduled.configure(queueing_lock=name, priority=-1).defer(name=name)

    @app.periodic(cron="*/10 * * * *")
    @app.task(name="clear", queueing_lock="clear")
    async def clear(timestamp: int) -> None:
        from procrastinate.jobs import Status

        for job in await app.job_manager.get_stalled_jobs():
            await app.job_manager.finish_job(job, status=Status.FAILED, delete_job=True)

    return app


def run_worker(desk: Desk) -> None:
    """Work until SIGTERM or Ctrl-C, then finish the job in hand."""
    if desk.store.is_sqlite:
        raise UserError(
            "Workers need PostgreSQL in database.url. On SQLite, `factreply run` does all the work."
        )
    try:
        app = build_app(desk)
    except ImportError:
        raise UserError("Workers need the extra: install factreply[postgresql].") from None
    with desk.store.exclusive("procrastinate", wait=True), app.open():
        if not app.check_connection():
            app.schema_manager.apply_schema()
    log.info("The worker is ready.")
    app.run_worker(concurrency=1, delete_jobs="always")
