"""Which links of a post matter to the desk. Nothing here touches the network."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from urllib.parse import urlsplit

from bot.config.streams import StreamsSettings
from bot.errors import UserError
from bot.sources.urls import canonical, clean
from model.records import Verdict
from storage import articles
from storage.records import Post
from storage.store import Connection
from storage.streams import Kind, Link

_MOST_LINKS = 10
_X_QUERY_CHARACTERS = 512
_NOT_AN_ARTICLE = re.compile(
    r"(?:^|/)(?:tags?|categor(?:y|ies)|topics?|authors?|staff|search|list|page|feed|rss|about(?:-us)?|contact"
    r"(?:-us)?|donate|newsletters?|privacy(?:-policy)?|wp-content)(?:/|$)|\.(?:png|jpe?g|gif|webp|pdf|xml)$"
    r"|^[\d/]*$",
    re.IGNORECASE,
)


class _Places:
    """Sites, each with its subdomains, or folders of them."""

    def __init__(self, addresses: Iterable[str]) -> None:
        self._folders: dict[str, list[str]] = {}
        for parts in (urlsplit(canonical(address)) for address in addresses):
            self._folders.setdefault(parts.netloc, []).append(parts.path)

    def within(self, identity: str) -> str | None:
        """The rest of an address's path inside a listed place, or None for an address in none."""
        parts = urlsplit(identity)
        host = parts.netloc
        while host:
            for folder in self._folders.get(host, ()):
                if f"{parts.path}/".startswith(f"{folder}/"):
                    return parts.path[len(folder) :]
            host = host.partition(".")[2]
        return None


class Watchlist:
    def __init__(self, settings: StreamsSettings) -> None:
        self._fact_checks = _Places(settings.fact_check_domains)
        self._suspects = _Places(settings.claim_domains)
        self.debunked = {canonical(url): article for url, article in settings.debunked_urls.items()}

    def matching(self, db: Connection, posts: Sequence[Post]) -> list[tuple[Post, list[Link]]]:
        """The public posts that link something watched, each with those links."""
        linked = [(post, _identities(post)) for post in posts if post.is_public]
        every = {identity for _, urls in linked for identity in urls}
        stored, refuted = articles.ids_of(db, every), refuted_at(db, every)

        def kind_of(identity: str) -> Kind | None:
            if identity in self.debunked or (identity in refuted and identity not in stored):
                return Kind.DEBUNKED
            rest = self._fact_checks.within(identity)
            if identity in stored or (rest is not None and not _NOT_AN_ARTICLE.search(rest)):
                return Kind.FACT_CHECK
            return Kind.SUSPECT if self._suspects.within(identity) is not None else None

        kinds = {identity: kind for identity in every if (kind := kind_of(identity))}
        found = [
            (post, [Link(each, clean(url), kinds[each]) for each, url in urls.items() if each in kinds])
            for post, urls in linked
        ]
        return [(post, links) for post, links in found if links]


def _identities(post: Post) -> dict[str, str]:
    found = {}
    for url in post.links[:_MOST_LINKS]:
        with suppress(UserError):
            found[canonical(url)] = url
    return found


def refuted_at(db: Connection, identities: Iterable[str]) -> dict[str, int]:
    """For each page on which a fact-checker found a false claim, the newest such claim.

    Some ClaimReview data gives a whole site as the place of a claim. That debunks nothing.
    """
    pages = [identity for identity in identities if urlsplit(identity).path or urlsplit(identity).query]
    made = articles.claims_made_at(db, pages)
    claims = articles.get_claims(db, {claim_id for ids in made.values() for claim_id in ids}) if made else {}
    false = {claim.id for _, claim in claims.values() if Verdict(claim.verdict).side == "false"}
    return {page: max(false.intersection(ids)) for page, ids in made.items() if false.intersection(ids)}


def x_queries(settings: StreamsSettings) -> list[str]:
    """Searches that together cover the watched addresses. X matches words, so each hit is checked again."""
    addresses = (*settings.fact_check_domains, *settings.claim_domains, *settings.debunked_urls)
    frame = "({}) -is:retweet"
    room = _X_QUERY_CHARACTERS - len(frame)
    groups: list[str] = []
    for address in dict.fromkeys(canonical(each).removeprefix("https://") for each in addresses):
        term = 'url:"{}"'.format(re.split(r'["\\]', address)[0][: room - len('url:""')])
        if groups and len(joined := f"{groups[-1]} OR {term}") <= room:
            groups[-1] = joined
        else:
            groups.append(term)
    return [frame.format(group) for group in groups]
