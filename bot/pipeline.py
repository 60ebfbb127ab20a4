"""From a post and an article to checked drafts. Nothing here knows of cases."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from bot.desk import Desk
from bot.errors import EXPECTED
from bot.platforms.notes import add_note
from model.records import Assessment, Check, Draft, FactCheck, Voice

log = logging.getLogger(__name__)

DRAFTS = 3
_RANK = {"supported": 0, "review": 1, "contradicted": 2}


@dataclass(frozen=True, kw_only=True)
class Request:
    """What a reply must answer."""

    post: str | None
    article: FactCheck
    asked: bool = False
    public: bool = False
    """Whether the post's words may be sent to an outside service."""


@dataclass(frozen=True)
class Checked:
    draft: Draft
    check: Check


def voice(desk: Desk) -> Voice:
    wording = desk.settings.voice
    return Voice(opener=wording.opener, sign_off=wording.sign_off, disclosure=wording.disclosure)


def assess(desk: Desk, article: FactCheck) -> Assessment:
    """Assess the article's claim. These are the publisher's words, so they may be searched for."""
    from bot.evidence import assess_claim

    # A title often says the opposite of the claim, so it can't stand in for a missing one.
    return assess_claim(desk, article.claim, article=article) if article.claim else Assessment()


def check(desk: Desk, request: Request, texts: Sequence[str]) -> list[Check]:
    from model.audit import check_drafts

    try:
        assessment = assess(desk, request.article)
    except EXPECTED as error:
        assessment = Assessment(failed_sources=(str(error),))
    return check_drafts(
        texts,
        request.article,
        post=request.post,
        asked=request.asked,
        assessment=assessment,
        voice=voice(desk),
    )


def _llm_drafts(desk: Desk, request: Request, fits: Callable[[str], bool]) -> list[Draft]:
    from bot.llm import llm_drafts

    try:
        return llm_drafts(
            desk.settings.llm,
            request.post or "",
            request.article,
            public=request.public,
            fits=fits,
            asked=request.asked,
            voice=voice(desk),
        )
    except EXPECTED as error:
        log.warning("%s", error)
        with desk.store.write() as db:
            add_note(db, desk, str(error), lasts=timedelta(hours=1))
        return []


def _rank(result: Checked) -> int:
    """A member has vouched for the facts of an earlier reply, so it leads unless it doesn't suit this post."""
    vouched = result.draft.origin == "desk" and all(
        finding.kind == "unbacked" for finding in result.check.findings
    )
    return 0 if vouched else _RANK[result.check.status]


def draft(
    desk: Desk, request: Request, fits: Callable[[str], bool], *, earlier: str | None = None
) -> list[Checked]:
    """Checked drafts, best first. `earlier` is the desk's last public reply for this claim."""
    from model.drafting import write_drafts

    post = request.post or ""
    drafts = write_drafts(
        post, request.article, fits=fits, asked=request.asked, voice=voice(desk), count=DRAFTS
    )
    drafts += _llm_drafts(desk, request, fits)
    if earlier and fits(earlier):
        drafts = [Draft(text=earlier, origin="desk"), *(item for item in drafts if item.text != earlier)]
    results = map(Checked, drafts, check(desk, request, [item.text for item in drafts]))
    ranked = sorted(results, key=_rank)
    # Contradicted drafts are shown only when there is nothing else, so that their findings explain why.
    return [result for result in ranked if result.check.status != "contradicted"] or ranked
