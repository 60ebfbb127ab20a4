"""A case as programs read it."""

from dataclasses import asdict
from typing import Any

from bot.desk import Desk
from bot.posting.route import route_for
from bot.workflow.view import View
from storage.records import State, StoredPost
from storage.store import Connection


def _source(post: StoredPost) -> dict[str, Any]:
    return {"text": post.text, "url": post.url, "author": post.author_handle, "visibility": post.visibility}


def case_json(db: Connection, desk: Desk, seen: View) -> dict[str, Any]:
    case, reply = seen.case, seen.reply
    by_hand = reply and case.state in (State.HAND_POST, State.FAILED)
    return {
        "id": case.id,
        "state": case.state,
        "post": seen.subject.text,
        "article": seen.fact_check and asdict(seen.fact_check),
        "drafts": [
            {
                "id": draft.number,
                "text": draft.text,
                "origin": draft.origin,
                "bare": draft.bare,
                "check": draft.check,
            }
            for draft in seen.drafts
        ],
        "platform": case.platform,
        "subject": _source(seen.subject),
        "target": _source(seen.target),
        "matches": [{"url": match["url"], "score": match["score"]} for match in case.matches],
        "warnings": case.warnings,
        "problem": case.problem,
        "reply": reply
        and {
            "text": reply.text,
            "visibility": reply.visibility,
            "approved_by": reply.approved_by,
            "send_after": reply.send_after,
            "url": reply.posted_url,
            "hand_link": route_for(db, desk, seen).hand_link(reply.text) if by_hand else "",
        },
    }
