"""The command tree. Command modules import heavy libraries inside their functions, to keep start-up short."""

from typing import Annotated, Any

import typer

from bot.cli.shared import SharingGroup

DESK, MODELS, UPKEEP, RESEARCH = _PANELS = ("The desk", "Models", "Upkeep", "Training and research")
"""Headings of `--help`, for `rich_help_panel`, in their order."""


class _Group(SharingGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        def place(name: str) -> int:
            panel = getattr(self.commands[name], "rich_help_panel", None)
            return _PANELS.index(panel) if panel in _PANELS else 0

        return sorted(super().list_commands(ctx), key=place)


def _group(summary: str) -> typer.Typer:
    return typer.Typer(cls=_Group, help=summary, no_args_is_help=True, pretty_exceptions_enable=False)


app = _group("Checked reply drafts for fact-checkers on Mastodon and X. A person approves each reply.")
queue = _group("Review cases: add, link, edit, approve, reject.")
articles = _group("Add, import and search fact-check articles.")
members = _group("Manage the fact-checkers who may link, edit and approve.")
train = _group("Train a model.")
evaluate = _group("Measure a model.")

app.add_typer(queue, name="queue", rich_help_panel=DESK)
app.add_typer(articles, name="articles", rich_help_panel=DESK)
app.add_typer(members, name="members", rich_help_panel=DESK)
app.add_typer(train, name="train", rich_help_panel=RESEARCH)
app.add_typer(evaluate, name="eval", rich_help_panel=RESEARCH)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"factreply {version('factreply')}")
        raise typer.Exit


@app.callback(epilog="Every command takes --json and --as MEMBER, before or after its name.")
def _root(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None: ...
