"""A whole outside program, such as another harness, run confined."""

import asyncio
import os
from asyncio.subprocess import SubprocessStreamProtocol
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from io import FileIO
from pathlib import Path

from deskwork.sandbox.access import NETWORK_SETTINGS, Network
from deskwork.sandbox.backends import Backend
from deskwork.sandbox.errors import SandboxError
from deskwork.sandbox.guest import clock
from deskwork.sandbox.launch import Launch, make_folders, plan_launch
from deskwork.sandbox.limits import Limits
from deskwork.sandbox.process import KILL_SECONDS

LINE_BYTES = 16 * 1024**2
PROGRAM_LIMITS = Limits(memory_bytes=4 * 1024**3, processes=256, file_bytes=1024**3)
# Runtimes such as Node look up their own process, their user and the processors.
RUNTIME_NEEDS = ("/proc", "/etc/passwd", "/etc/group", "/sys/devices/system/cpu", *NETWORK_SETTINGS)


class _Pipes(SubprocessStreamProtocol):
    """asyncio's own `wait` also waits for the output to be read, so a flood would hang it."""

    def __init__(self) -> None:
        super().__init__(LINE_BYTES, asyncio.get_running_loop())
        self.exited = asyncio.Event()

    def process_exited(self) -> None:
        super().process_exited()
        self.exited.set()


class Program:
    """Made by `start_program`. Always stop it, even when it has ended."""

    def __init__(
        self, transport: asyncio.SubprocessTransport, pipes: _Pipes, lifeline: FileIO, launch: Launch
    ) -> None:
        assert pipes.stdin and pipes.stdout and pipes.stderr
        self.stdin, self.stdout, self.stderr = pipes.stdin, pipes.stdout, pipes.stderr
        self._transport = transport
        self._exited = pipes.exited
        self._lifeline = lifeline
        self._launch = launch

    async def wait(self) -> int:
        """The exit code, or 128 plus a signal's number. Whatever the program started has ended too."""
        await self._exited.wait()
        code = self._transport.get_returncode()
        assert code is not None
        return code if code >= 0 else 128 - code

    async def stop(self) -> None:
        """Returns when every process is gone. The streams then give what has arrived, and end."""
        if not self._lifeline.closed:
            # Closing would not do: a fork of this process may hold the pipe too.
            with self._lifeline, suppress(BrokenPipeError):
                self._lifeline.write(b".")
        with suppress(TimeoutError):
            await asyncio.wait_for(self._exited.wait(), KILL_SECONDS)
        self._transport.close()
        await self._exited.wait()
        await asyncio.to_thread(self._launch.discard)


async def start_program(
    backend: Backend,
    command: Sequence[str | Path],
    *,
    workspace: Path,
    scratch: Path,
    now: datetime,
    environment: Mapping[str, str] | None = None,
    readable: Sequence[Path] = (),
    ports: Sequence[int] = (),
    hidden: Sequence[Path] = (),
    allow_network: bool = False,
) -> Program:
    """Starts `command` in `workspace`, able to connect only to `ports` on 127.0.0.1.

    It can write to the workspace, to `scratch/home` (its `HOME`, which the caller may fill beforehand) and
    to `scratch/tmp`. `readable` is its installation, with any interpreter that it needs. A `PATH` in
    `environment` comes after the guest's Python. Time and output are the caller's to limit.
    """
    variables = dict(environment or {})
    search_path = [folder for folder in variables.pop("PATH", "").split(os.pathsep) if folder]

    def plan() -> Launch:
        folders = workspace.resolve(), scratch.resolve()
        make_folders(*folders)
        return plan_launch(
            backend,
            "program",
            *map(str, (PROGRAM_LIMITS.file_bytes, *command)),
            workspace=folders[0],
            scratch=folders[1],
            hidden=hidden,
            network=Network(sorted(set(ports)), allow_network),
            limits=PROGRAM_LIMITS,
            readable=[*map(Path, RUNTIME_NEEDS), *readable],
            search_path=search_path,
        )

    try:
        launch = await asyncio.to_thread(plan)
        return await _spawn(launch, clock.environment(now.timestamp(), str(now.tzinfo)) | variables)
    except OSError as error:
        raise SandboxError(f"The sandbox '{backend.name}' did not start: {error}") from error


async def _spawn(launch: Launch, variables: dict[str, str]) -> Program:
    watched, held = os.pipe()
    lifeline = FileIO(held, "w")
    try:
        transport, pipes = await asyncio.get_running_loop().subprocess_exec(
            _Pipes,
            *launch.command(watched),
            cwd=launch.workspace,
            env=launch.environment | variables,
            pass_fds=[watched],
            start_new_session=True,  # Out of reach of the terminal's Ctrl-C.
        )
    except BaseException:
        lifeline.close()
        launch.discard()
        raise
    finally:
        os.close(watched)
    return Program(transport, pipes, lifeline, launch)
