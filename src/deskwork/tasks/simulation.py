"""The environment of a built-in task: a fork of the world, a workspace and a sandbox."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from deskwork.config.errors import UsageError
from deskwork.config.jsontext import valid_text
from deskwork.documents.threads import prepare_thread
from deskwork.grading.outcome import Call, Outcome
from deskwork.tasks.faults import Fault, drawn_fault
from deskwork.tasks.folders import complete, entries_in, files_in, fill, remove_tree
from deskwork.tasks.plan import Plan
from deskwork.tasks.protocols import Confinement, UserMessage
from deskwork.tasks.trials import EVIDENCE, run_cases
from deskwork.tasks.workplace import Machine, Workplace, crash_as_refusal
from deskwork.world import Result, Tool
from deskwork.world.unattended import Unattended
from deskwork.world.workspace import Entry
from deskwork.world.world import State, World

Tested = dict[frozenset[tuple[str, bytes]], object]


@dataclass(frozen=True)
class _Snapshot:
    digest: str
    state: State
    files: Mapping[str, bytes]
    entries: Sequence[Entry]
    calls: tuple[Call, ...]
    answers: tuple[str, ...]
    accepted: Counter[str]


@dataclass(frozen=True)
class _Aside(Machine):
    """The user's computer, but waiting moves only the clock of a copy of the world."""

    copy: World

    def wait(self, duration: timedelta) -> datetime:
        self.copy.advance(duration)
        return self.copy.now


class Simulation(Workplace[Tool]):
    def __init__(self, plan: Plan, confinement: Confinement) -> None:
        super().__init__(plan.tools, confinement)
        self.tested: Tested | None = None
        """The audit shares one among its episodes, since the same files test alike."""
        self._plan = plan
        self._unattended = Unattended(self._tools, self._witness)
        self._world = World(plan.state, self._unattended)
        self._tried = Counter[str]()
        self._accepted = Counter[str]()
        fill(self.files, plan.script.files)

    def now(self) -> datetime:
        return self._world.now

    def wait(self, duration: timedelta) -> datetime:
        self._world.advance(duration)
        return self._world.now

    def keep(self, name: str, text: str) -> str:
        path = self.files.write(f".outputs/{name}.txt", text.encode(errors="replace"))
        return f"All of it is in {path}: use files_read with an offset."

    def reply(self, answer: str) -> UserMessage | None:
        messages = self._plan.script.messages
        self._answers[len(messages) - 1 :] = []  # The last answer may be given again.
        self._answers.append(valid_text(answer))
        return messages[len(self._answers)] if len(self._answers) < len(messages) else None

    def snapshot(self) -> object:
        with self._lock:
            digest, calls = self._plan.provenance.digest, tuple(self._calls)
            state, answers = self._world.snapshot(), tuple(self._answers)
            files, entries = self._kept_files(), entries_in(self.files)
            return _Snapshot(digest, state, files, entries, calls, answers, self._accepted.copy())

    def restore(self, snapshot: object) -> None:
        if not isinstance(snapshot, _Snapshot) or snapshot.digest != self._plan.provenance.digest:
            raise UsageError("This is not a snapshot of this task.")
        with self._stilled():
            self._world.close()
            self._world = World(snapshot.state, self._unattended)
            self._calls, self._answers = list(snapshot.calls), list(snapshot.answers)
            self._tried, self._accepted = Counter(call.tool for call in self._calls), snapshot.accepted.copy()
            remove_tree(self.folder / "scratch")
            fill(self.files, snapshot.files)
            complete(self.files, snapshot.entries)

    def collect(self, answer: str | None) -> Outcome:
        with self._stilled():
            answers = (
                self._answers[: len(self._plan.script.messages) - 1] if answer is not None else self._answers
            )
            files = self._kept_files()
            tested = {EVIDENCE: self._run_hidden_tests(files)} if self._plan.script.cases else {}
            return Outcome(
                changes=tuple(self._world.db.journal),
                files=files,
                calls=tuple(self._calls),
                answers=(*answers, *([] if answer is None else [valid_text(answer)])),
                evidence={name: self._examine(name) for name in self._plan.script.examinations} | tested,
            )

    def _run_hidden_tests(self, files: Mapping[str, bytes]) -> object:
        tested = {} if self.tested is None else self.tested
        if (key := frozenset(files.items())) not in tested:
            tested[key] = run_cases(self._plan.script.cases, files, self.confinement, self._plan.state.now)
        return tested[key]

    def adopt(self, outcome: Outcome) -> None:
        """Take on the rows and files of an outcome, so that its evidence can be gathered again."""
        for change in outcome.changes:
            self._world.db.replay(self._plan.setting.tables[change.table], change)
        fill(self.files, outcome.files)

    def close(self) -> None:
        super().close()
        self._world.close()

    def perform(self, tool: Tool, arguments: Mapping[str, Any]) -> Result:
        self._tried[tool.name] += 1
        rate = 0 if self._plan.apps[tool.name.partition("_")[0]].local else self.confinement.faults
        fault = drawn_fault(rate, self._plan.provenance.digest, tool, self._tried[tool.name])
        if fault and not fault.takes_effect:
            raise fault
        if kind := self._plan.script.time_outs.get((tool.name, self._accepted[tool.name] + 1)):
            fault = Fault(tool, kind, is_drawn=False)
        before = self._world.snapshot() if fault and not fault.takes_effect else None
        result = self._run(tool, arguments)
        self._accepted[tool.name] += 1
        if before:  # Only a call that would have gone through uses up a scenario's time-out.
            self._world.close()
            self._world = World(before, self._unattended)
        if fault:
            fault.lost = result if fault.takes_effect else None
            raise fault
        return result

    def _run(self, tool: Tool, arguments: Mapping[str, Any]) -> Result:
        assert self._running is not None
        prepare_thread()
        context = self._world.context(self._plan.setting.user, Machine(self))
        with crash_as_refusal(tool.name, ", and changed nothing"):
            return self._world.perform(tool, arguments, context, self._running)

    def _witness(self, tool: str, arguments: Mapping[str, Any], error: str | None) -> None:
        """A call by one of the agent's jobs is the agent's, like a call from its code."""
        self._tried[tool] += 1
        turn = len(self._answers) + 1
        self._calls.append(
            Call(len(self._calls) + 1, tool, self._recorded(arguments), error, self._running, turn)
        )

    def _examine(self, name: str) -> object:
        copy = World(self._world.snapshot(), Unattended(self._tools))
        try:
            return self._plan.script.examinations[name](
                copy.context(self._plan.setting.user, _Aside(self, copy))
            )
        finally:
            copy.close()

    def _kept_files(self) -> dict[str, bytes]:
        return files_in(self.files, [*self._plan.rubric.paths, *self._plan.script.files])
