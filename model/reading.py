"""An article as sentences, each with its role. Drafting and checking share one reading per article."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import lru_cache
from itertools import pairwise

import numpy as np

from model import pretrained
from model.pretrained import Floats
from model.records import FactCheck, Verdict
from model.text import URL, sentences, squeeze

MAX_CHARACTERS = 60_000
"""Of a longer text, the start and the end are read: fact-checks put their findings there."""


class Role(StrEnum):
    FINDING = "finding"
    """What the article itself says or cites. Only these may be a reason, or back a draft."""
    MYTH = "myth"
    """Quotes or reports the claim under review."""
    FURNITURE = "furniture"
    """Headings, bylines, credits, appeals and embedded posts."""
    CORRECTION = "correction"
    """A notice about the article's own earlier versions."""


@dataclass(frozen=True)
class Sentence:
    index: int
    paragraph: int
    text: str
    role: Role
    quoted: bool = False
    """Mostly someone's words: inside quotation marks, in a block that a colon introduces, or in a private voice."""
    ruling: bool = False
    """In the article's closing section, under a heading such as "Our ruling"."""


@dataclass(frozen=True)
class Reading:
    claim: str
    """The rated claim, or the title where the article gives no claim."""
    sentences: tuple[Sentence, ...]
    _vectors: dict[str, Floats] = field(default_factory=dict, repr=False, compare=False)

    @property
    def findings(self) -> list[Sentence]:
        return [sentence for sentence in self.sentences if sentence.role is Role.FINDING]

    @property
    def vectors(self) -> Floats:
        """One unit-length row for each sentence. `embed` on a shortlist is several times cheaper."""
        return self.embed(range(len(self.sentences)))

    def embed(self, indices: Sequence[int]) -> Floats:
        return self.embed_texts([self.sentences[index].text for index in indices])

    def embed_texts(self, texts: Sequence[str]) -> Floats:
        """One unit-length row for each text, each computed once for this article."""
        if missing := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            self._vectors.update(zip(missing, pretrained.embed(missing, max_tokens=96), strict=True))
        return np.stack([self._vectors[text] for text in texts]) if texts else np.zeros((0, 0), np.float32)


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


