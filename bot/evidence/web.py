"""The outside search services. Each turns a claim into pages of evidence."""

import re
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from itertools import count
from typing import Any
from urllib.parse import quote, urljoin

from bot.config.settings import Settings
from bot.sources.dates import parse_date
from bot.sources.fetch import FetchError
from bot.sources.page import line
from bot.sources.urls import clean, is_url
from model.credibility.records import RatedClaim
from model.particulars import FUNCTION_WORDS
from model.ratings import verdict_of
from model.records import Evidence
from model.text import prose

_WORD = re.compile(r"[^\W_]+(?:['’.,-][^\W_]+)*")


@dataclass(frozen=True)
class Client:
    """One search's settings, and the deadline that all its requests share."""

    settings: Settings
    deadline: float

    def get(self, url: str, params: Mapping[str, str | int], headers: Mapping[str, str] | None = None) -> Any:
        """The answer, which is a JSON object."""
        seconds = round(self.deadline - time.monotonic(), 1)
        if seconds <= 0:
            raise FetchError("no answer in time.")
        fetcher = self.settings.fetch.fetcher()
        answer = fetcher.get(url, params=params, headers=headers, configured=True, timeout=seconds).json()
        if not isinstance(answer, dict):
            raise FetchError("its answer isn't a JSON object.")
        return answer


Source = Callable[[Client, str], Iterator[list[Evidence]]]
"""Yields a list for each page of results and asks for the next only when needed. Raises `FetchError`."""


def _query(claim: str) -> str:
    """The claim's words alone, so that nothing in it is an operator. The limits are Brave's."""
    found = _WORD.findall(prose(claim))[:40]
    return " ".join(word.lower() if word in ("AND", "OR", "NOT") else word for word in found)[:380]


def _keywords(claim: str, most: int) -> str:
    """For services that want every word to match: the names, then the longest words."""
    found = [word for word in re.findall(r"[^\W_]{3,}", _query(claim)) if word.lower() not in FUNCTION_WORDS]
    best = sorted(dict.fromkeys(found), key=lambda word: (word.islower(), -len(word)))[:most]
    return " ".join(word.lower() for word in dict.fromkeys(found) if word in best)


def _at(value: Any, *keys: str) -> Any:
    """No field of any service is guaranteed, nor is its type."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _rows(value: Any, *keys: str) -> list[dict[str, Any]]:
    rows = _at(value, *keys)
    if not isinstance(rows, list | None):
        raise FetchError(f"its answer has no list under {'.'.join(keys)}.")
    return [row for row in rows or () if isinstance(row, dict)]


def _text(row: Any, key: str) -> str:
    value = _at(row, key)
    return line(value) if isinstance(value, str) else ""


def _link(row: Any) -> str:
    url = _at(row, "url")
    return clean(url) if isinstance(url, str) and is_url(url) else ""


def _day(row: Any, key: str) -> date | None:
    return parse_date(re.sub(r"^(\d{4})(\d\d)(\d\d)T.*", r"\1-\2-\3", _text(row, key)))


def _results(rows: list[dict[str, Any]], summary: str, dated: str) -> list[Evidence]:
    return [
        Evidence(text=text, url=_link(row), published=_day(row, dated))
        for row in rows
        if _link(row) and (text := f"{_text(row, 'title')}\n{_text(row, summary)}".strip())
    ]


def wikipedia(client: Client, claim: str) -> Iterator[list[Evidence]]:
    url = client.settings.evidence.wikipedia_url
    if not client.settings.fetch.contact:
        raise FetchError("it asks who is calling. Set contact under [fetch] in the config.", final=True)

    def ask(params: Mapping[str, str | int]) -> Any:
        answer = client.get(url, {"action": "query", "format": "json", "formatversion": 2, **params})
        if "error" in answer:
            raise FetchError(f"it answered with the error {_text(answer['error'], 'code')[:40]!r}.")
        return answer

    offset: Any = 0
    while isinstance(offset, int):
        size = min(client.settings.evidence.results, 20)
        answer = ask({"list": "search", "srsearch": _keywords(claim, 5), "srlimit": size, "sroffset": offset})
        hits = {
            title: _text(row, "snippet")
            for row in _rows(answer, "query", "search")
            if (title := _text(row, "title"))
        }
        if not hits:
            return
        extracts = ask({"prop": "extracts", "exintro": 1, "explaintext": 1, "titles": "|".join(hits)})
        intros = {_text(row, "title"): _text(row, "extract") for row in _rows(extracts, "query", "pages")}
        # A page's timestamp is its last edit, which says nothing of when it spoke of the claim.
        yield [
            Evidence(
                text=f"{intros.get(title, '')}\n{snippet}".strip(),
                url=urljoin(url, "/wiki/" + quote(title.replace(" ", "_"))),
            )
            for title, snippet in hits.items()
        ]
        offset = _at(answer, "continue", "sroffset")


def google(client: Client, claim: str) -> Iterator[list[Evidence]]:
    articles = client.settings.articles
    if not (key := articles.google_key.get_secret_value()):
        raise FetchError("it needs a key. Set google_key under [articles] in the config.", final=True)
    params: dict[str, str | int] = {"query": _query(claim), "languageCode": "en", "pageSize": 20}
    while True:
        answer = client.get(articles.google_url, params, {"X-Goog-Api-Key": key})
        yield [
            RatedClaim(
                text=_text(row, "text"),
                url=_link(review),
                published=_day(review, "reviewDate"),
                rating=rating,
                verdict=verdict_of(rating, articles.ratings),
            )
            for row in _rows(answer, "claims")
            for review in _rows(row, "claimReview")
            if _text(row, "text") and _link(review) and (rating := _text(review, "textualRating"))
        ]
        if not isinstance(token := answer.get("nextPageToken"), str) or not token:
            return
        params["pageToken"] = token


def searxng(client: Client, claim: str) -> Iterator[list[Evidence]]:
    url = client.settings.evidence.searxng_url.rstrip("/").removesuffix("/search") + "/search"
    for page in count(1):
        try:
            answer = client.get(url, {"q": _query(claim), "format": "json", "language": "en", "pageno": page})
        except FetchError as error:
            if error.status == 403:
                raise FetchError("it refuses JSON. Add json to search.formats in its settings.") from None
            raise
        rows = _rows(answer, "results")
        if not rows and page == 1 and answer.get("unresponsive_engines"):
            raise FetchError("its search engines didn't answer.")
        yield _results(rows, "content", "publishedDate")


def brave(client: Client, claim: str) -> Iterator[list[Evidence]]:
    settings = client.settings.evidence
    headers = {"X-Subscription-Token": settings.brave_key.get_secret_value(), "Accept": "application/json"}
    for page in range(10):
        params: dict[str, str | int] = {
            "q": _query(claim),
            "count": 20,
            "offset": page,
            "text_decorations": "false",
        }
        answer = client.get(settings.brave_url, params, headers)
        yield _results(_rows(answer, "web", "results"), "description", "page_age")
        # Each request is paid for.
        if not _at(answer, "query", "more_results_available"):
            return


def gdelt(client: Client, claim: str) -> Iterator[list[Evidence]]:
    """Headlines only, in one page of any size."""
    settings = client.settings.evidence
    params: dict[str, str | int] = {"query": f"{_keywords(claim, 4)} sourcelang:english", "mode": "artlist"}
    answer = client.get(settings.gdelt_url, params | {"format": "json", "maxrecords": settings.results})
    yield _results(_rows(answer, "articles"), "", "seendate")


SOURCES: dict[str, Source] = {
    source.__name__: source for source in (wikipedia, google, searxng, brave, gdelt)
}
