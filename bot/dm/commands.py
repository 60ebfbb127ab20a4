"""Running members' commands from the inbox. Every answer goes to the outbox, and so is private."""

import logging
from dataclasses import dataclass
from datetime import timedelta

from bot import health
from bot.backup import restored_at
from bot.desk import Desk
from bot.dm.checking import what_is_known
from bot.dm.help import HELP, not_understood
from bot.dm.parse import Command, Misuse, parse
from bot.errors import EXPECTED
from bot.platforms.accounts import configured, find_post, get_post
from bot.posting import retract, switch
from bot.summary import describe, next_step, one_line
from bot.workflow import decisions, drafting, opening
from bot.workflow.states import DESCRIPTION, NEEDS_A_MEMBER
from bot.workflow.view import view, views
from model.text import URL
from storage import cases, members, messages
from storage.members import Member
from storage.messages import Incoming
from storage.records import Post, State

log = logging.getLogger(__name__)

_QUOTED = 220
_LISTED = 8
_ATTEMPTS = 3
_CLOCK_SKEW = timedelta(seconds=5)


@dataclass(frozen=True)
class Answer:
    text: str = ""
    show: int | None = None
    """A case to show in full after the text."""
    first_only: bool = False


def handle_messages(desk: Desk) -> None:
    """Run each waiting command, in order. One that a crash interrupted runs again, which every step allows."""
    with desk.store.read() as db:
        waiting = messages.unhandled(db)
    for message in waiting:
        with desk.store.write() as db:
            messages.update_incoming(db, message.id, attempts=message.attempts + 1)
            member, restored = members.get(db, message.member_id), restored_at(db)
        replayed = restored is not None and (message.sent_at or message.received_at) <= restored
        answer = (
            _Conversation(desk, member, message).answer()
            if member and member.active and not replayed
            else None
        )
        with desk.store.write() as db:
            messages.update_incoming(db, message.id, handled_at=desk.now(), text="", links=[])
            if answer is None:
                continue
            paragraphs, shown = [answer.text], {}
            if answer.show:
                seen = view(db, answer.show)
                paragraphs += describe(db, desk, seen, length=_QUOTED, first_only=answer.first_only)
                if seen.case.state == State.REVIEW and seen.drafts:
                    shown = {"shown_revision": seen.case.revision, "shown_draft": seen.drafts[0].number}
            messages.send(
                db,
                desk.now(),
                platform=message.platform,
                member_id=message.member_id,
                text="\n\n".join(filter(None, paragraphs)),
                in_reply_to=message.message_id if _is_private(message) else "",
                case_id=answer.show,
                **shown,
            )


def _is_private(message: Incoming) -> bool:
    return message.visibility not in ("public", "unlisted")


