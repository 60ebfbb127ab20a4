"""Looking after the store: `backup`, `restore`, `export`, `erase`, `move` and `worker`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.groups import UPKEEP, app
from bot.cli.options import As, Platform
from bot.cli.output import Json, report


@app.command(rich_help_panel=UPKEEP)
def backup(
    target: Annotated[
        str | None, typer.Argument(help="A new file, or a folder.", show_default="backups/ in the home")
    ] = None,
    as_json: Json = False,
) -> None:
    """Copy the store to one file, while the daemon runs if need be."""
    from bot.backup import back_up
    from bot.desk import open_desk

    desk = open_desk()
    if target and target.endswith(("/", os.sep)):
        Path(target).mkdir(mode=0o700, exist_ok=True)
    path = back_up(desk, Path(target) if target else None)
    report(as_json, {"path": str(path)}, f"Wrote {path}")


@app.command(rich_help_panel=UPKEEP)
def restore(source: Annotated[Path, typer.Argument(help="A backup.")], as_json: Json = False) -> None:
    """Put a backup in place of the store, which is backed up first. Posting starts paused."""
    from bot.backup import restore_home
    from bot.config.settings import default_home

    kept = restore_home(default_home(), source)
    report(
        as_json,
        {"previous": kept and str(kept)},
        f"Restored.{f' The previous store is in {kept}' if kept else ''}",
    )


@app.command(rich_help_panel=UPKEEP)
def export(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")] = Path("factreply-export"),
    as_json: Json = False,
) -> None:
    """Write every table as JSON Lines, with pairs.jsonl for `train fcrg`."""
    from bot import export
    from bot.desk import open_desk

    for path, rows in export.export(open_desk(), folder).items():
        report(as_json, {"path": str(path), "rows": rows}, f"{rows:>9,}  {path}")


@app.command(rich_help_panel=UPKEEP)
def erase(
    account: Annotated[
        str, typer.Argument(help="A Mastodon address, an X handle, a profile's link or an account's id.")
    ],
    platform: Annotated[
        Platform | None, typer.Option(help="Needed where both platforms have that name.")
    ] = None,
    member: As = None,
    as_json: Json = False,
) -> None:
    """Remove what the store holds of one person, and never answer them again."""
    from bot.desk import open_desk
    from bot.erase import erase_person
    from bot.members import acting_member

    desk = open_desk()
    count = erase_person(desk, account, actor=acting_member(desk, member), platform=platform)
    report(as_json, {"erased_posts": count}, f"Erased {count} post{'s' * (count != 1)}. The opt-out is kept.")


@app.command(rich_help_panel=UPKEEP)
def move(
    url: Annotated[str, typer.Argument(help="An empty database, as postgresql://USER@HOST/NAME.")],
    as_json: Json = False,
) -> None:
    """Move the store to PostgreSQL, and retire the old one."""
    from bot.backup import move_store
    from bot.desk import open_desk

    move_store(open_desk(), url)
    report(as_json, {"moved": True}, "Moved. Now set database.url to that address.")


@app.command(rich_help_panel=UPKEEP)
def worker() -> None:
    """Fetch, draft and check beside the daemon, on any host that reaches its PostgreSQL."""
    from bot import logs
    from bot.daemon.worker import run_worker
    from bot.desk import open_desk

    desk = open_desk()
    logs.configure(desk.settings.daemon.log_format)
    run_worker(desk)


@app.command(rich_help_panel=UPKEEP)
def models(as_json: Json = False) -> None:
    """Download the pretrained models now, in place of at their first use."""
    from bot.config.settings import default_home, load_settings
    from model.pretrained import load_all

    load_settings(default_home()).models.apply()
    load_all()
    report(as_json, {"ready": True}, "The models are on disk.")
