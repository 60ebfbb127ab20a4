"""The article fields of a form: a link, a stored claim that was found by search, or pasted text."""

import re
from datetime import date

from bot import articles
from bot.errors import UserError
from bot.sources.dates import parse_date
from bot.web.context import actor, desk, field, number
from bot.workflow import opening
from model.text import URL
from storage.articles import Article


def published() -> date | None:
    typed = field("published").strip()
    if typed and parse_date(typed) is None:
        raise UserError("Write the article's date as 2026-09-14.")
    return parse_date(typed) if typed else None


def has_pasted_article() -> bool:
    return any(field(name).strip() for name in ("body", "claim", "rating"))


def is_filled() -> bool:
    """Whether the form gives an article. One that plainly can't be linked is refused."""
    if number("claim_id"):
        return True
    return bool(field("article").strip() or has_pasted_article()) and bool(reference())


def reference() -> str:
    """The link that was typed. It is never taken for a file of this machine."""
    typed = field("article").strip()
    if not typed:
        raise UserError("Give the article's link, since the reply cites it.")
    if not (URL.match(typed) or re.fullmatch(r"\S+\.\S+", typed)):
        raise UserError("That is not a link. Paste the article's address, or pick a stored article.")
    return typed


def save_pasted() -> Article:
    return articles.add_pasted(
        desk(),
        url=reference(),
        text=field("body"),
        actor=actor(),
        title=field("title"),
        publisher=field("publisher"),
        published=published(),
        claim=field("claim"),
        rating=field("rating"),
    )


def link(case_id: int, *, revision: int | None) -> None:
    """Link to a case whichever article the form gives."""
    if claim_id := number("claim_id"):
        opening.link_claim(desk(), case_id, claim_id, actor=actor(), revision=revision)
    else:
        ref = save_pasted().url if has_pasted_article() else reference()
        opening.link(desk(), case_id, ref, actor=actor(), allow_files=False, revision=revision)
