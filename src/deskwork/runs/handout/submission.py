"""The files of a submission, from a folder or a ZIP. Nothing in it is trusted."""

import io
import os
import re
import stat
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from deskwork.config.errors import UsageError

MAX_PACKED_BYTES = 2 * 2**30
MAX_UNPACKED_BYTES = 5 * 2**30
MAX_FILE_BYTES = 500 * 2**20
MAX_MEMBERS = 20_000
MAX_RATIO = 100
_RATIO_FROM_BYTES = 10 * 2**20  # A small file may well be that repetitive, and harms nobody.
_MAX_LISTING_BYTES = 1000 * MAX_MEMBERS
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_LITTER = re.compile(r"__MACOSX|\.DS_Store|Thumbs\.db|desktop\.ini|(\._|~\$|\.~lock\.).*", re.IGNORECASE)
_ESCAPE = re.compile(r"^[/\\]|^[A-Za-z]:|(^|[/\\])\.\.([/\\]|$)")


@dataclass(frozen=True)
class Member:
    parts: tuple[str, ...]
    """From the submission's own name down. Bytes that are not UTF-8 are kept as surrogates."""
    size: int
    open: Callable[[], IO[bytes]] | None
    """None for a link or a special file in a folder."""


@contextmanager
def members_of(path: Path) -> Iterator[list[Member]]:
    """Without what operating systems and Office leave lying about."""
    with ExitStack() as held:
        try:
            if path.is_dir():
                members = list(islice(_in_folder(path, (path.resolve().name,)), MAX_MEMBERS + 1))
                _check_sizes(path, [member.size for member in members])
            elif path.exists() and not path.is_file():
                raise _refused(path, "it is neither a folder nor a file")
            else:
                members = _in_zip(path, held)
        except OSError as error:
            raise UsageError(f"{error.filename or path} cannot be read: {error.strerror or error}.") from None
        except RecursionError:
            raise _refused(path, "its folders are nested too deeply") from None
        except (BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError) as error:
            raise UsageError(f"{path} is neither a folder nor a sound ZIP: {error}.") from None
        yield [member for member in members if not any(map(_LITTER.fullmatch, member.parts[1:]))]


def _in_folder(folder: Path, above: tuple[str, ...]) -> Iterator[Member]:
    for path in sorted(folder.iterdir()):
        status, parts = path.lstat(), (*above, path.name)
        if stat.S_ISDIR(status.st_mode):
            yield from _in_folder(path, parts)
        elif stat.S_ISREG(status.st_mode):
            path.open("rb").close()
            yield Member(parts, status.st_size, partial(_opened, path))
        else:
            yield Member(parts, 0, None)


def _opened(path: Path) -> IO[bytes]:
    return path.open("rb")


class _Sipping(io.BufferedReader):
    """`ZipFile` reads the whole list of members in one go, before they can be counted."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _MAX_LISTING_BYTES:
            raise _refused(Path(self.name), f"it holds more than {MAX_MEMBERS:,} files")
        return super().read(size)


def _in_zip(path: Path, held: ExitStack) -> list[Member]:
    if (packed := path.stat().st_size) > MAX_PACKED_BYTES:
        raise _refused(path, f"it is larger than {MAX_PACKED_BYTES >> 30} GiB")
    archive = held.enter_context(ZipFile(held.enter_context(_Sipping(io.FileIO(os.fspath(path))))))
    entries = archive.infolist()
    _check_sizes(path, [entry.file_size for entry in entries])
    sizes = [(entry.file_size, entry.compress_size) for entry in entries]
    for size, shrunk in [*sizes, (sum(size for size, _ in sizes), packed)]:
        if size > max(_RATIO_FROM_BYTES, MAX_RATIO * shrunk):
            raise _refused(path, f"it would unpack to more than {MAX_RATIO} times its size")
    for entry in entries:
        if flaw := _flaw(entry):
            raise _refused(path, f"{entry.filename[:200]!r} {flaw}")
    files = [entry for entry in entries if entry.filename and not _name(entry).endswith("/")]
    paths = [tuple(part for part in _name(entry).split("/") if part not in ("", ".")) for entry in files]
    if twice := [parts for parts, count in Counter(paths).items() if count > 1]:
        raise _refused(path, f"it holds {'/'.join(twice[0])[:200]!r} twice")
    for entry in files:  # Damage is found now, and not when half of the tasks are graded.
        with archive.open(entry) as file:
            while file.read(2**20):
                pass
    return [
        Member((path.stem, *parts), entry.file_size, partial(archive.open, entry))
        for entry, parts in zip(files, paths, strict=True)
    ]


def _name(entry: ZipInfo) -> str:
    name = entry.orig_filename
    if not entry.flag_bits & _UTF8_NAME:
        name = name.encode("cp437").decode(errors="surrogateescape")
    # Some Windows programs part folders with a backslash. Elsewhere it may be half of a Chinese character.
    return name if "/" in name else name.replace("\\", "/")


def _flaw(entry: ZipInfo) -> str | None:
    if _ESCAPE.search(entry.orig_filename) or "\0" in entry.orig_filename:
        return "leads out of the folder"
    if stat.S_ISLNK(entry.external_attr >> 16):
        return "is a link"
    if entry.flag_bits & _ENCRYPTED:
        return "is encrypted"
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        return "is not packed by the usual method, Deflate"
    return None


def _check_sizes(path: Path, sizes: list[int]) -> None:
    if len(sizes) > MAX_MEMBERS:
        raise _refused(path, f"it holds more than {MAX_MEMBERS:,} files")
    if max(sizes, default=0) > MAX_FILE_BYTES:
        raise _refused(path, f"a file in it is larger than {MAX_FILE_BYTES >> 20} MiB")
    if sum(sizes) > MAX_UNPACKED_BYTES:
        raise _refused(path, f"its files come to more than {MAX_UNPACKED_BYTES >> 30} GiB")


def _refused(path: Path, reason: str) -> UsageError:
    return UsageError(f"{path} is refused: {reason}.")
