"""Running a matrix's pending episodes into a folder."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path

from deskwork.config.errors import DeskworkError
from deskwork.models.client import Model
from deskwork.models.probe import probe, probe_vision
from deskwork.runs.attempt import graded, unattempted
from deskwork.runs.folder import RunFolder, existing_manifest, spent_in
from deskwork.runs.judged import Judge, lacks_marks
from deskwork.runs.matrix import Matrix
from deskwork.runs.provenance import refuse_changes
from deskwork.runs.results import Job, Result, latest_results, only_lacks_a_grade
from deskwork.runs.saved import load_episode, save_episode
from deskwork.runs.spending import Purse, unless_cut_off
from deskwork.runs.station import Station, provide_threads
from deskwork.runs.workers.crew import Crew
from deskwork.runs.workers.messages import Lost
from deskwork.runs.workers.staffing import crew_for

WORRYING_SHARE = 0.3
_ADVICE = {
    "time": "ran out of time. If the server is slow, raise --timeout or lower --concurrency",
    "context": "overflowed the model's context. Check the context size that the server was started with",
}


@dataclass
class Progress:
    """Of the whole matrix, with what earlier runs did."""

    total: int
    done: int = 0
    kept: int = 0
    """Of those done, the ones that the folder already held."""
    passed: int = 0
    crashes: int = 0
    errors: int = 0
    cost_usd: float = 0.0
    warnings: list[str] = field(default_factory=list)

    def count(self, result: Result) -> None:
        self.done += 1
        self.passed += result.passed
        self.crashes += result.status == "crashed"
        self.errors += result.status == "error"


Watcher = Callable[[Progress], None]


async def run_matrix(matrix: Matrix, out: Path, watch: Watcher = lambda progress: None) -> Progress:
    provide_threads(matrix.options.concurrency)
    with RunFolder(out) as folder:
        async with AsyncExitStack() as connections:
            runner = _Runner(matrix, folder, watch)
            await runner.connect(connections)
            return await runner.run()


def still_to_do(matrix: Matrix, out: Path) -> tuple[dict[Job, Result], list[Job]]:
    """The results in a folder, and the jobs that it lacks. Refuses a matrix that does not belong there."""
    if manifest := existing_manifest(out):
        manifest.joined_with(matrix.manifest(), out)
    done = latest_results(out)
    refuse_changes(done.values(), matrix.tasks, out)
    return done, [job for job in matrix.jobs() if job not in done or done[job].status == "error"]


class _Runner:
    def __init__(self, matrix: Matrix, folder: RunFolder, watch: Watcher) -> None:
        self._matrix = matrix
        self._folder = folder
        self._watch = watch
        self._results, self._pending = still_to_do(matrix, folder.path)
        self._purse = Purse(folder, matrix.options.budget, spent_in(folder.path))
        self._models: dict[str, Model] = {}
        self._judge: Judge | None = None
        self._crew: Crew | None = None
        self._station = Station(matrix, self._models, self._purse, folder.path.resolve())
        jobs, pending = list(matrix.jobs()), set(self._pending)
        self._unmarked = {job for job in jobs if job not in pending and self._lacks_marks(self._results[job])}
        self._pending = [job for job in jobs if job in pending or job in self._unmarked]
        self._progress = Progress(len(jobs), cost_usd=self._purse.spent)
        for job in jobs:
            if job not in pending and job not in self._unmarked:
                self._progress.count(self._results[job])
        self._progress.kept = self._progress.done

    async def connect(self, connections: AsyncExitStack) -> None:
        """Nothing is written until every model that has work has answered its probe."""
        options = self._matrix.options
        to_attempt = [
            job
            for job in self._pending
            if not (self._needs_grade(job) or job in self._unmarked or self._purse.is_empty)
        ]
        needed = {job.model for job in to_attempt}
        for name, spec in self._matrix.models.items():
            if name in needed:
                model = Model(spec, stall_timeout=options.stall_timeout)
                self._models[name] = await connections.enter_async_context(model)
        probes = {name: await probe(model) for name, model in self._models.items() if options.probe}
        paid = list(probes.items())
        if spec_of_judge := self._matrix.judge:
            model = await connections.enter_async_context(
                Model(spec_of_judge, stall_timeout=options.stall_timeout)
            )
            self._judge = Judge(model, self._purse)
            has_work = any(self._matrix.tasks[job.task].judging for job in self._pending)
            if options.probe and has_work and not self._purse.is_empty:
                paid.append((spec_of_judge.name, await probe_vision(model)))
        self._crew = await crew_for(self._matrix, len(to_attempt), self._models, self._purse, connections)
        self._folder.add_to_manifest(self._matrix.manifest())
        for name, probed in paid:
            self._purse.pay(name, probed.usage)

    async def run(self) -> Progress:
        self._watch(self._progress)
        queue = iter(self._pending)
        try:
            async with asyncio.TaskGroup() as group:
                keeping = self._crew.start(group) if self._crew else []
                lanes = (self._work_through(queue) for _ in range(self._matrix.options.concurrency))
                await asyncio.wait(list(map(group.create_task, lanes)))
                for keeper in keeping:
                    keeper.cancel()
        except* DeskworkError as failures:
            raise failures.exceptions[0] from None
        self._progress.cost_usd = self._purse.spent
        self._progress.warnings = list(self._warnings())
        return self._progress

    async def _work_through(self, queue: Iterator[Job]) -> None:
        while True:
            async with self._purse.room():
                if (job := next(queue, None)) is None:
                    return
                if result := await self._result_of(job):
                    self._record(result)

    async def _result_of(self, job: Job) -> Result | None:
        """None when it stays pending."""
        if self._needs_grade(job) or job in self._unmarked:
            result, task = self._results[job], self._matrix.tasks[job.task]
            if job not in self._unmarked:
                ending, outcome = await asyncio.to_thread(load_episode, self._folder.path, result.path)
                result = await asyncio.to_thread(graded, result, task, ending, outcome)
            return await self._marked(result)
        try:
            with unless_cut_off():
                return await self._attempt(job) if await self._purse.admits(job.model) else None
        except Lost as lost:
            return await self._marked(unattempted(job, self._matrix, f"set-up: {lost}"))
        return None

    def _record(self, result: Result) -> None:
        self._folder.add_result(result)
        self._results[result.job] = result
        if result.cost_usd is not None and result.status != "error":
            self._purse.note_cost(result.cost_usd + (result.judge_cost_usd or 0))
        self._progress.count(result)
        self._progress.cost_usd = self._purse.spent
        self._watch(self._progress)

    async def _attempt(self, job: Job) -> Result:
        done = await (self._crew or self._station).attempt(job)
        with self._folder.writing():
            await asyncio.to_thread(save_episode, self._folder.path / done.result.path, done.files)
        if self._judge and done.result.criteria:  # A run that is killed while judging keeps the episode.
            self._folder.add_result(done.result)
        return await self._marked(done.result)

    async def _marked(self, result: Result) -> Result:
        task = self._matrix.tasks[result.task]
        return await self._judge.marked(result, task, self._folder.path) if self._judge else result

    def _lacks_marks(self, result: Result) -> bool:
        judge = self._matrix.judge
        return judge is not None and lacks_marks(result, self._matrix.tasks[result.task], judge.name)

    def _needs_grade(self, job: Job) -> bool:
        return job in self._results and only_lacks_a_grade(self._results[job])

    def _warnings(self) -> Iterator[str]:
        left = self._progress.total - self._progress.done
        if left and self._purse.is_empty:
            yield f"The budget is spent, with {left} episodes pending. Raise --budget to go on."
        for said in self._purse.unavailable.values():
            yield f"{said} Its other episodes stay pending."
        yield from _limit_warnings(self._results)


def _limit_warnings(results: Mapping[Job, Result]) -> Iterator[str]:
    """A server that is set up wrongly must not pass for a bad model."""
    episodes = Counter(job.model for job in results)
    stopped = Counter((r.model, r.reason) for r in results.values() if r.model and r.status == "limit")
    for (model, reason), count in stopped.items():
        if reason in _ADVICE and count >= WORRYING_SHARE * episodes[model]:
            yield f"{count} of {episodes[model]} episodes of {model} {_ADVICE[reason]}."
