"""Mastodon.py with timeouts, no hidden waiting, and our own errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from mastodon import Mastodon, MastodonError, MastodonRatelimitError

from bot.config.platforms import MastodonSettings
from bot.platforms.errors import AccountProblem
from bot.platforms.http import Session, refused, unanswered
from bot.platforms.reading import MALFORMED

TITLE = "Mastodon"


def connect(settings: MastodonSettings) -> Mastodon:
    return Mastodon(
        access_token=settings.access_token.get_secret_value(),
        api_base_url=settings.base_url,
        ratelimit_method="throw",
        session=Session(settings.timeout_seconds),
        user_agent="factreply",
    )


@contextmanager
def calling(api: Mastodon, *, write: bool = False) -> Iterator[None]:
    """Turn whatever goes wrong in a call, or in reading its answer, into a `PlatformError`."""
    try:
        yield
    except MastodonRatelimitError as error:
        # The library raises the same error over a bad header on a call that succeeded.
        if error.args != ("Hit rate limit.",):
            raise unanswered(TITLE, error, write=write) from None
        reset = api.ratelimit_reset and datetime.fromtimestamp(api.ratelimit_reset, UTC)
        raise refused(TITLE, 429, "", write=write, retry_at=reset or None) from None
    except MastodonError as error:
        if len(error.args) != 4:
            raise unanswered(TITLE, error.__context__, write=write) from None
        status, detail = error.args[1], str(error.args[3] or error.args[2])
        if status == 403 and any(word in detail.lower() for word in ("scope", "login")):
            raise AccountProblem(
                f"Mastodon refused the bot's token ({detail[:200]}). Run `factreply doctor`."
            ) from None
        raise refused(TITLE, status, detail, write=write) from None
    except MALFORMED as error:
        raise unanswered(TITLE, error, write=write) from error
