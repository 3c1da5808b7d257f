"""A worker: it attempts the jobs that it is sent, and asks the run about money."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack
from dataclasses import replace
from itertools import count
from pathlib import Path

from deskwork.config.errors import DeskworkError, UsageError
from deskwork.config.release import sources_digest
from deskwork.config.settings import load_settings
from deskwork.harnesses import find_harness
from deskwork.models.client import Model
from deskwork.models.messages import Usage
from deskwork.runs.attempt import CutOff
from deskwork.runs.matrix import Matrix
from deskwork.runs.results import Job
from deskwork.runs.station import Station, provide_threads
from deskwork.runs.workers.messages import (
    Answer,
    Briefing,
    Finished,
    Payment,
    Question,
    Ready,
    ToRun,
    ToWorker,
)
from deskwork.sandbox import choose_backend
from deskwork.tasks.finder import Finder
from deskwork.tasks.protocols import Task

Send = Callable[[ToRun], None]


async def work(inbox: AsyncIterator[ToWorker], send: Send) -> None:
    """Until the inbox ends. Episodes that are still going are then stopped, with their sandboxes."""
    briefing = await anext(inbox, None)
    if not isinstance(briefing, Briefing):
        return
    provide_threads(briefing.episodes)
    ledger = _DistantLedger(send, has_budget=briefing.options.budget is not None)
    async with AsyncExitStack() as connections:
        try:
            station = Station(_matrix(briefing), await _connect(briefing, connections), ledger, briefing.out)
        except DeskworkError as problem:
            send(Ready(problem))
            return
        send(Ready())
        going: set[asyncio.Task[None]] = set()
        async with asyncio.TaskGroup() as group:
            async for message in inbox:
                if isinstance(message, Answer):
                    ledger.hear(message)
                elif isinstance(message, Job):
                    going.add(episode := group.create_task(_attempt(station, message, send)))
                    episode.add_done_callback(going.discard)
            for episode in going:
                episode.cancel()


async def _attempt(station: Station, job: Job, send: Send) -> None:
    try:
        send(Finished(job, await station.attempt(job)))
    except CutOff:
        send(Finished(job, None))
    except DeskworkError as problem:
        send(Finished(job, None, problem))


def _matrix(briefing: Briefing) -> Matrix:
    if briefing.release != sources_digest():
        raise UsageError("It has another Deskwork than the run. Install the same one everywhere.")
    choose_backend(briefing.options.sandbox)
    settings = replace(load_settings(Path.cwd()), harnesses=briefing.recipes)
    harnesses = {name: find_harness(name, settings) for name in briefing.harnesses}
    matrix = Matrix(_TasksById(briefing), briefing.models, harnesses, briefing.options)
    for name, here in matrix.manifest().harnesses.items():
        if here != briefing.harnesses[name]:
            raise UsageError(f"Its {name} harness has another version or configuration than the run's.")
    return matrix


async def _connect(briefing: Briefing, connections: AsyncExitStack) -> dict[str, Model]:
    models = {}
    for name, spec in briefing.models.items():
        models[name] = Model(spec, stall_timeout=briefing.options.stall_timeout)
        models[name].vision = briefing.vision[name]
        await connections.enter_async_context(models[name])
    return models


class _TasksById(dict[str, Task]):
    def __init__(self, briefing: Briefing) -> None:
        self._finder = Finder(briefing.origins)
        self._all_apps = briefing.options.all_apps

    def __missing__(self, task_id: str) -> Task:
        task = self._finder.find(task_id)
        return task.with_all_apps() if self._all_apps else task


class _DistantLedger:
    def __init__(self, send: Send, *, has_budget: bool) -> None:
        self._send = send
        self._has_budget = has_budget
        self._numbers = count()
        self._waiting: dict[int, asyncio.Future[bool]] = {}

    async def admits(self, model: str) -> bool:
        # With no budget it is not worth a round trip: a model that has refused for good will refuse again.
        return not self._has_budget or await self._ask(model)

    async def bar(self, model: str, refusal: str) -> bool:
        return await self._ask(model, refusal)

    def pay(self, what: Job, usage: Usage, judge: str | None = None) -> None:
        self._send(Payment(what, usage))

    def hear(self, answer: Answer) -> None:
        if not (waiting := self._waiting.pop(answer.number)).cancelled():
            waiting.set_result(answer.yes)

    async def _ask(self, model: str, refusal: str | None = None) -> bool:
        number = next(self._numbers)
        self._waiting[number] = answer = asyncio.Future[bool]()
        self._send(Question(number, model, refusal))
        return await answer
