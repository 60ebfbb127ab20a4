import pytest

from bot.members import add_member
from bot.outbox import deliver
from bot.polling import poll
from bot.posting.send import post_due
from bot.posting.settle import settle_unknown
from bot.workflow import decisions
from bot.workflow.view import view, views
from storage import cases, messages
from storage.records import State
from tests.fakes.drafting import give_drafts
from tests.fakes.fixtures import mastodon, x  # noqa: F401

ROUTES = {
    "mastodon": {
        "post": "POST /api/v1/statuses",
        "mentions": "GET /api/v1/notifications",
        "own": "GET /api/v1/accounts/{id}/statuses",
        "delete": "DELETE /api/v1/statuses/{id}",
        "dm": "POST /api/v1/statuses",
    },
    "x": {
        "post": "POST /2/tweets",
        "mentions": "GET /2/users/{id}/mentions",
        "own": "GET /2/users/{id}/tweets",
        "delete": "DELETE /2/tweets/{id}",
        "dm": "POST /2/dm_conversations/with/{participant_id}/messages",
    },
}


class Scene:
    """A desk on one fake platform, with the member Mira, who has written to the bot."""

    def __init__(self, name, server, make_desk):
        self.name, self.server, self._make_desk = name, server, make_desk
        self.mira = "mira@press.example" if name == "mastodon" else "mira"
        self.configure()
        server.user(self.mira)
        add_member(self.desk, "Mira", addresses={name: self.mira})
        server.dm(self.mira, "status")
        self.poll()

    def configure(self, account=(), **posting):
        tables = {self.name: self.server.settings | dict(account), "posting": {"undo_seconds": 0, **posting}}
        self.desk = self._make_desk(**tables)

    def poll(self):
        poll(self.desk, self.name)

    def fail(self, what, *faults):
        self.server.fail(ROUTES[self.name][what], *faults)

    def calls(self, what):
        return self.server.count(ROUTES[self.name][what])

    def round(self, **wait):
        self.desk.now.advance(**wait)
        settle_unknown(self.desk)
        post_due(self.desk)

    def cases(self):
        with self.desk.store.read() as db:
            return views(db, cases.in_states(db, list(State)))

    def view(self, case_id=1):
        with self.desk.store.read() as db:
            return view(db, case_id)

    def state(self, case_id=1):
        return self.view(case_id).case.state

    def inbox(self):
        with self.desk.store.read() as db:
            return [message.text for message in messages.unhandled(db)][1:]

    def told(self):
        """All that the bot has said to Mira."""
        deliver(self.desk, self.name)
        return "\n".join(self.server.dms_to(self.mira))

    def approve(self, case_id=None, *texts):
        case_id = case_id or self.cases()[-1].case.id
        if self.state(case_id) != State.REVIEW:
            give_drafts(self.desk, case_id, *texts)
        return decisions.approve(self.desk, case_id, None, actor="Mira", revision=None)

    def approved(self, author="ben", text="@factbot is the ferry banned?", **traits):
        """A new mention, with its reply approved."""
        mention = self.server.post(author, text, **traits)
        self.poll()
        self.approve()
        return mention


@pytest.fixture
def on_mastodon(mastodon, make_desk):  # noqa: F811
    return Scene("mastodon", mastodon, make_desk)


@pytest.fixture
def on_x(x, make_desk):  # noqa: F811
    return Scene("x", x, make_desk)


@pytest.fixture(params=["mastodon", "x"])
def scene(request):
    return request.getfixturevalue(f"on_{request.param}")
