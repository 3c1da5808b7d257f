"""Recording the episodes that a server or `deskwork grade` grades, as an ordinary run."""

import threading
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict

from deskwork.config.release import __version__
from deskwork.runs.attempt import graded
from deskwork.runs.folder import RunFolder, episode_path, existing_manifest
from deskwork.runs.manifest import Manifest
from deskwork.runs.provenance import refuse_changes
from deskwork.runs.results import Job, Result, latest_results
from deskwork.runs.saved import Ending, episode_files, save_episode
from deskwork.server.episode import Finished
from deskwork.tasks.finder import Finder
from deskwork.tasks.protocols import Confinement, Task

_VERSION = "served"
"""Stands for the version of a harness that Deskwork did not run, and knows only by its label."""


class ServedRun:
    def __init__(
        self,
        folder: RunFolder,
        model: str,
        harness: str,
        confinement: Confinement,
        origins: Sequence[str] = (),
    ) -> None:
        self._folder, self._model, self._harness, self._confinement = folder, model, harness, confinement
        self._lock = threading.Lock()
        done = latest_results(folder.path)
        # As on resuming, a folder whose tasks or graders have since changed is refused.
        old = existing_manifest(folder.path)
        finder = Finder.of_run(folder.path, old.origins if old else (), origins)
        tasks = {task_id: finder.find(task_id) for task_id in {job.task for job in done}}
        refuse_changes(done.values(), tasks, folder.path)
        self._repeats = Counter[str]()
        for job in sorted(job for job in done if (job.model, job.harness) == (model, harness)):
            self._repeats[job.task] = job.repeat + 1
        self._add_to_manifest([], repeats=1)

    def record(self, episode: Finished) -> None:
        """It blocks, and may be called from any thread."""
        task, desk, outcome = episode.task, episode.desk, episode.outcome
        ending = Ending("error", episode.failure) if episode.failure else Ending("finished")
        agent = {"name": self._harness, "version": _VERSION, "model_name": self._model}
        trajectory = desk.trajectory.to_json(agent, desk.usage, {"task": task.id, **ending.fields})
        with self._lock, self._folder.writing():
            job = Job(task.id, self._model, self._harness, self._repeats[task.id])
            result = Result(
                **job._asdict(),
                **asdict(task.info),
                status=ending.status,
                steps=desk.steps,
                tool_calls=len(outcome.calls),
                seconds=round(episode.seconds, 3),
                path=episode_path(job),
                sandbox=self._confinement.sandbox,
                deskwork=__version__,
            )
            files = episode_files(ending, outcome, trajectory, desk.trajectory.pictures)
            save_episode(self._folder.path / result.path, files)
            self._add_to_manifest([task], repeats=job.repeat + 1)
            self._folder.add_result(graded(result, task, ending, outcome))
            self._repeats[task.id] += 1

    def leave_out(self, reasons: Mapping[str, list[str]]) -> None:
        self._add_to_manifest([], repeats=1, left_out=reasons)

    def _add_to_manifest(
        self, tasks: list[Task], repeats: int, left_out: Mapping[str, list[str]] | None = None
    ) -> None:
        new = Manifest(
            tasks=[task.id for task in tasks],
            origins=[str(task.origin) for task in tasks if task.origin],
            left_out=dict(left_out or {}),
            repeats=repeats,
            models={self._model: {"identity": {}}},
            harnesses={self._harness: {"version": _VERSION, "configuration": {}}},
            options={"sandbox": self._confinement.sandbox, "faults": self._confinement.faults},
        )
        self._folder.add_to_manifest(new)
