"""`generate`, and `train` and `eval` for FCRG and the insult screen."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from bot.cli.groups import RESEARCH, app, evaluate, train
from bot.cli.output import Json, emit, note, say, table
from bot.cli.rows import Id, Input, Row, run_rows
from bot.errors import UserError

Corpus = Annotated[
    list[Path],
    typer.Argument(help="The paper's TSV files or their folder, or any table with post and reply columns."),
]
TestRows = Annotated[
    int | None,
    typer.Option(
        min=0, help="Hold out this many last rows.", show_default="2000, or a fifth if that is less"
    ),
]
Width = Annotated[int, typer.Option(min=1, max=200, help="The beam's width.")]
Posts = Annotated[Path, typer.Argument(help="A folder laid out like TweetEval's `offensive`.")]
Sober = Annotated[
    list[Path] | None, typer.Option(help="A table of fact-check articles with a text column. Repeatable.")
]


def _size(what: str) -> Any:
    return typer.Option(min=1, max=4096, help=what, show_default=False)


@train.command("fcrg")
def train_fcrg(
    data: Corpus,
    out: Annotated[Path, typer.Option(dir_okay=False, help="The model file to write.")],
    architecture: Annotated[
        Literal["dt", "bl", "seqattb", "hred"], typer.Option(help="FCRG-DT, FCRG-BL or a baseline.")
    ] = "dt",
    wording: Annotated[
        bool, typer.Option("--wording", help="Train the conditioned model that drafts use, not the paper's.")
    ] = False,
    embedding_size: Annotated[int | None, _size("300, or 96 with --wording.")] = None,
    hidden_size: Annotated[int | None, _size("200, or 128 with --wording.")] = None,
    output_size: Annotated[int | None, _size("256, or 128 with --wording.")] = None,
    epochs: Annotated[int, typer.Option(min=1, help="The most passes over the data.")] = 30,
    patience: Annotated[int, typer.Option(min=1, help="Stop after this many epochs with no gain.")] = 2,
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="Seeds the weights, batches and dropout.")] = 0,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the last finished epoch.")] = False,
    test_rows: TestRows = None,
    as_json: Json = False,
) -> None:
    """Train FCRG on pairs of post and reply."""
    from model.fcrg import frames, training
    from model.fcrg.corpus import read_exchanges, split, tokenized
    from model.fcrg.settings import Architecture, Settings

    base = frames.SETTINGS if wording else Settings()
    settings = replace(
        base,
        architecture=Architecture(architecture),
        embedding_size=embedding_size or base.embedding_size,
        hidden_size=hidden_size or base.hidden_size,
        output_size=output_size or base.output_size,
        seed=seed,
    )
    parts = split(read_exchanges(data), test_rows)
    note(
        f"Pairs: {len(parts.train)} to train, {len(parts.validation)} to validate, {len(parts.test)} to test."
    )
    pairs, validation = (
        frames.framed(tokenized(part), seed) if wording else tokenized(part)
        for part in (parts.train, parts.validation)
    )
    spoken = frames.frame_words() if wording else None
    history = training.train(
        pairs, validation, out, settings, epochs=epochs, patience=patience, resume=resume, spoken=spoken
    )
    if as_json:
        emit({"model": str(out), "best_epoch": history.best_epoch, "perplexities": history.perplexities})
    else:
        say(f"Wrote {out}: epoch {history.best_epoch}, validation perplexity {history.best:.2f}.")


@evaluate.command("fcrg")
def evaluate_fcrg(
    data: Corpus,
    model: Annotated[
        list[Path] | None,
        typer.Option(help="A trained model. Repeatable.", show_default="the shipped FCRG-DT"),
    ] = None,
    tau: Annotated[
        list[int] | None,
        typer.Option(min=0, max=64, help="A reply's least length. Repeatable.", show_default="0, 5 and 10"),
    ] = None,
    width: Width = 15,
    test_rows: TestRows = None,
    as_json: Json = False,
) -> None:
    """Print the paper's table for the held-out rows, beside a fixed string and the published figures."""
    from model.fcrg.corpus import held_out, read_exchanges, tokenized
    from model.fcrg.evaluation import paper_table
    from model.fcrg.generator import PLAIN, plain_model
    from model.fcrg.metrics import NAMES

    generators = [plain_model(path) for path in model or [PLAIN]]
    pairs = tokenized(held_out(read_exchanges(data), test_rows))
    if not pairs:
        raise UserError("No row is held out to test on. Give a larger --test-rows.")
    rows = []
    for result in paper_table(generators, pairs, taus=tau or (0, 5, 10), width=width):
        if as_json:
            emit(result)
        scores = (
            f"{result.scores[name]:.2f}" + (f" ({result.paper[name]:.2f})" if result.paper else "")
            for name in NAMES
        )
        perplexity = f"{result.perplexity:.1f}" if result.perplexity else ""
        tau_shown = "" if result.tau is None else result.tau
        rows.append([tau_shown, result.model, *scores, perplexity, f"{result.distinct:.2%}"])
    if not as_json:
        title = f"{len(pairs)} posts, beam of {width}. In brackets: the paper's figure."
        table(["τ", "model", *NAMES, "perplexity", "distinct"], rows, title=title)
        say(
            "\nThe paper trained on 58,000 pairs; the shipped model, on a fifth as many. BLEU is NLTK's, by "
            "sentence, with smoothing method 1. METEOR matches words and stems. Word vectors are the "
            "embedder's (all-MiniLM-L6-v2 by default), so Greedy Matching and Vector Extrema "
            "can't be set against the paper's."
        )


