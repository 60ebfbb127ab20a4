"""Evidence that a user gives in place of retrieval."""

import json
import re

from bot.errors import UserError
from bot.limits import checked
from bot.sources.dates import parse_date
from model.records import Evidence

MOST_PIECES = 200
MOST_CHARACTERS = 1_000_000
_LOOKS_LIKE_JSON = re.compile(r"\s*(?:\[\s*[\]{\"]|\{\s*[\"'}])")


def given_evidence(value: object) -> list[Evidence]:
    """From a list of `{text, url, published}` or of passages, one of them alone, or any of these as JSON."""
    pieces = [
        piece for part in _listed(value) for piece in (_listed(part) if isinstance(part, str) else [part])
    ]
    if len(pieces) > MOST_PIECES:
        raise UserError(f"There are {len(pieces):,} pieces of evidence, and the limit is {MOST_PIECES}.")
    evidence = [_piece(piece, number) for number, piece in enumerate(pieces, 1)]
    if (size := sum(len(item.text) for item in evidence)) > MOST_CHARACTERS:
        raise UserError(f"The evidence has {size:,} characters, and the limit is {MOST_CHARACTERS:,}.")
    return evidence


def _listed(value: object) -> list[object]:
    if isinstance(value, str) and _LOOKS_LIKE_JSON.match(value):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError) as error:
            raise UserError(f"The evidence looks like JSON but isn't valid: {error}.") from None
    return value if isinstance(value, list) else [value]


def _piece(piece: object, number: int) -> Evidence:
    fields = piece if isinstance(piece, dict) else {"text": piece}
    text = checked(fields.get("text"), f"text of evidence {number}", MOST_CHARACTERS)
    url, written = fields.get("url") or "", str(fields.get("published") or "").strip()
    if not isinstance(url, str):
        raise UserError(f"The url of evidence {number} must be text.")
    published = parse_date(written) if written else None
    if written and not published and not re.fullmatch(r"\d{4}(?:-\d\d){0,2}", written):
        raise UserError(f"Evidence {number} has the date {written[:40]!r}. Write it as YYYY-MM-DD.")
    return Evidence(text=text, url=url.strip(), published=published)
