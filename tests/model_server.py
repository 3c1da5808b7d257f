"""A scripted model server on loopback. It speaks all three dialects and is as strict as the real ones.

with ModelServer(lambda seen: Say("done")) as server:
    ...  # point OPENAI_BASE_URL or ANTHROPIC_BASE_URL at server.url, with the key "sk-test"
"""

import asyncio
import json
import threading
from dataclasses import dataclass, field

from aiohttp import web

from deskwork.models.probe import PICTURE_QUESTION, TOOL_QUESTION
from tests.models.wire_replies import REPLIES, Say
from tests.models.wire_requests import Invalid, Seen, read_request

__all__ = ["Fail", "ModelServer", "Raw", "Say", "Seen", "in_turn", "respond", "sse"]

ROUTES = {"/v1/chat/completions": "chat", "/v1/responses": "responses", "/v1/messages": "anthropic"}


@dataclass
class Fail:
    """An HTTP error. `body` is JSON data, or text to send as it is."""

    status: int
    body: object = "failed"
    headers: dict = field(default_factory=dict)


@dataclass
class Raw:
    """A 200 made of exactly these chunks, `pause` seconds apart. With `drop`, the connection is then cut."""

    chunks: list
    pause: float = 0.0
    drop: bool = False


def sse(*events):
    """Each event as a chunk of a stream."""
    return [
        f"data: {event}\n\n"
        if isinstance(event, str)
        else (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"
        for event in events
    ]


def in_turn(*answers):
    """A script that gives these answers in order, and then repeats the last."""
    left = list(answers)
    return lambda seen: left.pop(0) if len(left) > 1 else left[0]


class ModelServer:
    """`script(seen)` returns a Say, a Fail or a Raw. `requests` has every Seen that it was given.

    The probe is answered without the script and kept in `probes`, unless `answer_probe` is off.
    `models` limits the names that exist, and `key=None` lets anyone in.
    """

    def __init__(self, script, key="sk-test", *, models=None, vision=True, answer_probe=True, tls=None):
        self.script, self.key, self.models, self.vision = script, key, models, vision
        self.answer_probe, self.tls = answer_probe, tls
        self.requests, self.probes = [], []
        self._crashes = []

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        app = web.Application(client_max_size=2**27)
        app.add_routes(web.post(path, self.handle) for path in ROUTES)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.01)
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
        if self._crashes:
            raise self._crashes[0]

    async def _start(self):
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, ssl_context=self.tls, backlog=2048).start()
        self.port = self._runner.addresses[0][1]
        self.url = f"{'https' if self.tls else 'http'}://127.0.0.1:{self.port}/v1"

    async def handle(self, request):
        dialect = ROUTES[request.path]
        given = request.headers.get("Authorization", "")
        if dialect == "anthropic" and "x-api-key" in request.headers:
            given = f"Bearer {request.headers['x-api-key']}"
        if self.key and given != f"Bearer {self.key}":
            return await respond(request, _error(401, f"Incorrect API key provided: {given}"))
        try:
            seen = read_request(dialect, await request.read(), request.headers, request.query)
        except Invalid as error:
            return await respond(request, _error(400, str(error)))
        seen.client_port = request.transport.get_extra_info("peername")[1]
        answer = self._answer(seen)
        if isinstance(answer, Say):
            await asyncio.sleep(answer.delay)
            body, events = REPLIES[dialect](answer, seen)
            if not seen.stream:
                return web.json_response(body)
            answer = Raw(sse(*events))
        return await respond(request, answer)

    def _answer(self, seen):
        if self.models is not None and seen.model not in self.models:
            return _error(404, f"The model `{seen.model}` does not exist.")
        if seen.pictures and not self.vision:
            return _error(400, "This model does not support image input.")
        if self.answer_probe and seen.user_messages[0].startswith((TOOL_QUESTION, PICTURE_QUESTION)):
            self.probes.append(seen)
            if seen.tool_names:
                return Say(calls=[(seen.tool_names[0], {"word": "ready"})])
            return Say("Green." if seen.pictures else "I see no picture.")
        self.requests.append(seen)
        try:
            return self.script(seen)
        except Exception as crash:  # raised again in the test's own thread, on leaving
            self._crashes.append(crash)
            return _error(400, "the script crashed")


def _error(status, message):
    return Fail(status, {"type": "error", "error": {"type": "invalid_request_error", "message": message}})


async def respond(request, answer):
    if isinstance(answer, Fail):
        if isinstance(answer.body, str):
            return web.Response(status=answer.status, text=answer.body, headers=answer.headers)
        return web.json_response(answer.body, status=answer.status, headers=answer.headers)
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    await response.prepare(request)
    for chunk in answer.chunks:
        await response.write(chunk.encode() if isinstance(chunk, str) else chunk)
        await asyncio.sleep(answer.pause)
    if answer.drop:
        request.transport.close()
    return response
