"""Running one job: alone among all processes, with its outcome stored where members can see it."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from bot.desk import Desk
from bot.errors import EXPECTED
from bot.platforms.errors import TryLater
from storage import jobs

log = logging.getLogger(__name__)

_RECORD_EVERY = timedelta(seconds=30)


@dataclass(frozen=True)
class Job:
    name: str
    every_seconds: int
    work: Callable[[], object]


def register(desk: Desk, wanted: list[Job]) -> None:
    """Start each job's clock, so that one whose first run hangs is seen to stall."""
    with desk.store.write() as db:
        jobs.keep_only(db, [job.name for job in wanted])
        for job in wanted:
            jobs.put(db, job.name, job.every_seconds, started_at=desk.now())


def run_job(desk: Desk, job: Job, *, wait: bool = False) -> bool:
    """Run a job unless it is deferred or running elsewhere, and say whether it is free of faults."""
    with desk.store.exclusive(job.name, wait=wait) as held:
        with desk.store.read() as db:
            last = jobs.get(db, job.name)
        started = desk.now()
        if not held or (last and last.not_before and last.not_before > started):
            return not (last and last.problem)
        problem, not_before = "", None
        try:
            job.work()
        except EXPECTED as error:
            problem, not_before = str(error), error.retry_at if isinstance(error, TryLater) else None
            if not last or problem != last.problem:
                log.warning("%s: %s", job.name, problem)
        except Exception as error:
            log.exception("The job %s failed.", job.name)
            problem = f"An internal error ({type(error).__name__}). The log has more."
        # Quick jobs run every second, and an idle desk shouldn't write that often.
        recent = last and last.finished_at and started - last.finished_at < _RECORD_EVERY
        if not (last and recent and (problem, not_before) == (last.problem, last.not_before)):
            outcome = {"problem": problem, "not_before": not_before} | (
                {} if problem else {"succeeded_at": desk.now()}
            )
            with desk.store.write() as db:
                jobs.put(
                    db, job.name, job.every_seconds, started_at=started, finished_at=desk.now(), **outcome
                )
        return not problem
