"""Adding and removing members, and their one-time links."""

import getpass
import hashlib
import re
import secrets
from collections.abc import Mapping
from datetime import timedelta
from typing import Literal

from bot.desk import Desk
from bot.errors import NotFound, UserError
from bot.workflow.states import move
from model.text import squeeze
from storage import audit, cases, logins, members, replies
from storage.members import Account, Member
from storage.records import State
from storage.store import Connection

Purpose = Literal["password", "signin"]
LINK_LIFETIME = timedelta(days=3)
ROLES = ("admin", "reviewer")


def require_member(db: Connection, name: str) -> Member:
    member = members.named(db, squeeze(name))
    if member is None or not member.active:
        raise NotFound(f"{name or 'The bot'} is not a member. `factreply members list` shows who is.")
    return member


def acting_member(desk: Desk, name: str | None) -> str:
    """Who the command line acts as. The system user can open the store anyway, so joins on first use."""
    who = getpass.getuser() if name is None else name
    with desk.store.write() as db:
        if name is None and members.named(db, who) is None:
            members.add(db, who, "admin", desk.now())
            audit.add(db, desk.now(), "add member", actor=who, detail=f"{who}, the system user")
        return require_member(db, who).name


def address_of(platform: str, typed: str) -> str:
    """An account's address in one spelling, whether it was typed as a handle or as a profile's URL."""
    address = typed.strip().lower().rstrip("/")
    if platform == "x":
        if found := re.fullmatch(
            r"(?:(?:https?://)?(?:www\.)?(?:x|twitter)\.com/)?@?([a-z0-9_]{1,15})", address
        ):
            return found[1]
        raise UserError(f"{typed} is not an X handle.")
    if found := re.fullmatch(r"https?://([\w.:-]+)/(?:@|users/)([\w.-]+)", address):
        return f"{found[2]}@{found[1]}"
    if found := re.fullmatch(r"@?([\w.-]+(?:@[\w.:-]+)?)", address):
        return found[1]
    raise UserError(f"{typed} is not a Mastodon address. Write it as name@server.")


def add_member(
    desk: Desk,
    name: str,
    *,
    actor: str = "",
    role: str | None = None,
    addresses: Mapping[str, str] | None = None,
) -> Member:
    """Add a member, or change one's role or accounts. The first member is an admin."""
    name = squeeze(name)
    if not 0 < len(name) <= 60 or not name.isprintable():
        raise UserError("A member's name has 1 to 60 printable characters.")
    if role not in (None, *ROLES):
        raise UserError(f"A role is {' or '.join(ROLES)}.")
    wanted = {platform: address_of(platform, typed) for platform, typed in (addresses or {}).items() if typed}
    with desk.store.write() as db:
        admins = [member for member in members.active(db) if member.role == "admin"]
        default_role = "reviewer" if admins else "admin"
        member = members.named(db, name) or members.add(db, name, default_role, desk.now())
        if role == "reviewer" and admins == [member]:
            raise UserError(f"{member.name} is the only admin. Make someone else an admin first.")
        member = members.update(
            db, member.id, active=True, role=role or (member.role if member.active else default_role)
        )
        owners = {
            (account.platform, account.address): account.member_id for account in members.all_accounts(db)
        }
        for platform, address in wanted.items():
            if (platform, address) not in owners:
                members.put_account(
                    db, Account(member_id=member.id, platform=platform, address=address, account_id=None)
                )
            elif owners[platform, address] != member.id:
                raise UserError(f"{address} already belongs to another member.")
        detail = ", ".join([member.name, member.role, *wanted.values()])
        audit.add(db, desk.now(), "add member", actor=actor, detail=detail)
    return member


def remove_member(desk: Desk, name: str, *, actor: str = "") -> None:
    """End a member's access. Their approvals that haven't been sent yet are taken back."""
    with desk.store.write() as db:
        member = require_member(db, name)
        members.remove(db, member.id)
        logins.end_sessions(db, member.id)
        audit.add(db, desk.now(), "remove member", actor=actor, detail=member.name)
        for case in cases.in_states(db, [State.REVIEW, State.APPROVED]):
            reply = replies.get(db, case.id)
            if member.name in (case.endorsed_by, reply and reply.approved_by):
                move(db, desk, case, State.REVIEW, "undo", actor=actor, detail="Its approver was removed.")


def digest(token: str) -> str:
    """Only this is stored, so a copy of the store holds no working link."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def one_time_link(desk: Desk, member: Member, purpose: Purpose = "password") -> str:
    """A link that sets the member's password, or that signs them in."""
    token = secrets.token_urlsafe(32)
    with desk.store.write() as db:
        members.put_token(db, member.id, purpose, digest(token), desk.now() + LINK_LIFETIME)
    return f"{desk.settings.web.url}/{purpose}/{token}"
