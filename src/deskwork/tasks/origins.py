"""Other people's tasks, selected as `KIND:PATH`: a pack, or a kind under `deskwork.originals`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from deskwork.config.errors import UsageError, did_you_mean
from deskwork.language.codes import Lang

if TYPE_CHECKING:
    from deskwork.tasks.protocols import Task

PACK = "pack"
PLUGINS = "deskwork.packs"
"""The group of entry points, each of which names a package that is a pack."""

_LOADERS = Path(__file__).parents[1] / "originals"
_SELECTOR = re.compile(r"([\w-]+):(.*)", re.DOTALL)


@dataclass(frozen=True)
class Origin:
    kind: str
    path: Path

    def __str__(self) -> str:
        return f"{self.kind}:{self.path}"

    def load(self, seeds: Sequence[int], langs: Sequence[Lang]) -> "Sequence[Task]":
        """Calls the package's `load(origin, seeds, langs)`. A fixed task ignores the last two."""
        if not self.path.is_dir():
            raise UsageError(f"{self.kind}: needs a folder, and {self.path} is none.")
        loader = "deskwork.packs" if self.kind == PACK else f"deskwork.originals.{self.kind}"
        try:
            tasks: Sequence[Task] = import_module(loader).load(self, seeds, langs)
        except OSError as error:
            raise UsageError(f"{error.filename or self.path} cannot be read: {error.strerror}.") from None
        return tasks


def kinds() -> list[str]:
    return sorted([PACK, *(package.parent.name for package in _LOADERS.glob("*/__init__.py"))])


def installed_pack(name: str) -> Origin | None:
    from importlib.metadata import entry_points

    for entry in entry_points(group=PLUGINS, name=name):
        spec = find_spec(entry.module)
        if spec is None or not spec.submodule_search_locations:
            raise UsageError(f"The installed pack {name} names {entry.module}, which is no package.")
        return Origin(PACK, Path(next(iter(spec.submodule_search_locations))).resolve())
    return None


def is_origin(selector: str) -> bool:
    return bool(_SELECTOR.fullmatch(selector))


def parse_origin(selector: str) -> Origin:
    found = _SELECTOR.fullmatch(selector)
    known = f"Kinds: {', '.join(kinds())}."
    if not found or not found[2] or "\0" in selector:
        raise UsageError(f"{selector!r} is not KIND:PATH. {known}")
    if found[1] not in kinds():
        raise UsageError(f"There is no kind {found[1]!r}.{did_you_mean(found[1], kinds())} {known}")
    try:
        return Origin(found[1], Path(found[2]).expanduser().resolve())
    except (OSError, RuntimeError) as error:
        raise UsageError(f"{found[2]} cannot be read: {error}") from None
