"""Reply drafts: FCRG's wording around a reason from the article, the publisher's rating and the link."""

import re
from collections.abc import Callable
from functools import lru_cache

from model.defuse import defuse
from model.drafting.candidates import candidates, setting
from model.drafting.choice import Reason, for_post, vetted
from model.drafting.naming import straight
from model.drafting.writer import Writer
from model.errors import ModelError
from model.fcrg.wording import wordings
from model.reading import NEGATION, REFUTATION, Sentence, content_words
from model.records import Draft, FactCheck, Stance, Voice
from model.stance import post_stance
from model.text import is_english, prose, sentences

Fits = Callable[[str], bool]
_NO_VOICE = Voice()
_WORDINGS = 6
_YES_OR_NO = re.compile(r"(?:Is|Are|Was|Were|Do|Does|Did|Has|Have|Can|Could|Will|Would) [^.!?]+\?+")
_NO_QUALIFIER = content_words(
    "wow omg really actually truly literally indeed breaking whole entire look watch see learned know folks"
)
"""Words that a post adds for emphasis, which leave the claim as it is."""


def write_drafts(
    post: str,
    article: FactCheck,
    *,
    fits: Fits,
    asked: bool = False,
    voice: Voice = _NO_VOICE,
    count: int = 3,
) -> list[Draft]:
    """Up to `count` drafts that fit, best first. `asked` means that we answer someone who asked about the post."""
    if not (article.url or article.title or article.claim or article.text):
        raise ModelError("The article is empty. Give at least its URL, its title or its claim.")
    if not _in_english(post, article):
        return [Writer(post, article, Stance.UNCLEAR, fits, voice).headline_only()]
    writer = _writer(post, article, fits, asked, voice)
    return writer.drafts(
        for_post(post, article), wordings(post, article, stance=writer.stance, count=_WORDINGS), count
    )


def reasons(post: str, article: FactCheck) -> list[str]:
    """The article's reasons that stand alone and agree with its verdict, best first."""
    kept: list[Reason] = []
    for reason in vetted(article, for_post(post, article)) if _in_english(post, article) else []:
        if not any(reason.repeats(other) for other in kept):
            kept.append(reason)
    return [reason.wording(article, post) for reason in kept]


def with_reason(
    post: str, article: FactCheck, reason: str, *, fits: Fits, asked: bool = False, voice: Voice = _NO_VOICE
) -> Draft | None:
    """A draft around one of `reasons`, or around a shorter form of it; None if none fits."""
    found = for_post(post, article)
    chosen = [option for option in found if option.wording(article, post) == reason]
    if not chosen:
        return None
    writer = _writer(post, article, fits, asked, voice)
    leads = wordings(post, article, stance=writer.stance, count=_WORDINGS)
    forms = [other for other in found if other.candidate.sources == chosen[0].candidate.sources]
    for form in [chosen[0], *forms]:
        if (built := writer.around(form, leads)) and vetted(article, [form]):
            return built.draft
    return None


def source_of(reason: str, article: FactCheck) -> tuple[Sentence, ...]:
    """The one or two sentences from which exactly this reason is cut; none if it isn't one of ours."""
    return _sources(article).get(_surnames_only(straight(reason), article), ())


@lru_cache(maxsize=256)
def _sources(article: FactCheck) -> dict[str, tuple[Sentence, ...]]:
    found = {}
    for candidate in candidates(article):
        text = defuse(straight(candidate.text))
        found[_surnames_only(text, article)] = candidate.sources
    return found


def _surnames_only(text: str, article: FactCheck) -> str:
    for surname, names in setting(article).people.items():
        if len(names) == 1:
            text = re.sub(rf"\b{re.escape(names[0])}\b", surname, text)
    return text.strip()


def _in_english(post: str, article: FactCheck) -> bool:
    return is_english(post) and is_english(f"{article.title} {article.claim} {article.text[:1500]}")


def _writer(post: str, article: FactCheck, fits: Fits, asked: bool, voice: Voice) -> Writer:
    asks = asked or _YES_OR_NO.fullmatch(prose(post))
    stance = Stance.ASKS if asks else post_stance(post, article)
    # Naming the claim suits every post, so it is left out only for one that makes that very claim.
    if stance is Stance.ASSERTS and not _same_claim(post, setting(article).claim):
        stance = Stance.UNCLEAR
    return Writer(post, article, stance, fits, voice)


def _same_claim(post: str, claim: str) -> bool:
    """True when the post has the claim's words and no doubt, and the sentences that hold them add no qualifier."""
    if any(cue.search(post) and not cue.search(claim) for cue in (NEGATION, REFUTATION)):
        return False
    wanted = content_words(claim)
    parts = [content_words(part) for part in sentences(prose(post))]
    most = max((len(part & wanted) for part in parts), default=0)
    said = {word for part in parts if 2 * len(part & wanted) > most for word in part}
    return bool(said) and len(said & wanted) >= 0.45 * len(wanted) and said <= wanted | _NO_QUALIFIER
