"""All that an agent is given, and the protocols that an agent and its harness follow."""

import asyncio
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, Protocol

from deskwork.config.errors import ToolError, UsageError
from deskwork.models.errors import ContextFull, ModelError
from deskwork.models.messages import Message, Original, Reply, ToolCall, ToolSchema, Usage
from deskwork.tasks.limits import LimitReached, Limits
from deskwork.tasks.protocols import Confinement, Environment, ToolSpec
from deskwork.tasks.trajectory import Trajectory
from deskwork.world import Result

MAX_RESULT_CHARACTERS = 30_000


class Completer(Protocol):
    async def complete(
        self,
        messages: Sequence[Message],
        tools: Sequence[ToolSchema],
        original: Original | None = None,
        *,
        on_backoff: Callable[[float], None],
    ) -> Reply: ...


@dataclass
class Desk:
    """The prompt, the tools and the model. It applies the limits and records all that passes through it."""

    system_prompt: str
    tools: Sequence[ToolSpec]
    environment: Environment
    model: Completer | None = None
    limits: Limits = field(default_factory=Limits)
    on_backoff: Callable[[float], None] = lambda seconds: None
    trajectory: Trajectory = field(default_factory=Trajectory)
    usage: Usage = field(default_factory=Usage)
    steps: int = 0
    max_tools: int | None = None
    """How many tools the model takes in one request."""
    model_name: str = ""
    """As its provider knows it."""
    confinement: Confinement = field(default_factory=Confinement)
    began: datetime = field(default_factory=lambda: datetime.now(UTC))
    """By the world's clock."""
    cleanups: AsyncExitStack = field(default_factory=AsyncExitStack)
    """What an agent has started. It is closed when the work ends, however that is, and before grading."""

    async def ask_model(
        self, messages: Sequence[Message], tools: Sequence[ToolSchema], original: Original | None = None
    ) -> Reply:
        """Take a step with the model. Raises `LimitReached`, which a harness lets through."""
        if self.model is None:
            raise UsageError("This desk has no model.")
        self.check_limits()
        try:
            reply = await self.model.complete(messages, tools, original, on_backoff=self.on_backoff)
        except ModelError as error:
            self.usage += error.usage
            if isinstance(error, ContextFull):
                raise LimitReached("context") from error
            raise
        self.take_step(reply)
        if tools is not self.tools:
            self.trajectory.offered([tool.name for tool in tools])
        return reply

    def take_step(self, reply: Reply) -> Reply:
        """Record what the agent said, before its calls are carried out."""
        self.steps += 1
        self.usage += reply.usage
        self.trajectory.say(reply)
        return reply

    async def carry_out(self, call: ToolCall) -> Message:
        """A call's result as the model should see it, whether or not the tool refused."""
        if self.is_slow(call):
            return (await asyncio.to_thread(self.carry_out_blocking, call))[0]
        return self.carry_out_blocking(call)[0]

    def is_slow(self, call: ToolCall) -> bool:
        """Whether it must stay off an event loop."""
        return call.name in self._slow_tools

    @cached_property
    def _slow_tools(self) -> set[str]:
        return {tool.name for tool in self.tools if tool.slow}

    def carry_out_blocking(self, call: ToolCall) -> tuple[Message, Result | ToolError]:
        return self.answer(call, lambda: self.environment.call(call.name, call.arguments))

    def answer(self, call: ToolCall, perform: Callable[[], Result]) -> tuple[Message, Result | ToolError]:
        """Record what `perform` gives, or the `ToolError` that it raises, as the call's result."""
        result: Result | ToolError
        try:
            if call.broken is not None:
                raise ToolError("The arguments were not a valid JSON object. Make the call again.")
            result = perform()
            text, *pictures = result.parts
            message = Message("tool", (self._fitted(str(text)), *pictures), call_id=call.id)
        except ToolError as error:
            result = error
            message = Message(
                "tool", (f"Error: {error}"[:MAX_RESULT_CHARACTERS],), call_id=call.id, is_error=True
            )
        self.trajectory.observe(message)
        return message, result

    def _fitted(self, text: str) -> str:
        if len(text) <= MAX_RESULT_CHARACTERS:
            return text or "(no output)"
        where = "Ask for less at a time."
        with suppress(ToolError):
            where = self.environment.keep(
                f"step-{self.steps}-{zlib.crc32(text.encode(errors='replace')):08x}", text
            )
        head, tail = MAX_RESULT_CHARACTERS - 2000, 2000
        marker = f"[{len(text) - head - tail} characters cut at offset {head}. {where}]"
        return f"{text[:head]}\n{marker}\n{text[-tail:]}"

    def check_limits(self) -> None:
        limits, usage = self.limits, self.usage
        if self.steps >= limits.max_steps:
            raise LimitReached("steps")
        if limits.max_tokens is not None and usage.tokens_in + usage.tokens_out >= limits.max_tokens:
            raise LimitReached("tokens")
        if limits.max_cost is not None and (usage.cost_usd or 0) >= limits.max_cost:
            raise LimitReached("cost")


class Agent(Protocol):
    """One conversation. To start afresh, the harness is asked for a new agent at the same desk."""

    async def send(self, message: str) -> str:
        """Work on the user's message, and return the answer."""


class Harness(Protocol):
    """Turns a model into an agent. It never sees the task or its rubric.

    One that does not offer the model all the tools at once says how many it needs, as `fewest_tools`.
    """

    @property
    def name(self) -> str: ...
    @property
    def version(self) -> str: ...
    @property
    def configuration(self) -> Mapping[str, Any]: ...

    def start(self, desk: Desk) -> Agent: ...
