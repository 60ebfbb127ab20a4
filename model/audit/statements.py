"""Takes a draft's sentence apart into verdicts, facts and courtesy, so that no fact rides along unchecked."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache
from urllib.parse import urlsplit

from model.audit.courtesy import AROUND_VERDICT, is_courtesy
from model.audit.verdicts import MIX, MT, Stated, T, take_verdicts
from model.particulars import has_name, plain, share, stems, words
from model.reading import read
from model.records import FactCheck
from model.stance import statement

_PUBLISHERS = re.compile(
    r"\b(?:(?i:snopes|politi ?fact|factcheck\.org|reuters|checkyourfact|truthorfiction)(?:\.com)?|Full ?Fact"
    r"|AFP|AP|(?:[Tt]he )?(?:Associated Press|Washington Post|New York Times|BBC)|CNN|USA Today|Lead Stories"
    r"|Africa Check|Check Your Fact|Logically|AAP|(?:Health|Science|Climate) Feedback)(?: Fact Check)?\b(?!-)"
)
CLAIM = r"(?:claims?|rumou?rs?|stor(?:y|ies)|idea|statement|assertion|notion|suggestion|posts?|meme|reports?)"
_BREAK = re.compile(
    r"(\s*(?:[,:;!?]+(?=\s|$)|\s-+\s|--|[()|]|\.(?=\s*$)|\.\.\.)\s*(?:(?:and|but|so|because|since)\s+)?"
    r"|\s+(?:and|but|so|because|since)\s+)"
)
_CONTRAST = re.compile(r"\b(?:but|though|although|however|except)\b", re.IGNORECASE)
_REFERS = re.compile(
    rf"\b(?:(?:the|this|that|a) )?(?:viral |online )?{CLAIM}(?: (?:that|saying(?: that)?|claiming(?: that)?) "
    r'|[:,]? (?="))|(?<=rated )(?=")|(?<=rates )(?=")|(?<=checked )(?=")|^(?=")|(?<=into )whether '
    r"|(?<=checked )whether ",
    re.IGNORECASE,
)
_IT_IS_THAT = re.compile(r"^(?:(?:no|sorry|actually),? )?(it(?:'s| is| isn't) [\w' ]{2,25}?) that (.+)", re.I)
_CREDIT = re.compile(
    r"^(?:as )?(?:PUBLISHER|we|fact[- ]checkers|the (?:article|fact[- ]check))(?:'s (?:fact[- ]check"
    r"|review))?"
    r" (?:also )?(?:found|finds|says|said|reports|reported|notes|noted|explains|concluded|concludes"
    r"|points out|confirmed|confirms|shows|determined)(?: that)? (?=\S+ \S+ \S)",
    re.IGNORECASE,
)
_LEADING = re.compile(
    r"^(?:(?:and|but|so|actually|in fact|however|fyi|it turns out(?: that)?|turns out|the (?:truth"
    r"|fact) is(?: that)?"
    r"|(?:just )?(?:a )?(?:quick |friendly )?(?:heads[- ]up|note|reminder) that|(?:please )?note that"
    r"|(?:it's |it is )?worth (?:noting|knowing|remembering)(?: that)?|(?:keep|bear) in mind(?: that)?"
    r"|i'm afraid(?: that)?|did you know(?: that)?|(?:it's|it is) true that)\s+)+",
    re.IGNORECASE,
)
_QUOTES_SOMEONE = re.compile(
    r"^(?P<who>(?:[A-Z][\w.-]+ ){1,3}|s?he )(?P<no>never |did(?:n't| not) )?(?:really |actually |did )*"
    r"(?:said|say|wrote|write|posted|post|tweeted|tweet) (?:this|that|it)$"
)
_FAULTS_CHECKER = re.compile(
    r"\b(?:check|checkers?|publisher|rating|verdict|we) (?:is|are|was|were|got it) (?:wrong|mistaken)\b",
    re.IGNORECASE,
)
_SPEAKER = re.compile(
    rf"\b(?:[A-Z][\w.-]+ )*([A-Z][\w-]+)(?:'s? (?:{CLAIM}|figures?|numbers?|comparison|point|tweet)\b"
    r"|(?= (?:is|was) (?:\w+ )?(?:wrong|right|correct|incorrect)\b))"
)


@dataclass
class Statements:
    verdicts: list[Stated] = field(default_factory=list)
    facts: list[str] = field(default_factory=list)
    rated: str = ""
    """What the sentence gives as the claim that was rated."""
    other_publishers: list[str] = field(default_factory=list)


def publisher_of(article: FactCheck) -> str:
    host = (urlsplit(article.url).hostname or "") if "[" not in article.url else ""
    return article.publisher or host.removeprefix("www.").partition(".")[0].capitalize()


@lru_cache(maxsize=64)
def _own_name(publisher: str) -> re.Pattern[str]:
    """The publisher's name with or without its spaces, "The", ".com" or "Fact Check"."""
    core = re.sub(r"^the |\.(?:com|org)$|(?<=\w) fact[- ]?check$", "", plain(publisher), flags=re.IGNORECASE)
    letters = r"\s?".join(map(re.escape, core.replace(" ", ""))) or "(?!)"
    return re.compile(rf"(?<!\w)(?:the )?{letters}(?:\.com|\.org)?(?![\w-])", re.IGNORECASE)


