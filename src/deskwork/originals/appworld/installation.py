"""The user's AppWorld, and the part of its data that one program may see."""

import shutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from deskwork.originals.interpreter import Interpreter
from deskwork.sandbox import Enclosure, PrivateNetwork
from deskwork.tasks.origins import Origin

ANSWERS = "ground_truth"
EXPERIMENT = "deskwork"


class Installation:
    def __init__(self, origin: Origin) -> None:
        self.origin = origin
        self.data = origin.path / "data"
        self.python = Interpreter(origin)

    @cached_property
    def obstacles(self) -> list[str]:
        reasons = list(filter(None, [PrivateNetwork.obstacle(), *self.python.lacking(["appworld"])]))
        if not reasons and not (self._package / "apps" / "admin").is_dir():
            reasons.append("AppWorld's apps are not unpacked: run `appworld install`.")
        if not (self.data / "base_dbs").is_dir():
            reasons.append(f"{self.data / 'base_dbs'} is missing: run `appworld download data`.")
        return reasons

    def enclosure(
        self, network: PrivateNetwork, folder: Path, name: str, hidden: Sequence[Path], *, answers: bool
    ) -> Enclosure:
        """Makes a root with this one task in it."""
        root = folder / "root"
        left_out = shutil.ignore_patterns(*([] if answers else [ANSWERS]))
        shutil.copytree(self.data / "tasks" / name, root / "data" / "tasks" / name, ignore=left_out)
        shared = [path for path in self.data.iterdir() if path.name not in ("tasks", "datasets")]
        for path in shared:
            (root / "data" / path.name).symlink_to(path)
        return Enclosure(
            network.backend(),
            root,
            folder / "scratch",
            readable=[*self.python.readable, self._package, *shared],
            hidden=hidden,
            environment={"APPWORLD_ROOT": str(root)},
            programs=self.python.programs,
        )

    @cached_property
    def _package(self) -> Path:
        """An editable installation keeps it outside the virtual environment."""
        return self.python.place_of("appworld") or Path()
