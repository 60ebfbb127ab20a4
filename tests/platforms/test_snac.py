"""The whole flow against snac, a real server that we didn't write."""

import json
import re
import shutil
import socket
import subprocess
import sys
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest
import requests

from bot.dm.commands import handle_messages
from bot.doctor import examine
from bot.errors import UserError
from bot.members import add_member
from bot.outbox import deliver
from bot.platforms.accounts import platform_named
from bot.polling import poll
from bot.posting.retract import retract
from bot.posting.send import post_due
from bot.workflow.view import views
from storage import cases
from storage.records import State
from tests.fakes.drafting import DRAFT, give_drafts

SNAC = shutil.which("snac") or shutil.which("snac", path=Path(sys.executable).parent)
pytestmark = pytest.mark.skipif(not SNAC, reason="needs snac; .ci/snac.sh installs it")

EVERYONE = "https://www.w3.org/ns/activitystreams#Public"
OUT_OF_BAND = "urn:ietf:wg:oauth:2.0:oob"


def eventually(look):
    deadline = time.monotonic() + 90
    while not (found := look()):
        assert time.monotonic() < deadline, "snac never got there"
        time.sleep(0.2)
    return found


class Snac:
    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.folder, self.host = folder, f"127.0.0.1:{self.port}"
        self.url = f"http://{self.host}"
        self._run("init", folder, input=f"127.0.0.1\n{self.port}\n{self.host}\n\n\n")
        config = folder / "server.json"
        config.write_text(json.dumps(json.loads(config.read_text()) | {"protocol": "http"}))
        self._passwords = {
            name: re.search(r"password is (\S+)", self._run("adduser", folder, name))[1]
            for name in ("factbot", "mira", "ben", "eve")
        }

    def _run(self, *arguments, **options):
        return subprocess.run(
            [SNAC, *arguments], capture_output=True, text=True, check=True, **options
        ).stdout

    def is_up(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def _post(self, path, headers=None, **fields):
        return requests.post(self.url + path, data=fields, headers=headers, timeout=30, allow_redirects=False)

    def token(self, name):
        app = self._post(
            "/api/v1/apps", client_name="test", redirect_uris=OUT_OF_BAND, scopes="read write"
        ).json()
        login = {"login": name, "passwd": self._passwords[name], "redir": OUT_OF_BAND, "state": ""}
        code = self._post("/oauth/x-snac-login", cid=app["client_id"], **login).text.strip()
        client = {key: app[key] for key in ("client_id", "client_secret")}
        grant = {"grant_type": "authorization_code", "code": code, "redirect_uri": OUT_OF_BAND}
        return self._post("/oauth/token", **grant, **client).json()["access_token"]

    def post(self, name, text, **fields):
        headers = {"Authorization": f"Bearer {self.token(name)}"}
        return self._post("/api/v1/statuses", headers, status=text, **fields).json()

    def notes_by_bot(self):
        """The bot's posts as they are federated, with their true audience. The API misreports it."""
        stored = (json.loads(path.read_text()) for path in self.folder.glob("object/*/*.json"))
        notes = [note for note in stored if note.get("attributedTo") == f"{self.url}/factbot"]
        return [(note["sourceContent"], {*note["to"], *note["cc"]}) for note in notes]


@pytest.fixture
def snac(tmp_path):
    server = Snac(tmp_path / "snac")
    process = subprocess.Popen([SNAC, "httpd", server.folder], stderr=subprocess.DEVNULL)
    try:
        eventually(server.is_up)
        yield server
    finally:
        process.kill()
        process.wait()


def test_a_mention_gets_one_reply_and_answers_to_the_member_stay_direct(snac, make_desk):
    account = {"base_url": snac.url, "access_token": snac.token("factbot")}
    desk = make_desk(mastodon=account, posting={"undo_seconds": 0})
    desk.now = lambda: datetime.now(UTC)
    add_member(desk, "Mira", addresses={"mastodon": f"mira@{snac.host}"})
    assert [finding for finding in examine(desk, models=False) if finding.status == "error"] == []

    def seen():
        poll(desk, "mastodon")
        handle_messages(desk)
        post_due(desk)
        deliver(desk, "mastodon")
        with desk.store.read() as db:
            return views(db, cases.in_states(db, list(State)))

    def told(words):
        return seen() and any(words in text for text, _ in snac.notes_by_bot())

    assert seen() == []
    claim = snac.post("eve", "The ferry is banned, says @ben. See https://social.example.com/@eve/1")
    snac.post("ben", "@factbot is this true?", in_reply_to_id=claim["id"])
    [case] = eventually(seen)
    assert (case.subject.platform_id, case.target.author_handle) == (claim["id"], "ben")
    give_drafts(desk, 1)

    # The member's first command is public, and the second is a DM that snac reports as followers-only.
    snac.post("mira", "@factbot show 1")
    eventually(lambda: told("Draft 1"))
    snac.post("mira", "@factbot approve 1", visibility="direct")
    eventually(lambda: told("Case 1 is posted"))

    [case], notes = seen(), snac.notes_by_bot()
    [audience] = (audience for text, audience in notes if text == f"@ben {DRAFT}")
    assert {EVERYONE, f"{snac.url}/ben"} <= audience
    to_member = [audience for text, audience in notes if not text.startswith("@ben")]
    assert len(to_member) >= 3
    assert all(audience - {f"{snac.url}/factbot"} == {f"{snac.url}/mira"} for audience in to_member)
    found = platform_named(desk, "mastodon").find_reply(
        case.target, case.reply.text, case.case.first_attempt_at
    )
    assert found.platform_id == case.reply.posted_id
    with pytest.raises(UserError, match="by hand"):
        retract(desk, 1, actor="Mira")
