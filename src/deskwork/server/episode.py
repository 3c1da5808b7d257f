"""One live episode, whose calls come over the network and take turns."""

import asyncio
import math
import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import anyio
from starlette.exceptions import HTTPException

from deskwork.config.errors import DeskworkError, ToolError
from deskwork.config.jsontext import deeper_than, dumps
from deskwork.grading.outcome import Outcome
from deskwork.grading.verdict import Verdict
from deskwork.models.messages import Message, Reply, ToolCall, Usage
from deskwork.tasks.desk import Desk
from deskwork.tasks.opening import desk_for
from deskwork.tasks.protocols import Confinement, Task, UserMessage, located
from deskwork.tasks.workplace import MAX_CALLS
from deskwork.world import Result
from deskwork.world.workspace import Workspace

MAX_NESTING = 32
MAX_TRAFFIC_BYTES = 200 * 2**20
"""Of arguments, results and uploads, which the episode holds until it is freed."""

T = TypeVar("T")


@dataclass(frozen=True)
class Finished:
    task: Task
    desk: Desk
    outcome: Outcome
    seconds: float
    failure: str | None
    """Why the agent had no fair chance, if so."""


Recorder = Callable[[Finished], None]


class LiveEpisode:
    """Making one blocks. Its methods are for the event loop."""

    def __init__(self, task: Task, confinement: Confinement, record: Recorder | None) -> None:
        self.id = secrets.token_hex(8)
        self.key = secrets.token_hex(16)
        """The secret in the agent's URL."""
        self.task = task
        environment = task.open(confinement)
        self.desk = desk_for(task, environment)
        self.files = Workspace(self.desk.environment.workspace)
        self._record = record
        self._slow = {tool.name for tool in task.tools if tool.slow}
        self._lock = asyncio.Lock()
        self._started = self._last_used = time.monotonic()
        self._traffic = 0
        self._over = self._closed = False
        self._last_answer = ""
        self._failure: str | None = None
        self._finished: Finished | None = None
        self._hear(UserMessage(located(task.instruction, environment), afresh=True))

    @property
    def idle_seconds(self) -> float:
        return 0 if self._lock.locked() else time.monotonic() - self._last_used

    def touch(self) -> None:
        self._last_used = time.monotonic()

    async def call(
        self, name: str, arguments: dict[str, Any], broken: str | None = None
    ) -> tuple[Message, Result | ToolError]:
        if deeper_than(MAX_NESTING, arguments):
            raise HTTPException(400, f"The arguments nest more than {MAX_NESTING} levels deep.")
        async with self._turn():
            self._spend(len(dumps(arguments)))
            call = ToolCall(f"call_{self.desk.steps + 1}", name[:100], arguments, broken)
            self.desk.take_step(Reply(Message("assistant", calls=(call,)), Usage()))
            try:
                if name in self._slow:
                    message, result = await off_loop(self.desk.carry_out_blocking, call)
                else:
                    message, result = self.desk.carry_out_blocking(call)
            except DeskworkError as error:
                self._failure = f"set-up: {error}"
                raise HTTPException(500, "The server failed, through no fault of this call.") from error
            self._traffic += size_of(message)
            return message, result

    async def upload(self, path: str, data: bytes) -> str:
        async with self._turn():
            self._spend(len(data))
            return await off_loop(self.files.write, path, data)

    async def reply(self, answer: str) -> UserMessage | None:
        async with self._turn():
            self._say(answer)
            follow_up = self.desk.environment.reply(answer)
            self._last_answer = "" if follow_up else answer
            if follow_up:
                self._hear(follow_up)
            return follow_up

    async def grade(self, answer: str | None) -> Verdict:
        """This ends the episode, so asking again gives the same verdict and records nothing more."""
        await self._halt()
        async with self._lock:
            if self._closed:
                raise HTTPException(404, "The episode was deleted.")
            return await off_loop(self._grade, self._last_answer if answer is None else answer)

    async def close(self) -> None:
        await self._halt()
        async with self._lock:
            self._closed = True
            await off_loop(self.desk.environment.close)

    def _grade(self, answer: str) -> Verdict:
        if self._finished is None:
            try:
                outcome = self.desk.environment.collect(answer)
            except DeskworkError as error:
                outcome, self._failure = Outcome(), f"set-up: {error}"
            last = self.desk.trajectory.steps[-1]
            if (last["source"], last["message"]) != ("agent", answer) or "tool_calls" in last:
                self._say(answer)
            seconds = time.monotonic() - self._started
            self._finished = Finished(self.task, self.desk, outcome, seconds, self._failure)
        if self._record:
            self._record(self._finished)
            self._record = None
        if self._failure:
            raise HTTPException(500, f"The agent had no fair chance, so there is no verdict. {self._failure}")
        return self.task.grade(self._finished.outcome)

    async def _halt(self) -> None:
        """Out of turn, since the call that has the turn may be the one to stop."""
        self._over = True
        await off_loop(self.desk.environment.halt)

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        async with self._lock:
            if self._over:
                raise HTTPException(409, "The episode is over.")
            try:
                yield
            finally:
                self.touch()

    def _spend(self, size: int) -> None:
        if self.desk.steps >= MAX_CALLS or self._traffic + size > MAX_TRAFFIC_BYTES:
            raise HTTPException(
                429,
                f"An episode takes at most {MAX_CALLS:,} calls and {MAX_TRAFFIC_BYTES // 2**20} MB.",
            )
        self._traffic += size

    def _hear(self, message: UserMessage) -> None:
        self.message = message
        if message.afresh:
            self.desk.trajectory.hear("system", self.desk.system_prompt)
        self.desk.trajectory.hear("user", message.text)

    def _say(self, answer: str) -> None:
        self.desk.take_step(Reply(Message("assistant", (answer,)), Usage()))


def size_of(message: Message) -> int:
    return sum(len(part if isinstance(part, str) else part.data) for part in message.content)


async def off_loop(function: Callable[..., T], *arguments: object) -> T:
    """No pool to fill up, so slow calls cannot starve the request that would stop them.

    A cancelled request still waits for its thread, and so keeps its episode's turn until then.
    """
    return await anyio.to_thread.run_sync(function, *arguments, limiter=anyio.CapacityLimiter(math.inf))
