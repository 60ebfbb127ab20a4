"""What the reason picker sees of a candidate, without any encoder."""

import math
import re
from collections import Counter
from itertools import pairwise

import numpy as np

from model.drafting.candidates import CONCLUSION, TITLE, Candidate, setting
from model.drafting.claims import claim_text
from model.drafting.clauses import CONTRAST
from model.drafting.grammar import is_clause, is_ordinary
from model.drafting.people import mentions
from model.drafting.standalone import unexplained
from model.pretrained import Floats
from model.reading import NEGATION, REFUTATION, SAYS, SPREADS, Role, content_words, read
from model.records import FactCheck, Verdict

_RATES = re.compile(
    r"\b(?:we|we['’]ve|snopes)\b[^.]{0,20}\brat(?:e|ed)\b|\bour (?:ruling|rating) is", re.IGNORECASE
)
_CUES = {
    "concession": r"\b(?:but|while|although|though|however|only|not all)\b",
    "no evidence": r"\bno (?:\w+ ){0,2}(?:evidence|record|proof|reports?|sign|indication|mention)"
    r"|any (?:\w+ )?(?:evidence|record)",
    "origin": r"\b(?:originat\w+|came from|comes from|stem\w* from|dates? (?:back )?(?:to|from)"
    r"|was taken|created (?:by|with|using))\b",
    "confirms": r"\b(?:confirm\w*|authentic\w*|indeed|did (?!not)|accurate|correct|genuine|real|is right)\b",
    "figure": r"\d[\d,.]* ?(?:%|percent|million|billion|trillion)|[$£]\d",
    "date": r"\b(?:19|20)\d\d\b",
    "relative time": r"\b(?:(?:last|this|next) year|today|now|currently|recently|this writing|ago)\b",
    "quotation": r"[\"“]",
    "spread": r"\b(?:Facebook|Instagram|TikTok|Reddit|social media|online|users?|views|shared|posted)\b",
    "hedge": r"\b(?:may|might|could|likely|possibl\w+|appears?|seems?)\b",
    "about a claim": r"['’]s (?:claim|statement|tweet|comment|point|figure|number)",
    "pronoun": r"\b(?:he|she|his|her|him|it|its|they|them|their)\b",
}
_CUE_PATTERNS = [re.compile(pattern, re.IGNORECASE) for pattern in _CUES.values()]
_CUTS = ("head", "tail", "main", "aside", "rating", "answer")


def terms(text: str) -> list[str]:
    """Words and pairs of words, with names and numbers masked so that only the manner of speech is left."""
    words = ["^"]
    for word in re.findall(r"\w+(?:['’]\w+)?|[,\"“:;]", text):
        named = word[0].isupper() and (len(words) > 1 or not is_ordinary(word))
        mask = "0" if word[0].isdigit() else "N" if named and word != "AI" else word.lower().replace("’", "'")
        if mask != words[-1]:
            words.append(mask)
    return sorted({*words[1:], *(f"{first} {second}" for first, second in pairwise(words))})


def summary(article: FactCheck) -> list[str]:
    """The sentences in which an article most likely states its finding."""
    reading = read(article)
    rated = [s.index for s in reading.sentences if _RATES.search(s.text)]
    near = [s for s in reading.findings if s.ruling or (rated and 0 <= rated[0] - s.index <= 3)]
    return [sentence.text for sentence in near or reading.findings[:3]]


