"""What follows from a kept post. Each step finds its work in the store, so any of them may be cut short."""

import logging
from collections.abc import Iterable
from datetime import timedelta

from bot.articles import add_article
from bot.articles.pacing import Pace, retry_at
from bot.desk import Desk
from bot.errors import UserError
from bot.platforms.protocol import Platform
from bot.sources.fetch import FetchError
from bot.sources.pages import split_ref
from bot.streams.watchlist import Watchlist, refuted_at
from bot.workflow.opening import attach, open_case, pick_claim
from bot.workflow.states import UNDECIDED
from model.records import Verdict
from storage import articles, cases, mentions, streams
from storage.records import Post, State
from storage.store import Connection
from storage.streams import Kind, Link

log = logging.getLogger(__name__)

_PER_ROUND = 40
_MOST_TRIES = 6
_FIRST_WAIT = timedelta(minutes=10)
_WORTH_ANSWERING = timedelta(days=3)


def is_answer(links: Iterable[Link]) -> bool:
    """A post that links a fact-check is taken to be debunking whatever else it links."""
    return any(link.kind is Kind.FACT_CHECK for link in links)


def add_articles(desk: Desk) -> None:
    """Add the fact-checks that posts have linked. Anyone can post a dead link, so one is only logged."""
    with desk.store.read() as db:
        due = streams.due_pages(db, desk.now(), 10 * _PER_ROUND)
        stored = articles.ids_of(db, [link.identity for link, _ in due])
    pace = Pace(desk.settings.articles.pause_seconds)
    for link, failures in due:
        if link.identity not in stored and not pace.wait(link.url):
            continue
        try:
            article_id = stored.get(link.identity) or add_article(desk, link.url, allow_files=False).id
        except UserError as error:
            log.info("A stream linked a page that wasn't added. %s", error)
            hopeless = not isinstance(error, FetchError) or error.final or failures + 1 >= _MOST_TRIES
            again = None if hopeless else retry_at(desk.now(), error, failures, _FIRST_WAIT)
            with desk.store.write() as db:
                streams.page_failed(db, link.identity, again)
        else:
            with desk.store.write() as db:
                streams.set_article(db, link.identity, article_id)


def fetch_parents(desk: Desk, account: Platform) -> None:
    with desk.store.read() as db:
        replies = streams.due_replies(db, account.name, desk.now(), _PER_ROUND // 2)
    if replies:
        parents = account.fetch({reply.parent_id for reply in replies})
        with desk.store.write() as db:
            for reply in replies:
                record_parent(db, desk, reply, parents.get(reply.parent_id))


def record_parent(db: Connection, desk: Desk, reply: Post, parent: Post | None) -> None:
    """Keep the answered post as an example of the claim, unless it is gone, private or the author's own."""
    from model.matching.overlap import fingerprint

    if parent and parent.is_public and parent.author_id != reply.author_id:
        streams.add_parent(db, reply, parent, fingerprint(parent.text), desk.now())
    else:
        streams.set_due(db, reply, None)


def open_cases(desk: Desk, watchlist: Watchlist) -> None:
    """Open a case for each post that shares a debunked page, or a suspect one that matches a false claim."""
    with desk.store.read() as db:
        due = streams.due_sharers(db, desk.now(), _PER_ROUND)
        waiting = sum(case.source == "stream" for case in cases.in_states(db, UNDECIDED)) if due else 0
        due_now = [(post, links, _may_answer(db, desk, post)) for post, links in due]
    for post, links, wanted in due_now:
        if wanted and waiting >= desk.settings.streams.max_open_cases:
            return
        debunked = [link for link in links if link.kind is Kind.DEBUNKED]
        claim_id = _claim_for(desk, watchlist, post, debunked) if wanted else None
        with desk.store.write() as db:
            if wanted and (debunked or claim_id):
                case = open_case(db, desk, post, post, source="stream")
                if claim_id and case.state == State.OPEN:
                    attach(db, desk, case, claim_id)
                waiting += 1
            streams.set_due(db, post, None)


def _may_answer(db: Connection, desk: Desk, post: Post) -> bool:
    stale = post.created_at is not None and desk.now() - post.created_at > _WORTH_ANSWERING
    refuses = post.author_refuses_bots or mentions.has_stopped(db, post.platform, post.author_id)
    return not (stale or refuses or post.author_is_bot)


def _claim_for(desk: Desk, watchlist: Watchlist, post: Post, debunked: list[Link]) -> int | None:
    """The claim that the post spreads. A debunked page whose claim isn't known is matched like any case."""
    text = f"{post.text}\n{post.context}"
    for link in debunked:
        if ref := watchlist.debunked.get(link.identity):
            try:
                address, number = split_ref(ref)
                claims = add_article(desk, address, allow_files=False).claims
                return claims[pick_claim([claim.text for claim in claims], number, text)].id
            except UserError as error:
                log.warning("streams.debunked_urls names an article that can't be used. %s", error)
    if debunked:
        with desk.store.read() as db:
            return max(refuted_at(db, [link.identity for link in debunked]).values(), default=None)
    from bot.matching import match_post

    found = match_post(desk, text)
    with desk.store.read() as db:
        rated = articles.get_claims(db, [found.matches[0].claim_id] if found.confident else []).values()
    return next((claim.id for _, claim in rated if Verdict(claim.verdict).side == "false"), None)
