"""Clauses that state no fact: greetings, thanks, advice, link lead-ins and the words around a verdict.

The word lists are closed and model-written. A clause with any other word is checked against the article.
"""

import re
from collections.abc import Sequence

from model.particulars import ordinary_words, stems, word_set

CONNECTIVES = word_set(
    """actually however but and so also still yet though well now then plus fact in reality truth short for the
    record context reference background what it is worth fyi btw fwiw psa anyway meanwhile instead indeed
    overall basically unfortunately sadly thankfully importantly to be clear fair honest that said bottom line
    turns out as of course tl dr tldr ok okay oh hmm ah yes no yep nope yeah sure note nb update sum summary a
    nutshell put simply other words more moreover additionally furthermore ultimately answer long story reminder
    correction clarification good news bad quick just one thing catch problem key point notably"""
)
AROUND_VERDICT = CONNECTIVES - word_set("no nope") | word_set(
    """this these those an its they them their we i our my us you your am are was were been has have had does do
    did s which one all claim claims story stories rumor rumour rumors rumours post posts meme tweet statement
    assertion idea headline figure figures number numbers stat statistic statistics quote comparison viral
    popular common widely shared already previously really very pretty plain quite clearly definitely only
    rather bit little afraid sorry rate rates rated rating ruled rules ruling verdict label labeled labelled
    labels gave gives given got gets earned earns marked call calls called deemed deems judged found finds find
    says said say concluded concludes conclusion according per by from at on with about into checked checks
    check checking checker checkers publisher looked looks look seems appears turned investigated reviewed
    examined facts evidence data records there here both sounds like way behind up why thoroughly information
    info officially independent after piece talking assessment t considers notes noted reports polls research
    studies science please started began originated could can able unable"""
)
_ANCHORS = word_set(
    """thanks thank thx cheers hi hello hey morning greetings please sorry apologies hope hopefully glad happy
    appreciate appreciated welcome worries question i we you your us our here details detail more source sources
    link links read reading see check checks checked checking factcheck article explainer analysis breakdown
    explanation explains explained context background info information via per according publisher full worth
    heads understandable easy tempting careful caution sharing share helpful useful help helps worry believe
    understand fun funny cute sweet lovely gorgeous beautiful nice great striking look moving touching painful
    tough heartbreaking friendly folks everyone rounds circulating around evidence facts learn why covered
    looked investigated"""
)
_COURTESY = (
    AROUND_VERDICT
    | _ANCHORS
    | word_set(
        """me if or whether when where how who can could may might will would should let lets get take give go
        going gone make makes making keep want wanted wants wanting need know thought think believe feel
        understand wonder wondering curious interested interesting ask asking asked tag tagging tagged flag
        flagging flagged raising raised bringing brought reaching sending spotting mention mentioning message
        attention great nice kind lovely important reasonable valid fast brief some any much many lot lots
        plenty few extra further additional related relevant whole complete entire latest recent original below
        above attached following follow write writeup report reporting review investigation research findings
        finding rundown lowdown deep dive dug dig digging lays laid breaks broke down walks through goes over
        covers adding add added clarify clarifies clears clear things setting set straight before first again
        next time always double twice verify verifying pass passing along repost reposting retweet retweeting
        boost boosting spread spreading spreads posting resharing reshare consider considering correcting
        deleting removing updating taking stay safe care best wishes regards day weekend friend friends mate
        people others anyone someone yourself case concern concerns concerned worry worried worrying alarming
        scary confusing confusion convincing believable plausible compelling surprising resonates caught eye
        fall fell fooled taken miss missed mistake mix seen saw seeing come came across keeps coming doing been
        being totally completely too such than gentle small polite respectfully respect due hate break happens
        alone mind bear sense matter matters topic issue subject what shows show showed tell tells known actual
        team desk online feed timeline instinct smart pause moment minute closer instead something anything else
        questions free reach hear problem course wish love fun funny cute heartwarming job right receipts photo
        picture image video clip shot frustrating upsetting emotional sensitive huge big real families parents
        feels sure sounds wow honestly confused natural normal wise words hold frustration habit quickly anyway
        ones summary out off of"""
    )
)
_EMPATHY = re.compile(
    r"^(?:i|we) (?:know|get|understand|reali[sz]e) (?:that |why |how )?(?:\w+ ){1,2}"
    r"(?=(?:is|are|can be|feels?)(?: \w+){0,3} (?:worr|concern|scary|confusing|frustrat|upsetting"
    r"|emotional|sensitive))"
)
_PLEASANTRY = re.compile(
    r"(?:please(?! note| remember| know)|thank(?:s| you)(?: so much)? for|sorry to|happy to|feel free to|easy to)\b"
    r"|(?:good|great|nice|fair|interesting) (?:question|point|catch|eye|spot|call|find|thought)$"
)
_NEGATIONS = word_set("not no never")
_SPEAKS_TO_READER = word_set("please you i worries worry problem share sharing spread best")


def is_courtesy(words: Sequence[str], topic: frozenset[str]) -> bool:
    """Whether words only address the reader or point to the link.

    The publisher's name comes as "publisher". The stems in `topic` may follow "about", as in "Thanks for
    asking about the bridge".
    """
    text = _EMPATHY.sub("i know it ", " ".join(words))
    about = re.search(r" (?:about|on|of|into) ((?:\w+ ){0,3}\w+)$", text)
    if about and stems(about[1]) <= topic and not _NEGATIONS & set(about[1].split()):
        text = text[: about.start()]
    used = set(text.split())
    if used <= CONNECTIVES and not (used & _NEGATIONS and len(words) > 1):
        return True
    if used & _NEGATIONS and not used & _SPEAKS_TO_READER:
        return False
    # After such an opening, one word of the writer's own can't make a statement.
    spare = 1 if _PLEASANTRY.match(text) else 0
    unknown = used - _COURTESY - _NEGATIONS
    return len(unknown) <= spare and unknown <= ordinary_words() and bool(spare or used & _ANCHORS)
