"""Running a matrix's pending episodes into a folder."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path

from deskwork.config.errors import UsageError
from deskwork.grading.outcome import Outcome
from deskwork.models.client import Model
from deskwork.models.probe import probe, probe_vision
from deskwork.runs.attempt import CutOff, attempt, graded
from deskwork.runs.folder import RunFolder, existing_manifest, spent_in
from deskwork.runs.judged import Judge, lacks_marks
from deskwork.runs.matrix import Matrix
from deskwork.runs.results import Job, Result, latest_results
from deskwork.runs.saved import load_episode, save_episode
from deskwork.runs.spending import PaidModel, Purse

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
    passed: int = 0
    errors: int = 0
    cost_usd: float = 0.0
    warnings: list[str] = field(default_factory=list)

    def count(self, result: Result) -> None:
        self.done += 1
        self.passed += result.passed
        self.errors += result.status == "error"


Watcher = Callable[[Progress], None]


async def run_matrix(matrix: Matrix, out: Path, watch: Watcher = lambda progress: None) -> Progress:
    # An episode can hold one thread in its sandbox while another stops it.
    threads = ThreadPoolExecutor(2 * matrix.options.concurrency + 4)
    asyncio.get_running_loop().set_default_executor(threads)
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
    return done, matrix.pending(done, out)


class _Runner:
    def __init__(self, matrix: Matrix, folder: RunFolder, watch: Watcher) -> None:
        self._matrix = matrix
        self._folder = folder
        self._watch = watch
        self._results, self._pending = still_to_do(matrix, folder.path)
        self._purse = Purse(folder, matrix.options.budget, spent_in(folder.path))
        self._models: dict[str, Model] = {}
        self._judge: Judge | None = None
        jobs, pending = list(matrix.jobs()), set(self._pending)
        self._unmarked = {job for job in jobs if job not in pending and self._lacks_marks(self._results[job])}
        self._pending = [job for job in jobs if job in pending or job in self._unmarked]
        self._progress = Progress(len(jobs), cost_usd=self._purse.spent)
        for job in jobs:
            if job not in pending and job not in self._unmarked:
                self._progress.count(self._results[job])

    async def connect(self, connections: AsyncExitStack) -> None:
        """Nothing is written until every model that has work has answered its probe."""
        options, path = self._matrix.options, self._folder.path
        to_attempt = (
            job for job in self._pending if not self._needs_grade(job) and job not in self._unmarked
        )
        needed = {job.model for job in to_attempt if self._purse.allows(job)}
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
        old, new = existing_manifest(path), self._matrix.manifest()
        self._folder.write_manifest(old.joined_with(new, path) if old else new)
        for name, probed in paid:
            self._purse.pay(name, probed.usage)

    async def run(self) -> Progress:
        self._watch(self._progress)
        queue = iter(self._pending)
        try:
            async with asyncio.TaskGroup() as group:
                for _ in range(self._matrix.options.concurrency):
                    group.create_task(self._work_through(queue))
        except* UsageError as failures:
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
            ending, outcome = await asyncio.to_thread(load_episode, self._folder.path, result.path)
            if job not in self._unmarked:
                result = await asyncio.to_thread(graded, result, task, ending, outcome)
            return await self._marked(result, outcome)
        try:
            return await self._attempt(job) if self._purse.allows(job) else None
        except CutOff as cut:
            if cut.args:
                raise cut.args[0] from None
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
        model = PaidModel(self._models[job.model], job, self._purse) if job.model else None
        made = await attempt(job, self._matrix, model, hidden=(self._folder.path.resolve(),))
        where = self._folder.path / made.result.path
        with self._folder.writing():
            await asyncio.to_thread(
                save_episode, where, made.ending, made.outcome, made.trajectory, made.pictures
            )
        if self._judge and made.result.criteria:  # A run that is killed while judging keeps the episode.
            self._folder.add_result(made.result)
        return await self._marked(made.result, made.outcome)

    async def _marked(self, result: Result, outcome: Outcome) -> Result:
        task = self._matrix.tasks[result.task]
        return await self._judge.marked(result, task, outcome) if self._judge else result

    def _lacks_marks(self, result: Result) -> bool:
        judge = self._matrix.judge
        return judge is not None and lacks_marks(result, self._matrix.tasks[result.task], judge.name)

    def _needs_grade(self, job: Job) -> bool:
        return job in self._results and self._results[job].only_lacks_a_grade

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
