"""`match`, `train matching` and `eval matching`."""

from typing import Annotated

import typer

from bot.cli.groups import MODELS, app
from bot.cli.output import Json, say
from bot.cli.rows import Id, Input, Row, run_rows


@app.command(rich_help_panel=MODELS)
def match(
    post: Annotated[str | None, typer.Option(help="The post's text.")] = None,
    id: Id = None,
    source: Input = None,
    as_json: Json = False,
) -> None:
    """Find the stored fact-checks that may answer a post."""
    from bot.desk import open_desk
    from bot.limits import checked_post
    from bot.matching import match_post

    desk = open_desk()

    def work(row: Row) -> Row:
        result = match_post(desk, checked_post(row.get("post", "")))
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
