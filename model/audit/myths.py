"""Findings on statements that repeat the myth, and the ways in which a draft may rightly speak of it."""

import re

from model.audit.details import differences, not_in_article
from model.audit.entailment import BACKED, odds
from model.audit.hearsay import asserted, echoes, repeated
from model.audit.passages import ATTRIBUTES, Passage, Source, in_order
from model.audit.statements import CLAIM
from model.audit.verdicts import rating_line
from model.particulars import NEGATION, fold, has_name, is_negated, proper_names, share, stems, words
from model.records import FactCheck, Finding, Verdict
from model.stance import statement

_REPORTS = re.compile(
    r"^(?!as\b)(?P<who>(?:[\w.'-]+ ){1,7}?)(?:said|says?|claim(?:s|ed)?|wrote|tweeted|alleg(?:es?|ed)|argued"
    r"|asserted|suggest(?:s|ed)?)\b",
    re.IGNORECASE,
)
_ABOUT_RUMOUR = re.compile(
    rf"\b(?:{CLAIM}|hoax|myth|quote|caption|headline|users?|alleged\w*|purported\w*|supposed\w*)\b"
)
_TRAVELS = re.compile(
    r"\b(?:beg[aiu]n|start|originat|c[ao]mes? from|stem|spread|circulat|push|shar|post(?:ed)|appear|trace"
    r"|date[sd]"
    r"|link|creat|viral|view|promot|around|publish|attribut|surfac|cite)"
)
_AGREES = re.compile(
    r"(?:(?:This|That|It)(?: is|['’]s) )?(?:(?:about|broadly|roughly) )?(?:correct|right|true|accurate|yes)\b",
    re.I,
)
_PRONOUN = re.compile(r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur|[Hh]e|[Ss]he|[Tt]hey)\b")
JOINTS = re.compile(r";\s+|:\s+|\s-+\s|,? (?:but|although|though|whereas) |, (?:and|while|yet|so) ")


def reports(fact: str) -> bool:
    """Whether a statement only says that someone made a claim."""
    said = _REPORTS.match(fact)
    return bool(
        said
        and not re.search(r";|, (?:and|but) ", fact)
        and (proper_names(said["who"]) or _ABOUT_RUMOUR.search(said["who"].lower()))
    )


def is_about_origin(fact: str) -> bool:
    """Whether a statement tells how the rumour travelled, as in "The story began on YouTube"."""
    opening = " ".join(words(fact)[:9])
    about = _ABOUT_RUMOUR.search(" ".join(words(fact)[:4])) and _TRAVELS.search(opening)
    return bool(about) and not JOINTS.search(fact)


def is_upheld(article: FactCheck) -> bool:
    """Whether the article finds its claim true, by its rating or by the opening of a prose conclusion."""
    agrees = article.verdict is Verdict.UNRATED and _AGREES.match(article.rating)
    return article.verdict.side == "true" or bool(agrees)


def restated_myth(fact: str, sentence: str, source: Source) -> Finding | None:
    article = source.article
    claim = statement(article)
    if is_upheld(article) or (reports(fact) and not reports(claim)):
        return None
    if share(stems(claim), stems(fact)) < 0.4 or is_negated(fact) != is_negated(claim):
        return None
    if _ABOUT_RUMOUR.search(fold(fact)) and not _ABOUT_RUMOUR.search(fold(claim)):
        return None
    if odds(fact, claim).entailed < BACKED:
        return None
    return myth_finding(fact, sentence, claim, source)


def myth_finding(fact: str, sentence: str, passage: str, source: Source) -> Finding:
    claim = statement(source.article)
    rated = share(stems(claim), stems(fact)) >= 0.4 and is_negated(claim) == is_negated(fact)
    return Finding(
        kind="myth",
        status="contradicted" if rated and source.article.verdict.side == "false" else "review",
        message="This states as fact what the article only reports as someone's claim.",
        sentence=sentence,
        passage=passage,
    )


def only_hearsay(fact: str, chosen: list[Passage], source: Source) -> str:
    """A passage that has the fact only as somebody's claim, unless the chosen ones back it without such parts."""
    claim = stems(statement(source.article))
    if (
        source.article.verdict.side == "true"
        and share(stems(fact), claim | stems(source.article.title)) >= 0.4
    ):
        return ""
    if ATTRIBUTES.search(fact) and share(claim, stems(fact)) < 0.4:
        return ""
    stated = fact if fact.endswith("?") else asserted(fact)
    if repeated(fact) and len(stems(stated)) < 3:
        return ""
    # A fact that is close to the myth's very words needs as close a passage in the article's own voice.
    own = " ".join(asserted(passage.premise) for passage in in_order(chosen))
    closest = max(share(stems(fact), stems(asserted(passage.premise))) for passage in chosen)
    for passage in source.closest(fact, with_myth=True)[:4]:
        copied = passage.myth and len(stems(stated)) > 3 and echoes(stated, passage.text, 0.85)
        if copied and closest < 0.7 and share(claim, stems(fact)) >= 0.3:
            return passage.text
    for passage in chosen:
        parts = repeated(passage.premise)
        borrowed = stems(stated) & stems(" ".join(parts)) - stems(own)
        if borrowed and any(echoes(stated, part, 0.5) for part in parts):
            return passage.text if odds(own, fact).entailed < BACKED else ""
    return ""


