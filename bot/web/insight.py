"""Reports, the audit log and the desk's health."""

from flask import Blueprint, Response, render_template, request

from bot import audit_log, reports
from bot.web.context import Reply, actor, desk, field, go, number, problems
from storage import audit, jobs, sources
from storage.errors import StoreError

pages = Blueprint("insight", __name__)

PERIODS = {7: "7 days", 30: "30 days", 90: "90 days", 365: "1 year"}
ENTRIES_A_PAGE = 50


@pages.get("/reports")
def report() -> Reply:
    days = min(number("days") or 30, reports.MOST_DAYS)
    return render_template("reports.html", report=reports.report(desk(), days), periods=PERIODS)


@pages.get("/log")
def log() -> Reply:
    with desk().store.read() as db:
        found = list(audit.entries(db, before=number("before"), limit=ENTRIES_A_PAGE + 1))
    return render_template("log.html", entries=found[:ENTRIES_A_PAGE], has_more=len(found) > ENTRIES_A_PAGE)


@pages.get("/log.<any(csv, jsonl):kind>")
def export_log(kind: str) -> Reply:
    entries = audit_log.entries(desk())
    return Response(
        audit_log.as_csv(entries) if kind == "csv" else audit_log.as_json_lines(entries),
        mimetype="text/csv" if kind == "csv" else "application/jsonl",
        headers={"Content-Disposition": f"attachment; filename=factreply-log.{kind}"},
    )


@pages.get("/health")
def health() -> Reply:
    from bot.posting.switch import paused

    problems(fresh=True)
    with desk().store.read() as db:
        facts = {
            "jobs": jobs.all_jobs(db),
            "paused": paused(db),
            "sources": sources.all_sources(db),
            "downloads_waiting": sources.waiting_count(db),
            "downloads_failed": sources.failed_downloads(db),
        }
    return render_template("health.html", **facts, now=desk().now())


@pages.post("/health/posting")
def switch_posting() -> Reply:
    from bot.posting import switch

    if request.form.get("posting") == "on":
        switch.resume(desk(), actor=actor())
        return go("insight.health", "Posting is on again.")
    switch.pause(desk(), actor=actor(), reason=field("reason").strip()[:500])
    return go("insight.health", "Posting is paused.")


@pages.get("/healthz")
def healthz() -> Reply:
    """For monitors. Anyone may ask, so the answer has no details."""
    from bot.health import faults

    try:
        failing = bool(faults(desk()))
    except StoreError:
        failing = True
    return Response("not ok\n" if failing else "ok\n", 503 if failing else 200, mimetype="text/plain")
