"""Other people's programs, such as a benchmark's grader or server, run confined from blocking code."""

import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from deskwork.sandbox.access import Network
from deskwork.sandbox.backends import Backend, Bubblewrap
from deskwork.sandbox.errors import SandboxError
from deskwork.sandbox.launch import Launch, make_folders, plan_launch
from deskwork.sandbox.output import Capture
from deskwork.sandbox.process import Garbled, GuestProcess, Overdue, Oversized
from deskwork.sandbox.program import LINE_BYTES, PROGRAM_LIMITS, RUNTIME_NEEDS

Command = Sequence[str | Path]
_BEGUN = "sandbox-begun"  # Tells a program that failed from a sandbox that did.


@dataclass(frozen=True, slots=True)
class Ran:
    code: int | None
    """None when its time ran out."""
    output: str


class Service:
    """A running program that speaks in lines of JSON. Its methods raise `Lost`. Always close it."""

    def __init__(self, launch: Launch) -> None:
        self._launch = launch
        self._process = GuestProcess(launch)
        self._ending = threading.Lock()
        self._printed = Capture(launch.limits.output_bytes)

    @property
    def alive(self) -> bool:
        return self._process.exit_code is None

    def send(self, message: Mapping[str, Any], deadline: float) -> None:
        self._process.send(message, self._printed, deadline)

    def receive(self, deadline: float) -> dict[str, Any]:
        """The next JSON object. Other lines, such as a banner, are passed over."""
        while True:
            try:
                return self._process.receive(self._printed, deadline, LINE_BYTES)
            except Oversized:
                raise
            except Garbled:
                continue

    def finish(self, seconds: float) -> Ran:
        try:
            code = self._process.finish(self._printed, time.monotonic() + seconds)
        except Overdue:
            code = None
        return Ran(code, self._printed.text())

    def last_words(self) -> str:
        self._process.drain(self._printed)
        return self._printed.text()[-1500:].strip()

    def kill(self) -> None:
        """Returns when every process is gone. It may be called while another thread waits for a message."""
        with self._ending:
            if self.alive:
                self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.close()
        self._launch.discard()


@dataclass(frozen=True)
class Enclosure:
    """What a program may use. `python` on its `PATH` has Deskwork's libraries and the machine's clock."""

    backend: Backend
    folder: Path
    """Where it starts, and may write."""
    scratch: Path
    """Holds its `HOME` and `TMPDIR`, as `home` and `tmp`."""
    readable: Sequence[Path] = ()
    writable: Sequence[Path] = ()
    hidden: Sequence[Path] = ()
    environment: Mapping[str, str] = field(default_factory=dict)
    programs: Sequence[Path] = ()
    """Folders to put first on its `PATH`."""
    allow_network: bool = False

    def start(self, command: Command) -> Service:
        try:
            make_folders(self.folder, self.scratch)
            launch = plan_launch(
                self.backend,
                "program",
                *map(str, (PROGRAM_LIMITS.file_bytes, *command)),
                workspace=self.folder,
                scratch=self.scratch,
                hidden=self.hidden,
                network=Network(unlimited=self.allow_network),
                limits=PROGRAM_LIMITS,
                readable=[*map(Path, RUNTIME_NEEDS), *self.readable],
                writable=self.writable,
            )
            search_path = ":".join([*map(str, self.programs), launch.environment["PATH"]])
            variables = {**launch.environment, "PATH": search_path, **self.environment}
            if self.backend.name == Bubblewrap.name:
                # Only the other backends need it, and it would mislead a Python of another version.
                variables.pop("PYTHONPATH", None)
            return Service(replace(launch, environment=variables))
        except OSError as error:
            raise SandboxError(f"The sandbox '{self.backend.name}' did not start: {error}") from error

    def run(self, command: Command, seconds: float) -> Ran:
        """Returns when the command and all that it started are gone."""
        service = self.start(["sh", "-c", f'echo {_BEGUN}; exec "$@"', "sh", *command])
        try:
            ran = service.finish(seconds)
        finally:
            service.close()
        before, begun, output = ran.output.partition(f"{_BEGUN}\n")
        if not begun:
            raise SandboxError(f"The sandbox '{self.backend.name}' did not start: {before.strip()}")
        return Ran(ran.code, before + output)
