"""Whether a sentence can be understood away from its article, and the small repairs that make it so."""

import re
from dataclasses import dataclass
from itertools import takewhile

from model.drafting.clauses import plain_start
from model.drafting.grammar import as_sentence, balanced, tag_of, tagged
from model.drafting.people import mentions
from model.particulars import word_set
from model.reading import content_words
from model.text import URL

_SUBJECT_MATTER = word_set(
    """claim claims rumor rumour rumors story quote quotation photo photograph picture image images photos video
    videos clip footage meme screenshot post posts tweet statement headline hoax article recording
    audio words remark narrative tale allegation assertion"""
)
"""What a reply may call "the ..." or "this ...", since the post at hand is one of these."""
_WELL_KNOWN = word_set(
    """world country nation government president economy internet public law time year state federal average
    first last most past only same majority vast number total truth fact way population military media real
    original actual official full overall national latest largest highest lowest best"""
)
_LEANS_ON_ARTICLE = re.compile(
    r"^(?:Yesterday|Identified|Really|Afterwards|Imagine|In particular|Meaning|Indicating|Suggesting|Aforementioned"
    r"|Once again|As you can|On (?:the )?one hand|Below|Including"
    r"|Doing so|In the first instance"
    r"|The result|Then"
    r"|Later|Until then|Since then|By then|Before that"
    r"|After that|At (?:that|the) (?:time|point)"
    r"|Here|Such"
    r"|Another|Others?|The (?:other|latter|former|rest|same|second|third|answer|first)"
    r"|Both(?! \w+ (?:\w+ )?and)|Neither(?!.* nor )"
    r"|Nor|Or|Not|Even(?! if| though| after| when)|Similar|Earlier|Because|Which|Instead|Otherwise|Next"
    r"|Let['’]s|So)\b"
    r"|\b(?:(?:the|as) (?:above|below|following|(?:claims?|rumou?r|post|video|images?|clip|graphic|quote"
    r"|linked) (?:above|below)|aforementioned|latter)|aforementioned|(?:later"
    r"|earlier) in this|(?:above|below)(?=[.,:)]|-mentioned)"
    r"|here(?=[.,:)]| at)|(?:until|since|by|back) then|(?:that|the) same (?:day|year|month|week|time|period)"
    r"|(?:this|last|next) "
    r"(?:week|weekend|month|morning)|yesterday|tomorrow|(?<!every )(?<!each )(?:Mon|Tues|Wednes|Thurs|Fri|Satur"
    r"|Sun)day(?!,? [A-Z\d]| (?:morning|evening|night)s)"
    r"|(?:do|does|did|doing|done) (?:so|this|that|just that)|(?:numbers|figures|data) cited|that (?:year|day|month"
    r"|time|period|figure|number|point"
    r"|case|date)|in question|either(?=\.$)|as well(?=\.$)|(?:days?|weeks?|months?|years?) (?:later"
    r"|earlier)(?=,))\b"
)
_LEANS_ON_PREVIOUS = re.compile(
    r"(?<!than \w{8} )(?<!than \w{6} )(?<!or \w{8} )\belse\b|\bthe (?:same )?period\b(?! of| from| between| \d)"
    r"|\b(?:in|of|on|from) the same \w+(?!.* as )|\b(?:in|under) both \w+|\beach \w+ found|^[^,\"]* called it a\b"
    r"|\binstead\.$|^None of the other|\bwas (?:his|hers"
    r"|theirs)\.$",
    re.IGNORECASE,
)
_NO_REASON = re.compile(
    r"(?:statement|claim|point|phrasing)\b.*(?:(?:needs|requires|ignores|leaves out|misses|missing|lacks) (?:\w+ ){0,3}"
    r"(?:information|context|details|clarification|nuance)\W*$|tell the whole story\W*$|as far as it goes"
    r"|element of truth)"
    r"|\bis on solid ground\b|\b(?:r(?:at|ul)(?:e|es|ed) (?:it|this|that|the|his|her|their|\w+['’]s)\b|(?:our|this"
    r"|a) (?:rating|ruling)"
    r"|Pants on Fire|(?:Mostly|Half) (?:True|False)|Truth-O-Meter|reached out|(?:not|n['’]t"
    r"|never) (?:\w+ )?(?:respond|reply|hear back|return (?:\w+ ){0,2}(?:request|call|e-?mail|inquir))"
    r"|will update|receive a response|frequently fact|has (?:fact-checked|addressed|a long history|debunked"
    r"|reported on)|^(?:we|snopes"
    r"|politifact|full fact) (?:\w+ )?(?:contacted|asked|emailed|looked|explored)\b(?!.*\b(?:but|found)\b)"
    r"|decided to|wanted to|wondered|previously (?:reported|fact-checked|debunked|covered)|readers?\b"
    r"|fact[- ]check(?:ed|ing)? (?:it|this|the|a)\b)",
    re.IGNORECASE,
)
_FIRST_PERSON = re.compile(r"\b(?:[Ww]e|[Oo]urs?|us|I(?![.-])|[Mm]y|me)\b")
# Only the checker's own work: an unmarked quotation's "we" is someone else.
_CHECKS = (
    r"(?:check|search|review|confirm|interview|consult|contact|ask|examin|determin|locat|verif[iy]|trac)"
)
_WE = re.compile(
    r"\b[Ww]e(?:(?P<have>['’]ve| have)(?P<not>n['’]t)?|(?P<were> were)(?= unable| not able|n['’]t able))?"
    rf"(?= (?:\w+ly |never |not )?(?:found|saw|seen|spoke|talked|ran|spotted|unable|able|{_CHECKS}ed"
    rf"|(?:could|did|can)(?:n['’]t|['’]t| ?not)? (?:\w+ly )?(?:find|see|{_CHECKS}e?))\b)"
)
_UNFINISHED = re.compile(
    r"\b(?:(?:it|that|they|would|could) (?:was|is|were|have|did|does)|(?:was|is|were|do|does|did) not|saying|and|read"
    r"|can)\.$"
)
_SPLIT_WORD = re.compile(r"(?:^| )(?:[b-uwyz] |[b-z],|[B-HJ-WYZ] (?=[a-z]{1,2} )(?!is|of|in|to|on|or|as|at))")
_RUN_IN_HEADING = re.compile(r"[a-z][’']? (?:The (?:UK |[a-z])|(?:This|There|It|People) [a-z])")
_COUNT = re.compile(r"(?:One|Two|Three|Four|All \w+|Most|Some|None|Many|Each|Several|Few|Half) (\w+)")
_IS_MEDIA = re.compile(
    r"It (?:\w+ly |first |(?:did|does)(?: not|n['’]t) )?(?:show(?:s|ed)?|originated|depict(?:s|ed)?"
    r"|was (?:\w+ly )?(?:taken|filmed|captured|recorded|generated|created))\b"
)
_PERSONAL = re.compile(r"\b(?:[Hh]e|[Ss]he|[Hh]is|[Hh]er|him)\b")
_EMPTY_IT = re.compile(
    r"[Ii]t(?:['’]s| is| was| isn['’]t| would be| remains)? (?:\w+ ){0,2}(?:(?:true|clear|unclear|possible"
    r"|impossible"
    r"|worth|likely|unlikely|wrong|misleading|accurate|inaccurate|correct|incorrect|false|fair|hard|difficult"
    r"|illegal|legal"
    r"|known|unknown|common|rare|early|soon|easier|safe|stretch|exaggeration|estimated|thought|appears|seems"
    r"|certain|case)"
    r" (?:that|to|whether|if|how|what|why|for)\b)"
)


