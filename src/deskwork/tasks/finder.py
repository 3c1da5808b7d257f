"""Finding one task by its id, among the built-in tasks and those of some `KIND:PATH`."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from deskwork.config.errors import UsageError, did_you_mean
from deskwork.language.codes import LANGS
from deskwork.tasks.catalogue import DEFAULT_SEEDS, SEED, find_task, narrowed_by_name
from deskwork.tasks.origins import Origin, kinds, parse_origin
from deskwork.tasks.protocols import Task


class Finder:
    """An id holds no path, so the paths come from here. Of two that have an id, the first counts."""

    def __init__(self, origins: Iterable[Origin] = (), only: Iterable[str] = ()) -> None:
        self._only = list(only)
        self._known = {origin: self._loaded(origin, DEFAULT_SEEDS) for origin in origins}

    @classmethod
    def of_run(cls, folder: Path, recorded: Iterable[str], given: Iterable[str] = ()) -> "Finder":
        """A run may be someone else's, and must not bring along the programs that grade it."""
        named = [parse_origin(selector) for selector in given]
        kept = [
            origin
            for origin in map(parse_origin, recorded)
            if origin.kind not in {each.kind for each in named}
            and origin.path.is_dir()
            and not origin.path.is_relative_to(folder.resolve())
        ]
        return cls([*named, *kept])

    def find(self, task_id: str) -> Task:
        suite, _, seed, *_ = *task_id.split("/"), "", ""
        for origin, tasks in self._known.items():
            if task_id in tasks:
                return tasks[task_id]
            seeded = SEED.fullmatch(seed) and any(known.startswith(f"{suite}/") for known in tasks)
            if seeded and (task := self._loaded(origin, [int(seed)]).get(task_id)):
                return task
        if suite not in kinds():
            return find_task(task_id)
        near = did_you_mean(task_id, (known for tasks in self._known.values() for known in tasks))
        raise UsageError(f"{task_id} is in no folder that was given as {suite}:PATH.{near}")

    def _loaded(self, origin: Origin, seeds: Iterable[int]) -> Mapping[str, Task]:
        return {task.id: task for task in narrowed_by_name(origin.load(list(seeds), LANGS), self._only)}
