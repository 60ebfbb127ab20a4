"""Finds the passages of an article that could back a statement."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from model.audit.details import same_number
from model.audit.statements import made_claim, publisher_of
from model.particulars import plain, quantities, share, stems, words
from model.reading import NEGATION, REFUTATION, Role, read, tidy
from model.records import FactCheck
from model.stance import statement
from model.text import sentences

_SHORTLIST = 10
_LONGEST_PREMISE = 150
"""Words."""
_LEANS_BACK = re.compile(
    r"^\W*(?:(?:But|And|However|So|Instead),? )?(?:he|she|it|they|this|that|these|those|his|her|their|its)\b",
    re.I,
)
_SPEAKS = re.compile(
    r"\b([A-Z][\w-]+|s?he) (?:also |then )?(?:said|says|claim(?:s|ed)|argued|wrote|tweeted|charged"
    r"|asserted)\b"
)
# A report of the myth often opens with a fact: "After the bridge closed, posts claimed that ...".
_SETS_SCENE = re.compile(
    r"(?:[^,]{0,25}, )?(?:\w+ )?[Aa]fter ((?:(?!claim|rumou?r|alleg).){25,}?), (?:\w+ ){0,3}(?:posts?|rumou?rs?"
    r"|users)\b"
)
_RETELLS = re.compile(r"In the (?:story|tale|narrative),|(?:As the|The) (?:story|tale) (?:goes|begins)")
_RUNS_ON = re.compile(r"(?:Rather|Then|Worse|He|She|They)\b")
_SOURCED = re.compile(r"According to (?:\w+ ){0,3}(?:posts?|story|meme|rumou?r|users|claim)")
ATTRIBUTES = re.compile(r"\b(?:said|says?|told|wrote|[Aa]ccording to|added|explained|found|stated)\b")


@dataclass(frozen=True)
class Passage:
    position: int
    text: str
    """As the article has it."""
    premise: str
    """With the publisher's name for "we"."""
    myth: bool
    """Reports the claim or quotes a post, so it backs only a statement that says who claimed what."""
    ruling: bool


@dataclass(frozen=True)
class Source:
    """An article as passages."""

    article: FactCheck
    passages: tuple[Passage, ...]
    weights: dict[str, float]
    """For each stem, how rare it is among the passages."""
    text: str
    """Everything that the article says, with its title, claim and publisher."""

    def weight(self, part: frozenset[str]) -> float:
        return sum(self.weights.get(stem, 0.0) for stem in part)

    def closest(self, fact: str, *, with_myth: bool) -> list[Passage]:
        """The passages that share most with a fact, by rare words alone."""
        wanted = stems(fact)
        figures = frozenset(stem for stem in wanted if stem[0].isdigit())
        usable = [passage for passage in self.passages if with_myth or not passage.myth]
        return sorted(
            usable,
            key=lambda p: (
                -self.weight(wanted & stems(p.premise)) - self.weight(figures & stems(p.premise)),
                len(p.text),
            ),
        )[:_SHORTLIST]

    def premises(self, fact: str, *, with_myth: bool) -> Iterator[list[Passage]]:
        """Sets of passages to try, the tightest first. Each has its best passage first."""
        shortlist, wanted = self.closest(fact, with_myth=with_myth), stems(fact)
        # The ruling often sums up in other words what a paraphrase means.
        ruling = [passage for passage in self.passages if passage.ruling and not passage.myth]
        shortlist = list(dict.fromkeys([*shortlist, *ruling[:5]]))
        if not shortlist:
            return
        vectors = read(self.article).embed_texts([fact, *(passage.text for passage in shortlist)])
        total = self.weight(wanted) or 1.0
        score = {
            passage: float(vector @ vectors[0])
            + 0.05 * passage.ruling
            + 0.6 * self.weight(wanted & stems(passage.premise)) / total
            for passage, vector in zip(shortlist, vectors[1:], strict=True)
        }
        ranked = sorted(shortlist, key=lambda passage: -score[passage])
        tight = ranked[:1]
        for number in quantities(fact):
            holders = [
                p for p in shortlist if any(same_number(number, other) for other in quantities(p.text))
            ]
            if holders and not set(holders) & set(tight) and len(tight) < 3:
                tight.append(max(holders, key=lambda passage: score[passage]))
        for _ in range(3 - len(tight)):
            missing = wanted.difference(*(stems(passage.premise) for passage in tight))
            gains = {passage: self.weight(missing & stems(passage.premise)) / total for passage in ranked}
            best = max(
                ranked, key=lambda passage: gains[passage] + 0.3 * score[passage] * (gains[passage] > 0)
            )
            if gains[best] >= 0.12:
                tight.append(best)
        first = self._with_antecedent(tight, with_myth)
        yield first
        others = [p for p in ranked if p is ranked[0] or p.text != statement(self.article)]
        wide = self._with_antecedent(list(dict.fromkeys([*others[:3], *tight, *others[3:5]])), with_myth)
        if set(wide) != set(first):
            yield wide

    def _with_antecedent(self, chosen: list[Passage], with_myth: bool) -> list[Passage]:
        """Puts its own antecedent before each "It was ...", which would otherwise seem to refer to another passage."""
        kept: list[Passage] = []
        for passage in chosen:
            before = self.passages[passage.position - 1]
            leans = passage.position and _LEANS_BACK.match(passage.text)
            group = [passage, before] if leans and (with_myth or not before.myth) else [passage]
            longer = list(dict.fromkeys([*kept, *group]))
            if not kept or sum(len(each.text.split()) for each in longer) <= _LONGEST_PREMISE:
                kept = longer
        return kept


