"""The claim as a title or an article's opening gives it. A title is never passed off as the claim itself."""

import re
from collections.abc import Iterator

from model.drafting.grammar import balanced, has_verb, is_clause, lowered
from model.drafting.naming import Form, Naming, nested, straight, unstopped
from model.drafting.standalone import unexplained
from model.reading import NEGATION, REFUTATION, Reading, content_words
from model.records import Verdict

_REPORTED = re.compile(
    r"\b(?:claim(?:ed|ing)|alleg(?:ed|ing|es))(?: that)? (?P<after_verb>[^:;]+$)"
    r"|\b(?:claim|rumou?r)s? (?:(?!that )[\w ,.-]){0,70}?that (?!circulated|spread"
    r"|(?:online )?users)(?P<after_noun>[^:;]+$)"
)
_SHOWN = re.compile(
    r"\b(?P<thing>video|photo|photograph|image|clip|picture|screenshot|footage)(?P<plural>s)?\b[^.;]{0,70}?"
    r"(?:(?:purportedly|allegedly|supposedly|seemingly) show(?:ed|ing|s)?|(?:claim|purport"
    r"|appear)\w+ to show)"
    r" (?P<shown>[^:;]+$)"
)
_PADDING = re.compile(
    r"(?<![A-Z] )\b(?:[Ff]ormer |then-)?(?:U\.S\. )?(?:Vice )?(?:President(?:-elect)?|Sen\.|Rep\.) (?=[A-Z]\w+ [A-Z])"
    r"|\b(?:tech )?(?:billionaire|mogul|entrepreneur) (?=[A-Z]\w+ [A-Z])| \([^()]*\)| authentically"
    r"| ?—[^—]+—(?= )|, (?:[RD]-[\w.]+|(?:an?|the|who|which|one of|also) [^,]+),(?= [a-z])"
)
_AFTERWARDS = re.compile(
    r" ?—|, (?:which|who|whom|with|including|according|an?|the|purportedly|(?:often )?\w+ing(?! and| or)) "
    r"| (?:is|was|are|were) (?:true|false|real|authentic|correct)\W*$"
    r"|,? (?:(?:has|have|had|is|are) (?:\w+ly |been )?)?(?:circulat(?:ed|ing)|spread\b|resurfaced|went viral|began "
    r"|made (?:its|the) rounds)| without any evidence"
)
_INCOMPLETE = re.compile(
    r"^(?:[^A-Z]|[A-Z]{2,})*\b(?:he|she|it|they|his|her|their|this|these)\b|, but\b"
    r"|\b(?:claimed|this writing|a number of|various|the same)\b|^[^,]*, [a-z][^,]*$"
)
_CLAIM_THAT = re.compile(
    r"\b(?:^No (?:evidence|proof)(?: that)?|(?:claims?|rumou?r|story|report) that|(?:\w+ing|for|behind|about|to|trust"
    r"|believe) (?:claims?"
    r"|rumou?rs?)) ([^;?]+)$"
)
_JUDGES = re.compile(
    r"\b(?:lacks?|is (?:\w+ )?(?:true|right|off|flawed|a stretch)|isn't|misses|falls|doesn't|holds|needs)\b"
    r"|^(?:of|about|by|on|from)\b|^[^A-Z]*\b(?:he|his|him|she|her)\b|\b(?:is|are|was|were)\b.*\b(?:is|are|was|were)\b"
)
_DENIAL = re.compile(
    r"(?:(?:No|Seriously|Sorry), )?(?P<subject>[^,:;?]{2,60}?) (?P<verb>did|does|do|is|was|are|were|has|have)(?:n't"
    r"| not) (?P<rest>[^:;?—]{12,})"
)
_TEASER = re.compile(
    r"(?:\.|(?<=\?)|(?<=\.')| —) (?:[Hh]ere(?:'s| are)|What we know|We (?:checked|looked))\b[^.?]*$"
)
_POSTS_CLAIM = re.compile(r"(?:Posts claim|Rumou?r (?:claims|says)) (?:that )?([^:;?—,]+)")
_OPENS_QUESTION = re.compile(r"(?:Is|Are|Was|Were|Do|Does|Did|Has|Have|Can|Could|Will|Would) ")
_QUOTED = re.compile(r"(?<!\w)'.+?'(?!\w)")
_FAKE_THING = re.compile(
    r"\b(?:for|of|by) (?:this |these )?(?:fake|bogus|doctored|fabricated) "
    r"((?:[A-Z]\w+ )*(?:post|photo|image|video|story|quote|screenshot)s? (?:of|about|\w+ing) [^:;?—]+)$"
)
_THING = re.compile(
    r"(?:^|\bfor (?:this |these )?|\bby |\bof )(?P<noun>(?i:video|photo|image|story|rumor|claim|clip"
    r"|screenshot)s?)"
    r" (?P<rest>(?:of|about|claiming to show|showing) [^:;?—]+?)(?: (?:is|are|was|were|does)(?:n't)? .*)?$"
)


