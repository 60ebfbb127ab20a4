"""Searching, adding and correcting articles."""

from flask import Blueprint, render_template, request

from bot.articles import ClaimEdit, add_article, edit_article, refetch
from bot.errors import EXPECTED, NotFound, UserError
from bot.sources.urls import canonical, is_url
from bot.web import picker
from bot.web.context import Reply, actor, desk, field, go, number, required_number, status_of
from model.records import Verdict
from storage import articles, queue, search, streams
from storage.articles import Article
from storage.records import State
from storage.store import Connection

pages = Blueprint("articles", __name__, url_prefix="/articles")

_A_PAGE, _OFFERED, _CASES = 30, 6, 10


def _query() -> str:
    return request.args.get("q", "")[:2_000].strip()


def _search(db: Connection, typed: str, limit: int) -> list[Article]:
    if "/" in typed and is_url(typed):
        known = articles.find(db, canonical(typed))
        return [known] if known else []
    return articles.in_order(db, search.search_articles(db, typed, limit=limit))


def _load(db: Connection, article_id: int) -> Article:
    article = articles.get(db, article_id)
    if article is None:
        raise NotFound(f"There is no article {article_id}.")
    return article


@pages.get("")
def index() -> Reply:
    with desk().store.read() as db:
        if typed := _query():
            found = _search(db, typed, _A_PAGE)
        else:
            found = articles.newest(db, before=number("before"), limit=_A_PAGE + 1)
        total = articles.count(db)
    return render_template(
        "articles.html", articles=found[:_A_PAGE], has_more=len(found) > _A_PAGE, total=total, query=typed
    )


@pages.get("/choices")
def choices() -> Reply:
    """Stored claims for what is being typed into an article field."""
    typed = _query()
    with desk().store.read() as db:
        found = _search(db, typed, _OFFERED) if typed else []
    return render_template("parts/choices.html", articles=found, is_search=bool(typed) and "/" not in typed)


@pages.route("/new", methods=["GET", "POST"])
def new() -> Reply:
    if request.method != "POST":
        return render_template("article_new.html")
    try:
        if picker.has_pasted_article():
            article = picker.save_pasted()
        else:
            article = add_article(desk(), picker.reference(), allow_files=False)
    except EXPECTED as error:
        return render_template("article_new.html", error=str(error)), status_of(error)
    return go("articles.show", "The article is stored.", article_id=article.id)


@pages.get("/<int:article_id>")
def show(article_id: int) -> Reply:
    citing = queue.Filter(states=list(State), article_id=article_id)
    with desk().store.read() as db:
        facts = {
            "article": _load(db, article_id),
            "spread": streams.spread(db, article_id),
            "examples": streams.examples(db, article_id, limit=3),
            "citing": queue.latest(db, citing, skip=0, limit=_CASES),
        }
    return render_template("article.html", **facts)


def _claim_edits(article: Article) -> list[ClaimEdit]:
    edits = []
    for claim_id in (*(claim.id for claim in article.claims), None):
        text, rating, verdict = (
            request.form.get(f"{name}-{claim_id or 'new'}") for name in ("claim", "rating", "verdict")
        )
        if verdict and verdict not in tuple(Verdict):
            raise UserError(f"A verdict is one of {', '.join(Verdict)}.")
        edits.append(
            ClaimEdit(id=claim_id, text=text, rating=rating, verdict=Verdict(verdict) if verdict else None)
        )
    return edits


@pages.route("/<int:article_id>/edit", methods=["GET", "POST"])
def edit(article_id: int) -> Reply:
    with desk().store.read() as db:
        article = _load(db, article_id)
    if request.method != "POST":
        return render_template("article_edit.html", article=article, verdicts=list(Verdict))
    try:
        saved = edit_article(
            desk(),
            article_id,
            actor=actor(),
            version=required_number("version"),
            url=field("url").strip() or None,
            title=request.form.get("title"),
            publisher=request.form.get("publisher"),
            published=picker.published(),
            text=request.form.get("body"),
            claims=_claim_edits(article),
        )
    except EXPECTED as error:
        page = render_template("article_edit.html", article=article, verdicts=list(Verdict), error=str(error))
        return page, status_of(error)
    return _report(article, saved, "The article is saved.")


@pages.post("/<int:article_id>/refetch")
def fetch_again(article_id: int) -> Reply:
    with desk().store.read() as db:
        article = _load(db, article_id)
    return _report(article, refetch(desk(), article_id), "The page was read again.")


def _report(old: Article, new: Article, done: str) -> Reply:
    held = " Pending replies that cite it are drafted anew, and posted ones are listed for a second look."
    return go("articles.show", done + (held if new.version != old.version else ""), article_id=new.id)
