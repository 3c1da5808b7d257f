"""The routes put together, and served until a signal comes."""

import asyncio
import signal
import socket
from collections.abc import Callable, Collection

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from deskwork.config.errors import DeskworkError, ToolError
from deskwork.server.agent_routes import PREFIX, AgentRoutes
from deskwork.server.listening import HttpServer
from deskwork.server.mcp_route import McpRoute
from deskwork.server.operator_routes import OperatorRoutes
from deskwork.server.registry import Registry
from deskwork.server.wire import Json

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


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
    server, loop = HttpServer(app, host_names), asyncio.get_running_loop()

    def stop(*_: object) -> None:
        server.should_exit = True
        loop.call_soon_threadsafe(registry.stop)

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
