"""`train reasons` and `eval reasons`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from bot.cli.groups import evaluate, train
from bot.cli.output import Json, emit, say, table
from bot.errors import UserError

Item = TypeVar("Item")
Data = Annotated[
    Path,
    typer.Argument(
        exists=True,
        file_okay=False,
        help="The folder with politifact-posts, politihop, snopes-2025, fullfact and liar-plus.",
    ),
]


def _progress(items: list[Item]) -> Iterable[Item]:
    from rich.console import Console
    from rich.progress import track

    return track(items, description="Reading the graded articles", console=Console(stderr=True))


@train.command("reasons")
def train_reasons(
    data: Data,
    out: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="Write the weights here.", show_default="the shipped file"),
    ] = None,
    as_json: Json = False,
) -> None:
    """Train the model that picks a draft's reason from an article."""
    from model.drafting import picker, training

    out = out or picker.WEIGHTS
    if not out.parent.is_dir():
        raise UserError(f"The folder {out.parent} doesn't exist. Create it, or choose another --out.")
    graded = training.train(data, out, progress=_progress)
    if as_json:
        emit({"graded": graded, "weights": str(out)})
    else:
        say(f"Trained on {graded:,} graded candidates. The weights are in {out}.")


@evaluate.command("reasons")
def evaluate_reasons(data: Data, as_json: Json = False) -> None:
    """Cross-validate the reason picker against simple rankers, on the model-labelled candidates."""
    from model.drafting import training

    results = training.evaluate(data, progress=_progress)
    if as_json:
        for ranker, (first, three) in results.items():
            emit({"ranker": ranker, "first": first, "among_three": three})
        return
    rows = [(ranker, f"{first:.0%}", f"{three:.0%}") for ranker, (first, three) in results.items()]
    table(("Ranker", "First is sendable", "One of three is"), rows, title="Five folds, by article")
