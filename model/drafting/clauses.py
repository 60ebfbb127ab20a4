"""Shorter forms of a sentence, cut only at clause boundaries and never dropping a negation or a qualifier."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from model.drafting.grammar import as_sentence, balanced, has_verb, is_clause, tagged
from model.reading import NEGATION, REFUTATION

_MAX_PIECES = 14

_CONNECTIVE = re.compile(
    r"(?:\.\.\.|…|”|•)\s*|For example (?=[A-Z])|(?:But|And|Yet|So(?=,| [A-Z]| the | it | there )|Also|Plus|Still|Thus"
    r"|Therefore"
    r"|However|Meanwhile|Similarly|Namely|Nevertheless|In fact\.?)\b,? "
    r"|(?:Instead|Rather|Meanwhile|Indeed|Further(?:more)?|Moreover|Additionally|Similarly|Likewise|Overall"
    r"|First"
    r"|Second|Third|Finally|Lastly|Ultimately|Actually|Nevertheless|Nonetheless|Regardless|Again|Well|Now|No"
    r"|Yes"
    r"|Notably|Importantly|Specifically|Basically|Essentially|Unfortunately|Clearly|Obviously|Besides|Granted"
    r"|In (?:fact|reality|truth|short|sum|summary|addition|other words|any (?:case|event)|contrast|the end)"
    r"|For (?:example|instance|one|one thing|starters|the record)|(?:That|With that) (?:being )?said"
    r"|Of course"
    r"|As (?:such|a result|it turns out|(?:we )?(?:noted|mentioned)(?: above| earlier)?)|Even so"
    r"|To be (?:clear|sure|fair)"
    r"|(?:Simply put|Put simply)|What['’]s more|On the (?:other hand|contrary)|By (?:contrast|comparison)"
    r"|After all"
    r"|(?:Perhaps m|M)(?:ore|ost) (?:important(?:ly)?|to the point)|In all|Needless to say|First off|Right off"
    r"|One thing is clear"
    r"|Though|All in all|Crucially|Separately|For now"
    r"|On the other end of the spectrum"
    r"|To summarize|At the end of the day|On that (?:score|point|count)"
    r"|Certainly|No doubt|For a sense of scale|For comparison|To cut to the chase|For context"
    r"|On balance|In essence|Put another way|As for (?:the|this) (?:rumor"
    r"|claim|story)|In conclusion|Long story short|Right off the bat|Conversely|To put that in context"
    r"|In turn|Firstly|Secondly|To start|To begin with|In the same way|If anything|For (?:this|that) reason"
    r"|Either way|At the same time|First of all|All told)[,:] "
    r"|(?:The (?:bottom line|truth|reality|fact|problem|trouble) is(?: that|,|:)|It turns out(?: that|,)?|(?:That"
    r"|This)(?:['’]s| is) because(?! of)"
    r"|It['’]s (?:also )?(?:worth noting|important to note) that|Bottom line:|The (?:short answer|problem"
    r"|claim is (?:true|false)):"
    r"|What['’]s (?:True|False|Undetermined):?|Context:?) "
)
CONTRAST = re.compile(
    r"(?:\.\.\.|…)?\s*(?:But|However|Yet|Still|That said|Even so|Nevertheless|Nonetheless)\b"
)
_FILLER = re.compile(
    r", (?:however|though|meanwhile|by the way|on the other hand|in other words|in turn|in fact"
    r"|for (?:example|instance)|of course|too|moreover|then|therefore)"
    r"(?:,|(?=\.$))|(?<!\band)(?<!\bbut) (?:also|likewise|similarly|nevertheless)(?= )|,? as (?:seen|shown|noted"
    r"|mentioned) (?:above|below),?"
    r"| \((?:emphasis|pictured|see|here|page|PDF)\b[^()]*\)"
)
_DASH = r"(?: ?[—–] ?(?!\d)| --? |--)"
_ASIDES = (
    re.compile(r" \([^()]*\)(?!-)"),
    re.compile(rf"{_DASH}[^—–]+?{_DASH}"),
    re.compile(r", (?:which|who|whose)\b[^,]+,(?= [a-z])"),
    re.compile(
        r"(?<=[A-Za-z]), (?:an?|the|one of|including|such as|known as) [^,]+,(?= (?!and|or|but|wh)[a-z])"
    ),
)
_QUALIFIER = re.compile(
    r"\b(?:but|however|though|although|unless|except|if|only|yet|albeit|assuming|at least|depending|provided"
    r"|not(?! to mention)|until|despite|excluding|adjust\w+|said|says|claim\w*|according)\b|n['’]t\b",
    re.IGNORECASE,
)
_REPORTS = re.compile(
    r"\b(?:sa(?:ys?|id|ying)|told|wrote|claim(?:s|ed|ing)|alleg\w+|argu(?:es|ed)|suggest\w*|stat(?:es|ed)"
    r"|believe\w*|according|if|whether|unless|would|purport\w*|impl(?:y|ies|ied)|evidence|that)\b",
    re.IGNORECASE,
)
_SETTLES = re.compile(f"{NEGATION.pattern}|{REFUTATION.pattern}", re.IGNORECASE)
_RATES = r"(?:we|Snopes|PolitiFact)(?: have|['’]ve| has)? (?:\w+ )?r(?:at|ul)(?:e|ed|es)\b"
_RATING_AROUND = (
    re.compile(rf"^(?:Because|Since|As|Given that) (?P<reason>.+,[\"”]?) {_RATES}", re.IGNORECASE),
    re.compile(rf"{_RATES}.{{3,70}}?,? (?:because|since|given that) (?!of\b)(?P<reason>.+)", re.IGNORECASE),
    re.compile(
        rf"^(?P<reason>.+?)(?:[,;]|{_DASH}) ?(?:and |so |(?:thus|therefore|as a result|as such),? "
        rf"|which is why )+{_RATES}"
    ),
)
_BOUNDARY = re.compile(
    rf"(?P<stop>; |: |{_DASH})|,?(?P<quote>[\"”])? (?P<but>but|yet) "
    r"|,[\"”]? (?P<joined>and|so|nor) |,? (?P<because>because|since(?<=, since)|as(?<=, as)) (?!of\b|part of)"
    r"|,[\"”]? (?P<trailing>which|with|including|such as|meaning|making|leaving|let alone|much less|where"
    r"|especially|particularly|like|citing|noting|adding|who|an?|something|suggesting|indicating|discussing"
    r"|calling|showing|describing|stating|explaining|part of|one of|nor did"
    r"|nor does|as well as|despite|as many|not to mention) "
    r"| (?P<bare>and) (?=(?:there|it|the|no|he|she|they|is|was|has|does|did|contains?) )"
)
_OPENING = re.compile(r"(?:While|Although|Though|Even though|Despite|Contrary to|Regardless of|Aside from)\b")
_SETTING = re.compile(
    r"^In an? (?:\w+ ){0,2}(?:email|statement|interview)[^,]{0,40}, |^As of this writing, "
    r"|(?<=[a-z])(?<!one) in question\b| (?:via|by|over|in an) (?:email|(?:tele)?phone)(?= that|\.$)"
    # What someone said or posted stays true without its date; a figure or a state of affairs may not.
    r"|^On [A-Z][a-z]+\.? \d\d?(?:, \d{4})?, "
    r"(?=(?:[A-Z][\w.]* ){1,4}(?:indeed )?(?:posted|wrote|tweeted|announced) )"
)


_FOUND = re.compile(
    r"(?:What )?(?:[Ww]e|Snopes|PolitiFact) (?:found|determined|confirmed"
    r"|checked [^,]+ and found)(?: is)? that "
    r"|It(?:['’]s| is) clear that "
)
_AS_REPORTED = re.compile(
    r", as (?:we|Snopes|PolitiFact)\b[^,]{0,30}(?:reported|noted|found|explained)[^,]{0,12}(?=\.$)"
)
_AS_CLAIMED = re.compile(r", as [^,]{2,40} (?:claim|sa[iy]|suggest|alleg|impl)\w*\.$")
_ENGINE = r"(?:Bing|DuckDuckGo|Google(?: News)?|Yahoo)"
_WORDY = re.compile(
    rf"(?:(?<=[Ss]earches)|(?<=[Ss]earch)) (?:of|on|using|with|via"
    rf"|across) (?:[a-z ]{{0,30}})?{_ENGINE}(?:,? (?:and |or )?{_ENGINE})+"
    r"|(?:(?<=he rumor)|(?<=he claim)|(?<=he story)) (?:about|that|of) [^,;—]{8,130}?(?= (?:originated"
    r"|stem(?:s|med)|came from) )"
    r"|,? (?:as of|at the time of) (?:this )?(?:writing|publication)(?:,(?= [a-z]))?"
    r"|(?<=\b[Tt]he) above(?:-mentioned)?(?= [a-z])"
    r"| (?:stated|mentioned|quoted|shown|cited|described) above\b"
    r"| including the (?:\w+ )?aforementioned [^,.]+"
    r"|(?<=\b[Tt]he) in-question(?= )|(?<=satirical) in nature|(?<= as) being(?= humorous| satir)"
    r"|(?<=news) media(?= outlets)"
    r"|(?<!ormer)(?<=[a-z]) U\.S\. President(?= [A-Z]\w+ [A-Z])|, (?:[RD]-[A-Z][\w.]+),"
)


@dataclass(frozen=True)
class Piece:
    text: str
    cuts: tuple[str, ...] = ()
    """How it was made from the sentence, such as "head" for a first clause."""


def plain_start(sentence: str) -> str:
    """The sentence without words, such as "However", that only tie it to its neighbours."""
    while found := _CONNECTIVE.match(sentence):
        sentence = as_sentence(sentence[found.end() :])
    return _FILLER.sub("", sentence)


def pieces(sentence: str) -> list[Piece]:
    """The sentence, then each shorter sentence that it implies."""
    found = [Piece(_AS_REPORTED.sub("", _WORDY.sub("", plain_start(sentence))))]
    seen = {found[0].text}
    for piece in found:
        if len(piece.cuts) == 3 or len(found) >= _MAX_PIECES:
            break
        for kind, raw in _cuts(piece.text):
            text = plain_start(as_sentence(raw))
            if text not in seen and len(text) > 20 and balanced(text) and is_clause(text):
                seen.add(text)
                found.append(Piece(text, (*piece.cuts, kind)))
    return found


def _inside_marks(text: str, position: int) -> bool:
    return not balanced(text[:position])


def _cuts(text: str) -> Iterator[tuple[str, str]]:
    for pattern in _RATING_AROUND:
        if found := pattern.search(text):
            yield "rating", found["reason"]
            return
    if found := _FOUND.match(text):
        yield "main", text[found.end() :]
    if (found := _AS_CLAIMED.search(text)) and NEGATION.search(text[: found.start()]):
        yield "head", text[: found.start()]
    if _SETTING.search(text):
        yield "aside", _SETTING.sub("", text)
    for pattern in _ASIDES:
        for found in pattern.finditer(text):
            opening = (
                re.match(r"(?:According to|On|In) [^,]*$", text[: found.start()]) and found[0][-1] != ")"
            )
            gap = ", " if opening and not has_verb(text[: found.start()]) else " "
            rest = text[: found.start()] + gap + text[found.end() :].lstrip()
            after = tagged(text[found.end() :][:30])[:1]
            listed = found[0][0] == "," and not (after and after[0][1].startswith(("VB", "MD", "RB", "IN")))
            if not (listed or _inside_marks(text, found.start()) or _QUALIFIER.search(found[0])):
                yield "aside", re.sub(r" (?=[.,;]( |$))", "", rest).replace("m..", "m.")
    if _OPENING.match(text):
        for comma in re.finditer(r",[\"”]? (?!\w+ing )", text):
            tail = text[comma.end() :]
            if re.match(r"(?:While|Although|Though|Even)", text) and not has_verb(text[: comma.start()]):
                continue
            if (
                not _inside_marks(text, comma.end())
                and is_clause(tail)
                and not re.match(r"[^,]{0,30},", tail)
            ):
                yield "main", tail
                break
    for found in _BOUNDARY.finditer(text):
        if not _inside_marks(text, found.end()):
            yield from _halves(text, found)


def _halves(text: str, boundary: re.Match[str]) -> Iterator[tuple[str, str]]:
    head = text[: boundary.start()] + "".join(mark for mark in boundary[0] if mark in '"”')
    tail = text[boundary.end() :]
    # The last of a list, or an aside that has not closed, is no clause.
    listing = bool(re.search(r"(?<!\d), (?:[^, ]+ ){0,4}[^, ]+$", head)) and not boundary["stop"]
    paired = boundary["stop"] and len(re.findall(_DASH, text)) > 1
    if paired or not has_verb(head) or re.search(r"\b(?:that|is|are|was|were|as|of|to|part)$", head):
        return
    # A head that breaks off inside "that Mr Jones, who ..." has lost its last verb.
    last = re.split(r"\b(?:that|which|whether|because|when|if|while) ", head)[-1]
    if last != head and not has_verb(f"it {last}") and not has_verb(last):
        return
    if boundary["but"]:
        yield "main", tail
        return
    joined = boundary["joined"] or boundary["bare"]
    if boundary[0] == "; " and not is_clause(re.sub(r"^(?:and|however,) ", "", tail)):
        return
    independent = boundary["stop"] or (joined and is_clause(tail) and not listing)
    if independent and boundary["joined"] != "nor" and not _REPORTS.search(head):
        yield "tail", tail
    if boundary["because"] and REFUTATION.search(head) and not _REPORTS.search(head):
        yield "tail", tail
    # "Not because ...", "no one ..., which ..." and the like would change their meaning without the tail.
    scoped = boundary["because"] and NEGATION.search(head) and not boundary[0].startswith(",")
    qualified = _QUALIFIER.search(NEGATION.sub("", tail) if joined and independent else tail)
    introduces = boundary[0] == ": " or (joined and not independent and (listing or "," in boundary[0]))
    unclosed = boundary["trailing"] and (listing or re.search(r", (?!and|or)[a-z]", tail))
    if boundary["bare"] and not (independent or re.match(r"(?:is|was|has|does|did|contains?) ", tail)):
        return
    # Whoever is cited keeps the description that says why they count.
    if boundary["trailing"] and re.search(r"(?:said|says|according to|wrote) (?:[A-Z][\w.'’-]* ?)+$", head):
        return
    if (boundary["stop"] or boundary["trailing"]) and REFUTATION.search(tail) and not _SETTLES.search(head):
        return
    if not (scoped or qualified or (introduces and boundary["joined"] != "nor") or unclosed):
        yield "head", head
