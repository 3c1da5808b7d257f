"""A network with only loopback, shared by several sandboxes that share nothing else."""

import os
import subprocess
import weakref
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from deskwork.sandbox.access import Access, Network
from deskwork.sandbox.backends import Backend, Bubblewrap
from deskwork.sandbox.bubblewrap import bubblewrap_command
from deskwork.sandbox.errors import SandboxError
from deskwork.sandbox.installation import loader_environment
from deskwork.sandbox.launchers import launcher
from deskwork.sandbox.limits import Limits

NOBODY = "65534"
_NAMES = (Path("/etc/hosts"), Path("/etc/nsswitch.conf"))  # For `localhost`.


class PrivateNetwork:
    """It is held by open files and not by a process, so nothing of it can outlive Deskwork."""

    def __init__(self) -> None:
        pipe = subprocess.PIPE
        command = [*launcher("network"), "make"]
        with subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, env=loader_environment()
        ) as maker:
            assert maker.stdout and maker.stderr
            if not maker.stdout.readline():
                reason = maker.stderr.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise SandboxError(f"A private network needs the right to make user namespaces: {reason}")
            held = [os.open(f"/proc/{maker.pid}/ns/{kind}", os.O_RDONLY) for kind in ("user", "net")]
        self._namespaces = tuple(f"/proc/{os.getpid()}/fd/{each}" for each in held)
        self.close = weakref.finalize(self, _close_all, held)

    def backend(self, *, as_nobody: bool = False, blank: Sequence[Path] = ()) -> Backend:
        """bubblewrap on this network, whatever access is asked for.

        `as_nobody` is for servers that refuse to be root. A `blank` folder holds only what is granted in it,
        and takes new files, which are thrown away.
        """
        user = ("--uid", NOBODY, "--gid", NOBODY) if as_nobody else ()
        return _Joined(self, (*user, *(word for folder in blank for word in ("--tmpfs", str(folder)))))

    @staticmethod
    @cache
    def obstacle() -> str | None:
        if reason := Bubblewrap().obstacle():
            return f"A private network needs bubblewrap, and {reason}."
        try:
            PrivateNetwork().close()
        except SandboxError as error:
            return str(error)
        return None


def _close_all(files: Sequence[int]) -> None:
    for file in files:
        os.close(file)


@dataclass(eq=False)
class _Joined:
    network: PrivateNetwork
    options: tuple[str, ...]
    name: str = Bubblewrap.name
    confined: bool = True

    def obstacle(self) -> str | None:
        return PrivateNetwork.obstacle()

    def wrap(self, command: Sequence[str], access: Access, limits: Limits) -> list[str]:
        if not self.network.close.alive:  # Its files' numbers may be another network's by now.
            raise SandboxError("The private network is closed.")
        names = [path for path in _NAMES if path.exists() and path not in access.links]
        joined = replace(access, readable=[*access.readable, *names], network=Network(unlimited=True))
        confined = bubblewrap_command(command, joined, self.options)
        return [*launcher("network"), "join", *self.network._namespaces, *confined]
