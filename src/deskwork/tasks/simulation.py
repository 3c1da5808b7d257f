"""The environment of a built-in task: a fork of the world, a workspace and a sandbox."""

import logging
import tempfile
import threading
import weakref
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Any

import orjson

from deskwork.config.content import Picture
from deskwork.config.errors import DeskworkError, ToolError, UsageError, did_you_mean
from deskwork.config.jsontext import dumps, valid_text
from deskwork.grading.outcome import Call, Outcome
from deskwork.sandbox import Sandbox, choose_backend
from deskwork.tasks.faults import Fault, drawn_fault
from deskwork.tasks.folders import files_in, fill, remove_tree
from deskwork.tasks.plan import Plan
from deskwork.tasks.protocols import Confinement, UserMessage
from deskwork.world import Result, Tool
from deskwork.world.workspace import Workspace
from deskwork.world.world import State, World

MAX_CALLS = 20_000
MAX_RECORDED_BYTES = 20 * 2**20
MAX_PICTURES_FROM_CODE = 8

RUN_CODE = ("python_run", "shell_run")
_log = logging.getLogger("deskwork")


class ToolCrash(ToolError):
    """A bug in a tool. The agent is told that the call failed, since nothing it does may end an episode."""


@dataclass(frozen=True)
class _Snapshot:
    digest: str
    state: State
    files: Mapping[str, bytes]
    calls: tuple[Call, ...]
    answers: tuple[str, ...]
    accepted: Counter[str]


