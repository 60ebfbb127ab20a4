"""Writing articles to the store, and telling the cases that rest on them."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from bot.articles.merging import Origin, change, merged, new_article, rating_differs, rerated
from bot.desk import Desk
from bot.sources.page import Page, claim_key
from bot.sources.urls import canonical
from bot.workflow.changes import article_changed
from model.ratings import verdict_of
from model.text import sentences
from storage import articles, cursors, drafts, replies, sources
from storage.articles import Article
from storage.records import Case
from storage.store import Connection

Outcome = Literal["added", "updated", "unchanged"]

_CORRECTION = re.compile(r"\b(?:correction\b|retract|editor['’]s note|updated to\b)", re.IGNORECASE)


def identity_of(page: Page) -> str:
    if page.url:
        return canonical(page.url)
    return "saved:" + hashlib.sha256(f"{page.title}\n{page.text}".encode()).hexdigest()


def revise(db: Connection, desk: Desk, old: Article, new: Article, *, actor: str = "") -> None:
    """Store an article's new state. A change that replies rest on raises its version and holds them."""
    reason = change(old, new)
    articles.update(db, old, replace(new, version=old.version + bool(reason)))
    if any(before.text != after.text for before, after in zip(old.claims, new.claims, strict=False)):
        sources.rematch_open_cases(db)
    if reason:
        article_changed(db, desk, old.id, reason, actor=actor, affects=partial(_undercuts, db, old, new))


def _undercuts(db: Connection, old: Article, new: Article, case: Case) -> bool:
    """Whether a posted reply needs a second look. A new advert or a fixed typo elsewhere is no cause."""
    before, after = (next(c for c in one.claims if c.id == case.claim_id) for one in (old, new))
    if rating_differs(before, after) or claim_key(before.text) != claim_key(after.text):
        return True
    if old.text and len(_CORRECTION.findall(new.text)) > len(_CORRECTION.findall(old.text)):
        return True
    reply = replies.get(db, case.id)
    if reply is None:
        return True
    draft = drafts.get(db, reply.draft_id)
    passages = [draft.reason, *(backing["passage"] for backing in draft.check.get("backing", ()))]
    quoted = [claim_key(sentence) for passage in passages for sentence in sentences(passage)]
    had, has = claim_key(old.text), claim_key(new.text)
    if any(key in had and key not in has for key in quoted):
        return True
    # A passage that was tidied for the reply can't be looked up, so then any lost paragraph counts.
    lost = any(claim_key(paragraph) not in has for paragraph in old.text.splitlines())
    return lost and not any(key in had for key in quoted)


def save_pages(
    db: Connection, desk: Desk, pages: Sequence[Page], origin: Origin
) -> list[tuple[int, Outcome]]:
    """Add or update each page's article. No two pages may have the same identity."""
    ratings, now = desk.settings.articles.ratings, desk.now()
    names = [list(dict.fromkeys([identity_of(page), *map(canonical, page.aliases)])) for page in pages]
    known = articles.ids_of(db, [name for own in names for name in own])
    ids = [next((known[name] for name in own if name in known), 0) for own in names]
    stored = articles.get_many(db, [found for found in ids if found])
    fresh = {
        own[0]: new_article(page, origin, ratings, now)
        for page, own, found in zip(pages, names, ids, strict=True)
        if not found
    }
    added = articles.add_many(db, fresh)
    results: list[tuple[int, Outcome]] = []
    for page, own, found in zip(pages, names, ids, strict=True):
        if not found:
            results.append((added[own[0]], "added"))
            continue
        old = stored.pop(found, None) or articles.in_order(db, [found])[0]
        new = merged(old, page, origin, ratings)
        results.append((found, "unchanged" if new == old else "updated"))
        revise(db, desk, old, replace(new, checked_at=now, problem="") if origin == "page" else new)
    saved = [article_id for article_id, _ in results]
    others = {name: one for own, one in zip(names, saved, strict=True) for name in own}
    articles.add_aliases(
        db, {name: one for name, one in others.items() if name not in known and name not in added}
    )
    save_appearances(db, list(zip(saved, pages, strict=True)))
    return results


def save_appearances(db: Connection, saved: list[tuple[int, Page]]) -> None:
    shown = [(one, rated) for one, page in saved for rated in page.claims if rated.appearances]
    stored = articles.get_many(db, {one for one, _ in shown}) if shown else {}
    places = {
        (canonical(url), claim.id)
        for one, rated in shown
        for claim in stored[one].claims
        if claim_key(claim.source_text) == claim_key(rated.text)
        for url in rated.appearances[:50]
    }
    articles.add_appearances(db, places)


def apply_ratings(desk: Desk) -> None:
    """Bring stored verdicts in line with the config's own ratings, if those have changed."""
    ratings = desk.settings.articles.ratings
    mark = json.dumps(ratings, sort_keys=True)
    with desk.store.read() as db:
        if mark == (cursors.get(db, "articles.ratings") or "{}"):
            return
    with desk.store.write() as db:
        for rating, verdict in articles.ratings_in_use(db):
            if verdict_of(rating, ratings) != verdict:
                for article_id in articles.rated_as(db, rating, verdict):
                    [old] = articles.in_order(db, [article_id])
                    revise(db, desk, old, replace(old, claims=tuple(rerated(c, ratings) for c in old.claims)))
        cursors.put(db, "articles.ratings", mark)
