"""The plain function-calling agent."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from deskwork.models.messages import Message, Reply
from deskwork.tasks.desk import MAX_RESULT_CHARACTERS, Desk

GO_ON = "Your reply was cut off by the length limit. Go on, more briefly."


@dataclass(frozen=True)
class Step:
    messages: tuple[Message, ...]
    """What the step added after the agent's own message."""
    answer: str | None = None
    """Set when the agent has ended its turn."""


class ToolLoop:
    """A conversation that only grows. It runs by itself, or is stepped from outside with replies."""

    def __init__(self, desk: Desk) -> None:
        self.messages = [Message("system", (desk.system_prompt,))]
        self._desk = desk

    async def send(self, message: str) -> str:
        self.hear(message)
        while (step := await self.step()).answer is None:
            pass
        return step.answer

    def hear(self, message: str) -> None:
        self.messages.append(Message("user", (message,)))

    async def step(self, reply: Reply | None = None) -> Step:
        """Act on a reply: the given one, or else the model's."""
        desk = self._desk
        if reply is None:
            reply = await desk.ask_model(self.messages, desk.tools)
        else:
            desk.check_limits()
            desk.take_step(reply)
        self.messages.append(reply.message)
        if not reply.message.calls and not reply.cut_off:
            return Step((), reply.message.text)
        added = [await desk.carry_out(call) for call in reply.message.calls]
        if not added:
            desk.trajectory.hear("user", GO_ON)
            added = [Message("user", (GO_ON,))]
        self.messages += added
        return Step(tuple(added))


class ToolsHarness:
    name = "tools"
    version = "1"
    configuration: Mapping[str, Any] = {"max_result_characters": MAX_RESULT_CHARACTERS}

    def start(self, desk: Desk) -> ToolLoop:
        return ToolLoop(desk)
