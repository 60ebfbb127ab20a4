"""Options that several commands share."""

from enum import StrEnum
from typing import Annotated

import typer

As = Annotated[
    str | None,
    typer.Option("--as", metavar="MEMBER", help="Act as this member.", show_default="the system user"),
]


class Platform(StrEnum):
    X = "x"
    MASTODON = "mastodon"
