"""Signing in and out, one-time links, and a member's own account."""

import re

from flask import Blueprint, redirect, render_template, request, session, url_for
from flask_login import current_user, login_user

from bot.errors import NotFound, UserError
from bot.members import digest
from bot.web import logins
from bot.web.context import Login, Reply, actor, desk, field, go, member
from storage.logins import sessions_of
from storage.members import Member

pages = Blueprint("auth", __name__)

_BROWSERS = {
    "Edg": "Edge",
    "Firefox": "Firefox",
    "FxiOS": "Firefox",
    "Chrom": "Chrome",
    "CriOS": "Chrome",
    "Safari": "Safari",
}
_SYSTEMS = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Android": "Android",
    "Windows": "Windows",
    "Mac OS": "macOS",
    "Linux": "Linux",
}


def _browser() -> str:
    """Enough for a member to tell their sessions apart."""
    agent = request.user_agent.string
    names = (
        next((name for sign, name in known.items() if sign in agent), "") for known in (_BROWSERS, _SYSTEMS)
    )
    return " on ".join(filter(None, names)) or "An unknown browser"


def _enter(who: Member) -> None:
    session.clear()
    session.permanent = True
    login_user(Login(logins.start_session(desk(), who, _browser()), who))


def _destination() -> str:
    """The page that was asked for before signing in, provided that it is one of ours."""
    wanted = request.args.get("next", "")
    return wanted if re.fullmatch(r"/(?!/)[\w/?=&%+.~-]*", wanted, re.ASCII) else url_for("queue.index")


@pages.route("/signin", methods=["GET", "POST"])
def sign_in() -> Reply:
    if request.method != "POST":
        return redirect(_destination()) if current_user.is_authenticated else render_template("signin.html")
    try:
        _enter(logins.verify(desk(), field("name"), field("password"), request.remote_addr or ""))
    except UserError as error:
        status = 429 if isinstance(error, logins.Throttled) else 401
        return render_template("signin.html", error=str(error)), status
    return redirect(_destination(), 303)


@pages.get("/signin/<token>")
def sign_in_by_link(token: str) -> Reply:
    try:
        with desk().store.write() as db:
            # Link previews send HEAD, which mustn't use the link up.
            find = logins.link_owner if request.method == "HEAD" else logins.use_link
            who = find(db, desk(), "signin", token)
    except NotFound as error:
        if not current_user.is_authenticated:
            return render_template("signin.html", error=str(error)), 404
    else:
        if request.method == "GET":
            _enter(who)
    return go("queue.index")


@pages.route("/password/<token>", methods=["GET", "POST"])
def set_password(token: str) -> Reply:
    try:
        with desk().store.read() as db:
            who = logins.link_owner(db, desk(), "password", token)
    except NotFound as error:
        return render_template("signin.html", error=str(error)), 404
    if request.method != "POST":
        return render_template("password.html", who=who)
    try:
        password_hash = logins.new_hash(field("password"), field("again"))
    except UserError as error:
        return render_template("password.html", who=who, error=str(error)), 422
    with desk().store.write() as db:
        logins.set_password(db, desk(), logins.use_link(db, desk(), "password", token), password_hash)
    _enter(who)
    return go("queue.index", "Your password is set.")


@pages.post("/signout")
def sign_out() -> Reply:
    logins.end_sessions(desk(), member(), digest(current_user.id), actor=actor())
    session.clear()
    return go("auth.sign_in")


@pages.get("/account")
def account(error: str = "") -> str:
    with desk().store.read() as db:
        sessions = sessions_of(db, member().id, desk().now())
    return render_template("account.html", sessions=sessions, current=digest(current_user.id), error=error)


@pages.post("/account/password")
def change_password() -> Reply:
    who = member()
    try:
        password_hash = logins.new_hash(field("password"), field("again"))
        if who.password_hash:  # Someone who came by a sign-in link has none yet.
            logins.verify(desk(), who.name, field("current"), request.remote_addr or "")
    except UserError as error:
        return account(str(error)), 422
    with desk().store.write() as db:
        logins.set_password(db, desk(), who, password_hash)
    _enter(who)
    return go("auth.account", "Your password is changed, and your other browsers are signed out.")


@pages.post("/account/sessions")
def end_session() -> Reply:
    logins.end_sessions(desk(), member(), field("session"), actor=actor())
    return go("auth.account", "That browser is signed out.")