@dataclass(frozen=True)
class Setting:
    """What a sentence's references may be resolved against."""

    publisher: str
    people: dict[str, list[str]]
    claim: str
    topic: str
    """The claim and the title: what the reply's reader is taken to know."""
    text: str


def _unquoted(text: str) -> str:
    """The text with quoted words blanked, at the same length."""
    return re.sub(r"(?<=[“\"])[^“”\"]*(?=[”\"])", lambda m: _blank(text, m), text)


def _blank(text: str, found: re.Match[str]) -> str:
    opened = text[found.start() - 1] == "“" or text.count('"', 0, found.start()) % 2
    return "_" * len(found[0]) if opened else found[0]


def stand_alone(text: str, previous: str, setting: Setting, *, follows: bool = False) -> str | None:
    """The sentence as a reply can carry it, or None if it leans on the rest of the article.

    `previous` is the text just before it in the article. With `follows`, that text is in the reply too.
    """
    bare = _unquoted(text)
    if not balanced(text) or URL.search(text) or re.search(r"[?�<>{}|*]|\.\.\.|…", bare):
        return None
    if not re.search(r"[.][\"”’']*$", text) or text[0] in "([" or _NO_REASON.search(bare):
        return None
    if _LEANS_ON_ARTICLE.search(bare) or _SPLIT_WORD.search(text) or _UNFINISHED.search(bare):
        return None
    if _RUN_IN_HEADING.search(bare):
        return None
    if setting.publisher:
        text = _without_we(text, setting.publisher)
    if _FIRST_PERSON.search(_unquoted(text)):
        return None
    if follows:
        return text
    if _LEANS_ON_PREVIOUS.search(_unquoted(text)):
        return None
    resolved = _with_person(_with_site(_with_thing(text, previous), previous), previous, setting)
    return None if resolved is None or _dangles(resolved) else as_sentence(resolved)


