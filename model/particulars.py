"""The parts of a sentence that can be compared exactly: words, names, numbers, dates and quotes."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

ORDINARY_WORDS = Path(__file__).parent / "weights" / "ordinary-words.txt"


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


FUNCTION_WORDS = word_set(
    """a an the this that these those it its they them their theirs he him his she her hers we us our you
    your i me my who whom whose which what when where why how there here is are was were be been being am
    do does did done doing have has had having will would shall should can could may might must of in on at
    to for from by with as into onto about over under than then and or but so if because while also too
    very just s actually really indeed however though although yet still even itself himself herself
    themselves such any some one own out up via per instead rather simply ever either both each mr mrs ms
    dr not no never nor neither none nothing nobody"""
)
MONTHS = word_set("january february march april may june july august september october november december")
WEEKDAYS = word_set("monday tuesday wednesday thursday friday saturday sunday")
NEGATION = re.compile(
    r"\b(?:not(?! only| just)|no(?!-(?!one))|never|nor|neither|none|nothing|nobody|nowhere|without)\b"
)

NEGATED_CLAUSE = re.compile(rf"{NEGATION.pattern}(?:(?! but | and | because | until )[^,;:.()])*")

_TITLES = word_set(
    """president vice senator sen rep representative congressman congresswoman governor gov mayor secretary
    minister prime chancellor judge professor prof sir jr fyi psa nope yep ok lol omg wow wtf rt hey hmm"""
)
_ALIASES = [
    word_set("us usa america american americans united states"),
    word_set("uk britain british britons brits united kingdom"),
    word_set("eu europe european union"),
    word_set("gop republican republicans"),
    word_set("oscars oscar academy"),
    word_set("covid coronavirus"),
    word_set("obamacare affordable aca"),
    word_set("twitter x"),
    word_set("prop proposition"),
    word_set("dept department"),
    word_set("doj justice"),
    word_set("tory tories conservative conservatives"),
    word_set("tv television"),
    word_set("ai artificial"),
]
_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())}
_VALUES |= {word: 20 + 10 * index for index, word in enumerate(_TENS.split())}
_RANKS = {word: value for value, word in enumerate(_ORDINALS.split(), 1)}
_PARTS = {"half": 2, "quarter": 4} | {word: value for word, value in _RANKS.items() if value > 2}
_SCALES = {"dozen": 12, "hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_SHORT_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9, "t": 1e12, "tn": 1e12}
_MULTIPLES = {"twice": 2, "double": 2, "doubled": 2, "triple": 3, "tripled": 3, "quadrupled": 4}
_NUMBER_WORD = (
    rf"(?:{'|'.join(_TENS.split())})(?:[- ](?:{'|'.join(_SMALL.split()[1:10])}))?|{'|'.join(_VALUES)}"
)
_QUANTITY = re.compile(
    rf"""\b(?P<parts>a|one|two|three|four|five|nine)[- ](?P<part>{"|".join(_PARTS)})s?\b
    |\b(?P<half>half)\b(?![- ](?:true|truth))
    |\b(?P<multiple>{"|".join(_MULTIPLES)})\b
    |\b(?P<rank>{"|".join(_ORDINALS.split()[1:])})\b
    |\b(?P<many>{"|".join(_SCALES)})s\b
    |(?:(?P<currency>[$£€])\s?)?
     (?:(?P<digits>\d+(?:,\d{{3}})*(?:\.\d+)?|(?<![\w.])\.\d+)(?:(?P<short>{"|".join(_SHORT_SCALES)})\b)?
       |\b(?P<word>{_NUMBER_WORD}|a(?=\ (?:{"|".join(_SCALES)})\b))\b)
     (?P<scales>(?:[- ](?:{"|".join(_SCALES)})\b)*)
     (?P<unit>\s?%|[- ]percentage[- ]points?\b|[- ]per\s?cent\b|\ (?:dollars|pounds|euros)\b)?""",
    re.VERBOSE,
)
_CURRENCIES = {"dollars": "$", "pounds": "£", "euros": "€"}
_PUNCTUATION = str.maketrans("‘’ʼ`´“”„«»–—−‑", "'''''\"\"\"\"\"----")
_SPELLED_OUT = [
    (re.compile(pattern), full)
    for pattern, full in [
        (r"\bwon't\b", "will not"),
        (r"\bcan'?t\b|\bcannot\b", "can not"),
        (r"n't\b", " not"),
        (r"\b(did|does|do|is|was|are|were|has|have|had|would|could)nt\b", r"\1 not"),
        (r"\b(it|that|there|here|he|she|what|who)'s\b", r"\1 is"),
        (r"'re\b", " are"),
        (r"'ve\b", " have"),
        (r"'ll\b", " will"),
        (r"'d\b", " would"),
        (r"\bi'm\b", "i am"),
        (r"\b([a-z])\.(?=[a-z]\b)", r"\1"),
    ]
]
_SHORT_MONTH = re.compile(r"\b(jan|feb|aug|sept?|oct|nov|dec|apr)\b\.?")
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
_PAUSE = re.compile(r"[,;:.] |[()]| (?:and|but|while) ")
_CASED_WORD = re.compile(r"(?:[A-Z]\.){2,}|[^\W\d_]+")
_QUOTE = re.compile(r"\"([^\"]+)\"|(?<![\w])'((?:[^']|(?<=\w)'(?=\w))+)'(?!\w)")


@dataclass(frozen=True)
class Quantity:
    """A number as a text gives it."""

    value: float
    unit: str
    """A currency sign, "%", "points", "year", "many" (as in "thousands"), or empty."""
    text: str
    before: str
    """The few words that lead up to it, such as "more than"."""
    after: str


def plain(text: str) -> str:
    """The text with straight quotes and dashes, and without accents or invisible characters."""
    parts = unicodedata.normalize("NFKD", text.translate(_PUNCTUATION))
    return " ".join("".join(c for c in parts if unicodedata.category(c) not in ("Mn", "Cf")).split())


@lru_cache(maxsize=8192)
def fold(text: str) -> str:
    """The plain text in lower case, with contractions and short month names written out."""
    text = (text if text.isascii() else plain(text)).lower()
    for pattern, full in _SPELLED_OUT:
        text = pattern.sub(full, text)
    return _SHORT_MONTH.sub(lambda short: next(month for month in MONTHS if month.startswith(short[1])), text)


@lru_cache(maxsize=8192)
def words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(fold(text)))


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem.snowball import EnglishStemmer

    stemmer: Callable[[str], str] = lru_cache(maxsize=50_000)(EnglishStemmer().stem)
    return stemmer


def stem(word: str) -> str:
    return _stemmer()(word)


@lru_cache(maxsize=8192)
def stems(text: str) -> frozenset[str]:
    """The stems of the words that carry content."""
    return frozenset(stem(word) for word in words(text) if word not in FUNCTION_WORDS)


def share(part: frozenset[str], whole: frozenset[str]) -> float:
    """How much of `part` is in `whole`; 0 for an empty part."""
    return len(part & whole) / len(part) if part else 0.0


def is_negated(text: str) -> bool:
    return bool(NEGATION.search(fold(text)))


def names(text: str) -> list[str]:
    """Runs of capitalised words. A sentence's first word counts, so callers weed out ordinary words."""
    text, runs, end = plain(text), list[list[str]](), -2
    for match in _CASED_WORD.finditer(text):
        word = match[0]
        if not word[0].isupper() or len(word) == 1 or (word.lower() in FUNCTION_WORDS and word != "US"):
            continue
        if text[match.end() : match.end() + 2] == "'t":
            continue
        if runs and text[end : match.start()] == " ":
            runs[-1].append(word)
        else:
            runs.append([word])
        end = match.end()
    return [" ".join(run) for run in runs]


