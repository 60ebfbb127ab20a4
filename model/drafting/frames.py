"""The few fixed sentences in which a draft names the publisher, its rating and what it rated."""

import re
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import urlsplit

from model.defuse import defuse
from model.drafting.candidates import is_prose
from model.drafting.claims import namings
from model.drafting.naming import Form
from model.ratings import short_rating
from model.reading import content_words, tidy
from model.records import FactCheck, Verdict
from model.text import URL

_READS_AS_ADJECTIVE = re.compile(
    r"(?:(?:mostly|half|partly|partially)[ -])?(?:true|false|(?:in)?correct|(?:in)?accurate)|pants on fire"
    r"|wrong|fake|misleading|unproven|unfounded|unsupported|unverified|miscaptioned|misattributed|outdated|altered",
    re.IGNORECASE,
)
_OUR_WORD = {Verdict.MIXED: "partly true", Verdict.UNRATED: ""}
# Each template with its cost. The later ones are shorter and stiffer.
_RATED: dict[Form, dict[str, float]] = {
    Form.CLAUSE: {
        "{who} checked the claim that {claim} and rated it {rating}": 0,
        "{who} rated as {rating} the claim that {claim}": 0.25,
    },
    Form.QUOTE: {'{who} rated the claim "{claim}" {rating}': 0.02, '{who} rated "{claim}" {rating}': 0.15},
    Form.SAID: {"{who} rated {claim} {rating}": 0},
    Form.QUESTION: {"{claim} {who} rated the claim {rating}": 0, "{claim} {who} rated it {rating}": 0.1},
    Form.THING: {"{who} checked {claim} and rated it {rating}": 0},
    Form.HEADLINE: {'In "{claim}", {who} rated the claim {rating}': 0},
}
_CHECKED: dict[Form, dict[str, float]] = {
    Form.CLAUSE: {"{who} checked the claim that {claim}": 0},
    Form.QUOTE: {'{who} checked the claim "{claim}"': 0, '{who} checked "{claim}"': 0.1},
    Form.SAID: {"{who} checked {claim}": 0},
    Form.QUESTION: {"{claim} {who} looked into that": 0},
    Form.THING: {"{who} checked {claim}": 0},
    Form.HEADLINE: {'{who} covered this in "{claim}"': 0},
}


@dataclass(frozen=True)
class Frame:
    text: str
    """A sentence without its final stop."""
    cost: float = 0.0
    names_claim: bool = True
    """It says what was rated, so it suits any post. The others need a post that asserts the claim."""
    words: frozenset[str] = frozenset()
    """The words in which it names the claim. Frames with the same words don't really differ."""


def publisher(article: FactCheck) -> str:
    """The publisher's name, or else its site."""
    site = urlsplit(link(article)).hostname or ""
    return defuse(
        tidy(URL.sub(lambda url: urlsplit(url[0]).hostname or "", article.publisher))
    ) or site.removeprefix("www.")


def link(article: FactCheck) -> str:
    """The article's address, if it has one that a reader can follow."""
    url = article.url.strip().replace(" ", "%20")
    return url if re.fullmatch(r"https?://[^\s/\[\]]+\S*", url, re.IGNORECASE) else ""


def rating(article: FactCheck) -> str:
    """The publisher's own word, ready to follow "rated it". Ours stands in for a score, and none for prose."""
    word = defuse(tidy(URL.sub("", short_rating(article.rating)))).strip('"“”!')
    if is_prose(word):
        return ""
    if not word or word.isdigit():
        return _OUR_WORD.get(article.verdict, article.verdict.replace("-", " "))
    if word.islower() or word.isupper():
        word = word.title().replace(" On ", " on ")
    return word if _READS_AS_ADJECTIVE.fullmatch(word) else f'"{word}"'


def short_frames(article: FactCheck, *, again: bool = False) -> list[Frame]:
    """Frames that leave the claim to the post. With `again`, the reason has just named the publisher."""
    who, word = "It" if again else publisher(article) or "A fact-check", rating(article)
    if not word:
        source = "Its fact-check has more" if again else f"{who} has more"
        return [Frame(f"{who} checked this claim", 0, False), Frame(source, 0.05, False)]
    return [Frame(f"{who} rated this claim {word}", 0, False), Frame(f"{who} rated it {word}", 0.1, False)]


@lru_cache(maxsize=256)
def named_frames(article: FactCheck) -> tuple[Frame, ...]:
    """Frames that say what was rated, best first."""
    who, word = publisher(article) or "A fact-check", rating(article)
    found = [
        Frame(
            _apart(template, word).format(who=who, claim=naming.text, rating=word),
            naming.cost + cost,
            True,
            frozenset(content_words(naming.text)),
        )
        for naming in namings(article)
        for template, cost in (_RATED if word else _CHECKED)[naming.form].items()
    ]
    return tuple(sorted(found, key=lambda frame: frame.cost))


def _apart(template: str, word: str) -> str:
    """The template with a word between a quoted claim and a quoted rating."""
    return template.replace('" {rating}', '" as {rating}') if word.startswith('"') else template


def unnamed_frame(article: FactCheck) -> Frame:
    """The last resort, when no wording of the claim fits: it ties the rating to the article, not the post."""
    who, word = publisher(article) or "A fact-check", rating(article)
    return Frame(
        f"{who} rated the claim in its article {word}" if word else f"{who} has checked a related claim"
    )


@lru_cache(maxsize=256)
def _every_frame(article: FactCheck) -> tuple[Frame, ...]:
    frames = [*named_frames(article), *short_frames(article), *short_frames(article, again=True)]
    return tuple(sorted([*frames, unnamed_frame(article)], key=lambda frame: -len(frame.text)))


def frame_in(draft: str, article: FactCheck) -> Frame | None:
    """The frame with this article's own publisher, rating and claim that a draft holds as a whole sentence."""
    for frame in _every_frame(article):
        if re.search(rf"(?:^|[.!?][\"']* ){re.escape(frame.text)}(?:[.:](?: |$)|(?<=\?\") |$)", draft):
            return frame
    return None
