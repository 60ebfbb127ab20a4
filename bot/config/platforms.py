"""The `[mastodon]`, `[x]` and `[posting]` tables."""

from pydantic import Field, SecretStr

from bot.config.section import Section


class MastodonSettings(Section):
    """The bot's Mastodon account."""

    base_url: str = Field("", description="The address of the bot's server.")
    access_token: SecretStr = Field(
        SecretStr(""), description="The token of an application of the bot's account."
    )


class XSettings(Section):
    """The bot's X account."""


class PostingSettings(Section):
    """When approved replies go out."""

    undo_seconds: int = Field(60, ge=0, description="How long an approval can be undone.")
    settle_seconds: int = Field(600, ge=0, description="How long the bot looks for a reply that may exist.")
