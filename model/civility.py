"""Whether a text insults someone or swears."""

import re

_ABUSE = re.compile(
    r"\b(\w*fuck\w*|\w*shit(s|ty)?|bitch\w*|assholes?|idiots?|morons?|stupid|dumb(ass)?|liars?|scum\w*)\b",
    re.I,
)


def is_insulting(text: str) -> bool:
    return bool(_ABUSE.search(text))
