"""One episode's gateway, on a loopback port of its own."""

import asyncio
import re
import secrets
from collections.abc import AsyncIterator, Coroutine, Sequence
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, TypeVar

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from deskwork.config.jsontext import dumps
from deskwork.models import messages
from deskwork.models.dialects import DIALECTS
from deskwork.models.providers import DialectName
from deskwork.models.wire_json import load_json
from deskwork.server.gateway.dialects import SERVED
from deskwork.server.gateway.dialects.request import Asked
from deskwork.server.gateway.ledger import Ledger
from deskwork.server.listening import HttpServer, listen
from deskwork.server.mcp_route import McpRoute
from deskwork.server.wire import Json, read_body
from deskwork.tasks.desk import Desk

MAX_REQUEST_BYTES = 64 * 2**20
MAX_WAITING = 32
HEARTBEAT_SECONDS = 10

T = TypeVar("T")


class Gateway:
    """Made by `open_gateway`. A harness is run under `watch`, which raises whatever ends the episode."""

    def __init__(self, desk: Desk, port: int, omitted: Sequence[re.Pattern[str]]) -> None:
        self.desk = desk
        self.port = port
        self.key = secrets.token_hex(16)
        self.base_url = f"http://127.0.0.1:{port}/{self.key}/v1"
        self.mcp_url = f"http://127.0.0.1:{port}/{self.key}/mcp"
        self._omitted = omitted
        self._ledger = Ledger(desk)
        self._jobs: set[asyncio.Task[Any]] = set()
        self._over = False
        self._failure: BaseException | None = None

    async def watch(self, work: Coroutine[Any, Any, T]) -> T:
        job = self.start(work)
        await asyncio.wait([job])
        if self._failure:
            raise self._failure
        return job.result()

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """A job whose failure ends the episode. A request outlives its connection: it is billed anyway."""
        job = asyncio.create_task(work)
        self._jobs.add(job)
        job.add_done_callback(self._settle)
        if self._over:
            job.cancel()
        return job

    async def halt(self) -> None:
        """Nothing more is sent to the model, or recorded."""
        self._end()
        await asyncio.gather(*self._jobs, return_exceptions=True)

    def routes(self) -> list[Route]:
        posts = [(DIALECTS[name].PATH, partial(self._complete, name)) for name in SERVED]
        return [
            *(Route(f"/{self.key}/v1/{path}", answer, methods=["POST"]) for path, answer in posts),
            Route(f"/{self.key}/v1/models", self._models),
        ]

    def by_key(self, key: str) -> "Gateway":
        if not secrets.compare_digest(key.encode(), self.key.encode()):
            raise HTTPException(404, "There is no such episode.")
        return self

    async def call(self, name: str, arguments: messages.Json) -> tuple[messages.Message, None]:
        return await self._result(self.start(self._ledger.call(name, arguments))), None

    async def _models(self, request: Request) -> Response:
        return Json({"object": "list", "data": [{"id": self.desk.model_name, "object": "model"}]})

    async def _complete(self, dialect: DialectName, request: Request) -> Response:
        served, prompt = SERVED[dialect], self.desk.system_prompt
        data = await read_body(request, MAX_REQUEST_BYTES)
        if len(self._jobs) > MAX_WAITING:
            raise HTTPException(429, "Too many requests are waiting for their turn.")
        try:
            body = _without(self._omitted, load_json(data))
            asked = served.read_request(served.with_system(body, prompt))
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise HTTPException(400, f"This is not a valid request: {error!r:.300}") from None
        job = self.start(self._reply(asked, dialect))
        if asked.body.get("stream"):
            return StreamingResponse(_stream(job, dialect), media_type="text/event-stream")
        return Json(await self._result(job))

    async def _reply(self, asked: Asked, dialect: DialectName) -> messages.Json:
        reply = await self._ledger.ask(asked, dialect)
        return SERVED[dialect].write_reply(reply, asked, secrets.token_hex(12))

    def _settle(self, job: asyncio.Task[Any]) -> None:
        self._jobs.discard(job)
        if not job.cancelled() and (failure := job.exception()):
            self._failure = self._failure or failure
            self._end()

    def _end(self) -> None:
        if not self._over:
            self._over = True
            for job in self._jobs:
                job.cancel()

    async def _result(self, job: asyncio.Task[T]) -> T:
        await asyncio.wait([job])
        if job.cancelled() or job.exception():
            raise HTTPException(409, "The episode is over.")
        return job.result()


def _without(patterns: Sequence[re.Pattern[str]], value: Any) -> Any:
    if isinstance(value, dict):
        return {key: item if key == "tools" else _without(patterns, item) for key, item in value.items()}
    if isinstance(value, list):
        return [_without(patterns, item) for item in value]
    for pattern in patterns if isinstance(value, str) else ():
        value = pattern.sub("", value)
    return value


async def _stream(job: asyncio.Task[messages.Json], dialect: DialectName) -> AsyncIterator[bytes]:
    """The reply is held until it is whole, so that a failed attempt can be made again unseen."""
    while (await asyncio.wait([job], timeout=HEARTBEAT_SECONDS))[1]:
        yield b": waiting\n\n"
    if job.cancelled() or job.exception():
        return
    yield b"".join(map(_event, SERVED[dialect].write_events(job.result())))


def _event(event: messages.Json | str) -> bytes:
    if isinstance(event, str):
        return f"data: {event}\n\n".encode()
    return (f"event: {event['type']}\n".encode() if "type" in event else b"") + b"data: %b\n\n" % dumps(event)


@asynccontextmanager
async def open_gateway(desk: Desk, omitted: Sequence[re.Pattern[str]] = ()) -> AsyncIterator[Gateway]:
    """Text that matches `omitted` is taken out of each request."""
    with listen("127.0.0.1", 0) as listener:
        gateway = Gateway(desk, listener.getsockname()[1], omitted)
        mcp = McpRoute(gateway.by_key)
        app = Starlette(
            routes=[Route("/{key}/mcp", mcp, methods=["POST"]), *gateway.routes()],
            exception_handlers=dict.fromkeys([HTTPException, ClientDisconnect], _refuse),
        )
        server = HttpServer(app)

        async def serve() -> None:
            async with mcp.sessions.run():
                await server.serve([listener])

        serving = asyncio.create_task(serve())
        try:
            yield gateway
        finally:
            await gateway.halt()
            server.should_exit = True
            await serving


async def _refuse(request: Request, error: Exception) -> Response:
    status, said = (error.status_code, error.detail) if isinstance(error, HTTPException) else (400, "")
    return Json({"type": "error", "error": {"type": "invalid_request_error", "message": said}}, status)
