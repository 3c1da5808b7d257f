"""A port, and the HTTP server on it: for `deskwork serve` and for each episode's gateway."""

import socket
from collections.abc import Collection, Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

from deskwork.config.errors import UsageError
from deskwork.server.guard import NoWebPages

GRACE_SECONDS = 3
KEEP_ALIVE_SECONDS = 120
"""Longer than clients keep a connection, so that a call is not sent down one that is just closing."""


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError, TypeError) as error:
        raise UsageError(f"Cannot listen on {host}, port {port}: {error}") from None
    # A response is sent in two writes. Connections inherit this, and the second need not wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class HttpServer(uvicorn.Server):
    """It serves until its owner sets `should_exit`."""

    def __init__(self, app: ASGIApp, host_names: Collection[str] = ()) -> None:
        config = uvicorn.Config(
            NoWebPages(app, host_names),
            http="httptools",
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,  # It would hold the agents' keys.
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=GRACE_SECONDS,
        )
        super().__init__(config)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Uvicorn would wait for running calls before anything had stopped them, and die of the signal."""
        yield
