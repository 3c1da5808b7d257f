"""An episode's folder of files. No path, `..` or link leads out of it.

Sandboxed code may swap a folder for a link at any moment, so a path is never checked and then used:
each folder on the way is opened from the one before it, following no link.
"""

import errno
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Literal

from deskwork.config.errors import ToolError
from deskwork.config.jsontext import valid_text

MAX_FILE_BYTES = 50 * 2**20
MAX_DEPTH = 32

_NO_LINKS = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
_HAS_DIR_FD = os.open in os.supports_dir_fd


@dataclass(frozen=True)
class Entry:
    path: str
    kind: Literal["file", "folder", "other"]
    size: int
    is_executable: bool = False

    @property
    def shown(self) -> str:
        """The path as valid text, which a file's name need not be."""
        return valid_text(self.path)


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = root

    def read(self, path: str, limit: int = MAX_FILE_BYTES) -> bytes:
        with self._at(path) as (folder, name):
            if _regular_size(path, os.stat(name, dir_fd=folder, follow_symlinks=False)) > limit:
                raise ToolError(f"{path} is larger than the limit of {limit // 2**20} MB.")
            with os.fdopen(os.open(name, os.O_RDONLY | _NO_LINKS, dir_fd=folder), "rb") as file:
                return file.read(min(limit, _regular_size(path, os.fstat(file.fileno()))))

    def write(self, path: str, data: bytes) -> str:
        """Create or replace a file, with the folders above it. Returns its path from the workspace."""
        if len(data) > MAX_FILE_BYTES:
            raise ToolError(f"{path} would be larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
        with self._at(path, create=True) as (folder, name):
            with suppress(FileNotFoundError):
                _regular_size(path, os.stat(name, dir_fd=folder, follow_symlinks=False))
            flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | _NO_LINKS
            with os.fdopen(os.open(name, flags, 0o644, dir_fd=folder), "wb") as file:
                file.write(data)
        return self.relative(path)

    def exists(self, path: str) -> bool:
        try:
            with self._at(path) as (folder, name):
                os.stat(name, dir_fd=folder, follow_symlinks=False)
        except ToolError:
            return False
        return True

    def move(self, source: str, target: str) -> None:
        if not self.exists(source):
            raise ToolError(f"There is no {source} in the workspace.")
        if self.exists(target):
            raise ToolError(f"{target} already exists. Delete it first, or choose another name.")
        if PurePosixPath(self.relative(target)).is_relative_to(self.relative(source)):
            raise ToolError("A folder cannot be moved into itself.")
        with self._at(source) as (old_folder, old), self._at(target, create=True) as (new_folder, new):
            os.rename(old, new, src_dir_fd=old_folder, dst_dir_fd=new_folder)

    def delete(self, path: str) -> None:
        if not self._parts(path):
            raise ToolError("The workspace itself cannot be deleted.")
        with self._at(path) as (folder, name):
            if stat.S_ISDIR(os.stat(name, dir_fd=folder, follow_symlinks=False).st_mode):
                shutil.rmtree(name, dir_fd=folder)
            else:
                os.unlink(name, dir_fd=folder)

    def walk(self, path: str = ".") -> Iterator[Entry]:
        """Everything below a folder, the upper levels first."""
        folders = [self.relative(path)]
        for position, current in enumerate(folders):
            try:
                entries = self._entries(current)
            except ToolError:
                if position == 0:
                    raise
                continue
            yield from entries
            folders += [entry.path for entry in entries if entry.kind == "folder"]

    def relative(self, path: str) -> str:
        return "/".join(self._parts(path)) or "."

    def _entries(self, path: str) -> list[Entry]:
        entries = []
        with self._at(path, enter=True) as (folder, name), os.scandir(folder or name) as found:
            for item in found:
                status = item.stat(follow_symlinks=False)
                inside = str(PurePosixPath(path, item.name))
                if stat.S_ISREG(status.st_mode):
                    entries.append(Entry(inside, "file", status.st_size, bool(status.st_mode & stat.S_IXUSR)))
                else:
                    entries.append(Entry(inside, "folder" if stat.S_ISDIR(status.st_mode) else "other", 0))
        return sorted(entries, key=lambda entry: entry.path)

    def _parts(self, path: str) -> tuple[str, ...]:
        pure = Path(os.path.normpath(self.root / path))
        if "\0" in path or not pure.is_relative_to(self.root):
            raise ToolError(f"{path!r} is outside the workspace. Use a path inside it, such as notes/a.txt.")
        parts = pure.relative_to(self.root).parts
        if len(parts) > MAX_DEPTH or any(len(os.fsencode(part)) > 255 for part in parts):
            raise ToolError(f"A path has at most {MAX_DEPTH} parts of at most 255 bytes each.")
        return parts

    @contextmanager
    def _at(
        self, path: str, *, create: bool = False, enter: bool = False
    ) -> Iterator[tuple[int | None, str]]:
        """The open folder that holds a path (with `enter`, the path itself), and the name in it."""
        *above, name = (*self._parts(path), ".") if enter else self._parts(path) or (".",)
        try:
            with ExitStack() as opened:
                yield self._descend(above, name, create, opened)
        except FileNotFoundError:
            raise ToolError(
                f"There is no {path} in the workspace. See what there is with files_list."
            ) from None
        except OSError as error:
            if error.errno in (errno.ELOOP, errno.ENOTDIR):
                raise ToolError(f"{path} leads through a link or a file, not a folder.") from None
            raise ToolError(f"{path}: {error.strerror}.") from None

    def _descend(
        self, above: list[str], name: str, create: bool, opened: ExitStack
    ) -> tuple[int | None, str]:
        if not _HAS_DIR_FD:  # Windows, which has no sandbox to race with.
            whole = self.root.joinpath(*above, name)
            if whole.resolve() != whole.absolute():
                raise OSError(errno.ELOOP, "link")
            if create:
                whole.parent.mkdir(parents=True, exist_ok=True)
            return None, str(whole)
        folder = None
        for part in [str(self.root), *above]:
            if create and folder is not None:
                with suppress(FileExistsError):
                    os.mkdir(part, dir_fd=folder)
            folder = os.open(part, os.O_RDONLY | os.O_DIRECTORY | _NO_LINKS, dir_fd=folder)
            opened.callback(os.close, folder)
        return folder, name


def _regular_size(path: str, status: os.stat_result) -> int:
    if not stat.S_ISREG(status.st_mode):
        kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a link or a special file"
        raise ToolError(f"{path} is {kind}, not an ordinary file.")
    return status.st_size
