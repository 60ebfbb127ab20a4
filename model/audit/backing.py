"""Decides whether the article backs one factual statement."""

import re
from dataclasses import dataclass
from functools import lru_cache

from model import pretrained
from model.audit.courtesy import CONNECTIVES
from model.audit.details import differences, is_near_copy, namesakes, not_in_article, stray_names
from model.audit.hearsay import asserted, echoes, repeated
from model.audit.passages import ATTRIBUTES, Passage, Source, in_order, with_publisher
from model.audit.statements import CLAIM, publisher_of
from model.audit.verdicts import rating_line
from model.particulars import NEGATION, fold, has_name, is_negated, plain, proper_names, share, stems, words
from model.records import Backing, Finding, Verdict
from model.stance import statement
from model.text import sentences

BACKED = 0.85
"""The least probability of entailment at which a passage backs a statement."""
OPPOSED = 0.95
"""The least probability of contradiction at which the article says otherwise."""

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
_PRONOUN = re.compile(r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur|[Hh]e|[Ss]he|[Tt]hey)\b")
_JOINTS = re.compile(r";\s+|:\s+|\s-+\s|,? (?:but|although|though|whereas) |, (?:and|while|yet|so) ")


@dataclass(frozen=True)
class Odds:
    entailed: float
    contradicted: float


@lru_cache(maxsize=4096)
def _odds(premise: str, hypothesis: str, model: str) -> Odds:
    scores = pretrained.entail([(premise, hypothesis)], max_tokens=320, name=model)[0]
    return Odds(float(scores[pretrained.ENTAILMENT]), float(scores[pretrained.CONTRADICTION]))


def odds(premise: str, hypothesis: str) -> Odds:
    """Cached, since a recheck after an edit meets most of the same sentences again."""
    hypothesis = hypothesis[:1].upper() + hypothesis[1:].rstrip(".") + "."
    return _odds(plain(premise), hypothesis, pretrained.names.entailment)


def reports(fact: str) -> bool:
    """Whether a statement only says that someone made a claim."""
    said = _REPORTS.match(fact)
    return bool(
        said
        and not re.search(r";|, (?:and|but) ", fact)
        and (proper_names(said["who"]) or _ABOUT_RUMOUR.search(said["who"].lower()))
    )


def back(fact: str, sentence: str, source: Source) -> Backing | Finding:
    """The passage that backs a fact, or the finding against it. `sentence` is the draft's, for showing."""
    fact = with_publisher(fact, publisher_of(source.article))
    if passage := _word_for_word(fact, source):
        return Backing(sentence=sentence, passage=passage.text)
    if myth := _restated_myth(fact, sentence, source):
        return myth
    result = _entailed(fact, sentence, source)
    parts = list(_JOINTS.split(re.sub(r"^(?:While|Although|Though) ([^,]+), ", r"\1; ", fact)))
    if isinstance(result, Finding) and len(parts) > 1 and all(map(_stands_alone, parts)):
        # Each clause may rest on another part of the article.
        backed = []
        for part in parts:
            each = back(part, sentence, source)
            if isinstance(each, Finding):
                return result if result.status == "contradicted" else each
            backed.append(each.passage)
        return Backing(sentence=sentence, passage=" […] ".join(dict.fromkeys(backed)))
    return result


def _word_for_word(fact: str, source: Source) -> Passage | None:
    """A finding that the fact repeats whole, but for opening words such as "However"."""
    said = words(fact)
    for passage in source.closest(fact, with_myth=False)[:3]:
        text = words(passage.premise)
        cut = set(text[: -len(said)])
        if (
            text[-len(said) :] == said
            and cut <= CONNECTIVES - {"no"}
            and _signs(fact) == _signs(passage.text)
        ):
            return passage
    return None


def _restated_myth(fact: str, sentence: str, source: Source) -> Finding | None:
    article = source.article
    claim = statement(article)
    if article.verdict.side == "true" or (reports(fact) and not reports(claim)):
        return None
    if share(stems(claim), stems(fact)) < 0.4 or is_negated(fact) != is_negated(claim):
        return None
    if _ABOUT_RUMOUR.search(fold(fact)) and not _ABOUT_RUMOUR.search(fold(claim)):
        return None
    if article.verdict is Verdict.UNRATED or odds(fact, claim).entailed < BACKED:
        return None
    return _myth(fact, sentence, claim, source)


def _myth(fact: str, sentence: str, passage: str, source: Source) -> Finding:
    claim = statement(source.article)
    rated = share(stems(claim), stems(fact)) >= 0.4 and is_negated(claim) == is_negated(fact)
    return Finding(
        kind="myth",
        status="contradicted" if rated and source.article.verdict.side == "false" else "review",
        message="This states as fact what the article only reports as someone's claim.",
        sentence=sentence,
        passage=passage,
    )