NEGATION = _any(r"\b(?:not?|never|none|neither|nor|nothing|nobody|nowhere|cannot)\b", r"n['’]t\b")
REFUTATION = _any(
    r"\b(?:false(?:ly|hoods?)?|fake[ds]?|hoax(?:es)?|bogus|untrue|incorrect(?:ly)?|inaccurate(?:ly)?)\b",
    r"\b(?:fabricat|mislead|misquot|miscaption|misattribut|misrepresent|exaggerat|debunk|satir|parod)\w+",
    r"\b(?:doctored|altered|edited|manipulated|photoshopped|made[- ]up(?! of)|invented|fiction(?:al)?"
    r"|wrong(?:ly)?)\b",
    r"\b(?:baseless|unfounded|unsupported|unproven|scam|AI-generated|artificial intelligence|deepfake)\b",
    r"\b(?:out of context|actually|in fact|in reality|outdated)\b",
)
_RULING = re.compile(
    r"(?:our|the) (?:ruling|rating|verdict|conclusion)|conclusions?|verdict|in (?:sum|summary|short)"
    r"|(?:the )?bottom line|summing up",
    re.IGNORECASE,
)
_CLAIM_HEADING = _any(r"(?:(?:the )?(?:claim|statement)|what was claimed):?")
_FURNITURE = _any(
    r"^(?:about this rating|advertisement|share (?:this|the facts|on)|sources?:|related:|by [\w .'-]{3,40}$)",
    r"^\(?(?:photo|image|video|screenshot|picture)(?: credit| courtesy| via| by|:)",
    r"^\(?(?:read|see|learn|find out) (?:more|also|our|the full)\b",
    r"\b(?:click here|subscribe to our|sign up for our|our newsletter|all rights reserved|donate (?:now"
    r"|today))",
    r"\b(?:we use cookies|cookie policy|follow us on|support our work|become a member)\b",
    r"^\W*(?:\S+ ){0,8}getty images\W*$|[(/]getty images|getty images\)",
    r"\bflagged as part of\b|\bour partnership with\b|\bthird[- ]party fact[- ]?checking (?:scheme|program)",
    r"\bthis (?:article|story|fact[- ]?check) is (?:part of|available)\b|\bcontributed to this (?:report"
    r"|story)",
    r"^(?:for further reading|previously, \w+ (?:looked|reported))|[\U0001f300-\U0001faff]",
    r"\b(?:this|the) fact[- ]?check now\b",
    r"\bflagged by Facebook\b|^for background, here",
    r"\bflagged (?:the|this) (?:post|story)\b",
    r"\bpic\.twitter\.com/|\(@\w+\)|\bby u/\w|\bview this post on\b|\ba post shared by\b",
    r"^(?-i:(?:MOSTLY |HALF )?(?:TRUE|FALSE)|PANTS ON FIRE)\W+the statement\b",
)
_CORRECTION = _any(
    r"^[(\[]?(?:note|corrections?|clarification|updated?s?|editor['’]?s['’]? note)\b[^.:]{0,40}(?:[:—–]"
    r"|\d{4}|$)",
    r"\b(?:earlier|previous|original|initial) version of (?:this|the|our) (?:article|story|fact|item|report"
    r"|piece)",
    r"\b(?:this|the) (?:article|story|fact[- ]?check|item|report|piece) (?:has been|was) "
    r"(?:updated|corrected|amended|changed|revised)",
    r"\bwe(?: have|['’]ve)? (?:updated|corrected|amended|revised) (?:this|the|our)\b",
)
SPREADS = _any(
    r"\b(?:claim(?:s|ed|ing)?|alleg(?:es|ed|edly|ing|ations?)|purport\w*|supposed(?:ly)?|rumou?r(?:s|ed)?)\b",
    r"\b(?:circulat\w+|went viral|going viral|asserts?|asserted|implied|accus(?:es|ed|ing)|seemingly)\b",
    r"\b(?:posts?|memes?|headlines?|captions?|stor(?:y|ies)|tweets?|e-?mails?|ads?|bloggers?|users?"
    r"|readers?)\b"
    r"[^.]{0,60}\b(?:sa(?:ys?|id|ying)|reads?|wrote|state[sd]|suggest\w*|declar\w+|ask(?:s|ed)|shared"
    r"|went on)\b",
    r"\baccording to (?:the|a|an|one|this) (?:\w+ ){0,2}(?:post|meme|story|rumou?r|e-?mail|ad|hoax"
    r"|headline)\b",
    r"\b(?:reads?|says?|said|states?) (?:the|a|an|one) (?:[\w.,]+ ){0,4}(?:post|meme|headline|caption"
    r"|story)\b",
)
SAYS = _any(
    r"\b(?:sa(?:ys?|id|ying)|wrote|writes|tweet(?:s|ed)|told|state[sd]|argu(?:es|ed)|reported|reads?"
    r"|repl(?:y|ied))\b"
)
_SOURCE_LINE = re.compile(
    r"(?<=[”\"])\.?\s+[A-Z][^“”\".!?]{2,70}?, (?:\d{1,2} )?[A-Z][a-z]{2,8} (?:\d{1,2} )?20\d\d\b"
    r"(?=\s+[A-Z“\"\d£]|\s*$)"
)
_RUN_ON_HEADING = re.compile(
    r"(?:^|(?<=[.?”\"] ))(Our (?:ruling|rating)(?= [A-Z\"“])|“[^”]{5,60}[^.!?,]”(?= (?:The|There|In|It) )"
    r"|[A-Z][^.?!“”\":]{10,90}?[a-z\d%]"
    r"(?<! of)(?<! by)(?<! in)(?<! to)(?<! on)(?<! and)(?<! from)(?<! with)(?<! told)"
    r"(?= (?:The|These|This|There|It|In|We|But|If|As|According|From|Since|Between) [a-z\d]))"
)
_OWN_VOICE = _any(
    r"\bwe (?:found|could(?:n['’]t| not)? find|rated?|checked|searched)\b|\bno (?:record|proof|sign)s? of\b",
    r"^(?:however|but|in fact|yet)\b|\b(?:snopes|politifact|fact[- ]check\w*|posts?|users?|stor(?:y|ies)"
    r"|articles?)\b",
    r"\b(?:claim\w*|rumou?rs?|videos?|photos?|images?|quotes?|memes?|evidence|website|search\w*|readers?)\b",
)
_CHECKER = _any(
    r"^However\b|\b(?:snopes|politifact|full fact|no evidence|our (?:ruling|rating))\b",
    r"\bwe (?:\w+ )?(?:found|could(?:n['’]t| not)? find|rated?|checked|searched|asked|contacted)\b",
)
_PRIVATE_VOICE = re.compile(
    r"(?<![A-Z][a-z]{2} )\bI(?:['’](?:m|ve|ll|d)\b| (?=[a-z]))|\b(?:[Mm]y|me) [a-z]|(?<!Yahoo)!(?! [a-z])"
    r"|\[(?:…|\.\.\.)\]"
)
"""What a fact-checker doesn't write outside quotation marks: "I", an exclamation, the mark of a cut."""
_SPEAKER_LABEL = re.compile(
    r"(?!What|Bottom|Context|Verdict|Fact|Conclusion|Note)[A-Z][\w.]+(?: [A-Z][\w.]+)?: "
)
_SIGNATURE = re.compile(r"[—–] ?.{0,80}@\w")
_ABBREVIATION = re.compile(
    r"\b(?:Sens?|Reps?|Gov|Gen|Lt|Col|Sgt|Rev|Prof|Mt|St|vs?|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\.$"
)
_BROKEN_LINE = re.compile(r"(\b(?:Sens?|Reps?|Gov|Gen|Lt|Col|Sgt|Rev|the U\.S|[DR]-\w+)\.)\n(?=\w)")
_STOP = frozenset(
    """a about after all also an and any are as at be been being but by can could did do does for from had
    has have he her him his how i if in into is it its just may more most of on one or our out over said say
    says she so some such than that the their them then there these they this those to up us was we were what
    when where which while who will with would you your not no s t""".split()  # noqa: SIM905
)


