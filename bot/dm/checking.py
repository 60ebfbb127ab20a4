"""The answer to `check CLAIM`."""

from dataclasses import asdict

from bot.desk import Desk
from bot.limits import CLAIM_CHARACTERS, checked
from bot.summary import assessment_lines, clip
from storage import articles

_SHOWN = 2


def what_is_known(desk: Desk, claim: str, length: int) -> str:
    """The nearest stored fact-checks and an assessment. The words are private, so only the store is searched."""
    from bot.evidence import assess_claim
    from bot.matching import match_post

    claim = checked(claim, "claim", CLAIM_CHARACTERS)
    offered = match_post(desk, claim).offered[:_SHOWN]
    with desk.store.read() as db:
        stored = articles.get_claims(db, [match.claim_id for match in offered])
    paragraphs = [
        f"A related fact-check: “{clip(rated.text or article.title, length)}”\n"
        f"{f'Rated {rated.rating}' if rated.rating else 'Not rated'}. {article.url}".strip()
        for article, rated in (stored[match.claim_id] for match in offered if match.claim_id in stored)
    ]
    result = assess_claim(desk, claim, public=False)
    if result.evidence:
        verdict = f"The desk's evidence says: {result.label} ({result.probability_true:.0%} likely true)."
    else:
        verdict = f"The desk has no {'other ' if paragraphs else ''}evidence on that."
    return "\n\n".join([*paragraphs, "\n".join([verdict, *assessment_lines(asdict(result), length, 3)])])
