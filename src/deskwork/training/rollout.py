"""One episode whose model is elsewhere: the built-in agent loop, stepped with replies."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import orjson

from deskwork.config.errors import UsageError
from deskwork.config.jsontext import dumps
from deskwork.documents import WorkerFailure
from deskwork.grading.verdict import Verdict
from deskwork.harnesses.code import CodeHarness
from deskwork.harnesses.search import SearchHarness
from deskwork.harnesses.tools import ToolsHarness
from deskwork.models.messages import Json, Message, Reply, ToolSchema
from deskwork.sandbox import SandboxError
from deskwork.tasks.limits import LimitReached, Limits
from deskwork.tasks.opening import desk_for
from deskwork.tasks.protocols import Confinement, Task, ToolSpec, located
from deskwork.tasks.seeded import SeededTask
from deskwork.tasks.toolboxes import needed_tools
from deskwork.training import wire
from deskwork.training.rewards import REWARDS, RewardName, failed_when_idle

HARNESSES = {"tools": ToolsHarness().start, "code": CodeHarness().start, "search": SearchHarness().start}
MAX_QUICK_CALLS = 8
Shown = Literal["task", "needed", "all"]


@dataclass(frozen=True, kw_only=True)
class Step:
    """What `reset` and `step` give. docs/training.md describes the fields."""

    messages: list[Json]
    history: list[Json] = field(repr=False)
    tools: list[Json] = field(repr=False)
    starts_afresh: bool = False
    terminated: bool = False
    truncated: bool = False
    reason: str | None = None
    reward: float = 0.0
    valid: bool = True
    verdict: Verdict | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Terms:
    """What a snapshot must have been taken under, or its history would not fit."""

    harness: str
    tools: Shown
    system_prompt: str | None


@dataclass(frozen=True, repr=False)
class Snapshot:
    task: Task
    terms: Terms
    world: object
    toolbox: object
    messages: tuple[Message, ...]
    history: bytes
    steps: int


class Rollout:
    """Everything here may block. Only `stop` and `close` may be called while a step is running."""

    def __init__(
        self, task: Task, terms: Terms, confinement: Confinement, limits: Limits, reward: RewardName
    ) -> None:
        self._task = task = task.with_all_apps() if terms.tools == "all" else task
        self._terms, self._reward, self._confinement = terms, REWARDS[reward], confinement
        self._environment = environment = task.open(confinement)
        self._desk = desk_for(task, environment, terms.system_prompt)
        self._desk.tools, self._desk.limits = _shown(task, terms.tools), limits
        self._turn = threading.Lock()
        self._history: list[Json] = []
        self._last: Step | None = None
        self._closed = False

    def start(self) -> Step:
        return self._converse(located(self._task.instruction, self._environment))

    def resume(self, snapshot: Snapshot) -> Step:
        self._environment.restore(snapshot.world)
        self._desk.steps = snapshot.steps
        self._open_loop()
        self._loop.toolbox.restore(snapshot.toolbox)
        self._loop.messages = list(snapshot.messages)
        self._history = orjson.loads(snapshot.history)
        return self._seen(list(self._history), starts_afresh=True)

    def snapshot(self) -> Snapshot:
        with self._own_turn():
            world, toolbox = self._environment.snapshot(), self._loop.toolbox.snapshot()
            messages, history = tuple(self._loop.messages), dumps(self._history)
            return Snapshot(self._task, self._terms, world, toolbox, messages, history, self._desk.steps)

    def read(self, message: object, cut_off: bool) -> Reply:
        earlier = {call.id for each in self._loop.messages for call in each.calls}
        return wire.read_reply(message, cut_off, earlier)

    def is_quick(self, reply: Reply) -> bool:
        """Whether the step will neither wait for a tool nor be graded."""
        calls, desk = reply.message.calls, self._desk
        goes_on = desk.steps + 1 < desk.limits.max_steps
        return goes_on and 0 < len(calls) <= MAX_QUICK_CALLS and not any(map(desk.is_slow, calls))

    def step(self, reply: Reply) -> Step:
        with self._own_turn():
            try:
                acted = self._loop.step(reply)
            except Exception as error:
                # As in a run: only a failure of the machinery spares the agent its grade.
                fair = not isinstance(error, SandboxError | WorkerFailure)
                step = self._seen(self._add(reply.message)[1:], truncated=True)
                reason = f"crashed: {error!r}" if fair else f"set-up: {error}"
                return self._end(replace(step, reason=reason, valid=fair))
            if acted.answer is None:
                step = self._seen(self._add(reply.message, *acted.messages)[1:])
            else:
                self._add(reply.message)
                if (follow_up := self._environment.reply(acted.answer)) is None:
                    return self._end(self._seen([], terminated=True), acted.answer)
                step = self._converse(follow_up.text) if follow_up.afresh else self._hear(follow_up.text)
            try:
                self._desk.check_limits()
            except LimitReached as limit:
                return self._end(replace(step, truncated=True, reason=limit.reason))
            return step

    def stop(self) -> Step:
        self._environment.halt()
        with self._turn:
            return self._last or self._end(self._seen([], truncated=True, reason="stopped"))

    def close(self) -> None:
        self._environment.halt()
        with self._turn:
            self._release()

    @contextmanager
    def _own_turn(self) -> Iterator[None]:
        if not self._turn.acquire(blocking=False):
            raise UsageError("The last step is still running. Give each rollout an `Env` of its own.")
        try:
            if self._closed:
                raise UsageError("The episode is over. Call `reset` for another.")
            yield
        finally:
            self._turn.release()

    def _open_loop(self) -> None:
        self._loop = HARNESSES[self._terms.harness](self._desk)
        self._loop.context = None
        self._offered: Sequence[ToolSchema] | None = None

    def _converse(self, text: str) -> Step:
        self._open_loop()
        self._desk.trajectory.hear("system", self._desk.system_prompt)
        self._desk.trajectory.hear("user", text)
        self._loop.hear(text)
        self._history = []
        return self._seen(self._add(*self._loop.messages), starts_afresh=True)

    def _hear(self, text: str) -> Step:
        self._desk.trajectory.hear("user", text)
        self._loop.hear(text)
        return self._seen(self._add(self._loop.messages[-1]))

    def _add(self, *messages: Message) -> list[Json]:
        written = wire.write_messages(messages)
        self._history += written
        return written

    def _seen(self, messages: list[Json], **fields: Any) -> Step:
        if (offered := self._loop.toolbox.tools) is not self._offered:
            self._offered, self._tools = offered, wire.write_tools(offered)
        return Step(messages=messages, history=list(self._history), tools=self._tools, **fields)

    def _end(self, step: Step, answer: str = "") -> Step:
        stage = "set-up"
        try:
            if step.valid:
                self._environment.halt()
                outcome = self._environment.collect(answer)
                stage = "grader"
                verdict = self._task.grade(outcome)
                reward = self._reward(verdict, lambda: failed_when_idle(self._task, self._confinement))
                step = replace(step, verdict=verdict, reward=reward)
        except Exception as error:
            step = replace(step, valid=False, reason=f"{stage}: {error!r}")
        finally:
            self._release()
        self._last = step
        return step

    def _release(self) -> None:
        if not self._closed:
            self._closed = True
            self._environment.close()


def _shown(task: Task, which: Shown) -> Sequence[ToolSpec]:
    if which == "needed" and isinstance(task, SeededTask):
        return needed_tools(task.source)
    return task.tools