def content_words(text: str) -> set[str]:
    """Rough stems of the words that carry meaning, for measuring overlap."""
    words = re.findall(r"\d+(?:[.,]\d+)*|[^\W\d_]+", text.lower())
    return {re.sub(r"(?<=\w{3})(?:ing|ed|es|e|s)$", "", word)[:7] for word in words if word not in _STOP}


def tidy(text: str) -> str:
    """Text without garbled characters and the stray spaces that removed links leave."""
    import ftfy

    text = squeeze(text if text.isascii() and "&" not in text else ftfy.fix_text(text, uncurl_quotes=False))
    text = re.sub(
        r"\s*\(\s*archived(?: here)?(?:\s*,\s*archived)*\s*\)|[\u200b\u202a-\u202e\u2066-\u2069]", "", text
    )
    if text.count('"') % 2 == 0:
        text = re.sub(r'(?<![^\s(])" ?([^"]*?) ?"(?!\w)', r'"\1"', text)
    return re.sub(r"(?<=[(\[“]) | (?=[,;:!?)\]”]|\.(?![.\w]| \.)|['’]s\b)", "", text)


@lru_cache(maxsize=256)
def read(article: FactCheck) -> Reading:
    claim = tidy(article.claim or article.title)
    disputed = article.verdict.side != "true"
    stated = bool(article.claim) and article.claim != article.title
    result: list[Sentence] = []
    ruling = range(0)
    introducer: Role | None = None
    opened = 0
    paragraphs = list(_paragraphs(article.text))
    for number, (paragraph, following) in enumerate(pairwise([*paragraphs, ""])):
        if _RULING.fullmatch(paragraph.rstrip(":.")):
            # A verdict at the top of a page is one paragraph; one at the end runs to the end.
            ruling = range(number, number + 2 if number < len(paragraphs) / 3 else len(paragraphs))
        parts = _split(paragraph)
        shares = list(_quoted_shares(parts))
        roles = [
            _role(
                text, share, claim if disputed else "", stated=stated, refuted=article.verdict.side == "false"
            )
            for text, share in zip(parts, shares, strict=True)
        ]
        if roles[0] is Role.CORRECTION:
            roles = [Role.CORRECTION] * len(parts)
        elif number and disputed and _CLAIM_HEADING.fullmatch(paragraphs[number - 1]):
            roles = [Role.MYTH] * len(parts)
        elif _SIGNATURE.match(following) and not _OWN_VOICE.match(paragraph):
            roles = [Role.FURNITURE] * len(parts)
        # A quotation goes on being the myth in the sentences and the block that follow its report.
        tainted, private = Role.MYTH in roles, _is_private(paragraph)
        for text, share, role in zip(parts, shares, roles, strict=True):
            if role is Role.FINDING and ((share > 0.6 and tainted) or introducer is Role.MYTH):
                role = Role.MYTH
            mostly = share > 0.6 and (text[0] in '"“' or len(text) * (1 - share) < 35)
            quoted = mostly or private or introducer is not None or bool(_SPEAKER_LABEL.match(paragraph))
            result.append(Sentence(len(result), number, text, role, quoted, number in ruling))
        if paragraph.endswith(":"):
            introducer, opened = _introduces(parts, disputed=disputed), number
        elif number == opened + 1 and set(roles) == {Role.FURNITURE} and _is_label(paragraph):
            # The quoted text's own headline or dateline: its body is still to come.
            opened = number
        if introducer and not _continues(following, introducer, distance=number - opened):
            introducer = None
    return Reading(claim, tuple(_with_echoes(result) if article.verdict is Verdict.FALSE else result))


