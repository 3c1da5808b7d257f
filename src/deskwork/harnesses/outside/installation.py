"""Finding a harness on this machine. Nothing is run for that, since it would run outside the sandbox."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path

import orjson

from deskwork.config.settings import Settings
from deskwork.harnesses.outside.recipe import Recipe

OWN_FOLDER = ".harnesses"
"""Where `make harnesses` installs. It is searched before `PATH`."""


@dataclass(frozen=True)
class Installation:
    program: Path
    version: str
    readable: list[Path]
    search_path: list[Path]


def find_installation(recipe: Recipe, settings: Settings) -> Installation | None:
    program = _which(recipe.command[0], settings)
    if program is None:
        return None
    readable = [program, *(settings.folder / Path(path).expanduser() for path in recipe.readable)]
    search_path, versions = [], []
    prefix = program.parents[1] if len(program.parents) > 1 else program
    if (prefix / "pyvenv.cfg").is_file():
        readable += [prefix, *_runtime((prefix / "bin" / "python").resolve())]
        search_path.append(program.parent)  # Or Hermes would put it first, and hide the sandbox's Python.
        sites = list(map(str, prefix.glob("lib/python*/site-packages")))
        versions = [found.version for found in distributions(name=recipe.package or "?", path=sites)]
    elif "node_modules" in program.parts:
        modules = Path(*program.parts[: program.parts.index("node_modules") + 1])
        readable.append(modules)
        with suppress(OSError, ValueError, KeyError):
            versions = [orjson.loads((modules / f"{recipe.package}/package.json").read_bytes())["version"]]
        if node := _which("node", settings):
            readable += _runtime(node)
            search_path.append(node.parent)
    return Installation(program, recipe.version or next(iter(versions), "unknown"), readable, search_path)


def _which(name: str, settings: Settings) -> Path | None:
    own = sorted(map(str, settings.folder.glob(f"{OWN_FOLDER}/*/bin")))
    wanted = str(settings.folder / Path(name).expanduser()) if os.sep in name else name
    found = shutil.which(wanted, path=os.pathsep.join([*own, settings.environ.get("PATH", "")]))
    return Path(found).resolve() if found else None


def _runtime(interpreter: Path) -> Iterator[Path]:
    """Not its whole prefix, which may be a folder of the user's such as ~/.local."""
    yield from (interpreter.parent, interpreter.parents[1] / "lib")
