"""Opening cases and linking claims to them."""

import hashlib
import itertools

from bot.desk import Desk
from bot.errors import EXPECTED, Conflict, UserError
from bot.limits import checked_post
from bot.workflow.changes import save_post
from bot.workflow.states import UNDECIDED, load, move
from bot.workflow.view import view
from model.text import URL, squeeze
from storage import articles, audit, cases, posts
from storage.records import Case, Post, State
from storage.store import Connection


def open_case(
    db: Connection,
    desk: Desk,
    subject: Post,
    target: Post,
    *,
    source: str,
    actor: str = "",
    platform: str = "",
    corrects_id: int | None = None,
) -> Case:
    """The target's one case, opened if it has none. `platform` is needed only for a pasted post."""
    answered = save_post(db, desk, target)
    if existing := cases.for_target(db, answered.id):
        return existing
    case = cases.add(
        db,
        desk.now(),
        source=source,
        platform=platform or target.platform,
        subject_id=answered.id if subject == target else save_post(db, desk, subject).id,
        target_id=answered.id,
        corrects_id=corrects_id,
    )
    audit.add(db, desk.now(), "open", actor=actor, case_id=case.id, detail=source, to_state=State.OPEN)
    return case


def add_post(desk: Desk, post: str, *, actor: str, platform: str = "x") -> Case:
    """Open a case for a post's URL, or for pasted text whose reply must fit `platform`."""
    text = checked_post(post)
    if URL.fullmatch(text):
        from bot.platforms.accounts import find_post

        found = find_post(desk, text)
        with desk.store.write() as db:
            return open_case(db, desk, found, found, source="member", actor=actor)
    digest = hashlib.sha256(f"{platform} {squeeze(text)}".encode(errors="replace")).hexdigest()[:24]
    with desk.store.write() as db:
        # A double click finds its case again, but the same words may come from a new person later.
        for copy in itertools.count(1):
            earlier = posts.find(db, "paste", f"{digest}-{copy}")
            case = cases.for_target(db, earlier.id) if earlier else None
            if case is None:
                break
            if case.state in UNDECIDED:
                return case
        pasted = Post(platform="paste", platform_id=f"{digest}-{copy}", text=text)
        return open_case(db, desk, pasted, pasted, source="member", actor=actor, platform=platform)


def add(
    desk: Desk, post: str, ref: str, *, actor: str, platform: str = "x", allow_files: bool = False
) -> Case:
    """Open a case and, if `ref` names an article, link it. A bad article doesn't lose the post."""
    case = add_post(desk, post, actor=actor, platform=platform)
    if not ref.strip():
        return case
    try:
        return link(desk, case.id, ref, actor=actor, allow_files=allow_files)
    except Conflict:
        raise
    except EXPECTED as error:
        raise UserError(f"{error} The post is kept as case {case.id}.") from error


def pick_claim(claims: list[str], number: int | None, post: str) -> int:
    """The index of the claim with that number or, without one, of the claim nearest the post."""
    if number is not None and not 1 <= number <= len(claims):
        raise UserError(f"The article has no claim #{number}: it rates {len(claims)}.")
    if number is not None or len(claims) == 1:
        return (number or 1) - 1
    from bot.matching import nearest_claim

    return nearest_claim(post, claims)


def link(
    desk: Desk, case_id: int, ref: str, *, actor: str, allow_files: bool = False, revision: int | None = None
) -> Case:
    """Link an article by its reference, fetching it if it is new."""
    from bot.articles import add_article
    from bot.sources.pages import split_ref

    with desk.store.read() as db:
        post = view(db, case_id, *UNDECIDED, revision=revision).post_text
    address, number = split_ref(ref)
    claims = add_article(desk, address, allow_files=allow_files).claims
    claim = claims[pick_claim([claim.text for claim in claims], number, post)]
    return link_claim(desk, case_id, claim.id, actor=actor, revision=revision)


def link_claim(desk: Desk, case_id: int, claim_id: int, *, actor: str, revision: int | None = None) -> Case:
    complete(desk, claim_id)
    with desk.store.write() as db:
        return attach(db, desk, load(db, case_id, *UNDECIDED, revision=revision), claim_id, actor=actor)


def complete(desk: Desk, claim_id: int) -> None:
    """Read the page of a claim's article if an archive or a feed gave no text, since reasons come from it."""
    from bot.articles import with_text

    with desk.store.read() as db:
        found = articles.get_claims(db, [claim_id])
    for article, _ in found.values():
        with_text(desk, article)


def attach(db: Connection, desk: Desk, case: Case, claim_id: int, *, actor: str = "") -> Case:
    """Link a stored claim. Drafts for any other claim go off offer."""
    if case.claim_id == claim_id:
        return case
    found = articles.get_claims(db, [claim_id])
    if not found:
        raise UserError("That article is no longer in the store.")
    values = {
        "claim_id": claim_id,
        "linked_by": actor,
        "round": case.round + 1,
        "warnings": [],
        "waiting": False,
    }
    return move(db, desk, case, State.LINKED, "link", actor=actor, detail=found[claim_id][0].url, **values)
