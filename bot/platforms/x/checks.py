"""What `doctor` tests on an X account."""

import re
from collections.abc import Iterator
from typing import Any

from bot.config.platforms import XSettings
from bot.platforms.protocol import Finding
from bot.platforms.x.client import calling


def diagnose(api: Any, settings: XSettings) -> Iterator[Finding]:
    with calling():
        # The plain request, because only its headers tell what the token may do.
        response = api.request("GET", "/2/users/me", {"user.fields": "description,protected"}, user_auth=True)
        user = response.json()["data"]
    yield Finding("credentials", "ok", f"Signed in as @{user['username']}.")

    level = response.headers.get("x-access-level")
    needed = "Read and write and Direct message" if settings.direct_messages else "Read and write"
    if level is None:
        yield Finding("scopes", "warning", f'X doesn\'t list them. The app needs "{needed}".')
    elif "write" not in level or (settings.direct_messages and "directmessages" not in level):
        yield Finding("scopes", "error", f'Give the app "{needed}", then make a new access token.')
    else:
        yield Finding("scopes", "ok", f"The token's access is {level}.")

    label = "X's API doesn't show the Automated label: see that the profile has it."
    if re.search(r"@\w|https?://", user.get("description") or ""):
        yield Finding("bot label", "ok", f"The bio names an operator. {label}")
    else:
        yield Finding("bot label", "warning", f"X wants the operator named in the bio, as @handle. {label}")
    if user.get("protected"):
        yield Finding("visibility", "warning", "The account is protected, so only followers see its replies.")
    if settings.replies_approved:
        yield Finding("replies", "ok", "Posts that summon the bot are answered through the API.")
    else:
        yield Finding("replies", "ok", "Members post by hand until X approves and x.replies_approved is set.")
