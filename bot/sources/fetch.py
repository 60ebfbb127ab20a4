"""The one way out to the web: http(s) only, public addresses only, and limits on time, redirects and size."""

import http.client
import json
import socket
import ssl
import threading
import time
from collections.abc import Collection, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any
from urllib.parse import quote, urlencode, urljoin, urlsplit

import certifi
import urllib3

from bot.errors import UserError
from bot.sources.guard import PrivateAddress, connect

USER_AGENT = "factreply/0.1 (assistant for fact-checkers)"
_REDIRECTS = (301, 302, 303, 307, 308)
_ADVICE = {
    401: "it wants a login or a valid key",
    403: "it refuses this program",
    404: "there is no such page",
    410: "the page is gone",
    429: "it asks for fewer requests",
}


class FetchError(UserError):
    """No usable answer. The message never holds a query string, a header or a password."""

    def __init__(
        self,
        message: str,
        *,
        status: int | None = None,
        retry_after: float | None = None,
        final: bool = False,
    ) -> None:
        super().__init__(message)
        self.status = status
        """The HTTP status, when the server answered."""
        self.retry_after = retry_after
        """Seconds that the server asked us to wait."""
        self.final = final
        """Trying again won't help."""


@dataclass(frozen=True, kw_only=True)
class Response:
    url: str = field(repr=False)
    """Where the redirects ended, without the `params` of the request."""
    status: int
    headers: Mapping[str, str] = field(repr=False)
    """Names are in lower case."""
    body: bytes = field(repr=False)

    def json(self) -> Any:
        try:
            return json.loads(self.body, strict=False)
        except (ValueError, RecursionError):
            raise FetchError(f"{shown(self.url)} didn't answer in JSON.", status=self.status) from None

    @property
    def retry_after(self) -> float | None:
        value = self.headers.get("retry-after", "").strip()
        if value.isdecimal():
            return float(value)
        try:
            return max(0.0, (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds())
        except (TypeError, ValueError):
            return None


@dataclass(frozen=True, kw_only=True)
class Fetcher:
    allow_hosts: Collection[str] = ()
    """Hosts that may have a private address, as `host` or `host:port`."""
    user_agent: str = USER_AGENT
    timeout: float = 20
    """Seconds for a whole request, redirects and download included."""
    max_bytes: int = 10 * 2**20
    """The largest answer, once unpacked."""
    max_redirects: int = 8

    def get(
        self,
        url: str,
        *,
        params: Mapping[str, str | int] | None = None,
        headers: Mapping[str, str] | None = None,
        configured: bool = False,
        timeout: float | None = None,
    ) -> Response:
        """The answer if its status is 2xx or 304; otherwise raises `FetchError`.

        `configured` says that the operator wrote this address in the config, so its own host and port may be
        private. `headers` go to that origin alone, never to one that a redirect names.
        """
        seconds = timeout or self.timeout
        deadline = time.monotonic() + seconds
        home, asked, query = _origin(url), shown(url), urlencode(params or {})
        for _ in range(self.max_redirects + 1):
            origin = _origin(url)
            at_home = origin == home or (origin == ("https", home[1], 443) and home[2] == 80)
            allowed = (configured and at_home) or self._allows(*origin[1:])
            try:
                response = self._request(url, query, (headers or {}) if at_home else {}, allowed, deadline)
            except PrivateAddress:
                raise FetchError(
                    f"{asked} wasn't fetched: {origin[1]} is a private address. "
                    f'If the host is yours, add "{origin[1]}" to allow_hosts under [fetch] in the config.',
                    final=True,
                ) from None
            except (OSError, ValueError, http.client.HTTPException, urllib3.exceptions.HTTPError) as error:
                cause = f"no answer in {seconds:g} s" if time.monotonic() >= deadline else _cause(error)
                raise FetchError(f"{asked} couldn't be fetched: {cause}.") from None
            if response.status not in _REDIRECTS or "location" not in response.headers:
                return _accepted(response, asked)
            try:
                url, query = urljoin(url, _escaped(response.headers["location"].encode("latin-1"))), ""
            except ValueError:
                raise FetchError(f"{asked} redirects to a malformed address.", final=True) from None
        raise FetchError(f"{asked} redirects more than {self.max_redirects} times.", final=True)

    def _allows(self, host: str, port: int) -> bool:
        names = {host, f"[{host}]", f"{host}:{port}", f"[{host}]:{port}"}
        return any(allowed.lower() in names for allowed in self.allow_hosts)

    def _request(
        self, url: str, query: str, headers: Mapping[str, str], allow_private: bool, deadline: float
    ) -> Response:
        scheme, host, port = _origin(url)
        parts = urlsplit(url)
        query = "&".join(filter(None, (parts.query, query)))
        target = _escaped(((parts.path or "/") + (f"?{query}" if query else "")).encode())
        sent = {"user-agent": self.user_agent, "accept": "*/*", "accept-encoding": "gzip, deflate"}
        sent |= {name.lower(): value for name, value in headers.items()}
        plain = connect(host, port, allow_private=allow_private, deadline=deadline)
        # Socket timeouts start again with each byte, so only a timer can stop a server that drips.
        with plain, plain.dup() as handle, closing(http.client.HTTPConnection(host, port)) as connection:
            timer = threading.Timer(deadline - time.monotonic(), _cut, [handle])
            timer.daemon = True
            timer.start()
            try:
                plain.settimeout(None)
                connection.default_port = 443 if scheme == "https" else 80
                connection.sock = (
                    _tls().wrap_socket(plain, server_hostname=host) if scheme == "https" else plain
                )
                connection.request("GET", target, headers={name.title(): sent[name] for name in sent})
                with connection.getresponse() as answer:
                    received = {name.lower(): value for name, value in answer.getheaders()}
                    body = self._body(answer, received, url) if 200 <= answer.status < 300 else b""
            finally:
                timer.cancel()
        if time.monotonic() >= deadline:
            raise TimeoutError
        return Response(url=url, status=answer.status, headers=received, body=body)

    def _body(self, answer: http.client.HTTPResponse, headers: Mapping[str, str], url: str) -> bytes:
        body = bytearray()
        if (answer.length or 0) <= self.max_bytes:
            stream = urllib3.HTTPResponse(answer, headers, answer.status, preload_content=False)
            while len(body) <= self.max_bytes:
                if not (chunk := stream.read(2**16, decode_content=True)):
                    return bytes(body)
                body += chunk
        raise FetchError(f"{shown(url)} is larger than {self.max_bytes / 2**20:g} MB.", final=True)


@cache
def _tls() -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


def _cut(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def _escaped(address: bytes) -> str:
    return quote(address, safe="%/:?#[]@!$&'()*+,;=")


def _origin(url: str) -> tuple[str, str, int]:
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError
        port = parts.port or (443 if parts.scheme == "https" else 80)
        return parts.scheme, parts.hostname.encode("idna").decode(), port
    except ValueError:
        raise FetchError(f"{shown(url)} isn't an http or https address.", final=True) from None


def shown(url: str) -> str:
    """An address for messages: without the query and the login, where keys are kept."""
    scheme, slashes, rest = url.split("?")[0].split("#")[0].partition("//")
    authority, slash, path = rest.partition("/")
    return (scheme + slashes + authority.rpartition("@")[2] + slash + path)[:200]


def _cause(error: Exception) -> str:
    """Our own words, since a library's message may repeat the address or a header."""
    if isinstance(error, socket.gaierror):
        return "the host name wasn't found. Check the address and the network"
    if isinstance(error, ssl.SSLCertVerificationError):
        return f"its certificate isn't valid ({error.verify_message})"
    if isinstance(error, ssl.SSLError):
        return "no secure connection could be made"
    if isinstance(error, TimeoutError):
        return "the server didn't answer in time"
    if isinstance(error, OSError) and error.strerror:
        return error.strerror.lower()
    if isinstance(error, ValueError):
        return "the address, a key or a header holds characters that can't be sent"
    return "the answer was cut off or malformed"


def _accepted(response: Response, asked: str) -> Response:
    status = response.status
    if 200 <= status < 300 or status == 304:
        return response
    meaning = _ADVICE.get(status, "the site has a fault" if status >= 500 else "the request was refused")
    raise FetchError(
        f"{asked} answered {status}: {meaning}.",
        status=status,
        retry_after=response.retry_after,
        final=status < 500 and status not in (408, 425, 429),
    )
