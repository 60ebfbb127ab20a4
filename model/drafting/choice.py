"""An article's reasons as they suit one post: reranked for it, and vetted against the verdict."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from model.civility import is_insulting
from model.defuse import defuse
from model.drafting.candidates import CONCLUSION, Candidate, setting
from model.drafting.claims import namings
from model.drafting.grammar import is_ordinary
from model.drafting.naming import Form, straight
from model.drafting.picker import Judgement, Ranked, judge, ranked
from model.drafting.standalone import unexplained, with_full_names
from model.reading import NEGATION, REFUTATION, content_words
from model.records import FactCheck, Verdict
from model.text import prose

FLOOR = -3.4
"""Below these log-odds, a draft is better bare."""
_JUDGED = 9
_FORMS_OF_A_SENTENCE = 2
_POST_WEIGHT = 0.5
_NO_NEWS = "claim rumor story video photo clip image show true correct indeed say doesn didn isn"
_CONCEDES = re.compile(r"\b(?:but|while|(?:al)?though|however)\b", re.IGNORECASE)
_RESTATES_RATING = re.compile(
    r"(?:The|This|Claims?|Rumors?)\b.*\b(?:is|was|are|were) (?:\w+ly )?(?:false|true|not true|incorrect|correct)\."
)
_CITES_A_NAME = re.compile(
    r"(?:^|, )(?:[A-Z][a-z]+ )?([A-Z][a-z]+) (?:said|noted|added|wrote|told|cautioned|claims)\b"
)
_NOT_KNOWN = re.compile(
    r"\b(?:no|little|not enough) (?:\w+ ){0,2}(?:evidence|proof|record|data|link)|\bun(?:clear|known|proven|confirmed"
    r"|verified|able)"
    r"|(?:\bnot|n['’]t) (?:\w+ ){0,2}(?:know|establish|confirm|verif|determin|prove|clear|f[io]u?nd)|too (?:early|soon)"
)
_SETTLES = re.compile(r"\bno (?:\w+ ){0,2}(?:evidence|record|proof|reports?)\b|, not \$?\d")
_TELLS_OF_POSTS = re.compile(
    r"\b(?:posts|users?|people online|social media)\b.*\b(?:claim|point|highlight|notic|post|sa[iy])|purportedly"
    r"|^According to th\w+ posts|\bboasted\b|^Speculation"
)
_VAGUE = re.compile(
    r"\b(?:requires|needs|lacks|misses|missing|ignores|omits|leaves out) (?:\w+ ){0,3}(?:context|nuance|information"
    r"|details?)(?:\.| and)|\b(?:onto something|overstates the case|close to the truth|reasonable definition"
    r"|some of (?:their|the|these) claims|discredits? the claims?|made (?:this|the same|a similar) claim)\b"
)
"""A judgement of the claim with no fact behind it."""
_DIGRESSES = re.compile(
    r"(?:If|You|Prior to|Shortly|Before|Per [^,]+, the [a-z]+)\b|\"[^\"]+,\" said"
    r"|(?:\w+ ){0,5}(?:posts|users|people online) (?:\w+ )?(?:claimed|highlighted|pointed)"
)
_RUDE = re.compile(
    r"\b(?:ridiculous|absurd|ludicrous|idiot\w*|stupid\w*|nonsense|laughable|liar|silly)\b|\w\*\*|\w---",
    re.IGNORECASE,
)
_NICKNAMES = re.compile(
    r"\b(?:call|dubb?|nicknam|brand|label|mock|derid|describ|referr?)(?:e?s|ed|ing)? (?:to )?"
    r"(?:him|her|them|(?:[A-Z][\w.-]+ ?){1,3}) ?(?:as )?(?:an? |the )?[\"“'‘]"
)
"""Someone's name for a person. No word list knows every insult, so none is passed on."""
_RETELLS = re.compile(
    r"\b(?:posts?|memes?|blog(?:s|gers?)?|users?|commenters?|(?:Facebook|Instagram|TikTok|X) (?:page|account))\b"
    r"(?: [\w,]+){0,4} (?:sa(?:ys?|id)|wrote|posted that|claim(?:s|ed)|alleg(?:es|ed)|asserted|reads?|stated)\b"
    r"|\b[Aa]ccording to (?:\w+ ){0,3}(?:posts|memes?|blog(?:s|gers?)?|users|rumou?rs?)\b"
)
_AFFIRMS = 0.5