def _without_we(text: str, publisher: str) -> str:
    found = _WE.search(_unquoted(text))
    if not found:
        text = re.sub(r"^We don['’]t know(?= whether| if| how)", lambda _: f"{publisher} doesn't know", text)
        owner = publisher + ("'" if publisher.endswith("s") else "'s")
        text = re.sub(r"^Our(?= (?:investigation|research|search|analysis|review))", lambda _: owner, text)
        return re.sub(r"(?<=\btold )us\b", lambda _: publisher, text, count=1)
    # A source says "we have verified" too; only a checker reports having found nothing.
    if (
        found["have"]
        and not found["not"]
        and not re.match(r" (?:not|never|\w+ no|checked|spoken)\b", text[found.end() :])
    ):
        return text
    verb = f" has{found['not'] or ''}" if found["have"] else " was" if found["were"] else ""
    return text[: found.start()] + publisher + verb + text[found.end() :]


def _with_thing(text: str, previous: str) -> str:
    """Turn an opening "It" into "The photo" when that was the subject just before."""
    subject = re.match(
        r"(?:While |Although |Though )?(?:[Tt]he|[Tt]his) (?:viral )?(\w+) (?!of)", plain_start(previous)
    )
    if _IS_MEDIA.match(text):
        subject = re.search(
            r"\b(photo(?:graph)?|picture|image|video|clip|footage|story|rumor|quote)\b", previous
        )
    if not re.match(r"It\b(?!['’]s been)", text) or _EMPTY_IT.match(text) or not subject:
        return text
    same_sentence = (
        re.match(r"(?:And )?(?:[Ww]hile|(?:Al|al)?[Tt]hough) .*, ?$", previous) and tag_of(subject[1]) == "NN"
    )
    if not (subject[1] in _SUBJECT_MATTER or same_sentence) or subject[1].endswith("s") or subject[1] in text:
        return text
    return re.sub(r"^It(['’]s)?", lambda it: f"The {subject[1]}{' is' if it[1] else ''}", text)


def _with_site(text: str, previous: str) -> str:
    """Turn an opening "The site" into its address, when the sentence before gave just one."""
    sites = set(re.findall(r"\b[\w-]+\.(?:com|net|org|info|news)\b", previous))
    return re.sub(r"^The (?:web)?site\b(?= [a-z]+s )", sites.pop(), text) if len(sites) == 1 else text


def _with_person(text: str, previous: str, setting: Setting) -> str | None:
    """Name the person behind a first "he" or "she", when only one person can be meant."""
    pronoun = _PERSONAL.search(text)
    if not pronoun:
        return text
    before = text[: pronoun.start()]
    if mentions(before, setting.people) or re.search(
        r"\b(?:[A-Z][a-z]+ [A-Z][a-z]+|(?:that|of|evidence|show(?:s|ed)?) [A-Z][a-z]+|man|woman|boy|girl|president"
        r"|person|student"
        r"|officer|child|pope)\b",
        re.sub(r"^(?:On|In|By|Since) [A-Z][a-z]+(?=\.? \d)", "", before),
    ):
        return text
    named = mentions(previous, setting.people)
    surnames = {mention.surname for mention in named}
    if (
        len(surnames) != 1
        or not balanced(before)
        or (named[0].start > 30 and named[0].surname not in setting.topic)
        or re.match(r"(?i)her|\w+['’]", text[pronoun.start() :])
    ):
        return None
    surname = named[0].surname
    others = re.search(
        r"\b(?:man|woman|wife|husband|son|daughter|father|mother|spokes\w+|user|someone|person|namesake"
        r"|impersonator|impostor|lookalike|(?:the|same) name)\b",
        previous,
    )
    # Someone whom the claim doesn't name must be the only person in sight.
    rivals = surname not in setting.topic and any(
        surname not in name
        for name in re.findall(r"(?<=. )[A-Z][a-z]+ [A-Z][a-z]+", previous[named[0].end :])
    )
    if others or rivals or surname.lower() in text.lower() or len(setting.people[surname]) > 1:
        return None
    return before + surname + "'s" * (pronoun[0].lower() == "his") + text[pronoun.end() :]


