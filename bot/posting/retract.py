"""Taking a posted reply back, or answering it with a correction."""

from dataclasses import replace

from bot.desk import Desk
from bot.errors import Conflict
from bot.limits import checked_draft
from bot.members import require_member
from bot.platforms.accounts import configured, get_post, platform_named
from bot.workflow import drafting
from bot.workflow.opening import attach, open_case
from bot.workflow.states import UNDECIDED, UNSENT, load, move
from bot.workflow.view import View, view
from storage import cases
from storage.records import Case, Post, State


def _hand_posted(desk: Desk, seen: View) -> Post | None:
    """The post at the address that a member gave, if it is the bot's own answer to the target."""
    assert seen.reply
    url, name = seen.reply.posted_url, seen.case.platform
    if name not in configured(desk) or not configured(desk)[name].is_post_url(url):
        return None
    platform = platform_named(desk, name)
    post = platform.resolve_post(url)
    if post is None or post.author_id != platform.me().id:
        return None
    # A mistyped address must not cost some other post of the bot's.
    return post if seen.target.platform == "paste" or post.parent_id == seen.reply.in_reply_to else None


def retract(desk: Desk, case_id: int, *, actor: str) -> Case:
    """Delete a case's reply. If the call fails, the case stays posted and it is safe to try again."""
    with desk.store.read() as db:
        actor = require_member(db, actor).name
        seen = view(db, case_id, State.POSTED)
    assert seen.reply
    posted_id = seen.reply.posted_id
    if posted_id is None and (post := _hand_posted(desk, seen)):
        posted_id = post.platform_id
    if posted_id:
        platform_named(desk, seen.case.platform).delete(posted_id)
    problem = "" if posted_id else "The bot didn't post this reply, so it can't delete it. Delete it by hand."
    with desk.store.write() as db:
        case = load(db, case_id, State.POSTED)
        for other in cases.about_post(db, case.subject_id):
            if other.corrects_id == case_id and other.state in (*UNDECIDED, *UNSENT):
                move(
                    db, desk, other, State.REJECTED, "reject", actor=actor, detail="Its reply was retracted."
                )
        return move(db, desk, case, State.RETRACTED, "retract", actor=actor, detail=problem, problem=problem)


def _own_reply(desk: Desk, seen: View) -> Post:
    assert seen.reply
    reply = seen.reply
    if reply.posted_id:
        post = get_post(desk, seen.case.platform, reply.posted_id)
    else:
        pasted = Post(
            platform="paste", platform_id=f"reply-{seen.case.id}", text=reply.text, url=reply.posted_url
        )
        post = (seen.target.platform != "paste" and _hand_posted(desk, seen)) or pasted
    return (
        replace(post, visibility="direct")
        if post.platform == "paste" and reply.visibility == "direct"
        else post
    )


def correct(desk: Desk, case_id: int, text: str, *, actor: str) -> Case:
    """Open a case that answers our own reply, with the member's text as its draft, for approval."""
    text = checked_draft(text)
    with desk.store.read() as db:
        actor = require_member(db, actor).name
        seen = view(db, case_id, State.POSTED)
    own = _own_reply(desk, seen)
    with desk.store.write() as db:
        original = load(db, case_id, State.POSTED)
        assert original.claim_id
        # The subject is set afterwards, since saving it again would mark a deleted post as present.
        case = open_case(
            db,
            desk,
            own,
            own,
            source="correction",
            actor=actor,
            platform=original.platform,
            corrects_id=case_id,
        )
        if case.state in (State.REJECTED, State.EXPIRED):
            case = move(db, desk, case, State.LINKED, "reopen", actor=actor)
        if case.state not in UNDECIDED:
            raise Conflict(f"Case {case.id} already corrects this reply. Undo or correct that one.")
        case = cases.update(db, case.id, subject_id=original.subject_id, corrects_id=case_id)
        attach(db, desk, case, case.claim_id or original.claim_id, actor=actor)
    drafting.advance_now(desk, case.id)
    return drafting.edit(desk, case.id, text, actor=actor).case
