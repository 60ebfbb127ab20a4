"""Delivering private messages to members."""

import re
from datetime import timedelta

from bot.desk import Desk
from bot.platforms import length
from bot.platforms.accounts import platform_named
from bot.platforms.errors import GiveUp, MaybePosted, TryLater
from bot.platforms.notes import add_note
from bot.platforms.protocol import TITLES, Account, Platform
from bot.posting.outcome import retry_time
from bot.posting.route import LIVE_MENTION
from model.text import URL
from storage import cases, members, messages, posts
from storage.messages import Outgoing

_ATTEMPTS = 4
_BREAKS = ("\n\n", "\n", " ")
_LINK_OR_SIGN = re.compile(rf"{URL.pattern}|[@＠](?=\w)")
_COUNTER_ROOM = len("\n(99/99)")


def sealed(text: str) -> str:
    """The text without any live mention, since whoever a DM mentions can read it.

    It looks the same, so that an approver sees each handle of a draft as it will be sent.
    """

    def seal(found: re.Match[str]) -> str:
        if len(found[0]) == 1:
            return found[0] + "\N{WORD JOINER}"
        # In a link, the escaped form leads to the same page.
        return LIVE_MENTION.sub(lambda name: re.sub("[@＠]", "%40", name[0]), found[0])

    return _LINK_OR_SIGN.sub(seal, text)


def split(text: str, platform: str, limit: int) -> list[str]:
    """Sealed parts within the limit, broken between paragraphs where possible, else lines, else words."""

    def fits(part: str) -> bool:
        return (length.count(platform, part) if platform == "mastodon" else 2 * len(part)) <= limit

    def pieces(text: str, breaks: tuple[str, ...]) -> list[str]:
        if fits(text):
            return [text]
        if not breaks:
            step = limit // 3  # A cut can bare an @, and sealing it takes room.
            return [sealed(text[start : start + step]) for start in range(0, len(text), step)]
        parts: list[str] = []
        for chunk in text.split(breaks[0]):
            if parts and fits(joined := parts[-1] + breaks[0] + chunk):
                parts[-1] = joined
            else:
                parts += pieces(chunk, breaks[1:])
        return parts

    return [part.strip() for part in pieces(sealed(text), _BREAKS) if part.strip()]


def deliver(desk: Desk, name: str) -> None:
    """Send what is queued for a platform, in order. Run it once at a time."""
    with desk.store.read() as db:
        waiting = messages.unsent(db, name)
        accounts = {
            account.member_id: Account(id=account.account_id, handle=account.address)
            for account in members.all_accounts(db)
            if account.platform == name and account.account_id
        }
    for message in waiting:
        if message.member_id not in accounts:  # The member was removed, or changed accounts.
            with desk.store.write() as db:
                messages.drop_outgoing(db, message.id)
            continue
        to = accounts[message.member_id]
        try:
            _send(desk, platform_named(desk, name), message, to)
        except TryLater as error:
            raise TryLater(
                str(error), retry_at=error.retry_at or desk.now() + timedelta(seconds=15)
            ) from None
        except (MaybePosted, GiveUp) as error:
            # Unlike a reply, a message is tried again: getting it twice does a member no harm.
            again = isinstance(error, MaybePosted) and message.attempts + 1 < _ATTEMPTS
            with desk.store.write() as db:
                if again:
                    messages.update_outgoing(db, message.id, attempts=message.attempts + 1)
                else:
                    messages.drop_outgoing(db, message.id)
                    add_note(
                        db, desk, f"A DM to @{to.handle} on {TITLES[name]} couldn't be delivered. {error}"
                    )
            if again:
                raise TryLater(str(error), retry_at=retry_time(desk, message.attempts)) from None


def _send(desk: Desk, platform: Platform, message: Outgoing, to: Account) -> None:
    parts = split(message.text, platform.name, platform.message_limit - len(f"@{to.handle} ") - _COUNTER_ROOM)
    with desk.store.read() as db:
        # Under a case's target, the message would pass for the bot's reply to it.
        above = posts.find(db, platform.name, message.in_reply_to)
        in_reply_to = "" if above and cases.for_target(db, above.id) else message.in_reply_to
    for number, part in enumerate(parts, 1):
        if number > message.parts_sent:
            text = part if len(parts) == 1 else f"{part}\n({number}/{len(parts)})"
            key = f"dm-{message.id}-{message.created_at.timestamp()}-{number}"
            in_reply_to = platform.send_message(to, text, in_reply_to=in_reply_to, key=key).id
            with desk.store.write() as db:
                messages.update_outgoing(db, message.id, parts_sent=number, in_reply_to=in_reply_to)
    with desk.store.write() as db:
        # It may quote a post that has to be erased one day.
        messages.update_outgoing(db, message.id, sent_at=desk.now(), text="")
