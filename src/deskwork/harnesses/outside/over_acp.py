"""A harness that speaks the Agent Client Protocol on its standard streams."""

from contextlib import suppress
from typing import Any

import orjson
from acp import PROTOCOL_VERSION, RequestError
from acp.connection import Connection

from deskwork.config.jsontext import dumps
from deskwork.harnesses.outside.seat import Conversation, HarnessFailure, Seat
from deskwork.models.messages import Json
from deskwork.sandbox import Program

SERVER_NAME = "desk"
"""Harnesses put it before each tool's name, and a name has 64 characters at most."""
_LEAST_LINE_BYTES = 128
"""A shorter line counts as this long, so that a flood of them is stopped as quickly."""


class AcpConversation(Conversation):
    _session: str | None = None

    async def work_on(self, message: str) -> str:
        self._answer: list[str] = []
        try:
            self._session = self._session or await self._open_session()
            prompt = {"sessionId": self._session, "prompt": [{"type": "text", "text": message}]}
            await self._connection.send_request("session/prompt", prompt)
        except RequestError as error:
            said = f"{error} {error.data or ''}".strip()
            raise await self.seat.failure(f"gave the error {said[:400]!r}") from None
        except ConnectionError:
            raise await self.seat.failure(self._lines.fault or "ended before it had answered") from None
        return "".join(self._answer)

    async def _open_session(self) -> str:
        seat = self.seat
        self._lines = _Lines(seat, await seat.launch(seat.recipe.command, conversation=self.id))
        self._connection = Connection(self._handle, self._lines)
        seat.desk.cleanups.push_async_callback(self._connection.close)
        greeting = {"protocolVersion": PROTOCOL_VERSION, "clientCapabilities": {}}
        await self._connection.send_request("initialize", greeting)
        server = {"type": "http", "name": SERVER_NAME, "url": seat.gateway.mcp_url, "headers": []}
        place = {"cwd": str(seat.desk.environment.workspace), "mcpServers": [server]}
        return str((await self._connection.send_request("session/new", place))["sessionId"])

    async def _handle(self, method: str, parameters: Any, is_notification: bool) -> Json | None:
        if method == "session/request_permission":  # The sandbox is the limit, and nobody is there to ask.
            options = sorted(parameters["options"], key=lambda option: option["kind"] != "allow_once")
            allowing = next(option for option in options if option["kind"].startswith("allow"))
            return {"outcome": {"outcome": "selected", "optionId": allowing["optionId"]}}
        if not is_notification:
            raise RequestError.method_not_found(method)
        match parameters:
            case {"update": {"sessionUpdate": "agent_message_chunk", "content": {"text": str(text)}}}:
                self._answer.append(text)
            case {"update": {"sessionUpdate": "tool_call"}}:
                self._answer.clear()  # What it said on the way is no part of its answer.
        return None


class _Lines:
    """The library's own transport would hold a line of any length, and reply to each line of a flood."""

    def __init__(self, seat: Seat, program: Program) -> None:
        self._seat = seat
        self._program = program
        self.fault = ""

    async def send(self, message: Json) -> None:
        self._program.stdin.write(dumps(message) + b"\n")

    async def receive(self) -> Json | None:
        try:
            while line := await self._program.stdout.readline():
                self._seat.count(line.ljust(_LEAST_LINE_BYTES))
                with suppress(orjson.JSONDecodeError):
                    if isinstance(message := orjson.loads(line), dict):
                        return message
        except (ValueError, HarnessFailure):
            self.fault = "flooded its output"
        return None

    async def close(self) -> None:
        self._program.stdin.close()
