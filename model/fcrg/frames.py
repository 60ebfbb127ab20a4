"""Training pairs for the wording model, made from real replies.

The input is a verdict, a tone, the post and what the article is about. The output is a frame: the reply with
its case-specific sentences folded into `<reason>`. Reply corpora name neither verdict nor article, so the
verdict is read from the reply's words, and the folded sentences stand in for the article.
"""

import random
import re
from collections.abc import Sequence
from functools import cache

from model.civility import is_insulting
from model.fcrg.generator import Pair, Tokens
from model.fcrg.phrases import LINKS, NEUTRAL_LEADS, THANKS, VERDICT_LEADS, leads
from model.fcrg.settings import Settings
from model.fcrg.vocabulary import tokenize
from model.records import Stance, Verdict

SETTINGS = Settings(embedding_size=96, hidden_size=128, output_size=128, min_count=8, learning_rate=0.002)
REASON = "<reason>"
_POST_TOKENS, _ARTICLE_TOKENS = 40, 20

_CUES = {
    Verdict.MOSTLY_FALSE: r"(mostly|largely) (false|untrue|wrong)|misleading|exaggerat",
    Verdict.MOSTLY_TRUE: r"(mostly|largely) (true|right|correct)",
    Verdict.MIXED: r"(half|partly|partially) ?-? ?true|mixture|not (quite|exactly|entirely)",
    Verdict.UNPROVEN: r"unproven|unverified|unconfirmed|no (evidence|proof)",
    Verdict.FALSE: r"false|fake|hoax|debunk|untrue|incorrect|inaccurate|wrong|nope|\blies?\b|myth"
    r"|never happened|(not|isn't) (true|real|correct|accurate)",
    Verdict.TRUE: r"(it's|is|that's) (true|correct|accurate|real)\b(?! \?)|^(yes|yep|yup|true)\b",
}
_GENERIC = (
    "! - ... : ? also already an are as at been but check completely did didn't do don't fact fake for "
    "found go hoax i if in info is it it's its just know lie link look myth never news no nope not of old "
    "on or out please proof proven quite read real really said says see snopes politifact so story the "
    "to totally truth untrue was what wrong yep you your"
)


@cache
def phrase_tokens(phrase: str) -> tuple[str, ...]:
    return tuple(tokenize(phrase))


@cache
def frame_words() -> frozenset[str]:
    """Every word that the wording model's decoder has. None is a name, a number or an insult."""
    phrases = [*THANKS, *NEUTRAL_LEADS, *LINKS, *(lead for group in VERDICT_LEADS.values() for lead in group)]
    words = [word for phrase in phrases for word in phrase_tokens(phrase)]
    controls = [f"<{name}>" for name in (*Verdict, *Stance, "article", "rude", "casual")]
    return frozenset([REASON, "url", *_GENERIC.split(), *words, *controls])


def source(verdict: Verdict, tone: str, post: Tokens, article: Tokens) -> list[str]:
    """The encoder's input. The controls come last, where they bear most on the decoder's first state."""
    words = [word for word in post if word != "@user"]
    return [*words[:_POST_TOKENS], "<article>", *article[:_ARTICLE_TOKENS], f"<{verdict}>", f"<{tone}>"]


def lead_frame(lead: str) -> list[str]:
    return [*phrase_tokens(lead), REASON]


def whole_frame(lead: str, link: str) -> list[str]:
    return [*lead_frame(lead), *phrase_tokens(link), "url"]


def verdict_in(reply: Tokens) -> Verdict:
    text = " ".join(word for word in reply if word != "@user")
    return next((verdict for verdict, cue in _CUES.items() if re.search(cue, text)), Verdict.UNRATED)


def fold(reply: Tokens) -> tuple[list[str], list[str]]:
    """A reply's frame, and the words that `<reason>` replaced in it."""
    frame: list[str] = []
    folded: list[str] = []
    text = " ".join(word for word in reply if word not in ("@user", "hashtag"))
    for sentence in re.split(r"(?<=[.!?:]) | ?\b(url)\b ?", text):
        words = (sentence or "").split()
        generic = frame_words().issuperset(words)
        folded += [] if generic else words
        part = words if generic else [REASON]
        if re.search(r"\w", sentence or "") and frame[-1:] != part:
            frame += part
    return frame, folded


def closest(reply: Tokens, phrases: Sequence[str]) -> list[str]:
    """The phrases that share the most telling words with a reply. Empty if none shares one."""
    said = {_plain(word) for word in reply}
    own = [{_plain(word) for word in phrase_tokens(phrase) if word[0].isalpha()} for phrase in phrases]
    scores = [len(words & said) / len(words) + 0.01 * len(words & said) for words in own]
    best = max(scores)
    return [phrase for phrase, score in zip(phrases, scores, strict=True) if score == best > 0.5]


def _plain(word: str) -> str:
    return {"isn't": "not", "that's": "that", "here's": "here", "wrong": "incorrect"}.get(word, word)


def framed(pairs: Sequence[Pair], seed: int) -> list[Pair]:
    """Each real reply's frame where it has wording of its own, and the reply restated in vetted phrases.

    The restatement is the phrase closest to what the fact-checker wrote, or any if none is close. A reply
    that shows no verdict is restated for a random verdict and stance, which is how the model learns
    wording for the cases that the corpus lacks.
    """
    chooser = random.Random(seed)
    examples: list[Pair] = []
    for post, reply in pairs:
        frame, folded = fold(reply)
        article = folded if chooser.random() < 0.7 else []
        verdict, stance = verdict_in(reply), Stance.ASSERTS
        if set(frame) - {REASON, "url"}:
            tone = "rude" if is_insulting(" ".join(reply)) else "casual"
            examples.append((source(verdict, tone, post, article), frame))
        if verdict is Verdict.UNRATED:
            verdict = chooser.choice(list(Verdict))
            stance = chooser.choices(list(Stance), [8 if s is Stance.ASSERTS else 1 for s in Stance])[0]
        lead, link = (
            chooser.choice(closest(reply, group) or group) for group in (leads(verdict, stance), LINKS)
        )
        # Some examples lose their post, so that the model also knows each phrase's likelihood without one.
        context = ((), ()) if chooser.random() < 0.08 else (post, article)
        examples.append((source(verdict, stance, *context), whole_frame(lead, link)))
    return examples
