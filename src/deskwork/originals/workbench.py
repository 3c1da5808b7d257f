"""The environment of an original's task: a workspace, a sandbox and the machine's clock."""

import logging
import os
import tempfile
import threading
import weakref
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

import orjson

from deskwork.config.errors import DeskworkError, ToolError, UsageError, did_you_mean
from deskwork.config.jsontext import dumps, valid_text
from deskwork.grading.outcome import Call, Outcome
from deskwork.originals.task import FINDINGS, Findings, Original
from deskwork.originals.tools import CALL_SECONDS
from deskwork.sandbox import Backend, Limits, Sandbox, choose_backend
from deskwork.tasks.bare import bare_context
from deskwork.tasks.folders import MAX_ENTRIES_SEEN, files_in, remove_tree
from deskwork.tasks.protocols import Confinement, ToolSpec
from deskwork.tasks.simulation import MAX_CALLS, MAX_PICTURES_FROM_CODE, MAX_RECORDED_BYTES, RUN_CODE
from deskwork.world import Result, Tool
from deskwork.world.workspace import Workspace


class Workbench(ABC):
    """A loader fills the workspace and writes `examine`. With its own servers, also `perform` and `stop`."""

    def __init__(self, task: Original, confinement: Confinement) -> None:
        self.confinement = replace(confinement, hidden=(*confinement.hidden, task.origin.path))
        self.folder = Path(tempfile.mkdtemp(prefix="desk-")).resolve()
        self._remove_folder = weakref.finalize(self, remove_tree, self.folder)
        self.files = Workspace(self.folder / "workspace")
        self.workspace = self.files.root
        self.workspace.mkdir()
        self._tools = {tool.name: tool for tool in task.tools}
        self._lang = task.info.lang
        self._calls: list[Call] = []
        self._results: list[Result] = []
        self._recorded_bytes = 0
        self._running: int | None = None
        self._answer: str | None = None
        self._halted = False
        self._lock = threading.RLock()

    @abstractmethod
    def examine(self, outcome: Outcome, room: Path) -> Findings:
        """Run the original's grader, confined. `room` is an empty folder that the agent never sees."""

    def evidence(self, outcome: Outcome) -> dict[str, Any]:
        """What else to keep, and to show `examine`."""
        return {}

    def perform(self, tool: ToolSpec, arguments: Mapping[str, Any]) -> Result:
        assert isinstance(tool, Tool)
        return tool.run(bare_context(self._lang, datetime.now(UTC), _Computer(self)), arguments)

    def stop(self) -> None:
        """End the agent's processes, from any thread. A later call starts them again."""
        if "_sandbox" in vars(self):
            self._sandbox.stop()

    @property
    def backend(self) -> Backend:
        return choose_backend(self.confinement.sandbox)

    def call(self, name: str, arguments: Mapping[str, Any]) -> Result:
        with self._lock:
            if self._halted or len(self._calls) >= MAX_CALLS:
                raise ToolError("The episode is over, or its calls are used up.")
            self._recorded_bytes += len(text := dumps(arguments))
            kept = orjson.loads(text) if self._recorded_bytes <= MAX_RECORDED_BYTES else {}
            call = Call(len(self._calls) + 1, name[:100], kept, inside=self._running)
            self._calls.append(call)
            self._running = call.number
            try:
                return self._answered(name, arguments)
            except ToolError as error:
                self._calls[call.number - 1] = replace(call, error=str(error))
                raise
            finally:
                self._running = call.inside

    def keep(self, name: str, text: str) -> str:
        return f"All of it is in {self.files.write(f'.outputs/{name}.txt', text.encode(errors='replace'))}."

    def reply(self, answer: str) -> None:
        self._answer = answer

    def snapshot(self) -> object:
        raise UsageError("Another benchmark's task has no snapshots.")

    def restore(self, snapshot: object) -> None:
        self.snapshot()

    def halt(self) -> None:
        self._halted = True
        with self._stilled():
            pass

    def collect(self, answer: str | None) -> Outcome:
        said = self._answer if answer is None else answer
        with self._stilled():
            answers = () if said is None else (valid_text(said),)
            outcome = Outcome(files=files_in(self.files, []), calls=tuple(self._calls), answers=answers)
            outcome = replace(outcome, evidence=self.evidence(outcome))
            room = Path(tempfile.mkdtemp(prefix="grading-", dir=self.folder))
            try:
                findings = self.examine(outcome, room).model_dump(mode="json")
            finally:
                remove_tree(room)
            return replace(outcome, evidence={**outcome.evidence, FINDINGS: findings})

    def close(self) -> None:
        self.halt()
        self._remove_folder()

    def lay_out(self, outcome: Outcome, target: Path) -> Workspace:
        """A copy for a grader. It has no links, since one could lead the grader to its own answers."""
        target.mkdir(parents=True)
        copy = Workspace(target)
        with suppress(ToolError):
            for entry in islice(self.files.walk(), MAX_ENTRIES_SEEN):
                with suppress(OSError):
                    if entry.kind == "folder":
                        (target / entry.path).mkdir()
        for path, data in outcome.files.items():
            with suppress(ToolError, OSError):
                copy.write(path, data)
                status = (self.workspace / path).lstat()
                (target / path).chmod(status.st_mode & 0o777 | 0o600)
                os.utime(target / path, ns=(status.st_atime_ns, status.st_mtime_ns))
        return copy

    def _answered(self, name: str, arguments: Mapping[str, Any]) -> Result:
        if name not in self._tools:
            raise ToolError(f"There is no tool {name[:100]!r}.{did_you_mean(name, self._tools)}")
        try:
            result = self.perform(self._tools[name], arguments)
        except DeskworkError:
            raise
        except Exception as error:
            logging.getLogger("deskwork").warning("%s failed unexpectedly: %r", name, error)
            raise ToolError(f"{name} could not do this. Try another way.") from error
        if name not in RUN_CODE:
            return result
        shown, self._results = [each for inner in self._results for each in inner.pictures], []
        return Result(result.data, tuple(shown[:MAX_PICTURES_FROM_CODE]))

    def _call_from_code(self, name: str, arguments: Mapping[str, Any]) -> Any:
        result = self.call(name, arguments)
        if result.pictures and len(self._results) < MAX_PICTURES_FROM_CODE:
            self._results.append(result)
        return result.data

    @cached_property
    def _sandbox(self) -> Sandbox:
        return Sandbox(
            self.backend,
            self.workspace,
            self.folder / "scratch",
            now=lambda: datetime.now(UTC),
            tools=[name for name in self._tools if name not in RUN_CODE],
            call_tool=self._call_from_code,
            hidden=self.confinement.hidden,
            allow_network=self.confinement.allow_network,
            limits=Limits(seconds=CALL_SECONDS),
        )

    @contextmanager
    def _stilled(self) -> Iterator[None]:
        """No call and no process of the agent's runs inside."""
        while not self._lock.acquire(timeout=0.05):
            self.stop()
        try:
            self.stop()
            yield
        finally:
            self._lock.release()


@dataclass(frozen=True)
class _Computer:
    bench: Workbench

    @property
    def workspace(self) -> Workspace:
        return self.bench.files

    def run_python(self, code: str) -> str:
        return self.bench._sandbox.python(code).text

    def run_shell(self, command: str) -> str:
        return self.bench._sandbox.shell(command).text

    def wait(self, duration: timedelta) -> datetime:
        raise ToolError("Time here is the machine's, and cannot be skipped.")
