import pytest

from bot.web import queue as queue_page
from bot.workflow import decisions, team
from storage import queue
from storage.records import State
from tests.web import seed


def listed(shown):
    return [int(line["id"].removeprefix("case-")) for line in shown.page.select("a.line")]


def on_own_claim(desk, name, **post):
    cited = seed.article(
        desk, url=f"https://harbour.example.org/{name}", claim=f"A claim on {name}.", title=name
    )
    return seed.review_case(desk, seed.status(f"A post on {name}.", **post), cited=cited)


def test_an_empty_queue_says_what_to_do(ann):
    assert "paste a post" in ann.get("/").words


def test_reach_requests_and_waiting_each_raise_a_claim(desk, ann, clock):
    waited = on_own_claim(desk, "ferries")
    clock.advance(hours=2)
    plain, viral = on_own_claim(desk, "cheese"), on_own_claim(desk, "sharks", reach=5000)
    asked = [on_own_claim(desk, "whales"), on_own_claim(desk, "whales", reach=1)]
    shown = ann.get("/")
    assert listed(shown) == [viral, asked[1], asked[0], waited, plain]
    assert [len(group.select("a.line")) for group in shown.page.select(".group")] == [1, 2, 1, 1]


def test_a_reply_that_may_have_been_posted_comes_before_everything(desk, ann):
    viral, unknown = on_own_claim(desk, "sharks", reach=10**6), on_own_claim(desk, "cheese")
    decisions.approve(desk, unknown, 1, actor="Ann", revision=None)
    seed.step(desk, unknown, State.POSTING, State.UNKNOWN)
    assert listed(ann.get("/")) == [unknown, viral]


def test_cases_about_one_post_show_together_before_they_have_an_article(desk, ann):
    subject = seed.status()
    first, other, second = (
        seed.open_case(desk, subject, seed.status()),
        seed.open_case(desk),
        seed.open_case(desk, subject, seed.status()),
    )
    assert listed(ann.get("/")) == [first, second, other]


def test_following_the_links_reaches_every_case_of_a_backlog(desk, ann, monkeypatch):
    monkeypatch.setattr(queue, "BATCH", 8)
    monkeypatch.setattr(queue_page, "GROUPS_A_PAGE", 2)
    made = {seed.open_case(desk) for _ in range(7)} | {seed.review_case(desk) for _ in range(5)}
    found, addresses = set(), ["/"]
    while addresses:
        shown = ann.get(addresses.pop())
        found.update(listed(shown))
        addresses += [link["href"] for link in shown.page.select(".onward, .see-all")]
    assert found == made


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("q=FERRIES", "ferries"),
        ("q=claim+cheese", "cheese"),
        ("q=@wren", "cheese"),
        ("q=écluses", "Écluses"),
        ("q=%25", ""),
        ("q=_", ""),
        ("q=%00'\"", ""),
        ("platform=x", "Écluses"),
        ("source=stream", ""),
        ("taken=me", "ferries"),
        ("taken=nobody", "cheese Écluses"),
        ("tab=open", ""),
        ("tab=nonsense&page=-1&claim=99999999999999999999&endpoint=x&_scheme=x", "ferries cheese Écluses"),
        ("page=999999999&batch=999999999", ""),
    ],
)
def test_search_and_filters(desk, ann, query, names):
    ids = {
        "ferries": on_own_claim(desk, "ferries"),
        "cheese": on_own_claim(desk, "cheese", author_handle="wren"),
        "Écluses": on_own_claim(desk, "Écluses", platform="x"),
    }
    team.take(desk, ids["ferries"], actor="Ann")
    shown = ann.get(f"/?{query}")
    assert (shown.status_code, listed(shown)) == (200, [ids[name] for name in names.split()])


def test_a_case_number_in_the_search_opens_the_case(desk, ann):
    case_id = seed.review_case(desk)
    assert ann.get(f"/?q=%23{case_id}").page.h1.text == f"Case {case_id}"


def test_abuse_and_content_warnings_are_left_out_of_the_list_and_folded_in_the_case(desk, ann):
    rude = seed.review_case(desk, seed.status("You fucking idiots believe anything."))
    seed.review_case(desk, seed.status("A grim detail.", content_warning="death"))
    words = ann.get("/").words
    assert "idiots" not in words and "grim" not in words and "Content warning: death" in words
    assert "idiots" in ann.get(f"/cases/{rude}").page.select_one("details:not([open]) blockquote").text


def test_the_page_hears_of_a_change_and_of_nothing_else(desk, ann):
    stamp = {"X-Stamp": ann.get("/").page.select_one("#page")["data-stamp"]}
    assert ann.client.get("/", headers=stamp).status_code == 204
    case_id = seed.open_case(desk)
    assert listed(ann.get("/", headers=stamp)) == [case_id]


def test_reviewing_passes_over_cases_that_others_have_taken(desk, ann, bo):
    first, taken, last = (seed.review_case(desk) for _ in range(3))
    team.take(desk, taken, actor="Bo")
    assert ann.get("/review").page.h1.text == f"Case {first}"
    assert ann.get(f"/review?after={first}").page.h1.text == f"Case {last}"
    assert bo.get(f"/review?before={last}").page.h1.text == f"Case {taken}"


def test_a_pasted_post_takes_a_stored_claim_or_a_pasted_article(desk, ann):
    seed.article(desk)
    choice = ann.get("/articles/choices?q=bicycles").page.select_one("[name=claim_id]")["value"]
    assert seed.CLAIM in ann.post("/new", post="No bikes!", article="bicycles", claim_id=choice).words
    pasted = {"article": "https://tarn.example.org/wasps", "claim": "Wasps are scarce.", "rating": "Nonsense"}
    shown = ann.post("/new", post="No wasps!", platform="mastodon", body="There are many wasps.", **pasted)
    assert "Nonsense Wasps are scarce." in shown.words and "Writing and checking drafts" in shown.words
    assert seed.case_of(desk, 2).platform == "mastodon"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ({"post": " \n", "article": seed.URL}, "The post is empty."),
        ({"post": "x" * 30_001}, "the limit is 30,000"),
        ({"post": "Bikes!", "article": "bicycle ban"}, "That is not a link"),
        ({"post": "Bikes!", "body": "Some text."}, "Give the article's link"),
        ({"post": "Bikes!", "article": seed.URL, "body": "Text.", "published": "soon"}, "date as"),
    ],
)
def test_a_refused_form_says_why_and_keeps_what_was_typed(ann, typed, message):
    shown = ann.post("/new", **typed)
    assert shown.status_code == 422 and message in shown.page.select_one("#error").text
    for name, value in typed.items():
        field = shown.page.select_one(f"[name={name}]")
        assert field.get("value", field.text).strip() == value.strip()


def test_an_article_reference_is_never_a_local_file(desk, ann, tmp_path):
    saved = tmp_path / "saved.html"
    saved.write_text(
        f"<html><title>Private</title><article><p>{'Secret words here. ' * 80}</p></article></html>"
    )
    case_id = seed.open_case(desk)
    for ref in (str(saved), saved.as_uri()):
        for address in ("/new", "/articles/new", f"/cases/{case_id}/link"):
            assert ann.post(address, post="Bikes!", article=ref, revision=1).status_code == 422
    assert "No articles yet" in ann.get("/articles").words


def test_a_form_past_the_limit_is_refused(ann):
    assert ann.post("/new", post="x" * 5_000_001).status_code == 413