def from_opening(title: str, reading: Reading) -> list[Naming]:
    """The claim as the article first reports it: "a rumor spread that ..."."""
    wanted = content_words(title) - content_words("claim rumor know here context don't fall real true video")
    for sentence in reading.sentences[:8]:
        if text := _reported(sentence.text):
            text = unstopped(_AFTERWARDS.split(_PADDING.sub("", text))[0])
            shared = len(wanted & content_words(text))
            flawed = _INCOMPLETE.search(text) or REFUTATION.search(text) or unexplained(text, "")
            if is_clause(text) and not flawed and shared >= min(3, len(wanted)):
                return [Naming(Form.CLAUSE, text, 0.7 * (1 - shared / len(wanted)) if wanted else 0.2)]
    return []


def _reported(sentence: str) -> str:
    if shown := _SHOWN.search(sentence):
        thing = shown["thing"]
        if shown["plural"]:
            return f"{thing}s show {shown['shown']}"
        article = "" if thing == "footage" else "an " if thing[0] in "aeiou" else "a "
        return f"{article}{thing} shows {shown['shown']}"
    reported = _REPORTED.search(sentence)
    if not reported or not balanced(sentence[: reported.start()]):
        return ""
    return reported["after_verb"] or reported["after_noun"]


def from_title(title: str, claim: str, verdict: Verdict, usage: str) -> Iterator[Naming]:
    title = _TEASER.sub("", unstopped(straight(title)))
    wanted, words = content_words(claim), content_words(title)
    # A title speaks for its page's main claim, which need not be this one.
    if claim and len(wanted & words) < 0.5 * min(len(wanted), len(words)):
        yield Naming(Form.HEADLINE, nested(title), 1.0)
        return
    yield Naming(Form.HEADLINE, nested(title), 0.55)
    if NEGATION.search(claim):
        return
    question = re.match(r"(?:[^?.:]|(?<=[A-Z])\.|\.\d)+\?", title)
    if question and not re.search(r"^(?:Wh|How)|\bor\b|\bas\b.*(?:say|said|claim)", question[0]):
        asked = _QUOTED.sub("", question[0])
        plain = not NEGATION.search(asked) and not REFUTATION.search(asked)
        # Beside a claim of its own, a title such as "Ann Lee's double standard?" is only a comment.
        plain = plain and (not claim or has_verb(asked) or bool(_OPENS_QUESTION.match(asked)))
        if plain and len(asked.split()) > 2 and not re.search(r"\b(?:[Tt]his|[Tt]hese)\b|myth", question[0]):
            yield Naming(Form.QUESTION, question[0], 0.25)
    that = _CLAIM_THAT.search(title)
    if (
        that
        and (is_clause(that[1]) or re.search(r"\w \w{3,}ed \w", that[1]))
        and not REFUTATION.search(that[1])
        and not _JUDGES.search(that[1])
    ):
        yield Naming(Form.CLAUSE, that[1], 0.3)
    # Headlines in title case don't read as prose.
    if not re.search(r"\b(?!with|from)[a-z]{4,}", title) or re.search(r"[a-z](?<!\b[JSD]r)\.'? ", title):
        return
    if not claim and (posts := _POSTS_CLAIM.fullmatch(title)):
        yield Naming(Form.QUOTE, nested(posts[1][:1].upper() + posts[1][1:]), 0.3)
    elif fake := _FAKE_THING.search(title):
        yield Naming(Form.THING, f"the supposed {fake[1]}", 0.3)
    elif (thing := _THING.search(title)) and not REFUTATION.search(thing["rest"]):
        yield Naming(Form.THING, f"the {thing['noun'].lower()} {thing['rest']}", 0.35)
    elif verdict is Verdict.FALSE and (denial := _DENIAL.fullmatch(title)):
        rest, subject = denial["rest"], denial["subject"]
        hedged = re.search(r"\b(?:but|real|true|what|despite|as|though)\b|,'? (?!\d|')", rest) or has_verb(
            subject
        )
        if (
            not hedged
            and not NEGATION.search(f"{subject} {_QUOTED.sub('', rest)}")
            and not REFUTATION.search(title)
        ):
            yield Naming(Form.QUESTION, f"{denial['verb'].title()} {lowered(subject, usage)} {rest}?", 0.3)
    elif (
        not claim
        and verdict is Verdict.TRUE
        and not re.search(r"[?:;—]|claim|\b[Rr]eal\b|authentic|correct|^(?:Wh[ya]|How )|\bbut\b", title)
    ):
        plain_title = title.removeprefix("Yes, ")
        yield Naming(Form.QUOTE, nested(plain_title[:1].upper() + plain_title[1:]), 0.3)
