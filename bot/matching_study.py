"""Tuning and measuring matching on public sets, in real stores and through the desk's own retrieval."""

import logging
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from bot.articles.saving import save_pages
from bot.config.core import DatabaseSettings
from bot.config.settings import default_home, load_settings
from bot.desk import Desk, open_desk
from bot.matching import embed_pending, load_candidates, match_post, retrieve
from bot.sources.page import Page, Rated
from model.matching import datasets
from model.matching.datasets import Example
from model.matching.encoding import encode_post
from model.matching.query import without_byline
from model.matching.ranker import Ranker, shipped
from model.matching.signals import Candidate, shortlist
from model.matching.training import Trial, figures, fit
from model.records import FactCheck
from storage import articles

log = logging.getLogger(__name__)

_BATCH = 2000
_SMALL_STORE = 12
_CHATTER_WEIGHT = 3


def filled_desk(home: Path, checks: Sequence[FactCheck]) -> Desk:
    """A store of its own that holds these articles, with the models that the user's config names."""
    desk = open_desk(
        home,
        load_settings(default_home()).model_copy(update={"database": DatabaseSettings.model_validate({})}),
    )
    with desk.store.read() as db:
        stored = articles.count(db)
    pages = [
        Page(
            url=one.url,
            title=one.title,
            published=one.published,
            text=one.text,
            claims=(Rated(text=one.claim),),
        )
        for one in {check.url: check for check in checks}.values()
    ]
    for start in range(stored, len(pages), _BATCH):
        with desk.store.write() as db:
            save_pages(db, desk, pages[start : start + _BATCH], "import")
    return desk


def _embedded(home: Path, checks: Sequence[FactCheck]) -> Desk:
    desk = filled_desk(home, checks)
    embed_pending(desk)
    return desk


def _bare(check: FactCheck) -> FactCheck:
    """As from an archive that has neither texts nor dates."""
    return replace(check, text="", published=None)


def _live(examples: Sequence[Example]) -> list[Example]:
    return [replace(example, post=without_byline(example.post)) for example in examples]


def _trial(example: Example, candidates: Sequence[Candidate], *, answerable: bool) -> Trial:
    if not answerable:
        candidates = [each for each in candidates if each.article.url not in example.right]
    return Trial(
        shortlist(encode_post(example.post), candidates), example.right if answerable else frozenset()
    )


def trials(
    desk: Desk, examples: Sequence[Example], *, answerable: bool = True, bare: bool = False
) -> list[Trial]:
    """Unless `answerable`, each post's right article is taken out of what the store gives."""

    def candidates(post: str) -> list[Candidate]:
        return [replace(one, article=_bare(one.article)) if bare else one for one in retrieve(desk, post)]

    return [_trial(example, candidates(example.post), answerable=answerable) for example in examples]


def small_store_trials(desk: Desk, examples: Sequence[Example]) -> dict[str, list[Trial]]:
    """Each post against a dozen articles: random ones, with its own, its nearest wrong one or neither."""
    chance = random.Random(0)
    with desk.store.read() as db:
        newest = articles.newest_claim_id(db)
    found: dict[str, list[Trial]] = {"right article in": [], "nearest wrong article in": [], "neither in": []}
    for example in examples:
        with desk.store.read() as db:
            own = articles.in_order(db, list(articles.ids_of(db, example.right).values()))
        right = load_candidates(desk, [article.claims[0].id for article in own])
        nearest = _trial(example, retrieve(desk, example.post), answerable=False).listed.candidates[:1]
        others = load_candidates(desk, chance.sample(range(1, newest + 1), min(newest, _SMALL_STORE - 1)))
        for kept, extra in zip(found.values(), (right, nearest, []), strict=True):
            kept.append(_trial(example, [*extra, *others], answerable=extra is right))
    return found


def fitted(data: Path, work: Path) -> Ranker:
    """A ranker from CheckThat's train and dev posts, and the tuning parts of the other sets."""
    snopes = _embedded(work / "checkthat", datasets.checkthat_articles(data))
    politifact = _embedded(work / "politifact", datasets.politifact_articles(data))
    posts = datasets.checkthat_posts(data, "Train") + datasets.checkthat_posts(data, "Dev")
    # A third keep their byline, as when a member pastes a post from a page that embeds it.
    posts = [post if number % 3 == 0 else _live([post])[0] for number, post in enumerate(posts)]
    log.info("Matching %s posts in several settings.", f"{len(posts):,}")
    chatter = datasets.chatter(data, tuning=True, count=800)
    every = [trial for some in small_store_trials(snopes, posts[::4]).values() for trial in some]
    for bare in (False, True):
        every += trials(snopes, posts, bare=bare) + trials(snopes, posts, answerable=False, bare=bare)
        every += _CHATTER_WEIGHT * trials(snopes, chatter, bare=bare)
    return fit(every, trials(politifact, datasets.politifact_posts(data, tuning=True)))


def measured(data: Path, work: Path) -> Iterator[dict[str, object]]:
    """A row of figures for each setting, on posts that tuning never saw."""

    def matched(name: str, desk: Desk, examples: Sequence[Example]) -> dict[str, object]:
        return {"setting": name, **figures([(match_post(desk, one.post), one.right) for one in examples])}

    def ranked(name: str, some: Sequence[Trial]) -> dict[str, object]:
        return {"setting": name, **figures([(shipped().rank(one.listed), one.right) for one in some])}

    checks, posts = datasets.checkthat_articles(data), datasets.checkthat_posts(data, "Dev-Test")
    snopes, live = _embedded(work / "checkthat", checks), _live(posts)
    for name, examples in (("with byline", posts), ("no byline", live)):
        yield matched(f"CheckThat, {name}", snopes, examples)
        yield ranked(f"CheckThat, {name}, right article out", trials(snopes, examples, answerable=False))
        yield ranked(f"CheckThat, {name}, claims and titles only", trials(snopes, examples, bare=True))
    yield matched("Chatter", snopes, datasets.chatter(data, tuning=False, count=1000))
    politifact = _embedded(work / "politifact", datasets.politifact_articles(data))
    for name, images in (("with", True), ("without", False)):
        examples = datasets.politifact_posts(data, tuning=False, images=images)[::5]
        yield matched(f"PolitiFact, {name} the images' text", politifact, examples)
    for name, some in small_store_trials(snopes, live).items():
        yield ranked(f"12 articles, no byline, {name}", some)
    unembedded = filled_desk(work / "unembedded", checks)
    yield matched("CheckThat, no byline, not yet embedded", unembedded, live)
