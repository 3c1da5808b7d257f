"""The step interface, as trainers see it."""

import math
from collections.abc import Callable, Collection
from concurrent.futures import Future
from typing import Self, TypeVar, get_args

import anyio

from deskwork.config.errors import UsageError
from deskwork.sandbox import choose_backend
from deskwork.tasks.catalogue import one_task
from deskwork.tasks.limits import Limits, checked_rate
from deskwork.tasks.protocols import Confinement, Task
from deskwork.training.rewards import REWARDS, RewardName
from deskwork.training.rollout import HARNESSES, Rollout, Shown, Snapshot, Step, Terms

T = TypeVar("T")


class Env:
    """One episode at a time, on OpenAI-style chat messages. It is light: make one for each rollout."""

    def __init__(
        self,
        harness: str = "tools",
        *,
        reward: RewardName = "partial",
        tools: Shown = "task",
        max_steps: int = Limits.max_steps,
        system_prompt: str | None = None,
        sandbox: str = "auto",
        allow_network: bool = False,
        faults: float = 0,
    ) -> None:
        _require("harness", harness, HARNESSES)
        _require("reward", reward, REWARDS)
        _require("tools", tools, get_args(Shown))
        if not isinstance(max_steps, int) or max_steps < 1:
            raise UsageError(f"max_steps must be a whole number above 0, and not {max_steps!r}.")
        if not isinstance(system_prompt, str | None):
            raise UsageError(f"system_prompt must be text, and not {system_prompt!r}.")
        choose_backend(sandbox)  # Refused now, and not as a low reward for every rollout that runs code.
        self._terms, self._reward = Terms(harness, tools, system_prompt), reward
        self._confinement = Confinement(sandbox, allow_network=allow_network, faults=checked_rate(faults))
        self._limits = Limits(max_steps)
        self._current: Rollout | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    def reset(self, task: Task | str | Snapshot) -> Step:
        """Drop any episode, and begin a task or go on from a snapshot."""
        found = self._task_of(task)
        self.close()
        self._current, first = self._opened(found, task)
        return first

    def step(self, message: object, *, cut_off: bool = False) -> Step:
        """Act on the assistant's message. `cut_off` says that a length limit ended it, so it is no answer."""
        rollout = self._rollout
        return rollout.step(rollout.read(message, cut_off))

    def stop(self) -> Step:
        """End the episode now, and grade it as it stands. If it is over, this gives its last step again."""
        return self._rollout.stop()

    def snapshot(self) -> Snapshot:
        """The conversation, apps, clock and files, for `reset` of any Env in this process. It is opaque."""
        return self._rollout.snapshot()

    def close(self) -> None:
        """Drop the episode, ungraded. One that has ended holds no file or process any more."""
        rollout, self._current = self._current, None
        if rollout:
            rollout.close()

    async def areset(self, task: Task | str | Snapshot) -> Step:
        """Its thread goes on if this is cancelled, so only this side may change the Env."""
        found = self._task_of(task)
        await self.aclose()
        opening = Future[tuple[Rollout, Step]]()
        try:
            await _off_loop(lambda: opening.set_result(self._opened(found, task)))
        except BaseException:
            opening.add_done_callback(lambda late: late.result()[0].close())
            raise
        self._current, first = opening.result()
        return first

    async def astep(self, message: object, *, cut_off: bool = False) -> Step:
        rollout = self._rollout
        reply = rollout.read(message, cut_off)
        return rollout.step(reply) if rollout.is_quick(reply) else await _off_loop(rollout.step, reply)

    async def astop(self) -> Step:
        return await _off_loop(self._rollout.stop)

    async def aclose(self) -> None:
        rollout, self._current = self._current, None
        if rollout:
            with anyio.CancelScope(shield=True):
                await _off_loop(rollout.close)

    def _opened(self, task: Task, given: Task | str | Snapshot) -> tuple[Rollout, Step]:
        rollout = Rollout(task, self._terms, self._confinement, self._limits, self._reward)
        try:
            return rollout, rollout.resume(given) if isinstance(given, Snapshot) else rollout.start()
        except BaseException:
            rollout.close()
            raise

    def _task_of(self, given: Task | str | Snapshot) -> Task:
        if isinstance(given, Snapshot):
            if given.terms != self._terms or given.steps >= self._limits.max_steps:
                raise UsageError(
                    "A snapshot needs an Env with the same harness, tools and system_prompt, and steps left."
                )
            return given.task
        found = one_task(given) if isinstance(given, str) else given
        if not hasattr(found, "open"):
            raise UsageError(f"`reset` takes a task, its id or a snapshot, not {type(given).__name__}.")
        return found

    @property
    def _rollout(self) -> Rollout:
        if self._current is None:
            raise UsageError("There is no episode. Call `reset` first.")
        return self._current


def _require(option: str, value: str, known: Collection[str]) -> None:
    if value not in list(known):
        raise UsageError(f"An Env's {option} is one of {', '.join(known)}, and not {value!r}.")


async def _off_loop(function: Callable[..., T], *arguments: object) -> T:
    """No pool to fill up, so rollouts whose code is slow cannot hold back the others."""
    unlimited = anyio.CapacityLimiter(math.inf)
    return await anyio.to_thread.run_sync(function, *arguments, limiter=unlimited, abandon_on_cancel=True)
