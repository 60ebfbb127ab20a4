"""An article as the model commands take it: a reference, or an object with any of an article's fields."""

import json
from typing import Any

from bot.articles import peek
from bot.desk import Desk
from bot.errors import UserError
from bot.limits import CLAIM_CHARACTERS, checked
from bot.sources.dates import parse_date
from bot.sources.page import LONGEST_TEXT, Page, Rated, line, plain
from bot.sources.pages import split_ref
from bot.sources.stated import stated_claims
from bot.sources.urls import publisher_of
from bot.workflow.opening import pick_claim
from model.records import FactCheck, Verdict
from model.text import URL

_FIELDS = ("url", "title", "claim", "rating", "verdict", "publisher", "published", "text")


def article_given(desk: Desk, given: object, post: str) -> FactCheck:
    """The claim that `given` names or, where it has several, the one nearest the post. Nothing is stored."""
    if isinstance(given, str) and given.lstrip().startswith("{"):
        try:
            given = json.loads(given, parse_constant=lambda _: None)  # NaN stands for an empty cell.
        except (ValueError, RecursionError):
            raise UserError("The article starts like a JSON object but isn't one.") from None
    claims, number = _claims(desk, given)
    return claims[pick_claim([claim.claim for claim in claims], number, post)]


def _claims(desk: Desk, given: object) -> tuple[list[FactCheck], int | None]:
    """The article's claims, and the number of the one that a reference picks."""
    if isinstance(given, dict):
        fields = _fields(given)
        if fields["claim"] or fields["title"] or fields["text"]:
            return _page(fields).fact_checks(desk.settings.articles.ratings), None
        if not fields["url"]:
            raise UserError("The article needs a url, a title, a claim or a text.")
        given = fields["url"]
    ref = checked(given, "article", CLAIM_CHARACTERS)
    return peek(desk, ref, allow_files=True), split_ref(ref)[1]


def _fields(given: dict[Any, Any]) -> dict[str, str]:
    values = {str(key).strip().lower(): value for key, value in given.items()}
    fields = {}
    for name in _FIELDS:
        value = values.get(name)
        text = "" if value is None else str(value) if isinstance(value, int | float) else value
        limit = LONGEST_TEXT if name == "text" else CLAIM_CHARACTERS
        fields[name] = (
            "" if isinstance(text, str) and not text.strip() else checked(text, f"article's {name}", limit)
        )
    return fields


def _page(fields: dict[str, str]) -> Page:
    url, text = fields["url"], plain(fields["text"])
    if url and not (url.lower().startswith("http") and URL.match(url) and len(url.split()) == 1):
        raise UserError("The article's url must be an http or https link.")
    try:
        verdict = (
            Verdict("-".join(fields["verdict"].lower().replace("_", " ").split()))
            if fields["verdict"]
            else None
        )
    except ValueError:
        raise UserError(f"The article's verdict must be one of: {', '.join(Verdict)}.") from None
    claims: tuple[Rated, ...] = (
        Rated(text=line(fields["claim"]), rating=line(fields["rating"]), verdict=verdict),
    )
    if claims == (Rated(),):
        claims = tuple(stated_claims(text)) or claims
    return Page(
        url=url,
        title=line(fields["title"]),
        publisher=line(fields["publisher"]) or (publisher_of(url) if url else ""),
        published=parse_date(fields["published"]),
        text=text,
        claims=claims,
    )
