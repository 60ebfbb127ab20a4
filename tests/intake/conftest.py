"""A publisher's site on loopback, and made-up pages for it."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

STORY = (
    "Posts shared in March say that Mayor Ida Quill banned bicycles from the streets of Port Elm.",
    "The council's minutes show that no such ban was proposed, debated or passed at any meeting.",
    "The quotation first appeared on a humour site, whose editor confirmed that it was invented.",
)


def review(claim="Mayor Quill banned bicycles.", rating="False", **more):
    return {"@type": "ClaimReview", "claimReviewed": claim, "reviewRating": {"alternateName": rating}, **more}


def page(*markup, url="", title="Did Mayor Quill ban bicycles?", story=STORY, head="", before="", after=""):
    scripts = "".join(f'<script type="application/ld+json">{json.dumps(one)}</script>' for one in markup)
    link = f'<link rel="canonical" href="{url}">' if url else ""
    return (
        f'<html><head><title>{title} | Harbor Checks</title><meta property="og:site_name" content="Harbor Checks">'
        f'{link}{scripts}{head}</head><body><nav><a href="/">Home</a></nav>{before}<article><h1>{title}</h1>'
        f"{''.join(f'<p>{part}</p>' for part in story)}</article>{after}</body></html>"
    )


class Site(ThreadingHTTPServer):
    """`site.serve(path, body)` gives the address. A body may be a function of the request's handler."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.routes, self.requests = {}, []

    def serve(self, path, body="", status=200, **headers):
        self.routes[path] = (status, {name.replace("_", "-"): value for name, value in headers.items()}, body)
        return f"http://{self.host}{path}"

    def hits(self, path):
        return [request for request in self.requests if urlsplit(request.path).path == path]

    def handle_error(self, request, client_address):
        """The client hangs up on purpose in the tests of its limits."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self)
        status, headers, body = self.server.routes.get(urlsplit(self.path).path, (404, {}, "Not found"))
        if callable(body) and (body := body(self)) is None:
            return
        if "ETag" in headers and self.headers["If-None-Match"] == headers["ETag"]:
            status, body = 304, ""
        data = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in ({"Content-Length": len(data)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def make_site():
    sites = []

    def make(tls=None):
        sites.append(Site())
        if tls:
            sites[-1].socket = tls.wrap_socket(sites[-1].socket, server_side=True)
        threading.Thread(target=sites[-1].serve_forever, args=[0.01], daemon=True).start()
        return sites[-1]

    yield make
    for one in sites:
        one.shutdown()
        one.server_close()


@pytest.fixture
def site(make_site):
    return make_site()


@pytest.fixture
def desk_with(make_desk, site):
    """A desk that may fetch from `site`, with these keys under `[articles]`."""
    return lambda **keys: make_desk(fetch={"allow_hosts": [site.host]}, articles={"pause_seconds": 0, **keys})


@pytest.fixture
def desk(desk_with):
    return desk_with()
