"""Ask the outside sources side by side, and keep what they find by claim."""

import hashlib
import logging
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from itertools import islice

from bot.desk import Desk
from bot.evidence.web import SOURCES, Client
from bot.sources.fetch import FetchError
from bot.sources.page import claim_key
from bot.sources.urls import canonical
from model.credibility.records import RatedClaim, Retrieved
from model.ratings import verdict_of
from model.records import Evidence
from storage import cursors, evidence
from storage.evidence import Page, Search

log = logging.getLogger(__name__)

RETRY = timedelta(minutes=10)
_LONGEST_WAIT = 24 * 3600
_MOST_PAGES = 10


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="ignore")).hexdigest()[:32]


def key_of(claim: str) -> str:
    return digest(claim_key(claim))


def due_sources(desk: Desk, claim: str) -> list[str]:
    with desk.store.read() as db:
        searched = evidence.searches_for(db, key_of(claim))
    named = dict.fromkeys(desk.settings.evidence.sources)
    return [name for name in named if name not in searched or searched[name].due_at <= desk.now()]


def refresh(desk: Desk, claim: str) -> None:
    """Search the sources whose last answer on this claim is stale. This sends the claim out."""
    if not (names := due_sources(desk, claim)):
        return
    settings, key, now = desk.settings.evidence, key_of(claim), desk.now()
    with desk.store.read() as db:
        marks = {name: cursors.get(db, f"evidence-wait:{name}") for name in names}
    waits = {
        name: until for name, mark in marks.items() if mark and (until := datetime.fromisoformat(mark)) > now
    }
    client = Client(desk.settings, time.monotonic() + settings.deadline_seconds)
    asked = [name for name in names if name not in waits]
    with ThreadPoolExecutor(len(names)) as pool:
        answers = list(pool.map(lambda name: _search(client, name, claim), asked))
    with desk.store.write() as db:
        for name, until in waits.items():
            problem = "it asked for fewer requests, so it wasn't asked."
            evidence.save_search(db, Search(claim=key, source=name, due_at=until, problem=problem), [])
        for name, (found, error) in zip(asked, answers, strict=True):
            due_at = now + (RETRY if error else timedelta(hours=settings.refresh_hours))
            if error and (error.status == 429 or error.retry_after):
                # The limit is the service's, so it holds for every claim.
                due_at = now + timedelta(seconds=min(error.retry_after or 60, _LONGEST_WAIT))
                cursors.put(db, f"evidence-wait:{name}", due_at.isoformat())
            search = Search(claim=key, source=name, due_at=due_at, problem=str(error or ""))
            evidence.save_search(db, search, [_page(search, item, now) for item in found])


def _search(client: Client, name: str, claim: str) -> tuple[list[Evidence], FetchError | None]:
    """What a source gave, also where a later page failed."""
    found: dict[Evidence, None] = {}
    wanted, failure = client.settings.evidence.results, None
    try:
        for page in islice(SOURCES[name](client, claim), _MOST_PAGES):
            before = len(found)
            found |= dict.fromkeys(page)
            if len(found) == before or len(found) >= wanted:
                break
    except FetchError as error:
        log.warning("Evidence from %s: %s", name, error)
        failure = error
    return list(found)[:wanted], failure


def _page(search: Search, item: Evidence, now: datetime) -> Page:
    rating = item.rating if isinstance(item, RatedClaim) else ""
    return Page(
        claim=search.claim,
        digest=digest(canonical(item.url) + (claim_key(item.text) if rating else "")),
        source=search.source,
        url=item.url,
        text=item.text,
        rating=rating,
        published=item.published if item.published and item.published <= now.date() else None,
        found_at=now,
    )


def found_earlier(desk: Desk, claim: str) -> tuple[list[Evidence], list[str]]:
    """All that the configured sources have given on the claim, and a line for each that last failed."""
    names = desk.settings.evidence.sources
    with desk.store.read() as db:
        pages, searched = (
            evidence.pages_for(db, key_of(claim), names),
            evidence.searches_for(db, key_of(claim)),
        )

    def as_evidence(page: Page) -> Evidence:
        item = Retrieved(text=page.text, url=page.url, published=page.published, found=page.found_at.date())
        if not page.rating:
            return item
        verdict = verdict_of(page.rating, desk.settings.articles.ratings)
        return RatedClaim(**vars(item), rating=page.rating, verdict=verdict)

    failed = [
        f"{name}: {searched[name].problem}" for name in names if name in searched and searched[name].problem
    ]
    return [as_evidence(page) for page in pages], failed


def probe(desk: Desk) -> dict[str, str]:
    """For each configured source, what went wrong in a harmless search; empty where it answered."""
    problems: dict[str, str] = {}
    for name in desk.settings.evidence.sources:
        try:
            client = Client(desk.settings, time.monotonic() + desk.settings.evidence.deadline_seconds)
            next(SOURCES[name](client, "climate change"), None)
            problems[name] = ""
        except FetchError as error:
            problems[name] = str(error)
    return problems
