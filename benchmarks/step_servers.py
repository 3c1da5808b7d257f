"""The scripted models that a step is measured against."""

import multiprocessing
from contextlib import contextmanager

from aiohttp import web

from tests.model_server import ModelServer, Raw, Say, respond, sse
from tests.models.wire_replies import REPLIES
from tests.models.wire_requests import read_request

STEPS = 20


class QuickServer(ModelServer):
    """Reads each turn's request once and then repeats its reply, so that no client has to wait."""

    def __init__(self, script, key):
        super().__init__(script, key)
        self._replies = {}

    async def handle(self, request):
        body = await request.read()
        turn = body.count(b'"assistant"'), b'"stream":true' in body
        if turn not in self._replies:
            seen = read_request("chat", body, request.headers, request.query)
            whole, events = REPLIES["chat"](self.script(seen), seen)
            self._replies[turn] = Raw(sse(*events)) if seen.stream else whole
        reply = self._replies[turn]
        return await respond(request, reply) if isinstance(reply, Raw) else web.json_response(reply)


# The tests' server checks every tool of every request. A quick client then sleeps, and waking costs CPU.
SERVERS = {"quick": QuickServer, "slow": ModelServer}


def serve(pipe, pace, call):
    def script(seen):
        server.requests.clear()
        return Say(calls=[call]) if seen.assistant_turns < STEPS - 1 else Say("Done.")

    with SERVERS[pace](script, key=None) as server:
        pipe.send(server.url)
        pipe.recv()


@contextmanager
def model_server(pace, call):
    """In another process, so that its CPU is nobody's."""
    ours, theirs = multiprocessing.Pipe()
    server = multiprocessing.get_context("spawn").Process(target=serve, args=[theirs, pace, call])
    server.start()
    try:
        yield ours.recv()
    finally:
        ours.send("stop")
        server.join()