@evaluate.command("wording")
def evaluate_wording(
    data: Corpus,
    model: Annotated[Path | None, typer.Option(help="A model from `train fcrg --wording`.")] = None,
    test_rows: TestRows = None,
    as_json: Json = False,
) -> None:
    """Compare FCRG's choice of opener with fixed openers."""
    from model.fcrg.corpus import read_exchanges, split, tokenized
    from model.fcrg.evaluation import opener_table
    from model.fcrg.wording import SHIPPED, wording_model

    parts = split(read_exchanges(data), test_rows)
    results = opener_table(wording_model(model or SHIPPED), tokenized(parts.train), tokenized(parts.test))
    if as_json:
        for result in results:
            emit(result)
        return
    table(
        ["chooser", "first agrees", "one of three agrees", "leads used", "commonest lead"],
        (
            [r.chooser, f"{r.first:.1%}", f"{r.top_three:.1%}", r.leads_used, f"{r.commonest:.1%}"]
            for r in results
        ),
        title=f"Agreement with the real fact-checker's wording on {results[0].posts} posts",
    )


@app.command(rich_help_panel=RESEARCH)
def generate(
    post: Annotated[str | None, typer.Option(help="The post's text.")] = None,
    model: Annotated[
        Path | None, typer.Option(help="A trained model.", show_default="the shipped FCRG-DT")
    ] = None,
    width: Width = 15,
    tau: Annotated[int, typer.Option(min=0, max=64, help="A reply's least length, in tokens.")] = 0,
    id: Id = None,
    source: Input = None,
    as_json: Json = False,
) -> None:
    """Reply with the paper's plain model. For study only: it knows no facts and can be rude."""
    from bot.limits import checked_post
    from model.fcrg.generator import PLAIN, plain_model, plain_replies

    weights = model or PLAIN
    plain_model(weights)  # A bad file is one error, not one for each row.

    def work(row: Row) -> Row:
        text = checked_post(row.get("post", ""))
        return {"replies": plain_replies(text, width=width, min_length=tau, weights=weights)}

    def show(row: Row) -> None:
        say("\n  ".join([f"Post {row['id']}:", *row["replies"]]))

    run_rows(source, {"id": id, "post": post}, required=("post",), work=work, show=show, as_json=as_json)


@train.command("civility")
def train_civility(
    posts: Posts,
    out: Annotated[Path, typer.Option(dir_okay=False, help="The JSON file to write.")],
    sober: Sober = None,
) -> None:
    """Fit the learned part of the insult screen."""
    from model.civility_training import fit

    say(f"Wrote {out} with {fit(posts, sober or [], out)} weights.")


@evaluate.command("civility")
def evaluate_civility(posts: Posts, sober: Sober = None, as_json: Json = False) -> None:
    """Measure the insult screen on offensive posts and on sober fact-check prose."""
    from model.civility_training import measure

    report = measure(posts, sober or [])
    if as_json:
        emit(report)
    else:
        say(f"Offensive posts: precision {report.precision:.2f}, recall {report.recall:.2f}.")
        say(f"Sober sentences flagged: {report.sober_flagged} of {report.sober_sentences}.")
