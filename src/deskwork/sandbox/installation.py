"""The guest's own Python: a virtual environment of links to the libraries that it may see.

Python has to list a folder to import from it, and a folder that holds a secret cannot be listed.
"""

import os
import shutil
import sysconfig
from collections.abc import Iterable, Set
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from deskwork.sandbox.access import PROGRAM_FOLDERS, entries, interpreter, site_folders, standard_library

GUEST = Path(__file__).with_name("guest")


@dataclass(frozen=True, slots=True)
class Installation:
    python: Path
    environment: dict[str, str]
    readable: list[Path]


def install_guest(folder: Path, hidden: Set[Path], search_path: Iterable[str] = ()) -> Installation:
    programs = folder / "bin"
    programs.mkdir()
    for name in ("python", "python3"):
        (programs / name).symlink_to(interpreter())
    (folder / "pyvenv.cfg").write_text(
        f"home = {interpreter().parent}\ninclude-system-site-packages = false\n"
    )
    if bash := shutil.which("bash", path=os.pathsep.join(PROGRAM_FOLDERS)):
        (programs / "sh").symlink_to(bash)  # guest/shell.py says why.
    shutil.copyfile(GUEST / "date.sh", programs / "date")
    (programs / "date").chmod(0o755)

    libraries = Path(sysconfig.get_path("purelib", "venv", vars={"base": str(folder)}))
    shutil.copytree(GUEST, libraries / "_guest", ignore=shutil.ignore_patterns("__pycache__"))
    (libraries / "clock.pth").write_text("import _guest.clock; _guest.clock.install()\n")
    linked = _link_entries(site_folders(), libraries, hidden)

    environment = {
        "PATH": os.pathsep.join((str(programs), *search_path, *PROGRAM_FOLDERS)),
        "LANG": "C.UTF-8",
        "USER": "agent",
        "TZDIR": str(files("tzdata") / "zoneinfo"),
        "PYTHONUTF8": "1",
        "PYTHONIOENCODING": "utf-8:backslashreplace",
        "PYTHONUNBUFFERED": "1",  # Keeps standard output and error in order.
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTHONHASHSEED": "0",
        "OPENBLAS_NUM_THREADS": "1",  # A buffer for each core would use up the memory limit.
        **loader_environment(),
    }
    if any(path.is_relative_to(standard_library()) for path in hidden):
        _link_entries([standard_library()], folder / "stdlib", hidden)
        environment["PYTHONPATH"] = str(folder / "stdlib")
    return Installation(programs / "python", environment, [folder, *linked])


def loader_environment() -> dict[str, str]:
    """Some builds of Python cannot start without this part of the user's environment."""
    return {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}


def _link_entries(sources: Iterable[Path], folder: Path, hidden: Set[Path]) -> list[Path]:
    folder.mkdir(exist_ok=True)
    linked: dict[str, Path] = {}
    for source in sources:
        for entry in entries(source):
            if entry not in hidden and entry.name not in linked:
                (folder / entry.name).symlink_to(entry)
                linked[entry.name] = entry
    return list(linked.values())
