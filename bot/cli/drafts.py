"""`factreply draft` and `factreply check`."""

from dataclasses import asdict
from functools import partial
from typing import Annotated

import typer

from bot.cli.groups import MODELS, app
from bot.cli.output import Json, say
from bot.cli.rows import Id, Input, Row, run_rows
from bot.errors import UserError

Article = Annotated[
    str | None, typer.Option(metavar="REF", help="An article's URL or saved page, or an article as JSON.")
]
Post = Annotated[str | None, typer.Option(help="The text of the post to answer.")]
_QUOTED = 400


def _check_lines(check: Row) -> list[str]:
    from bot.summary import check_lines, status_line

    return [f"  {line}" for line in (status_line(check), *check_lines(check, _QUOTED))]


def _evidence_lines(check: Row) -> list[str]:
    from bot.summary import assessment_lines

    return assessment_lines(check["assessment"], _QUOTED)


@app.command(rich_help_panel=MODELS)
def draft(
    post: Post = None,
    article: Article = None,
    platform: Annotated[str | None, typer.Option(help="x or mastodon.", show_default="x")] = None,
    item: Id = None,
    source: Input = None,
    as_json: Json = False,
) -> None:
    """Write checked replies to a post from an article, best first. Nothing is stored or posted."""
    from bot import pipeline
    from bot.desk import open_desk
    from bot.given import article_given
    from bot.limits import checked_post
    from bot.platforms import length

    desk = open_desk()

    def work(row: Row) -> Row:
        text, where = checked_post(row.get("post")), str(row.get("platform", "x")).strip().lower()
        where = "x" if where == "twitter" else where
        if where not in length.LIMITS:
            raise UserError("The platform must be x or mastodon.")
        request = pipeline.Request(
            post=text, article=article_given(desk, row.get("article"), text), public=True
        )
        results = pipeline.draft(desk, request, partial(length.fits, where))
        return {"drafts": [asdict(result.draft) | {"check": asdict(result.check)} for result in results]}

    def show(row: Row) -> None:
        lines = [f"Row {row['id']}"] if source else []
        for number, result in enumerate(row["drafts"], 1):
            lines += [f"{number}. {result['text']}", *_check_lines(result["check"]), ""]
        say("\n".join(lines + _evidence_lines(row["drafts"][0]["check"])))

    options = {"id": item, "post": post, "article": article, "platform": platform}
    run_rows(source, options, required=("post", "article"), work=work, show=show, as_json=as_json)


@app.command(rich_help_panel=MODELS)
def check(
    draft: Annotated[str | None, typer.Option(help="The reply to check, whoever wrote it.")] = None,
    article: Article = None,
    post: Post = None,
    item: Id = None,
    source: Input = None,
    as_json: Json = False,
) -> None:
    """Check a reply against its article and, if given, its post."""
    from bot import pipeline
    from bot.desk import open_desk
    from bot.given import article_given
    from bot.limits import checked_draft, checked_post

    desk = open_desk()

    def work(row: Row) -> Row:
        text = checked_draft(row.get("draft"))
        answered = checked_post(row["post"]) if "post" in row else None
        request = pipeline.Request(
            post=answered, article=article_given(desk, row.get("article"), answered or text)
        )
        return asdict(pipeline.check(desk, request, [text])[0])

    def show(row: Row) -> None:
        status, *details = _check_lines(row)
        say(
            "\n".join(
                [
                    f"Row {row['id']}: {status.strip()}" if source else status.strip(),
                    *details,
                    *_evidence_lines(row),
                ]
            )
        )

    options = {"id": item, "draft": draft, "article": article, "post": post}
    run_rows(source, options, required=("draft", "article"), work=work, show=show, as_json=as_json)
