"""Which tasks can be done in a folder, and what a handout is made of."""

from collections.abc import Iterable, Iterator
from typing import Protocol, runtime_checkable

from pydantic import BaseModel

from deskwork.config.errors import UsageError
from deskwork.config.release import __version__
from deskwork.tasks.protocols import Task
from deskwork.tasks.seeded import SeededTask

CONTENTS = "handout.json"
REQUEST = "REQUEST.txt"
ANSWER = "ANSWER.txt"


class Handed(BaseModel):
    id: str
    folder: str
    world: str
    digest: str


class Contents(BaseModel):
    """`handout.json`. It comes back from a stranger, so it holds no path to a grader."""

    deskwork: str = __version__
    tasks: list[Handed]


@runtime_checkable
class Submitted(Protocol):
    """Another benchmark's task that is graded on a folder of files alone."""

    submission_folder: str

    def without_inputs(self) -> Task:
        """The same task, for grading where its input files may be absent."""


def folder_of(task: Task) -> str:
    return task.submission_folder if isinstance(task, Submitted) else task.id.replace("/", "_")


def by_folder(tasks: Iterable[Task]) -> dict[str, Task]:
    found: dict[str, Task] = {}
    for task in tasks:
        if (first := found.setdefault(folder_of(task), task)) is not task:
            raise UsageError(f"{first.id} and {task.id} share the folder {folder_of(task)}. Select one.")
    return found


def sorted_out(tasks: Iterable[Task]) -> tuple[list[Task], dict[str, list[str]]]:
    """Those that a folder is enough for, and by id why the others are not."""
    reasons = {task: list(_needs(task)) for task in tasks}
    return [t for t, why in reasons.items() if not why], {t.id: why for t, why in reasons.items() if why}


def _needs(task: Task) -> Iterator[str]:
    if isinstance(task, Submitted):
        yield from task.obstacles()
    elif not isinstance(task, SeededTask):
        yield "Its grader needs the episode, and not only files."
    # The apps that only edit files keep no rows.
    elif apps := [name for name in task.info.apps if task.plan.setting.tables_of([name])]:
        yield f"It needs apps: {', '.join(apps)}."
    elif len(task.plan.script.messages) > 1:
        yield "The user follows up on the first answer."
    elif task.plan.script.cues:
        yield "Things happen in it as time passes."
    elif taken := {REQUEST, ANSWER} & {*task.plan.script.files, *task.plan.rubric.paths}:
        yield f"It has a file of its own named {min(taken)}."
