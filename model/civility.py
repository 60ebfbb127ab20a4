"""Whether a text insults someone or swears. It screens drafts as well as posts.

Fact-checks discuss crime, race and sex and report other people's insults, so a topic is never enough, and
name-calling counts only in the writer's own voice.
"""

import json
import math
import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path

from model.text import prose

WEIGHTS = Path(__file__).parent / "weights" / "civility.json"


def _any_of(*groups: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w'])(?:{'|'.join(groups)})(?!\w)")


_OBSCENE = _any_of(
    r"\w*fuck\w*|f[*u]\*+k?\w*|fu?c?k(?:ing?|n)|fck|stfu|gtfo|wtf|f off|piss off|kys",
    r"(?:bull|horse|dip|bat|ape)?sh[i1!*]+t+(?:s|y|ing|head\w*|hole\w*|show|bag\w*)?"
    r"|b[i1!*]+tch(?:es|y|ing)?",
    r"(?:dumb|jack|smart|fat)-?ass(?:es)?|a(?:ss|\$\$|rse)(?:hole|hat|wipe|clown)s?|cunts?|twats?|wankers?",
    r"dickheads?|douche ?bags?|cocksuckers?|nigg(?:er|a)s?|fag(?:got)?s?|kikes?|spics?|wetbacks?"
    r"|trann(?:y|ies)",
    r"towelheads?|(?:lib|trump|re|con|conserva|demo)tard(?:s|ed)?|whores?|sluts?|skanks?",
)
_NAME_CALLING = _any_of(
    r"(?:cov)?idiot\w*|moron\w*|imbecil\w*|cretins?|stupid\w*|dumb(?:er|est)?|(?:dim|nit"
    r"|half)-?wit\w*|dolts?",
    r"liars?|scum(?:bags?)?|sheeple|buffoons?|dunces?|ignoramus\w*|ignorant|gullible|clueless|brainless",
    r"braindead|delusional|deranged|pathetic|lunatics?|nut ?(?:job|case)s?|wh?ackos?|bastards?|lowli[fv]es?",
    r"(?:bone|air|knuckle|block)head\w*|numb?skulls?|dotard|crackpots?|demon?rats?|killary|drumpf|asinine",
    r"(?:an?|such|only|these|those|you|bunch of) (?:\w+ )?(?:fools?|losers?|jerks?|hypocrites?|cowards?)",
)
_LABEL = (
    r"(?:fool|clown|loser|joke|disgrace|fraud|troll|bot|shill|sheep|snowflake|tool|hack|racist"
    r"|bigot|nazi|traitor"
    r"|coward|pig|dope|dummy|muppet|prick|ass|embarrassment|sucker|trash|garbage|disgusting|crazy|insane|nuts"
    r"|worthless|useless|ugly|illiterate|lying|dense|thick|brainwashed|naive|uneducated|ridiculous"
    r"|hopeless)s?"
)
_ATTACK = _any_of(
    rf"(?:you|u) (?:absolute |utter |little |total |complete )?{_LABEL}(?=[.,!?]|$)",
    rf"(?:you(?:'re| are| look| sound| must be)|youre|ur|u r|are you|stop being|don't be)"
    r"(?: (?:such|just|so|an?|all|really|that|too|like|being|total|complete|absolute|utter|big|little))*"
    rf" {_LABEL}",
    r"go to hell|screw you|you suck|kill yourself|hope you (?:die|rot|burn)|watch your back",
    r"(?:i|we)(?:'ll| will|'m going to|'re going to| am going to) (?:kill|hurt|shoot|hang|rape) you",
    r"you (?:should|deserve to) (?:die|hang|be (?:shot|hanged|hung|killed|raped))|know where you live",
)
_SCORN = _any_of(
    r"(?:stop|quit) (?:lying|spreading (?:\w+ )?lies|embarrassing yourself)|you lie(?=d|\W*$)d?",
    r"shut up|shame on you|ashamed of yourself",
    r"educate yourself|get a (?:life|clue|grip|brain)|(?:use|using) your brain|half a brain|brain cells? to",
    r"and you know it|people like you|embarrassing for you|how can you be so|anyone who (?:believes"
    r"|falls for)",
    r"(?:your|this is|that's|what) (?:such |utter |total |pure )?(?:lies|garbage|trash|drivel|crap"
    r"|bs|ignorance)",
    r"do you even|can(?:'t)? you (?:even|not) read|wrong with you|you people|delete your account|tinfoil hat",
    r"you (?:clearly |obviously )?(?:have no (?:idea|clue) what you|can't read"
    r"|don't know what you're talking)",
    r"^\W*(?:(?:oh|just|please|maybe|go|now),? )?(?:grow up|wake up|learn to read|nice try"
    r"|try to keep up|get lost"
    r"|do (?:your|some) (?:own )?(?:research|homework)|get your facts straight|clowns?\W*$"
    r"|losers?\W*$|fools?\W*$)",
    r"(?<=, )(?:clown|loser|fool|dummy|genius|snowflake)\W*$",
)
_QUOTED = re.compile(r"\"[^\"]*\"|“[^”]*”|(?<!\w)'[^']+'(?!\w)")
_REPORTING = _any_of(
    r"call(?:s|ed|ing)?|sa(?:y|ys|id|ying)|wr[io]te|tweet(?:ed)?|describ\w+|refer\w+|label\w+"
    r"|accus\w+|quot\w+",
    r"claim(?:s|ed)|told|word|phrase|term|titled|according to",
)
_ADDRESSING = _any_of(r"you\w*|u|ur|i|my")
_WORD = re.compile(r"\w+(?:'\w+)?|[!?]")


def normal(text: str) -> str:
    plain = unicodedata.normalize("NFKC", prose(text[:20_000])).replace("’", "'").replace("‘", "'")
    return "".join(sign for sign in plain if unicodedata.category(sign) != "Cf").casefold()


def features(text: str) -> set[str]:
    """The words and pairs of words of a `normal` text."""
    words = _WORD.findall(text)
    return {*words, *map(" ".join, pairwise(words))}


@cache
def _weights() -> tuple[float, dict[str, float]]:
    saved = json.loads(WEIGHTS.read_text(encoding="utf-8"))
    return saved["bias"], saved["weights"]


def _offence(sentence: str) -> float:
    bias, weights = _weights()
    return 1 / (1 + math.exp(min(50, -bias - sum(weights.get(feature, 0) for feature in features(sentence)))))


def _own_sentences(text: str) -> Iterator[str]:
    """What the writer says, without quotations and without sentences that report someone's words."""
    for sentence in re.split(r"(?<=[.!?;]) | (?:and|but) (?=s?he )", _QUOTED.sub(" quotation ", text)):
        if _ADDRESSING.search(sentence) or not _REPORTING.search(sentence):
            yield sentence


def is_insulting(text: str) -> bool:
    """Abuse, or mere scorn such as "do your research". No draft may hold either."""
    return is_abusive(text) or any(map(_SCORN.search, _own_sentences(normal(text))))


def is_abusive(text: str) -> bool:
    """Swearing, slurs, name-calling or threats: what a member may rather not read."""
    text = normal(text)
    if _OBSCENE.search(text):
        return True
    # Scare quotes around the word don't turn a jibe at the reader into a report.
    bare = re.sub(r"[\"“”]", "", text)
    if (
        not _REPORTING.search(text)
        and _ADDRESSING.search(_QUOTED.sub(" ", text))
        and _NAME_CALLING.search(bare)
    ):
        return True
    return any(
        _NAME_CALLING.search(sentence) or _ATTACK.search(sentence) or _offence(sentence) > 0.7
        for sentence in _own_sentences(text)
    )