def _entailed(fact: str, sentence: str, source: Source) -> Backing | Finding:
    absent = next(not_in_article(fact, source.text), None)
    about_rumour = reports(fact) or _is_about_origin(fact)
    # Denying a false claim is what the whole article does, so less is asked of one passage.
    claim = statement(source.article)
    denies = is_negated(fact) and not is_negated(claim) and share(stems(fact), stems(claim)) >= 0.5
    needed = 0.6 if denies and source.article.verdict is Verdict.FALSE else BACKED
    failure = None
    for chosen in source.premises(fact, with_myth=about_rumour):
        found = odds(" ".join(passage.premise for passage in in_order(chosen)), fact)
        shown = " ".join(passage.text for passage in in_order(chosen))
        difference = absent or next(differences(fact, [passage.premise for passage in chosen]), None)
        holder = max(chosen, key=lambda passage: share(stems(fact), stems(passage.premise)))
        difference = difference or next(namesakes(fact, holder.text, source.article.claim), None)
        topic = f"{claim} {source.article.title} {source.article.publisher}"
        difference = difference or next(stray_names(fact, [p.premise for p in in_order(chosen)], topic), None)
        if found.entailed >= needed and (denies or found.contradicted < 0.05) and not difference:
            quoted = stems(f"{claim} {source.article.title}") & stems(" ".join(proper_names(fact)[:1]))
            told = (p for p in chosen if share(stems(fact), stems(p.premise)) >= 0.6 and _misreports(fact, p))
            if source.article.verdict.side != "true" and quoted and (rumour := next(told, None)):
                return _myth(fact, sentence, rumour.text, source)
            if not about_rumour and (myth := _hearsay(fact, chosen, source)):
                failure = _myth(fact, sentence, myth, source)
                continue
            return Backing(sentence=sentence, passage=shown)
        firm = not denies and not repeated(chosen[0].text)
        opposed = firm and found.contradicted >= OPPOSED and share(stems(fact), stems(shown)) >= 0.6
        kind, message = difference or (
            ("contradiction", "The article says otherwise.")
            if opposed
            else ("unbacked", "No passage of the article backs this.")
        )
        failure = failure or Finding(
            kind=kind,
            status="contradicted" if opposed else "review",
            message=message,
            sentence=sentence,
            passage=shown,
        )
        # More passages would only blur an edit to the article's own sentence.
        if (
            absent
            or (opposed and not is_negated(fact))
            or (is_near_copy(fact, chosen[0].premise) and (difference or found.entailed < 0.3))
        ):
            break
    if not absent and (denied := _denies_claim(fact, source)):
        return Backing(sentence=sentence, passage=denied, is_rating=True)
    for passage in source.closest(fact, with_myth=True)[:2]:
        about_claim = share(stems(statement(source.article)), stems(fact)) >= 0.3
        if passage.myth and about_claim and echoes(fact, passage.text, 0.8) and not about_rumour:
            return _myth(fact, sentence, passage.text, source)
    message = "The article has no text that could back this."
    return failure or Finding(kind="unbacked", status="review", message=message, sentence=sentence)


def _is_about_origin(fact: str) -> bool:
    """Whether a statement tells how the rumour travelled, as in "The story began on YouTube"."""
    opening = " ".join(words(fact)[:9])
    about = _ABOUT_RUMOUR.search(" ".join(words(fact)[:4])) and _TRAVELS.search(opening)
    return bool(about) and not _JOINTS.search(fact)


def _hearsay(fact: str, chosen: list[Passage], source: Source) -> str:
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


def _denies_claim(fact: str, source: Source) -> str:
    """The rating, where the fact is the plain denial of a claim that the article rates false."""
    article = source.article
    if article.verdict is not Verdict.FALSE or len(NEGATION.findall(fold(fact))) != 1:
        return ""
    claim = statement(article)
    if is_negated(claim) or _JOINTS.search(fact):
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


def is_sound_cut(part: str, whole: list[str], source: Source) -> bool:
    """Whether a part of the article's sentences still says what they do."""
    if any(passage.myth and passage.text in whole for passage in source.passages):
        return False
    kept = stems(" ".join(span for sentence in sentences(part) for span in repeated(sentence)))
    for span in (span for sentence in whole for span in repeated(sentence)):
        if echoes(part, span, 0.6) and share(stems(span), kept) < 0.5:
            return False
    return not any(kind in ("negation", "qualifier") for kind, _ in differences(part, whole))


def _signs(text: str) -> list[str]:
    """The marks that change a sentence's meaning, which comparing words alone would miss."""
    return re.findall(r"[$£€%?]|(?<!\w)-(?=\d)", plain(text))


def _stands_alone(clause: str) -> bool:
    """False for a clause such as "and Germany already does", which means nothing without the one before."""
    elliptical = re.search(
        r"\b(?:do(?:es)?|did|is|are|was|were|ha[sd]|have|will|too)(?: not)?\W*$", fold(clause)
    )
    return len(words(clause)) > 2 and not elliptical


def _misreports(fact: str, passage: Passage) -> bool:
    """Whether "Reyes said X" rests on a passage in which it is only claimed that Reyes said it."""
    said = _REPORTS.match(fact)
    if not said or _ABOUT_RUMOUR.search(said["who"].lower()) or is_negated(said["who"]):
        return False
    speaker = stems(" ".join(proper_names(said["who"])))
    return bool(speaker & stems(passage.premise)) and not speaker & stems(asserted(passage.premise))
