"""The command tree. Command modules import heavy libraries inside their functions, to keep start-up short."""

import typer


def _group(summary: str) -> typer.Typer:
    return typer.Typer(help=summary, no_args_is_help=True, pretty_exceptions_enable=False)


app = _group("Checked reply drafts for fact-checkers on Mastodon and X. A person approves each reply.")
queue = _group("Review cases: add, link, edit, approve, reject.")
articles = _group("Add, import and search fact-check articles.")
members = _group("Manage the fact-checkers who may link, edit and approve.")
train = _group("Train a model.")
evaluate = _group("Measure a model.")

DESK, MODELS, RESEARCH, UPKEEP = "The desk", "Models", "Training and research", "Upkeep"
"""Headings of `--help`, for `rich_help_panel`."""

app.add_typer(queue, name="queue", rich_help_panel=DESK)
app.add_typer(articles, name="articles", rich_help_panel=DESK)
app.add_typer(members, name="members", rich_help_panel=DESK)
app.add_typer(train, name="train", rich_help_panel=RESEARCH)
app.add_typer(evaluate, name="eval", rich_help_panel=RESEARCH)
