"""The `[mastodon]`, `[x]` and `[posting]` tables."""

from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, field_validator, model_validator

from bot.config.section import Section


def _server(address: str) -> str:
    address = address.strip().rstrip("/")
    if not address:
        return ""
    parts = urlsplit(address if "://" in address else f"https://{address}")
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or "@" in address:
        raise ValueError("must be the server's address alone, such as https://mastodon.example")
    return parts.geturl()


def _key(secret: SecretStr) -> SecretStr:
    key = secret.get_secret_value().strip()
    if not all("!" <= character <= "~" for character in key):
        raise ValueError("holds a space or a character that no key has; paste it again")
    return SecretStr(key)


class MastodonSettings(Section):
    """The bot's Mastodon account."""

    base_url: str = Field("", description="The address of the bot's server.")
    access_token: SecretStr = Field(
        SecretStr(""), description="The token of an application of the bot's account."
    )
    visibility: Literal["public", "unlisted", "direct"] = Field(
        "unlisted", description="The widest a reply may be. It is never wider than the posts it answers."
    )
    max_characters: int = Field(500, ge=100, description="The server's limit on a post. `doctor` checks it.")
    poll_seconds: int = Field(30, ge=1, description="How often mentions and DMs are read.")
    timeout_seconds: float = Field(20, gt=0, le=60, description="How long a call may wait for the server.")

    _check_server = field_validator("base_url")(_server)
    _check_keys = field_validator("access_token")(_key)

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.enabled and not self.base_url:
            raise ValueError("mastodon.access_token is set, so set mastodon.base_url too")
        return self

    @property
    def enabled(self) -> bool:
        return bool(self.access_token.get_secret_value())


_X_KEYS = ("api_key", "api_secret", "access_token", "access_token_secret")


class XSettings(Section):
    """The bot's X account. The four keys are OAuth 1.0a keys, which don't expire."""

    api_key: SecretStr = Field(SecretStr(""), description="The app's API key, also called consumer key.")
    api_secret: SecretStr = Field(SecretStr(""), description="The app's API secret.")
    access_token: SecretStr = Field(SecretStr(""), description="The access token of the bot's account.")
    access_token_secret: SecretStr = Field(SecretStr(""), description="The secret of that token.")
    replies_approved: bool = Field(
        False,
        description="Set once X has approved the account for generated replies. Until then, post by hand.",
    )
    daily_budget: float = Field(2.0, ge=0, description="The dollars that may be spent on X in a UTC day.")
    owns_app: bool = Field(
        False, description="Whether the bot's account owns the app, which makes its mentions cheaper to read."
    )
    direct_messages: bool = Field(True, description="Whether DMs are read.")
    poll_seconds: int = Field(
        90, ge=1, description="How often mentions and DMs are read. X allows one DM read a minute."
    )
    keep_days: int = Field(
        30, ge=1, description="How long a post's text is kept after its cases close. Each day costs a read."
    )
    timeout_seconds: float = Field(20, gt=0, le=60, description="How long a call may wait for X.")
    base_url: str = Field("https://api.x.com", min_length=1, description="The address of X's API.")

    _check_server = field_validator("base_url")(_server)
    _check_keys = field_validator(*_X_KEYS)(_key)

    @model_validator(mode="after")
    def _complete(self) -> Self:
        missing = [f"x.{name}" for name in _X_KEYS if not getattr(self, name).get_secret_value()]
        if 0 < len(missing) < len(_X_KEYS):
            raise ValueError(f"X needs all four keys; set {' and '.join(missing)}")
        return self

    @property
    def enabled(self) -> bool:
        return bool(self.access_token.get_secret_value())


class PostingSettings(Section):
    """When approved replies go out."""

    undo_seconds: int = Field(60, ge=0, description="How long an approval can be undone.")
    settle_seconds: int = Field(
        600, ge=0, description="How long after an unclear attempt a member may say that nothing was sent."
    )
    dry_run: bool = Field(False, description="Do everything but send replies. Members still get their DMs.")
    per_hour: int = Field(30, ge=1, description="The most replies in an hour, on each platform.")
    per_thread: int = Field(3, ge=1, description="The most replies in one thread in 24 hours.")
    per_person: int = Field(5, ge=1, description="The most replies to one person in 24 hours.")
