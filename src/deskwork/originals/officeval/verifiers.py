"""A checkout's verifiers, and what each needs."""

import re
from functools import cached_property
from pathlib import Path

from deskwork.config.text_files import read_text
from deskwork.originals.interpreter import Interpreter, imported_by
from deskwork.tasks.origins import Origin

PACKAGE = "verifiers"
_WINDOWS_ONLY = ("001", "008", "019", "022", "023", "030", "039", "074", "081")
"""For a copy that lacks the settings of OfficeVal's own tool."""
_WINDOWS_SETTING = re.compile(r"^COM_REQUIRED_VERIFIER_IDS\b[^=]*=([^)}]*)", re.MULTILINE)
_WINDOWS_MODULE = re.compile(r"win32|pythoncom|pywintypes")


class Verifiers:
    def __init__(self, origin: Origin) -> None:
        self.python = Interpreter(origin)
        self._root = origin.path
        self._obstacles: dict[str, list[str]] = {}

    def files(self, task: str) -> list[Path]:
        """The task's own verifier, and the modules that all share."""
        own = self._own(task)
        return [own, *self._shared] if own.is_file() else []

    def obstacles(self, task: str) -> list[str]:
        if task not in self._obstacles:
            self._obstacles[task] = self._find_obstacles(task)
        return list(self._obstacles[task])

    def _find_obstacles(self, task: str) -> list[str]:
        if task.rpartition("_")[2] in self._windows_only:
            return ["Its verifier needs Microsoft Office on Windows: use OfficeVal's own tool there."]
        if not (own := self._own(task)).is_file():
            return [f"Its verifier {own} is missing."]
        # A verifier that lacks a library may go on without it and score lower, so none is optional.
        modules = imported_by(read_text(own))
        for path in self._shared:
            if {path.stem, PACKAGE} & modules:
                modules |= imported_by(read_text(path))
        modules -= {PACKAGE, *(path.stem for path in self._shared)}
        return self.python.lacking(name for name in modules if not _WINDOWS_MODULE.match(name))

    def _own(self, task: str) -> Path:
        return self._root / PACKAGE / f"{task}_verifier.py"

    @cached_property
    def _shared(self) -> list[Path]:
        modules = (self._root / PACKAGE).glob("[!.]*.py")
        return sorted(path for path in modules if not path.stem.endswith("_verifier"))

    @cached_property
    def _windows_only(self) -> list[str]:
        settings = self._root / "core" / "config.py"
        found = _WINDOWS_SETTING.search(read_text(settings)) if settings.is_file() else None
        return re.findall(r"[0-9]{3}", found[1]) if found else list(_WINDOWS_ONLY)
