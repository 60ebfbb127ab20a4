"""What `doctor` tests on a Mastodon account."""

from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import urlsplit

from mastodon import Mastodon

from bot.config.platforms import MastodonSettings
from bot.platforms.errors import GiveUp
from bot.platforms.mastodon.client import calling
from bot.platforms.protocol import Finding

SCOPES = (
    "read:accounts",
    "read:notifications",
    "read:search",
    "read:statuses",
    "write:notifications",
    "write:statuses",
)


def diagnose(api: Mastodon, settings: MastodonSettings) -> Iterator[Finding]:
    def optional(call: Callable[[], Any]) -> Any:
        try:
            with calling(api):
                return call()
        except GiveUp:
            return {}

    server = urlsplit(settings.base_url)
    if server.scheme == "http" and server.hostname not in ("localhost", "127.0.0.1", "::1"):
        yield Finding(
            "connection", "warning", "The token travels unencrypted. Use https in mastodon.base_url."
        )

    with calling(api):
        account = api.account_verify_credentials()
    yield Finding("credentials", "ok", f"Signed in as @{account['acct']} on {server.hostname}.")
    if account.get("bot"):
        yield Finding("bot label", "ok", "The profile says that the account is automated.")
    else:
        yield Finding("bot label", "warning", 'Tick "This is an automated account" in the profile.')

    yield _scopes(optional(api.app_verify_credentials).get("scopes"))
    yield _filter(optional(api.notifications_policy))

    limits = (optional(api.instance_v2).get("configuration") or {}).get("statuses") or {}
    limit = limits.get("max_characters") or settings.max_characters
    if limit < settings.max_characters:
        yield Finding(
            "length", "error", f"The server allows {limit} characters. Set mastodon.max_characters."
        )


def _scopes(granted: list[str] | None) -> Finding:
    if not granted:
        return Finding("scopes", "warning", "The server doesn't list them. The token needs read and write.")
    missing = [scope for scope in SCOPES if not {scope, scope.partition(":")[0]} & set(granted)]
    if missing:
        return Finding(
            "scopes", "error", f"Add {', '.join(missing)} to the application, and copy its new token."
        )
    return Finding("scopes", "ok", "The token can read mentions and post.")


def _filter(policy: Any) -> Finding:
    rules = {
        "for_private_mentions": "unsolicited private mentions",
        "for_not_following": "people you don't follow",
        "for_not_followers": "people not following you",
        "for_new_accounts": "new accounts",
    }
    fix = "Choose Accept under Notifications, Settings, Manage notifications from."
    if dropped := [words for rule, words in rules.items() if policy.get(rule) == "drop"]:
        return Finding(
            "DM filter", "error", f"The server discards mentions from: {'; '.join(dropped)}. {fix}"
        )
    if held := [words for rule, words in rules.items() if policy.get(rule) == "filter"]:
        detail = (
            f"The server filters: {'; '.join(held)}. The bot fetches these itself, with extra calls. {fix}"
        )
        return Finding("DM filter", "warning", detail)
    return Finding("DM filter", "ok", "Strangers' DMs reach the bot.")
