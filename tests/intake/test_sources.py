import gzip
import json
from urllib.parse import parse_qs, urlsplit

import pytest

from bot.articles import pacing
from bot.articles.importing import import_articles
from bot.articles.polling import poll_sources
from bot.errors import UserError
from bot.sources.feeds import read_listing
from storage import articles, sources
from tests.intake.conftest import page, review


def rss(*links):
    items = "".join(f"<item><title>On {link}</title><link>{link}</link></item>" for link in links)
    return f'<?xml version="1.0"?><rss version="2.0"><channel><title>Harbor</title>{items}</channel></rss>'


def sitemap(kind, *entries):
    root = {"url": "urlset", "sitemap": "sitemapindex"}[kind]
    items = "".join(f"<{kind}><loc>{url}</loc><lastmod>{day}</lastmod></{kind}>" for url, day in entries)
    return (
        f'\n<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{items}</{root}>'
    )


def verdicts(desk):
    with desk.store.read() as db:
        return {urlsplit(one.url).path: one.claims[0].verdict for one in articles.every(db)}


def test_a_feeds_pages_are_read_once_and_the_feed_is_asked_conditionally(desk_with, site, clock):
    site.serve("/one", page(review()))
    desk = desk_with(feeds=[site.serve("/feed", rss("/one", "/gone"), ETag='"v1"')])
    assert poll_sources(desk) == 2
    assert verdicts(desk) == {"/one": "false", "/gone": "unrated"}
    assert (poll_sources(desk), len(site.hits("/feed"))) == (0, 1)
    clock.advance(minutes=31)
    assert poll_sources(desk) == 0
    assert [request.headers["If-None-Match"] for request in site.hits("/feed")] == [None, '"v1"']
    assert (len(site.hits("/one")), len(site.hits("/gone"))) == (1, 1)


def test_a_feeds_links_are_a_strangers(desk_with, site, make_site):
    inner = make_site()
    desk = desk_with(feeds=[site.serve("/feed", rss(inner.serve("/admin", page(review()))))])
    poll_sources(desk)
    with desk.store.read() as db:
        assert "private address" in sources.failed_downloads(db)[0].problem
    assert inner.requests == []


def test_a_failing_source_is_reported_and_put_off_and_stops_no_other(desk_with, site, clock):
    site.serve("/one", page(review()))
    busy = site.serve("/busy", status=429, Retry_After="7200")
    desk = desk_with(feeds=[busy + "?token=s3cret", site.serve("/feed", rss("/one"))])
    for _ in range(2):
        with pytest.raises(UserError, match=r"/busy answered 429"):
            poll_sources(desk)
        clock.advance(minutes=61)
    assert (verdicts(desk), len(site.hits("/busy"))) == ({"/one": "false"}, 1)
    site.serve("/busy", rss())
    assert poll_sources(desk) == 0
    with desk.store.read() as db:
        assert "s3cret" not in repr(sources.all_sources(db))


def test_a_page_that_is_down_is_tried_again_later(desk_with, site, clock):
    desk = desk_with(feeds=[site.serve("/feed", rss(site.serve("/one", status=503)))])
    poll_sources(desk)
    site.serve("/one", page(review()))
    poll_sources(desk)
    assert verdicts(desk) == {"/one": "unrated"}
    clock.advance(minutes=11)
    poll_sources(desk)
    assert verdicts(desk) == {"/one": "false"}


def test_a_sitemap_gives_its_own_recent_pages_as_robots_allows(desk_with, site, clock):
    today = clock().date()
    new, old, closed = (site.serve(path, page(review())) for path in ("/new", "/old", "/closed/one"))
    listed = sitemap(
        "url", (new, today), (old, "2001-01-01"), (closed, today), ("https://b.example/x", today)
    )
    child = site.serve("/posts.xml.gz", gzip.compress(listed.encode()))
    site.serve("/robots.txt", "User-agent: *\nDisallow: /closed/")
    desk = desk_with(feeds=[site.serve("/map.xml", sitemap("sitemap", (child, today)))])
    poll_sources(desk)
    assert verdicts(desk) == {"/new": "false"}
    assert [request.path for request in site.requests] == ["/map.xml", "/robots.txt", "/posts.xml.gz", "/new"]


def test_a_page_that_a_sitemap_says_has_changed_is_read_again(desk, site):
    for day, rating in (("2020-01-01", "False"), ("2020-02-01", "True")):
        listed = sitemap("url", (site.serve("/one", page(review(rating=rating))), day))
        assert import_articles(desk, listed.encode(), name="map").outcomes == {"queued": 1}
        poll_sources(desk)
        assert verdicts(desk) == {"/one": rating.lower()}


def test_google_is_paged_through_by_publisher(desk_with, site):
    def answer(request):
        query = parse_qs(urlsplit(request.path).query)
        assert (query["key"], query["reviewPublisherSiteFilter"]) == (["k"], ["harbor.example"])
        number = query.get("pageToken", ["1"])[0]
        reviews = [{"url": f"https://harbor.example/{number}", "textualRating": "Falso"}, {}]
        more = {"nextPageToken": "2"} if number == "1" else {}
        return json.dumps({"claims": [{"text": "Owls post letters", "claimReview": reviews}], **more})

    desk = desk_with(
        google_publishers=["harbor.example"], google_key="k", google_url=site.serve("/g", answer)
    )
    assert poll_sources(desk) == 2
    assert verdicts(desk) == {"/1": "false", "/2": "false"}


def test_one_site_is_not_asked_again_before_the_pause(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(pacing.time, "monotonic", lambda: now[0])
    monkeypatch.setattr(pacing.time, "sleep", lambda seconds: now.append(now.pop() + seconds))
    pace = pacing.Pace(30)
    steps = [(pace.wait(f"https://{host}.example/"), now[0]) for host in "abaa"]
    assert steps == [(True, 0), (True, 0), (True, 30), (False, 30)]


@pytest.mark.parametrize(
    "listing", [rss("https://a.example/&x;"), sitemap("url", ("https://a.example/&x;", ""))]
)
def test_a_listing_cannot_pull_in_a_file(tmp_path, listing):
    (secret := tmp_path / "secret").write_text("hunter2")
    xml = listing.replace("?>", f'?><!DOCTYPE r [<!ENTITY x SYSTEM "{secret.as_uri()}">]>', 1)
    entries = read_listing(xml.encode(), name="feed")
    assert len(entries) == 1 and "hunter2" not in repr(entries)


def test_a_damaged_feed_gives_the_entries_it_has():
    xml = b"<rss><channel><item><link>https://a.example/?a=1&b=2</link><pubDate>0000-00-00</pubDate></item><item>"
    entry = read_listing(xml, name="feed")[0]
    assert (entry.page.url, entry.page.published) == ("https://a.example/?a=1&b=2", None)
