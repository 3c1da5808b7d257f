"""The ways to confine a command, and the choice between them."""

import os
import shutil
import subprocess
import sys
from collections.abc import Hashable, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from deskwork.config.errors import UsageError, did_you_mean
from deskwork.sandbox.access import Access, Network, interpreter, plan_access
from deskwork.sandbox.bubblewrap import bubblewrap_command
from deskwork.sandbox.installation import loader_environment
from deskwork.sandbox.launchers import launcher
from deskwork.sandbox.limits import Limits


class Backend(Hashable, Protocol):
    name: str
    confined: bool

    def obstacle(self) -> str | None:
        """Why this machine cannot use the backend, if it cannot."""

    def wrap(self, command: Sequence[str], access: Access, limits: Limits) -> list[str]:
        """A command that runs `command` confined, with the same streams, folder and environment."""


class Bubblewrap:
    name = "bubblewrap"
    confined = True

    def obstacle(self) -> str | None:
        if sys.platform != "linux":
            return "it needs Linux"
        if shutil.which("bwrap") is None:
            return "it is not installed (apt install bubblewrap)"
        failure = _try_out(self)
        return failure and f"it needs the right to make user namespaces, and failed with: {failure}"

    def wrap(self, command: Sequence[str], access: Access, limits: Limits) -> list[str]:
        return bubblewrap_command(command, access)


class Sandlock:
    name = "sandlock"
    confined = True

    def obstacle(self) -> str | None:
        if sys.platform != "linux":
            return "it needs Linux"
        if find_spec("sandlock") is None:
            return "it is not installed (pip install sandlock)"
        failure = _try_out(self)
        return (
            failure and f"it needs Linux 6.12 or later with Landlock and seccomp, and failed with: {failure}"
        )

    def wrap(self, command: Sequence[str], access: Access, limits: Limits) -> list[str]:
        spec = find_spec("sandlock")
        assert spec and spec.origin
        settings = (Path(spec.origin).parents[1], limits.processes)
        ports = ["*"] if access.network.unlimited else access.network.ports
        arguments = (*settings, "--", *ports, "--", *access.readable, "--", *access.writable, "--", *command)
        return [*launcher("under_sandlock"), *map(str, arguments)]


class Unconfined:
    name = "none"
    confined = False

    def obstacle(self) -> str | None:
        return None if os.name == "posix" else "it needs Linux or macOS"

    def wrap(self, command: Sequence[str], access: Access, limits: Limits) -> list[str]:
        return list(command)


BACKENDS: tuple[Backend, ...] = (Bubblewrap(), Sandlock(), Unconfined())
"""In order of preference."""


def choose_backend(name: str = "auto") -> Backend:
    """The named backend. `auto` is the first confining one that works here, and never `none`."""
    candidates = [each for each in BACKENDS if each.name == name or (name == "auto" and each.confined)]
    if not candidates:
        names = ["auto", *(backend.name for backend in BACKENDS)]
        raise UsageError(
            f"Unknown sandbox {name!r}.{did_you_mean(name, names)} Choose from {', '.join(names)}."
        )
    for backend in candidates:
        if _obstacle(backend) is None:
            return backend
    reasons = "".join(f"\n  {backend.name}: {_obstacle(backend)}" for backend in candidates)
    raise UsageError(
        f"The sandbox cannot run on this machine.{reasons}\n"
        "Use a machine that supports it, or choose the sandbox 'none' to run the agent's code unconfined, "
        "with access to your files and to the answers."
    )


@cache
def _obstacle(backend: Backend) -> str | None:
    return backend.obstacle()


def _try_out(backend: Backend) -> str | None:
    """Version numbers do not tell what a container or a security policy forbids; running something does."""
    command = backend.wrap([str(interpreter()), "-V"], plan_access([], [], set(), Network()), Limits())
    try:
        trial = subprocess.run(
            command, input="", capture_output=True, errors="replace", env=loader_environment(), timeout=60
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return type(error).__name__
    if trial.returncode == 0:
        return None
    return trial.stderr.strip().rpartition("\n")[2] or f"exit code {trial.returncode}"
