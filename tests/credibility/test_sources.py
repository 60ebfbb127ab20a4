"""Each outside source against a server on loopback."""

import json
import logging
import threading
from datetime import date
from urllib.parse import parse_qsl, urlsplit

import pytest

from bot.evidence import assess_claim, reassess, searching
from bot.evidence.web import SOURCES
from bot.workflow import opening
from model.records import Assessment
from tests.credibility.conftest import ARTICLE, CLAIM

KEY = "sesame-0123456789"
each_source = pytest.mark.parametrize("name", list(SOURCES))


def asked(request):
    return dict(parse_qsl(urlsplit(request.path).query))


def service(name, pages):
    """Answers as the named service does. Each page is a list of `(site, words)`."""

    def answer(request):
        query = asked(request)
        if "titles" in query:
            return json.dumps(
                {
                    "query": {
                        "pages": [
                            {"title": title, "extract": "Intro."} for title in query["titles"].split("|")
                        ]
                    }
                }
            )
        number = int(
            query.get("sroffset")
            or query.get("pageToken")
            or query.get("offset")
            or int(query.get("pageno", 1)) - 1
        )
        found, more = (pages[number] if number < len(pages) else []), number + 1 < len(pages)
        if name == "gdelt":
            found = [hit for page in pages for hit in page][: int(query["maxrecords"])]
        rows = [{"url": f"https://{host}.example/a", "title": words} for host, words in found]
        match name:
            case "wikipedia":
                hits = [
                    {"title": host, "snippet": f'<span class="searchmatch">{words}</span>'}
                    for host, words in found
                ]
                body = {"query": {"search": hits}} | ({"continue": {"sroffset": number + 1}} if more else {})
            case "google":
                review = {"textualRating": "False", "reviewDate": "2025-03-02T00:00:00Z"}
                claims = [{"text": row["title"], "claimReview": [row | review]} for row in rows]
                body = ({"claims": claims} if rows else {}) | (
                    {"nextPageToken": str(number + 1)} if more else {}
                )
            case "searxng":
                body = {
                    "results": [row | {"publishedDate": "2025-03-02T08:00:00"} for row in rows],
                    "unresponsive_engines": [],
                }
            case "brave":
                web = {"web": {"results": [row | {"page_age": "2025-03-02T08:00:00"} for row in rows]}}
                body = {"query": {"more_results_available": more}} | (web if rows else {})
            case _:
                body = {"articles": [row | {"seendate": "20250302T081500Z"} for row in rows]} if rows else {}
        return json.dumps(body)

    return answer


def serve(site, name, body, status=200, **headers):
    site.serve(f"/{name}/search", body, status, **headers)


@pytest.fixture
def desk_for(make_desk, site):
    def make(*names, **keys):
        urls = {f"{name}_url": f"http://{site.host}/{name}/search" for name in SOURCES}
        return make_desk(
            fetch={"contact": "desk@example.org"},
            articles={"google_key": KEY, "google_url": urls.pop("google_url")},
            evidence={"sources": names, "brave_key": KEY, **urls, **keys},
        )

    return make


def search(desk, claim=CLAIM):
    searching.refresh(desk, claim)
    return searching.found_earlier(desk, claim)


PAGES = [
    [("one", "First words"), ("two", "Second words")],
    [("three", "Third words")],
    [("four", "Fourth words")],
]


@each_source
def test_pages_are_followed_up_to_the_wanted_number(name, site, desk_for):
    serve(site, name, service(name, PAGES))
    found, failed = search(desk_for(name, results=3))
    assert sorted(item.text.removeprefix("Intro.\n") for item in found) == [
        "First words",
        "Second words",
        "Third words",
    ]
    assert {item.published for item in found} == {None if name == "wikipedia" else date(2025, 3, 2)}
    assert not failed
    assert len(site.requests) == {"wikipedia": 4, "gdelt": 1}.get(name, 2)
    assert "desk@example.org" in site.requests[0].headers["User-Agent"]


@each_source
def test_paging_ends_with_the_last_page(name, site, desk_for):
    serve(site, name, service(name, PAGES))
    assert len(search(desk_for(name))[0]) == 4


@each_source
def test_an_empty_reply_is_unsure_and_no_failure(name, site, desk_for):
    serve(site, name, service(name, []))
    assert assess_claim(desk_for(name), CLAIM) == Assessment()
    assert len(site.requests) == 1


@each_source
def test_after_429_no_claim_is_searched_until_the_wait_is_over(name, site, desk_for, clock):
    serve(site, name, "Slow down", 429, Retry_After="120")
    desk = desk_for(name)
    [line] = search(desk)[1]
    assert line.startswith(f"{name}: ") and "429" in line
    serve(site, name, service(name, PAGES))
    clock.advance(seconds=100)
    assert search(desk, "Port Elm has a new ferry.")[1] and len(site.requests) == 1
    clock.advance(seconds=30)
    found, failed = search(desk)
    assert found and not failed


@pytest.fixture
def silence():
    over = threading.Event()
    yield lambda request: over.wait(30) and None
    over.set()


@each_source
def test_a_source_that_never_answers_is_named(name, site, desk_for, silence):
    serve(site, name, silence)
    [line] = assess_claim(desk_for(name, deadline_seconds=0.3), CLAIM).failed_sources
    assert line.startswith(f"{name}: ") and "no answer in" in line


