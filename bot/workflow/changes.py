"""What a changed post or article does to the cases that rest on it.

Drafts and approvals hold for one version of each, so a pending case goes back for fresh drafts and checks.
"""

from collections.abc import Callable

from bot.desk import Desk
from bot.notices import tell
from bot.workflow.states import UNSENT, move
from storage import audit, cases, cursors, posts, replies
from storage.records import Case, Post, State, StoredPost
from storage.store import Connection

_BY_HAND = "It had been approved for posting by hand. See that nobody posted it before you approve again."


def send_back(db: Connection, desk: Desk, case: Case, reason: str, *, actor: str = "") -> Case:
    """Cancel any approval and ask for new drafts. The latest member's edit is kept and checked again."""
    warnings = [reason, *([_BY_HAND] if case.state in (State.HAND_POST, State.FAILED) else [])]
    if (reply := replies.get(db, case.id)) and reply.approved_by != actor:
        tell(
            db,
            desk,
            reply.approved_by,
            f"Case {case.id} wasn't sent. {' '.join(warnings)} Send: show {case.id}",
        )
    if _BY_HAND in case.warnings and _BY_HAND not in warnings:
        warnings.append(_BY_HAND)
    return move(db, desk, case, State.LINKED, "send back", actor=actor, detail=reason, warnings=warnings)


def note_route_settings(desk: Desk) -> None:
    """If the config now sends replies another way, make members look at each case under review again."""
    current = f"{desk.settings.mastodon.visibility} {desk.settings.x.replies_approved}"
    with desk.store.write() as db:
        if (known := cursors.get(db, "route settings")) == current:
            return
        cursors.put(db, "route settings", current)
        for case in cases.in_states(db, [State.REVIEW]) if known else ():
            move(db, desk, case, State.REVIEW, "settings changed")


def save_post(db: Connection, desk: Desk, post: Post) -> StoredPost:
    """Add or refresh a post."""
    stored, changed = posts.save(db, post, desk.now())
    for case in cases.about_post(db, stored.id) if changed else ():
        if case.state in (State.LINKED, State.REVIEW, *UNSENT):
            send_back(db, desk, case, "The post was edited, or its visibility changed.")
        elif case.state == State.OPEN:
            cases.update(db, case.id, matched_through=None)
    return stored


def article_changed(
    db: Connection,
    desk: Desk,
    article_id: int,
    reason: str,
    *,
    actor: str = "",
    affects: Callable[[Case], bool] = lambda case: True,
) -> None:
    """Hold the pending replies that cite an article, and flag the posted ones that the change `affects`."""
    for case in cases.citing(db, article_id):
        if case.state in (State.LINKED, State.REVIEW, *UNSENT):
            send_back(db, desk, case, reason, actor=actor)
        elif case.state == State.POSTED and affects(case):
            cases.update(db, case.id, problem=f"{reason} If the reply is now wrong, retract or correct it.")
            audit.add(db, desk.now(), "article changed", actor=actor, case_id=case.id, detail=reason)
