"""How posts and claims become vectors."""

from collections.abc import Sequence

from model.names import names
from model.pretrained import Floats, embed
from model.text import squeeze


def embedder_name() -> str:
    return names.embedder


def claim_text(claim: str, title: str) -> str:
    """What a post is compared with. The title often has the name or the word that the claim lacks."""
    return squeeze(f"{claim[:1000]} {title[:500] if title != claim else ''}")


def embed_claims(claims: Sequence[tuple[str, str]]) -> Floats:
    """A row for each (claim, title)."""
    return embed([claim_text(claim, title) for claim, title in claims])
