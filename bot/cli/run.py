"""Setting a desk up and running it: `init`, `run`, `demo`, `pause` and `resume`."""

import getpass
from typing import Annotated

import typer

from bot import logs
from bot.cli import members
from bot.cli.groups import DESK, app
from bot.cli.options import As
from bot.cli.output import Json, emit, note, report


@app.command(rich_help_panel=DESK)
def demo(
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="By default, any free port.")] = None,
    as_json: Json = False,
) -> None:
    """Try the real pipeline and page on made-up cases, in a throwaway home."""
    from bot.demo import run_demo

    ready = "\nThe demo is ready. This link signs you in, and Ctrl-C ends it:"
    run_demo(port, lambda link: report(as_json, {"link": link}, f"{ready}\n{link}"))


@app.command(rich_help_panel=DESK)
def init(
    name: Annotated[
        str | None, typer.Argument(help="The first member.", show_default="the system user")
    ] = None,
    mastodon: members.Mastodon = "",
    x: members.X = "",
    as_json: Json = False,
) -> None:
    """Write a config and add the first member. An existing config is left as it is."""
    from bot.config.example import write_config
    from bot.config.settings import default_home

    path, written = write_config(default_home())
    note(f"{'Wrote' if written else 'Kept'} {path}")
    members.add(name or getpass.getuser(), mastodon, x, as_json=as_json)


@app.command(rich_help_panel=DESK)
def run(
    once: Annotated[bool, typer.Option("--once", help="One full round without the page, for cron.")] = False,
    as_json: Json = False,
) -> None:
    """Run the daemon: poll, draft, post, and serve the queue page."""
    from bot.daemon.schedule import run_forever, run_once
    from bot.desk import Desk, open_desk
    from bot.health import problems

    def announce(desk: Desk) -> None:
        report(as_json, {"url": desk.settings.web.url}, f"The queue is at {desk.settings.web.url}")

    desk = open_desk()
    logs.configure(desk.settings.daemon.log_format)
    if not once:
        run_forever(desk, announce)
        return
    ok = run_once(desk)
    if as_json:
        emit({"ok": ok, "problems": problems(desk)})
    if not ok:
        raise typer.Exit(1)


@app.command(rich_help_panel=DESK)
def pause(member: As = None, as_json: Json = False) -> None:
    """Stop all posting. Polling and drafting go on."""
    from bot.desk import open_desk
    from bot.members import acting_member
    from bot.posting import switch

    desk = open_desk()
    switch.pause(desk, actor=acting_member(desk, member))
    report(as_json, {"paused": True}, "Posting is paused.")


@app.command(rich_help_panel=DESK)
def resume(member: As = None, as_json: Json = False) -> None:
    """Start posting again."""
    from bot.desk import open_desk
    from bot.members import acting_member
    from bot.posting import switch

    desk = open_desk()
    switch.resume(desk, actor=acting_member(desk, member))
    report(as_json, {"paused": False}, "Posting has resumed.")
