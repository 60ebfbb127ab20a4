"""The wording that goes around a draft's reason, rating and link.

FCRG-DT reads the post, the article's claim and title, the verdict and the post's stance. Its beam is held to
the phrases that are right for that verdict and stance, so the network chooses and can't misspeak.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

from model.errors import ModelError
from model.fcrg.frames import lead_frame, source, whole_frame
from model.fcrg.generator import WEIGHTS, Generator, Tokens, loaded
from model.fcrg.phrases import LINKS, leads
from model.fcrg.search import beam_search, trie
from model.fcrg.vocabulary import tokenize
from model.names import names
from model.records import FactCheck, Stance, Verdict

SHIPPED = WEIGHTS / "fcrg-wording.safetensors"

WIDTH = 15
SPECIFICITY = 0.8
"""How much of a phrase's likelihood without the post is discounted (maximum mutual information).

At 0 the commonest phrase wins for nearly every post, which is the plain model's failing.
"""


@dataclass(frozen=True)
class Wording:
    lead: str
    """A whole sentence that opens the draft."""
    link: str
    """The words right before the link, ending in a colon."""


def wordings(post: str, article: FactCheck, *, stance: Stance, count: int) -> list[Wording]:
    """Up to `count` wordings with different leads, best first."""
    generator = wording_model(Path(names.wording).expanduser() if names.wording else SHIPPED)
    verdict = article.verdict
    context = source(verdict, stance, tokenize(post), tokenize(f"{article.claim} {article.title}"))
    openings = ranked_leads(generator, context, verdict, stance)
    frames = {link: whole_frame(openings[0], link) for link in LINKS}
    links = _ranked(generator, context, source(verdict, stance, (), ()), frames, SPECIFICITY)
    return [Wording(*pair) for pair in zip(openings[:count], cycle(links))]


def wording_model(path: Path) -> Generator:
    generator = loaded(path)
    if not generator.conditioned:
        raise ModelError(f"{path} is a plain model. Give one from `factreply train fcrg --wording`.")
    return generator


def ranked_leads(
    generator: Generator, context: Tokens, verdict: Verdict, stance: Stance, specificity: float = SPECIFICITY
) -> list[str]:
    frames = {lead: lead_frame(lead) for lead in leads(verdict, stance)}
    return _ranked(generator, context, source(verdict, stance, (), ()), frames, specificity)


def _ranked(
    generator: Generator, context: Tokens, blank: Tokens, frames: dict[str, list[str]], specificity: float
) -> list[str]:
    vocabulary = generator.vocabulary
    phrases: dict[Sequence[int], str] = {tuple(vocabulary.reply(frame)): key for key, frame in frames.items()}
    allowed = trie(list(phrases), vocabulary.spoken)
    inputs = [vocabulary.post(context), vocabulary.post(blank)]
    fitted, usual = beam_search(generator.network, inputs, width=WIDTH, allowed=allowed)
    prior = {tuple(words): score for words, score in usual}
    fitted.sort(key=lambda found: specificity * prior.get(tuple(found.words), usual[-1].score) - found.score)
    return [phrases[tuple(found.words)] for found in fitted]
