"""From a message, as people type it on a phone, to a command."""

import re
import unicodedata
from dataclasses import dataclass

from bot.errors import UserError
from model.text import HANDLE, URL

USAGE = {
    "link": "link POST_URL|ID ARTICLE_URL",
    "queue": "queue",
    "show": "show ID",
    "approve": "approve ID [DRAFT]",
    "edit": "edit ID TEXT",
    "reject": "reject ID [REASON]",
    "undo": "undo ID",
    "reopen": "reopen ID",
    "posted": "posted ID [URL]",
    "retract": "retract ID",
    "correct": "correct ID TEXT",
    "rate": "rate ID RATING",
    "check": "check CLAIM",
    "pause": "pause",
    "resume": "resume",
    "status": "status",
    "stop": "stop",
    "start": "start",
    "help": "help",
}

_URLS_BESIDE_ID = {"link": (1,), "posted": (0, 1)} | dict.fromkeys(
    ("show", "reject", "undo", "reopen", "retract"), (0,)
)
_INVISIBLE = "\u200b\u200e\u200f\u2060\ufeff"
_LEADING = re.compile(rf"(?:[\s{_INVISIBLE}]|{HANDLE.pattern}[:,]?)*")
_TRAILING = re.compile(rf"(?:\s+{HANDLE.pattern}){{1,5}}$")
_ID = r"(?:case\s*)?#?([0-9]{1,9})(?!\w)"
_QUOTES = "\"“”„«»'‘’`"
_NOISE = re.compile(rf"[{_QUOTES}{_INVISIBLE}*_<>#/:;,.!()\[\]]|\b(?:case|please|pls|thanks|to|with|and)\b")


@dataclass(frozen=True)
class Command:
    verb: str
    case_id: int | None = None
    draft: int | None = None
    urls: tuple[str, ...] = ()
    text: str = ""
    override: bool = False


class Misuse(UserError):
    """A known command with the wrong arguments."""

    def __init__(self, verb: str) -> None:
        super().__init__(f"Nothing was done. Write it as: {USAGE[verb]}")


def parse(message: str) -> Command | None:
    """The command in a message, or None if it holds none.

    Word order is free only where no word is left over, so "don't approve 3" never approves.
    """
    leading = _LEADING.match(message)
    body = message[leading.end() if leading else 0 :].strip()
    first = re.match(r"[/*_`]*([a-z]+)[*_`]*[\s:,]*", body, re.IGNORECASE)
    verb = first[1].lower() if first else ""
    if first and verb in ("edit", "correct", "rate", "reject", "check"):
        return _with_text(verb, body[first.end() :])
    urls = tuple(URL.findall(body))
    rest = unicodedata.normalize("NFKC", URL.sub(" ", _TRAILING.sub("", body))).lower()
    # "1, 2" may mean two cases, so numbers that punctuation joins are left as one word that nothing accepts.
    rest = re.sub(r"(?<=[0-9])\s*(?:[,.;/]|and\b)\s*#?(?=[0-9])", "&", rest)
    words = re.findall(r"[0-9]+|[^\s0-9]+", _NOISE.sub(" ", rest))
    verbs = [word for word in words if word in USAGE]
    if not words and len(urls) == 2:
        verbs = ["link"]
    elif len(verbs) != 1:
        return None
    try:
        return _arguments(verbs[0], [word for word in words if word not in verbs], urls)
    except Misuse:
        if verbs[0] == verb:
            raise
        return None


def _arguments(verb: str, words: list[str], urls: tuple[str, ...]) -> Command:
    shape = " ".join(words)
    if verb == "approve" and not urls:
        override = "override" in words
        shape = " ".join(word for word in words if word != "override")
        if found := re.fullmatch(r"([0-9]{1,9})(?: (?:draft )?([0-9]{1,9}))?", shape):
            return Command(verb, int(found[1]), int(found[2]) if found[2] else None, override=override)
        if found := re.fullmatch(r"draft ([0-9]{1,9}) (?:of |for )?([0-9]{1,9})", shape):
            return Command(verb, int(found[2]), int(found[1]), override=override)
    elif re.fullmatch(r"[0-9]{1,9}", shape):
        if len(urls) in _URLS_BESIDE_ID.get(verb, ()):
            return Command(verb, int(shape), urls=urls)
    elif not words and ((USAGE[verb] == verb and not urls) or (verb == "link" and len(urls) in (1, 2))):
        return Command(verb, urls=urls)
    raise Misuse(verb)


def _with_text(verb: str, rest: str) -> Command:
    if verb == "check":
        found, text = None, rest
    elif found := re.match(rf"{_ID}(?:\s*[:,.]|\s+[-–—](?=\s))?\s*", rest, re.IGNORECASE):
        text = rest[found.end() :]
    elif verb == "rate" and (found := re.search(rf"\s{_ID}\s*$", rest, re.IGNORECASE)):
        text = rest[: found.start()]
    else:
        raise Misuse(verb)
    # Quotes around the whole text only mark where it begins and ends.
    if wrapped := re.fullmatch(r"[\"“„«]([^\"“”„«»]*)[\"”“»]|['‘]([^'‘’]*)['’]", text.strip()):
        text = wrapped[1] or wrapped[2] or ""
    if not text.strip() and verb != "reject":
        raise Misuse(verb)
    return Command(verb, int(found[1]) if found else None, text=text.strip())
