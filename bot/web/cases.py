"""One case on one screen."""

from dataclasses import dataclass
from string import punctuation

from flask import Blueprint, jsonify, render_template, request

from bot.limits import DRAFT_CHARACTERS
from bot.pipeline import voice
from bot.posting.guard import approval_warnings
from bot.posting.route import LIVE_MENTION, route_for
from bot.web.context import Reply, desk, field, number, unchanged
from bot.web.display import fingerprint, stamp
from bot.workflow.drafting import request_for
from bot.workflow.states import ACTIVE, load
from bot.workflow.view import View, view
from model.particulars import FUNCTION_WORDS, fold, words
from storage import articles, audit, cases, mentions, posts, queue, replies, streams
from storage.records import Draft, State, StoredPost
from storage.store import Connection

pages = Blueprint("cases", __name__, url_prefix="/cases/<int:case_id>")

REJECTIONS = (
    "Not worth a reply",
    "Wrong article",
    "No good draft",
    "Already answered",
    "A joke, or not a claim",
    "Abuse or spam",
)
_HISTORY, _THREAD = 200, 3


def edited_text() -> str | None:
    """What the member typed over the draft, or None if they left it as it was."""
    typed, original = (field(name).replace("\r\n", "\n").strip() for name in ("text", "original"))
    return typed if "text" in request.form and typed != original else None


def _chosen(seen: View) -> Draft | None:
    """The draft in the editor: the one asked for, else the one that a first approver chose, else the best."""
    by_number = {draft.number: draft for draft in seen.drafts}
    wanted = (by_number.get(key or 0) for key in (number("draft"), seen.case.endorsed_draft))
    return next(filter(None, (*wanted, *seen.drafts)), None)


def _earlier_posts(db: Connection, post: StoredPost) -> list[StoredPost]:
    """What the post answers, as far as the store holds it."""
    thread = [post]
    while len(thread) <= _THREAD and thread[0].parent_id:
        if (parent := posts.find(db, post.platform, thread[0].parent_id)) is None:
            break
        thread.insert(0, parent)
    return thread[:-1]


def _shared_words(seen: View) -> list[str]:
    """The claim's telling words that the post has too, as a plain reason for the bot's match."""
    if seen.claim is None or seen.case.linked_by:
        return []
    in_post = set(words(seen.post_text)) - FUNCTION_WORDS
    as_written = (word.strip(punctuation + "“”‘’") for word in seen.claim.text.split())
    return list(dict.fromkeys(word for word in as_written if fold(word) in in_post))[:6]


@pages.get("")
def show(case_id: int, error: str = "") -> Reply:
    with desk().store.read() as db:
        case = load(db, case_id)
        history = list(audit.entries(db, case_id=case_id, limit=_HISTORY))
        responses = mentions.answers_to(db, case_id)
        content = fingerprint(case, replies.get(db, case_id), responses)
        current = stamp(content, history[:1])
        if same := unchanged(current):
            return same
        seen = view(db, case_id)
        route, warnings = route_for(db, desk(), seen), list(case.warnings)
        if case.state == State.REVIEW:
            warnings += approval_warnings(db, desk(), seen)
        known = articles.get_claims(db, [match["claim_id"] for match in case.matches])
        alike = queue.Filter(states=ACTIVE, claim_id=case.claim_id)
        facts = {
            "earlier": _earlier_posts(db, seen.subject),
            "matches": [(*known[m["claim_id"]], m["score"]) for m in case.matches if m["claim_id"] in known],
            "siblings": [other for other in cases.about_post(db, case.subject_id) if other.id != case_id],
            "same_claim": queue.count(db, alike, most=1000) - (case.state in ACTIVE) if case.claim_id else 0,
            "spread": streams.spread(db, seen.article.id) if seen.article else [],
            "has_articles": articles.newest_claim_id(db) > 0,
            "responses": responses,
            "answers": streams.answers_to(db, seen.subject),
        }
    sent = next((draft for draft in seen.drafts if seen.reply and draft.id == seen.reply.draft_id), None)
    draft = _chosen(seen) if case.state == State.REVIEW else sent
    named = dict.fromkeys(LIVE_MENTION.findall(draft.text if draft else ""))
    return render_template(
        "case.html",
        **facts,
        stamp=current,
        content=content,
        seen=seen,
        case=case,
        route=route,
        draft=draft,
        also_mentioned=[name for name in named if name[1:].casefold() != route.mention.casefold()],
        typed=edited_text(),
        shared_words=_shared_words(seen),
        warnings=list(dict.fromkeys(warnings)),
        history=history,
        is_active=case.state in ACTIVE,
        rejections=REJECTIONS,
        settings=desk().settings,
        now=desk().now(),
        error=error,
    )


@pages.post("/count")
def count(case_id: int) -> Reply:
    """The platform's own count of a text, as the member types."""
    with desk().store.read() as db:
        route = route_for(db, desk(), view(db, case_id))
    text = field("text").replace("\r\n", "\n").strip()
    return jsonify(count=route.count(text) if len(text) <= DRAFT_CHARACTERS else len(text), limit=route.limit)


@dataclass(frozen=True)
class Swap:
    reason: str
    text: str
    """The whole draft with this reason."""


@pages.get("/reasons")
def reasons(case_id: int) -> Reply:
    """Other sentences of the article that could be the draft's reason."""
    from model import drafting

    with desk().store.read() as db:
        seen = view(db, case_id, State.REVIEW)
        route = route_for(db, desk(), seen)
    asked, draft = request_for(seen), _chosen(seen)
    post, text = asked.post or "", draft.text if draft else ""
    offered = drafting.reasons(post, asked.article)
    # A member's edit doesn't record its reason, so that is looked for in the text.
    candidates = [other.reason for other in seen.drafts] + offered
    old = max((reason for reason in candidates if reason and reason in text), key=len, default="")
    swaps, too_long = [], 0
    for new in (reason for reason in offered if reason != old):
        if old and route.fits(swapped := text.replace(old, new, 1)):
            swaps.append(Swap(new, swapped))
        elif rebuilt := drafting.with_reason(
            post, asked.article, new, fits=route.fits, asked=asked.asked, voice=voice(desk())
        ):
            swaps.append(Swap(new, rebuilt.text))
        else:
            too_long += 1
    return render_template("case/reasons.html", case=seen.case, swaps=swaps, too_long=too_long)
