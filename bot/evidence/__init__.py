"""Retrieve the evidence on a claim and assess it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from bot.articles.pacing import Pace
from bot.desk import Desk
from bot.evidence import searching, stored
from bot.evidence.independence import leans_on
from bot.sources.urls import canonical, is_url
from bot.workflow.view import fact_check
from model.credibility.records import Method, RatedClaim, SocialPost
from model.credibility.reliability import Reliability, site_of, with_parents
from model.credibility.terms import LEAST_OVERLAP, overlap
from model.records import Assessment, Evidence, FactCheck
from storage import articles, cases
from storage import evidence as kept
from storage.records import State

_MOST_PAGES = 24
_GDELT_PAUSE = 5


def assess_claim(
    desk: Desk,
    claim: str,
    *,
    article: FactCheck | None = None,
    public: bool = True,
    method: Method | None = None,
) -> Assessment:
    """Assess a claim from the store and the configured sources.

    `article` is the fact-check that rated it, which is no evidence for itself. Unless the words are
    `public`, they go to no outside source and are not stored.
    """
    evidence = stored.fact_checks(desk, claim, article) + stored.posts(desk, claim, article)
    failed: list[str] = []
    if desk.settings.evidence.sources:
        if public:
            searching.refresh(desk, claim)
        pages, failed = searching.found_earlier(desk, claim)
        evidence += _worth_reading(claim, pages, article, known=evidence)
    result = assess_evidence(desk, claim, evidence, rated_by=article if public else None, method=method)
    return replace(result, failed_sources=tuple(failed))


def _worth_reading(
    claim: str, pages: list[Evidence], article: FactCheck | None, *, known: list[Evidence]
) -> list[Evidence]:
    """The independent pages that share most words with the claim, fact-checks first."""
    # A page that was found with its rating isn't read again as a search result.
    taken = {canonical(item.url) for item in known if is_url(item.url)}
    chosen = []
    for page in sorted(
        pages, key=lambda page: (not isinstance(page, RatedClaim), -overlap(claim, page.text))
    ):
        if overlap(claim, page.text) < LEAST_OVERLAP or canonical(page.url) in taken:
            continue
        if not (article and leans_on(article, "" if isinstance(page, RatedClaim) else page.text, page.url)):
            taken.add(canonical(page.url))
            chosen.append(page)
    return chosen[:_MOST_PAGES]


def assess_evidence(
    desk: Desk,
    claim: str,
    evidence: Sequence[Evidence],
    *,
    rated_by: FactCheck | None = None,
    method: Method | None = None,
) -> Assessment:
    """Weigh evidence with what the desk knows of its sites. `rated_by`'s verdict adds to their records."""
    if not evidence:
        return Assessment()
    from model.credibility.assessment import weigh
    from model.credibility.weights import load

    settings, key = desk.settings.evidence, searching.key_of(claim)
    sites = {site_of(item.url) for item in evidence}
    with desk.store.read() as db:
        # The claim's own verdict is left out of the records, or the assessment would echo it.
        reliability = Reliability(
            ratings=kept.site_ratings(db, {name for site in sites for name in with_parents(site)}),
            records=kept.site_records(db, sites, apart_from=key),
        )
        recorded = kept.agreements(db, key)
    weights = load(desk.home / Path(settings.model).expanduser() if settings.model else None)
    result, witnesses = weigh(claim, evidence, method or settings.method, reliability, weights)
    if rated_by and rated_by.claim == claim:
        leans: dict[str, float] = {}
        for report in (witness.report for witness in witnesses):
            if (site := site_of(report.evidence.url)) and not isinstance(report.evidence, SocialPost):
                leans[site] = leans.get(site, 0) + report.support - report.refutation
        side = rated_by.verdict.side
        agreed = {site: (lean > 0) == (side == "true") for site, lean in leans.items() if side != "unsure"}
        if agreed != recorded:
            with desk.store.write() as db:
                kept.set_agreements(db, key, agreed)
    return result


def reassess(desk: Desk) -> int:
    """Search again for the claims of undecided cases whose evidence is stale, and give their number."""
    sources = desk.settings.evidence.sources
    if not sources:
        return 0
    with desk.store.read() as db:
        waiting = cases.in_states(db, [State.LINKED, State.REVIEW])
        linked = articles.get_claims(db, {case.claim_id for case in waiting if case.claim_id})
    pace, done = Pace(_GDELT_PAUSE if "gdelt" in sources else 0), 0
    for article in (fact_check(*pair) for pair in linked.values()):
        # Only the publisher's words are searched for, never the post's.
        claim = article.claim or article.title
        if claim and searching.due_sources(desk, claim):
            if not pace.wait(desk.settings.evidence.gdelt_url):
                break
            assess_claim(desk, claim, article=article)
            done += 1
    return done
