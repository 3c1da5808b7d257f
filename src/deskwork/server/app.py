"""The routes put together, and served until a signal comes."""

import asyncio
import signal
import socket
from collections.abc import Callable, Collection

import uvicorn
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from deskwork.config.errors import DeskworkError, ToolError, UsageError
from deskwork.server.agent_routes import PREFIX, AgentRoutes
from deskwork.server.guard import NoWebPages
from deskwork.server.mcp_route import McpRoute
from deskwork.server.operator_routes import OperatorRoutes
from deskwork.server.registry import Registry
from deskwork.server.wire import Json

GRACE_SECONDS = 3
KEEP_ALIVE_SECONDS = 120
"""Longer than clients keep a connection, so that a call is not sent down one that is just closing."""

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError, TypeError) as error:
        raise UsageError(f"Cannot listen on {host}, port {port}: {error}") from None
    # A response is sent in two writes. Connections inherit this, and the second need not wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


async def serve(
    listener: socket.socket,
    registry: Registry,
    token: str,
    host_names: Collection[str],
    on_ready: Callable[[], None],
) -> None:
    mcp = McpRoute(registry.by_key)
    app = Starlette(
        routes=[
            Route(PREFIX + "/mcp", mcp),
            *AgentRoutes(registry).routes,
            *OperatorRoutes(registry, token).routes,
            Route("/health", _health),
        ],
        exception_handlers=dict.fromkeys([HTTPException, DeskworkError, ClientDisconnect, 500], _refuse),
    )
    config = uvicorn.Config(
        NoWebPages(app, host_names),
        http="httptools",
        lifespan="off",
        ws="none",
        log_level="warning",
        access_log=False,  # It would hold the agents' keys.
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    server, loop = uvicorn.Server(config), asyncio.get_running_loop()

    def stop(*_: object) -> None:
        server.should_exit = True
        loop.call_soon_threadsafe(registry.stop)

    # Uvicorn would wait for running calls before anything had stopped them, and then die of the signal.
    server.handle_exit = stop  # type: ignore[method-assign,assignment]
    for number in _STOP_SIGNALS:
        signal.signal(number, stop)
    async with mcp.sessions.run(), asyncio.TaskGroup() as group:
        group.create_task(registry.tend())
        on_ready()
        await server.serve([listener])


async def _health(request: Request) -> Response:
    return Json({"status": "ok"})


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return Json({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, ToolError | ClientDisconnect):
        return Json({"error": str(error)}, 400)
    said = str(error) if isinstance(error, DeskworkError) else "The server failed. Its log says why."
    return Json({"error": said}, 500)
