"""A database file that is a shared read-only base plus the pages that one fork has written."""

import itertools
import mmap
from dataclasses import dataclass, field
from typing import Any, cast

import apsw

PAGE_SIZE = 4096
MAX_GROWTH = 128 * 2**20


@dataclass
class Overlay:
    base: mmap.mmap | bytes
    size: int
    pages: dict[int, bytes] = field(default_factory=dict)

    def copy(self) -> "Overlay":
        return Overlay(self.base, self.size, dict(self.pages))

    def connect(self) -> apsw.Connection:
        """Open it. An overlay serves one connection: a second would keep stale pages."""
        name = f"fork-{next(_names)}"
        _waiting[name] = self
        connection = apsw.Connection(name, vfs=_VFS_NAME)
        connection.execute(
            "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = MEMORY; PRAGMA temp_store = MEMORY;"
            "PRAGMA synchronous = OFF; PRAGMA cache_size = -1024;"
            f"PRAGMA max_page_count = {(len(self.base) + MAX_GROWTH) // PAGE_SIZE}"
        ).fetchall()
        return connection


class _File:
    """SQLite's view of an overlay. It writes whole pages, and reads whole pages or part of the first."""

    def __init__(self, overlay: Overlay) -> None:
        self._overlay = overlay

    def xRead(self, amount: int, offset: int) -> bytes:
        number, start = divmod(offset, PAGE_SIZE)
        page = self._overlay.pages.get(number)
        return self._overlay.base[offset : offset + amount] if page is None else page[start : start + amount]

    def xWrite(self, data: bytes, offset: int) -> None:
        self._overlay.pages[offset // PAGE_SIZE] = bytes(data)
        self._overlay.size = max(self._overlay.size, offset + len(data))

    def xTruncate(self, size: int) -> None:
        self._overlay.size = size

    def xFileSize(self) -> int:
        return self._overlay.size

    def xSectorSize(self) -> int:
        return PAGE_SIZE

    def _nothing_to_do(self, *_: object) -> bool:
        return False

    # A private file in memory needs no locks or flushes.
    xLock = xUnlock = xSync = xClose = xCheckReservedLock = xFileControl = _nothing_to_do
    xDeviceCharacteristics = _nothing_to_do


class _OverlayVfs(apsw.VFS):
    def xFullPathname(self, name: str) -> str:
        return name

    def xAccess(self, pathname: str, flags: int) -> bool:
        return False

    def xOpen(self, name: Any, flags: list[int]) -> apsw.VFSFile:
        return cast(apsw.VFSFile, _File(_waiting.pop(name.filename())))


_VFS_NAME = "deskwork-overlay"
_names = itertools.count()
_waiting: dict[str, Overlay] = {}
_vfs = _OverlayVfs(_VFS_NAME, base="")  # SQLite forgets a VFS that nothing refers to.
