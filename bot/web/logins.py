"""Passwords, throttled sign-ins and sessions."""

import secrets
import unicodedata
from datetime import timedelta
from functools import cache

from werkzeug.security import check_password_hash, generate_password_hash

from bot.desk import Desk
from bot.errors import NotFound, UserError
from bot.members import Purpose, digest
from model.text import squeeze
from storage import audit, logins, members
from storage.members import Member
from storage.store import Connection

SHORTEST_PASSWORD, LONGEST_PASSWORD = 10, 500
WINDOW_MINUTES = 15
MOST_FAILURES = (5, 100, 30)
"""Within the window: for a name from one address, for a name from anywhere, and from one address.

The second is high, so that a stranger can't easily lock a member out.
"""


class Throttled(UserError):
    """Too many failed sign-ins."""


def _normal(password: str) -> str:
    """Keyboards differ in how they compose accents."""
    return unicodedata.normalize("NFKC", password[: LONGEST_PASSWORD + 1])


@cache
def _decoy() -> str:
    """Checked for an unknown name, so that the answer takes as long as for a member."""
    return generate_password_hash(secrets.token_hex())


def _name_digest(name: str) -> str:
    return digest(squeeze(name).casefold())


def verify(desk: Desk, name: str, password: str, address: str) -> Member:
    """The member with that name and password."""
    who, since = _name_digest(name), desk.now() - timedelta(minutes=WINDOW_MINUTES)
    with desk.store.write() as db:
        failures = logins.count_attempts(db, who, address, since)
        if any(count >= most for count, most in zip(failures, MOST_FAILURES, strict=True)):
            raise Throttled(f"Too many failed attempts. Try again in {WINDOW_MINUTES} minutes.")
        # Counted before the check, so that attempts made side by side can't pass the limit.
        logins.add_attempt(db, who, address, desk.now(), since)
        member = members.named(db, squeeze(name))
    known = member.password_hash if member and member.active else ""
    if not check_password_hash(known or _decoy(), _normal(password)) or member is None:
        raise UserError("The name or the password is wrong.")
    with desk.store.write() as db:
        logins.forget_attempts(db, who, address)
    return member


def start_session(desk: Desk, member: Member, browser: str) -> str:
    """Sign a member in, and give the session's token."""
    token, now = secrets.token_urlsafe(32), desk.now()
    session = logins.Session(
        digest=digest(token),
        member_id=member.id,
        browser=browser,
        created_at=now,
        expires_at=now + timedelta(days=desk.settings.web.session_days),
    )
    with desk.store.write() as db:
        logins.add_session(db, session)
        audit.add(db, now, "sign in", actor=member.name, detail=browser)
    return token


def member_for(desk: Desk, token: str) -> Member | None:
    with desk.store.read() as db:
        return logins.signed_in(db, digest(token), desk.now())


def end_sessions(desk: Desk, member: Member, session_digest: str | None = None, *, actor: str) -> None:
    """End one of a member's sessions, or all of them."""
    with desk.store.write() as db:
        logins.end_sessions(db, member.id, session_digest)
        detail = "" if session_digest else f"{member.name}, everywhere"
        audit.add(db, desk.now(), "sign out", actor=actor, detail=detail)


def link_owner(db: Connection, desk: Desk, purpose: Purpose, token: str) -> Member:
    member = members.token_owner(db, purpose, digest(token), desk.now())
    if member is None:
        raise NotFound(
            "This link has been used or has expired. Ask an admin for a new one, or run "
            "“factreply members add NAME”."
        )
    return member


def use_link(db: Connection, desk: Desk, purpose: Purpose, token: str) -> Member:
    member = link_owner(db, desk, purpose, token)
    members.remove_token(db, digest(token))
    return member


def new_hash(password: str, again: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise UserError(f"A password has {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters.")
    if password != again:
        raise UserError("The two passwords differ. Type them again.")
    return generate_password_hash(_normal(password))


def set_password(db: Connection, desk: Desk, member: Member, password_hash: str) -> None:
    """Whoever knew the old password is signed out."""
    members.update(db, member.id, password_hash=password_hash)
    logins.end_sessions(db, member.id)
    logins.forget_attempts(db, _name_digest(member.name))
    audit.add(db, desk.now(), "set password", actor=member.name)
