"""Limits on text that people give, well above what they really bring."""

import unicodedata

from bot.errors import UserError

POST_CHARACTERS = 30_000
DRAFT_CHARACTERS = 5_000
CLAIM_CHARACTERS = 5_000


def checked(text: object, what: str, limit: int) -> str:
    """The text without the space around it, provided that there is some and not too much."""
    if not isinstance(text, str | None):
        raise UserError(f"The {what} must be text.")
    if text and len(text) > limit:
        raise UserError(f"The {what} has {len(text):,} characters, and the limit is {limit:,}.")
    text = (text or "").encode(errors="ignore").decode().replace("\0", "").replace("\r\n", "\n").strip()
    text = unicodedata.normalize("NFC", text)
    if all(character.isspace() or unicodedata.category(character) == "Cf" for character in text):
        raise UserError(f"The {what} is empty.")
    return text


def checked_post(text: object) -> str:
    return checked(text, "post", POST_CHARACTERS)


def checked_draft(text: object) -> str:
    return checked(text, "draft", DRAFT_CHARACTERS)
