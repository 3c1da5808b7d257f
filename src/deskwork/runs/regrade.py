"""Grading a run's saved outcomes again, into a new folder. The source is only read."""

import asyncio
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from deskwork.config.errors import UsageError
from deskwork.models.client import Model
from deskwork.models.probe import Probe, probe_vision
from deskwork.models.spec import ModelSpec
from deskwork.runs.attempt import UNJUDGED, graded
from deskwork.runs.folder import SPENDING, RunFolder, episode_path, existing_manifest
from deskwork.runs.judged import Judge
from deskwork.runs.manifest import read_manifest
from deskwork.runs.matrix import described, find_judge
from deskwork.runs.options import Options
from deskwork.runs.provenance import refuse_changed_task
from deskwork.runs.results import Job, Result, is_gradable, load
from deskwork.runs.saved import load_episode
from deskwork.runs.spending import Purse
from deskwork.tasks.finder import Finder
from deskwork.tasks.protocols import Task


@dataclass(frozen=True)
class Regraded:
    before: Result
    after: Result

    @property
    def differs(self) -> bool:
        old, new = self.before, self.after
        return (old.status, old.passed) != (new.status, new.passed) or abs(old.score - new.score) > 1e-9


def regrade(source: Path, out: Path, origins: Sequence[str] = (), judge: str | None = None) -> list[Regraded]:
    """Earlier marks are dropped, since they cannot be checked. The same judge finds its own in the cache."""
    manifest, results = read_manifest(source), load(source)
    if out.resolve().is_relative_to(source.resolve()) or existing_manifest(out):
        raise UsageError(f"{out} is in use by a run. Regrading writes a new folder: choose another --out.")
    gradable = [result for result in results if is_gradable(result)]
    spec, finder = find_judge(Options(judge=judge)), Finder.of_run(source, manifest.origins, origins)
    tasks = {result.job: _unchanged_task(result, finder, source) for result in gradable}
    # All are graded before any is written, so a damaged source leaves no half-made folder.
    pairs = [Regraded(old, _again(old, tasks.get(old.job), source)) for old in results]
    probed = asyncio.run(_checked(spec)) if spec else None
    found_in = [str(task.origin) for task in tasks.values() if task.origin]
    changes = {
        "origins": list(dict.fromkeys([*found_in, *manifest.origins])),
        "options": manifest.options | {"judge": judge},
        "judge": spec and described(spec),
    }
    with RunFolder(out) as folder, folder.writing():
        folder.write_manifest(manifest.model_copy(update=changes))
        if (source / SPENDING).is_file() and not (source / SPENDING).is_symlink():
            shutil.copyfile(source / SPENDING, out / SPENDING)
        for pair in pairs:
            if pair.before.job in tasks:
                shutil.copytree(
                    source / pair.before.path, out / pair.after.path, symlinks=True, ignore=_not_plain
                )
            folder.add_result(pair.after)
        if spec and probed:
            asyncio.run(_judge_all([pair.after for pair in pairs], tasks, spec, probed, folder))
    return pairs


async def _checked(spec: ModelSpec) -> Probe:
    async with Model(spec) as model:
        return await probe_vision(model)


async def _judge_all(
    results: Sequence[Result], tasks: Mapping[Job, Task], spec: ModelSpec, probed: Probe, folder: RunFolder
) -> None:
    queue, purse = iter(results), Purse(folder, None, 0)
    purse.pay(spec.name, probed.usage)

    async def work_through(judge: Judge) -> None:
        for result in queue:
            if result.job in tasks:
                folder.add_result(await judge.marked(result, tasks[result.job], folder.path))
            else:
                folder.add_result(result.model_copy(update={"judge": spec.name, "hybrid_score": 0.0}))

    async with Model(spec) as model:
        model.vision = probed.vision
        await asyncio.gather(*(work_through(Judge(model, purse)) for _ in range(Options.concurrency)))


def _unchanged_task(result: Result, finder: Finder, source: Path) -> Task:
    try:
        task = finder.find(result.task)
    except UsageError:
        raise UsageError(
            f"{result.task} was made by Deskwork {result.deskwork}, and is not in this one. "
            "If it is not built in, say where your copy is with --from KIND:PATH."
        ) from None
    refuse_changed_task(result, task, source)
    return task


def _again(result: Result, task: Task | None, source: Path) -> Result:
    if task is None:
        result = result.model_copy(update={"passed": False, "score": 0.0, **UNJUDGED})
    else:
        result = graded(result, task, *load_episode(source, result.path))
    return result.model_copy(update={"path": episode_path(result.job)})


def _not_plain(folder: str, names: list[str]) -> list[str]:
    paths = [Path(folder, name) for name in names]
    return [path.name for path in paths if path.is_symlink() or not (path.is_file() or path.is_dir())]
