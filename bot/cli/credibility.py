"""`assess`, `import-ratings`, and `train` and `eval` for the credibility model."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli.groups import MODELS, UPKEEP, app, evaluate, train
from bot.cli.output import Json, emit, note, say, table
from bot.cli.rows import Id, Input, Row, run_rows

Data = Annotated[
    Path, typer.Argument(file_okay=False, help="The folder that holds declare-snopes/ and the other sets.")
]
MethodName = Literal["default", "content", "distant", "crf", "trend", "combined"]


@app.command(rich_help_panel=MODELS)
def assess(
    claim: Annotated[str | None, typer.Option(help="The claim, as a sentence.")] = None,
    evidence: Annotated[
        list[str] | None,
        typer.Option(
            help="In place of retrieval: a passage, or a JSON list of {text, url, published}. Repeatable."
        ),
    ] = None,
    method: Annotated[MethodName | None, typer.Option(help="In place of evidence.method.")] = None,
    private: Annotated[bool, typer.Option("--private", help="Send the claim to no outside source.")] = False,
    id: Id = None,
    source: Input = None,
    as_json: Json = False,
) -> None:
    """Say how credible a claim is, from retrieved or given evidence."""
    from bot.desk import open_desk
    from bot.evidence import assess_claim, assess_evidence
    from bot.evidence.given import given_evidence
    from bot.limits import CLAIM_CHARACTERS, checked
    from model.credibility.records import Method

    desk, chosen = open_desk(), Method(method) if method else None

    def work(row: Row) -> Row:
        text = checked(row.get("claim"), "claim", CLAIM_CHARACTERS)
        if "evidence" in row:
            return asdict(assess_evidence(desk, text, given_evidence(row["evidence"]), method=chosen))
        return asdict(assess_claim(desk, text, public=not private, method=chosen))

    options = {"id": id, "claim": claim, "evidence": evidence or None}
    run_rows(source, options, required=("claim",), work=work, show=_show, as_json=as_json)


def _show(row: Row) -> None:
    chance = f"{row['probability_true']:.0%} likely true" if row["evidence"] else "no evidence takes a side"
    say(f"Claim {row['id']}: {row['label']} ({chance})")
    for snippet in row["evidence"]:
        origin = [snippet["source"], snippet["published"], f"reliability {snippet['reliability']:.2f}"]
        say(f"  {snippet['stance'].capitalize()} ({', '.join(str(part) for part in origin if part)})")
        for text in filter(None, (snippet["text"], snippet["url"])):
            say(f"    {text}")
    for failure in row["failed_sources"]:
        say(f"  No answer from {failure}")


@app.command("import-ratings", rich_help_panel=UPKEEP)
def import_ratings(
    file: Annotated[str, typer.Argument(help="A table with a site (or domain) and a rating column.")],
    out_of: Annotated[float, typer.Option(min=0.001, help="The best rating of the file's scale.")] = 1,
    as_json: Json = False,
) -> None:
    """Import ratings of how reliable sites are, for weighing evidence."""
    from bot.desk import open_desk
    from bot.evidence import ratings

    count, faults = ratings.import_ratings(open_desk(), file, out_of=out_of)
    for fault in faults:
        note(fault)
    if as_json:
        emit({"imported": count, "skipped": len(faults)})
    else:
        say(f"Imported {count:,} ratings." + (f" Left out {len(faults):,} rows." if faults else ""))


@train.command("credibility")
def train_credibility(
    data: Data,
    out: Annotated[Path, typer.Option(dir_okay=False, help="The model file to write.")],
    as_json: Json = False,
) -> None:
    """Train the credibility model on the cleaned Snopes claims."""
    from model.credibility.training import train as fit

    fit(data).save(out)
    if as_json:
        emit({"model": str(out)})
    else:
        say(f"Wrote {out}. To use it, set model under [evidence] in config.toml.")


@evaluate.command("credibility")
def evaluate_credibility(
    data: Data,
    part: Annotated[
        list[str] | None,
        typer.Option(
            help="snopes, politifact, swaps, articles, wikipedia, stance or trend. Repeatable.",
            show_default="all",
        ),
    ] = None,
    model: Annotated[Path | None, typer.Option(help="In place of the shipped model.")] = None,
    as_json: Json = False,
) -> None:
    """Measure credibility: each method on Popat's folds, then stance, trend and swapped evidence."""
    from model.credibility.evaluation import measure

    for result in measure(data, part or (), model):
        if as_json:
            for row in result.rows:
                emit({"table": result.title} | row)
            continue
        cells = (
            [f"{cell:.3f}" if isinstance(cell, float) else cell for cell in row.values()]
            for row in result.rows
        )
        table([name.replace("_", " ") for name in result.rows[0]], cells, title=result.title)
        say()
