"""Looking at posts again: for deletion, for engagement, and to erase the text of those removed."""

from collections.abc import Iterator
from datetime import timedelta

from bot.desk import Desk
from bot.platforms.accounts import configured, platform_named
from bot.platforms.errors import PlatformError, TryLater
from bot.platforms.protocol import Platform
from bot.platforms.x.tweets import DM_PREFIX
from bot.posting.outcome import tell_approver
from bot.workflow.states import ACTIVE, UNDECIDED, UNSENT, load, move
from storage import audit, cases, messages, posts, replies
from storage.records import Reply, State, StoredPost
from storage.store import Connection

DAILY = timedelta(hours=20)
"""X wants a removed post erased within 24 hours."""
_MONTH = timedelta(days=30)
_BATCH = 100
_MOST_FAILURES = 10


def erase_post(db: Connection, desk: Desk, post: StoredPost, reason: str, *, actor: str = "") -> None:
    """Erase a post's words wherever the store holds them, and close the cases that still need them."""
    posts.erase(db, post, desk.now())
    for case in cases.about_post(db, post.id):
        if case.corrects_id is not None and case.target_id != post.id:
            continue  # Our wrong reply still stands, and so does the need to correct it.
        messages.drop_unsent_about(db, case.id)
        if case.state in (*UNDECIDED, *UNSENT):
            tell_approver(db, desk, case.id, f"Case {case.id} is closed, and its reply isn't sent. {reason}")
            move(
                db,
                desk,
                case,
                State.REJECTED,
                "erase",
                actor=actor,
                detail=reason,
                problem=reason,
                warnings=[],
            )
        else:
            cases.update(db, case.id, warnings=[])
            audit.add(db, desk.now(), "erase", actor=actor, case_id=case.id, detail=reason)
            if case.state in (State.POSTED, State.RETRACTED):
                replies.update(db, case.id, content_warning="")


def mark_gone(db: Connection, desk: Desk, post: StoredPost) -> None:
    posts.update(db, post.id, gone_at=desk.now())
    erase_post(db, desk, post, "The post was deleted, or hidden from the bot.")


def recheck_answered(desk: Desk) -> None:
    """Recheck what is due on each platform. Trouble on one doesn't keep the other waiting."""
    _erase_old_x_posts(desk)
    errors = []
    for name in configured(desk):
        for recheck in (_recheck_posts, _recheck_replies):
            try:
                recheck(desk, platform_named(desk, name))
            except PlatformError as error:
                errors.append(str(error))
    if errors:
        raise TryLater(" ".join(dict.fromkeys(errors)))


def _erase_old_x_posts(desk: Desk) -> None:
    """Keeping a post from X costs a read a day for as long as it is kept."""
    days = desk.settings.x.keep_days
    cutoff = desk.now() - timedelta(days=days)
    with desk.store.write() as db:
        for post in posts.unchecked(db, "x", desk.now() - DAILY):
            about = cases.about_post(db, post.id)
            last_used = max((case.updated_at for case in about), default=post.created_at or post.fetched_at)
            if last_used < cutoff and not any(case.state in ACTIVE for case in about):
                erase_post(db, desk, post, f"Posts from X are kept for {days} days (x.keep_days).")


def _is_due(desk: Desk, post: StoredPost) -> bool:
    if post.platform == "x":
        return not post.platform_id.startswith(DM_PREFIX)
    old = (post.created_at or post.fetched_at) < post.fetched_at - _MONTH
    return not old or post.fetched_at < desk.now() - _MONTH


def _reaches(platform: Platform, ids: list[str]) -> Iterator[dict[str, int | None]]:
    """The reach of each post, a batch at a time, with None for one that is gone.

    A batch that fails is halved, so that one bad post can't keep others from being erased.
    """
    batches = [ids[start : start + _BATCH] for start in range(0, len(ids), _BATCH)]
    errors: list[PlatformError] = []
    while batches and len(errors) < _MOST_FAILURES:
        batch = batches.pop(0)
        try:
            standing = platform.reach(batch)
        except PlatformError as error:
            if error.is_account_wide:
                raise
            errors.append(error)
            batches += [batch[::2], batch[1::2]] if len(batch) > 1 else []
        else:
            yield {key: standing.get(key) for key in batch}
    if errors:
        raise errors[-1]


def _recheck_posts(desk: Desk, platform: Platform) -> None:
    with desk.store.read() as db:
        unchecked = posts.unchecked(db, platform.name, desk.now() - DAILY)
    due = {post.latest_id or post.platform_id: post for post in unchecked if _is_due(desk, post)}
    for reaches in _reaches(platform, list(due)):
        with desk.store.write() as db:
            for key, reach in reaches.items():
                if reach is None:
                    mark_gone(db, desk, due[key])
                else:
                    posts.update(db, due[key].id, reach=reach, fetched_at=desk.now())


def _reply_is_due(desk: Desk, reply: Reply) -> bool:
    """After an hour, then at doubling ages, and from the second day daily."""
    assert reply.posted_at
    last = reply.rechecked_at or reply.posted_at
    return desk.now() - last >= min(DAILY, max(timedelta(hours=1), last - reply.posted_at))


def _recheck_replies(desk: Desk, platform: Platform) -> None:
    with desk.store.read() as db:
        recent = replies.posted(db, since=desk.now() - _MONTH)
        due = {
            reply.posted_id: reply.case_id
            for reply in recent
            if reply.posted_id and _reply_is_due(desk, reply)
            if load(db, reply.case_id).platform == platform.name
        }
    for reaches in _reaches(platform, list(due)):
        with desk.store.write() as db:
            for key, reach in reaches.items():
                case = load(db, due[key])
                if reach is not None:
                    replies.update(db, case.id, engagement=reach, rechecked_at=desk.now())
                elif case.state == State.POSTED:
                    problem = "The reply is gone from the platform. If no member deleted it, a moderator did."
                    tell_approver(db, desk, case.id, f"Case {case.id}: {problem}")
                    move(db, desk, case, State.RETRACTED, "reply gone", problem=problem)
