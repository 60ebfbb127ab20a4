"""The `[fetch]` and `[articles]` tables."""

from bot.config.section import Section


class FetchSettings(Section):
    """Limits on every download."""


class ArticlesSettings(Section):
    """Where new fact-checks come from."""
