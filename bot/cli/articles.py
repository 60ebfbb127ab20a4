"""`factreply articles`: adding, importing, finding and correcting fact-checks."""

import sys
from collections.abc import Iterable
from datetime import date
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bot.cli.groups import articles
from bot.cli.options import As
from bot.cli.output import Json, complain, emit, note, say, table
from bot.errors import EXPECTED, UserError
from model.records import Verdict

if TYPE_CHECKING:
    from bot.articles.importing import Report
    from bot.desk import Desk
    from storage.articles import Article, Claim

Ref = Annotated[
    str, typer.Argument(metavar="REF", help="An article's URL, saved page or number; #2 picks a claim.")
]
Title = Annotated[str | None, typer.Option(help="The headline.")]
Publisher = Annotated[str | None, typer.Option(help="The name that replies give for the fact-checker.")]
Published = Annotated[str | None, typer.Option(metavar="DATE", help="Such as 2024-03-31.")]
ClaimText = Annotated[str | None, typer.Option("--claim", help="The statement that was rated.")]
Rating = Annotated[str | None, typer.Option(help="The publisher's own word, such as Mostly False.")]
TextFile = Annotated[
    str | None, typer.Option(metavar="FILE", help="The article's text. - is standard input.")
]


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"


def _desk() -> "Desk":
    from bot.articles.saving import apply_ratings
    from bot.desk import open_desk

    desk = open_desk()
    apply_ratings(desk)
    return desk


def _picked(article: "Article", ref: str) -> "tuple[Claim, ...]":
    from bot.sources.pages import split_ref
    from bot.workflow.opening import pick_claim

    if (number := split_ref(ref)[1]) is None:
        return article.claims
    return (article.claims[pick_claim([claim.text for claim in article.claims], number, "")],)


def _emit(article: "Article", claims: "Iterable[Claim]") -> None:
    from bot.workflow.view import fact_check

    for claim in claims:
        emit(vars(fact_check(article, claim)))


def _rating(claim: "Claim") -> str:
    from model.ratings import short_rating

    word = short_rating(claim.rating)[:60]
    return f"{word} ({claim.verdict})" if word else claim.verdict


def _describe(article: "Article", claims: "Iterable[Claim]") -> None:
    say(f"Article {article.id}: {article.title or '(no title)'}")
    say("  " + " | ".join(str(part) for part in (article.publisher, article.published, article.url) if part))
    for claim in claims:
        say(f"  #{claim.position} {_rating(claim)}: {claim.text or '(no claim stated)'}")


def _show(article: "Article", ref: str, as_json: bool, *, with_text: bool = False) -> None:
    claims = _picked(article, ref)
    if as_json:
        _emit(article, claims)
    else:
        _describe(article, claims)
        if with_text and article.text:
            say(f"\n{article.text}")
    if article.problem:
        note(article.problem)
    if not article.url:
        note(f"The page doesn't give its address. Set it: factreply articles edit {article.id} --url URL")
    if not as_json and any(claim.verdict == Verdict.UNRATED for claim in claims):
        note(f"No known rating. To set one: factreply articles edit {article.id} --claim TEXT --rating WORD")


def _list(found: "Iterable[Article]", as_json: bool, when_empty: str) -> None:
    empty = True
    for article in found:
        empty = False
        if as_json:
            _emit(article, article.claims)
        else:
            _describe(article, article.claims)
    if empty and not as_json:
        say(when_empty)


@articles.command()
def add(
    refs: Annotated[list[str], typer.Argument(metavar="REF...", help="Articles' URLs or saved pages.")],
    url: Annotated[str, typer.Option(help="The address of a saved page that doesn't give its own.")] = "",
    refresh: Annotated[bool, typer.Option("--refresh", help="Read a stored article's page again.")] = False,
    as_json: Json = False,
) -> None:
    """Read fact-checks from the web or from saved pages, and store them."""
    from bot.articles import add_article, refetch

    if url and len(refs) > 1:
        raise UserError("--url names one page, so give one file with it.")
    desk, failed = _desk(), False
    for ref in refs:
        try:
            started = desk.now()
            article = add_article(desk, ref, allow_files=True, url=url)
            if refresh and (article.problem or not article.checked_at or article.checked_at < started):
                article = refetch(desk, article.id)
            _show(article, ref, as_json)
        except EXPECTED as error:
            failed = True
            complain(str(error))
    if failed:
        raise typer.Exit(1)


