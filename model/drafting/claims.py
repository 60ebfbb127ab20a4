"""Ways to say what an article rated."""

import re
from functools import lru_cache

from model.defuse import defuse
from model.drafting.grammar import balanced, has_verb, lowered
from model.drafting.headlines import from_opening, from_title
from model.drafting.naming import Form, Naming, nested, straight, unstopped
from model.drafting.people import mentions, people
from model.reading import NEGATION, REFUTATION, Reading, content_words, read, tidy
from model.records import FactCheck
from model.text import URL, sentences

_LONGEST = 400
_FIRST_PERSON = re.compile(r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur|me|us|[Yy]our?)\b")
_REPORTS_WORDS = re.compile(
    r"\b(?:sa(?:id|ys)|told \w+(?: \w+)?|tweeted|wrote|called \w+|stated|reads?)[,:]? (?:that )?\""
)


def stated_claim(article: FactCheck) -> str:
    """The article's claim field, unless it only repeats a headline, which may be the claim's opposite."""
    claim = tidy(URL.sub("", article.claim))
    if claim.casefold() != tidy(article.title).casefold():
        return claim
    judges = re.search(r"\?|^(?:Yes|Fact)\b|\b(?:claim|rumou?r|debunk|know)", claim, re.IGNORECASE)
    return "" if judges or NEGATION.search(claim) or REFUTATION.search(claim) or article.text else claim


@lru_cache(maxsize=256)
def namings(article: FactCheck) -> tuple[Naming, ...]:
    """Every honest way to name what was rated, best first."""
    reading, claim, title = read(article), stated_claim(article), tidy(URL.sub("", article.title))
    title = re.sub(
        r"^(?:fact[- ]?check|(?:mostly |half )?(?:false|true))\s*:\s*|\s+\|\s.*$",
        "",
        title,
        flags=re.IGNORECASE,
    )
    usage = " ".join(sentence.text for sentence in reading.sentences)
    found = from_opening(title, reading) if not claim else []
    if 0 < len(claim) <= _LONGEST:
        found += _with_speaker(_from_claim(straight(claim), reading, usage), reading)
    if 0 < len(title) <= _LONGEST:
        found += from_title(title, claim, article.verdict, usage)
    usable = [Naming(n.form, defuse(straight(n.text)), n.cost) for n in found if n.text and balanced(n.text)]
    return tuple(sorted(dict.fromkeys(usable), key=lambda naming: naming.cost))


def claim_text(article: FactCheck) -> str:
    """The best plain wording of the claim, or the title when there is none."""
    stated = [naming.text for naming in namings(article) if naming.form not in (Form.HEADLINE, Form.SAID)]
    return stated[0] if stated else tidy(article.claim or article.title)[:_LONGEST]


def _from_claim(claim: str, reading: Reading, usage: str) -> list[Naming]:
    if claim.endswith("?"):
        return [Naming(Form.QUOTE, nested(claim.strip('"')))]
    # Scraped text loses opening single quotation marks and keeps the closing ones.
    if not re.search(r"(?:^|[ \"])'", claim):
        claim = re.sub(r"(?<=[^s\s])'(?=[ \"]|$)", "", claim)
    said = re.match(r"Says? (?:that )?", claim)
    text = unstopped(claim[said.end() :] if said else claim)
    if whole := re.fullmatch(r'"([^"]+)"', text):
        vague = re.match(r"(?i:he|she|they|this|that)\b", whole[1])
        return [Naming(Form.QUOTE, unstopped(whole[1]), 0.4 * bool(vague))]
    if not balanced(text):
        text = text.replace('"', "")
    if said and (pronoun := re.match(r'("?)(s?he|his|her) ', text)):
        if not (speaker := _speaker(reading)):
            return [Naming(Form.QUOTE, nested(text), 0.8)]
        owns = "'s" if pronoun[2] in ("his", "her") else ""
        text = f"{speaker}{owns} {pronoun[1]}{text[pronoun.end() :]}"
    # Quoting the whole makes the inner marks needless, unless they hold someone's reported words.
    reports = bool(_REPORTS_WORDS.search(text))
    quote = nested(text) if reports else text.replace('"', "")
    found = [Naming(Form.QUOTE, quote[:1].upper() + quote[1:], 0.1)]
    own_words = re.sub(r'"[^"]*"', "", text) if reports else text
    one_clause = len(sentences(own_words.replace('"', ""))) == 1 and has_verb(text.replace('"', ""))
    if one_clause and not _FIRST_PERSON.search(own_words) and not re.match(r'Quotes|On |"', text):
        found.append(Naming(Form.CLAUSE, text if said else lowered(text, usage)))
    return found


def _speaker(reading: Reading) -> str:
    """Who made the claim, where every sentence that reports it in these words names the same person."""
    known, wanted = people([sentence.text for sentence in reading.sentences]), content_words(reading.claim)
    speakers = {
        name
        for sentence in reading.sentences
        if len(wanted & content_words(sentence.text)) >= 0.6 * len(wanted)
        for mention in mentions(
            re.sub(r'["“][^"“”]*["”]', lambda quote: " " * len(quote[0]), sentence.text), known
        )
        if re.match(r" (?:\w+ly )?(?:said|says|claimed|tweeted|wrote)\b", sentence.text[mention.end :])
        for name in known[mention.surname]
    }
    return speakers.pop() if len(speakers) == 1 else ""


def _with_speaker(found: list[Naming], reading: Reading) -> list[Naming]:
    """A quote that says "I" or "we" is clearer with whoever said it."""
    quote = found[0]
    if len(found) > 1 or not re.search(r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur|me)\b", quote.text):
        return found
    if _REPORTS_WORDS.search(straight(reading.claim)) or not (speaker := _speaker(reading)):
        return found
    if speaker.split()[-1] in quote.text:
        return found
    said = Naming(Form.SAID, f'{speaker}\'s claim "{quote.text}"', quote.cost)
    return [said, Naming(Form.QUOTE, quote.text, quote.cost + 0.3)]
