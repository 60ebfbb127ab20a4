"""The members' page. Everyone sees who is on the desk; admins invite, reset and remove."""

from urllib.parse import urlsplit

from flask import Blueprint, render_template, request

from bot.errors import UserError
from bot.members import LINK_LIFETIME, ROLES, add_member, one_time_link, remove_member, require_member
from bot.web import logins
from bot.web.context import Reply, actor, desk, field, go, member, require_admin, status_of
from model.text import squeeze
from storage import audit, members
from storage.members import Member

pages = Blueprint("team", __name__, url_prefix="/team")


@pages.before_request
def _admins_only() -> None:
    if request.method == "POST":
        require_admin()


@pages.errorhandler(UserError)
def _refused(error: UserError) -> Reply:
    return index(error=str(error)), status_of(error)


@pages.get("")
def index(error: str = "", invited: tuple[Member, str] | None = None) -> str:
    with desk().store.read() as db:
        people, accounts = members.active(db), members.all_accounts(db)
    return render_template(
        "team.html",
        people=people,
        accounts=accounts,
        roles=ROLES,
        invited=invited,
        link_days=LINK_LIFETIME.days,
        second_approver=desk().settings.review.second_approver,
        error=error,
    )


def _named() -> Member:
    with desk().store.read() as db:
        return require_member(db, field("member"))


def _save(name: str) -> Member:
    addresses = {platform: field(platform).strip() for platform in ("mastodon", "x")}
    return add_member(desk(), name, actor=actor(), role=field("role") or None, addresses=addresses)


def _with_link(who: Member) -> Reply:
    """The link is shown once, and kept out of cookies and addresses."""
    link = one_time_link(desk(), who)
    if not desk().settings.web.public_url:  # The address that works for the admin is the best guess.
        link = request.host_url.rstrip("/") + urlsplit(link).path
    with desk().store.write() as db:
        audit.add(db, desk().now(), "password link", actor=actor(), detail=who.name)
    return index(invited=(who, link))


@pages.post("/invite")
def invite() -> Reply:
    with desk().store.read() as db:
        existing = members.named(db, squeeze(field("name")))
    if existing and existing.active:
        raise UserError(f"{existing.name} is a member already. Use “Manage” to reset their password.")
    return _with_link(_save(field("name")))


@pages.post("/change")
def change() -> Reply:
    return go("team.index", f"{_save(_named().name).name} is saved.")


@pages.post("/reset")
def reset() -> Reply:
    return _with_link(_named())


@pages.post("/signout")
def sign_out() -> Reply:
    who = _named()
    logins.end_sessions(desk(), who, actor=actor())
    return go("team.index", f"{who.name} is signed out everywhere.")


@pages.post("/remove")
def remove() -> Reply:
    who = _named()
    if who.id == member().id:
        raise UserError("Another admin must remove you, so that the desk always keeps one.")
    remove_member(desk(), who.name, actor=actor())
    return go("team.index", f"{who.name} is removed.")
