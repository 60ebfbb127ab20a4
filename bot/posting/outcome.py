"""Recording what became of an approved reply, and telling its approver."""

from datetime import datetime, timedelta

from bot.desk import Desk
from bot.notices import tell
from bot.platforms.protocol import Sent
from bot.workflow.states import NEXT, load, move
from model.text import prose
from storage import audit, cases, replies
from storage.records import Case, Post, State
from storage.store import Connection


def retry_time(desk: Desk, failures: int) -> datetime:
    """Five seconds after a first failure, doubling up to about 20 minutes."""
    return desk.now() + timedelta(seconds=5 * 2 ** min(failures, 8))


def tell_approver(db: Connection, desk: Desk, case_id: int, text: str) -> None:
    """Call it before a move that withdraws the approval."""
    if reply := replies.get(db, case_id):
        tell(db, desk, reply.approved_by, text)


def record_posted(db: Connection, desk: Desk, case_id: int, sent: Sent | Post) -> None:
    """Record the platform's answer, or a reply that was found among the bot's posts."""
    case, reply = load(db, case_id), replies.get(db, case_id)
    found = sent if isinstance(sent, Post) else None
    posted_id = sent.platform_id if isinstance(sent, Post) else sent.id
    if reply is None or State.POSTED not in NEXT[case.state]:
        _record_late(db, desk, case, posted_id, sent.url)
        return
    posted_at = min(desk.now(), (found and found.created_at) or desk.now())
    replies.update(db, case_id, posted_id=posted_id, posted_url=sent.url, posted_at=posted_at)
    problem = ""
    if found and prose(found.text) != prose(reply.text):
        problem = (
            "The account had already answered this post in other words, so the approved text wasn't sent."
        )
    move(db, desk, case, State.POSTED, "found" if found else "post", detail=sent.url, problem=problem)
    tell(db, desk, reply.approved_by, f"Case {case_id} is posted: {sent.url} {problem}".strip())


def _record_late(db: Connection, desk: Desk, case: Case, posted_id: str, url: str) -> None:
    """The case moved on while the call was under way."""
    reply = replies.get(db, case.id)
    if reply is None:
        # Should it be approved again, the look before sending finds this reply.
        cases.update(db, case.id, problem=f"The reply went out after all: {url}")
        audit.add(db, desk.now(), "posted late", case_id=case.id, detail=url)
    elif reply.posted_id is None:
        replies.update(db, case.id, posted_id=posted_id, posted_url=url)
