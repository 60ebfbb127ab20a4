"""Faults in the models' inputs or set-up that a user can fix."""


class ModelError(Exception):
    """The message is one line that says what went wrong and what to do."""
