"""The three ways in which a call to a platform fails. Each needs a different next step."""

from datetime import datetime

from bot.errors import UserError


class PlatformError(UserError):
    """A call failed. The message is one line, worded for a fact-checker."""

    def __init__(self, message: str, *, status: int = 0) -> None:
        super().__init__(message)
        self.status = status

    @property
    def is_account_wide(self) -> bool:
        """Whether any other call would fail too, so that the error says nothing about the post in hand."""
        return isinstance(self, AccountProblem) or self.status == 429


class TryLater(PlatformError):
    """Nothing changed on the platform, and the same call may work later."""

    def __init__(self, message: str, *, retry_at: datetime | None = None, status: int = 0) -> None:
        super().__init__(message, status=status)
        self.retry_at = retry_at


class AccountProblem(TryLater):
    """Nothing changed, and nothing will work until a person acts: an expired token, or spent credit."""


class GiveUp(PlatformError):
    """The platform refused for good. Asking again would only harm the account."""


class MaybePosted(PlatformError):
    """A write got no clear answer. It may have gone through, so it must never be repeated blind."""