def quotes(text: str) -> list[str]:
    return [(double or single).strip(" ,.") for double, single in _QUOTE.findall(plain(text))]


@lru_cache(maxsize=8192)
def quantities(text: str) -> tuple[Quantity, ...]:
    """Every number, in digits or words. A lone "one" is left out, as it is mostly a pronoun."""
    text, found = fold(text), []
    for match in _QUANTITY.finditer(text):
        if match[0] != "one":
            before = _PAUSE.split(text[: match.start()][-60:])[-1].split()[-3:]
            after = _WORD.findall(_PAUSE.split(text[match.end() :][:60])[0])[:4]
            found.append(Quantity(*_measure(match), match[0], " ".join(before), " ".join(after)))
    for match in re.finditer(r"\bone in (two|three|four|five|ten)\b", text):
        found.append(
            Quantity(100 / _VALUES[match[1]], "%", match[0], " ".join(text[: match.start()].split()[-2:]), "")
        )
    return tuple(found)


def _measure(match: re.Match[str]) -> tuple[float, str]:
    if match["part"]:
        return 100 * _VALUES.get(match["parts"], 1) / _PARTS[match["part"]], "%"
    if match["half"]:
        return 50, "%"
    if match["many"]:
        return _SCALES[match["many"]], "many"
    if match["multiple"] or match["rank"]:
        return (_MULTIPLES | _RANKS)[match[0]], ""
    if re.fullmatch(r"1[5-9]\d\d|20\d\d", match[0]):
        return int(match[0]), "year"
    if match["digits"]:
        value = float(match["digits"].replace(",", "")) * _SHORT_SCALES.get(match["short"], 1)
    else:
        value = sum(_VALUES.get(word, 1) for word in re.split("[- ]", match["word"]))
    for scale in _WORD.findall(match["scales"]):
        value *= _SCALES[scale]
    unit = (match["unit"] or "").strip(" -")
    if unit:
        unit = _CURRENCIES.get(unit) or ("points" if "point" in unit else "%")
    return round(value, 6), match["currency"] or unit


