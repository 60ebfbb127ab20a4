"""A case in plain words, for the command line and for DMs."""

from collections.abc import Mapping, Sequence
from typing import Any

from bot.desk import Desk
from bot.posting.guard import approval_warnings
from bot.posting.route import route_for
from bot.workflow.states import DESCRIPTION
from bot.workflow.view import View
from model.text import squeeze
from storage.records import Draft, State, StoredPost
from storage.store import Connection


def clip(text: str, length: int) -> str:
    """Others' text on one line, so that it can't pass for a line of ours."""
    text = squeeze(text)
    return text if len(text) <= length else text[: length - 1].rsplit(" ", 1)[0] + "…"


def one_line(seen: View) -> str:
    return f"{seen.case.id} ({seen.case.state}): “{clip(seen.post_text, 60)}”"


def status_line(check: Mapping[str, Any]) -> str:
    label = check["assessment"]["label"]
    if check["status"] != "supported":
        return str(check["status"])
    if label == "unsure":
        return "supported: matches the article; no independent evidence"
    return f"supported: matches the article; other evidence says the claim is {label}"


def check_lines(check: Mapping[str, Any], length: int) -> list[str]:
    """What is wrong with a draft, and the passages that back it."""
    lines = []
    for finding in check["findings"]:
        passage = f" Article: “{clip(finding['passage'], length)}”" if finding["passage"] else ""
        lines.append(f"! {finding['message']}{passage}")
    for backing in (item for item in check["backing"] if not item.get("is_rating")):
        same = backing["sentence"] == backing["passage"]
        lines.append(
            "Word for word from the article." if same else f"Backed by: “{clip(backing['passage'], length)}”"
        )
    return list(dict.fromkeys(lines))


def assessment_lines(assessment: Mapping[str, Any], length: int, count: int = 2) -> list[str]:
    snippets = [
        f"{'For' if snippet['stance'] == 'supports' else 'Against'} the claim ({snippet['source'] or 'no source'}): "
        f"“{clip(snippet['text'], length)}”"
        for snippet in assessment["evidence"][:count]
    ]
    return snippets + [f"! No answer from {source}" for source in assessment["failed_sources"]]


def _post(label: str, post: StoredPost, length: int) -> str:
    author = f" by @{post.author_handle}" if post.author_handle else ""
    audience = "" if post.visibility == "public" else f" ({post.visibility})"
    words = clip(f"{post.text} {post.context}", length)
    return f"{label}{author}{audience}: {'erased.' if post.erased_at else f'“{words}”'} {post.url}".strip()


def describe(
    db: Connection, desk: Desk, seen: View, *, length: int, prefix: str = "", first_only: bool = False
) -> list[str]:
    """Paragraphs that show enough to decide a case. `prefix` goes before the commands that they suggest.

    `first_only` is for a member who has just read the other drafts.
    """
    case, article, claim = seen.case, seen.article, seen.claim
    head = [f"Case {case.id} is {DESCRIPTION[case.state]}.", _post("Post", seen.subject, length)]
    if seen.target.id != seen.subject.id:
        head.append(_post("Asked" if seen.asked else "Corrects our reply", seen.target, length // 2))
    paragraphs = ["\n".join(head)]
    if article and claim:
        source = ", ".join(str(part) for part in (article.publisher, article.published) if part)
        rated = f"Rated {claim.rating}" if claim.rating else "Not rated"
        matched = "" if case.linked_by else " Matched automatically."
        paragraphs.append(
            f"Claim: “{clip(claim.text or article.title, length)}”\n"
            f"{rated}{f' ({source})' if source else ''}.{matched} {article.url}".strip()
        )
    warnings = [case.problem] if case.problem else []
    if case.state == State.REVIEW:
        warnings += [*case.warnings, *approval_warnings(db, desk, seen)]
    paragraphs.append("\n".join(f"! {warning}" for warning in warnings))
    steps = next_step(db, desk, seen, prefix=prefix)
    if case.state == State.REVIEW:
        paragraphs += _drafts(seen.drafts[:1] if first_only else seen.drafts, length)
        if first_only and (others := ", ".join(str(draft.number) for draft in seen.drafts[1:])):
            paragraphs.append(f"Still on offer: {others}.")
        # One paragraph, so that a long DM isn't split between where the reply goes and how to approve it.
        steps = ["\n".join([_destination(db, desk, seen, length), *steps])]
    paragraphs += steps
    return [paragraph for paragraph in paragraphs if paragraph]


def _drafts(drafts: Sequence[Draft], length: int) -> list[str]:
    paragraphs = []
    for draft in drafts:
        origin = (
            f" by {draft.author}"
            if draft.author
            else {"desk": ", sent before", "llm": ", by the LLM"}.get(draft.origin, "")
        )
        heading = f"Draft {draft.number}{origin}{', bare' if draft.bare else ''} ({status_line(draft.check)})"
        paragraphs.append("\n".join([heading, draft.text, *check_lines(draft.check, length)]))
    if drafts:
        paragraphs.append("\n".join(assessment_lines(drafts[0].check["assessment"], length)))
    return paragraphs


def _destination(db: Connection, desk: Desk, seen: View, length: int) -> str:
    route = route_for(db, desk, seen)
    where = (
        f"Reply to @{seen.target.author_handle}, {route.visibility}. " if seen.target.author_handle else ""
    )
    warning = f"Content warning: “{clip(route.content_warning, length)}”. " if route.content_warning else ""
    return f"{where}{warning}{route.reason}"


def next_step(db: Connection, desk: Desk, seen: View, *, prefix: str = "") -> list[str]:
    """What a member can do now."""
    case, reply = seen.case, seen.reply
    if case.state == State.OPEN:
        likely = [f"Perhaps: {match['url']}" for match in case.matches]
        return ["\n".join([*likely, f"Next: {prefix}link {case.id} ARTICLE_URL"])]
    if case.state == State.REVIEW:
        first = f"{case.endorsed_by} approved draft {case.endorsed_draft}, and a second member must too. "
        number = case.endorsed_draft or next((draft.number for draft in seen.drafts), None)
        approve = f"{prefix}approve {case.id} {number}, or " if number else prefix
        return [f"{first if case.endorsed_by else ''}Next: {approve}edit {case.id} TEXT, or reject {case.id}"]
    if case.state in (State.REJECTED, State.EXPIRED):
        return [] if seen.is_erased else [f"To bring it back: {prefix}reopen {case.id}"]
    if reply is None:
        return []
    if case.state == State.APPROVED:
        wait = max(0, round((reply.send_after - desk.now()).total_seconds()))
        when = f"in {wait} s" if wait else "at the next round"
        return [reply.text, f"It goes out {when}, {reply.visibility}. To stop it: {prefix}undo {case.id}"]
    if case.state in (State.HAND_POST, State.FAILED):
        link = route_for(db, desk, seen).hand_link(reply.text)
        how = (
            f"Post it yourself ({reply.visibility}): {link}"
            if link
            else "Copy this text and post it yourself."
        )
        return [reply.text, f"{how}\nThen: {prefix}posted {case.id} REPLY_URL, or undo {case.id}"]
    if case.state == State.UNKNOWN:
        return [reply.text, f"If you can see it: {prefix}posted {case.id} REPLY_URL. If not: undo {case.id}"]
    if case.state == State.RETRACTED:  # Its link is dead, unless a member still has to delete it.
        return [f"It said: “{reply.text}”", reply.posted_url if case.problem else ""]
    return [reply.text, reply.posted_url]
