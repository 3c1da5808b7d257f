"""The base world of a language: built on first use, cached on disk, shared by every fork."""

import hashlib
import mmap
import sys
import time
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import TypeVar

import apsw
from filelock import FileLock

from deskwork.config.cache import cache_folder
from deskwork.config.release import sources_digest
from deskwork.language.locales import Language
from deskwork.world.app import App
from deskwork.world.context import Context
from deskwork.world.database import Database
from deskwork.world.draws import Draws
from deskwork.world.indexing import Searched
from deskwork.world.overlay import PAGE_SIZE, Overlay
from deskwork.world.world import State

T = TypeVar("T")

START = datetime(2026, 6, 10, 9, 30)
"""When every episode starts, in the company's zone: a Wednesday morning."""

KEEP_OLD_FILES_SECONDS = 30 * 24 * 3600

# A cached file is the database, then the version, then a checksum of both.
_VERSION_SIZE = 12
_CHECKSUM_SIZE = 4


@dataclass(frozen=True)
class Base:
    version: str
    """A digest of the rows, so it changes only when the data does."""
    state: State


def load_base(apps: Sequence[App], language: Language, sources: Iterable[Path]) -> Base:
    """`sources` are the folders whose code and words decide the data."""
    path = cache_folder() / "worlds" / f"{language.code}-{sources_digest(*sources)}.world"
    image = _read(path) or _build_once(path, apps, language)
    size = len(image) - _VERSION_SIZE - _CHECKSUM_SIZE
    start = START.replace(tzinfo=language.zone)
    state = with_apps(State(language, Overlay(image, size), start, Draws("world"), {}), apps)
    return Base(image[size : size + _VERSION_SIZE].decode(), state)


def with_apps(state: State, apps: Sequence[App]) -> State:
    """A state that keeps these apps' search indexes current, and runs their timers."""
    timers = (*state.timers, *(timer for app in apps for timer in app.timers))
    return replace(state, searched={**state.searched, **_searched(apps)}, timers=timers)


def create_tables(app: App, db: Database) -> None:
    for statement in (statement for table in app.tables for statement in table.schema()):
        db.all(statement)


def write_history(app: App, ctx: Context) -> None:
    for history in app.histories:
        # The stream's name leaves the language out: all three get the same company.
        history(replace(ctx, draws=Draws("history", app.name, history.__name__)))


def _searched(apps: Sequence[App]) -> Searched:
    return {table.name: table.search for app in apps for table in app.tables if table.search}


def _read(path: Path) -> mmap.mmap | None:
    """None when the file is missing or damaged."""
    try:
        with path.open("rb") as file:
            image = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except (OSError, ValueError):
        return None
    return image if _checksum(memoryview(image)[:-_CHECKSUM_SIZE]) == image[-_CHECKSUM_SIZE:] else None


def _checksum(data: bytes | memoryview) -> bytes:
    return zlib.crc32(data).to_bytes(_CHECKSUM_SIZE)


def _build_once(path: Path, apps: Sequence[App], language: Language) -> mmap.mmap | bytes:
    image = b""
    # With a cache that cannot be written, the world is merely built again next time.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name(f"{language.code}.lock")):
            if built_meanwhile := _read(path):
                return built_meanwhile
            image = _build(apps, language)
            path.with_suffix(".part").write_bytes(image)
            path.with_suffix(".part").replace(path)
            for old in path.parent.glob(f"{language.code}-*"):
                if time.time() - old.stat().st_mtime > KEEP_OLD_FILES_SECONDS:
                    old.unlink()
    return _read(path) or image or _build(apps, language)


def _build(apps: Sequence[App], language: Language) -> bytes:
    connection = apsw.Connection(":memory:")
    connection.execute(f"PRAGMA page_size = {PAGE_SIZE}")
    db = Database(connection, language.zone, _searched(apps))
    tables = [table for app in apps for table in app.tables]
    with connection:
        for app in apps:
            create_tables(app, db)
        with db.in_bulk():
            for app in _watched(apps, f"Building the {language.code} world, once"):
                write_history(app, Context(db, language, START.replace(tzinfo=language.zone), Draws()))
        digest = hashlib.blake2b(digest_size=_VERSION_SIZE // 2)
        for table in tables:
            for row in connection.execute(f"SELECT * FROM {table.name} ORDER BY rowid"):
                digest.update(ascii(row).encode())
            if table.search:
                index = f"{table.name}_search"
                connection.execute(f"INSERT INTO {index} ({index}) VALUES ('optimize')")
    image = connection.serialize("main") + digest.hexdigest().encode()
    connection.close()
    return image + _checksum(image)


def _watched(steps: Sequence[T], title: str) -> Iterator[T]:
    """With a bar when someone is looking."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield from steps
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        yield from bar.track(steps, description=title)
