"""Joining a harness's two streams, of requests to the model and calls over MCP, into one record."""

import asyncio
import re
from collections.abc import Iterable
from dataclasses import replace

from deskwork.config.errors import DeskworkError
from deskwork.config.jsontext import dumps
from deskwork.models.errors import RequestRefused
from deskwork.models.messages import Json, Message, Original, Reply, ToolCall, Usage
from deskwork.models.providers import DialectName
from deskwork.models.wire_json import read_arguments
from deskwork.server.episode import MAX_TRAFFIC_BYTES, size_of
from deskwork.server.gateway.dialects.request import Asked, OfferedTool
from deskwork.tasks.desk import Desk
from deskwork.tasks.limits import LimitReached
from deskwork.tasks.workplace import MAX_CALLS


class Ledger:
    """Requests take turns, so that no limit is overrun by many at once. So do calls."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._model_turn, self._tool_turn = asyncio.Lock(), asyncio.Lock()
        self._said: dict[str, Message] = {}
        """The model's messages, by each of their calls."""
        self._unanswered: dict[str, ToolCall] = {}
        self._tools: list[OfferedTool] = []
        self._calls = self._traffic = 0

    async def ask(self, asked: Asked, dialect: DialectName) -> Reply:
        async with self._model_turn:
            self._note_results(asked.messages)
            if asked.tools != self._tools:  # The client serialises a list once, and knows it by identity.
                self._tools = asked.tools
            messages = list(map(self._as_said, asked.messages))
            try:
                reply = await self._desk.ask_model(messages, self._tools, Original(dialect, asked.body))
            except RequestRefused as refusal:
                # The agent's shell can write any request. As an `error`, a bad one would earn another try.
                raise DeskworkError(f"The harness sent a request that was refused. {refusal}") from None
            for call in reply.message.calls:
                self._said[_key(call.id)], self._unanswered[_key(call.id)] = reply.message, call
            return reply

    async def call(self, name: str, arguments: Json) -> Message:
        async with self._tool_turn:
            self._calls += 1
            self._spend(len(dumps(arguments)))
            call = ToolCall(f"direct_{self._calls}", name[:100], *read_arguments(arguments))
            if wanted := self._wanted(call):
                del self._unanswered[_key(wanted.id)]
                call = replace(call, id=wanted.id)
            else:  # A script made it.
                self._desk.trajectory.say(Reply(Message("assistant", calls=(call,)), Usage()))
            result = await self._desk.carry_out(call)
            self._spend(size_of(result))
            return result

    def _wanted(self, made: ToolCall) -> ToolCall | None:
        """The model's call that this one carries out.

        Harnesses prefix the name and mend the arguments, and some have one tool that calls all the others.
        """
        name = re.compile(rf"([\w:.-]*[_:.])?{re.escape(made.name)}")
        named = [
            call
            for call in self._unanswered.values()
            if any(isinstance(w, str) and name.fullmatch(w) for w in (call.name, *call.arguments.values()))
        ]
        return max(named, key=lambda c: made.arguments in (c.arguments, *c.arguments.values()), default=None)

    def _note_results(self, messages: Iterable[Message]) -> None:
        """What the harness's own tools gave is seen only when it is shown to the model."""
        latest = {_key(each.call_id or ""): each for each in messages if each.role == "tool"}
        for key, result in latest.items():
            if call := self._unanswered.pop(key, None):
                self._spend(size_of(result))
                self._desk.trajectory.observe(
                    replace(result, content=result.content or ("",), call_id=call.id)
                )

    def _as_said(self, message: Message) -> Message:
        """Signatures and reasoning have no place in another dialect, and the provider wants them back."""
        said = self._said.get(_key(message.calls[0].id)) if message.calls else None
        if said is None or len(said.calls) != len(message.calls):
            return message
        pairs = zip(message.calls, said.calls, strict=True)
        return replace(message, extra=said.extra, calls=tuple(replace(c, extra=s.extra) for c, s in pairs))

    def _spend(self, size: int) -> None:
        self._traffic += size
        if self._calls > MAX_CALLS or self._traffic > MAX_TRAFFIC_BYTES:
            raise LimitReached("steps")


def _key(call_id: str) -> str:
    """Harnesses strip an id of the characters that some provider refuses."""
    return re.sub(r"[\W_]", "", call_id)
