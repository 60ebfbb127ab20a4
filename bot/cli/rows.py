"""What the model commands share: one item from options, or many from `--input`."""

import logging
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any

import typer

from bot.cli.output import complain, emit
from bot.errors import EXPECTED, UserError

log = logging.getLogger(__name__)

Input = Annotated[
    str | None,
    typer.Option("--input", metavar="FILE", help="Many items, as JSON Lines or CSV. - is standard input."),
]
Id = Annotated[str | None, typer.Option("--id", help="A name for the item, repeated in the output.")]
Row = dict[str, Any]


def run_rows(
    source: str | None,
    options: Mapping[str, Any],
    *,
    required: tuple[str, ...],
    work: Callable[[Row], Row],
    show: Callable[[Row], None],
    as_json: bool,
) -> None:
    """Print `{id, **work(row)}` for each item. A bad row prints `{id, error}` and makes the exit status 1.

    `options` maps every field, `id` included, to its option's value, which fills the rows that lack it.
    """
    given = {name: value for name, value in options.items() if value is not None}
    rows: Iterable[tuple[Row, str]]
    if source is not None:
        from model.tables import read_rows

        needed = [name for name in required if name not in given]
        rows = ((row.cells, row.error) for row in read_rows(source, list(options), required=needed))
    elif missing := [f"--{name}" for name in required if name not in given]:
        raise UserError(f"Give {' and '.join(missing)}, or --input FILE.")
    else:
        rows = [({}, "")]
    failed = False
    for number, (cells, fault) in enumerate(rows, 1):
        row = (
            {"id": number} | given | {name: value for name, value in cells.items() if value not in (None, "")}
        )
        result: Row = {"id": row["id"]} | ({"error": fault} if fault else _attempt(work, row))
        failed |= "error" in result
        if as_json:
            emit(result)
        elif "error" in result:
            complain(f"Row {row['id']}: {result['error']}" if source else result["error"])
        else:
            show(result)
    if failed:
        raise typer.Exit(1)


def _attempt(work: Callable[[Row], Row], row: Row) -> Row:
    try:
        return work(row)
    except EXPECTED as error:
        return {"error": str(error)}
    except Exception as error:  # A bug keeps its traceback, but doesn't cost the rows after it.
        log.exception("Row %s failed.", row["id"])
        return {"error": f"That failed with an internal error ({type(error).__name__})."}
