"""Puts the findings on a draft together into its status."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from model.audit.backing import back, is_sound_cut
from model.audit.entailment import BACKED, OPPOSED, odds
from model.audit.form import form_findings, with_schemes
from model.audit.myths import is_rated_claim, reports
from model.audit.passages import Source, as_source
from model.audit.statements import parse, publisher_of
from model.audit.verdicts import Stated, rating_line, take_verdicts, wrong_verdict
from model.drafting import source_of
from model.drafting.frames import frame_in
from model.errors import ModelError
from model.particulars import is_negated, share, stems
from model.records import Assessment, Backing, Check, FactCheck, Finding, Stance, Status, Verdict, Voice
from model.stance import mismatch, post_stance, raises_claim, statement
from model.text import HANDLE, URL, is_english, sentences

log = logging.getLogger(__name__)

LONGEST_DRAFT = 2000
"""Characters. No platform takes a reply this long, and each sentence costs a model call."""

_NO_EVIDENCE, _NO_VOICE = Assessment(), Voice()
_THANKS_ASKER = re.compile(r"\bthank(?:s| you) for (?:asking|(?:the|your) question)", re.I)
_TWO_SIDES = re.compile(
    r"\b(?:but|however|although|though|while|yet|whereas|despite|even so)\b|, not\b", re.I
)


@dataclass
class _Audit:
    findings: list[Finding] = field(default_factory=list)
    backing: list[Backing] = field(default_factory=list)
    facts: list[str] = field(default_factory=list)
    verdicts: list[Stated] = field(default_factory=list)
    names_claim: bool = False


def check_drafts(
    drafts: Sequence[str],
    article: FactCheck,
    *,
    post: str | None = None,
    asked: bool = False,
    assessment: Assessment = _NO_EVIDENCE,
    voice: Voice = _NO_VOICE,
) -> list[Check]:
    """One check for each draft, in order. `asked`: the drafts answer someone who asked about the post."""
    checks = []
    for draft in drafts:
        audit = _Audit()
        try:
            _audit(audit, _without_voice(draft, voice), article)
            audit.findings += _fit(audit, draft, post, article, asked) if post and post.strip() else []
        except Exception as error:  # Whatever stops the check, the approver must see that it didn't run.
            if not isinstance(error, ModelError):
                log.exception("The check on a draft failed.")
            message = f"The check couldn't run: {str(error) or type(error).__name__}"
            audit.findings.append(Finding(kind="unchecked", status="review", message=message))
        audit.findings += _against_evidence(assessment, article)
        findings = sorted(dict.fromkeys(audit.findings), key=lambda finding: finding.status != "contradicted")
        status: Status = findings[0].status if findings else "supported"
        backing = tuple(dict.fromkeys(audit.backing))
        checks.append(Check(status=status, findings=tuple(findings), backing=backing, assessment=assessment))
    return checks


def _without_voice(draft: str, voice: Voice) -> str:
    for line in (voice.opener, voice.sign_off, voice.disclosure):
        if line.strip():
            draft = re.sub(rf"(?<!\S){re.escape(line.strip())}(?!\S)", "\n", draft, count=1)
    return draft


def _audit(audit: _Audit, draft: str, article: FactCheck) -> None:
    if len(draft) > LONGEST_DRAFT:
        raise ModelError(f"the draft is longer than {LONGEST_DRAFT:,} characters.")
    draft = with_schemes(draft)
    audit.findings += form_findings(draft, article)
    if not is_english(draft):
        return
    if not is_english(f"{article.claim} {article.text}"):
        raise ModelError("the article isn't in English.")
    source = as_source(article)
    text = HANDLE.sub("", URL.sub("\n", draft))
    if frame := frame_in(draft, article):
        audit.names_claim = share(stems(statement(article) or article.title), stems(frame.text)) >= 0.5
        text = re.sub(rf"{re.escape(frame.text)}[.:]?", "\n", text, count=1)
        audit.backing.append(Backing(sentence=frame.text, passage=rating_line(article), is_rating=True))
        if article.verdict is not Verdict.UNRATED:
            audit.verdicts.append(Stated(article.rating, (article.verdict,)))
    waiting = _sentences(text)
    while waiting:
        taken = next((count for count in (2, 1) if _own_reason(audit, " ".join(waiting[:count]), source)), 0)
        if not taken:
            _sentence(audit, waiting[0], source)
        del waiting[: taken or 1]
    audit.findings += _balance(audit, draft, article)


def _sentences(text: str) -> list[str]:
    """The sentences, with a quotation kept whole however many it holds."""
    found: list[str] = []
    for sentence in sentences(text):
        last = found[-1] if found else ""
        unclosed = last.count("“") > last.count("”") or last.count('"') % 2
        if unclosed or (last.endswith(('"', "”")) and re.search(r"\brate[sd] ", last) and len(sentence) < 30):
            found[-1] += f" {sentence}"
        else:
            found.append(sentence)
    return found


def _sentence(audit: _Audit, sentence: str, source: Source) -> None:
    article = source.article
    said = parse(sentence, article)
    audit.names_claim |= bool(said.rated)
    if said.rated and not is_rated_claim(said.rated, source):
        # The sentence may be the article's own word on some other claim.
        result = back(sentence, sentence, source)
        rates = any(stated.as_rating or stated.fits == (article.verdict,) for stated in said.verdicts)
        close = (
            isinstance(result, Backing) and not rates and share(stems(sentence), stems(result.passage)) >= 0.8
        )
        if (
            isinstance(result, Backing)
            and close
            and stems(result.passage) & stems(said.verdicts[0].words if said.verdicts else sentence)
        ):
            audit.backing.append(result)
            return
        message = "This isn't the claim that the article rated."
        passage = article.claim or article.title
        audit.findings.append(
            Finding(kind="claim", status="review", message=message, sentence=sentence, passage=passage)
        )
    for name in said.other_publishers:
        own = publisher_of(article)
        message = f"The draft credits {name}, but the article " + (
            f"is by {own}." if own else "names no publisher."
        )
        audit.findings.append(
            Finding(
                kind="publisher",
                status="contradicted" if article.publisher else "review",
                message=message,
                sentence=sentence,
            )
        )
    for stated in said.verdicts:
        audit.verdicts.append(stated)
        if wrong := _wrong_verdict(stated, sentence, source):
            audit.findings.append(wrong)
        elif not said.facts:
            audit.backing.append(Backing(sentence=sentence, passage=rating_line(article), is_rating=True))
    for fact in said.facts:
        audit.facts.append(fact)
        result = back(fact, sentence, source)
        if isinstance(result, Backing):
            audit.backing.append(result)
        else:
            audit.findings.append(result)


def _balance(audit: _Audit, draft: str, article: FactCheck) -> Iterator[Finding]:
    """Findings on a draft whose sentences may each be right, but which misleads as a whole."""
    claim = statement(article)

    def echoes(fact: str) -> bool:
        return share(stems(claim), stems(fact)) >= 0.5 and is_negated(fact) == is_negated(claim)

    if not audit.facts:
        return
    relays = all(reports(fact) and echoes(fact) for fact in audit.facts)
    if article.verdict.side == "false" and relays and not audit.verdicts:
        yield Finding(
            kind="myth", status="review", message="The draft repeats the claim and doesn't correct it."
        )
    two_sides = _TWO_SIDES.search(draft) or len({is_negated(fact) for fact in audit.facts}) == 2
    # A mixed rating tells the reader that there is another side, but not beside the claim's own half alone.
    lopsided = not audit.verdicts or (all(map(echoes, audit.facts)) and not relays)
    if article.verdict is Verdict.UNRATED and _TWO_SIDES.search(article.rating):
        # A prose conclusion with a "but" is mixed too, and what comes before the "but" is its concession.
        granted, rest = (stems(part) for part in _TWO_SIDES.split(article.rating, maxsplit=1))
        said = stems(" ".join(audit.facts))
        lopsided = not audit.verdicts and share(said, granted) >= 0.5 and not said & (rest - granted)
    elif article.verdict is not Verdict.MIXED:
        return
    if lopsided and not two_sides:
        message = "The verdict is mixed, and the draft gives only one side. Say what is true and what isn't."
        yield Finding(kind="one-sided", status="review", message=message)


def _fit(audit: _Audit, draft: str, post: str, article: FactCheck, asked: bool) -> Iterator[Finding]:
    def review(message: str) -> Finding:
        return Finding(kind="post", status="review", message=message, passage=article.claim or article.title)

    if not is_english(post):
        yield review("The post isn't in English, so whether the draft fits it can't be checked.")
    elif problem := mismatch(post, article):
        yield review(problem)
    elif (stance := post_stance(post, article)) is Stance.DENIES:
        yield review("The post denies the claim. Make sure that the reply doesn't read as if it had made it.")
    elif stance is Stance.JOKES and not asked:
        yield review("The post seems to be a joke.")
    elif (
        _THANKS_ASKER.search(draft)
        and not asked
        and stance is not Stance.ASKS
        and "?" not in URL.sub("", post)
    ):
        yield review("The draft thanks someone for asking, and the post asks nothing.")
    elif audit.verdicts and not (audit.facts or audit.names_claim or raises_claim(post, article)):
        yield review("The draft gives only a verdict, and the post may not make this claim. Name the claim.")


def _against_evidence(assessment: Assessment, article: FactCheck) -> Iterator[Finding]:
    side = article.verdict.side
    if "unsure" in (side, assessment.label) or side == assessment.label:
        return
    wanted = "supports" if assessment.label == "true" else "refutes"
    best = next((snippet for snippet in assessment.evidence if snippet.stance == wanted), None)
    yield Finding(
        kind="assessment",
        status="review",
        message=f"Other evidence says that the claim is {assessment.label}, against the article's verdict.",
        passage=f"{best.text} ({best.source})" if best else "",
    )


def _wrong_verdict(stated: Stated, sentence: str, source: Source) -> Finding | None:
    """Where an article has no rating, a verdict is fair if the article's prose gives it too."""
    article = source.article
    if article.verdict is Verdict.UNRATED:
        findings = [passage.text for passage in source.passages if not passage.myth]
        bare = {each.fits[0] for text in findings for each in parse(text, article).verdicts}
        anywhere = {each.fits[0] for text in findings for each in take_verdicts(text, article)[0]}
        opening = take_verdicts(" ".join(article.rating.split()[:1]), replace(article, rating=""))[0]
        bare |= {each.fits[0] for each in opening}
        graded = {Verdict.MIXED, Verdict.MOSTLY_FALSE}
        if bare == {stated.fits[0]} or stated.fits[0] in anywhere & {*graded, Verdict.MOSTLY_TRUE}:
            return None
        if stated.fits[0] in graded and (anywhere & graded or _TWO_SIDES.search(article.rating)):
            return None
        if len(article.rating.split()) > 4 and not _TWO_SIDES.search(article.rating):
            found = odds(article.rating, statement(article))
            side = "false" if found.contradicted >= OPPOSED else "true" if found.entailed >= BACKED else ""
            if stated.fits[0].side == side and not stated.as_rating:
                return None
    return wrong_verdict(stated, sentence, article)


def _own_reason(audit: _Audit, text: str, source: Source) -> bool:
    """Backs a reason that our generator cut from the article, which needs no entailment model."""
    cut_from = [sentence.text for sentence in source_of(text, source.article)]
    if not cut_from or not is_sound_cut(text, cut_from, source):
        return False
    audit.facts += sentences(text)
    audit.backing.append(Backing(sentence=text, passage=" ".join(cut_from)))
    return True
