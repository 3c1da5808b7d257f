"""What a tool finds in place of the user's computer while a scenario plants with it."""

from collections.abc import Mapping
from pathlib import Path
from typing import NoReturn

from deskwork.config.errors import AuthoringError
from deskwork.world.workspace import MAX_FILE_BYTES, Workspace


class PlantingComputer:
    """It has the scenario's files to upload or attach, and does nothing else."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.workspace = _Rendered(files)

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise AuthoringError("A tool that runs code or waits cannot plant.")

    run_python = run_shell = wait = _refuse


class _Rendered(Workspace):
    def __init__(self, files: Mapping[str, bytes]) -> None:
        super().__init__(Path())
        self._files = files

    def read(self, path: str, limit: int = MAX_FILE_BYTES) -> bytes:
        if path not in self._files:
            raise AuthoringError(
                f"There is no file {path!r}. Put it beside task.toml, or make it with `stage.rendered`."
            )
        return self._files[path]

    def _at(self, *_: object, **__: object) -> NoReturn:
        raise AuthoringError("A tool that lists or changes the user's files cannot plant.")
