"""A Mastodon server with one signed-in account, `factbot`."""

import html
import itertools
import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from bot.platforms.length import count
from tests.fakes.server import Answer, FakeServer, route

DOMAIN = "social.example"
TOKEN = "made-up-token"
_MENTION = r"(?<![=/\w])@(?P<acct>\w+(?:[.-]+\w+)*(?:@\w+(?:[.-]+\w+)*)?)"
_MARKUP = re.compile(rf"(?P<url>https?://[^\s<]*[^\s<.,])|{_MENTION}|(?<![/\w&])#(?P<tag>[^\W\d]\w*)")


@dataclass(eq=False)
class User:
    id: str
    acct: str
    bio: str = ""
    bot: bool = False
    indexable: bool = True
    limited: bool = False
    display_name: str = ""

    @property
    def url(self):
        name, _, host = self.acct.partition("@")
        return f"https://{host or DOMAIN}/@{name}"


@dataclass(eq=False)
class Status:
    id: str
    author: User
    text: str
    created_at: datetime
    mentioned: list
    """The users whom the server found in the text."""
    visibility: str = "public"
    reply_to: "Status | None" = None
    quote: "Status | None" = None
    boost: "Status | None" = None
    cw: str = ""
    language: str = "en"
    card: dict | None = None
    alt_texts: tuple = ()
    likes: int = 0
    edited_at: datetime | None = None
    deleted: bool = False
    answers: list = field(default_factory=list)

    @property
    def url(self):
        return f"{self.author.url}/{self.id}"


