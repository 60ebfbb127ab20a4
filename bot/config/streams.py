"""`[streams]`: which timelines and searches to watch, and which links matter in them."""

from typing import Annotated

from pydantic import AfterValidator, Field

from bot.config.section import Section
from bot.sources.urls import is_url


def _address(value: str) -> str:
    if not is_url(value):
        raise ValueError(f"{value[:100]!r} isn't a domain or a web address")
    return value.strip()


def _name(value: str) -> str:
    if not (name := value.strip().lstrip("#@")) or any(c.isspace() or c in "/?#" for c in name):
        raise ValueError(f"{value[:100]!r} isn't one name")
    return name


Address = Annotated[str, AfterValidator(_address)]
Name = Annotated[str, AfterValidator(_name)]


class StreamsSettings(Section):
    """Posts that link fact-checks or false claims. Nothing is watched until a timeline or search is set."""

    mastodon_hashtags: tuple[Name, ...] = Field((), description="Hashtags whose timelines are read.")
    mastodon_lists: tuple[str, ...] = Field((), description="Titles of the bot account's lists to read.")
    mastodon_accounts: tuple[Name, ...] = Field((), description="Accounts to read, as user@host.")
    x_search: bool = Field(
        False, description="Search X for the domains and URLs below. X charges for every post read."
    )
    fact_check_domains: tuple[Address, ...] = Field(
        (
            "snopes.com/fact-check",
            "politifact.com/factchecks",
            "factcheck.org",
            "fullfact.org",
            "factcheck.afp.com",
            "leadstories.com",
            "africacheck.org/fact-checks",
            "reuters.com/fact-check",
        ),
        description="Sites, or folders of sites, whose pages are fact-checks. A linked page is added.",
    )
    claim_domains: tuple[Address, ...] = Field(
        (),
        description="Sites that carry false claims. A post that links one opens a case on a confident match.",
    )
    debunked_urls: dict[Address, str] = Field(
        {},
        description='Debunked pages, each with the URL of its fact-check or "". A post that shares one '
        "opens a case.",
    )
    max_open_cases: int = Field(
        30, ge=0, description="Streams open no further case while this many of theirs wait for a decision."
    )
    keep_days: int = Field(
        90, ge=1, description="How long Mastodon posts are kept. X posts go after a day; counts stay."
    )
