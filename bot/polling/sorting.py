"""What an incoming post is: a wish to be left alone, a command, an answer to our reply, a case, or noise."""

import re
from dataclasses import dataclass

from bot.desk import Desk
from bot.platforms.protocol import Account
from bot.posting.outcome import tell_approver
from bot.summary import clip
from bot.workflow.changes import save_post
from bot.workflow.opening import open_case
from bot.workflow.states import UNDECIDED, UNSENT, load, move
from model.text import HANDLE
from storage import audit, cases, members, mentions, messages, posts, replies
from storage.records import Case, Post, State
from storage.store import Connection

_WISH = re.compile(r"\W*(?:please\W+)?(stop|start)(?:\W+please)?\W*", re.IGNORECASE)
_ALERTS_A_CASE = 3
_NO_SUBJECT = "It answers a post that the bot can't read, so the claim may stand there."


def version_id(post: Post) -> str:
    return post.latest_id or post.platform_id


def _wish(post: Post) -> str:
    found = _WISH.fullmatch(HANDLE.sub(" ", post.text[:2000]))
    return found[1].lower() if found else ""


def needs_subject(db: Connection, me: Account, post: Post) -> bool:
    """Whether sorting the post takes the one above it, which costs a call."""
    if post.author_id == me.id or post.author_is_bot or _wish(post):
        return False
    return members.by_account(db, post.platform, post.author_id) is None


@dataclass(frozen=True)
class Sorter:
    db: Connection
    desk: Desk
    me: Account

    def take(self, post: Post, above: Post | None) -> None:
        """Deal with a post, once. `above` is the post that it quotes, answers or links to."""
        db = self.db
        if post.author_id == self.me.id or not mentions.mark_handled(db, post.platform, version_id(post)):
            return
        member, wish = members.by_account(db, post.platform, post.author_id), _wish(post)
        if wish:
            self._record_wish(post, stop=wish == "stop")
        if post.author_refuses_bots:
            self._leave_alone(post, "Its author's profile says #nobot.")

        if post.author_is_bot:
            self._pass_over(post, "is marked as a bot")
        elif member and (wish or not post.is_public):
            messages.receive(db, member.id, post, self.desk.now())
        elif wish:
            return
        elif answered := self._answered_case(post, above):
            self._join(answered, post)
        elif not post.summons_bot:
            self._refresh(post)  # Its thread handed down the bot's name, or an edit took the name out.
        elif member:
            messages.receive(db, member.id, post, self.desk.now())
        elif post.author_refuses_bots:
            self._pass_over(post, "has #nobot in the profile")
        elif mentions.has_stopped(db, post.platform, post.author_id):
            self._pass_over(post, "told the bot to stop")
        else:
            self._open(post, above)

    def _refresh(self, post: Post) -> None:
        if posts.find(self.db, post.platform, post.platform_id):
            save_post(self.db, self.desk, post)

    def _pass_over(self, post: Post, why: str) -> None:
        audit.add(
            self.db, self.desk.now(), "ignore", detail=f"@{post.author_handle} {why}. {post.url}".strip()
        )

    def _record_wish(self, post: Post, *, stop: bool) -> None:
        db, now = self.db, self.desk.now()
        # A remote server sets the time, and a date in the future would outlast every later wish.
        mentions.put_wish(
            db, post.platform, post.author_id, stopped=stop, said_at=min(now, post.created_at or now)
        )
        audit.add(
            db, now, "opt out" if stop else "opt in", detail=f"@{post.author_handle} on {post.platform}"
        )
        if mentions.has_stopped(db, post.platform, post.author_id):
            self._leave_alone(post, "Its author told the bot to stop.")

    def _leave_alone(self, post: Post, reason: str) -> None:
        db, desk = self.db, self.desk
        for case in mentions.cases_answering(db, post.platform, post.author_id, (*UNDECIDED, *UNSENT)):
            tell_approver(db, desk, case.id, f"Case {case.id} is closed, and its reply isn't sent. {reason}")
            move(db, desk, case, State.REJECTED, "opt out", detail=reason, problem=reason)
            if post.author_refuses_bots:
                posts.update(db, case.target_id, author_refuses_bots=True)

    def _answered_case(self, post: Post, above: Post | None) -> Case | None:
        for key in filter(None, (post.parent_id, post.quoted_id)):
            if reply := replies.by_posted_id(self.db, post.platform, key):
                return load(self.db, reply.case_id)
        # A reply that was posted by hand, or is still in doubt, has no id on record.
        if above and above.author_id == self.me.id:
            target = posts.find_version(self.db, post.platform, above.parent_id)
            return cases.for_target(self.db, target.id) if target else None
        return None

    def _join(self, case: Case, post: Post) -> None:
        db, desk = self.db, self.desk
        mentions.add_answer(db, case.id, save_post(db, desk, post).id)
        audit.add(db, desk.now(), "answer", case_id=case.id, detail=f"@{post.author_handle} {post.url}")
        count = len(mentions.answers_to(db, case.id))
        if count <= _ALERTS_A_CASE:
            last = "\nFurther answers show only in the case's history." if count == _ALERTS_A_CASE else ""
            said = f"@{post.author_handle} answered our reply: “{clip(post.text, 220)}” {post.url}"
            tell_approver(db, desk, case.id, f"Case {case.id}: {said}{last}")

    def _open(self, post: Post, above: Post | None) -> None:
        db, desk = self.db, self.desk
        subject = above if above and above.author_id != self.me.id else post
        known = posts.find(db, subject.platform, subject.platform_id)
        asked = cases.for_target(db, known.id) if known and subject is not post else None
        source = "mention" if post.visibility != "direct" else "dm"
        if asked and asked.subject_id != asked.target_id:
            # The post above only asked about a third, which holds the claim. The reply must suit both.
            claimed = posts.get(db, asked.subject_id)
            if claimed.erased_at is None and subject.is_public:
                subject = claimed
        case = open_case(db, desk, subject, post, source=source)
        if above is None and (post.parent_id or post.quoted_id) and case.state == State.OPEN:
            cases.update(db, case.id, warnings=[_NO_SUBJECT])