def in_order(passages: list[Passage]) -> list[Passage]:
    return sorted(passages, key=lambda passage: passage.position)


@lru_cache(maxsize=256)
def as_source(article: FactCheck) -> Source:
    reading, publisher = read(article), publisher_of(article)
    entries: list[tuple[str, bool, bool]] = []
    claim, disputed = statement(article), article.verdict.side != "true"
    if claim and article.claim:
        entries.append((claim, disputed, True))
    if article.title and not article.title.rstrip().endswith("?"):
        entries.append((tidy(article.title).rstrip(".") + ".", not _title_is_finding(article), False))
    if len(article.rating.split()) > 4:
        # Some publishers give a conclusion in place of a rating.
        entries += [(text, False, False) for text in sentences(tidy(article.rating))]
    retold = {each.paragraph for each in reading.sentences if _RETELLS.match(each.text)}
    credited = {each.paragraph for each in reading.sentences if ATTRIBUTES.search(each.text)}
    for each in reading.sentences:
        if each.role in (Role.FINDING, Role.MYTH):
            nameless = each.quoted and each.paragraph not in credited
            myth = each.role is Role.MYTH or (disputed and (nameless or _claimant_speaks(each.text, article)))
            copy = (
                len(stems(each.text)) > 3
                and f" {' '.join(words(each.text))} " in f" {' '.join(words(claim))} "
            )
            myth = myth or (
                disputed and (copy or (each.paragraph in retold and not REFUTATION.search(each.text)))
            )
            # A report of the myth often runs on into the next sentence.
            before = reading.sentences[each.index - 1]
            if disputed and each.index and before.paragraph == each.paragraph and before.role is Role.MYTH:
                corrects = NEGATION.search(each.text) or REFUTATION.search(each.text)
                myth = myth or bool(_RUNS_ON.match(each.text) and not corrects)
            elif (
                disputed and each.index and before.paragraph == each.paragraph and _SOURCED.match(before.text)
            ):
                myth = myth or bool(_RUNS_ON.match(each.text))
            entries.append((each.text, myth, each.quoted))
            if myth and not each.quoted and (scene := _SETS_SCENE.match(each.text)):
                entries.append((scene[1] + ".", False, False))
    ruling = {each.text for each in reading.sentences if each.ruling} | set(sentences(tidy(article.rating)))
    passages = tuple(
        Passage(position, text, text if quoted else with_publisher(text, publisher), myth, text in ruling)
        for position, (text, myth, quoted) in enumerate(entries)
    )
    counts = Counter(stem for passage in passages for stem in stems(passage.premise))
    weights = {stem: math.log(1 + len(passages) / count) for stem, count in counts.items()}
    whole = [
        article.title,
        article.claim,
        article.rating,
        publisher,
        *(each.text for each in reading.sentences),
    ]
    return Source(article, passages, weights, plain(" ".join(whole)))


def with_publisher(text: str, publisher: str) -> str:
    """The text with the publisher's name in place of "we" outside quotes."""
    return re.sub(
        r"[\"“][^\"”]*[\"”]?|\b([Ww]e|(?<=told )us)\b(?!['’])",
        lambda found: publisher if found[1] and publisher else found[0],
        text,
    )


def _title_is_finding(article: FactCheck) -> bool:
    """Many titles are the myth itself, so one counts only where it plainly corrects."""
    if article.verdict.side == "true":
        return True
    if REFUTATION.search(article.title) or re.match(r"(?:No|Yes),", article.title):
        return True
    same = share(stems(article.title), stems(article.claim)) > 0.5 and NEGATION.search(article.claim)
    return bool(NEGATION.search(article.title)) and not same


def _claimant_speaks(text: str, article: FactCheck) -> bool:
    """Whether a sentence gives only the words of whoever made the claim."""
    speech = _SPEAKS.search(text)
    if not speech or re.search(r"\b(?:but|however|although|though|while)\b", text[: speech.start()], re.I):
        return False
    unquoted = re.sub(r"[\"“].*[\"”]", "", text)
    if ", but" in unquoted or re.search(
        r"\b(?:when|after|as|before) (?:[A-Z]\w+ )?$", text[: speech.start()]
    ):
        return False
    if speech[1] in ("He", "She", "They", "It", "he", "she"):
        return share(stems(statement(article)), stems(text)) >= 0.4
    said = text[speech.end() :]
    repeats = share(stems(said), stems(statement(article))) >= 0.6 and not (
        NEGATION.search(said) or REFUTATION.search(said)
    )
    return repeats or made_claim(speech[1], article)