def parse(sentence: str, article: FactCheck) -> Statements:
    """The statements of a sentence that has no link or handle."""
    text = plain(re.sub(r"\s*[—–]\s+|\s*—\s*", " - ", sentence))
    text = re.sub(r"(?i)#fact_?check\w*", "", text).strip()
    that = _IT_IS_THAT.match(text)
    lead = _aside(that[1], article) if that else None
    if that and lead and lead.verdicts and lead.verdicts[0].fits[0] is not T:
        rated, *rest = re.split(r"[;:] | - ", that[2], maxsplit=1)
        return replace(_clauses("".join(rest), article), verdicts=lead.verdicts, rated=rated)
    for refers in _REFERS.finditer(text):
        if found := _with_claim(text[: refers.start()], text[refers.end() :], article):
            return found
    return _clauses(text, article)


def _with_claim(before: str, after: str, article: FactCheck) -> Statements | None:
    """Reads "[before] the claim that [the claim] [verdict]", trying each place where the claim may end."""
    ends = [gap.start() for gap in re.finditer(r"\s+|$", after)]
    if after.startswith('"'):
        ends = [mark.end() for mark in re.finditer('"', after)][1:]
    # The claim may hold verdict words itself, so it ends no sooner than its last word from the article.
    known = stems(read(article).claim)
    for end in sorted(ends, key=lambda end: (-len(stems(after[:end]) & known), end)):
        rest = _BREAK.split(after[end:].lstrip(", "), maxsplit=1)[0]
        clause = _aside(f"{_BREAK.split(before)[-1]} this claim {rest}", article)
        if clause and len(words(after[:end])) > 1 and (clause.verdicts or (before and not words(rest))):
            found = _clauses(f"{before} this claim {after[end:].lstrip(', ')}", article)
            return replace(found, rated=after[:end].strip(' ".,'))
    return None


def _clauses(text: str, article: FactCheck) -> Statements:
    hidden = re.sub(r'"[^"]{25,}"', lambda quote: "_" * len(quote[0]), text)
    cuts = [0, *(edge for gap in _BREAK.finditer(hidden) for edge in gap.span()), len(text)]
    spans = [(start, end) for start, end in zip(cuts[::2], cuts[1::2], strict=True) if words(text[start:end])]
    asides = [_aside(text[start:end], article) for start, end in spans]
    result, run = Statements(), list[int]()

    def close() -> None:
        if run:
            result.facts.append(_bare(text[run[0] : run[-1]], article))
            run.clear()

    for index, ((start, end), aside) in enumerate(zip(spans, asides, strict=True)):
        gap = text[spans[index - 1][1] : start] if index else ""
        said = words(text[start:end])
        # After a fact, a few words may be the end of its list or comparison and not a remark of their own.
        listed = bool(run) and len(said) < 3 and not re.search(r"[:;(-]", gap) and not _remark(said)
        inside = bool(run) and not all(asides[index:]) and not (aside and aside.verdicts)
        if aside is None or listed or inside:
            run += [start, end]
            continue
        close()
        answers = " ".join(said) in ("yes", "no", "nope", "yep", "right")
        if answers and any(later is None or later.verdicts for later in asides[index + 1 :]):
            continue
        if _CONTRAST.search(text[end : end + 12]):
            aside.verdicts = [
                replace(s, fits=(*s.fits, MIX, MT)) if T in s.fits else s for s in aside.verdicts
            ]
        result.verdicts += aside.verdicts
        result.other_publishers += aside.other_publishers
    close()
    return result