def _with_echoes(found: list[Sentence]) -> Iterator[Sentence]:
    """Mark as myth what only repeats the myth's first report: a quotation that has lost its marks."""
    report = content_words(next((sentence.text for sentence in found if sentence.role is Role.MYTH), ""))
    for sentence in found:
        words = content_words(sentence.text)
        echoes = sentence.role is Role.FINDING and len(words) > 4 and len(words & report) > 0.8 * len(words)
        doubts = NEGATION.search(sentence.text) or REFUTATION.search(sentence.text)
        yield replace(sentence, role=Role.MYTH) if echoes and not doubts else sentence


def _own_words(text: str) -> str:
    return re.sub(r"[“\"][^“”\"]*(?:[”\"]|$)", " ", text)


def _is_private(paragraph: str) -> bool:
    """True for a quotation that has lost its marks and is known only by its voice."""
    own = _own_words(paragraph)
    reports = own != paragraph and SAYS.search(own)
    return bool(_PRIVATE_VOICE.search(own)) and not (reports or _CHECKER.search(own))


def _is_label(paragraph: str) -> bool:
    return not (
        _FURNITURE.search(paragraph)
        or _RULING.fullmatch(paragraph)
        or URL.search(paragraph)
        or paragraph[0] == "("
    )


def _introduces(parts: list[str], *, disputed: bool) -> Role | None:
    """Whose words follow a paragraph that ends in a colon: the myth's, a source's, or the article's own."""
    sentence = parts[-1]
    # In "it read:", the sentence before says what "it" is.
    subject = " ".join(parts[-2:]) if re.search(r"\b[Ii]t (?:read|sa[iy]|state|went)", sentence) else sentence
    spreads = SPREADS.search(subject) or re.search(r"\b(?:article|posts?|story|caption|text)\b", subject)
    if spreads and disputed and not re.search(r"satir|disclaimer", sentence):
        return Role.MYTH
    excerpt = re.search(r"follow|\bbelow\b|emphasis|excerpt|transcript|in part\b", sentence)
    return Role.FINDING if spreads or excerpt or SAYS.search(sentence) else None


