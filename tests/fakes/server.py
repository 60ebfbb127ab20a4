"""What both fake platforms share: routing, injected faults, and checking answers against an OpenAPI spec."""

import json
import re
import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit


@dataclass
class Call:
    route: str
    """As declared, such as `GET /api/v1/statuses/{id}`."""
    values: dict
    headers: dict

    def get(self, name, default=None):
        value = self.values.get(name, default)
        return value[0] if isinstance(value, list) else value


@dataclass
class Answer(Exception):
    status: int
    body: object
    headers: dict = field(default_factory=dict)


def route(name):
    """Declare a handler under the path that the spec gives it."""

    def declare(handler):
        handler.route = name
        return handler

    return declare


@cache
def load_spec(path):
    # Mastodon's spec offers a quote as exactly one of two shapes, and every real quote fits both.
    return json.loads(path.read_text().replace('"oneOf"', '"anyOf"'))


@cache
def _validator(path, name, status):
    from jsonschema import Draft202012Validator

    method, template = name.split()
    operation = load_spec(path)["paths"][template][method.lower()]
    part = operation["requestBody"] if status is None else operation["responses"][str(status)]
    schema = part.get("content", {}).get("application/json", {}).get("schema", {})
    return Draft202012Validator({**schema, "components": load_spec(path)["components"]})


class FakeServer:
    """Use it as a context manager.

    A fault is an HTTP status, or one of: `dropped` (carried out, but the connection closes with no answer),
    `late 502` (carried out, then an error), `garbled` (carried out, then a page that isn't JSON), `lost`
    (not carried out, no answer) and `hang` (carried out, and no answer until the server stops).
    """

    def __init__(self, *, spec=None, clock=lambda: datetime.now(UTC)):
        self.spec, self.clock = spec, clock
        self.calls, self.bugs = [], []
        self.lock = threading.RLock()
        self.chaos = lambda call: None
        """Chooses a fault for a call, if `fail` has none waiting."""
        self._faults = {}
        self._stopped = threading.Event()
        handlers = [
            getattr(self, name) for name in dir(type(self)) if hasattr(getattr(type(self), name), "route")
        ]
        self._routes = [
            (re.compile(re.sub(r"\{\w+\}", "([^/]+)", handler.route) + "/?"), handler)
            for handler in sorted(handlers, key=lambda handler: "{" in handler.route)
        ]
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), type("Handler", (_Handler,), {"fake": self}))
        self._http.handle_error = lambda *_: None  # A client that was killed or timed out.
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._stopped.set()
        self._http.shutdown()
        self._http.server_close()
        assert not self.bugs, self.bugs[0]

    def fail(self, route, *faults):
        """Meet the next calls to a route with these faults, one each. None lets a call through."""
        assert any(handler.route == route for _, handler in self._routes), route
        self._faults.setdefault(route, []).extend(faults)

    def count(self, route):
        return sum(call.route == route for call in self.calls)

    def error(self, status):
        """The platform's own answer with that status."""
        raise NotImplementedError

    def authorise(self, call):
        raise NotImplementedError

    def check_request(self, call, body):
        """Note in `bugs` what the spec doesn't allow in a request."""

    def check(self, name, status, body):
        if self.spec:
            errors = _validator(self.spec, name, status).iter_errors(body)
            self.bugs += [f"{name} {error.json_path}: {error.message[:300]}" for error in errors]

    def serve(self, method, target, headers, body):
        """An `Answer`, or None to close the connection."""
        address = urlsplit(target)
        matches = (
            (pattern.fullmatch(f"{method} {address.path}"), handler) for pattern, handler in self._routes
        )
        found, handler = next((pair for pair in matches if pair[0]), (None, None))
        if not found:
            return self.error(404)
        data = json.loads(body) if "json" in headers.get("content-type", "") else None
        call = Call(handler.route, parse_qs(address.query) | (data or parse_qs(body)), headers)
        with self.lock:
            self.calls.append(call)
            self.check_request(call, data)
            waiting = self._faults.get(call.route)
            fault = waiting.pop(0) if waiting else self.chaos(call)
            if isinstance(fault, int):
                return self.error(fault)
            if fault == "lost":
                return None
            answer = self._carry_out(handler, call, map(unquote, found.groups()))
        if fault == "hang":
            self._stopped.wait(30)
        spoilt = {
            "dropped": None,
            "hang": None,
            "late 502": self.error(502),
            "garbled": Answer(200, b"<html>"),
        }
        return spoilt[fault] if fault else answer

    def _carry_out(self, handler, call, arguments):
        try:
            self.authorise(call)
            answer = handler(call, *arguments)
        except Answer as refusal:
            return refusal
        except Exception as error:
            self.bugs.append(f"{call.route}: {error!r}")
            raise
        answer = answer if isinstance(answer, Answer) else Answer(200, answer)
        self.check(call.route, answer.status, answer.body)
        return answer


class _Handler(BaseHTTPRequestHandler):
    def _serve(self):
        size = int(self.headers.get("Content-Length") or 0)
        body = self.rfile.read(size)
        if len(body) < size:
            return
        headers = {name.lower(): value for name, value in self.headers.items()}
        if answer := self.fake.serve(self.command, self.path, headers, body.decode()):
            data = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
            self.send_response(answer.status)
            for name, value in {"Content-Type": "application/json", **answer.headers}.items():
                self.send_header(name, value)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

    do_GET = do_POST = do_DELETE = _serve

    def log_message(self, *_):
        pass
