"""Reply drafts: FCRG's wording around a reason from the article, the publisher's rating and the link."""

from collections.abc import Callable

from model.defuse import defuse
from model.reading import content_words, read
from model.records import Draft, FactCheck, Voice


def reasons(post: str, article: FactCheck) -> list[str]:
    """The article's sentences that could be a reply's reason, best first."""
    reading = read(article)
    wanted = content_words(f"{reading.claim} {post}")
    ranked = sorted(
        reading.findings, key=lambda s: (s.quoted, -s.ruling, -len(wanted & content_words(s.text)))
    )
    return [defuse(sentence.text) for sentence in ranked[:10]]


def write_drafts(
    post: str,
    article: FactCheck,
    *,
    fits: Callable[[str], bool],
    asked: bool = False,
    voice: Voice = Voice(),  # noqa: B008
    count: int = 3,
) -> list[Draft]:
    """Up to `count` drafts that fit, best first."""
    rated = f"rated the claim {article.rating}" if article.rating else "checked the claim"
    frame = f"{article.publisher or 'A fact-check'} {rated}: {article.url}"
    drafts = []
    for reason in [*reasons(post, article), ""]:
        parts = [voice.opener, "Thanks for asking." * asked, reason, frame, voice.sign_off, voice.disclosure]
        if fits(text := " ".join(filter(None, parts))):
            drafts.append(Draft(text=text, origin="fcrg", reason=reason, bare=not reason))
    return drafts[:count]
