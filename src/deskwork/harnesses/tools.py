"""The loop of every built-in agent, and the plain function-calling harness."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from deskwork.harnesses.context import ContextRule
from deskwork.models.messages import Message, Reply, ToolCall, ToolSchema
from deskwork.tasks.desk import MAX_RESULT_CHARACTERS, Desk

GO_ON = "Your reply was cut off by the length limit. Go on, more briefly."


@dataclass(frozen=True)
class Step:
    messages: tuple[Message, ...]
    """What the step added after the agent's own message."""
    answer: str | None = None
    """Set when the agent has ended its turn."""


class Toolbox:
    """The tools that the model is offered, and what a call does. This one offers all that the desk has."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self.tools: Sequence[ToolSchema] = desk.tools

    def carry_out(self, call: ToolCall) -> Message:
        """It blocks for as long as the tool does."""
        return self._desk.carry_out_blocking(call)[0]

    def snapshot(self) -> Any:
        """What earlier calls have changed in the toolbox itself."""
        return None

    def restore(self, snapshot: Any) -> None:
        pass


class ToolLoop:
    """A conversation that runs by itself, or is stepped from outside with replies.

    `messages` and `toolbox.tools` are what the model is to see next. With no `context` rule, `messages` only
    grows.
    """

    def __init__(
        self, desk: Desk, toolbox: Toolbox | None = None, context: ContextRule | None = None
    ) -> None:
        self.messages = [Message("system", (desk.system_prompt,))]
        self.toolbox = toolbox or Toolbox(desk)
        self.context = context
        self._desk = desk

    async def send(self, message: str) -> str:
        self.hear(message)
        while True:
            reply = await self._desk.ask_model(self.messages, self.toolbox.tools)
            step = self._go_on(reply, [await self._carry_out(call) for call in reply.message.calls])
            if step.answer is not None:
                return step.answer

    def hear(self, message: str) -> None:
        self._add([Message("user", (message,))])

    def step(self, reply: Reply) -> Step:
        """Act on a reply that was got elsewhere. It blocks for as long as the tools do."""
        self._desk.take_step(reply)
        return self._go_on(reply, [self.toolbox.carry_out(call) for call in reply.message.calls])

    async def _carry_out(self, call: ToolCall) -> Message:
        if self._desk.is_slow(call):
            return await asyncio.to_thread(self.toolbox.carry_out, call)
        return self.toolbox.carry_out(call)

    def _go_on(self, reply: Reply, added: list[Message]) -> Step:
        self.messages.append(reply.message)
        if not added and not reply.cut_off:
            return Step((), reply.message.text)
        if not added:
            self._desk.trajectory.hear("user", GO_ON)
            added = [Message("user", (GO_ON,))]
        self._add(added)
        return Step(tuple(added))

    def _add(self, messages: list[Message]) -> None:
        self.messages += messages
        if self.context:
            self.messages = self.context.applied(self.messages)


class ToolsHarness:
    name = "tools"
    version = "1"
    configuration: Mapping[str, Any] = {"max_result_characters": MAX_RESULT_CHARACTERS}

    def start(self, desk: Desk) -> ToolLoop:
        return ToolLoop(desk)
