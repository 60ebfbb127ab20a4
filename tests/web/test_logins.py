import re
import socket
import threading
from urllib.parse import urlsplit

import pytest
import requests

from bot.errors import UserError
from bot.members import one_time_link, remove_member
from bot.web import create_app
from bot.web.server import make_server
from storage import jobs
from tests.web import seed
from tests.web.conftest import Visitor

PASSWORD = "crème brûlée at noon"


def link(desk, name, purpose="password"):
    return urlsplit(one_time_link(desk, seed.member(desk, name), purpose)).path


def with_password(desk, app, name="Ann"):
    visitor = Visitor(app)
    visitor.submit(visitor.get(link(desk, name)), "", password=PASSWORD, again=PASSWORD)
    return visitor


def log_in(visitor, name="Ann", password=PASSWORD, address="/signin"):
    return visitor.submit(visitor.get(address), "", name=name, password=password)


def is_in(visitor):
    return visitor.client.get("/").status_code == 200


def test_every_route_but_signing_in_and_healthz_refuses_a_stranger(desk, app, ann, stranger):
    case_id = seed.review_case(desk)
    token = stranger.get("/signin").page.select_one("[name=csrf_token]")["value"]
    reached = set()
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<any.*?>", "csv", re.sub(r"<int:\w+>", str(case_id), rule.rule))
        for method in rule.methods:
            data = {"csrf_token": token, "revision": 3, "draft": 1}
            plain = stranger.client.open(path, method=method, data=data)
            scripted = stranger.client.open(path, method=method, data=data, headers={"X-Desk": "1"})
            assert "Brandvold" not in plain.text + scripted.text
            if (plain.status_code, scripted.status_code) != (303, 401) or not plain.location.startswith(
                "/signin"
            ):
                reached.add(rule.rule)
    assert reached == {
        "/signin",
        "/signin/<token>",
        "/password/<token>",
        "/healthz",
        "/static/<path:filename>",
    }
    assert seed.case_of(desk, case_id).state == "review"


def test_a_password_link_works_once_and_the_password_then_signs_in(desk, app, stranger):
    address = link(desk, "Ann")
    form = stranger.get(address)
    assert "10 to 500 characters" in stranger.submit(form, "", password="short", again="short").words
    assert "differ" in stranger.submit(form, "", password=PASSWORD, again=PASSWORD + "!").words
    assert "Your password is set" in stranger.submit(form, "", password=PASSWORD, again=PASSWORD).words
    other = Visitor(app)
    assert "has been used or has expired" in other.get(address).words
    log_in(other, " ann ", "cre\u0300me bru\u0302le\u0301e at noon")
    assert is_in(other)


def test_the_store_holds_no_password_and_no_working_cookie(desk, app):
    visitor = with_password(desk, app)
    log_in(Visitor(app), name=PASSWORD, password="typed in the wrong box")
    with visitor.client.session_transaction() as session, desk.store.read() as db:
        tables = ("members", "web_sessions", "login_attempts", "audit")
        stored = str([db.exec_driver_sql(f"SELECT * FROM {table}").all() for table in tables])
        assert "scrypt" in stored and PASSWORD not in stored and session["_user_id"] not in stored


def test_a_sign_in_link_lands_on_the_queue_once_and_survives_a_preview(desk, app, stranger):
    address = link(desk, "Ann", "signin")
    Visitor(app).client.head(address)
    assert stranger.get(address).page.h1.text == "Queue"
    assert stranger.get(address).page.h1.text == "Queue"
    assert Visitor(app).get(address).status_code == 404


def test_links_and_sessions_expire(desk, app, ann, stranger, clock):
    address = link(desk, "Bo")
    clock.advance(days=4)
    assert stranger.get(address).status_code == 404
    assert is_in(ann)
    clock.advance(days=27)
    assert not is_in(ann)


def test_an_unknown_name_and_a_wrong_password_get_the_same_answer(desk, app, stranger):
    with_password(desk, app)
    seed.member(desk, "Invited")
    tries = [("Ann", "wrong"), ("Nobody", PASSWORD), ("Invited", "")]
    answers = [log_in(stranger, name, password) for name, password in tries]
    assert {(a.status_code, a.page.select_one("#error").text) for a in answers} == {
        (401, "The name or the password is wrong.")
    }
    assert not is_in(stranger)


def test_failed_sign_ins_are_throttled_without_locking_the_member_out_elsewhere(desk, app, stranger, clock):
    with_password(desk, app)
    assert [log_in(stranger, password="wrong").status_code for _ in range(6)] == [401] * 5 + [429]
    assert log_in(stranger).status_code == 429
    elsewhere = Visitor(app)
    elsewhere.client.environ_base["REMOTE_ADDR"] = "127.0.0.2"
    assert log_in(elsewhere).status_code == 200
    clock.advance(minutes=16)
    assert log_in(stranger).status_code == 200


