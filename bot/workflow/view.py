"""A case with everything that belongs to it, as each interface shows it."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.workflow.states import load
from model.records import FactCheck, Verdict
from storage import articles, drafts, posts, replies
from storage.articles import Article, Claim
from storage.records import Case, Draft, Reply, State, StoredPost
from storage.store import Connection


def fact_check(article: Article, claim: Claim) -> FactCheck:
    """A stored claim as the models take it."""
    return FactCheck(
        url=article.url,
        title=article.title,
        claim=claim.text,
        rating=claim.rating,
        verdict=Verdict(claim.verdict),
        publisher=article.publisher,
        published=article.published,
        text=article.text,
    )


@dataclass(frozen=True, kw_only=True)
class View:
    case: Case
    subject: StoredPost
    target: StoredPost
    article: Article | None
    claim: Claim | None
    drafts: list[Draft]
    """Those on offer, best first. There are none while new ones are awaited."""
    reply: Reply | None

    @property
    def fact_check(self) -> FactCheck | None:
        return fact_check(self.article, self.claim) if self.article and self.claim else None

    @property
    def is_erased(self) -> bool:
        """Whether a post that the reply needs is gone. A correction needs only our own reply."""
        return bool(self.target.erased_at or (self.subject.erased_at and self.case.corrects_id is None))

    @property
    def asked(self) -> bool:
        """Whether the reply speaks to someone who asked about another person's post."""
        return self.subject.id != self.target.id and self.case.corrects_id is None

    @property
    def post_text(self) -> str:
        """The words that hold the claim, with those that came with them."""
        return "\n".join(filter(None, (self.subject.text, self.subject.context)))

    @property
    def is_public(self) -> bool:
        return self.subject.is_public and self.target.is_public


def views(db: Connection, found: Sequence[Case]) -> list[View]:
    ids = [case.id for case in found]
    stored = posts.get_many(db, {key for case in found for key in (case.subject_id, case.target_id)})
    claims = articles.get_claims(db, {case.claim_id for case in found if case.claim_id})
    offered = drafts.current(db, ids)
    return [
        View(
            case=case,
            subject=stored[case.subject_id],
            target=stored[case.target_id],
            article=claims[case.claim_id][0] if case.claim_id else None,
            claim=claims[case.claim_id][1] if case.claim_id else None,
            drafts=[] if case.state in (State.OPEN, State.LINKED) else offered[case.id],
            reply=None
            if case.state in (State.OPEN, State.LINKED, State.REVIEW)
            else replies.get(db, case.id),
        )
        for case in found
    ]


def view(db: Connection, case_id: int, *allowed: State, revision: int | None = None) -> View:
    return views(db, [load(db, case_id, *allowed, revision=revision)])[0]
