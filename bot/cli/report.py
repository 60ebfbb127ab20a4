"""`factreply report` and `factreply log`."""

from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import output
from bot.cli.groups import DESK, app
from bot.cli.output import Json, emit, say, table


@app.command(rich_help_panel=DESK)
def report(
    days: Annotated[int, typer.Option(help="How many days back the report goes.")] = 30, json: Json = False
) -> None:
    """Show time to reply, edits, rejections, engagement, and the claims that need an article."""
    from bot import reports
    from bot.desk import open_desk
    from bot.summary import clip

    found = reports.report(open_desk(), days)
    if json:
        return emit(found)
    waits, gone = found.time_to_reply, found.gone
    say(f"Replies posted in the last {days} days: {found.posted}.")
    if waits.median_seconds is not None and waits.p90_seconds is not None:
        half, most = reports.duration(waits.median_seconds), reports.duration(waits.p90_seconds)
        say(f"Time to reply: median {half}, 90th percentile {most}.")
    if gone.rechecked:
        say(f"Answered posts later gone: {gone.gone} of {gone.rechecked}. {gone.caveat}")
    tables: dict[tuple[str, ...], list[tuple[object, ...]]] = {
        ("Time to reply", "Replies"): [(band.label, band.count) for band in waits.bands if found.posted],
        ("Draft's origin", "Approved", "Unedited", "Share"): [
            (row.origin, row.approved, row.unedited, f"{row.share:.0%}") for row in found.approvals
        ],
        ("Reason for rejection", "Cases"): [(clip(row.label, 80), row.count) for row in found.rejections],
        ("Reply's length", "Replies", "Mean engagement"): [
            (row.label, row.replies, f"{row.mean:.1f}") for row in found.engagement if row.mean is not None
        ],
        ("Most asked, with no article", "Cases", "Reach", "See case"): [
            (clip(row.text, 80), len(row.case_ids), row.reach, row.case_ids[0])
            for row in found.without_article
        ],
    }
    for header, rows in tables.items():
        if rows:
            say()
            table(header, rows)


@app.command(rich_help_panel=DESK)
def log(
    limit: Annotated[
        int | None,
        typer.Option(
            min=1, max=2**31, help="How many entries. The default is 50 on screen, and all in an export."
        ),
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(help="Write a CSV file that is safe to open in a spreadsheet.")
    ] = None,
    json: Json = False,
) -> None:
    """Show or export the audit log, newest first."""
    from bot import audit_log
    from bot.desk import open_desk
    from bot.errors import UserError
    from bot.summary import clip

    entries = islice(audit_log.entries(open_desk()), limit or (None if csv or json else 50))
    if csv:
        if csv.exists():
            raise UserError(f"{csv} exists already. Give another name.")
        csv.touch(0o600)
        with csv.open("w", encoding="utf-8", newline="") as file:
            file.writelines(audit_log.as_csv(entries))
        output.report(json, {"path": str(csv)}, f"Wrote {csv}.")
    elif json:
        for entry in entries:
            emit(entry)
    else:
        rows = (
            (
                row["at"],
                row["case_id"] or "",
                row["actor"] or "the bot",
                row["action"],
                clip(row["detail"], 80),
            )
            for row in entries
        )
        table(("When", "Case", "Who", "Did", "Detail"), rows)
