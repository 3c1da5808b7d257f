"""From what a guest may use to the command that starts it."""

import shutil
import stat
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from deskwork.sandbox.access import Network, plan_access, secrets
from deskwork.sandbox.backends import Backend
from deskwork.sandbox.installation import install_guest
from deskwork.sandbox.launchers import launcher
from deskwork.sandbox.limits import Limits


@dataclass(frozen=True, slots=True)
class Launch:
    confined_command: list[str]
    environment: dict[str, str]
    workspace: Path
    installation: Path
    limits: Limits

    def command(self, lifeline: int) -> list[str]:
        """Runs until the pipe `lifeline` can be read."""
        settings = (lifeline, self.limits.processes, self.limits.memory_bytes)
        return [*launcher("keeper"), *map(str, settings), *self.confined_command]

    def discard(self) -> None:
        shutil.rmtree(self.installation, ignore_errors=True)


def plan_launch(
    backend: Backend,
    module: str,
    *arguments: str,
    workspace: Path,
    scratch: Path,
    hidden: Iterable[Path],
    network: Network,
    limits: Limits,
    readable: Sequence[Path] = (),
    writable: Sequence[Path] = (),
    search_path: Sequence[str] = (),
) -> Launch:
    """Installs a Python under `scratch`, to run `main` in one of the guest's modules."""
    closed = secrets(hidden)
    home, temporary = scratch / "home", scratch / "tmp"
    folder = Path(tempfile.mkdtemp(prefix="python-", dir=scratch))
    installed = install_guest(folder, closed, search_path)
    access = plan_access(
        [*installed.readable, *readable], [workspace, home, temporary, *writable], closed, network
    )
    # -P, or a json.py left in the workspace would break the next start.
    command = [
        str(installed.python),
        "-P",
        "-c",
        f"__import__('_guest.{module}').{module}.main()",
        *arguments,
    ]
    environment = installed.environment | {"HOME": str(home), "TMPDIR": str(temporary)}
    return Launch(backend.wrap(command, access, limits), environment, workspace, folder, limits)


def make_folders(workspace: Path, scratch: Path) -> None:
    """Earlier code may have removed a folder, replaced it or locked itself out."""
    for folder in (workspace, scratch, scratch / "home", scratch / "tmp"):
        if folder.is_symlink() or not folder.is_dir():
            folder.unlink(missing_ok=True)
            folder.mkdir(mode=stat.S_IRWXU, parents=True)
        elif (mode := folder.stat().st_mode) & stat.S_IRWXU != stat.S_IRWXU:
            folder.chmod(mode | stat.S_IRWXU)
