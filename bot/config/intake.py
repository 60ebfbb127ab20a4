"""The `[fetch]` and `[articles]` tables."""

from typing import TYPE_CHECKING, Self

from pydantic import Field, SecretStr, field_validator, model_validator

from bot.config.section import Section
from model.records import Verdict

if TYPE_CHECKING:
    from bot.sources.fetch import Fetcher


class FetchSettings(Section):
    """Limits on every download."""

    allow_hosts: tuple[str, ...] = Field(
        (),
        description='Hosts on your own network that may be fetched, as "host" or "host:port". '
        "Anyone who can send the bot an address can make it read these.",
    )
    timeout_seconds: float = Field(20, gt=0, le=600, description="For one download, redirects included.")
    max_megabytes: float = Field(10, gt=0, le=1000, description="The largest download, once unpacked.")
    contact: str = Field(
        "",
        pattern=r"^[ -~]*$",
        description="Your e-mail or web address, sent with each request so that a site can reach you.",
    )

    @field_validator("allow_hosts")
    @classmethod
    def _hosts_only(cls, hosts: tuple[str, ...]) -> tuple[str, ...]:
        if any("/" in host or "*" in host for host in hosts):
            raise ValueError('write each as "host" or "host:port", with no scheme, path or wildcard')
        return hosts

    def fetcher(self) -> "Fetcher":
        from bot.sources.fetch import USER_AGENT, Fetcher

        return Fetcher(
            allow_hosts=self.allow_hosts,
            user_agent=f"{USER_AGENT} {self.contact}".strip(),
            timeout=self.timeout_seconds,
            max_bytes=int(self.max_megabytes * 2**20),
        )


class ArticlesSettings(Section):
    """Where new fact-checks come from."""

    feeds: tuple[str, ...] = Field(
        (),
        description="RSS feeds, Atom feeds and sitemaps to follow. The examples are well-known fact-checkers' "
        "feeds, unverified: `factreply articles sources` shows whether each one answers.",
        examples=[
            [
                "https://www.snopes.com/feed/",
                "https://www.politifact.com/rss/factchecks/",
                "https://www.factcheck.org/feed/",
                "https://fullfact.org/feed/all/",
                "https://leadstories.com/atom.xml",
                "https://africacheck.org/feed",
            ]
        ],
    )
    google_publishers: tuple[str, ...] = Field(
        (),
        description="Sites to follow through Google Fact Check, which suits those without a feed.",
        examples=[["apnews.com", "factcheck.afp.com", "aap.com.au"]],
    )
    google_key: SecretStr = Field(SecretStr(""), description="A key for Google's Fact Check Tools API.")
    google_url: str = Field(
        "https://factchecktools.googleapis.com/v1alpha1/claims:search", description="That API's address."
    )
    poll_minutes: float = Field(30, ge=1, le=100_000, description="How often each source is asked for news.")
    backfill_days: int = Field(
        30,
        ge=1,
        le=36500,
        description="Older entries of a followed sitemap or Google publisher are left out.",
    )
    pause_seconds: float = Field(2, ge=0, le=60, description="The wait between two requests to one site.")
    refetch_hours: float = Field(
        24,
        ge=0,
        le=100_000,
        description="How often a cited article is read again for changes. 0 turns it off.",
    )
    refetch_days: int = Field(
        90, ge=1, le=36500, description="For how long after its last case that goes on."
    )
    ratings: dict[str, Verdict] = Field(
        {}, description='More ratings and their verdicts, such as { "Three Crows" = "false" }.'
    )

    @field_validator("feeds")
    @classmethod
    def _addresses(cls, feeds: tuple[str, ...]) -> tuple[str, ...]:
        if not all(feed.startswith(("http://", "https://")) for feed in feeds):
            raise ValueError("each must start with https:// or http://")
        return feeds

    @model_validator(mode="after")
    def _has_key(self) -> Self:
        if self.google_publishers and not self.google_key.get_secret_value():
            raise ValueError("google_publishers needs google_key")
        return self
