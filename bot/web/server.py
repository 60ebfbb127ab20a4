"""Serving the page with waitress, in a thread of the daemon."""

import logging
import socket
import sys
import threading
from typing import Any

from waitress import wasyncore
from waitress.server import create_server

from bot.desk import Desk
from bot.errors import UserError
from bot.web.app import LARGEST_FORM, create_app

THREADS = 8
SWITCH_SECONDS = 0.0002
"""A request gives up the interpreter at every row that it reads. While drafting runs in another thread,
Python's usual 5 ms would pass before it got the interpreter back each time."""


class Server:
    """Bound from the start, so that `port` is known before anything is served."""

    def __init__(self, desk: Desk) -> None:
        web, app = desk.settings.web, create_app(desk)
        try:
            family = socket.AF_INET6 if ":" in web.host else socket.AF_INET
            listener = socket.create_server((web.host, web.port), family=family)
        except (OSError, TypeError) as error:
            cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
            raise UserError(
                f"The queue page can't listen on {web.host} port {web.port}: {cause}. "
                "If factreply isn't running already, set web.host or web.port."
            ) from None
        self.port: int = listener.getsockname()[1]
        proxy: dict[str, Any] = {"trusted_proxy": web.proxy, "trusted_proxy_headers": {"x-forwarded-for"}}
        self._sockets: dict[int, Any] = {}
        self._closing, self._serving = threading.Event(), threading.Lock()
        self._server: Any = create_server(
            app,
            map=self._sockets,
            sockets=[listener],
            threads=THREADS,
            ident="factreply",
            max_request_body_size=2 * LARGEST_FORM,
            **(proxy if web.public_url else {}),
        )
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)

    def run(self) -> None:
        """Serve until `close` is called."""
        sys.setswitchinterval(min(sys.getswitchinterval(), SWITCH_SECONDS))
        with self._serving:
            while not self._closing.is_set():
                wasyncore.loop(timeout=1, map=self._sockets, use_poll=True, count=1)

    def close(self) -> None:
        """Let running requests finish, and free the port. Any thread may call this."""
        if self._closing.is_set():
            return
        self._server.task_dispatcher.shutdown()
        self._closing.set()
        self._server.pull_trigger()
        with self._serving:
            wasyncore.close_all(self._sockets)


def make_server(desk: Desk) -> Server:
    return Server(desk)