def _misreports(fact: str, passage: Passage) -> bool:
    """Whether "Reyes said X" rests on a passage in which it is only claimed that Reyes said it."""
    said = _REPORTS.match(fact)
    if not said or _ABOUT_RUMOUR.search(said["who"].lower()) or is_negated(said["who"]):
        return False
    speaker = stems(" ".join(proper_names(said["who"])))
    return bool(speaker & stems(passage.premise)) and not speaker & stems(asserted(passage.premise))


def denial_of_claim(fact: str, source: Source) -> str:
    """The rating, where the fact is the plain denial of a claim that the article rates false."""
    article = source.article
    if article.verdict is not Verdict.FALSE or len(NEGATION.findall(fold(fact))) != 1:
        return ""
    claim = statement(article)
    if is_negated(claim) or JOINTS.search(fact):
        return ""
    affirmed = re.sub(
        r"\b(?:(?:did|does|do) not|not|never) |(?<=there is )no |(?<=there was )no ", "", fold(fact)
    )
    points_back = words(fact)[-1] in ("this", "that", "these", "it", "them")
    if (share(stems(claim), stems(fact)) < 0.3 and not points_back) or is_negated(affirmed):
        return ""
    if odds(claim, affirmed).entailed < BACKED:
        return ""
    # A false claim has true parts too, which the article states in its own voice.
    own = [
        p.premise
        for p in source.closest(fact, with_myth=False)
        if not repeated(p.premise) and not is_negated(p.premise)
    ]
    if own and share(stems(fact), stems(own[0])) >= 0.7 and odds(own[0], affirmed).entailed >= BACKED:
        return ""
    return rating_line(article)


def is_rated_claim(given: str, source: Source) -> bool:
    """Whether a draft's wording of the claim is the claim that the article rated."""
    article, said = source.article, " ".join(words(given))
    claim = statement(article)
    for text in (claim, article.claim, article.title):
        whole = " ".join(words(text))
        if said in whole and len(said) >= 0.6 * len(whole) and is_negated(given) == is_negated(text):
            return True
    named, claimed = (stems(" ".join(proper_names(text))) for text in (given, f"{claim}. {article.claim}"))
    if any(not_in_article(given, source.text)) or (claim and is_negated(given) != is_negated(claim)):
        return False
    if claim and not (stems(given) - named) & stems(f"{claim} {article.title}"):
        return False
    if named and claimed and not any(has_name(name, claim) for name in named) and not _PRONOUN.search(claim):
        return False
    wordings = [claim] if share(stems(given), stems(claim)) >= 0.3 else []
    # The claim field is often a bare quotation. The article's report of it names the people.
    for passage in source.closest(given, with_myth=True)[:3]:
        reported = passage.myth or repeated(passage.text)
        if reported and (
            (passage.position < 6 and not article.claim) or share(stems(claim), stems(passage.text)) >= 0.5
        ):
            wordings.append(
                " ".join(repeated(passage.text)).strip()
                if not article.claim and repeated(passage.text)
                else passage.text
            )
    return any(
        odds(text, given).entailed >= BACKED and not any(differences(given, [text]))
        for text in list(dict.fromkeys(wordings))[:2]
    )


def misreported(fact: str, chosen: list[Passage], source: Source) -> str:
    """The passage from which a statement takes a saying that is itself the rumour, or nothing."""
    article = source.article
    in_claim = stems(f"{statement(article)} {article.title}") & stems(" ".join(proper_names(fact)[:1]))
    if article.verdict.side == "true" or not in_claim:
        return ""
    close = (passage for passage in chosen if share(stems(fact), stems(passage.premise)) >= 0.6)
    return next((passage.text for passage in close if _misreports(fact, passage)), "")


def only_claimed(fact: str, chosen: list[Passage], source: Source) -> str:
    """The claim, where a fact is a piece of it and the closest passage doesn't plainly say the same."""
    claim, closest = statement(source.article), chosen[0].premise
    if source.article.verdict.side == "true" or len(stems(fact)) < 4 or not echoes(fact, claim, 0.9):
        return ""
    plainly = is_negated(fact) == is_negated(closest) and odds(closest, fact).entailed >= BACKED
    return "" if plainly else claim
