"""Sending approved replies.

Three things keep a case to one reply. The bot looks for its own answer before every send, which also covers a
store restored from before the first. One worker alone can move the case to `posting`, and does so before the
call. And a call without a clear answer leaves the case `unknown`, from where nothing is sent again.
"""

import logging
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta

from bot.desk import Desk
from bot.followup import mark_gone
from bot.notices import tell
from bot.platforms.accounts import platform_named
from bot.platforms.errors import AccountProblem, GiveUp, MaybePosted, PlatformError, TryLater
from bot.platforms.protocol import Platform
from bot.posting import switch
from bot.posting.guard import reached_cap
from bot.posting.outcome import record_posted, retry_time, tell_approver
from bot.posting.route import Route, route_for
from bot.workflow.changes import save_post, send_back
from bot.workflow.states import load, move
from bot.workflow.view import View, view
from storage import cases, drafts, members, replies
from storage.errors import StoreError
from storage.records import Case, Post, Reply, State
from storage.store import Connection

log = logging.getLogger(__name__)

LEASE = timedelta(minutes=5)
"""Well above what the calls of one send can take."""
_FAILURES_A_ROUND = 3


def post_due(desk: Desk) -> None:
    """Send each reply whose undo window has passed. Trouble is recorded on its case and holds up no other."""
    with desk.store.read() as db:
        approved = cases.due(db, State.APPROVED, desk.now())
        waiting = [] if switch.paused(db) else [case for case in approved if _window_passed(db, desk, case)]
    failures: Counter[str] = Counter()
    for case in waiting:
        # A platform that is down would cost a timeout for each of its cases.
        if failures[case.platform] < _FAILURES_A_ROUND:
            # A worker that is only frozen outlasts its lease, and would still make its call on waking.
            with desk.store.exclusive(f"send-{case.platform}") as alone:
                if alone and not _try(desk, case.id):
                    failures[case.platform] += 1


def _window_passed(db: Connection, desk: Desk, case: Case) -> bool:
    reply = replies.get(db, case.id)
    return reply is not None and reply.send_after <= desk.now()


def _try(desk: Desk, case_id: int) -> bool:
    with desk.store.read() as db:
        seen, paused = view(db, case_id), switch.paused(db)
    case, reply = seen.case, seen.reply
    if paused or case.state != State.APPROVED or reply is None:
        return True
    if max(reply.send_after, case.busy_until or reply.send_after) > desk.now():
        return True
    try:
        platform = platform_named(desk, case.platform)
        claimed = _prepare(desk, platform, seen, reply)
    except StoreError:
        raise
    except Exception as error:
        with desk.store.write() as db:
            if load(db, case_id).revision == case.revision:
                _postpone(db, desk, case, _worded(error, TryLater))
        return False
    return claimed is None or _send(desk, platform, claimed, reply, tried_before=bool(case.first_attempt_at))


def _worded(error: Exception, kind: type[PlatformError]) -> PlatformError:
    if isinstance(error, PlatformError):
        return error
    log.error("Sending a reply failed.", exc_info=error)
    return kind(f"An internal error ({type(error).__name__}). The log has more.")


def _prepare(desk: Desk, platform: Platform, seen: View, reply: Reply) -> Case | None:
    """Look at the platform, and take the case if all is as it was approved."""
    earlier = platform.find_reply(seen.target, reply.text, seen.case.first_attempt_at)
    thread = "" if earlier else seen.target.thread_id or platform.thread_of(seen.target)
    stored = {
        post.platform_id: post for post in (seen.target, seen.subject) if post.platform == platform.name
    }
    fresh = {} if earlier else platform.fetch(stored)
    with desk.store.write() as db:
        if load(db, seen.case.id).revision != seen.case.revision:
            return None
        if earlier:
            record_posted(db, desk, seen.case.id, earlier)
            return None
        for key, post in stored.items():
            if key in fresh:
                save_post(db, desk, _in_thread(fresh[key], thread) if post == seen.target else fresh[key])
            elif post.gone_at is None:
                mark_gone(db, desk, post)
        now = view(db, seen.case.id)
        if now.case.state != State.APPROVED or not _cleared(db, desk, now, reply):
            return None
        return move(
            db,
            desk,
            now.case,
            State.POSTING,
            "send",
            failures=now.case.failures,
            busy_until=desk.now() + LEASE,
            first_attempt_at=now.case.first_attempt_at or desk.now(),
        )


def _in_thread(post: Post, thread: str) -> Post:
    return replace(post, thread_id=post.thread_id or thread)