class Simulation:
    def __init__(self, plan: Plan, confinement: Confinement) -> None:
        self._plan = plan
        self._confinement = confinement
        self._tools = {tool.name: tool for tool in plan.tools}
        self._world = World(plan.state)
        self._calls: list[Call] = []
        self._tried = Counter[str]()
        self._accepted = Counter[str]()
        self._recorded_bytes = 0
        self._answers: list[str] = []
        self._running: int | None = None
        self._pictures: list[Picture] = []
        self._halted = False
        self._lock = threading.RLock()
        # The name says nothing of the task.
        self._folder = Path(tempfile.mkdtemp(prefix="desk-")).resolve()
        self._remove_folder = weakref.finalize(self, remove_tree, self._folder)
        self._files = Workspace(self._folder / "workspace")
        fill(self._files, plan.script.files)

    @property
    def workspace(self) -> Path:
        return self._files.root

    def call(self, name: str, arguments: Mapping[str, Any]) -> Result:
        with self._lock:
            if self._halted or len(self._calls) >= MAX_CALLS:
                raise ToolError(
                    "The episode is over." if self._halted else f"All {MAX_CALLS:,} calls are used up."
                )
            number, turn = len(self._calls) + 1, len(self._answers) + 1
            call = Call(number, name[:100], self._recorded(arguments), inside=self._running, turn=turn)
            self._calls.append(call)
            self._running = call.number
            try:
                result = self._perform(call, self._tool(name), arguments)
                return self._with_pictures(result) if name in RUN_CODE else result
            except ToolError as error:
                self._calls[call.number - 1] = replace(call, error=str(error))
                raise
            finally:
                self._running = call.inside

    def keep(self, name: str, text: str) -> str:
        path = self._files.write(f".outputs/{name}.txt", text.encode(errors="replace"))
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
            return _Snapshot(digest, state, self._kept_files(), calls, answers, self._accepted.copy())

    def restore(self, snapshot: object) -> None:
        if not isinstance(snapshot, _Snapshot) or snapshot.digest != self._plan.provenance.digest:
            raise UsageError("This is not a snapshot of this task.")
        with self._stilled():
            self._world.close()
            self._world = World(snapshot.state)
            self._calls, self._answers = list(snapshot.calls), list(snapshot.answers)
            self._tried, self._accepted = Counter(call.tool for call in self._calls), snapshot.accepted.copy()
            remove_tree(self._folder / "scratch")
            fill(self._files, snapshot.files)

    def halt(self) -> None:
        self._halted = True
        with self._stilled():
            pass

    def collect(self, answer: str | None) -> Outcome:
        with self._stilled():
            answers = (
                self._answers[: len(self._plan.script.messages) - 1] if answer is not None else self._answers
            )
            return Outcome(
                changes=tuple(self._world.db.journal),
                files=self._kept_files(),
                calls=tuple(self._calls),
                answers=(*answers, *([] if answer is None else [valid_text(answer)])),
                evidence={name: self._examine(name) for name in self._plan.script.examinations},
            )

    def adopt(self, outcome: Outcome) -> None:
        """Take on the rows and files of an outcome, so that its evidence can be gathered again."""
        for change in outcome.changes:
            self._world.db.replay(self._plan.setting.tables[change.table], change)
        fill(self._files, outcome.files)

    def close(self) -> None:
        self.halt()
        self._world.close()
        self._remove_folder()

    def _recorded(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """A plain copy, cut short once code has sent megabytes in a loop."""
        text = dumps(arguments)
        self._recorded_bytes += len(text)
        copy: dict[str, Any] = orjson.loads(text)
        if self._recorded_bytes > MAX_RECORDED_BYTES and len(text) > 1000:
            return {name[:50]: str(value)[:100] for name, value in list(copy.items())[:20]}
        return copy

    def _tool(self, name: str) -> Tool:
        if name not in self._tools:
            raise ToolError(f"There is no tool {name[:100]!r}.{did_you_mean(name, self._tools)}")
        return self._tools[name]

    def _perform(self, call: Call, tool: Tool, arguments: Mapping[str, Any]) -> Result:
        self._tried[tool.name] += 1
        fault = drawn_fault(
            self._confinement.faults, self._plan.provenance.digest, tool, self._tried[tool.name]
        )
        if fault and not fault.takes_effect:
            raise fault
        if kind := self._plan.script.time_outs.get((tool.name, self._accepted[tool.name] + 1)):
            fault = Fault(tool, kind, is_drawn=False)
        before = self._world.snapshot() if fault and not fault.takes_effect else None
        result = self._run(call, tool, arguments)
        self._accepted[tool.name] += 1
        if before:  # Only a call that would have gone through uses up a scenario's time-out.
            self._world.close()
            self._world = World(before)
        if fault:
            fault.lost = result if fault.takes_effect else None
            raise fault
        return result

    def _run(self, call: Call, tool: Tool, arguments: Mapping[str, Any]) -> Result:
        context = self._world.context(self._plan.setting.user, _Computer(self))
        try:
            return self._world.perform(tool, arguments, context, call.number)
        except DeskworkError:  # The agent's mistake, or machinery of ours that failed and is no fair chance.
            raise
        except Exception as error:
            _log.warning("%s failed unexpectedly: %r", tool.name, error)
            raise ToolCrash(
                f"{tool.name} could not do this, and changed nothing. Try another way."
            ) from error

    def _call_from_code(self, name: str, arguments: Mapping[str, Any]) -> Any:
        """Code gets only data, so pictures wait to be shown with its output."""
        result = self.call(name, arguments)
        self._pictures = [*self._pictures, *result.pictures][: MAX_PICTURES_FROM_CODE + 1]
        return result.data

    def _with_pictures(self, output: Result) -> Result:
        pictures, self._pictures = self._pictures, []
        shown = tuple(pictures[:MAX_PICTURES_FROM_CODE])
        note = f"\n[Only the first {len(shown)} pictures are shown.]" if len(pictures) > len(shown) else ""
        return Result(output.data + note, shown)

    def _examine(self, name: str) -> object:
        copy = World(self._world.snapshot())
        try:
            return self._plan.script.examinations[name](
                copy.context(self._plan.setting.user, _Computer(self))
            )
        finally:
            copy.close()

    def _kept_files(self) -> dict[str, bytes]:
        return files_in(self._files, [*self._plan.rubric.paths, *self._plan.script.files])

    @cached_property
    def _sandbox(self) -> Sandbox:
        return Sandbox(
            choose_backend(self._confinement.sandbox),
            self.workspace,
            self._folder / "scratch",
            now=lambda: self._world.now,
            tools=[name for name in self._tools if name not in RUN_CODE],
            call_tool=self._call_from_code,
            hidden=self._confinement.hidden,
            allow_network=self._confinement.allow_network,
        )

    @contextmanager
    def _stilled(self) -> Iterator[None]:
        """No call and no process of the agent's runs inside."""
        while True:
            held = self._lock.acquire(timeout=0.05)
            if "_sandbox" in vars(self):
                self._sandbox.stop()
            if held:
                break
        try:
            yield
        finally:
            self._lock.release()


@dataclass(frozen=True)
class _Computer:
    simulation: Simulation

    @property
    def workspace(self) -> Workspace:
        return self.simulation._files

    def run_python(self, code: str) -> str:
        return self.simulation._sandbox.python(code).text

    def run_shell(self, command: str) -> str:
        return self.simulation._sandbox.shell(command).text

    def wait(self, duration: timedelta) -> datetime:
        self.simulation._world.advance(duration)
        return self.simulation._world.now
