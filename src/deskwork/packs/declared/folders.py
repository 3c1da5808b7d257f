"""A task's folders of input files and of correct output."""

import unicodedata
from pathlib import Path

from deskwork.config.errors import AuthoringError
from deskwork.packs.pack import is_litter
from deskwork.tasks.folders import MAX_KEPT_BYTES, MAX_KEPT_FILES
from deskwork.world.workspace import MAX_FILE_BYTES


def files_under(folder: Path) -> dict[str, bytes]:
    """By path inside it. A folder that is absent has none."""
    inside = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    paths = sorted((p for p in inside if not any(map(is_litter, [p, *p.parents]))), key=Path.as_posix)
    sizes = [(folder / path).stat().st_size for path in paths]
    if len(paths) > MAX_KEPT_FILES or sum(sizes) > MAX_KEPT_BYTES or max(sizes, default=0) > MAX_FILE_BYTES:
        raise AuthoringError(
            f"{folder} may hold {MAX_KEPT_FILES:,} files, of {MAX_FILE_BYTES >> 20} MB each "
            f"and {MAX_KEPT_BYTES >> 20} MB in all."
        )
    # macOS spells й in a name as two characters.
    return {unicodedata.normalize("NFC", path.as_posix()): (folder / path).read_bytes() for path in paths}