def _not_sent(case: Case, reason: str) -> str:
    return f"Case {case.id} wasn't sent. {reason} Send: show {case.id}"


def _as_approved(db: Connection, seen: View, route: Route, reply: Reply) -> bool:
    text = route.outgoing(drafts.get(db, reply.draft_id).text)
    versions = (seen.subject.version, seen.target.version, seen.article and seen.article.version)
    return (text, route.in_reply_to, route.visibility, route.content_warning, *versions) == (
        reply.text,
        reply.in_reply_to,
        reply.visibility,
        reply.content_warning,
        reply.subject_version,
        reply.target_version,
        reply.article_version,
    )


def _cleared(db: Connection, desk: Desk, seen: View, reply: Reply) -> bool:
    """Whether the reply may go now. If not, the case is moved or postponed, with the reason."""
    case, route = seen.case, route_for(db, desk, seen)
    if switch.paused(db):
        return False
    if route.how == "refuse":
        reason = route.reason
        move(db, desk, case, State.REJECTED, "refuse", detail=reason, problem=reason)
    elif not any(member.name == reply.approved_by for member in members.active(db)):
        reason = "Its approver was removed."
        move(db, desk, case, State.REVIEW, "undo", detail=reason, problem=reason)
    elif not _as_approved(db, seen, route, reply):
        send_back(db, desk, case, "The post, the article or the desk's settings changed after approval.")
        return False
    elif route.how == "hand":
        reason = route.reason
        move(db, desk, case, State.HAND_POST, "hand over", detail=reason)
    elif cap := reached_cap(db, desk, seen):
        reason = f"{cap.reason}, so the reply waits until {cap.until:%Y-%m-%d %H:%M} UTC."
        # Looking again within the hour lets a raised cap take effect.
        cases.update(db, case.id, problem=reason, busy_until=min(cap.until, desk.now() + timedelta(hours=1)))
        if reason == case.problem:
            return False
    elif desk.settings.posting.dry_run:
        # Left approved, all such replies would go out at once when the dry run ends.
        reason = f"Dry run: the reply would have gone out now, {reply.visibility}."
        move(db, desk, case, State.REVIEW, "dry run", detail=reply.text, problem=reason)
    else:
        return True
    tell(db, desk, reply.approved_by, _not_sent(case, reason))
    return False


def _send(desk: Desk, platform: Platform, case: Case, reply: Reply, *, tried_before: bool) -> bool:
    try:
        sent = platform.reply(reply, case.idempotency_key)
    except Exception as raised:
        error = _worded(raised, MaybePosted)
        # After an earlier attempt, the text that X calls a duplicate may be this very reply.
        if tried_before and isinstance(error, GiveUp) and "duplicate" in str(error):
            error = MaybePosted(str(error))
        with desk.store.write() as db:
            if load(db, case.id).revision == case.revision:
                _record_failure(db, desk, case, error)
        return isinstance(error, GiveUp)
    with desk.store.write() as db:
        record_posted(db, desk, case.id, sent)
    return True


def _record_failure(db: Connection, desk: Desk, case: Case, error: PlatformError) -> None:
    if isinstance(error, TryLater):
        back = move(db, desk, case, State.APPROVED, "postpone", detail=str(error), failures=case.failures)
        _postpone(db, desk, back, error)
    elif isinstance(error, GiveUp):
        move(db, desk, case, State.FAILED, "fail", detail=str(error), problem=str(error))
        tell_approver(db, desk, case.id, _not_sent(case, str(error)))
    else:
        problem = f"{error} The reply may exist, so the bot is looking for it among its posts."
        move(db, desk, case, State.UNKNOWN, "no answer", detail=str(error), problem=problem)


def _postpone(db: Connection, desk: Desk, case: Case, error: PlatformError) -> None:
    limited_until: datetime | None = error.retry_at if isinstance(error, TryLater) else None
    until = max(retry_time(desk, case.failures), limited_until or desk.now())
    problem = f"Not sent yet. {error} The bot will try again."
    cases.update(db, case.id, problem=problem, failures=case.failures + 1, busy_until=until)
    if case.failures == (0 if isinstance(error, AccountProblem) else 5):
        tell_approver(db, desk, case.id, f"Case {case.id}: {problem}")
    # The limit is the account's, so the other replies would only run into it.
    for other in cases.due(db, State.APPROVED, desk.now()) if limited_until else ():
        reply = replies.get(db, other.id)
        if other.platform == case.platform and reply and reply.send_after < until:
            cases.update(db, other.id, problem=problem, busy_until=limited_until)
