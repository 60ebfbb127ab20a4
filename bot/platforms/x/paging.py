"""Reading lists that X serves newest first."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace

from bot.platforms.errors import GiveUp, TryLater
from bot.platforms.protocol import Page


@dataclass(frozen=True)
class Place:
    """A cursor. `since` moves only once the list has been read down to it, or the middle would be lost."""

    since: str = ""
    newest: str = ""
    token: str = ""
    """Where a reading that a rate limit or the budget cut short goes on."""
    seen: int = 0

    @classmethod
    def at(cls, cursor: str | None) -> "Place":
        return cls(**json.loads(cursor or "{}"))

    def __str__(self) -> str:
        return json.dumps(asdict(self))


@dataclass(frozen=True)
class Slice:
    """One response."""

    page: Page
    ids: list[str]
    """Of every new item, newest first, whether or not it became a post."""
    next_token: str


def drain(
    place: Place, read: Callable[[Place], Slice], gap: Callable[[Place], str] = lambda _: ""
) -> Iterator[Page]:
    """All that is new as one page, oldest first. If cut short, what was read, and then the error."""
    pages: list[Page] = []

    def joined(reached: Place, warning: str = "") -> Page:
        return Page(
            posts=tuple(post for page in reversed(pages) for post in page.posts),
            cursor=str(reached),
            related={key: post for page in pages for key, post in page.related.items()},
            warning=" ".join(filter(None, [warning, *(page.warning for page in pages)])),
        )

    try:
        while not pages or place.token:
            try:
                got = read(place)
            except GiveUp as error:
                if pages or not place.token or error.status != 400:
                    raise
                place = Place(place.since)  # The saved token has lapsed. Reading twice is harmless.
                continue
            pages.append(got.page)
            newest = place.newest or next(iter(got.ids), "")
            place = replace(place, newest=newest, token=got.next_token, seen=place.seen + len(got.ids))
    except TryLater:
        if pages:
            yield joined(place)
        raise
    yield joined(Place(place.newest or place.since), gap(place))