def _dangles(text: str) -> bool:
    if (count := _COUNT.match(text)) and tag_of(count[1]) in ("VBD", "VBZ", "VBP", "MD", "RB"):
        return True
    tokens = tagged(_unquoted(text))
    nouns = plurals = 0
    for index, (word, tag) in enumerate(tokens):
        lower = word.lower()
        after, after_tag = tokens[index + 1] if index + 1 < len(tokens) else (".", ".")
        before_tag = tokens[index - 1][1] if index else "IN"
        if lower in ("they", "their", "them") and not plurals:
            return True
        if lower in ("it", "its") and not nouns and not _EMPTY_IT.search(text):
            return True
        phrase = takewhile(lambda token: token[1].startswith(("JJ", "NN", "RBS", "VBN")), tokens[index + 1 :])
        matter = after in _SUBJECT_MATTER or any(part in _SUBJECT_MATTER for part, _ in phrase)
        if lower in ("this", "these") and not matter and not (nouns > 1 and "NN" not in after_tag):
            return True
        if (
            lower == "those"
            and (after_tag in ("NNS", "CD", "VBP", "VBD", ".", ",") or after == "same")
            and not matter
        ):
            return True
        pointing = before_tag in ("IN", "TO") and tokens[index - 1][0] not in ("so", "given", "except", "in")
        if lower == "that" and (not index or pointing or after == ".") and not matter:
            return True
        nouns += tag.startswith("NN")
        plurals += tag in ("NNS", "NNPS") or (lower == "and" and nouns > 0)
    return False


def unexplained(text: str, known: str) -> list[str]:
    """Phrases such as "the study" whose noun the reader has met neither in `known` nor earlier in the text."""
    met = content_words(known)
    tokens, found = tagged(_unquoted(text)), []
    for index, (word, _) in enumerate(tokens):
        if word.lower() not in ("the", "such"):
            met |= content_words(word) if index and not _in_definite(tokens, index) else set()
            continue
        end = index + 1
        while end < len(tokens) and tokens[end][1].startswith(("JJ", "NN", "CD")):
            end += 1
        phrase = [part for part, _ in tokens[index + 1 : end]]
        explained = end < len(tokens) and tokens[end][0] in ("of", "that", "who", "for", "between", "to")
        if not phrase or explained or any(part[0].isupper() or part[0].isdigit() for part in phrase):
            continue
        if not (set(phrase) & (_SUBJECT_MATTER | _WELL_KNOWN) or content_words(phrase[-1]) & met):
            found.append(" ".join(phrase))
    return found


def _in_definite(tokens: tuple[tuple[str, str], ...], index: int) -> bool:
    return tokens[index - 1][0].lower() == "the" and tag_of(tokens[index][0]).startswith("NN")


def with_full_names(text: str, known: str, setting: Setting) -> str:
    """The text with each surname that `known` lacks given in full at its first use."""
    seen: set[str] = set()
    parts, position = [], 0
    for mention in mentions(text, setting.people):
        names = setting.people[mention.surname]
        new = mention.surname not in seen and mention.surname.lower() not in known.lower()
        seen.add(mention.surname)
        article = re.search(r"\b(?:[Tt]he|[Aa]n?|named) $", text[: mention.start])
        if new and mention.alone and len(names) == 1 and not article and balanced(text[: mention.start]):
            parts += [text[position : mention.start], names[0]]
            position = mention.end
    return "".join([*parts, text[position:]])
