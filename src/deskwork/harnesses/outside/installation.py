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
UNKNOWN = "unknown"


@dataclass(frozen=True)
class Installation:
    folder: Path
    """Of deskwork.toml."""
    program: Path
    version: str
    readable: list[Path]
    search_path: list[Path]


def find_installation(recipe: Recipe, settings: Settings) -> Installation | None:
    readable = [settings.folder / Path(path).expanduser() for path in recipe.readable]
    if recipe.command[0] in ("python", "python3"):  # The sandbox has its own, with the installed libraries.
        return Installation(settings.folder, Path("python"), recipe.version or UNKNOWN, readable, [])
    program = _which(recipe.command[0], settings)
    if program is None:
        return None
    search_path, versions = [], []
    if prefix := _virtual_environment(program):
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
    else:
        readable.append(program)
    version = recipe.version or next(iter(versions), UNKNOWN)
    return Installation(settings.folder, program, version, readable, search_path)


def _which(name: str, settings: Settings) -> Path | None:
    own = sorted(map(str, settings.folder.glob(f"{OWN_FOLDER}/*/bin")))
    wanted = str(settings.folder / Path(name).expanduser()) if os.sep in name else name
    found = shutil.which(wanted, path=os.pathsep.join([*own, settings.environ.get("PATH", "")]))
    if found is None:
        return None
    # A virtual environment's Python is a link, and knows its environment only by the link's place.
    path = Path(found).parent.resolve() / Path(found).name
    return path if path.name.startswith("python") and _virtual_environment(path) else path.resolve()


def _virtual_environment(program: Path) -> Path | None:
    prefix = program.parent.parent
    return prefix if (prefix / "pyvenv.cfg").is_file() else None


def _runtime(interpreter: Path) -> Iterator[Path]:
    """Not its whole prefix, which may be a folder of the user's such as ~/.local."""
    yield from (interpreter.parent, interpreter.parents[1] / "lib")
