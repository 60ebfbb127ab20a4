"""`factreply doctor`."""

from typing import Annotated

import typer

from bot.cli.groups import DESK, app
from bot.cli.output import Json, emit, say


@app.command(rich_help_panel=DESK)
def doctor(
    models: Annotated[
        bool, typer.Option(help="Load the models too, downloading any that are missing.")
    ] = True,
    as_json: Json = False,
) -> None:
    """Test the store, accounts, sources and models, without posting. The exit status is 1 on an error."""
    from bot.desk import open_desk
    from bot.doctor import examine

    failed = False
    for finding in examine(open_desk(), models=models):
        failed |= finding.status == "error"
        if as_json:
            emit(finding)
        else:
            say(f"{finding.status:8}{finding.name}: {finding.detail}")
    if failed:
        raise typer.Exit(1)
