"""Faults that a user can fix. Anything else is a bug and keeps its traceback."""

from model.errors import ModelError
from storage.errors import StoreError


class UserError(Exception):
    """The message is one line, worded for a fact-checker, that says what went wrong and what to do."""


class NotFound(UserError):
    """No such case, draft, article or member."""


class Conflict(UserError):
    """The case is no longer as the member saw it, or is in a state that doesn't allow the action."""


EXPECTED = (UserError, ModelError, StoreError)
"""What an interface catches and shows as one line."""
