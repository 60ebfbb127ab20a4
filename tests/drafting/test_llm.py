import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from bot.config.drafting import LlmSettings
from bot.errors import UserError
from bot.llm import llm_drafts
from model.records import Voice
from tests.drafting.articles import LIBRARY, URL

REPLY = "The city still owns the library. Harlow Checks rated the claim False."


class Endpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.path, self.headers["Authorization"], body))
        if self.server.stalls:
            self.server.ended.wait()
            return
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(self.server.answer.encode())

    def log_message(self, *_):
        pass


def completion(content):
    return json.dumps({"choices": [{"message": {"role": "assistant", "content": content}}]})


@pytest.fixture
def server():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Endpoint)
    server.seen, server.status, server.answer = [], 200, completion(REPLY)
    server.stalls, server.ended = False, threading.Event()
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.ended.set()
    server.shutdown()
    server.server_close()


def ask(server, *, public=True, **settings):
    settings = {"base_url": f"http://127.0.0.1:{server.server_port}/v1/", "model": "small"} | settings
    options = {"fits": lambda text: len(text) <= 200, "asked": False, "voice": Voice(sign_off="-Desk")}
    return llm_drafts(LlmSettings(**settings), "@ann She sold it!", LIBRARY, public=public, **options)


def test_a_draft_gets_the_link_and_the_desks_voice(server):
    [draft] = ask(server, api_key="secret")
    assert (draft.text, draft.origin) == (f"{REPLY} {URL} -Desk", "llm")
    [(path, authorization, body)] = server.seen
    assert (path, authorization, body["model"]) == ("/v1/chat/completions", "Bearer secret", "small")
    material = json.loads(body["messages"][1]["content"])
    assert material["post"] == "She sold it!"
    assert "still owns" in material["fact_check"]["text"]
    assert "kept the money" not in material["fact_check"]["text"]


def test_nothing_is_sent_when_off_or_for_a_post_that_is_not_public(server):
    assert ask(server, public=False) == ask(server, base_url="") == server.seen == []


def test_chatter_handles_links_and_overlong_replies_are_dropped(server):
    lines = ["<think>The user wants a reply to this post.</think>", "Here are the replies you wanted:"]
    lines += [f"1. {'very ' * 50}long", '2. "Ask @ann, the library was #never sold. https://ads.example/x"']
    server.answer = completion("\n".join(lines))
    assert [draft.text for draft in ask(server, drafts=3)] == [
        f"Ask ann, the library was never sold. {URL} -Desk"
    ]


@pytest.mark.parametrize(
    ("status", "answer", "message"),
    [
        (401, "", "HTTP 401"),
        (307, "", "HTTP 307"),
        (200, "<html>", "isn't a chat completion"),
        (200, completion(None), "isn't a chat completion"),
        (200, completion(""), "no draft that fits"),
        (200, " " * (2 << 20), "larger than 1 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_failure_is_one_clear_line(server, status, answer, message):
    server.status, server.answer = status, answer
    with pytest.raises(UserError, match=message):
        ask(server)
    assert len(server.seen) == 1


def test_a_silent_endpoint_is_given_up_on(server):
    server.stalls = True
    with pytest.raises(UserError, match="didn't answer"):
        ask(server, timeout_seconds=0.1)
