"""The `[voice]` and `[llm]` tables."""

from pydantic import Field

from bot.config.section import Section


class VoiceSettings(Section):
    """The desk's fixed wording around every draft."""

    opener: str = Field("", description="Goes before every draft.")
    sign_off: str = Field("", description="Goes after every draft.")
    disclosure: str = Field("", description="Ends every draft, to say that a bot helped.")


class LlmSettings(Section):
    """An optional OpenAI-compatible endpoint that adds drafts."""
