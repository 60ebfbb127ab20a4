"""Removing one person's data on request."""

from urllib.parse import urlsplit

from bot.desk import Desk
from bot.errors import NotFound, UserError
from bot.followup import erase_post
from bot.limits import checked
from bot.members import address_of
from bot.sources.urls import site
from model.text import URL
from storage import audit, cases, erasure, mentions, posts, streams


def erase_person(desk: Desk, account: str, *, actor: str, platform: str | None = None) -> int:
    """Erase an account's posts and name, and give how many posts there were.

    Only the opaque ids stay, so that the bot never answers the account again.
    """
    typed = checked(account, "account", 500).lstrip("@")
    if URL.fullmatch(typed):
        platform = "x" if site(typed) in ("x.com", "twitter.com") else "mastodon"
        typed = address_of(platform, typed)
    local = typed.lower().removesuffix(f"@{urlsplit(desk.settings.mastodon.base_url).netloc}")
    with desk.store.write() as db:
        found = erasure.accounts_named(db, {typed, typed.lower(), local} - {""})
        found = [one for one in found if platform in (None, one[0])]
        if not found:
            raise NotFound(f"The store holds no post by {typed}. Give a handle, a profile's link or an id.")
        if len(found) > 1:
            listed = " and ".join(f"{author_id} on {name}" for name, author_id in found)
            raise UserError(f"{account} names several accounts: {listed}. Give the id, with --platform.")
        [(platform, author_id)] = found
        theirs = posts.get_many(db, erasure.post_ids_by(db, platform, author_id)).values()
        for post in theirs:
            erase_post(db, desk, post, "Its author's data was erased.", actor=actor)
            posts.update(db, post.id, author_handle="", url="")
            for case in cases.about_post(db, post.id):
                erasure.remove_remarks(db, case.id)
        names = {name for post in theirs for name in (post.url, f"@{post.author_handle}")}
        erasure.remove_names(db, names - {"", "@"})
        count = len(theirs) + streams.erase_author(db, platform, author_id)
        mentions.put_wish(db, platform, author_id, stopped=True, said_at=desk.now())
        audit.add(db, desk.now(), "erase", actor=actor, detail=f"{count} posts of an account on {platform}")
    desk.store.flush_log()
    return count
