"""The desk's accounts on the platforms, and reading single posts through them."""

from urllib.parse import urlsplit

from bot.desk import Desk
from bot.errors import NotFound, UserError
from bot.platforms.errors import AccountProblem
from bot.platforms.protocol import TITLES, Platform
from bot.platforms.x.tweets import POST_URL
from storage import cursors
from storage.records import Post

_PASTE = "Paste the post's text instead."


def _connect(desk: Desk) -> dict[str, Platform]:
    platforms: dict[str, Platform] = {}
    if desk.settings.mastodon.enabled:
        from bot.platforms.mastodon.adapter import MastodonPlatform

        platforms["mastodon"] = MastodonPlatform(desk.settings.mastodon)
    if desk.settings.x.enabled:
        from bot.platforms.x.adapter import XPlatform
        from bot.platforms.x.spend import Meter

        platforms["x"] = XPlatform(desk.settings.x, Meter(desk), lambda: desk.now())
    return platforms


def configured(desk: Desk) -> dict[str, Platform]:
    """The platforms that have an account in the config, by name. This makes no call."""
    return desk.keep(_connect)


def platform_named(desk: Desk, name: str) -> Platform:
    """A platform on which the store's ids hold. Call it outside any transaction."""
    if name not in configured(desk):
        raise AccountProblem(f"The config has no {TITLES[name]} account. Add its keys under [{name}].")
    if name == "mastodon":
        _require_same_server(desk, configured(desk)[name])
    return configured(desk)[name]


def _require_same_server(desk: Desk, platform: Platform) -> None:
    """On another server, a member's account id or a post's id would name someone else's."""
    host = urlsplit(desk.settings.mastodon.base_url).hostname or ""
    with desk.store.read() as db:
        known = cursors.get(db, "mastodon server")
    if known is None:
        platform.me()  # A mistyped address must not bind the store.
        with desk.store.write() as db:
            cursors.put(db, "mastodon server", host)
    elif known != host:
        raise AccountProblem(
            f"This store holds ids from {known}, which mean something else on {host}. "
            "Put mastodon.base_url back, or give the new account a FACTREPLY_HOME of its own."
        )


def find_post(desk: Desk, url: str) -> Post:
    name = "x" if POST_URL.fullmatch(url) else "mastodon"
    if name not in configured(desk):
        raise UserError(f"Reading a post by its link takes an account on {TITLES[name]}. {_PASTE}")
    post = platform_named(desk, name).resolve_post(url)
    if post is None:
        raise NotFound(
            f"{TITLES[name]} shows the bot no post at {url}. It may be deleted or private. {_PASTE}"
        )
    return post


def get_post(desk: Desk, platform: str, platform_id: str) -> Post:
    post = platform_named(desk, platform).fetch([platform_id]).get(platform_id)
    if post is None:
        raise NotFound("That post is deleted, or hidden from the bot.")
    return post