@articles.command("import")
def import_(
    file: Annotated[
        str,
        typer.Argument(help="CSV, TSV, xlsx, JSON, JSON Lines, a feed or a sitemap. - is standard input."),
    ],
    dates: Annotated[
        DateOrder | None, typer.Option(help="Whether 01/02/2024 has the day or the month first.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Import an archive. It can be run again, and members' corrections are kept."""
    from rich.console import Console
    from rich.progress import Progress

    from bot.articles.importing import import_articles
    from model.tables import read_source

    name, data = read_source(file)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Importing", total=None)

        def progress(done: int, total: int) -> None:
            bar.update(task, completed=done, total=total)
            if not console.is_terminal and done % 5000 == 0:
                note(f"{done:,} of {total:,} articles")

        order: Any = dates and dates.value
        report = import_articles(_desk(), data, name=name, order=order, progress=progress)
    _report(report, as_json)
    if not report.outcomes:
        raise UserError(f"No row of {name} could be used.")


def _spans(lines: list[int]) -> str:
    present = set(lines)
    starts, ends = (sorted(n for n in present if n + step not in present) for step in (-1, 1))
    return ", ".join(str(a) if a == b else f"{a}-{b}" for a, b in zip(starts, ends, strict=True))


def _report(report: "Report", as_json: bool) -> None:
    counts = {name: report.outcomes[name] for name in ("added", "updated", "unchanged", "queued")}
    counts["skipped"] = sum(one.skipped for one in report.notes)
    if as_json:
        for one in report.notes:
            emit({"line": one.line, "url": one.url, "error" if one.skipped else "warning": one.reason})
        emit(counts)
        return
    by_reason: dict[tuple[bool, str], list[int]] = {}
    for one in report.notes:
        by_reason.setdefault((one.skipped, one.reason), []).append(one.line)
    for (skipped, reason), lines in by_reason.items():
        say(f"{'Skipped: ' * skipped}{reason} Line{'s' * (len(lines) > 1)} {_spans(lines)}.")
    say("{added} added, {updated} updated, {unchanged} unchanged, {skipped} skipped.".format(**counts))
    if counts["queued"]:
        say(f"{counts['queued']} pages wait to be read. `factreply run` reads them at a polite rate.")
    if unknown := report.unknown_ratings:
        common = ", ".join(f"{rating[:40]!r} ({count})" for rating, count in unknown.most_common(5))
        say(f"Left unrated: {common}. Give their verdicts in `ratings` under [articles] in the config.")


@articles.command("list")
def list_(
    limit: Annotated[
        int | None, typer.Option(min=1, max=2**31, help="By default 20, or all with --json.")
    ] = None,
    verdict: Annotated[Verdict | None, typer.Option(help="Only articles with such a claim.")] = None,
    as_json: Json = False,
) -> None:
    """List stored articles, the last added first."""
    from itertools import islice

    from storage.articles import count, every

    with _desk().store.read() as db:
        limit = limit or (None if as_json else 20)
        found = islice(every(db, verdict=verdict or ""), limit)
        _list(found, as_json, "No articles. `factreply articles add` and `import` bring some.")
        if limit and not verdict and (total := count(db)) > limit:
            note(f"These are the last {limit} of {total:,} articles. --limit shows more.")


@articles.command()
def show(ref: Ref, as_json: Json = False) -> None:
    """Show a stored article with its text."""
    from bot.articles import find_article

    _show(find_article(_desk(), ref, allow_files=True), ref, as_json, with_text=True)


@articles.command()
def search(
    words: Annotated[list[str], typer.Argument(metavar="TEXT", help="Words of a claim, title or text.")],
    limit: Annotated[int, typer.Option(min=1, max=5000, help="How many articles.")] = 20,
    as_json: Json = False,
) -> None:
    """Find stored articles by their words, best first."""
    from storage.articles import in_order
    from storage.search import search_articles

    with _desk().store.read() as db:
        found = in_order(db, search_articles(db, " ".join(words), limit=limit))
    _list(found, as_json, "No stored article has those words.")


def _day(written: str | None) -> date | None:
    from bot.sources.dates import parse_date

    day = parse_date(written) if written else None
    if written and day is None:
        raise UserError(f"{written} isn't a clear date. Write it as 2024-03-31.")
    return day


def _text(file: str) -> str:
    from model.tables import decoded, read_source

    if file == "-" and sys.stdin.isatty():
        note("Paste the text, then press Ctrl-D on a new line.")
    return decoded(read_source(file)[1])


@articles.command()
def edit(
    ref: Ref,
    claim: ClaimText = None,
    rating: Rating = None,
    verdict: Annotated[Verdict | None, typer.Option(help="By default it follows the rating.")] = None,
    new_claim: Annotated[bool, typer.Option("--new-claim", help="Add the claim beside the others.")] = False,
    title: Title = None,
    publisher: Publisher = None,
    published: Published = None,
    url: Annotated[str | None, typer.Option(help="The link that replies give.")] = None,
    text_file: TextFile = None,
    actor: As = None,
    as_json: Json = False,
) -> None:
    """Correct an article. No refetch or import undoes a correction."""
    from bot.articles import ClaimEdit, edit_article, find_article
    from bot.members import acting_member

    desk = _desk()
    article = find_article(desk, ref, allow_files=True)
    edits = []
    if (claim, rating, verdict) != (None, None, None):
        picked = _picked(article, ref)
        if len(picked) > 1 and not new_claim:
            raise UserError(f"The article rates {len(picked)} claims. Pick one, as in {article.id}#2.")
        edits.append(
            ClaimEdit(id=None if new_claim else picked[0].id, text=claim, rating=rating, verdict=verdict)
        )
    elif {title, publisher, published, url, text_file} == {None}:
        raise UserError("Say what to change, as in --rating False. --help lists the fields.")
    edited = edit_article(
        desk,
        article.id,
        actor=acting_member(desk, actor),
        url=url,
        title=title,
        publisher=publisher,
        published=_day(published),
        text=_text(text_file) if text_file else None,
        claims=edits,
    )
    _show(edited, ref, as_json)


@articles.command()
def paste(
    url: Annotated[str, typer.Argument(help="The article's address, which replies link to.")],
    text_file: TextFile = "-",
    claim: ClaimText = None,
    rating: Rating = None,
    title: Title = None,
    publisher: Publisher = None,
    published: Published = None,
    actor: As = None,
    as_json: Json = False,
) -> None:
    """Store the text of an article whose site refuses the bot."""
    from bot.articles import add_pasted
    from bot.members import acting_member
    from bot.sources.urls import clean

    desk = _desk()
    article = add_pasted(
        desk,
        url=clean(url),
        actor=acting_member(desk, actor),
        published=_day(published),
        text=_text(text_file or "-"),
        title=title or "",
        publisher=publisher or "",
        claim=claim or "",
        rating=rating or "",
    )
    _show(article, "", as_json)


@articles.command()
def sources(as_json: Json = False) -> None:
    """Show how each followed source last answered, and the pages that couldn't be read."""
    from bot.articles.polling import followed
    from storage.sources import failed_downloads, waiting_count

    desk = _desk()
    rows = [(source.name, source.succeeded_at, source.problem) for source, _ in followed(desk)]
    with desk.store.read() as db:
        rows += [(download.url, None, download.problem) for download in failed_downloads(db)]
        waiting = waiting_count(db)
    if as_json:
        for row in rows:
            emit(dict(zip(("name", "succeeded_at", "problem"), row, strict=True)))
    elif rows:
        shown = ((name, f"{at:%Y-%m-%d %H:%M} UTC" if at else "never", problem) for name, at, problem in rows)
        table(("Source", "Last read", "Problem"), shown)
    else:
        say("No sources are followed. List some as `feeds` under [articles] in the config.")
    if waiting:
        note(f"{waiting:,} pages wait to be read.")