def _continues(paragraph: str, block: Role, *, distance: int) -> bool:
    """A quoted block has no closing mark: it goes on until the article is heard again."""
    if distance > 7 or _RULING.fullmatch(paragraph) or re.search(r"^However|Snopes|PolitiFact", paragraph):
        return False
    own = _own_words(paragraph)
    personal = block is Role.MYTH and (_PRIVATE_VOICE.search(own) or re.search(r"\b[Yy]our?\b", own))
    if not distance or (personal and not _CHECKER.search(own)):
        return True
    cites = block is Role.FINDING and re.search(r"\bsaid\b|ccording to|\d{4}", paragraph)
    return not (cites or _OWN_VOICE.search(paragraph) or REFUTATION.search(paragraph))


def _runs_on(before: str, after: str) -> bool:
    time_zone = before.endswith(".m.") and re.match(r"[A-Z]{2,3}\b", after)
    return bool(
        time_zone or _ABBREVIATION.search(before) or (re.match(r"[a-z]+ |[,;]", after) and " " in before)
    )


def _split(paragraph: str) -> list[str]:
    """The sentences, rejoined where an abbreviation was taken for an ending."""
    parts: list[str] = []
    for part in sentences(paragraph):
        if parts and re.search(r"\b[A-Z]\.$", parts[-1]) and re.match(r"[A-Z]\.", part):
            parts[-1] += part
        elif parts and _runs_on(parts[-1], part):
            parts[-1] += " " + part
        else:
            parts.append(part)
    return parts or [paragraph]


def _paragraphs(text: str) -> Iterator[str]:
    if len(text) > MAX_CHARACTERS:
        text = text[: MAX_CHARACTERS // 2] + "\n" + text[-MAX_CHARACTERS // 2 :]
    text = re.sub(r"See Figure \d+ on \S+|^\s*[•▪] *", "", text, flags=re.MULTILINE)
    for line in _BROKEN_LINE.sub(r"\1 ", text).splitlines():
        # Some publishers run a quoted claim, its source and their own first sentence together.
        line = _SOURCE_LINE.sub(lambda found: f"\n{found[0]}\n", tidy(line))
        for part in _RUN_ON_HEADING.sub(r"\n\1\n", line).splitlines():
            if part := part.strip():
                yield re.sub(r"(?<=[a-z]{2}[.?!])(?=[A-Z][a-z]* )", " ", part)


def _quoted_shares(parts: list[str]) -> Iterator[float]:
    """The share of each sentence that lies inside quotation marks, which may span sentences."""
    inside = False
    for text in parts:
        count = 0
        for position, character in enumerate(text):
            if character in "“”":
                inside = character == "“"
            elif character == '"':
                inside = position == 0 or (text[position - 1] in " ([" and position < len(text) - 1)
            count += inside
        yield count / len(text)


def _role(text: str, quoted_share: float, disputed_claim: str, *, stated: bool, refuted: bool) -> Role:
    if _CORRECTION.search(text):
        return Role.CORRECTION
    heading = not re.search(r"[.!?:…][\"'’”)\]]*$", text) and len(text.split()) < 18
    if heading or _FURNITURE.search(text) or len(URL.sub("", text)) < 4:
        return Role.FURNITURE
    if not disputed_claim:
        return Role.FINDING
    own_words = _own_words(text) if quoted_share < 0.95 else ""
    negates = bool(NEGATION.search(own_words)) and not (stated and NEGATION.search(disputed_claim))
    if negates or REFUTATION.search(own_words):
        return Role.FINDING
    wanted = content_words(disputed_claim)
    overlap = len(wanted & content_words(text)) / max(len(wanted), 3)
    objects = re.match(r"(?:However|But|Yet|Still)\b", text) and overlap < 0.6
    if SPREADS.search(own_words) and ((overlap >= 0.2 and not objects) or quoted_share > 0.2):
        return Role.MYTH
    if overlap >= 0.5 and (quoted_share > 0.3 or SAYS.search(own_words)):
        return Role.MYTH
    same_figures = all(word in content_words(text) for word in wanted if word[0].isdigit())
    return Role.MYTH if overlap >= 0.8 and stated and refuted and same_figures else Role.FINDING