def describe(article: FactCheck, found: tuple[Candidate, ...]) -> Floats:
    """One row of measurements for each candidate."""
    reading, known = read(article), setting(article)
    body = reading.sentences
    stems = [content_words(sentence.text) for sentence in body]
    frequency = Counter(stem for words in stems for stem in words)
    claim, title = content_words(claim_text(article)), content_words(article.title)
    topic, gist = claim | title, summary(article)
    rated = [s.index for s in body if _RATES.search(s.text)]
    myths = [s.index for s in body if s.role is Role.MYTH or SPREADS.search(s.text)]
    usable = {candidate.sources[0].index for candidate in found} - {TITLE, CONCLUSION}
    has_ruling = any(sentence.ruling for sentence in body)
    verdict = [
        article.verdict is Verdict.FALSE,
        article.verdict in (Verdict.MIXED, Verdict.MOSTLY_FALSE),
        article.verdict.side == "true",
        article.verdict is Verdict.UNRATED,
        has_ruling,
        article.text.count("\n") < 3,
    ]

    def weight(words: set[str]) -> float:
        return sum(1 / math.sqrt(1 + frequency[word]) for word in words)

    # The part of the article that takes up this claim, where it has several.
    overlaps = [weight(words & claim) / max(weight(claim), 1e-6) for words in stems]
    closest = max((overlaps[index] for index in usable), default=0) or 1
    refuted = next(
        (s.index for s in reading.findings if REFUTATION.search(s.text) or CONTRAST.match(s.text)), 0
    )

    def row(candidate: Candidate) -> list[float]:
        text, first, last = candidate.text, candidate.sources[0], candidate.sources[-1]
        words, index = content_words(text), max(first.index, 0)
        size = max(len(words), 1)
        to_rating = min((at - last.index for at in rated if at >= last.index), default=99)
        names = content_words(" ".join(re.findall(r"(?<=[a-z,] )[A-Z][\w.]+", text))) - content_words(
            known.publisher
        )
        strangers = {m.surname for m in mentions(text, known.people) if m.surname not in known.topic}
        others = [content_words(line) for line in gist if line not in (first.text, last.text)]
        return [
            *verdict,
            first.index == TITLE,
            first.ruling,
            1 / (1 + sum(other < index for other in usable)),
            index / max(len(body), 1),
            1 / (1 + index / 4),
            1 / (1 + (len(body) - index) / 4),
            1 / (1 + to_rating / 2),
            any(0 < first.index - at <= 2 for at in rated),
            bool(myths) and index < myths[0],
            index - 1 in myths,
            index == 0 or body[index - 1].paragraph != first.paragraph,
            bool(CONTRAST.match(first.text)),
            bool(CONTRAST.match(last.text)) and first is not last,
            index + 1 < len(body) and first is last and bool(CONTRAST.match(body[index + 1].text)),
            first is not last,
            *(cut in candidate.cuts for cut in _CUTS),
            math.log(len(text)),
            len(text) < 55,
            min(len(text) / sum(len(source.text) for source in candidate.sources), 1),
            len(words & claim) / max(len(claim), 1),
            weight(words & claim) / max(weight(claim), 1e-6),
            min(weight(words & claim) / max(weight(claim), 1e-6) / closest, 1),
            max(overlaps[max(index - 2, 0) : index], default=0),
            bool(myths) and myths[0] < index < refuted,
            len(words & title) / max(len(title), 1),
            len(words & topic) / size,
            not words & topic,
            math.log1p(len(words - topic)),
            len(words - topic - content_words(" ".join(REFUTATION.findall(text)))) < 3,
            sum(math.log(max(frequency[word], 1)) for word in words) / size,
            sum(math.log(max(frequency[word], 1)) for word in words - topic) / size,
            max((len(words & other) / size for other in others), default=0),
            bool(SAYS.search(text) or SPREADS.search(text)) and len(words & claim) > 0.6 * len(claim),
            any(word[0].isdigit() for word in words & claim),
            any(word[0].isdigit() for word in claim) and any(word[0].isdigit() for word in words),
            min(len(names - topic), 5),
            min(len(names & topic), 3),
            min(len(strangers), 2),
            min(len(unexplained(text, known.topic)), 2),
            is_clause(text),
            bool(NEGATION.search(text)),
            bool(REFUTATION.search(text)),
            bool(SPREADS.search(text)),
            bool(SAYS.search(text)),
            bool(SAYS.search(first.text)) and not SAYS.search(text),
            *(bool(pattern.search(text)) for pattern in _CUE_PATTERNS),
        ]

    return np.array([row(candidate) for candidate in found], np.float32)
