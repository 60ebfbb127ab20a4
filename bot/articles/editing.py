"""Members' corrections. Each field that a member sets is marked, so that no refetch or import undoes it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, TypeVar

from bot.articles.merging import Ratings, blank_claim, new_article, rerated
from bot.articles.saving import revise
from bot.desk import Desk
from bot.errors import Conflict, NotFound, UserError
from bot.sources.page import LONGEST_LINE, LONGEST_TEXT, Page, Rated, claim_key, line, plain
from bot.sources.stated import stated_claims
from bot.sources.urls import canonical, clean
from model.records import Verdict
from storage import articles, audit
from storage.articles import Article, Claim
from storage.store import Connection

Edited = TypeVar("Edited", Article, Claim)


@dataclass(frozen=True, kw_only=True)
class ClaimEdit:
    """A field that is None stays as it is."""

    id: int | None = None
    """None adds a claim."""
    text: str | None = None
    rating: str | None = None
    verdict: Verdict | None = None
    """Without one, the verdict follows the rating."""


def _set(item: Edited, **given: Any) -> Edited:
    changed: dict[str, Any] = {name: value for name, value in given.items() if value != getattr(item, name)}
    return replace(item, **changed, edited=tuple(sorted({*item.edited, *changed})))


def _typed(item: Article | Claim, **given: str | None) -> dict[str, str]:
    """The given fields, tidied, without those that a form sent back as it got them."""
    typed = {}
    for name, value in given.items():
        if value is not None and value.split() != getattr(item, name).split():
            is_body = isinstance(item, Article) and name == "text"
            if len(value) > (limit := LONGEST_TEXT if is_body else LONGEST_LINE):
                raise UserError(f"The {name} is longer than {limit:,} characters.")
            typed[name] = plain(value) if is_body else line(value)
    return typed


def _edited_claim(claim: Claim, edit: ClaimEdit, ratings: Ratings) -> Claim:
    new = _set(claim, **_typed(claim, text=edit.text, rating=edit.rating))
    if edit.verdict is not None and edit.verdict != claim.verdict:
        return _set(new, verdict=edit.verdict.value)
    if new.rating == claim.rating:
        return new
    new = rerated(replace(new, edited=tuple(name for name in new.edited if name != "verdict")), ratings)
    # A rating that we don't know leaves standing the verdict that the member gave with it.
    return _set(new, verdict=edit.verdict.value) if edit.verdict and new.verdict == Verdict.UNRATED else new


def _edited_claims(article: Article, edits: Sequence[ClaimEdit], ratings: Ratings) -> tuple[Claim, ...]:
    claims = list(article.claims)
    for edit in edits:
        if edit.id is not None:
            index = next((i for i, claim in enumerate(claims) if claim.id == edit.id), None)
            if index is None:
                raise NotFound("That claim doesn't belong to this article.")
            claims[index] = _edited_claim(claims[index], edit, ratings)
        elif (edit.text or "").strip() or (edit.rating or "").strip():
            if not claims[-1].text and not claims[-1].rating:
                claims[-1] = _edited_claim(claims[-1], edit, ratings)
            elif not (edit.text or "").strip():
                raise UserError("A further claim needs its text.")
            else:
                added = replace(blank_claim(len(claims) + 1, article.id), origin="member")
                claims.append(_edited_claim(added, edit, ratings))
    return tuple(claims)


def _store(db: Connection, desk: Desk, old: Article, new: Article, actor: str) -> Article:
    if new != old:
        revise(db, desk, old, new, actor=actor)
        fields = [name for name in vars(old) if name != "edited" and getattr(old, name) != getattr(new, name)]
        audit.add(db, desk.now(), "edit article", actor=actor, detail=f"{new.url}: {', '.join(fields)}")
    return articles.in_order(db, [old.id])[0]


def edit_article(
    desk: Desk,
    article_id: int,
    *,
    actor: str,
    version: int | None = None,
    url: str | None = None,
    title: str | None = None,
    publisher: str | None = None,
    published: date | None = None,
    text: str | None = None,
    claims: Sequence[ClaimEdit] = (),
) -> Article:
    """Correct the fields that aren't None. With `version`, raises `Conflict` if the article has moved on."""
    with desk.store.write() as db:
        old = articles.get(db, article_id)
        if old is None:
            raise NotFound(f"There is no article {article_id}.")
        if version is not None and version != old.version:
            raise Conflict("The article changed while you were editing it. Look at it again first.")
        new = _set(
            old,
            published=published or old.published,
            **_typed(old, title=title, publisher=publisher, text=text),
        )
        if url:
            if articles.ids_of(db, [canonical(url)]).get(canonical(url), old.id) != old.id:
                raise UserError(f"Another stored article has the address {url}.")
            articles.add_aliases(db, {canonical(url): old.id})
            new = _set(new, url=clean(url))
        new = replace(new, claims=_edited_claims(old, claims, desk.settings.articles.ratings))
        return _store(db, desk, old, new, actor)


def add_pasted(
    desk: Desk,
    *,
    url: str,
    text: str,
    actor: str,
    title: str = "",
    publisher: str = "",
    published: date | None = None,
    claim: str = "",
    rating: str = "",
) -> Article:
    """Store an article whose page can't be fetched. A claim and rating that the text states are read."""
    if not (text.strip() or claim.strip()):
        raise UserError("Paste the article's text, or at least give its claim.")
    ratings = desk.settings.articles.ratings
    stated = stated_claims(plain(text[:LONGEST_TEXT]))
    with desk.store.write() as db:
        old = articles.find(db, canonical(url))
        if old is None:
            blank = new_article(Page(url=clean(url)), "member", ratings, desk.now())
            [old] = articles.in_order(db, [*articles.add_many(db, {canonical(url): blank}).values()])
        first = old.claims[0]
        if claim.strip() or rating.strip():
            same = [c for c in old.claims if claim_key(c.text) == claim_key(claim)]
            if not same and not claim.strip() and len(old.claims) > 1:
                raise UserError(
                    f"The article rates {len(old.claims)} claims. Give the claim with the rating."
                )
            target = same[0] if same else first if len(old.claims) == 1 else None
            found = stated[0] if len(stated) == 1 and not (first.text or first.rating) else Rated()
            edits = [
                ClaimEdit(
                    id=target.id if target else None,
                    text=claim or found.text or None,
                    rating=rating or found.rating or None,
                )
            ]
        elif len(old.claims) > 1 or first.text or first.rating:
            edits = []
        else:
            edits = [ClaimEdit(text=rated.text, rating=rated.rating) for rated in stated]
        typed = _typed(old, title=title or None, publisher=publisher or None, text=text or None)
        new = _set(old, published=published or old.published, **typed)
        return _store(
            db, desk, old, replace(new, claims=_edited_claims(old, edits, ratings), problem=""), actor
        )