@cache
def ordinary_words() -> frozenset[str]:
    """English words that are mostly written in lower case. `factreply train words` makes the list."""
    return word_set(ORDINARY_WORDS.read_text(encoding="utf-8"))


def proper_names(text: str) -> list[str]:
    """The names in a sentence, without ordinary words capitalised for their place or for emphasis."""
    runs, found = names(text), []
    shouted = sum(len(run.split()) for run in runs) > max(4, 0.6 * len(stems(text)))
    for run in runs:
        parts = run.split()
        opens = re.search(rf"(?:^|[.!?:\"] ?)\W*{re.escape(run)}", plain(text))
        kept = [
            part
            for index, part in enumerate(parts)
            if part.lower() not in _TITLES
            and not (
                part.lower() in ordinary_words()
                and part != "US"
                and (shouted or part.isupper() or (opens and index == 0))
            )
        ]
        if kept:
            found.append(" ".join(kept))
    return found


def has_name(word: str, text: str) -> bool:
    """Whether the text has a word of a name: itself, spelled out, or as "Russian" is to "Russia"."""
    have = set(words(text))
    if word in have or stem(word) in stems(text) or any(word in group and have & group for group in _ALIASES):
        return True
    if any(
        len(root := word.removesuffix(end)) > 3 and root in have for end in ("n", "an", "ian", "i", "ese")
    ):
        return True
    if len(word) > 3 and any(word + end in have for end in ("n", "an", "ian", "i", "ese")):
        return True
    if any(word.startswith(short.lower()) for short in re.findall(r"(?<=, )([A-Z][a-z]{2,4})\.", text)):
        return True
    runs = re.findall(
        r"[A-Z][a-z]+(?: (?:of |and |for |the )*[A-Z][a-z]+)+", re.sub(r"\b([A-Z])\. ", r"\1x ", text)
    )
    spelled = (
        re.sub(r"\B\w| ", "", form).lower() for run in runs for form in (run, re.sub(r"\b[a-z]+", "", run))
    )
    return 1 < len(word) < 6 and any(word in initials for initials in spelled)


def denied(text: str) -> frozenset[str]:
    """The stems that stand between a negation and the end of its clause."""
    return stems(" ".join(NEGATED_CLAUSE.findall(fold(text))))
