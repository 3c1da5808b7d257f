"""Refusing to build on results whose task or grader has changed since."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from deskwork.config.errors import UsageError
from deskwork.runs.results import Result, is_gradable
from deskwork.tasks.protocols import Task


def refuse_changes(results: Iterable[Result], tasks: Mapping[str, Task], folder: Path) -> None:
    for result in (result for result in results if result.task in tasks):
        if is_gradable(result):
            refuse_changed_task(result, tasks[result.task], folder)
        if result.status != "error":
            _refuse_changed_grader(result, tasks[result.task], folder)


def refuse_changed_task(result: Result, task: Task, folder: Path) -> None:
    now = task.provenance
    if (result.world, result.digest) != (now.world, now.digest):
        what = "its world" if result.world != now.world else "the task itself"
        if task.origin:
            raise UsageError(
                f"{task.id} in {folder} differs from the one in {task.origin}: {what} has changed since. "
                "Use the copy that made it, or start a new run with another --out."
            )
        raise UsageError(
            f"{task.id} in {folder} was made by Deskwork {result.deskwork}, and {what} has changed since. "
            "Use that release, or start a new run with another --out."
        )


def _refuse_changed_grader(result: Result, task: Task, folder: Path) -> None:
    if result.grader != task.provenance.grader:
        raise UsageError(
            f"The grader of {task.id} has changed since {folder} was run. "
            f"Grade it again with `deskwork regrade {folder} --out NEW`, and resume that."
        )
