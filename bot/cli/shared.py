"""Every command takes `--json` and `--as`, before or after its name, so that a script can always pass them."""

import sys
from contextlib import redirect_stdout
from functools import cache
from typing import Annotated, Any

import typer
from typer.core import TyperGroup


def _keep_stdout_empty(context: typer.Context, as_json: bool) -> None:
    if as_json:
        context.with_resource(redirect_stdout(sys.stderr))


@cache
def _spare_options() -> list[Any]:
    """For a command that has no result to print, or that does nothing in a member's name."""
    holder = typer.Typer(add_completion=False)

    @holder.command()
    def spare(
        member: Annotated[str, typer.Option("--as", hidden=True, expose_value=False)] = "",
        as_json: Annotated[
            bool, typer.Option("--json", hidden=True, expose_value=False, callback=_keep_stdout_empty)
        ] = False,
    ) -> None: ...

    return list(typer.main.get_command(holder).params)


class SharingGroup(TyperGroup):
    """Hands the shared options on to its subcommand."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        name = 0
        while name < len(args) and args[name].partition("=")[0] in ("--json", "--as"):
            name += 2 if args[name] == "--as" else 1
        if name and name >= len(args):
            ctx.fail("Missing command.")
        if not name or args[name].startswith("-"):
            return super().parse_args(ctx, args[name:])
        return super().parse_args(ctx, [args[name], *args[:name], *args[name + 1 :]])

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        command = super().get_command(ctx, cmd_name)
        if command and not isinstance(command, TyperGroup):
            own = {flag for option in command.params for flag in option.opts}
            command.params += [option for option in _spare_options() if own.isdisjoint(option.opts)]
        return command
