"""The Flask application: who may come in, what every answer carries, and how faults are shown."""

import hashlib
import secrets
from datetime import timedelta
from pathlib import Path

from flask import Flask, Response, jsonify, redirect, render_template, request, url_for
from flask_login import LoginManager, current_user
from flask_wtf.csrf import CSRFError, CSRFProtect, generate_csrf
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException
from werkzeug.routing import IntegerConverter

from bot.desk import Desk
from bot.errors import EXPECTED
from bot.web import actions, articles, auth, cases, display, insight, logins, queue, team
from bot.web.context import Login, Reply, from_script, status_of
from storage import cursors
from storage.logins import SECRET_CURSOR

LARGEST_FORM = 5_000_000
"""Bytes: the longest article that is allowed, in any alphabet, as a browser encodes it."""

PUBLIC = {"static", "auth.sign_in", "auth.sign_in_by_link", "auth.set_password", "insight.healthz"}

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}
_EXPLANATIONS = {
    404: "There is nothing at this address.",
    405: "This address belongs to a button. Go back and use that.",
    413: "That is more text than the page takes. Shorten it and try again.",
    500: "Something went wrong on our side. Try again; the daemon's log has the details.",
}


class _Id(IntegerConverter):
    """A number that fits the store's integers."""

    regex = "[0-9]{1,9}"


def create_app(desk: Desk) -> Flask:
    app, web, secret = Flask(__name__), desk.settings.web, _secret(desk)
    app.extensions["desk"] = desk
    app.config.update(
        SECRET_KEY=secret,
        # Cookies don't tell ports apart, so each desk on a machine names its own.
        SESSION_COOKIE_NAME=f"factreply-{hashlib.sha256(secret.encode()).hexdigest()[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=web.public_url.startswith("https:"),
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=web.session_days),
        SEND_FILE_MAX_AGE_DEFAULT=timedelta(days=365),
        MAX_CONTENT_LENGTH=LARGEST_FORM,
        MAX_FORM_MEMORY_SIZE=LARGEST_FORM,
        WTF_CSRF_TIME_LIMIT=None,
        # A proxy may rewrite the Host header; the token alone proves where a form came from.
        WTF_CSRF_SSL_STRICT=False,
    )
    app.url_map.converters["int"] = _Id
    app.jinja_env.undefined = StrictUndefined
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    display.register(app, _static_version(app))

    manager = LoginManager(app)
    manager.session_protection = None  # Sessions are checked against the store at each request.

    def load_login(token: str) -> Login | None:
        member = logins.member_for(desk, token)
        return None if member is None else Login(token, member)

    manager.user_loader(load_login)
    app.before_request(_refuse_strangers)
    CSRFProtect(app)
    app.after_request(_add_headers)
    for kind in (HTTPException, *EXPECTED):
        app.register_error_handler(kind, _explain)
    for module in (auth, queue, cases, actions, articles, insight, team):
        app.register_blueprint(module.pages)
    return app


def _secret(desk: Desk) -> str:
    """Signs cookies. It is kept, so that a restart signs nobody out."""
    with desk.store.write() as db:
        if (secret := cursors.get(db, SECRET_CURSOR)) is None:
            cursors.put(db, SECRET_CURSOR, secret := secrets.token_hex(32))
    return secret


def _static_version(app: Flask) -> str:
    files = sorted(Path(app.static_folder or "").glob("*.*"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:10]


def _refuse_strangers() -> Reply | None:
    """Every route is closed unless `PUBLIC` names it."""
    if request.endpoint in PUBLIC or current_user.is_authenticated:
        return None
    if from_script():
        return _refusal("You are signed out. Sign in again in a new tab, then try this once more.", 401)
    wanted = request.full_path.rstrip("?") if request.method == "GET" and request.path != "/" else None
    return redirect(url_for("auth.sign_in", next=wanted), 303)


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    if request.endpoint != "static":
        response.headers["Cache-Control"] = "no-store"
    return response


def _refusal(message: str, status: int, **more: str) -> Response:
    response = jsonify(error=message, **more)
    response.status_code = status
    return response


def _explain(error: Exception) -> Reply:
    if isinstance(error, CSRFError):
        status, message = 400, "The form had expired, so nothing was done. Try again."
        if from_script():
            return _refusal(message, status, csrf_token=generate_csrf())
    elif isinstance(error, HTTPException):
        status = error.code or 500
        message = _EXPLANATIONS.get(status) or error.description or error.name
    else:
        status, message = status_of(error), str(error)
    if from_script():
        return _refusal(message, status)
    return render_template("error.html", status=status, message=message), status
