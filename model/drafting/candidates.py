"""Everything in an article that could be a reply's reason."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from model.drafting.claims import claim_text
from model.drafting.clauses import CONTRAST, Piece, pieces, plain_start
from model.drafting.grammar import as_sentence, has_verb, is_clause, lowered
from model.drafting.people import people
from model.drafting.standalone import Setting, stand_alone
from model.reading import Role, Sentence, content_words, read, tidy
from model.records import FactCheck
from model.text import sentences

MAX_LENGTH = 300
TITLE, CONCLUSION = -1, -2
"""The `index` of sentences that come from an article's title, and from a rating written as prose."""
_THAT_IS = re.compile(r"(?:That|This)(?:['’]s| is| was)")
_EDGE = 90
"""Sentences considered at each end of a long article."""


@dataclass(frozen=True)
class Candidate:
    text: str
    sources: tuple[Sentence, ...]
    cuts: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        """Identifies the wording in a file of labels, which may hold none of the publisher's text."""
        return hashlib.sha256(re.sub(r"\W+", "", self.text).lower().encode()).hexdigest()[:8]


def is_prose(rating: str) -> bool:
    """Some publishers write a conclusion where others give a label."""
    return len(rating.split()) > 5


@lru_cache(maxsize=256)
def setting(article: FactCheck) -> Setting:
    body = [sentence.text for sentence in read(article).sentences]
    topic = f"{claim_text(article)} {tidy(article.title)}"
    return Setting(tidy(article.publisher), people(body), claim_text(article), topic, " ".join(body))


@lru_cache(maxsize=256)
def candidates(article: FactCheck) -> tuple[Candidate, ...]:
    body = read(article).sentences
    found = [*_from_run(body if len(body) <= 2 * _EDGE else body[:_EDGE] + body[-_EDGE:], setting(article))]
    if is_prose(article.rating):
        # A bare "Incorrect." is the rating itself, which the frame gives.
        parts = [part for part in sentences(as_sentence(tidy(article.rating))) if len(part.split()) > 3]
        conclusion = tuple(Sentence(CONCLUSION, at, part, Role.FINDING) for at, part in enumerate(parts))
        found = [*_from_run(conclusion, setting(article)), *found]
    unique: dict[str, Candidate] = {}
    # An article's closing section often repeats a sentence, and it counts for more there.
    for candidate in sorted(found, key=lambda candidate: not candidate.sources[0].ruling):
        if 20 <= len(candidate.text) <= MAX_LENGTH:
            unique.setdefault(candidate.text, candidate)
    return (*unique.values(), *_from_title(article))


def _from_title(article: FactCheck) -> Iterator[Candidate]:
    """Without a rating, a headline that is a whole sentence may be the plainest finding there is."""
    title = tidy(article.title)
    if article.rating or not title or title.istitle() or re.search(r"[?:|]", title):
        return
    text = stand_alone(plain_start(as_sentence(title)), "", setting(article))
    if text and is_clause(text) and tidy(article.claim) not in ("", title):
        yield Candidate(text, (Sentence(TITLE, TITLE, title, Role.FINDING),))


def _from_run(run: tuple[Sentence, ...], known: Setting) -> Iterator[Candidate]:
    leads: list[Candidate] = []
    previous, answers, claim = "", bool(run) and run[0].index == CONCLUSION, content_words(known.claim)
    for sentence in run:
        usable = (
            sentence.role is Role.FINDING
            and not sentence.quoted
            and sentence.text[-1] != ":"
            and len(sentence.text) < 600
        )
        forms = (
            pieces(sentence.text)
            if usable and (has_verb(sentence.text) or len(sentence.text) > 70 or answers)
            else []
        )
        singles = []
        for piece in forms:
            # A later clause's pronouns point into its own sentence, which was cut away.
            before = _cut_away(sentence.text, piece) or previous
            if text := stand_alone(piece.text, before, known):
                singles.append(Candidate(text, (sentence,), piece.cuts))
            # Straight after the claim, "That" is the claim, which the reply or its post supplies.
            elif (
                answers
                and (_THAT_IS.match(piece.text) or sentence.index == CONCLUSION)
                and (text := stand_alone(piece.text, before, known, follows=True))
            ):
                singles.append(Candidate(text, (sentence,), (*piece.cuts, "answer")))
        yield from singles
        if leads and forms:
            yield from _pairs(leads, sentence, forms, known, leans=not singles)
        leads = singles
        previous = sentence.text
        answers = sentence.role is Role.MYTH and len(claim & content_words(previous)) >= 0.6 * len(claim)


def _cut_away(sentence: str, piece: Piece) -> str:
    start = sentence.find(piece.text[1:20])
    return sentence[:start] if start > 15 else ""


def _pairs(
    leads: list[Candidate], sentence: Sentence, forms: list[Piece], known: Setting, *, leans: bool
) -> Iterator[Candidate]:
    """A sentence with the next one, where the next qualifies it or can't stand without it."""
    contrast = bool(CONTRAST.match(sentence.text)) or leads[0].sources[0].text.endswith(
        ("However...", "However ...")
    )
    if (
        not contrast
        and sentence.index != CONCLUSION
        and not (leans and leads[0].sources[0].paragraph == sentence.paragraph)
    ):
        return
    whole = [lead for lead in leads if not lead.cuts]
    shortest = min(leads, key=lambda lead: len(lead.text))
    for lead in dict.fromkeys([*whole, shortest]) if contrast else whole:
        for piece in forms[:4]:
            text = stand_alone(piece.text, lead.text, known, follows=True)
            if text and {*piece.cuts} <= {"head", "aside"}:
                joined = f"But {lowered(text, known.text)}" if contrast else text
                yield Candidate(f"{lead.text} {joined}", (*lead.sources, sentence), lead.cuts + piece.cuts)
