"""Writing a run folder, so that it survives being killed at any moment."""

import errno
import hashlib
import os
import re
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Self

import orjson
from filelock import FileLock, Timeout

from deskwork.config.errors import UsageError
from deskwork.config.jsontext import dumps
from deskwork.runs.manifest import MANIFEST, Manifest, read_manifest
from deskwork.runs.results import RESULTS, Job, Result

SPENDING = "spending.jsonl"
_LOCK = ".lock"
_UNFINISHED_MANIFEST = f"{MANIFEST}.part"


class RunFolder:
    """While it is entered, no other run can use the folder."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = FileLock(path / _LOCK, blocking=False, thread_local=False)
        self._logs: dict[str, BinaryIO] = {}

    def __enter__(self) -> Self:
        with self.writing():
            existing_manifest(self.path)
            self.path.mkdir(parents=True, exist_ok=True)
            try:
                self._lock.acquire()
            except Timeout:
                raise UsageError(
                    f"Another run is using {self.path}. Wait for it, or choose another --out."
                ) from None
            for name in (RESULTS, SPENDING):
                _end_last_line(self.path / name)
        return self

    def __exit__(self, *_: object) -> None:
        while self._logs:
            with suppress(OSError):  # `append` has reported it.
                self._logs.popitem()[1].close()
        self._lock.release()

    def write_manifest(self, manifest: Manifest) -> None:
        with self.writing():
            (self.path / _UNFINISHED_MANIFEST).write_bytes(dumps(manifest.model_dump(), indent=True) + b"\n")
            (self.path / _UNFINISHED_MANIFEST).replace(self.path / MANIFEST)

    def add_to_manifest(self, new: Manifest) -> None:
        old = existing_manifest(self.path)
        self.write_manifest(old.joined_with(new, self.path) if old else new)

    def append(self, name: str, record: object) -> None:
        with self.writing():
            if name not in self._logs:
                self._logs[name] = (self.path / name).open("ab")
            self._logs[name].write(dumps(record) + b"\n")
            self._logs[name].flush()

    def add_result(self, result: Result) -> None:
        """An episode counts from this moment, so its files must be written first."""
        self.append(RESULTS, result.model_dump())

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
            advice = " What was finished is saved: free some space, and run the same command again." * is_full
            raise UsageError(f"Cannot write to {self.path}: {error.strerror}.{advice}") from error


def existing_manifest(path: Path) -> Manifest | None:
    """None for a folder that is absent or empty. One that holds other things is refused."""
    if (path / MANIFEST).exists():
        return read_manifest(path)
    if path.exists() and (
        not path.is_dir() or {e.name for e in path.iterdir()} - {_LOCK, _UNFINISHED_MANIFEST}
    ):
        raise UsageError(f"{path} is neither a run folder nor empty. Choose another --out.")
    return None


def spent_in(path: Path) -> float:
    """Dollars, with those of episodes that were cut off or run again."""
    total = 0.0
    with suppress(FileNotFoundError), (path / SPENDING).open("rb") as file:
        for line in file:
            with suppress(orjson.JSONDecodeError):
                total += orjson.loads(line)["cost_usd"] or 0
    return total


def episode_path(job: Job) -> str:
    parts = [job.model or "scripted", job.harness, *job.task.split("/"), str(job.repeat)]
    return "/".join(["episodes", *map(_file_name, parts)])


def _file_name(name: str) -> str:
    """Distinct names stay distinct, also where letter case does not count."""
    safe = re.sub(r"[^a-z0-9._-]+", "-", name.lower())[:80].strip(".-")
    return safe if safe == name else f"{safe}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:6]}"


def _end_last_line(path: Path) -> None:
    """Drop a last line that was cut short. One that lacks only its newline is kept."""
    with suppress(FileNotFoundError), path.open("r+b") as file:
        last = b"".join(deque(file, maxlen=1))
        if last and not last.endswith(b"\n"):
            try:
                orjson.loads(last)
                file.write(b"\n")
            except orjson.JSONDecodeError:
                file.truncate(file.seek(-len(last), os.SEEK_END))