@dataclass(frozen=True)
class Reason:
    item: Ranked
    score: float

    @property
    def candidate(self) -> Candidate:
        return self.item.candidate

    def wording(self, article: FactCheck, known: str) -> str:
        """The reason for a reader who knows only the names in `known`."""
        return defuse(straight(with_full_names(self.candidate.text, known, setting(article))))

    def only_answers(self, article: FactCheck) -> bool:
        """True when it says yes or no to the claim and adds next to nothing."""
        text = self.candidate.text
        if re.search(r"evidence|record|proof|reports?\b", text):
            return False
        news = content_words(REFUTATION.sub("", text)) - content_words(f"{setting(article).topic} {_NO_NEWS}")
        return bool(_RESTATES_RATING.fullmatch(text)) or (
            len(news) < 3 and not any(w[0].isdigit() for w in news)
        )

    def repeats(self, other: "Reason") -> bool:
        mine, theirs = content_words(self.candidate.text), content_words(other.candidate.text)
        same_source = set(self.candidate.sources) & set(other.candidate.sources)
        return bool(same_source) or len(mine & theirs) > 0.7 * min(len(mine), len(theirs))


def for_post(post: str, article: FactCheck) -> list[Reason]:
    """The picker's shortlist, with the reasons that take up the post's own details moved forward."""
    details = content_words(prose(post[:2000])) - content_words(setting(article).topic)
    found = []
    for item in ranked(article):
        candidate = item.candidate
        if not _insults(candidate.text) and not _retells(candidate, article):
            shared = len(details & content_words(candidate.text))
            score = item.score + _POST_WEIGHT * shared / (shared + 2)
            # A conclusion that the publisher wrote as its rating comes before anything picked from the text.
            if candidate.sources[0].index == CONCLUSION:
                first = candidate.sources[0].paragraph
                score += 3 + 3 * len(candidate.sources) - 2 * len(candidate.cuts) - 1.5 * first
            found.append(Reason(item, score))
    return sorted(found, key=lambda reason: -reason.score)


def _insults(text: str) -> bool:
    """Unlike a post, a reason may not even quote an insult: the desk would be spreading it."""
    quotes = re.findall(r"[\"“]([^\"“”]+)[\"”]|(?<!\w)['‘]([^'‘’]+)['’](?!\w)", text)
    rude = _RUDE.search(text) or _NICKNAMES.search(text)
    return bool(rude) or any(map(is_insulting, [text, *map("".join, quotes)]))


def _retells(candidate: Candidate, article: FactCheck) -> bool:
    """True for what the rumor's spreaders say, unanswered. A "not" within their words is no answer."""
    if article.verdict.side == "true" or candidate.sources[0].index == CONCLUSION:
        return False
    return any(map(_unanswered, [candidate.text, *(source.text for source in candidate.sources)]))


def _unanswered(text: str) -> bool:
    found = _RETELLS.search(text)
    if not found or NEGATION.search(text[: found.end()]):
        return False
    own_words = re.sub(r"[\"“][^\"“”]*[\"”]", "", text)
    return not (REFUTATION.search(own_words) or _CONCEDES.search(own_words))


def vetted(article: FactCheck, reasons: Sequence[Reason]) -> list[Reason]:
    """The first few reasons, rescored by a close reading, without the weak and those that oppose the verdict."""
    chosen: list[Reason] = []
    for reason in reasons:
        forms = sum(other.candidate.sources[-1] == reason.candidate.sources[-1] for other in chosen)
        if len(chosen) < _JUDGED and forms < _FORMS_OF_A_SENTENCE and reason.score > FLOOR - 1.5:
            chosen.append(reason)
    judged = zip(chosen, judge(article, [reason.item for reason in chosen]), strict=True)
    kept = [
        replace(reason, score=reason.score - reason.item.score + judgement.score + _leaning(reason, article))
        for reason, judgement in judged
        if not _opposes(reason.candidate, judgement, article)
    ]
    return sorted((reason for reason in kept if reason.score > FLOOR), key=lambda reason: -reason.score)


