"""What has stopped, why, and what to do: for the queue page, `/healthz`, `doctor` and the members."""

import json
from datetime import timedelta

from bot.desk import Desk
from bot.platforms.notes import current_notes
from bot.platforms.x.spend import spend_today
from bot.posting import switch
from storage import cases, cursors, jobs
from storage.records import State

STALLED_AFTER = timedelta(minutes=20)


def faults(desk: Desk) -> dict[str, str]:
    """Each job that is failing or has stalled, with a line about it."""
    with desk.store.read() as db:
        known = jobs.all_jobs(db)
    found, stalled = {}, []
    for job in known:
        last = max(filter(None, (job.started_at, job.finished_at, job.not_before)), default=desk.now())
        if desk.now() - last > timedelta(seconds=2 * job.every_seconds) + STALLED_AFTER:
            stalled.append(job.name)
        elif job.problem:
            found[job.name] = f"{job.name}: {job.problem}"
    if stalled:
        found["stalled"] = f"Not run for too long: {', '.join(stalled)}. Start or restart `factreply run`."
    return found


def problems(desk: Desk) -> list[str]:
    """The faults, and whatever else keeps cases from being drafted or approved replies from going out."""
    with desk.store.read() as db:
        paused, notes = switch.paused(db), current_notes(db, desk)
        unknown = [str(case.id) for case in cases.in_states(db, [State.UNKNOWN], limit=10)]
        held = [case for case in cases.in_states(db, [State.APPROVED], limit=100) if case.problem]
        failing = cases.failing(db, limit=100)
    found = [*faults(desk).values(), *notes]
    for stuck, one, many in (
        (failing, "case is stuck", "cases are stuck"),
        (held, "approved reply is held up", "approved replies are held up"),
    ):
        if stuck:
            found.append(f"{len(stuck)} {many if stuck[1:] else one}. Case {stuck[0].id}: {stuck[0].problem}")
    if paused:
        found.append(f"{paused} `factreply resume` starts posting again.")
    if unknown:
        found.append(f"The platform gave no clear answer for case {', '.join(unknown)}. Was it posted?")
    return found


def status_lines(desk: Desk) -> list[str]:
    with desk.store.read() as db:
        counts = cases.count_by_state(db)
        spend = [f"Spent on X: {spend_today(db, desk)}."] if desk.settings.x.enabled else []
    tally = ", ".join(f"{counts[state]} {state}" for state in State if state in counts) or "none yet"
    return [
        f"Cases: {tally}.",
        *spend,
        *([f"! {line}" for line in problems(desk)] or ["Nothing has stopped."]),
    ]


def alert_members(desk: Desk) -> None:
    """Tell members of each fault once, when it has lasted from one look to the next."""
    from bot.notices import tell_all

    current = faults(desk)
    with desk.store.write() as db:
        told: dict[str, bool] = json.loads(cursors.get(db, "alerts") or "{}")
        if new := [line for name, line in current.items() if told.get(name) is False]:
            tell_all(db, desk, "\n".join(["The bot needs attention.", *new]))
        cursors.put(db, "alerts", json.dumps({name: name in told for name in current}))