class FakeMastodon(FakeServer):
    def __init__(self, **options):
        super().__init__(**options)
        self._ids = itertools.count(114_000_000_000_000_001)
        self.users, self.statuses = {}, {}
        self.notifications = []
        """Each is `(id, status)`."""
        self.bot = self.user("factbot", bot=True)
        self.sent = []
        """Every status that the bot posted, deleted ones too."""
        self.lists = {}
        """Members by the list's title."""
        self.scopes = ["read", "write"]
        self.dm_policy, self.held, self._accepted = "accept", set(), set()
        self.honours_keys, self._keys = True, {}
        self.min_id_skips = False
        """Whether `min_id` gives the newest page, as it does on snac."""
        self.max_characters, self.limit_seconds = 500, 120

    @property
    def settings(self):
        """The `[mastodon]` table for this server."""
        return {"base_url": self.url, "access_token": TOKEN}

    def user(self, acct, **traits):
        acct = acct.removesuffix(f"@{DOMAIN}")
        with self.lock:
            user = self.users.setdefault(acct.lower(), User(str(next(self._ids)), acct))
        vars(user).update(traits)
        return user

    def post(self, author, text, **traits):
        """Someone posts. Whoever is mentioned is notified."""
        with self.lock:
            names = dict.fromkeys(
                name.removesuffix(f"@{DOMAIN}").lower() for name in re.findall(_MENTION, text)
            )
            traits = {"created_at": self.clock(), "mentioned": [self.user(name) for name in names], **traits}
            status = Status(str(next(self._ids)), self.user(author), text, **traits)
            self.statuses[status.id] = status
            if status.reply_to:
                status.reply_to.answers.append(status)
            if self.bot in status.mentioned and status.author is not self.bot:
                self.notifications.append((len(self.notifications) + 1, status))
                if status.visibility == "direct" and self.dm_policy == "filter":
                    self.held |= {status.author} - self._accepted
            return status

    def dm(self, author, text, **traits):
        return self.post(author, f"@factbot {text}", visibility="direct", **traits)

    def edit(self, status, text):
        status.text, status.edited_at = text, self.clock()

    def delete(self, status):
        status.deleted = True
        for answer in status.answers:
            answer.reply_to = None

    def replies_to(self, status):
        return [answer for answer in status.answers if answer.author is self.bot]

    def dms_to(self, acct):
        """The texts of the bot's direct posts that this account can read."""
        user = self.user(acct)
        return [
            status.text for status in self.sent if status.visibility == "direct" and user in status.mentioned
        ]

    def _visible(self, status):
        return not status.deleted and (
            status.visibility in ("public", "unlisted") or self.bot in (status.author, *status.mentioned)
        )

    def _find(self, status_id):
        status = self.statuses.get(status_id)
        if status is None or not self._visible(status):
            raise self.error(404)
        return status

    def error(self, status, message=None):
        known = {401: "The access token is invalid", 404: "Record not found", 429: "Too many requests"}
        reset = (self.clock() + timedelta(seconds=self.limit_seconds)).isoformat()
        headers = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": reset} if status == 429 else {}
        return Answer(status, {"error": message or known.get(status, "That didn't work")}, headers)

    def authorise(self, call):
        if call.headers.get("authorization") != f"Bearer {TOKEN}":
            raise self.error(401)
        if not call.route.startswith("GET") and not any(scope.startswith("write") for scope in self.scopes):
            raise self.error(403, "This action is outside the authorized scopes")

    def _html(self, text):
        def markup(found):
            if url := found["url"]:
                scheme, rest = url.split("://", 1)
                spans = (("invisible", f"{scheme}://"), ("ellipsis", rest[:30]), ("invisible", rest[30:]))
                return (
                    f'<a href="{url}">' + "".join(f'<span class="{c}">{t}</span>' for c, t in spans) + "</a>"
                )
            if tag := found["tag"]:
                return (
                    f'<a href="https://{DOMAIN}/tags/{tag}" class="mention hashtag">#<span>{tag}</span></a>'
                )
            name = found["acct"].partition("@")[0]
            link = f'<a href="{self.user(found["acct"]).url}" class="u-url mention">@<span>{name}</span></a>'
            return f'<span class="h-card">{link}</span>'

        paragraphs = _MARKUP.sub(markup, html.escape(text, quote=False)).replace("\r\n", "\n").split("\n\n")
        return "".join(f"<p>{paragraph}</p>".replace("\n", "<br />") for paragraph in paragraphs)

    def _account(self, user):
        return {
            "id": user.id,
            "acct": user.acct,
            "username": user.acct.partition("@")[0],
            "display_name": user.display_name,
            "note": self._html(user.bio),
            "url": user.url,
            "uri": user.url,
            "bot": user.bot,
            "indexable": user.indexable,
            "group": False,
            "locked": False,
            "created_at": "2024-01-01T00:00:00.000Z",
            "emojis": [],
            "fields": [],
            **({"limited": True} if user.limited else {}),
            **dict.fromkeys(
                ("avatar", "avatar_static", "header", "header_static"), f"https://{DOMAIN}/a.png"
            ),
            **dict.fromkeys(("followers_count", "following_count", "statuses_count"), 0),
        }

    def _status(self, status):
        blank = (
            "author_name",
            "author_url",
            "description",
            "embed_url",
            "html",
            "provider_name",
            "provider_url",
        )
        card = {
            **dict.fromkeys(blank, ""),
            "title": "",
            "type": "link",
            "width": 0,
            "height": 0,
            "authors": [],
        }
        quote = status.quote
        inline = f'<p class="quote-inline">RE: <a href="{quote.url}">{quote.url}</a></p>' if quote else ""
        return {
            "id": status.id,
            "uri": status.url,
            "url": status.url,
            "account": self._account(status.author),
            "content": inline + self._html(status.text),
            "created_at": status.created_at.isoformat(),
            "edited_at": status.edited_at and status.edited_at.isoformat(),
            "in_reply_to_id": status.reply_to and status.reply_to.id,
            "visibility": status.visibility,
            "spoiler_text": status.cw,
            "sensitive": bool(status.cw),
            "language": status.language,
            "mentions": [
                {"id": user.id, "acct": user.acct, "username": user.acct.partition("@")[0], "url": user.url}
                for user in status.mentioned
            ],
            "media_attachments": [
                {
                    "id": "1",
                    "type": "image",
                    "url": f"https://{DOMAIN}/a.png",
                    "description": text,
                    "meta": {},
                }
                for text in status.alt_texts
            ],
            "card": status.card and card | status.card,
            "quote": quote and {"state": "accepted", "quoted_status": self._status(quote)},
            "reblog": status.boost and self._status(status.boost),
            "favourites_count": status.likes,
            "reblogs_count": 0,
            "replies_count": len(status.answers),
            "emojis": [],
            "tags": [],
        }

    def _page(self, call, items, most):
        """Of `(id, item)` pairs, oldest first, the page that was asked for, newest first."""
        limit = min(int(call.get("limit", most // 2)), most)
        lowest, highest = (
            int(call.get("min_id") or call.get("since_id") or 0),
            int(call.get("max_id") or 2**63),
        )
        items = [(key, item) for key, item in items if lowest < key < highest]
        return (items[:limit] if call.get("min_id") and not self.min_id_skips else items[-limit:])[::-1]

    def _timeline(self, call, wanted):
        items = [
            (int(item.id), item) for item in self.statuses.values() if wanted(item) and self._visible(item)
        ]
        return [self._status(status) for _, status in self._page(call, items, 40)]

    @route("GET /api/v1/accounts/verify_credentials")
    def _me(self, call):
        source = {
            **dict.fromkeys(("sensitive", "indexable"), False),
            **{"note": "", "fields": [], "privacy": "public", "language": "en", "quote_policy": "public"},
            **{"follow_requests_count": 0, "attribution_domains": []},
        }
        role = {"id": "-99", "name": "", "permissions": "65536", "color": "", "highlighted": False}
        return self._account(self.bot) | {"source": source, "role": role}

    @route("GET /api/v1/apps/verify_credentials")
    def _app(self, call):
        uris = {"redirect_uri": "urn:ietf:wg:oauth:2.0:oob", "redirect_uris": ["urn:ietf:wg:oauth:2.0:oob"]}
        return {"id": "1", "name": "factreply", "scopes": self.scopes, "vapid_key": "", **uris}

    @route("GET /api/v2/instance")
    def _instance(self, call):
        # Raised, so that it isn't checked: only the parts that a client reads are here.
        limits = {"statuses": {"max_characters": self.max_characters, "characters_reserved_per_url": 23}}
        raise Answer(200, {"version": "4.6.0", "api_versions": {"mastodon": 11}, "configuration": limits})

    @route("GET /api/v1/instance")
    def _old_instance(self, call):
        raise Answer(200, {"uri": DOMAIN, "version": "4.6.0"})

    @route("GET /api/v1/accounts/lookup")
    def _lookup(self, call):
        if user := self.users.get(call.get("acct").removesuffix(f"@{DOMAIN}").lower()):
            return self._account(user)
        raise self.error(404)

    @route("GET /api/v2/search")
    def _search(self, call):
        query = call.get("q")
        name = query.lstrip("@").partition("@")[0]
        return {
            "accounts": [self._account(user) for user in self.users.values() if user.acct.startswith(name)],
            "statuses": [
                self._status(s) for s in self.statuses.values() if s.url == query and self._visible(s)
            ],
            "hashtags": [],
            "collections": [],
        }

    @route("GET /api/v1/notifications")
    def _notifications(self, call):
        sender = call.get("account_id")
        items = [
            (key, status)
            for key, status in self.notifications
            if not status.deleted
            and (status.author.id == sender if sender else status.author not in self.held)
        ]
        return [
            {
                "id": str(key),
                "type": "mention",
                "group_key": f"ungrouped-{key}",
                "created_at": status.created_at.isoformat(),
                "account": self._account(status.author),
                "status": self._status(status),
            }
            for key, status in self._page(call, items, 80)
        ]

    @route("GET /api/v2/notifications/policy")
    def _policy(self, call):
        rules = ("not_following", "not_followers", "new_accounts", "bots")
        return {f"for_{rule}": "accept" for rule in rules} | {
            "for_private_mentions": self.dm_policy,
            "for_limited_accounts": "filter",
            "summary": {
                "pending_requests_count": len(self.held),
                "pending_notifications_count": len(self.held),
            },
        }

    @route("GET /api/v1/notifications/requests")
    def _requests(self, call):
        times = dict.fromkeys(("created_at", "updated_at"), self.clock().isoformat())
        return [
            {"id": u.id, "account": self._account(u), "notifications_count": "1", **times} for u in self.held
        ]

    @route("POST /api/v1/notifications/requests/{id}/accept")
    def _accept(self, call, user_id):
        self._accepted |= {user for user in self.held if user.id == user_id}
        self.held -= self._accepted
        return {}

    @route("GET /api/v1/statuses/{id}")
    def _one(self, call, status_id):
        return self._status(self._find(status_id))

    @route("GET /api/v1/statuses")
    def _several(self, call):
        if len(call.values["id[]"]) > 20:
            raise self.error(422)
        found = filter(None, map(self.statuses.get, call.values["id[]"]))
        return [self._status(status) for status in found if self._visible(status)]

    @route("GET /api/v1/statuses/{id}/context")
    def _context(self, call, status_id):
        status = top = self._find(status_id)
        above, below = [], list(status.answers)
        while top := top.reply_to:
            above.insert(0, top)
        for answer in below:
            below += answer.answers
        return {
            "ancestors": [self._status(item) for item in above if self._visible(item)],
            "descendants": [self._status(item) for item in below if self._visible(item)],
        }

    @route("POST /api/v1/statuses")
    def _create(self, call):
        text, cw, key = (
            call.get("status", ""),
            call.get("spoiler_text", ""),
            call.headers.get("idempotency-key"),
        )
        first = self._keys.get(key) if key and self.honours_keys else None
        if first and self.clock() - first.created_at < timedelta(hours=1):
            return self._status(first)
        if not 0 < count("mastodon", text) <= self.max_characters - len(cw):
            raise self.error(
                422, f"Validation failed: Text character limit of {self.max_characters} exceeded"
            )
        parent = call.get("in_reply_to_id") and self._find(call.get("in_reply_to_id"))
        status = self.post(
            "factbot", text, visibility=call.get("visibility", "public"), cw=cw, reply_to=parent
        )
        self._keys[key] = status
        self.sent.append(status)
        return self._status(status)

    @route("DELETE /api/v1/statuses/{id}")
    def _remove(self, call, status_id):
        status = self._find(status_id)
        if status.author is not self.bot:
            raise self.error(404)
        self.delete(status)
        return self._status(status)

    @route("GET /api/v1/accounts/{id}/statuses")
    def _by_account(self, call, user_id):
        return self._timeline(call, lambda status: status.author.id == user_id)

    @route("GET /api/v1/timelines/tag/{hashtag}")
    def _by_tag(self, call, tag):
        return self._timeline(
            call, lambda s: s.visibility == "public" and f"#{tag.lower()}" in s.text.lower()
        )

    @route("GET /api/v1/lists")
    def _lists(self, call):
        traits = {"replies_policy": "followed", "exclusive": False}
        return [{"id": str(key), "title": title, **traits} for key, title in enumerate(self.lists, 1)]

    @route("GET /api/v1/timelines/list/{list_id}")
    def _by_list(self, call, list_id):
        accts = {str(key): accts for key, accts in enumerate(self.lists.values(), 1)}.get(list_id)
        if accts is None:
            raise self.error(404)
        return self._timeline(
            call, lambda status: status.author.acct in accts and status.visibility != "direct"
        )
