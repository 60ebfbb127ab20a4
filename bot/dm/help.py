"""What the bot says to a member who asks for help, or whose message holds no command."""

from difflib import get_close_matches

from bot.dm.parse import USAGE
from model.text import HANDLE

_MEANINGS = {
    ("link",): "get drafts",
    ("queue",): "what waits",
    ("show",): "see a case",
    ("approve",): "send a draft",
    ("edit",): "write your own",
    ("undo",): "unapprove",
    ("reject", "reopen", "rate"): "",
    ("posted",): "done by hand",
    ("retract",): "delete our reply",
    ("correct",): "correct our reply",
    ("check",): "weigh evidence",
    ("pause", "resume"): "all posting",
    ("stop", "start"): "notices to you",
    ("status", "help"): "",
}
HELP = (
    "\n".join(
        " – ".join(filter(None, (", ".join(USAGE[verb] for verb in verbs), meaning)))
        for verbs, meaning in _MEANINGS.items()
    )
    + "\nOr answer a post with my handle and an article's link."
)


def not_understood(message: str) -> str:
    """A misspelt command is named, and never run."""
    first = next(iter(HANDLE.sub(" ", message).lower().split()), "")
    meant = get_close_matches(first[:20], USAGE, n=1, cutoff=0.75)
    hint = f"Did you mean: {USAGE[meant[0]]}" if meant else "For the list, send: help"
    return f"I didn't find a command in that, so nothing was done. {hint}"
