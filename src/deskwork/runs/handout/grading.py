"""Grading a submission into an ordinary run folder."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from deskwork.config.errors import DeskworkError, ToolError, UsageError
from deskwork.documents.errors import Flaw
from deskwork.documents.plain.encoding import MAX_TEXT_BYTES, decode
from deskwork.grading.outcome import Outcome
from deskwork.models.messages import Message, Reply, Usage
from deskwork.runs.folder import RunFolder
from deskwork.runs.handout import matching
from deskwork.runs.handout.layout import ANSWER, CONTENTS, REQUEST, Submitted, by_folder, sorted_out
from deskwork.runs.handout.submission import Member, members_of
from deskwork.runs.readiness import MAX_NAMED, by_reason
from deskwork.runs.results import ELSEWHERE, latest_results
from deskwork.runs.served import ServedRun
from deskwork.sandbox import choose_backend
from deskwork.server.episode import Finished
from deskwork.tasks.catalogue import list_tasks
from deskwork.tasks.desk import Desk
from deskwork.tasks.finder import Finder
from deskwork.tasks.origins import parse_origin
from deskwork.tasks.protocols import WORKSPACE, Confinement, Task
from deskwork.tasks.seeded import SeededTask
from deskwork.world.workspace import MAX_FILE_BYTES, Workspace

_OURS = (REQUEST.casefold(), ANSWER.casefold())


@dataclass(frozen=True)
class Grading:
    submission: Path
    out: Path
    model: str
    harness: str
    sandbox: str
    """For the graders that run programs."""
    note: Callable[[str], None]

    def run(self, selected: Sequence[Task], origins: Sequence[str]) -> list[str]:
        """Returns the ids of the graded tasks. A bad submission is refused before anything is written."""
        if self.out.resolve().is_relative_to(self.submission.resolve()):
            raise UsageError("--out is inside the submission. Choose another.")
        with members_of(self.submission) as members:
            tasks = self._tasks(members, selected, origins)
            files, strays = matching.files_by_folder(members, by_folder(tasks))
            fit, unfit = sorted_out(t.without_inputs() if isinstance(t, Submitted) else t for t in tasks)
            if not fit:
                raise UsageError(f"None of the tasks can be graded.\n{by_reason(unfit, MAX_NAMED)}")
            if not files:
                raise UsageError(
                    f"{self.submission} has files in no task's folder, such as {min(by_folder(fit))}."
                )
            if self.sandbox != "auto" or any(task.origin for task in fit):
                choose_backend(self.sandbox)
            if unfit:
                self.note(f"Tasks that cannot be graded, and are left out: {len(unfit)}.\n{by_reason(unfit)}")
            if strays:
                self.note(f"Files in no task's folder: {len(strays):,}, such as {', '.join(strays[:3])}.")
            with RunFolder(self.out) as folder:
                self._refuse_a_second_grading(fit)
                copies = list({str(task.origin) for task in fit if task.origin})
                run = ServedRun(folder, self.model, self.harness, Confinement(ELSEWHERE), copies)
                run.leave_out(unfit)
                for name, task in by_folder(fit).items():
                    run.record(self._examined(task, files.get(name, {})))
        return [task.id for task in fit]

    def _tasks(self, members: list[Member], selected: Sequence[Task], origins: Sequence[str]) -> list[Task]:
        contents, tasks = matching.contents_of(members), list(selected)
        if contents:
            tasks = tasks or matching.listed_tasks(contents, Finder(map(parse_origin, origins)))
            matching.refuse_changed(contents, tasks)
        elif not tasks:
            tasks = list_tasks(*origins) if origins else matching.named_tasks(members)
        if not tasks:
            raise UsageError(
                f"{self.submission} has no {CONTENTS}, and no folder that is named after a task. "
                "Say which tasks it is for: `deskwork grade SUBMISSION KIND:PATH`."
            )
        return tasks

    def _refuse_a_second_grading(self, tasks: Sequence[Task]) -> None:
        done = {job[:3] for job in latest_results(self.out)}
        if again := next((task for task in tasks if (task.id, self.model, self.harness) in done), None):
            raise UsageError(
                f"{self.out} already has {self.model}'s work on {again.id}. Choose another --model or --out."
            )

    def _examined(self, task: Task, files: Mapping[str, Member]) -> Finished:
        hidden = (self.out.resolve(), *([task.origin.path] if task.origin else []))
        with closing(task.open(Confinement(self.sandbox, hidden))) as environment:
            work = {path: member for path, member in files.items() if path.casefold() not in _OURS}
            answer = self._answer(task, files)
            if work:
                self._lay_out(task, work, Workspace(environment.workspace))
            elif not answer:
                self.note(f"{task.id}: nothing was handed in.")
            desk = Desk(task.system_prompt.replace(WORKSPACE, "."), task.tools, environment)
            desk.trajectory.hear("system", desk.system_prompt)
            desk.trajectory.hear("user", task.instruction.replace(WORKSPACE, "."))
            desk.trajectory.say(Reply(Message("assistant", (answer,)), Usage()))
            try:
                outcome, failure = environment.collect(answer), None
            except DeskworkError as error:
                outcome, failure = Outcome(), f"set-up: {error}"
            return Finished(task=task, desk=desk, outcome=outcome, failure=failure, seconds=0)

    def _lay_out(self, task: Task, work: Mapping[str, Member], workspace: Workspace) -> None:
        """Over the inputs, which need not come back. One that is to be changed does count as gone."""
        if isinstance(task, SeededTask):
            for path in task.plan.script.files.keys() & set(task.plan.rubric.paths):
                workspace.delete(path)
        for path, member in work.items():
            try:
                if member.open is None:
                    raise ToolError("It is a link or a special file.")
                if isinstance(task, SeededTask) and member.size > MAX_FILE_BYTES:
                    raise ToolError(f"It is larger than {MAX_FILE_BYTES >> 20} MB.")
                target = workspace.root / workspace.write(path, b"")
            except ToolError as error:
                self.note(f"{task.id}: {path[:200]!r} is not read. {error}")
                continue
            try:
                with member.open() as source, target.open("wb") as copy:
                    shutil.copyfileobj(source, copy)
            except OSError as error:
                raise UsageError(f"{path} of {task.id} cannot be copied: {error.strerror}.") from error

    def _answer(self, task: Task, files: Mapping[str, Member]) -> str:
        for path, member in files.items():
            if path.casefold() == ANSWER.casefold() and member.open:
                try:
                    with member.open() as file:
                        return decode(file.read(MAX_TEXT_BYTES + 1)).replace("\r\n", "\n").strip()
                except Flaw as flaw:
                    self.note(f"{task.id}: {path} {flaw}.")
        return ""