def _leaning(reason: Reason, article: FactCheck) -> float:
    """What a reply needs beyond a good sentence: something specific, known people, both sides of a mixed verdict."""
    text, known = reason.candidate.text, setting(article)
    both_sides = article.verdict is Verdict.MIXED and _CONCEDES.search(text)
    cited = _CITES_A_NAME.search(text)
    stranger = cited and cited[1] not in f"{known.topic} {known.publisher}" and not is_ordinary(cited[1])
    subject = re.match(r"(?:\w+ \w+ )?[Tt]he (\w+)", text)
    unexplained_subject = subject and subject[1] in unexplained(text, known.topic)
    faults = 1.3 * reason.only_answers(article) + 1.0 * bool(stranger) + 0.5 * bool(unexplained_subject)
    doubts = NEGATION.search(text) or REFUTATION.search(text)
    faults += 1.5 * bool(_TELLS_OF_POSTS.search(text) and not doubts) + 0.4 * bool(
        unexplained(text, known.topic)
    )
    faults += not doubts and not content_words(text) & content_words(f"{known.topic} {_NO_NEWS}")
    faults += 1.8 * bool(_VAGUE.search(text)) + 0.7 * bool(_DIGRESSES.match(text))
    # The public data has no unproven claims to learn from.
    unknown = (2 if _NOT_KNOWN.search(text) else -2) if article.verdict is Verdict.UNPROVEN else 0
    settles = article.verdict is Verdict.FALSE and _SETTLES.search(text)
    return 0.7 * bool(both_sides) + 0.5 * bool(settles) + unknown - faults


def _opposes(candidate: Candidate, judgement: Judgement, article: FactCheck) -> bool:
    """True when the reason, read alone, would affirm a false claim or deny a true one."""
    text = candidate.text
    forms = [naming.form for naming in namings(article) if naming.form is not Form.HEADLINE]
    stated = bool(forms) and forms[0] is not Form.THING
    # Only the publisher's own conclusion may bear out a claim that it didn't rate true.
    concludes = candidate.sources[0].index == CONCLUSION and article.verdict.side != "false"
    if article.verdict.side != "true" and stated and judgement.affirms > _AFFIRMS and not concludes:
        return True
    if article.verdict is Verdict.UNRATED:
        return False
    refutes = bool(REFUTATION.search(text))
    doubts = refutes or bool(NEGATION.search(text))
    if article.verdict.side == "true":
        return stated and article.verdict is Verdict.TRUE and doubts and judgement.denies > 0.8
    if refutes or (article.verdict is Verdict.MIXED and _CONCEDES.search(text)):
        return False
    if article.verdict is Verdict.MIXED and not doubts and judgement.denies < 0.5:
        return True
    if not doubts and re.search(
        r"\b(?:appear|seem|purport)\w+ to (?:show|depict)|(?:alleged|supposed)ly", text
    ):
        return True
    # The entailment model can miss an echo of a claim that is known only as a question or a headline.
    wanted = content_words(setting(article).claim) - content_words(_NO_NEWS)
    enough = 0.6 if stated and forms[0] is not Form.QUESTION and judgement.affirms <= 0.1 else 0.4
    echoes = (
        len(wanted & content_words(text)) >= enough * len(wanted)
        and not doubts
        and not _CONCEDES.search(text)
    )
    # A headline leaves out names, and the model takes "Ann Lee" for a contradiction of "the mayor".
    comparable = stated and (
        forms[0] is not Form.QUESTION or re.search(r"\d|photo|image|video|clip|footage", text)
    )
    return (stated and judgement.affirms > 0.6) or (echoes and not (comparable and judgement.denies > 0.5))
