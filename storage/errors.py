"""Faults of the store that an operator can fix."""


class StoreError(Exception):
    """The message is one line that says what went wrong and what to do."""


class DamagedStore(StoreError):
    """A SQLite file is corrupt, so trying again won't help."""

    def __init__(self, name: object) -> None:
        super().__init__(
            f"The store {name} is damaged. `factreply restore BACKUP` sets it aside and puts a backup in its place."
        )
