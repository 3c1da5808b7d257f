"""The run's purse. Every request is written down at once, so that no resume forgets what was spent."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field, fields
from typing import Protocol

from deskwork.config.errors import UsageError
from deskwork.models.client import Model
from deskwork.models.errors import ModelError, ModelUnavailable
from deskwork.models.messages import Message, Original, Reply, ToolSchema, Usage
from deskwork.runs.attempt import CutOff
from deskwork.runs.folder import SPENDING, RunFolder
from deskwork.runs.results import Job

_COUNTED = [each.name for each in fields(Usage)]


class _Unrecorded(BaseException):
    """A payment could not be written down. A full disk is no harness's crash, so no harness may catch it."""


@contextmanager
def unless_cut_off() -> Iterator[None]:
    """Around the use of a `PaidModel`. What is cut off is left undone, and a full disk stops the run."""
    try:
        yield
    except CutOff:
        pass
    except _Unrecorded as failure:
        raise UsageError(str(failure)) from None


class Ledger(Protocol):
    """The purse, as an episode sees it from any process."""

    async def admits(self, model: str) -> bool: ...

    async def bar(self, model: str, refusal: str) -> bool:
        """Stops a model that has refused for good. False if it was stopped already."""

    def pay(self, what: Job, usage: Usage, judge: str | None = None) -> None: ...


@dataclass
class Purse:
    folder: RunFolder
    budget: float | None
    spent: float
    unavailable: dict[str, str] = field(default_factory=dict)
    """The models that refused for good, each with what it said."""
    _running: int = 0
    _dearest: float | None = None
    _changed: asyncio.Condition = field(default_factory=asyncio.Condition)

    @asynccontextmanager
    async def room(self) -> AsyncIterator[None]:
        """Wait until the budget can likely see one more episode through, or none is running.

        An episode that is cut off is paid for in vain, so many must not share the last of the money.
        """
        async with self._changed:
            await self._changed.wait_for(self._has_room)
            self._running += 1
        try:
            yield
        finally:
            self._running -= 1
            async with self._changed:
                self._changed.notify_all()

    def note_cost(self, episode_cost: float) -> None:
        self._dearest = max(self._dearest or 0, episode_cost)

    def _has_room(self) -> bool:
        if self.budget is None or not self._running:
            return True
        return self._dearest is not None and self.spent + (self._running + 1) * self._dearest <= self.budget

    @property
    def is_empty(self) -> bool:
        return self.budget is not None and self.spent >= self.budget

    async def admits(self, model: str | None) -> bool:
        return not self.is_empty and model not in self.unavailable

    async def bar(self, model: str, refusal: str) -> bool:
        is_first = model not in self.unavailable
        self.unavailable.setdefault(model, refusal)
        return is_first

    def pay(self, what: Job | str, usage: Usage, judge: str | None = None) -> None:
        if usage.tokens_in or usage.tokens_out:
            self.spent += usage.cost_usd or 0
            subject = what._asdict() if isinstance(what, Job) else {"model": what, "probe": True}
            counted = {name: getattr(usage, name) for name in _COUNTED}
            self.folder.append(SPENDING, subject | ({"judge": judge} if judge else {}) | counted)


@dataclass(frozen=True)
class PaidModel:
    """A model as one episode uses it."""

    model: Model
    job: Job
    ledger: Ledger
    judges: bool = False

    async def complete(
        self,
        messages: Sequence[Message],
        tools: Sequence[ToolSchema],
        original: Original | None = None,
        *,
        on_backoff: Callable[[float], None],
    ) -> Reply:
        name = self.model.spec.name
        if not await self.ledger.admits(name):
            raise CutOff
        try:
            reply = await self.model.complete(messages, tools, original, on_backoff=on_backoff)
        except ModelError as error:
            self._pay(error.usage)
            if isinstance(error, ModelUnavailable) and not await self.ledger.bar(name, str(error)):
                raise CutOff from None
            raise
        self._pay(reply.usage)
        return reply

    def _pay(self, usage: Usage) -> None:
        try:
            self.ledger.pay(self.job, usage, self.model.spec.name if self.judges else None)
        except UsageError as error:
            raise _Unrecorded(str(error)) from None
