"""The Python that runs an original's own programs, and the libraries that it lacks."""

import ast
import os
import subprocess
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from deskwork.config.env_file import variable
from deskwork.sandbox.access import interpreter
from deskwork.sandbox.installation import loader_environment
from deskwork.tasks.origins import Origin

_DISTRIBUTIONS = {
    "PIL": "pillow",
    "cv2": "opencv-python-headless",
    "docx": "python-docx",
    "pptx": "python-pptx",
    "psycopg2": "psycopg2-binary",
    "yaml": "pyyaml",
}
_FINDS = "import importlib.util, sys; print(importlib.util.find_spec(sys.argv[1]).origin)"


class Interpreter:
    """The one that `DESKWORK_KIND_PYTHON` names, else the one in the folder's `.venv`, else Deskwork's."""

    def __init__(self, origin: Origin) -> None:
        self._variable = f"DESKWORK_{origin.kind.upper()}_PYTHON"
        named, beside = variable(self._variable), origin.path / ".venv" / "bin" / "python"
        self._path = Path(named).expanduser().absolute() if named else beside if beside.exists() else None
        self._home = beside.parents[1]
        self._found: dict[str, Path | None] = {}

    @property
    def command(self) -> str | Path:
        return self._path or "python"

    def script(self, file: Path) -> list[str | Path]:
        """The command for a loader's own script, whose file is hidden in a sandbox."""
        foreign = self._path and self._path.resolve() != interpreter()
        return [
            *(["env", "-u", "PYTHONPATH"] if foreign else []),
            self.command,
            "-c",
            file.read_text(encoding="utf-8"),
        ]

    @property
    def readable(self) -> list[Path]:
        return installation_of(self._path) if self._path else []

    @property
    def programs(self) -> list[Path]:
        return [self._path.parent] if self._path else []

    def lacking(self, modules: Iterable[str]) -> list[str]:
        """An obstacle that says what to install, or none."""
        if self._path and not (self._path.is_file() and os.access(self._path, os.X_OK)):
            return [f"{self._variable} names {self._path}, which is no program."]
        names = " ".join(
            sorted(_DISTRIBUTIONS.get(name, name) for name in set(modules) if not self.place_of(name))
        )
        if not names:
            return []
        other = "" if self._path else f", or make an environment for it at {self._home}"
        return [f"Libraries are missing: `pip install {names}` for {self._path or sys.executable}{other}."]

    def place_of(self, module: str) -> Path | None:
        """The folder of a library, found without importing it."""
        if module not in self._found:
            command = [str(self._path or sys.executable), "-E", "-c", _FINDS, module]
            asked = subprocess.run(command, capture_output=True, cwd="/", env=loader_environment())
            self._found[module] = None if asked.returncode else Path(os.fsdecode(asked.stdout.strip())).parent
        return self._found[module]


def installation_of(python: Path) -> list[Path]:
    """Its virtual environment and the Python behind it. Of a prefix such as /usr, only what Python needs."""
    prefixes = python.parent.parent, python.resolve().parent.parent
    return [python, *(prefix / part for prefix in prefixes for part in ("bin", "lib", "lib64", "pyvenv.cfg"))]


def imported_by(source: str) -> set[str]:
    """The libraries that a program needs, with those of any tests that it holds as text."""
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        return set(_imports(ast.parse(source))) - sys.stdlib_module_names
    return set()


def _imports(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Import(names=names):
            yield from (alias.name.partition(".")[0] for alias in names)
        case ast.ImportFrom(module=str(module), level=0):
            yield module.partition(".")[0]
        case ast.Constant(value=str(text)) if "def test" in text:
            yield from imported_by(text)
        case ast.ExceptHandler():  # What is imported here only stands in for something else.
            pass
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _imports(child)
