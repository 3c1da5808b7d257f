"""The ways to confine a command, and the choice between them."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Hashable, Sequence
from dataclasses import asdict
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from deskwork.config.errors import UsageError, did_you_mean
from deskwork.sandbox.access import Access, Network, interpreter, plan_access
from deskwork.sandbox.bubblewrap import bubblewrap_command
from deskwork.sandbox.installation import loader_environment
from deskwork.sandbox.launchers import hardened, launcher
from deskwork.sandbox.limits import Limits
from deskwork.sandbox.system_calls import ARCHITECTURES, nono_filter, sandlock_filter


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
        if not _can_filter():
            return "it needs Linux on x86-64, ARM64 or RISC-V"
        if find_spec("sandlock") is None:
            return "it is not installed (pip install sandlock)"
        failure = _try_out(self)
        return (
            failure and f"it needs Linux 6.12 or later with Landlock and seccomp, and failed with: {failure}"
        )

    def wrap(self, command: Sequence[str], access: Access, limits: Limits) -> list[str]:
        confined = _under("sandlock", "sandlock", command, access, limits)
        return hardened(confined, "/", access.writable, sandlock_filter(access.network))


class Nono:
    name = "nono"
    confined = True

    def obstacle(self) -> str | None:
        if sys.platform != "darwin" and not _can_filter():
            return "it needs macOS, or Linux on x86-64, ARM64 or RISC-V"
        if find_spec("nono_py") is None:
            return "it is not installed (pip install nono-py)"
        failure = _try_out(self)
        return failure and f"it needs macOS, or Linux 5.13 or later with Landlock, and failed with: {failure}"

    def wrap(self, command: Sequence[str], access: Access, limits: Limits) -> list[str]:
        confined = _under("nono", "nono_py", command, access, limits)
        if sys.platform == "darwin":
            return confined
        return hardened(confined, "/", access.writable, nono_filter(access.network))


class Unconfined:
    name = "none"
    confined = False

    def obstacle(self) -> str | None:
        return None if os.name == "posix" else "it needs Linux or macOS"

    def wrap(self, command: Sequence[str], access: Access, limits: Limits) -> list[str]:
        return list(command)


BACKENDS: tuple[Backend, ...] = (Bubblewrap(), Sandlock(), Nono(), Unconfined())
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


def survey_backends() -> dict[str, str | None]:
    """Each confining backend in order of preference, with the reason why it does not work here, if any."""
    return {backend.name: _obstacle(backend) for backend in BACKENDS if backend.confined}


@cache
def _obstacle(backend: Backend) -> str | None:
    return backend.obstacle()


def _can_filter() -> bool:
    return sys.platform == "linux" and os.uname().machine in ARCHITECTURES


def _under(name: str, library: str, command: Sequence[str], access: Access, limits: Limits) -> list[str]:
    spec = find_spec(library)
    assert spec and spec.origin
    policy = {
        "site": Path(spec.origin).parents[1],
        "writable": access.writable,
        "processes": limits.processes,
    }
    policy_json = json.dumps(policy | asdict(access.network), default=str)
    # The readable paths could outgrow a single argument.
    return [*launcher(f"under_{name}"), policy_json, *map(str, access.readable), "--", *command]


def _try_out(backend: Backend) -> str | None:
    """Version numbers do not tell what a container or a security policy forbids; running something does."""
    command = backend.wrap([str(interpreter()), "-V"], plan_access([], [], set(), Network()), Limits())
    # sandlock asks for a home, and a container's user may have none on record.
    environment = loader_environment() | {"HOME": os.devnull}
    try:
        trial = subprocess.run(
            command, input="", capture_output=True, errors="replace", env=environment, timeout=60
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return type(error).__name__
    if trial.returncode == 0:
        return None
    return trial.stderr.strip().rpartition("\n")[2] or f"exit code {trial.returncode}"
