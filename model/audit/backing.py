"""Decides whether the article backs one factual statement."""

import re
from collections.abc import Iterator

from model.audit.courtesy import CONNECTIVES
from model.audit.details import (
    VOUCHES,
    Difference,
    differences,
    is_near_copy,
    namesakes,
    not_in_article,
    stray_names,
)
from model.audit.entailment import BACKED, OPPOSED, odds
from model.audit.hearsay import echoes, repeated
from model.audit.myths import (
    JOINTS,
    denial_of_claim,
    is_about_origin,
    misreported,
    myth_finding,
    only_claimed,
    only_hearsay,
    reports,
    restated_myth,
)
from model.audit.nearness import too_near
from model.audit.passages import ATTRIBUTES, Passage, Source, in_order, with_publisher
from model.audit.statements import publisher_of
from model.particulars import fold, is_negated, plain, share, stems, words
from model.records import Backing, Finding, Verdict
from model.stance import statement
from model.text import sentences

_OTHERWISE = ("contradiction", "The article says otherwise.")
_UNBACKED = ("unbacked", "No passage of the article backs this.")


def back(fact: str, sentence: str, source: Source) -> Backing | Finding:
    """The passage that backs a fact, or the finding against it. `sentence` is the draft's, for showing."""
    fact = with_publisher(fact, publisher_of(source.article))
    if passage := _word_for_word(fact, source):
        return Backing(sentence=sentence, passage=passage.text)
    if myth := restated_myth(fact, sentence, source):
        return myth
    result = _entailed(fact, sentence, source)
    if isinstance(result, Backing) and not result.is_rating and (near := too_near(fact, sentence, source)):
        return near
    parts = list(JOINTS.split(re.sub(r"^(?:While|Although|Though) ([^,]+), ", r"\1; ", fact)))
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


def is_sound_cut(part: str, whole: list[str], source: Source) -> bool:
    """Whether a part of the article's sentences still says what they do."""
    if any(passage.myth and passage.text in whole for passage in source.passages):
        return False
    kept = stems(" ".join(span for sentence in sentences(part) for span in repeated(sentence)))
    for span in (span for sentence in whole for span in repeated(sentence)):
        if echoes(part, span, 0.6) and share(stems(span), kept) < 0.5:
            return False
    return not any(kind in ("negation", "qualifier") for kind, _ in differences(part, whole))


def _entailed(fact: str, sentence: str, source: Source) -> Backing | Finding:
    absent = next(not_in_article(fact, source.text), None)
    about_rumour = reports(fact) or is_about_origin(fact)
    # Denying a false claim is what the whole article does, so less is asked of one passage.
    claim = statement(source.article)
    denies = is_negated(fact) and not is_negated(claim) and share(stems(fact), stems(claim)) >= 0.5
    denies = denies and not ATTRIBUTES.search(fact) and not VOUCHES.search(fact)
    needed = 0.6 if denies and source.article.verdict is Verdict.FALSE else BACKED
    failure = None
    for chosen in source.premises(fact, with_myth=about_rumour):
        found = odds(" ".join(passage.premise for passage in in_order(chosen)), fact)
        shown = " ".join(passage.text for passage in in_order(chosen))
        difference = absent or next(_departures(fact, chosen, source), None)
        if found.entailed >= needed and (denies or found.contradicted < 0.05) and not difference:
            if myth := misreported(fact, chosen, source):
                return myth_finding(fact, sentence, myth, source)
            if about_rumour or not (
                myth := only_hearsay(fact, chosen, source) or only_claimed(fact, chosen, source)
            ):
                return Backing(sentence=sentence, passage=shown)
            failure = myth_finding(fact, sentence, myth, source)
            continue
        firm = not denies and not repeated(chosen[0].text) and share(stems(fact), stems(shown)) >= 0.6
        opposed = firm and found.contradicted >= OPPOSED
        kind, message = difference or (_OTHERWISE if opposed else _UNBACKED)
        failure = failure or Finding(
            kind=kind,
            status="contradicted" if opposed else "review",
            message=message,
            sentence=sentence,
            passage=shown,
        )
        # More passages would only blur an edit to the article's own sentence.
        edited = is_near_copy(fact, chosen[0].premise) and (difference or found.entailed < 0.3)
        if absent or edited or (opposed and not is_negated(fact)):
            break
    if not absent and (denied := denial_of_claim(fact, source)):
        return Backing(sentence=sentence, passage=denied, is_rating=True)
    if not about_rumour and share(stems(claim), stems(fact)) >= 0.3:
        for passage in source.closest(fact, with_myth=True)[:2]:
            if passage.myth and echoes(fact, passage.text, 0.8):
                return myth_finding(fact, sentence, passage.text, source)
    message = "The article has no text that could back this."
    return failure or Finding(kind="unbacked", status="review", message=message, sentence=sentence)


def _departures(fact: str, chosen: list[Passage], source: Source) -> Iterator[Difference]:
    article = source.article
    yield from differences(fact, [passage.premise for passage in chosen])
    holder = max(chosen, key=lambda passage: share(stems(fact), stems(passage.premise)))
    yield from namesakes(fact, holder.text, article.claim)
    topic = f"{statement(article)} {article.title} {article.publisher}"
    yield from stray_names(fact, [passage.premise for passage in in_order(chosen)], topic)


def _signs(text: str) -> list[str]:
    """The marks that change a sentence's meaning, which comparing words alone would miss."""
    return re.findall(r"[$£€%?]|(?<!\w)-(?=\d)", plain(text))


def _stands_alone(clause: str) -> bool:
    """False for a clause such as "and Germany already does", which means nothing without the one before."""
    elliptical = re.search(
        r"\b(?:do(?:es)?|did|is|are|was|were|ha[sd]|have|will|too)(?: not)?\W*$", fold(clause)
    )
    return len(words(clause)) > 2 and not elliptical
