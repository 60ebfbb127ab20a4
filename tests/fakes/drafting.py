"""Puts cases up for review without loading a model."""

from datetime import date

from bot.workflow.drafting import as_json
from bot.workflow.opening import attach
from bot.workflow.states import load, move
from model.records import Check
from storage import articles, drafts
from storage.articles import Article, Claim
from storage.records import State

URL = "https://harbourcheck.example.org/ferry-ban"
DRAFT = f"This isn't true. The Port Selby ferry runs daily, as before. Details: {URL}"


def stored_article(db, desk):
    if articles.find(db, URL) is None:
        claim = Claim(
            id=0, article_id=0, position=1, text="The ferry is banned.", rating="False", verdict="false"
        )
        article = Article(
            id=0,
            url=URL,
            title="No, the ferry isn't banned",
            publisher="Harbour Check",
            published=date(2026, 3, 2),
            text="The Port Selby ferry runs daily, as before.",
            version=1,
            added_at=desk.now(),
            claims=(claim,),
        )
        articles.add_many(db, {URL: article})
    return articles.find(db, URL)


def give_drafts(desk, case_id, *texts):
    """Link the ferry article to a case that waits for drafts, and offer these."""
    with desk.store.write() as db:
        case = load(db, case_id, State.OPEN, State.LINKED)
        case = attach(db, desk, case, stored_article(db, desk).claims[0].id)
        case = move(db, desk, case, State.REVIEW, "draft", round=case.round + 1)
        for text in texts or [DRAFT]:
            drafts.add(
                db, case, desk.now(), text=text, origin="fcrg", check=as_json(Check(status="supported"))
            )
        return case
