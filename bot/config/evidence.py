"""The `[evidence]` table."""

from typing import Literal, Self

from pydantic import Field, SecretStr, model_validator

from bot.config.section import Section
from model.credibility.records import Method

_ADDRESS = r"^(?:https?://\S+)?$"


class EvidenceSettings(Section):
    """Where evidence for a claim is looked for, besides the store."""

    sources: tuple[Literal["wikipedia", "google", "searxng", "brave", "gdelt"], ...] = Field(
        (),
        description="Outside services to ask about claims: wikipedia, google, searxng, brave, gdelt. "
        "Wikipedia needs contact under [fetch], and Google Fact Check needs google_key under [articles].",
        examples=[["wikipedia", "google"]],
    )
    searxng_url: str = Field(
        "",
        pattern=_ADDRESS,
        description="Your own SearXNG, with json among its search.formats.",
        examples=["http://localhost:8888"],
    )
    brave_key: SecretStr = Field(SecretStr(""), description="A key for the Brave Search API.")
    wikipedia_url: str = Field("https://en.wikipedia.org/w/api.php", pattern=_ADDRESS, description="Its API.")
    brave_url: str = Field(
        "https://api.search.brave.com/res/v1/web/search", pattern=_ADDRESS, description="Its API."
    )
    gdelt_url: str = Field(
        "https://api.gdeltproject.org/api/v2/doc/doc", pattern=_ADDRESS, description="Its API."
    )
    results: int = Field(
        20, ge=1, le=100, description="The most results taken from each source in one search."
    )
    deadline_seconds: float = Field(6, gt=0, le=60, description="For all the sources together.")
    refresh_hours: float = Field(
        24,
        ge=0.1,
        le=100_000,
        description="How long a search is kept before the claim is searched for again.",
    )
    method: Method = Field(
        Method.DEFAULT,
        description="How evidence is weighed: default, content, distant, crf, trend or combined.",
    )
    model: str = Field(
        "", description="A file from `factreply train credibility`, in place of the shipped model."
    )

    @model_validator(mode="after")
    def _complete(self) -> Self:
        given = {
            "searxng": ("searxng_url", self.searxng_url),
            "brave": ("brave_key", self.brave_key.get_secret_value()),
        }
        for source, (key, value) in given.items():
            if source in self.sources and not value:
                raise ValueError(f"sources names {source}, so {key} must be set")
        return self
