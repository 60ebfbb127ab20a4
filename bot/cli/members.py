"""`factreply members`."""

from typing import Annotated

import typer

from bot.cli.groups import members
from bot.cli.options import As
from bot.cli.output import Json, emit, report, say, table

Mastodon = Annotated[str, typer.Option(metavar="ADDRESS", help="Their Mastodon account, as name@server.")]
X = Annotated[str, typer.Option("--x", metavar="HANDLE", help="Their X account.")]


@members.command()
def add(
    name: str,
    mastodon: Mastodon = "",
    x: X = "",
    role: Annotated[str | None, typer.Option(help="admin or reviewer. The first member is an admin.")] = None,
    actor: As = None,
    as_json: Json = False,
) -> None:
    """Add or change a member, and print a one-time link that sets their password."""
    from bot.desk import open_desk
    from bot.members import LINK_LIFETIME, acting_member, add_member, one_time_link

    desk = open_desk()
    by = (
        acting_member(desk, actor) if actor else ""
    )  # Unnamed, the system user would become the first member.
    member = add_member(desk, name, actor=by, role=role, addresses={"mastodon": mastodon, "x": x})
    link = one_time_link(desk, member)
    if as_json:
        emit({"name": member.name, "role": member.role, "link": link})
    else:
        say(
            f"{member.name} is a member ({member.role}). With `factreply run` going, this link sets their password."
        )
        say(f"It works once, within {LINK_LIFETIME.days} days:\n{link}")


@members.command("list")
def list_members(as_json: Json = False) -> None:
    """List the members and their accounts."""
    from bot.desk import open_desk
    from storage import members as stored

    with open_desk().store.read() as db:
        addresses = {
            (account.member_id, account.platform): account.address for account in stored.all_accounts(db)
        }
        rows = [
            {"name": member.name, "role": member.role}
            | {platform: addresses.get((member.id, platform), "") for platform in ("mastodon", "x")}
            for member in stored.active(db)
        ]
    if as_json:
        for row in rows:
            emit(row)
    elif rows:
        table(("Name", "Role", "Mastodon", "X"), [list(row.values()) for row in rows])
    else:
        say("No members yet. Add one with: factreply members add NAME")


@members.command()
def remove(name: str, actor: As = None, as_json: Json = False) -> None:
    """End a member's access, and take back their approvals that haven't gone out."""
    from bot.desk import open_desk
    from bot.members import acting_member, remove_member

    desk = open_desk()
    remove_member(desk, name, actor=acting_member(desk, actor) if actor else "")
    report(as_json, {"name": name, "removed": True}, f"{name} is no longer a member.")
