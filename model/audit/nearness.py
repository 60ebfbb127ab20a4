"""Holds back statements that are too close to the myth for any passage to clear them.

The entailment model's mistakes on these come with odds of 0.98 and more, so no threshold catches them.
These tests go by words alone.
"""

import re

from model.audit.hearsay import asserted, repeated
from model.audit.myths import is_about_origin, is_upheld, reports
from model.audit.passages import ATTRIBUTES, Source
from model.particulars import denied, is_negated, proper_names, share, stems
from model.reading import REFUTATION
from model.records import Finding
from model.stance import statement

_CONTRASTS = re.compile(r"\b(?:but|although|though|while|whereas|only|rather than|instead)\b", re.I)
_CITES = re.compile(r"\b(?:claim\w*|citing|cite[sd]|argue[sd]?|believe[sd]?|doubts?|thinks?)\b")
_INTENDS = re.compile(
    r"\b(?:would like|want(?:s|ed)?|ask(?:s|ed)|plan(?:s|ned)?|propos\w+|hop(?:es?|ed)|offer(?:s|ed)|sought"
    r"|promis\w+|pledg\w+|threaten\w+|tried|intend\w+|request\w+) (?:to|for)\b"
)
_UNREAL = re.compile(r"\b(?:to|would|will|could|may|might|ask\w*|request\w*|promis\w+|propos\w+|plan\w*)\b")


def too_near(fact: str, sentence: str, source: Source) -> Finding | None:
    """A finding on a bare statement that is nearly the claim, someone's opinion or what the article denies."""
    if _is_framed(fact) and not _speaks_in_myth(fact, source):
        return None
    for test, kind, message in (
        (_near_claim, "myth", "This is close to the claim itself. Make sure that it doesn't repeat it."),
        (_near_hearsay, "myth", "The article has these words only as someone's claim or opinion."),
        (_near_denial, "negation", "The article has nearly these words with a negation."),
        (_near_intention, "qualifier", "The article has this only as something asked for or planned."),
    ):
        if passage := test(fact, source):
            return Finding(kind=kind, status="review", message=message, sentence=sentence, passage=passage)
    return None


def _is_framed(fact: str) -> bool:
    """Whether a statement attributes or refutes what it says."""
    cued = any(pattern.search(fact) for pattern in (ATTRIBUTES, _CITES, REFUTATION))
    return cued or reports(fact) or is_about_origin(fact) or bool(repeated(fact))


def _speaks_in_myth(fact: str, source: Source) -> bool:
    """Whether a statement has the subject of a false claim say something, which may itself be the myth."""
    cue, claim = ATTRIBUTES.search(fact), statement(source.article)
    if not cue or source.article.verdict.side != "false" or not ATTRIBUTES.search(claim):
        return False
    if is_negated(fact) or REFUTATION.search(fact) or _CITES.search(fact):
        return False
    speaker = stems(fact[: cue.start()])
    return bool(speaker) and speaker <= stems(claim)


def _near_claim(fact: str, source: Source) -> str:
    article, said = source.article, stems(fact)
    claim = statement(article)
    if is_upheld(article) or len(said) < 3:
        return ""
    if _CONTRASTS.search(fact) and not _CONTRASTS.search(claim):
        return ""
    if is_negated(fact) != bool(denied(claim) & said):
        return ""
    borrowed, covered = share(said, stems(f"{claim} {article.title}")), share(stems(claim), said)
    return claim if (borrowed >= 0.6 and covered >= 0.5) or share(said, stems(claim)) >= 0.75 else ""


def _near_hearsay(fact: str, source: Source) -> str:
    """A passage whose reported part has more of the fact's words than any in the article's own voice."""
    article = source.article
    said = stems(fact) - stems(" ".join(proper_names(fact)))
    if is_negated(fact) or _CONTRASTS.search(fact) or len(said) < 3:
        return ""
    if is_upheld(article) and article.claim and share(said, stems(statement(article))) >= 0.5:
        return ""
    own = [share(said, stems(asserted(p.premise))) for p in source.closest(fact, with_myth=False)]
    for passage in source.closest(fact, with_myth=True)[:4]:
        for span in [passage.text] if passage.myth else repeated(passage.text):
            overlap = share(said, stems(span))
            if overlap >= 0.7 and overlap > max(own, default=0.0) + 0.15:
                return passage.text
    return ""


def _near_intention(fact: str, source: Source) -> str:
    """A passage in which the fact is only wished for, where none has it as done."""
    said = stems(fact)
    if is_negated(fact) or len(said) < 3 or _UNREAL.search(" ".join(fact.split()[:5])):
        return ""
    closest = source.closest(fact, with_myth=False)[:4]
    best = max(closest, key=lambda passage: share(said, stems(passage.text)), default=None)
    if not best or _INTENDS.search(fact) or not (cue := _INTENDS.search(best.text)):
        return ""
    wished, done = stems(best.text[cue.end() :]), stems(best.text[: cue.start()])
    return best.text if share(said, wished - done) >= 0.5 else ""


def _near_denial(fact: str, source: Source) -> str:
    said = stems(fact)
    if is_negated(fact) or _CONTRASTS.search(fact) or len(said) < 4:
        return ""
    closest = source.closest(fact, with_myth=False)[:4]
    if any(share(said, stems(p.premise) - denied(p.premise)) >= 0.7 for p in closest):
        return ""
    return next((p.text for p in closest if share(said, denied(p.premise)) >= 0.5), "")