@dataclass
class _Conversation:
    desk: Desk
    member: Member
    message: Incoming

    def answer(self) -> Answer | None:
        if self.message.attempts >= _ATTEMPTS:
            return Answer(
                "That command kept stopping the bot, so it was dropped. Send `status` to see where things are."
            )
        try:
            return self._read()
        except EXPECTED as error:
            return Answer(str(error))
        except Exception as error:
            log.exception("Message %d failed.", self.message.id)
            return Answer(
                f"That failed with an internal error ({type(error).__name__}). The bot's log has more."
            )

    def _read(self) -> Answer | None:
        try:
            command = parse(self.message.text)
        except Misuse:
            if _is_private(self.message):
                raise
            command = None
        # "check this" or "link URL" under someone's post is about that post.
        bare_link = (
            command is not None
            and command.verb == "link"
            and command.case_id is None
            and len(command.urls) == 1
        )
        if command is None or command.verb == "check" or bare_link:
            if parent := self._tagged():
                return self._open(parent, next(iter(URL.findall(self.message.text)), ""))
            if bare_link:
                raise Misuse("link")
        if command is None:
            return Answer(not_understood(self.message.text)) if _is_private(self.message) else None
        return self._run(command)

    def _tagged(self) -> Post | None:
        """The post under which the member tagged the bot, unless it is part of their own conversation."""
        if not self.message.parent_id:
            return None
        platform = self.message.platform
        parent = get_post(self.desk, platform, self.message.parent_id)
        with self.desk.store.read() as db:
            own = members.by_account(db, platform, parent.author_id) == self.member and not parent.is_public
        return None if own or parent.author_id == configured(self.desk)[platform].me().id else parent

    def _open(self, post: Post, ref: str) -> Answer:
        with self.desk.store.write() as db:
            case = opening.open_case(db, self.desk, post, post, source="member", actor=self.member.name)
        return self._link(case.id, ref)

    def _link(self, case_id: int, ref: str) -> Answer:
        try:
            if ref:
                opening.link(self.desk, case_id, ref, actor=self.member.name)
        except EXPECTED as error:
            return Answer(f"{error} Case {case_id} is unchanged.")
        return self._drafted(case_id)

    def _drafted(self, case_id: int, text: str = "") -> Answer:
        drafting.advance_now(self.desk, case_id)
        return Answer(text, show=case_id)

    def _run(self, command: Command) -> Answer:
        desk, actor, case_id = self.desk, self.member.name, command.case_id or 0
        match command.verb:
            case "link" if command.case_id is not None:
                with desk.store.read() as db:
                    view(db, case_id)
                return self._link(case_id, command.urls[0])
            case "link":
                adapters = configured(desk).values()
                post, ref = sorted(
                    command.urls, key=lambda url: not any(a.is_post_url(url) for a in adapters)
                )
                return self._open(find_post(desk, post), ref)
            case "show":
                return self._drafted(case_id)
            case "approve":
                return self._approve(case_id, command)
            case "edit":
                return self._edit(case_id, command.text)
            case "reject":
                decisions.reject(desk, case_id, actor=actor, reason=command.text)
            case "undo":
                with desk.store.read() as db:
                    if view(db, case_id).case.state == State.POSTED:
                        return Answer(f"Too late: case {case_id} is posted. To delete it: retract {case_id}")
                decisions.undo(desk, case_id, actor=actor)
                return self._drafted(case_id, "The approval is taken back.")
            case "reopen":
                decisions.reopen(desk, case_id, actor=actor)
                return self._drafted(case_id)
            case "posted":
                decisions.confirm_posted(desk, case_id, *command.urls, actor=actor)
            case "retract":
                retract.retract(desk, case_id, actor=actor)
            case "correct":
                return Answer(show=retract.correct(desk, case_id, command.text, actor=actor).id)
            case "rate":
                drafting.rate(desk, case_id, command.text, actor=actor)
                return self._drafted(case_id)
            case _:
                return Answer(self._about_the_desk(command))
        return self._outcome(case_id)

    def _edit(self, case_id: int, text: str) -> Answer:
        edited = drafting.edit(self.desk, case_id, text, actor=self.member.name).case
        with self.desk.store.read() as db:
            shown = messages.last_showing(db, self.member.id, case_id, self.message.received_at)
        only_change = shown is not None and shown.shown_revision == edited.revision - 1
        return Answer(show=case_id, first_only=only_change)

    def _outcome(self, case_id: int) -> Answer:
        with self.desk.store.read() as db:
            seen = view(db, case_id)
            state = f"Case {case_id} is {DESCRIPTION[seen.case.state]}. {seen.case.problem}".strip()
            lines = [state, *next_step(db, self.desk, seen)]
        return Answer("\n\n".join(filter(None, lines)))

    def _approve(self, case_id: int, command: Command) -> Answer:
        # A view that arrived after the member wrote is not what they approved.
        received = self.message.received_at
        written = min(received, (self.message.sent_at or received) + _CLOCK_SKEW)
        with self.desk.store.read() as db:
            case = view(db, case_id, State.REVIEW).case
            shown = messages.last_showing(db, self.member.id, case_id, written)
        if shown is None:
            return Answer("Nothing was approved: read the case first, then approve again.", show=case_id)
        if shown.shown_revision != case.revision:
            return Answer("Nothing was approved: the case has changed since you saw it.", show=case_id)
        try:
            decisions.approve(
                self.desk,
                case_id,
                shown.shown_draft if command.draft is None else command.draft,
                actor=self.member.name,
                revision=shown.shown_revision,
                override=command.override,
            )
        except decisions.NeedsOverride as error:
            number = command.draft or shown.shown_draft
            return Answer(f"{error} To override, send: approve {case_id} {number} override")
        return self._outcome(case_id)

    def _about_the_desk(self, command: Command) -> str:
        desk = self.desk
        match command.verb:
            case "queue":
                with desk.store.read() as db:
                    counts = cases.count_by_state(db)
                    first = [
                        case
                        for state in NEEDS_A_MEMBER
                        for case in cases.in_states(db, [state], limit=_LISTED)
                    ]
                    lines = [one_line(seen) for seen in views(db, first[:_LISTED])]
                total = sum(counts.get(state, 0) for state in NEEDS_A_MEMBER)
                return "\n".join([f"{total} waiting.", *lines]) if total else "The queue is empty."
            case "check":
                return what_is_known(desk, command.text, _QUOTED)
            case "pause":
                switch.pause(desk, actor=self.member.name)
                return "Posting is paused. Approved replies wait until someone sends: resume"
            case "resume":
                switch.resume(desk, actor=self.member.name)
                return "Posting has resumed."
            case "stop":
                return "You get no replies or notices until you send: start\nTo halt posting, send: pause"
            case "start":
                return "You will get notices again."
            case "status":
                return "\n".join(health.status_lines(desk))
        return HELP
