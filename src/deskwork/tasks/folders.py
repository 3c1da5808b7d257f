"""An episode's temporary folder, which the agent's code may have left in any state."""

import shutil
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from deskwork.config.errors import ToolError
from deskwork.world.workspace import MAX_FILE_BYTES, Entry, Workspace

MAX_KEPT_FILES = 2000
MAX_KEPT_BYTES = 200 * 2**20
MAX_ENTRIES_SEEN = 50_000


def fill(workspace: Workspace, files: Mapping[str, bytes]) -> None:
    remove_tree(workspace.root)
    workspace.root.mkdir()
    for path, data in files.items():
        workspace.write(path, data)


def entries_in(workspace: Workspace) -> list[Entry]:
    found: list[Entry] = []
    with suppress(ToolError):
        found += islice(workspace.walk(), MAX_ENTRIES_SEEN)
    return found


def complete(workspace: Workspace, entries: Sequence[Entry]) -> None:
    """Add the empty folders and the right to run files. Only just after `fill`, when there is no link."""
    for entry in entries:
        with suppress(OSError):
            if entry.kind == "folder":
                (workspace.root / entry.path).mkdir()
            elif entry.is_executable:
                (workspace.root / entry.path).chmod(0o755)


def files_in(workspace: Workspace, first: Sequence[str]) -> dict[str, bytes]:
    """The ordinary files. Those in `first` are taken before scratch files can use up the limits."""
    found = [entry.path for entry in entries_in(workspace) if entry.kind == "file"]
    wanted = {path.casefold() for path in first}
    files: dict[str, bytes] = {}
    size = 0
    for path in dict.fromkeys([*first, *sorted(found, key=lambda path: path.casefold() not in wanted)]):
        if len(files) >= MAX_KEPT_FILES:
            break
        with suppress(ToolError):
            files[path] = workspace.read(path, min(MAX_FILE_BYTES, MAX_KEPT_BYTES - size))
            size += len(files[path])
    return files


def remove_tree(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except FileNotFoundError:
        pass
    except (OSError, RecursionError):
        # Locked or very deep folders, or a link in the folder's place, which chmod would follow.
        if not folder.is_symlink():
            subprocess.run(["chmod", "-R", "u+rwx", folder], capture_output=True)
        subprocess.run(["rm", "-rf", folder], capture_output=True)