WRONG_SHAPE = {"query": {"search": 1}, "claims": "x", "results": {}, "web": {"results": 1}, "articles": 1}


@each_source
@pytest.mark.parametrize("body", ['{"results": [', "<html>Busy</html>", "[]", json.dumps(WRONG_SHAPE)])
def test_a_malformed_answer_is_named(name, body, site, desk_for):
    serve(site, name, body)
    result = assess_claim(desk_for(name), CLAIM)
    assert (result.label, [line.split(":")[0] for line in result.failed_sources]) == ("unsure", [name])


@each_source
def test_rows_with_odd_fields_are_passed_over(name, site, desk_for):
    rows = [
        None,
        {},
        {"url": 5, "title": [], "text": 1, "claimReview": [7, {}]},
        {"url": "javascript:x", "text": "x"},
    ]
    body = {
        "query": {"search": rows},
        "claims": rows,
        "results": rows,
        "web": {"results": rows},
        "articles": rows,
    }
    serve(site, name, json.dumps(body))
    assert search(desk_for(name)) == ([], [])


@pytest.mark.parametrize(
    ("name", "header"), [("google", "X-Goog-Api-Key"), ("brave", "X-Subscription-Token")]
)
@pytest.mark.parametrize("status", [200, 401, 429, 500])
def test_no_key_reaches_a_log_or_an_error(name, header, status, site, desk_for, caplog):
    caplog.set_level(logging.DEBUG)
    serve(site, name, f"The key {KEY} is wrong", status)
    desk = desk_for(name)
    result, probed = assess_claim(desk, CLAIM), searching.probe(desk)
    assert site.requests[0].headers[header] == KEY
    assert result.failed_sources and probed[name]
    assert KEY not in f"{result} {probed} {caplog.text} {site.requests[0].path}"


@pytest.mark.parametrize(
    ("name", "body", "status", "advice"),
    [
        ("searxng", "Forbidden", 403, "search.formats"),
        ("searxng", '{"results": [], "unresponsive_engines": [["bing", "timeout"]]}', 200, "engines"),
        ("wikipedia", '{"error": {"code": "maxlag"}}', 200, "maxlag"),
    ],
)
def test_an_outage_is_not_taken_for_no_results(name, body, status, advice, site, desk_for):
    serve(site, name, body, status)
    assert advice in search(desk_for(name))[1][0]


def test_sources_are_asked_side_by_side(site, desk_for):
    both = threading.Barrier(2, timeout=5)
    for name in ("google", "gdelt"):
        serve(site, name, lambda request: (both.wait(), "{}")[1])
    assert search(desk_for("google", "gdelt")) == ([], [])


def test_one_failure_does_not_sink_the_others(site, desk_for):
    serve(site, "google", service("google", [[("other", CLAIM)]]))
    serve(site, "gdelt", "", 503)
    result = assess_claim(desk_for("google", "gdelt"), CLAIM, article=ARTICLE)
    assert (result.label, len(result.failed_sources)) == ("false", 1)
    assert result.evidence[0].text == f"Rated False: {CLAIM}"


def test_a_private_claim_is_never_sent(site, desk_for):
    assert assess_claim(desk_for(*SOURCES), CLAIM, public=False) == Assessment()
    assert not site.requests


def test_nothing_in_a_claim_is_an_operator(site, desk_for):
    serve(site, "searxng", "{}")
    search(desk_for("searxng"), '!images :fr "Quill" OR -bicycles site:x @ida@elm.example')
    assert asked(site.requests[0])["q"] == "images fr Quill or bicycles site x"


def test_the_article_and_pages_that_lean_on_it_are_no_evidence(site, desk_for):
    denial = "Mayor Ida Quill did not ban bicycles in Port Elm"
    hits = [("harborchecks", denial), ("mirror", ARTICLE.text), ("blog", f"{denial}, Harbor Checks found")]
    serve(site, "searxng", service("searxng", [hits]))
    desk = desk_for("searxng")
    assert assess_claim(desk, CLAIM, article=ARTICLE) == Assessment()
    assert assess_claim(desk, CLAIM).label == "false"


def test_open_cases_are_searched_again_when_stale_and_earlier_evidence_stays(site, desk_for, store, clock):
    serve(
        site,
        "wikipedia",
        service("wikipedia", [[("Elm", "Mayor Ida Quill has banned bicycles in Port Elm.")]]),
    )
    desk = desk_for("wikipedia")
    store(desk, CLAIM, "False", ARTICLE.url, text=ARTICLE.text)
    opening.link(desk, opening.add_post(desk, "My secret words", actor="ana").id, ARTICLE.url, actor="ana")
    first_day = clock().date()
    assert [reassess(desk), reassess(desk)] == [1, 0]
    serve(
        site,
        "wikipedia",
        service("wikipedia", [[("Quill", "Mayor Ida Quill never banned bicycles in Port Elm.")]]),
    )
    clock.advance(days=2)
    assert reassess(desk) == 1
    requests = len(site.requests)
    points = assess_claim(desk, CLAIM, article=ARTICLE).trend
    assert [(point.day, point.refutation > 0) for point in points] == [
        (first_day, False),
        (clock().date(), True),
    ]
    assert len(site.requests) == requests
    assert not any("secret" in request.path for request in site.requests)
