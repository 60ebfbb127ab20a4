"""The page in real Chromium, served by the real server."""

import re
import shutil
import sys
import threading
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from bot.members import one_time_link
from bot.web.server import make_server
from bot.workflow import decisions, drafting, team
from bot.workflow.view import view
from storage import articles, jobs
from storage.records import State
from tests.web import seed

AXE = Path(sys.prefix, "axe/node_modules/axe-core/axe.min.js")
PATIENCE_MS = 120_000
PHONE, LAPTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
SCRIPT = "<script>window.ran=1</script><img src=x onerror=ran=1>"


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("needs chromium on the PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def desk(make_desk):
    desk = make_desk(web={"port": 0})
    seed.member(desk, "Ann")
    return desk


@pytest.fixture
def open_page(browser, desk):
    """`open_page("Ann")` is a new browser, signed in. Script errors and requests to other sites fail the test."""
    server, contexts, faults = make_server(desk), [], []
    threading.Thread(target=server.run, daemon=True).start()
    base = f"http://127.0.0.1:{server.port}"

    def opened(name=None, address=None, **options):
        contexts.append(browser.new_context(base_url=base, reduced_motion="reduce", **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda sent: sent.url.startswith((base, "data:")) or faults.append(sent.url))
        if name:
            link = one_time_link(desk, seed.member(desk, name), "signin")
            contexts[-1].request.get(urlsplit(link).path, max_redirects=0)
            page.goto(address or "/")
        return page

    yield opened
    for context in contexts:
        context.close()
    server.close()
    assert faults == []


def reply_of(desk, case_id):
    with desk.store.read() as db:
        return view(db, case_id).reply


def test_an_invited_member_sets_a_password_and_signs_in(desk, open_page):
    page = open_page()
    page.goto(urlsplit(one_time_link(desk, seed.member(desk, "Bo"))).path)
    page.get_by_label("Choose a password").fill("three brown ferries")
    page.get_by_label("Type it again").fill("three brown ferries")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Bo", exact=True).click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.locator("h1")).to_have_text("Sign in")
    page.goto("/reports")
    page.get_by_label("Name").fill("Bo")
    page.get_by_label("Password").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("The name or the password is wrong.")
    page.get_by_label("Password").fill("three brown ferries")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Reports")


def test_a_pasted_post_gets_real_drafts_a_new_reason_and_text_to_copy(desk, open_page):
    seed.article(desk)
    page = open_page("Ann", permissions=["clipboard-read", "clipboard-write"])
    page.keyboard.press("n")
    page.get_by_label("The post", exact=True).fill(seed.POST)
    page.get_by_label("The fact-check").fill("bicycle ban")
    page.get_by_role("button", name="Draft a reply").click()
    expect(page.get_by_role("alert")).to_contain_text("That is not a link")
    page.get_by_role("radio", name=seed.CLAIM).check()
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("Writing and checking drafts")).to_be_visible()

    drafting.advance(desk, 1)
    editor = page.get_by_role("textbox", name="The reply")
    expect(editor).to_have_value(re.compile(re.escape(seed.URL)))
    first = editor.input_value()
    page.keyboard.press("s")
    other = page.locator("#reasons .options button").first
    swapped = other.get_attribute("value")
    other.click()
    expect(page.get_by_text("edited by Ann")).to_be_visible()
    assert editor.input_value() == swapped != first

    page.get_by_role("button", name="Approve and copy").click()
    expect(page.locator("#toasts")).to_have_text("Copied.")
    assert page.evaluate("navigator.clipboard.readText()") == swapped == reply_of(desk, 1).text


def test_an_edit_is_counted_checked_and_only_then_approved(desk, open_page, quick_checks):
    case_id = seed.review_case(desk)
    page = open_page("Ann", f"/cases/{case_id}")
    editor, approve = (
        page.get_by_role("textbox", name="The reply"),
        page.get_by_role("button", name="Approve"),
    )
    editor.fill("a" * 500)
    expect(page.locator("#count")).to_have_text("505 / 500")
    expect(approve).to_be_hidden()
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("the limit is 500")
    expect(editor).to_have_value("a" * 500)
    editor.fill("The mayor was arrested.")
    page.get_by_role("button", name="Check the edit").click()
    expect(page.locator("#annotation")).to_contain_text("No passage backs this sentence.")
    assert reply_of(desk, case_id) is None
    approve.click()
    expect(page.locator("#toasts")).to_contain_text("is approved")
    assert reply_of(desk, case_id).text == "@pat@social.example.org The mayor was arrested."


def test_keys_alone_approve_undo_and_reject(desk, open_page):
    first, second = seed.review_case(desk), seed.review_case(desk)
    page = open_page("Ann")
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    page.wait_for_url(f"/cases/{first}")
    page.keyboard.press("2")
    expect(page.locator("#text")).to_have_value(seed.TEXTS[1])
    page.keyboard.down("a")
    expect(page.locator("h1")).to_have_text(f"Case {second}")
    assert reply_of(desk, first).text.endswith(seed.TEXTS[1])
    page.wait_for_timeout(700)
    page.keyboard.down("a")  # Still held from the first case.
    page.keyboard.up("a")

    page.keyboard.press("u")
    expect(page.locator("h1")).to_have_text(f"Case {first}")
    assert [seed.case_of(desk, one).state for one in (first, second)] == [State.REVIEW] * 2
    page.keyboard.press("r")
    page.keyboard.press("2")
    expect(page.locator("#toasts")).to_contain_text(f"Case {first} is rejected")
    assert seed.case_of(desk, first).state == State.REJECTED


def test_two_members_on_one_case_get_one_outcome_and_a_clear_message(desk, open_page):
    address = f"/cases/{seed.review_case(desk)}"
    ann, bo = open_page("Ann", address), open_page("Bo", address + "?draft=3")
    ann.get_by_role("button", name="Approve").click()
    expect(bo.locator("#changed")).to_contain_text("approve by Ann")
    bo.get_by_role("button", name="Approve").click()
    expect(bo.get_by_role("alert")).to_have_text(
        "Case 1 is approved (last step: approve by Ann), so nothing was done."
    )
    expect(bo.locator("#reply-text")).to_contain_text(seed.TEXTS[0])
    assert reply_of(desk, 1).approved_by == "Ann"


def test_pages_update_by_themselves_without_disturbing_what_is_typed(desk, open_page):
    case_id = seed.review_case(desk)
    page = open_page("Ann")
    page.get_by_label("Search").fill("half a wo")
    seed.open_case(desk, seed.status("Wasps have cancelled the festival."))
    expect(page.get_by_text("Wasps have cancelled")).to_be_visible()
    expect(page.get_by_label("Search")).to_have_value("half a wo")

    page.goto(f"/cases/{case_id}")
    page.keyboard.press("e")
    page.keyboard.type(" And")
    team.add_note(desk, case_id, "I rang the council.", actor="Ann")
    drafting.redraft(desk, case_id, actor="Ann")
    expect(page.locator("#changed")).to_be_visible()
    expect(page.get_by_text("I rang the council.")).to_be_visible()
    page.keyboard.type(" more.")
    expect(page.locator("#text")).to_have_value(seed.TEXTS[0] + " And more.")


def test_an_edit_outlives_a_lost_connection_and_a_new_sign_in(desk, open_page, quick_checks):
    page = open_page("Ann", f"/cases/{seed.review_case(desk)}")
    page.locator("#text").fill("My careful wording.")
    check, alert = page.get_by_role("button", name="Check the edit"), page.get_by_role("alert")
    page.context.set_offline(True)
    check.click()
    expect(alert).to_contain_text("nothing you typed is lost")
    page.context.set_offline(False)
    page.context.clear_cookies()
    check.click()
    expect(alert).to_contain_text("You are signed out")
    page.context.request.get(urlsplit(one_time_link(desk, seed.member(desk), "signin")).path)
    check.click()
    expect(alert).to_contain_text("Try again")
    check.click()
    expect(page.get_by_text("edited by Ann")).to_be_visible()
    expect(page.locator("#text")).to_have_value("My careful wording.")


def test_script_tags_in_a_post_an_article_and_a_name_stay_text(desk, open_page):
    # With the content policy off, escaping alone must hold.
    page = open_page(SCRIPT, bypass_csp=True)
    cited = seed.article(desk)
    claim = replace(cited.claims[0], text=SCRIPT, rating=SCRIPT)
    with desk.store.write() as db:  # Past the reader of articles, which would take some of the tags out.
        fields = dict.fromkeys(("title", "publisher", "text"), SCRIPT) | {"url": "javascript:window.ran=1"}
        articles.update(db, cited, replace(cited, claims=(claim,), **fields))
    post = seed.status(SCRIPT, author_handle=SCRIPT, url="javascript:window.ran=1", context=SCRIPT)
    case_id = seed.review_case(desk, post, cited=cited, texts=[f'"></textarea>{SCRIPT}'] * 2, status="review")
    seed.open_case(desk, seed.status(SCRIPT))
    team.take(desk, case_id, actor=SCRIPT)
    team.add_note(desk, case_id, SCRIPT, actor=SCRIPT)

    def assert_inert():
        expect(page.locator("main")).to_contain_text(SCRIPT)
        assert page.locator("body script, [onerror], a[href^=javascript]").count() == 0
        assert page.evaluate("window.ran") is None

    for address in (
        "/",
        "/articles",
        f"/articles/{cited.id}",
        f"/articles/{cited.id}/edit",
        "/reports",
        "/team",
        "/log",
    ):
        page.goto(address)
        assert_inert()
    page.goto(f"/cases/{case_id}")
    assert_inert()
    decisions.reject(desk, case_id, actor=SCRIPT, reason=SCRIPT)
    page.keyboard.press("a")
    expect(page.get_by_role("alert")).to_contain_text(SCRIPT)
    assert_inert()


@pytest.mark.parametrize(("size", "theme"), [(LAPTOP, "light"), (PHONE, "dark")], ids=["laptop", "phone"])
def test_axe_finds_nothing_serious_and_no_page_scrolls_sideways(desk, open_page, size, theme):
    if not AXE.exists():
        pytest.skip("needs axe-core: run .ci/browser.sh")
    long_post = seed.status(
        "Read https://example.org/" + "x" * 900, author_handle="a" * 30 + "@social.example.org"
    )
    review = seed.review_case(desk, long_post, seed.status("You fucking idiot."), status="contradicted")
    by_hand = seed.review_case(desk, seed.status(platform="x", summons_bot=False))
    decisions.approve(desk, by_hand, 1, actor="Ann", revision=None)
    cases = [
        review,
        by_hand,
        seed.posted_case(desk, engagement=3),
        seed.open_case(desk),
        seed.linked_case(desk),
    ]
    with desk.store.write() as db:
        jobs.put(db, "poll mastodon", 60, problem="The token was revoked.")
    page, found = open_page("Ann", viewport=size, color_scheme=theme), []
    page.add_init_script(path=AXE)

    def scan(name):
        for violation in page.evaluate(
            "axe.run({resultTypes: ['violations']}).then(result => result.violations)"
        ):
            if violation["impact"] in ("serious", "critical"):
                found.append((name, violation["id"], violation["nodes"][0]["html"]))
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            found.append((name, "scrolls sideways"))

    lists = [
        "/",
        "/new",
        "/articles",
        "/articles/new",
        "/articles/1",
        "/articles/1/edit",
        "/reports",
        "/team",
        "/log",
    ]
    for address in [*lists, "/health", "/account", "/missing", *(f"/cases/{one}" for one in cases)]:
        page.goto(address)
        scan(address)
    for key in "rl":
        page.keyboard.press(key)
        expect(page.get_by_role("dialog")).to_be_visible()
        scan(f"the dialog of {key}")
        page.keyboard.press("Escape")
    page.context.clear_cookies()
    for address in ("/signin", urlsplit(one_time_link(desk, seed.member(desk))).path):
        page.goto(address)
        scan(address)
    assert found == []
    page.evaluate("document.querySelector('main').append(document.createElement('button'))")
    scan("a page with a nameless button")
    assert [fault[1] for fault in found] == ["button-name"]
