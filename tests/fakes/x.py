"""X's API with one signed-in account, `factbot`."""

import html
import itertools
import json
import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from bot.platforms.length import count
from tests.fakes.server import Answer, FakeServer, load_spec, route

KEYS = {name: f"made-up-{name}" for name in ("api_key", "api_secret", "access_token", "access_token_secret")}
_EPOCH_MS = 1288834974657
_PROBLEMS = "https://api.twitter.com/2/problems"


@dataclass(eq=False)
class User:
    id: str
    username: str
    bio: str = ""
    protected: bool = False
    followed: bool = False
    """By the bot, which can then read a protected account."""


@dataclass(eq=False)
class Tweet:
    id: str
    author: User
    text: str
    """What its author typed."""
    created_at: datetime
    reply_to: "Tweet | None" = None
    quote: "Tweet | None" = None
    inherited: list = field(default_factory=list)
    """The users whose handles X puts in front of a reply."""
    versions: list = field(default_factory=list)
    alt_texts: tuple = ()
    likes: int = 0
    deleted: bool = False

    @property
    def url(self):
        return f"https://x.com/{self.author.username}/status/{self.id}"


@dataclass(eq=False)
class Message:
    id: str
    sender: User
    recipient: User
    text: str
    created_at: datetime


class FakeX(FakeServer):
    def __init__(self, **options):
        super().__init__(**options)
        self._last_id, self._user_ids = 0, itertools.count(1001)
        self.users, self.tweets, self.messages = {}, {}, []
        self.bot = self.user("factbot", bio="Replies approved by @harbourdesk")
        self.sent = []
        """Every post of the bot's, deleted ones too."""
        self.access_level, self.limit_seconds = "read-write-directmessages", 120
        self.new_names = False
        """Whether fields say `post` for `tweet`, as in the newer spec."""

    @property
    def settings(self):
        """The `[x]` table for this server."""
        return {"base_url": self.url, "replies_approved": True, "daily_budget": 1000, **KEYS}

    def _new_id(self, at):
        self._last_id = max(self._last_id + 1, (int(at.timestamp() * 1000) - _EPOCH_MS) << 22)
        return str(self._last_id)

    def user(self, username, **traits):
        with self.lock:
            user = self.users.setdefault(username.lower(), User(str(next(self._user_ids)), username))
        vars(user).update(traits)
        return user

    def _typed_mentions(self, tweet):
        return [self.user(name) for name in re.findall(r"(?<![\w/])@(\w+)", tweet.text)]

    def post(self, author, text, *, excluded=(), **traits):
        with self.lock:
            at = traits.pop("created_at", self.clock())
            tweet = Tweet(self._new_id(at), self.user(author), text, at, **traits)
            tweet.versions.append(tweet)
            if parent := tweet.reply_to:
                others = [
                    user
                    for user in parent.inherited + self._typed_mentions(parent)
                    if user.id not in excluded
                ]
                tweet.inherited = [
                    u for u in dict.fromkeys([parent.author, *others]) if u is not tweet.author
                ]
            self.tweets[tweet.id] = tweet
            return tweet

    def edit(self, tweet, text):
        """An edit is a new post with a new id."""
        traits = {"reply_to": tweet.reply_to, "quote": tweet.quote, "versions": tweet.versions}
        return self.post(tweet.author.username, text, **traits)

    def delete(self, tweet):
        for version in tweet.versions:
            version.deleted = True

    def dm(self, author, text, *, to="factbot", created_at=None):
        with self.lock:
            at = created_at or self.clock()
            self.messages.append(Message(self._new_id(at), self.user(author), self.user(to), text, at))
            return self.messages[-1]

    def replies_to(self, tweet):
        return [reply for reply in self.sent if reply.reply_to in tweet.versions]

    def dms_to(self, username):
        return [message.text for message in self.messages if message.recipient is self.user(username)]

    def _visible(self, tweet):
        return bool(tweet) and not tweet.deleted and (not tweet.author.protected or tweet.author.followed)

    def error(self, status, detail=None):
        title = {401: "Unauthorized", 402: "CreditsDepleted", 403: "Forbidden", 429: "Too Many Requests"}.get(
            status
        )
        reset = self.clock() + timedelta(seconds=self.limit_seconds)
        body = {"title": title or "Error", "detail": detail or title or "Error", "type": "about:blank"}
        return Answer(status, body | {"status": status}, {"x-rate-limit-reset": str(int(reset.timestamp()))})

    def authorise(self, call):
        if f'oauth_token="{KEYS["access_token"]}"' not in call.headers.get("authorization", ""):
            raise self.error(401)

    def check_request(self, call, body):
        if body is not None:
            self.check(call.route, None, body)
        elif self.spec:
            from jsonschema import Draft202012Validator

            spec, (method, path) = load_spec(self.spec), call.route.split()
            shared = spec["components"]["parameters"]
            declared = spec["paths"][path][method.lower()].get("parameters", [])
            declared = [
                shared[item["$ref"].rpartition("/")[2]] if "$ref" in item else item for item in declared
            ]
            schemas = {item["name"]: item["schema"] for item in declared}
            for name in call.values:
                schema = schemas.get(name, {"not": {}})
                read = {"array": lambda text: text.split(","), "integer": int}.get(schema.get("type"), str)
                errors = Draft202012Validator(schema | {"components": spec["components"]}).iter_errors
                self.bugs += [
                    f"{call.route} {name}: {error.message}" for error in errors(read(call.get(name)))
                ]

    def _shortened(self, text):
        """The text as X serves it, and its entities."""
        urls = []

        def shorten(link):
            short = f"https://t.co/{len(urls):010}"
            urls.append(
                {"start": link.start(), "end": link.start() + 23, "url": short, "expanded_url": link[0]}
            )
            return short

        text = re.sub(r"https?://\S*[^\s.,]", shorten, text)
        mentions = [
            {"start": name.start(), "end": name.end(), "username": name[1], "id": self.user(name[1]).id}
            for name in re.finditer(r"(?<![\w/])@(\w+)", text)
        ]
        entities = {name: items for name, items in (("urls", urls), ("mentions", mentions)) if items}
        return html.escape(text, quote=False), entities

    def _tweet(self, tweet, call):
        prefix = "".join(f"@{user.username} " for user in tweet.inherited)
        is_long = count("x", tweet.text) > 280
        text, entities = self._shortened(prefix + (tweet.text[:200] + "…" if is_long else tweet.text))
        root = tweet
        while root.reply_to:
            root = root.reply_to
        others = (("replied_to", tweet.reply_to), ("quoted", tweet.quote))
        counts = dict.fromkeys(("retweet", "reply", "quote", "bookmark", "impression"), 0) | {
            "like": tweet.likes
        }
        optional = {
            "author_id": tweet.author.id,
            "created_at": tweet.created_at.strftime("%Y-%m-%dT%H:%M:%S.000Z"),
            "conversation_id": root.id,
            "display_text_range": [len(prefix), len(text)],
            "entities": entities,
            "lang": "en",
            "note_tweet": is_long
            and dict(zip(("text", "entities"), self._shortened(tweet.text), strict=True)),
            "public_metrics": {f"{name}_count": number for name, number in counts.items()},
            "referenced_tweets": [{"type": kind, "id": other.id} for kind, other in others if other],
            "attachments": tweet.alt_texts and {"media_keys": list(self._media(tweet))},
        }
        asked = call.get("tweet.fields", "").split(",")
        always = {
            "id": tweet.id,
            "text": text,
            "edit_history_tweet_ids": [item.id for item in tweet.versions],
        }
        return always | {name: value for name, value in optional.items() if value and name in asked}

    def _media(self, tweet):
        return {f"3_{tweet.id}{number}": text for number, text in enumerate(tweet.alt_texts)}

    def _user(self, user, call):
        optional = {"description": user.bio, "protected": user.protected}
        asked = {name: value for name, value in optional.items() if name in call.get("user.fields", "")}
        return {"id": user.id, "name": user.username, "username": user.username, **asked}

    def _with_includes(self, call, tweets, **rest):
        expansions = call.get("expansions", "").split(",")
        others = [
            other for tweet in tweets for other in (tweet.reply_to, tweet.quote) if self._visible(other)
        ]
        others = list(dict.fromkeys(others)) if "referenced_tweets.id" in expansions else []
        authors = [tweet.author for tweet in tweets if "author_id" in expansions]
        authors += [other.author for other in others if "referenced_tweets.id.author_id" in expansions]
        media = [item for tweet in tweets + others for item in self._media(tweet).items()]
        includes = {
            "tweets": [self._tweet(other, call) for other in others],
            "users": [self._user(user, call) for user in dict.fromkeys(authors)],
            "media": [{"media_key": key, "type": "photo", "alt_text": text} for key, text in media],
        }
        includes = {name: items for name, items in includes.items() if items}
        body = {"data": [self._tweet(tweet, call) for tweet in tweets], "includes": includes, **rest}
        body = {name: part for name, part in body.items() if part}
        if self.new_names:
            raise Answer(200, json.loads(re.sub(r'"(\w*)tweet(s|_ids|)":', r'"\1post\2":', json.dumps(body))))
        return body

    def _page(self, call, items):
        """Of items listed oldest first, the page that was asked for, and its `meta`."""
        token = call.get("pagination_token") or call.get("next_token")
        if token and not token.isdigit():
            raise self.error(400, "The pagination token is not valid.")
        highest, lowest = int(token or call.get("until_id") or 2**63), int(call.get("since_id") or 0)
        start = call.get("start_time") and datetime.fromisoformat(call.get("start_time"))
        items = [
            i
            for i in reversed(items)
            if lowest < int(i.id) < highest and (not start or i.created_at >= start)
        ]
        page = items[: int(call.get("max_results", 10))]
        return page, {"result_count": len(page)} | (
            {"next_token": page[-1].id} if len(page) < len(items) else {}
        )

    def _listing(self, call, tweets):
        page, meta = self._page(call, [tweet for tweet in tweets if self._visible(tweet)])
        ends = {"newest_id": page[0].id, "oldest_id": page[-1].id} if page else {}
        return self._with_includes(call, page, meta=meta | ends)

    @route("GET /2/users/me")
    def _me(self, call):
        return Answer(200, {"data": self._user(self.bot, call)}, {"x-access-level": self.access_level})

    @route("GET /2/users/by/username/{username}")
    def _by_name(self, call, username):
        user = self.users.get(username.lower())
        return {"data": self._user(user, call)} if user else {"errors": [self._missing("user", username)]}

    def _missing(self, kind, key, problem="resource-not-found"):
        where = {"resource_type": kind, "resource_id": key, "value": key, "parameter": "ids"}
        return {"type": f"{_PROBLEMS}/{problem}", "title": "Not Found Error", **where}

    @route("GET /2/users/{id}/mentions")
    def _mentions(self, call, user_id):
        naming = [t for t in self.tweets.values() if self.bot in t.inherited or "@factbot" in t.text.lower()]
        return self._listing(call, naming[-800:])

    @route("GET /2/users/{id}/tweets")
    def _by_user(self, call, user_id):
        return self._listing(call, [tweet for tweet in self.tweets.values() if tweet.author.id == user_id])

    @route("GET /2/tweets/search/recent")
    def _search(self, call):
        query, week_ago = call.get("query"), self.clock() - timedelta(days=7)
        too_old = (int(call.get("since_id") or 2**62) >> 22) + _EPOCH_MS < week_ago.timestamp() * 1000
        if too_old or len(query) > 512:
            raise self.error(400, "One or more parameters to your request was invalid.")
        terms = re.findall(r'url:"([^"]+)"', query) or [query]
        recent = [tweet for tweet in self.tweets.values() if tweet.created_at > week_ago]
        return self._listing(call, [tweet for tweet in recent if any(term in tweet.text for term in terms)])

    @route("GET /2/tweets")
    def _lookup(self, call):
        asked = {key: self.tweets.get(key) for key in call.get("ids").split(",")}
        errors = [
            self._missing(
                "tweet", key, "not-authorized-for-resource" if t and not t.deleted else "resource-not-found"
            )
            for key, t in asked.items()
            if not self._visible(t)
        ]
        return self._with_includes(call, list(filter(self._visible, asked.values())), errors=errors)

    @route("POST /2/tweets")
    def _create(self, call):
        text, reply = call.get("text"), call.get("reply")
        target = self.tweets.get(reply["in_reply_to_tweet_id"])
        if "write" not in self.access_level:
            raise self.error(
                403, "Your client app is not configured with the appropriate oauth1 app permissions."
            )
        if not self._visible(target) or target is not target.versions[-1]:
            raise self.error(403, "You attempted to reply to a Tweet that is deleted or not visible to you.")
        if self.bot not in (*self._typed_mentions(target), target.quote and target.quote.author):
            raise self.error(
                403, "You have not been mentioned or otherwise engaged by the author of the post."
            )
        if count("x", text) > 280:
            raise self.error(403, "You are not permitted to perform this action.")
        self.sent.append(
            self.post("factbot", text, reply_to=target, excluded=reply.get("exclude_reply_user_ids", ()))
        )
        return Answer(201, {"data": {"id": self.sent[-1].id, "text": text}})

    @route("DELETE /2/tweets/{id}")
    def _remove(self, call, tweet_id):
        tweet = self.tweets.get(tweet_id)
        if deleted := self._visible(tweet) and tweet.author is self.bot:
            self.delete(tweet)
        return {"data": {"deleted": deleted}}

    @route("GET /2/dm_events")
    def _events(self, call):
        page, meta = self._page(call, self.messages)
        if token := meta.get("next_token"):
            meta["next_token"] = token.zfill(20)
        events = [
            {
                "id": message.id,
                "event_type": "MessageCreate",
                "sender_id": message.sender.id,
                "dm_conversation_id": f"{message.sender.id}-{message.recipient.id}",
                "created_at": message.created_at.strftime("%Y-%m-%dT%H:%M:%S.000Z"),
                **dict(zip(("text", "entities"), self._shortened(message.text), strict=True)),
            }
            for message in page
        ]
        users = [self._user(user, call) for user in dict.fromkeys(message.sender for message in page)]
        return {"meta": meta} | ({"data": events, "includes": {"users": users}} if events else {})

    @route("POST /2/dm_conversations/with/{participant_id}/messages")
    def _message(self, call, user_id):
        user = next(user for user in self.users.values() if user.id == user_id)
        if not any(message.sender is user for message in self.messages):
            raise self.error(403, "You do not have permission to DM one or more participants.")
        message = self.dm("factbot", call.get("text"), to=user.username)
        return Answer(
            201, {"data": {"dm_conversation_id": f"{user.id}-{self.bot.id}", "dm_event_id": message.id}}
        )
