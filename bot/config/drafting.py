"""The `[voice]` and `[llm]` tables."""

from typing import Self

from pydantic import Field, SecretStr, model_validator

from bot.config.section import Section


class VoiceSettings(Section):
    """The desk's fixed wording around every draft."""

    opener: str = Field("", description="Goes before every draft.")
    sign_off: str = Field("", description="Goes after every draft.")
    disclosure: str = Field("", description="Ends every draft, to say that a bot helped.")


class LlmSettings(Section):
    """An optional OpenAI-compatible endpoint that adds drafts."""

    base_url: str = Field(
        "",
        pattern=r"^(?:https?://\S+)?$",
        description="The endpoint, up to /chat/completions. Empty turns it off. It is sent public posts only.",
        examples=["http://localhost:11434/v1"],
    )
    model: str = Field("", description="The model's name at that endpoint.", examples=["llama3.2"])
    api_key: SecretStr = Field(SecretStr(""), description="A key, if the endpoint needs one.")
    drafts: int = Field(1, ge=1, le=3, description="How many drafts to ask for.")
    timeout_seconds: float = Field(20, gt=0, le=300, description="How long to wait for them.")

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.base_url and not self.model:
            raise ValueError("base_url needs a model beside it")
        return self
