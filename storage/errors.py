"""Faults of the store that an operator can fix."""


class StoreError(Exception):
    """The message is one line that says what went wrong and what to do."""
