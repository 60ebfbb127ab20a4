"""Every phrase that the wording model may say. All are model-written. Importing this loads no network."""

from model.records import Stance, Verdict
from model.text import URL, squeeze

VERDICT_LEADS: dict[Verdict, tuple[str, ...]] = {
    Verdict.FALSE: (
        "This is false.",
        "That's false.",
        "This claim is false.",
        "This isn't true.",
        "That's not true.",
        "This claim isn't true.",
        "Sorry, this isn't true.",
        "Actually, that's not true.",
        "This isn't accurate.",
        "That's not correct.",
        "This is incorrect.",
        "This has been debunked.",
        "This claim doesn't hold up.",
        "The facts don't support this.",
    ),
    Verdict.MOSTLY_FALSE: (
        "This is mostly false.",
        "That's mostly false.",
        "This claim is mostly false.",
        "This is largely inaccurate.",
        "This is mostly untrue.",
        "Most of this doesn't hold up.",
        "Actually, this is mostly wrong.",
    ),
    Verdict.MIXED: (
        "This is only partly true.",
        "That's only partly right.",
        "This claim is only partly accurate.",
        "Part of this is right, part isn't.",
        "Some of this holds up, but not all.",
        "Actually, that's only partly true.",
    ),
    Verdict.MOSTLY_TRUE: (
        "This is mostly true.",
        "That's mostly right.",
        "This claim is mostly accurate.",
        "That's largely correct.",
        "This mostly checks out.",
        "This mostly holds up.",
    ),
    Verdict.TRUE: (
        "This is true.",
        "That's right.",
        "That's correct.",
        "Yes, this is true.",
        "This claim is accurate.",
        "This checks out.",
        "The facts support this.",
    ),
    Verdict.UNPROVEN: (
        "This is unproven.",
        "This claim is unproven.",
        "That hasn't been proven.",
        "This hasn't been verified.",
        "This claim isn't confirmed.",
    ),
}
"""Leads that state a verdict, and so suit only a post that plainly asserts the claim."""

THANKS = (
    "Thanks for asking.",
    "Thank you for asking.",
    "Thanks for checking.",
    "Thanks for the question.",
    "Thanks for asking about this.",
    "Thanks for checking on this.",
)

NEUTRAL_LEADS = (
    "Here's some context.",
    "Adding some context.",
    "Here's some background.",
    "Here's a fact-check.",
    "Here's a related fact-check.",
    "There's a fact-check on this.",
    "This fact-check may help.",
    "This may be useful.",
)

LINKS = (
    "Details:",
    "More:",
    "More here:",
    "Read more:",
    "Source:",
    "Fact-check:",
    "Full fact-check:",
    "Full article:",
)
"""What goes right before the link."""


def leads(verdict: Verdict, stance: Stance) -> tuple[str, ...]:
    """The leads that are right for a claim's verdict and a post's stance on that claim."""
    if stance is Stance.ASKS:
        return THANKS
    return VERDICT_LEADS.get(verdict, NEUTRAL_LEADS) if stance is Stance.ASSERTS else NEUTRAL_LEADS


def _key(sentence: str) -> str:
    return squeeze(URL.sub(" ", sentence)).replace("’", "'").casefold().rstrip(".!: ")


_STATED: dict[str, frozenset[Verdict]] = {
    **{_key(phrase): frozenset() for phrase in (*THANKS, *NEUTRAL_LEADS, *LINKS)},
    **{_key(lead): frozenset({verdict}) for verdict, group in VERDICT_LEADS.items() for lead in group},
}


def stated_verdicts(sentence: str) -> frozenset[Verdict] | None:
    """The verdicts that one of our phrases states: none for a courtesy, and None for any other sentence."""
    return _STATED.get(_key(sentence))
