"""tweepy with timeouts, no hidden waiting, quiet logs and our own errors."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

import requests
import tweepy

from bot.config.platforms import XSettings
from bot.platforms.errors import AccountProblem, PlatformError
from bot.platforms.http import Session, refused, unanswered
from bot.platforms.reading import MALFORMED

TITLE = "X"

_ACCOUNT_FAULTS = ("app permissions", "client-not-enrolled", "client-forbidden", "locked", "suspended")


def connect(settings: XSettings) -> Any:
    # At DEBUG these log keys and the text of DMs.
    for name in ("tweepy", "oauthlib", "requests_oauthlib"):
        logging.getLogger(name).setLevel(logging.INFO)
    client = tweepy.Client(
        consumer_key=settings.api_key.get_secret_value(),
        consumer_secret=settings.api_secret.get_secret_value(),
        access_token=settings.access_token.get_secret_value(),
        access_token_secret=settings.access_token_secret.get_secret_value(),
        return_type=dict,
    )
    client.session = Session(settings.timeout_seconds, rebase=("https://api.twitter.com", settings.base_url))
    return client


def _refusal(error: Any, *, write: bool) -> PlatformError:
    status, body = error.response.status_code, error.response.text.lower()
    detail = " ".join(error.api_messages)
    if status == 402 or (status == 429 and "usage-capped" in body):
        return AccountProblem("The X app is out of credit or over its usage cap. Add credit in X's console.")
    if status == 403 and any(f" {words}" in body or f"/{words}" in body for words in _ACCOUNT_FAULTS):
        return AccountProblem(f"X refused the account or its app ({detail[:200]}). Run `factreply doctor`.")
    reset = getattr(error, "reset_time", None)
    return refused(TITLE, status, detail, write=write, retry_at=reset and datetime.fromtimestamp(reset, UTC))


@contextmanager
def calling(*, write: bool = False) -> Iterator[None]:
    """Turn whatever goes wrong in a call, or in reading its answer, into a `PlatformError`."""
    try:
        yield
    except tweepy.HTTPException as error:
        raise _refusal(error, write=write) from None
    except requests.RequestException as error:
        raise unanswered(TITLE, error, write=write) from None
    except MALFORMED as error:
        raise unanswered(TITLE, error, write=write) from error