def _remark(said: tuple[str, ...]) -> bool:
    return bool(
        {"though", "however", "sorry", "per", "says", "via", "unfortunately", "fyi", "see"} & set(said)
    )


def _aside(clause: str, article: FactCheck) -> Statements | None:
    """What a clause states if it is only a verdict or courtesy; None if it may state a fact."""
    clause = _own_name(publisher_of(article)).sub("publisher", clause)
    others = _PUBLISHERS.findall(clause)
    if others and re.search(r"\b(?:also|too|both)\b", clause):
        return None
    clause = _PUBLISHERS.sub("publisher", clause)
    clause = _SPEAKER.sub(lambda found: "this" if made_claim(found[1], article) else found[0], clause)
    clause = _QUOTES_SOMEONE.sub(lambda found: _as_verdict(found, article), clause)
    if "attribut" in article.rating.lower() and article.verdict.side == "false":
        clause = re.sub(r"(?i)\bmisattributed\b", "false", clause)
    thing = re.fullmatch(r"(?i)(?:the|this) (\w+)( is (?:real|genuine|authentic))", clause)
    if thing and article.verdict is T and stems(thing[1]) <= stems(f"{article.claim} {article.title}"):
        clause = "this" + thing[2]
    if "caption" in article.rating.lower():
        clause = re.sub(
            r"\bcaption\b|\b(?:photo|image|picture|video|clip)(?= is miscaptioned)", "claim", clause
        )
    if "fake" in article.rating.lower():
        clause = re.sub(
            r"\b(?:photo|image|picture|video|screenshot|clip|map|cover|letter|ad|chart)(?= is (?:a )?fake)",
            "",
            clause,
        )
    if _FAULTS_CHECKER.search(clause):
        return None
    verdicts, rest = take_verdicts(clause, article)
    if verdicts and AROUND_VERDICT.issuperset(rest):
        return Statements(verdicts=verdicts, other_publishers=others)
    topic = stems(f"{article.claim} {article.title}")
    if is_courtesy(rest if re.search(r"\b(?:if|whether)\b", clause) else words(clause), topic):
        return Statements(other_publishers=others)
    return None


@lru_cache(maxsize=1024)
def made_claim(name: str, article: FactCheck) -> bool:
    """Whether the article gives this surname as the source of the claim."""
    reading, name = read(article), re.escape(name)
    owns = re.compile(rf"\b{name}['’]s? (?:\w+ )?(?:claim|statement|talking point|comparison|assertion)")
    says = re.compile(rf"\b{name}(?:, [^,]+,)? (?:\w+ )?(?:said|says|claim|wrote|tweeted|asserted|told)")
    return bool(owns.search(article.title)) or any(
        owns.search(each.text)
        or (says.search(each.text) and share(stems(reading.claim), stems(each.text)) > 0.5)
        for each in reading.sentences
    )


def _bare(fact: str, article: FactCheck) -> str:
    """A fact without the words that only introduce it or credit the publisher."""
    fact, own = _LEADING.sub("", fact), _own_name(publisher_of(article))
    marked = own.sub("PUBLISHER", fact, count=1)
    if credit := _CREDIT.match(marked):
        rest = marked[credit.end() :].replace("PUBLISHER", publisher_of(article))
        if re.match(r"(?:no|zero|little) (?:\w+ )?(?:evidence|proof|record|sign|trace|report)|nothing", rest):
            return f"There is {rest}"
        if not re.match(r"(?:no|an?|only|\d+|several|some) ", rest) or credit[0].endswith("that "):
            return rest
    return fact


def _as_verdict(found: re.Match[str], article: FactCheck) -> str:
    """Where the claim is that someone said a thing, "she never said this" is the verdict."""
    quoted = re.match(
        r"(.{0,60}?)\b(?:said|say|wrote|write|post(?:ed)?|tweet(?:ed)?|[Qq]uote)\b", statement(article)
    )
    speaker = words(found["who"])[-1]
    if quoted and (speaker in ("he", "she") or has_name(speaker, quoted[1])):
        return "this is false" if found["no"] else "this is true"
    return found[0]
