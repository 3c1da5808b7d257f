"""What every environment has: a private folder, a sandbox, and the record of the agent's calls."""

import logging
import tempfile
import threading
import weakref
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

import orjson

from deskwork.config.content import Picture
from deskwork.config.errors import DeskworkError, ToolError, did_you_mean
from deskwork.config.jsontext import dumps
from deskwork.grading.outcome import Call
from deskwork.sandbox import Backend, Limits, Sandbox, choose_backend
from deskwork.tasks.folders import remove_tree
from deskwork.tasks.protocols import Confinement, ToolSpec
from deskwork.world import Result
from deskwork.world.workspace import Workspace

MAX_CALLS = 20_000
MAX_RECORDED_BYTES = 20 * 2**20
MAX_PICTURES_FROM_CODE = 8

RUN_CODE = ("python_run", "shell_run")
_log = logging.getLogger("deskwork")

AnyTool = TypeVar("AnyTool", bound=ToolSpec)


class ToolCrash(ToolError):
    """A bug in a tool. The agent is told that the call failed, since nothing it does may end an episode."""


class Workplace(ABC, Generic[AnyTool]):
    code_limits = Limits()

    def __init__(self, tools: Iterable[AnyTool], confinement: Confinement) -> None:
        self.confinement = confinement
        # The name says nothing of the task.
        self.folder = Path(tempfile.mkdtemp(prefix="desk-")).resolve()
        self._remove_folder = weakref.finalize(self, remove_tree, self.folder)
        self.files = Workspace(self.folder / "workspace")
        self._tools = {tool.name: tool for tool in tools}
        self._calls: list[Call] = []
        self._answers: list[str] = []
        self._recorded_bytes = 0
        self._running: int | None = None
        """The number of the call that is being carried out."""
        self._pictures: list[Picture] = []
        self._halted = False
        self._lock = threading.RLock()

    @abstractmethod
    def perform(self, tool: AnyTool, arguments: Mapping[str, Any]) -> Result: ...

    @abstractmethod
    def now(self) -> datetime: ...

    @abstractmethod
    def wait(self, duration: timedelta) -> datetime: ...

    @property
    def workspace(self) -> Path:
        return self.files.root

    @property
    def backend(self) -> Backend:
        return choose_backend(self.confinement.sandbox)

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
                result = self.perform(self._tool(name), arguments)
                return self._with_pictures(result) if name in RUN_CODE else result
            except ToolError as error:
                self._calls[call.number - 1] = replace(call, error=str(error))
                raise
            finally:
                self._running = call.inside

    def stop(self) -> None:
        """End the agent's processes, from any thread. A later call starts them again."""
        if "_sandbox" in vars(self):
            self._sandbox.stop()

    def halt(self) -> None:
        self._halted = True
        with self._stilled():
            pass

    def close(self) -> None:
        self.halt()
        self._remove_folder()

    def _recorded(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """A plain copy, cut short once code has sent megabytes in a loop."""
        text = dumps(arguments)
        self._recorded_bytes += len(text)
        copy: dict[str, Any] = orjson.loads(text)
        if self._recorded_bytes > MAX_RECORDED_BYTES and len(text) > 1000:
            return {name[:50]: str(value)[:100] for name, value in list(copy.items())[:20]}
        return copy

    def _tool(self, name: str) -> AnyTool:
        if name not in self._tools:
            raise ToolError(f"There is no tool {name[:100]!r}.{did_you_mean(name, self._tools)}")
        return self._tools[name]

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

    @cached_property
    def _sandbox(self) -> Sandbox:
        return Sandbox(
            self.backend,
            self.workspace,
            self.folder / "scratch",
            now=self.now,
            tools=[name for name in self._tools if name not in RUN_CODE],
            call_tool=self._call_from_code,
            hidden=self.confinement.hidden,
            allow_network=self.confinement.allow_network,
            limits=self.code_limits,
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
class Machine:
    """A workplace as its tools see it."""

    place: Workplace[Any]

    @property
    def workspace(self) -> Workspace:
        return self.place.files

    def run_python(self, code: str) -> str:
        return self.place._sandbox.python(code).text

    def run_shell(self, command: str) -> str:
        return self.place._sandbox.shell(command).text

    def wait(self, duration: timedelta) -> datetime:
        return self.place.wait(duration)


@contextmanager
def crash_as_refusal(tool: str, consequence: str = "") -> Iterator[None]:
    try:
        yield
    except DeskworkError:  # The agent's mistake, or machinery of ours that failed and is no fair chance.
        raise
    except Exception as error:
        _log.warning("%s failed unexpectedly: %r", tool, error)
        raise ToolCrash(f"{tool} could not do this{consequence}. Try another way.") from error
