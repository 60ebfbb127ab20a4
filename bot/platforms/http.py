"""The HTTP session under both client libraries, and what a failed call means."""

from datetime import datetime
from typing import Any

import requests
from urllib3.exceptions import ConnectTimeoutError, MaxRetryError

from bot.platforms.errors import AccountProblem, GiveUp, MaybePosted, PlatformError, TryLater


class Session(requests.Session):
    """Gives every call a timeout, and optionally another host than the library's fixed one."""

    def __init__(self, timeout: float, *, rebase: tuple[str, str] = ("", "")) -> None:
        super().__init__()
        self._timeout, self._rebase = timeout, rebase

    def request(self, method: Any, url: Any, *args: Any, **options: Any) -> requests.Response:
        fixed, wanted = self._rebase
        options["timeout"] = self._timeout
        # A new connection each time: a write on a kept one that the server is closing would look like a lost answer.
        with requests.Session() as fresh:
            return fresh.request(method, wanted + url.removeprefix(fixed), *args, **options)


def _never_connected(error: BaseException | None) -> bool:
    cause = error.args[0] if isinstance(error, requests.ConnectionError) and error.args else None
    # urllib3 counts a refused connection and an unknown host among its connect timeouts.
    return isinstance(cause, MaxRetryError) and isinstance(cause.reason, ConnectTimeoutError)


def unanswered(title: str, error: BaseException | None, *, write: bool) -> PlatformError:
    """The error for a call with no usable answer. It never quotes the library, whose text can hold keys."""
    if _never_connected(error):
        return TryLater(f"{title} can't be reached. Check the network and base_url.")
    if isinstance(error, requests.Timeout):
        what = f"{title} didn't answer in time."
    elif isinstance(error, requests.exceptions.SSLError):
        what = f"The secure connection to {title} failed."
    else:
        what = f"{title} gave no readable answer."
    return MaybePosted(what) if write else TryLater(what)


def refused(
    title: str, status: int, detail: str, *, write: bool, retry_at: datetime | None = None
) -> PlatformError:
    """The error for an HTTP status that means the same on both platforms."""
    detail = " ".join(detail.split())[:200].rstrip(".") or f"status {status}"
    if status == 429:
        until = f" until {retry_at:%H:%M} UTC" if retry_at else ""
        return TryLater(f"{title} is limiting the bot's calls{until}.", retry_at=retry_at, status=status)
    if status == 401:
        return AccountProblem(
            f"{title} refused the bot's credentials ({detail}). Renew them under [{title.lower()}]."
        )
    if (400 <= status < 500 and status != 408) or status == 501:
        return GiveUp(f"{title} refused: {detail}.", status=status)
    what = f"{title} had a fault (status {status})."
    return MaybePosted(what) if write else TryLater(what)
