"""The run's side of its workers: handing out jobs, keeping the accounts, and replacing the dead."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from deskwork.config.errors import UsageError
from deskwork.runs.attempt import CutOff
from deskwork.runs.results import Job
from deskwork.runs.spending import Purse
from deskwork.runs.station import Done
from deskwork.runs.workers.messages import Answer, Briefing, Finished, Line, Lost, Payment, Question, Ready

MAX_DEATHS = 3
"""Of a job's workers, or of one worker in a row before it is ready."""
MAX_SECONDS_WITHOUT_A_WORKER = 600

Hire = Callable[[], Awaitable[Line]]


@dataclass
class _Worker:
    line: Line
    is_alive: bool = False
    going: dict[Job, asyncio.Future[Finished | None]] = field(default_factory=dict)


class Crew:
    def __init__(self, size: int, hire: Hire, briefing: Briefing, purse: Purse) -> None:
        self._size = size
        self._hire = hire
        self._briefing = briefing
        self._purse = purse
        self._workers: list[_Worker] = []
        self._changed = asyncio.Event()

    async def attempt(self, job: Job) -> Done:
        """A job whose worker dies starts again on another. Raises `Lost` if that keeps happening."""
        for _ in range(MAX_DEATHS):
            worker = await self._least_busy()
            worker.going[job] = waiting = asyncio.Future[Finished | None]()
            worker.line.send(job)
            if finished := await waiting:
                if finished.done is None:
                    raise finished.problem or CutOff
                return finished.done
        raise Lost(f"its worker died {MAX_DEATHS} times")

    def start(self, group: asyncio.TaskGroup) -> list[asyncio.Task[None]]:
        """The workers are kept until these tasks are cancelled."""
        return [group.create_task(self._keep_one_worker()) for _ in range(self._size)]

    async def _keep_one_worker(self) -> None:
        false_starts = 0
        while false_starts < MAX_DEATHS:
            worker = _Worker(await self._hire())
            self._workers.append(worker)
            try:
                worker.line.send(self._briefing)
                await self._listen(worker)
            except Lost as lost:
                false_starts, why = 0 if worker.is_alive else false_starts + 1, str(lost)
                for waiting in worker.going.values():
                    _settle(waiting, None)
            finally:
                self._workers.remove(worker)
                self._changed.set()
                await worker.line.close()
        raise UsageError(f"A worker died {MAX_DEATHS} times while starting: {why}")

    async def _listen(self, worker: _Worker) -> None:
        while True:
            for message in await worker.line.receive():
                match message:
                    case Payment(job, usage):
                        self._purse.pay(job, usage)
                    case Question(number, model, None):
                        worker.line.send(Answer(number, await self._purse.admits(model)))
                    case Question(number, model, str(refusal)):
                        worker.line.send(Answer(number, await self._purse.bar(model, refusal)))
                    case Finished(job):
                        _settle(worker.going.pop(job), message)
                        self._changed.set()
                    case Ready(None):
                        worker.is_alive = True
                        self._changed.set()
                    case Ready(problem):
                        raise UsageError(f"A worker cannot start. {problem}")

    async def _least_busy(self) -> _Worker:
        while True:
            alive = [worker for worker in self._workers if worker.is_alive]
            worker = min(alive, key=lambda worker: len(worker.going), default=None)
            if worker and len(worker.going) < self._briefing.episodes:
                return worker
            self._changed.clear()
            try:
                async with asyncio.timeout(None if alive else MAX_SECONDS_WITHOUT_A_WORKER):
                    await self._changed.wait()
            except TimeoutError:
                raise UsageError(
                    f"No worker has started for {MAX_SECONDS_WITHOUT_A_WORKER} s. "
                    "Check that the cluster has a free core, and run the same command again."
                ) from None


def _settle(waiting: asyncio.Future[Finished | None], finished: Finished | None) -> None:
    if not waiting.cancelled():
        waiting.set_result(finished)
