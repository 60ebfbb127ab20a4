"""Puts the findings on a draft together into its status."""

from collections.abc import Sequence

from model.errors import ModelError
from model.particulars import share, stems, words
from model.pretrained import ENTAILMENT, entail
from model.records import Assessment, Backing, Check, FactCheck, Finding, Voice
from model.text import URL, prose, sentences

_NO_EVIDENCE, _NO_VOICE = Assessment(), Voice()


def check_drafts(
    drafts: Sequence[str],
    article: FactCheck,
    *,
    post: str | None = None,
    asked: bool = False,
    assessment: Assessment = _NO_EVIDENCE,
    voice: Voice = _NO_VOICE,
) -> list[Check]:
    """One check for each draft, in order."""
    passages, checks = sentences(article.text) or [article.title], []
    for draft in drafts:
        findings, backing = [], []
        if article.url and URL.findall(draft) != [article.url]:
            findings.append(Finding(kind="link", status="review", message="Link the article, and only it."))
        for sentence in sentences(prose(draft)):
            if len(stems(sentence)) < 5:
                continue
            passage = max(passages, key=lambda text: share(stems(sentence), stems(text)))
            try:
                same = words(passage) == words(sentence)
                if same or entail([(passage, sentence)])[0, ENTAILMENT] > 0.9:
                    backing.append(Backing(sentence=sentence, passage=passage))
                    continue
                message = "No passage of the article backs this."
            except ModelError as error:
                message = str(error)
            findings.append(Finding(kind="unbacked", status="review", message=message, sentence=sentence))
        checks.append(
            Check(
                status="review" if findings else "supported",
                findings=tuple(findings),
                backing=tuple(backing),
                assessment=assessment,
            )
        )
    return checks
