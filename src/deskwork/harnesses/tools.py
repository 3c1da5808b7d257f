"""The loop of every built-in agent, and the plain function-calling harness."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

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


class Toolbox(Protocol):
    """The tools that the model is offered, and what a call does. A desk is the plainest one."""

    @property
    def tools(self) -> Sequence[ToolSchema]: ...

    async def carry_out(self, call: ToolCall) -> Message: ...


class ToolLoop:
    """A conversation that runs by itself, or is stepped from outside with replies.

    `messages` and `tools` are what the model is to see next. With no `context` rule, `messages` only grows.
    """

    def __init__(
        self, desk: Desk, toolbox: Toolbox | None = None, context: ContextRule | None = None
    ) -> None:
        self.messages = [Message("system", (desk.system_prompt,))]
        self._desk = desk
        self._toolbox: Toolbox = toolbox or desk
        self._context = context

    @property
    def tools(self) -> Sequence[ToolSchema]:
        return self._toolbox.tools

    async def send(self, message: str) -> str:
        self.hear(message)
        while (step := await self.step()).answer is None:
            pass
        return step.answer

    def hear(self, message: str) -> None:
        self._add([Message("user", (message,))])

    async def step(self, reply: Reply | None = None) -> Step:
        """Act on a reply: the given one, or else the model's."""
        desk = self._desk
        if reply is None:
            reply = await desk.ask_model(self.messages, self.tools)
        else:
            desk.check_limits()
            desk.take_step(reply)
        self.messages.append(reply.message)
        if not reply.message.calls and not reply.cut_off:
            return Step((), reply.message.text)
        added = [await self._toolbox.carry_out(call) for call in reply.message.calls]
        if not added:
            desk.trajectory.hear("user", GO_ON)
            added = [Message("user", (GO_ON,))]
        self._add(added)
        return Step(tuple(added))

    def _add(self, messages: list[Message]) -> None:
        self.messages += messages
        if self._context:
            self.messages = self._context.applied(self.messages)


class ToolsHarness:
    name = "tools"
    version = "1"
    configuration: Mapping[str, Any] = {"max_result_characters": MAX_RESULT_CHARACTERS}

    def start(self, desk: Desk) -> ToolLoop:
        return ToolLoop(desk)
