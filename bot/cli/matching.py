"""`match`, `train matching` and `eval matching`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from bot.cli.groups import MODELS, app, evaluate, train
from bot.cli.output import Json, emit, note, say, table
from bot.cli.rows import Id, Input, Row, run_rows

Data = Annotated[
    Path,
    typer.Argument(
        exists=True, file_okay=False, help="The folder with checkthat2022, politifact-posts and tweeteval."
    ),
]
Work = Annotated[
    Path | None, typer.Option(file_okay=False, help="Keep the study's stores here, to embed them only once.")
]


@app.command(rich_help_panel=MODELS)
def match(
    post: Annotated[str | None, typer.Option(help="The post's text.")] = None,
    id: Id = None,
    source: Input = None,
    as_json: Json = False,
) -> None:
    """Find the stored fact-checks that may answer a post."""
    from functools import cache

    from bot.desk import Desk, open_desk
    from bot.embedding import embed_backlog
    from bot.limits import checked_post
    from bot.matching import match_post

    @cache
    def ready() -> Desk:
        desk = open_desk()
        if not embed_backlog(desk):
            note("Some articles can be found only by their words until `factreply run --once` embeds them.")
        return desk

    def work(row: Row) -> Row:
        text = checked_post(row.get("post", ""))
        result = match_post(ready(), text)
        matches = [{"url": found.url, "score": found.score} | vars(found) for found in result.matches]
        return {"confident": result.confident, "matches": matches}

    run_rows(source, {"id": id, "post": post}, required=("post",), work=work, show=_show, as_json=as_json)


def _show(row: Row) -> None:
    from model.matching.records import WORTH_OFFERING

    offered = [found for found in row["matches"] if found["score"] >= WORTH_OFFERING]
    summary = "a confident match" if row["confident"] else "possible matches" if offered else "no match"
    say(f"Post {row['id']}: {summary}")
    for found in offered:
        say(f"  {found['score']:.2f}  {found['claim'] or found['title']}\n        {found['url']}")


@contextmanager
def _folder(work: Path | None) -> Iterator[Path]:
    with TemporaryDirectory() as temporary:
        yield work or Path(temporary)


@train.command("matching")
def train_matching(
    data: Data,
    out: Annotated[Path, typer.Option(dir_okay=False, help="The JSON file to write.")],
    work: Work = None,
    as_json: Json = False,
) -> None:
    """Fit the matcher's coefficients."""
    from bot.matching_study import fitted

    out.touch()
    with _folder(work) as folder:
        ranker = fitted(data, folder)
    ranker.save(out)
    if as_json:
        emit(ranker)
    else:
        say(f"Wrote {out}.")


@train.command("matching-words")
def train_matching_words(
    data: Annotated[Path, typer.Argument(help="The folder with popat-snopes, liar-plus and tweeteval.")],
    out: Annotated[Path, typer.Option(dir_okay=False, help="The JSON file to write.")],
) -> None:
    """Count how rare each word is, for the matcher's word overlap."""
    from model.matching.datasets import short_texts
    from model.matching.overlap import count_words

    count_words(short_texts(data), out)
    say(f"Wrote {out}.")


@evaluate.command("matching")
def evaluate_matching(data: Data, work: Work = None, as_json: Json = False) -> None:
    """Measure matching on posts that its tuning never saw."""
    from bot.matching_study import measured

    rows = []
    with _folder(work) as folder:
        for row in measured(data, folder):
            rows.append(["-" if value is None else value for value in row.values()])
            if as_json:
                emit(row)
            else:
                note(f"Measured: {row['setting']}")
    if not as_json:
        table(["Setting", "Posts", "MAP@5", "Confident", "Precision", "Offered"], rows)
