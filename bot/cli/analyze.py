"""`analyze`, and the blind pairwise test under `eval`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.groups import RESEARCH, app, evaluate
from bot.cli.output import Json, emit, note, say, table
from bot.errors import UserError

if TYPE_CHECKING:
    from model.analysis.texts import Group

Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Seeds everything random.")]
Replies = Annotated[
    Path,
    typer.Argument(help="The output of `draft --json` or `generate --json`, or a table of id and reply."),
]


@app.command(rich_help_panel=RESEARCH)
def analyze(
    against: Annotated[Path, typer.Option(help="Ordinary replies to compare with, in the same forms.")],
    replies: Annotated[
        Path | None,
        typer.Argument(
            help="Fact-checking replies: a .txt file with one a line, or a table with a reply column and "
            "perhaps article and shares.",
            show_default="the desk's posted replies",
        ),
    ] = None,
    out: Annotated[Path, typer.Option(dir_okay=False, help="The HTML report.")] = Path("analysis.html"),
    only_replies: Annotated[
        bool,
        typer.Option("--only-replies", help="Of --against, keep only the texts that start with a handle."),
    ] = False,
    liwc: Annotated[
        Path | None, typer.Option(help="Your LIWC .dic file, in place of the open lists.")
    ] = None,
    word: Annotated[
        list[str] | None, typer.Option(help="Show this word's nearest words. Repeatable.")
    ] = None,
    model: Annotated[
        Path | None, typer.Option(help="The FCRG model for --word.", show_default="the shipped FCRG-DT")
    ] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Repeat the paper's study of fact-checkers' language, as one HTML page."""
    if out.suffix.lower() not in (".html", ".htm"):
        raise UserError(f"The report is a web page, so --out must end in .html, unlike {out}.")
    from dataclasses import asdict

    from model.analysis.lexicon import read_liwc
    from model.analysis.neighbours import neighbours
    from model.analysis.report import render
    from model.analysis.study import study
    from model.analysis.texts import Group, read_texts
    from model.fcrg.generator import PLAIN, loaded

    first = Group(replies.resolve().name, read_texts(replies)) if replies else _desk_replies()
    ordinary = [text for text in read_texts(against) if not only_replies or text.tokens[:1] == ["@user"]]
    lexicon = read_liwc(liwc) if liwc else None
    nearest = neighbours(loaded(model or PLAIN), word or (), seed)
    result = study(first, Group(against.resolve().name, ordinary), lexicon=lexicon, seed=seed)
    out.parent.mkdir(parents=True, exist_ok=True)
    page = render(result, nearest, dictionary=liwc.name if liwc else "")
    out.write_text(page, encoding="utf-8", errors="replace")
    if as_json:
        emit({"report": str(out), "findings": dict(result.findings)} | asdict(result))
    else:
        table(["The paper's finding", "Here"], result.findings)
        say(f"\nWrote {out}.")


def _desk_replies() -> "Group":
    from bot.desk import open_desk
    from bot.workflow.view import view
    from model.analysis.texts import Group, Text
    from storage import replies

    with open_desk().store.read() as db:
        posted = [(reply, view(db, reply.case_id).article) for reply in replies.posted(db)]
    texts = [Text(reply.text, article.text if article else "", reply.engagement) for reply, article in posted]
    return Group("The desk's posted replies", texts)


@evaluate.command("sheet")
def write_sheet(
    posts: Annotated[Path, typer.Argument(help="A table of id and post, as given to `draft --input`.")],
    first: Replies,
    second: Replies,
    out: Annotated[Path, typer.Option(dir_okay=False, help="The sheet for the raters.")] = Path("sheet.csv"),
    seed: Seed = 0,
) -> None:
    """Write a blind pairwise sheet for two drafters, and its key."""
    from model.analysis.pairwise import HEADER, deal, read_posts, read_replies

    key = out.with_suffix(".key.csv")
    for path in (out, key):
        if path.exists():
            raise UserError(f"{path} exists, and raters may be using it. Choose another --out.")
    if first.resolve() == second.resolve():
        raise UserError("Give two different files of replies.")
    items = deal(read_posts(posts), {str(path): read_replies(path) for path in (first, second)}, seed)
    _write(out, [HEADER, *((item.name, item.post, item.a, item.b, "") for item in items)])
    _write(key, [("item", "A by", "B by"), *((item.name, item.a_by, item.b_by) for item in items)])
    note(f"Wrote {len(items)} items to {out}. Give each rater a copy, and keep {key} from them.")


def _write(path: Path, rows: list[tuple[str, ...]]) -> None:
    import csv

    from bot.audit_log import as_text_cell

    with path.open("w", newline="", encoding="utf-8-sig", errors="replace") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows(map(as_text_cell, row) for row in rows)


@evaluate.command("votes")
def score_votes(
    sheets: Annotated[list[Path], typer.Argument(help="Each rater's filled sheet.")],
    key: Annotated[Path, typer.Option(help="The key that `eval sheet` wrote.")] = Path("sheet.key.csv"),
    as_json: Json = False,
) -> None:
    """Score filled pairwise sheets by majority vote, with Fleiss' kappa."""
    from model.analysis.pairwise import read_key, read_votes, score

    if len({sheet.resolve() for sheet in sheets}) < len(sheets):
        raise UserError("A sheet is given twice, which would count its rater twice.")
    sides = read_key(key)
    result = score(sides, [read_votes(sheet, sides) for sheet in sheets])
    if as_json:
        emit(result)
        return
    table(["Better reply", "Share"], [(name, f"{share:.1%}") for name, share in result.wins.items()])
    kappa = "undefined" if result.kappa is None else f"{result.kappa:.2f}"
    say(
        f"\nItems: {result.items}. Raters: {result.raters}. "
        f"Fleiss' kappa: {kappa}. Sign test: p = {result.p:.3f}."
    )
