"""Claims and ratings that an article states in so many words, for pages without ClaimReview."""

import re
from collections.abc import Iterator, Sequence

from bot.sources.page import LONGEST_LINE, MOST_CLAIMS, Rated, claim_key
from model.ratings import short_rating, stated_rating, tidy_rating, verdict_of
from model.records import Verdict
from model.text import sentences

_LABELS = {
    "claim": "claim|claim reviewed|statement|what was claimed|afirmación|alegação|affirmation|behauptung",
    "rating": "rating|verdict|ruling|determination|veredicto|veredito|calificación|classificação|bewertung",
    # These also head plain prose, so they count only before a rating that we know.
    "finding": "assessment|conclusion|fact|facts|fact check|result|status|conclusión|conclusão|fazit",
}
_LABELLED = re.compile(
    r"(?:[-•*] )?(?:(?:the|our|[\w.]+['’]s) )?(?:"
    + "|".join(f"(?P<{kind}>{words})" for kind, words in _LABELS.items())
    + r")(?: ?#?\d\d?)?(?:\s*[:：|]\s*|\s+[-–—]\s+(?-i:(?![a-z]))|\.?$)(?P<rest>.*)",
    re.IGNORECASE,
)
_RULING = re.compile(r"our (?:ruling|rating|verdict)\W*$", re.IGNORECASE)
_SOURCES = re.compile(r"(?:our )?(?:fact-check )?sources\W*$", re.IGNORECASE)
_REPORTED = re.compile(
    r"\b(?:said|says|claim(?:s|ed)|wrote|tweeted|stated|states)(?: that |,? (?=[\"“])|: )(.{20,400})"
)


def _labelled(lines: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each "Label: text", where the text may also stand on the next line."""
    for here, following in zip(lines, [*lines[1:], ""], strict=False):
        if found := _LABELLED.match(here):
            value = found["rest"] or ("" if _LABELLED.match(following) else following)
            if value := value.strip(" |:"):
                yield next(kind for kind in _LABELS if found[kind]), value[:LONGEST_LINE]


def labelled_claims(lines: Sequence[str]) -> list[Rated]:
    """The claims under a "Claim" label, each with the "Rating" that follows it before the next claim."""
    claims: list[Rated] = []
    for kind, value in _labelled(lines):
        known = verdict_of(value) is not Verdict.UNRATED
        if kind == "claim":
            claim, *rating = re.split(r"\s(?=(?:Rating|Verdict|RATING|VERDICT):)", value, maxsplit=1)
            claims.append(Rated(text=claim, rating=short_rating("".join(rating))))
        elif known or (kind == "rating" and claims and len(value.split()) <= 4):
            rating_given = short_rating(value) if known else tidy_rating(value)
            if claims and not claims[-1].rating:
                claims[-1] = Rated(text=claims[-1].text, rating=rating_given)
            elif kind == "rating" and not (claims and claims[-1].text):
                claims.append(Rated(rating=rating_given))
    named = [claim for claim in claims if claim.text]
    if unnamed := [claim for claim in claims if not claim.text]:
        # Without a claim between them, two different ratings can't be told apart.
        agreed = unnamed[0].rating if len({verdict_of(claim.rating) for claim in unnamed}) == 1 else ""
        if not named:
            return [Rated(rating=agreed)] if agreed else []
        if len(named) > 1:  # Each rating stands above its claim, so reading downwards pairs them wrongly.
            return [Rated(text=claim.text) for claim in named[:MOST_CLAIMS]]
        return [Rated(text=named[0].text, rating=named[0].rating or agreed)]
    unique: dict[str, Rated] = {}
    for claim in sorted(named, key=lambda claim: not claim.rating):
        unique.setdefault(claim_key(claim.text), claim)
    kept = set(unique.values())
    return [claim for claim in dict.fromkeys(named) if claim in kept][:MOST_CLAIMS]


def closing_claim(lines: Sequence[str]) -> Rated | None:
    """The rating of a closing "We rate ...", with the claim as the ruling restates it."""
    end = next((i for i, text in enumerate(lines) if i > len(lines) / 3 and _SOURCES.match(text)), len(lines))
    body = lines[:end]
    stated = [
        (index, rating)
        for index, text in enumerate(body)
        if re.search(r"\b(?:rat|rul|verdict)", text)
        for sentence in sentences(text)
        if not sentence.startswith(('"', "“")) and (rating := stated_rating(sentence))
    ]
    ruling = max((index for index, text in enumerate(body) if _RULING.match(text)), default=None)
    if ruling is not None:
        stated = [(index, rating) for index, rating in stated if index > ruling]
    if len({verdict_of(rating) for _, rating in stated}) != 1:
        return None
    index, rating = stated[-1]
    if ruling is None and len(body) - index > 4 and index < 0.75 * len(body):
        return None
    opening = sentences(body[ruling + 1]) if ruling is not None else []
    reported = _REPORTED.search(opening[0]) if opening else None
    return Rated(text=reported[1][0].upper() + reported[1][1:] if reported else "", rating=rating)


def stated_claims(text: str) -> tuple[Rated, ...]:
    """What a text says that it rated: under labels, or else in its closing words."""
    lines = text.splitlines()
    claims = labelled_claims(lines)
    if len(claims) < 2 and not any(claim.rating for claim in claims) and (closing := closing_claim(lines)):
        return (Rated(text=claims[0].text if claims else closing.text, rating=closing.rating),)
    return tuple(claims)
