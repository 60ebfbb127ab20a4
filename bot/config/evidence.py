"""The `[evidence]` table."""

from bot.config.section import Section


class EvidenceSettings(Section):
    """Where evidence for a claim is looked for, besides the store."""