@pytest.mark.parametrize(
    ("wanted", "landing"),
    [
        ("/reports?days=7", "/reports?days=7"),
        ("//elsewhere.example", "/"),
        ("/\\elsewhere.example", "/"),
        ("https://elsewhere.example", "/"),
        ("/%09/elsewhere.example", "/"),
    ],
)
def test_signing_in_leads_only_to_our_own_pages(ann, wanted, landing):
    assert ann.client.get(f"/signin?next={wanted}").location == landing


def test_a_form_without_its_token_changes_nothing(desk, ann):
    case_id = seed.review_case(desk)
    revision = seed.case_of(desk, case_id).revision
    assert (
        ann.client.post(f"/cases/{case_id}/approve", data={"revision": revision, "draft": 1}).status_code
        == 400
    )
    assert seed.case_of(desk, case_id).state == "review"


def test_a_copied_cookie_is_useless_after_signing_out(app, ann, stranger):
    name = app.config["SESSION_COOKIE_NAME"]
    cookie = ann.client.get_cookie(name)
    assert cookie.http_only and cookie.same_site == "Lax"
    stranger.client.set_cookie(name, cookie.value)
    assert is_in(stranger)
    ann.post("/signout")
    assert not is_in(stranger)


def test_a_member_can_sign_out_another_browser_of_their_own_only(ann, bo, sign_in):
    phone = sign_in("Ann")
    other = ann.get("/account").page.select_one("[name=session]")["value"]
    bo.post("/account/sessions", session=other)
    assert is_in(phone)
    ann.post("/account/sessions", session=other)
    assert is_in(ann) and not is_in(phone)


def test_changing_the_password_needs_the_old_one_and_ends_other_sessions(desk, app, sign_in):
    laptop, phone = with_password(desk, app), sign_in("Ann")
    new = {"password": "a new password", "again": "a new password"}
    assert laptop.post("/account/password", current="wrong", **new).status_code == 422
    assert is_in(phone)
    laptop.post("/account/password", current=PASSWORD, **new)
    assert is_in(laptop) and not is_in(phone)


def test_a_removed_member_stays_out_even_if_the_name_is_added_again(desk, ann, bo):
    remove_member(desk, "Bo")
    seed.member(desk, "Bo")
    assert not is_in(bo)


def test_a_restart_signs_nobody_out(desk, app, ann):
    name, again = app.config["SESSION_COOKIE_NAME"], Visitor(create_app(desk))
    again.client.set_cookie(name, ann.client.get_cookie(name).value)
    assert is_in(again)


def test_an_invitation_leads_to_a_reviewer_who_cannot_manage_members(ann, stranger):
    invitation = ann.post("/team/invite", name="Cy", mastodon="@cy@social.example.org").page.select_one(
        "#invitation"
    )
    stranger.submit(stranger.get(urlsplit(invitation.text).path), "", password=PASSWORD, again=PASSWORD)
    assert "Cy (you) Reviewer @cy@social.example.org" in stranger.get("/team").words
    for step in ("invite", "change", "reset", "signout", "remove"):
        assert stranger.post(f"/team/{step}", name="Di", member="Ann", role="reviewer").status_code == 403


def test_an_admin_resets_signs_out_and_removes_but_the_desk_keeps_an_admin(ann, bo, sign_in):
    assert "member already" in ann.post("/team/invite", name="bo").words
    assert "/password/" in ann.post("/team/reset", member="Bo").words
    ann.post("/team/signout", member="Bo")
    assert not is_in(bo)
    assert "Another admin" in ann.post("/team/remove", member="Ann").words
    assert "only admin" in ann.post("/team/change", member="Ann", role="reviewer").words
    bo = sign_in("Bo")
    ann.post("/team/remove", member="Bo")
    assert not is_in(bo)


def test_healthz_tells_a_stranger_only_whether_all_is_well(desk, ann, stranger):
    assert stranger.get("/healthz").text == "ok\n"
    with desk.store.write() as db:
        jobs.put(db, "poll mastodon", 60, problem="The token was revoked.")
    answer = stranger.get("/healthz")
    assert (answer.status_code, answer.text) == (503, "not ok\n")
    assert "revoked" in ann.get("/health").words and "revoked" in ann.get("/articles").words
    assert "revoked" not in stranger.get("/signin").words


def test_behind_tls_the_cookie_is_secure(make_desk):
    app = create_app(make_desk(web={"public_url": "https://desk.example.org"}))
    assert "Secure" in app.test_client().get("/signin").headers["Set-Cookie"]


def test_the_server_binds_at_once_reports_a_busy_port_and_frees_its_own(make_desk):
    server = make_server(make_desk(web={"port": 0}))
    with pytest.raises(UserError, match=rf"can't listen on 127\.0\.0\.1 port {server.port}: .*web\.port"):
        make_server(make_desk(web={"port": server.port}))
    serving = threading.Thread(target=server.run)
    serving.start()
    with requests.Session() as session:
        session.trust_env = False
        answer = session.get(f"http://127.0.0.1:{server.port}/signin", timeout=30)
    server.close()
    serving.join(30)
    assert "default-src 'none'" in answer.headers["Content-Security-Policy"]
    assert not serving.is_alive()
    socket.create_server(("127.0.0.1", server.port)).close()
