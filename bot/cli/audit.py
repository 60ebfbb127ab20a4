"""`eval audit` and `train words`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.groups import evaluate, train
from bot.cli.output import Json, emit, note, say, table
from bot.errors import UserError

_REQUIRED = ("draft", "article", "label")


@evaluate.command("audit")
def eval_audit(
    file: Annotated[
        str,
        typer.Argument(
            help='Rows of draft, article, label and optionally post. The label is "faithful" or a fault.'
        ),
    ],
    errors: Annotated[
        bool, typer.Option("--errors", help="Also print each draft that the check gets wrong.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Count how many faithful drafts the check supports, and how many spoiled ones get past it."""
    from bot.desk import open_desk
    from bot.given import article_given
    from model.audit import check_drafts
    from model.audit.evaluation import FAITHFUL, tally
    from model.tables import read_rows

    desk, results = open_desk(), []
    for row in read_rows(file, [*_REQUIRED, "post"], required=_REQUIRED):
        if fault := row.error or next(
            (f"It has no {name}." for name in _REQUIRED if not row.cells.get(name)), ""
        ):
            raise UserError(f"{file}, line {row.line}: {fault}")
        draft, post = str(row.cells["draft"]), str(row.cells.get("post") or "")
        label = str(row.cells["label"]).strip().lower()
        check = check_drafts([draft], article_given(desk, row.cells["article"], post or draft), post=post)[0]
        # A check that didn't run would count as a catch.
        if failed := [finding.message for finding in check.findings if finding.kind == "unchecked"]:
            raise UserError(f"{file}, line {row.line}: {failed[0]}")
        results.append((label, check.status))
        if errors and (label == FAITHFUL) != (check.status == "supported"):
            note(f"Line {row.line}, {label}, {check.status}: {draft}")
            for finding in check.findings:
                note(f"    {finding.message} {finding.sentence}")
    counts = tally(results)
    if as_json:
        for count in counts:
            emit(count)
    else:
        rows = [
            (c.label, c.drafts, f"{c.supported} ({c.supported / c.drafts:.1%})", c.review, c.contradicted)
            for c in counts
        ]
        table(["label", "drafts", "supported", "review", "contradicted"], rows)


@train.command("words")
def train_words(out: Annotated[Path, typer.Option(help="Where to write the list.")]) -> None:
    """Make the list of ordinary words by which the check tells names, from the default entailment model."""
    from model.audit.word_list import ordinary_in
    from model.names import Names
    from model.pretrained import load

    found = ordinary_in(load(Names().entailment, "AutoModelForSequenceClassification")[0].get_vocab())
    out.write_text("\n".join(found) + "\n", encoding="utf-8")
    say(f"Wrote {len(found):,} words to {out}.")
