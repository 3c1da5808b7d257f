"""Grading a run's saved outcomes again, into a new folder. The source is only read."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from deskwork.config.errors import UsageError
from deskwork.runs.attempt import graded
from deskwork.runs.folder import SPENDING, RunFolder, episode_path, existing_manifest
from deskwork.runs.manifest import read_manifest
from deskwork.runs.matrix import refuse_changed_task
from deskwork.runs.results import Result, load
from deskwork.runs.saved import load_episode
from deskwork.tasks.catalogue import find_task
from deskwork.tasks.seeded import SeededTask


@dataclass(frozen=True)
class Regraded:
    before: Result
    after: Result

    @property
    def differs(self) -> bool:
        old, new = self.before, self.after
        return (old.status, old.passed) != (new.status, new.passed) or abs(old.score - new.score) > 1e-9


def regrade(source: Path, out: Path) -> list[Regraded]:
    manifest, results = read_manifest(source), load(source)
    if out.resolve().is_relative_to(source.resolve()) or existing_manifest(out):
        raise UsageError(f"{out} is in use by a run. Regrading writes a new folder: choose another --out.")
    gradable = [result for result in results if result.status != "error" or result.only_lacks_a_grade]
    tasks = {result.job: _unchanged_task(result, source) for result in gradable}
    # All are graded before any is written, so a damaged source leaves no half-made folder.
    pairs = [Regraded(old, _again(old, tasks.get(old.job), source)) for old in results]
    with RunFolder(out) as folder, folder.writing():
        folder.write_manifest(manifest)
        if (source / SPENDING).is_file() and not (source / SPENDING).is_symlink():
            shutil.copyfile(source / SPENDING, out / SPENDING)
        for pair in pairs:
            if pair.before.job in tasks:
                shutil.copytree(
                    source / pair.before.path, out / pair.after.path, symlinks=True, ignore=_not_plain
                )
            folder.add_result(pair.after)
    return pairs


def _unchanged_task(result: Result, source: Path) -> SeededTask:
    try:
        task = find_task(result.task)
    except UsageError:
        raise UsageError(
            f"{result.task} was made by Deskwork {result.deskwork}, and is not in this one."
        ) from None
    refuse_changed_task(result, task, source)
    return task


def _again(result: Result, task: SeededTask | None, source: Path) -> Result:
    if task is None:
        result = result.model_copy(update={"passed": False, "score": 0.0})
    else:
        result = graded(result, task, *load_episode(source, result.path))
    return result.model_copy(update={"path": episode_path(result.job)})


def _not_plain(folder: str, names: list[str]) -> list[str]:
    paths = [Path(folder, name) for name in names]
    return [path.name for path in paths if path.is_symlink() or not (path.is_file() or path.is_dir())]
