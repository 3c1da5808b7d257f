"""An episode's folder: its trajectory, and an outcome that can be graded again."""

import errno
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from deskwork.config.errors import ToolError, UsageError
from deskwork.config.jsontext import dumps
from deskwork.grading.outcome import Call, Outcome
from deskwork.runs.results import Status
from deskwork.tasks.folders import files_in, remove_tree
from deskwork.world import Change
from deskwork.world.workspace import Workspace

TRACEBACK = "traceback.txt"
MAX_JSON_BYTES = 2**30
_BAD_NAME = (errno.ENAMETOOLONG, errno.EINVAL, errno.EILSEQ)


@dataclass(frozen=True)
class Ending:
    status: Status
    reason: str | None = None
    traceback: str = ""

    @property
    def fields(self) -> dict[str, Any]:
        """As a result has them."""
        return {"status": self.status, "reason": self.reason}


def episode_files(
    ending: Ending, outcome: Outcome, trajectory: Mapping[str, Any], pictures: Mapping[str, bytes]
) -> dict[str, bytes]:
    rest = {
        **ending.fields,
        "answers": outcome.answers,
        "evidence": outcome.evidence,
        "calls": outcome.calls,
    }
    records = {"changes": outcome.changes, "outcome": rest, "trajectory": trajectory}
    return {
        **{f"workspace/{path}": data for path, data in outcome.files.items()},
        **pictures,
        **({TRACEBACK: ending.traceback.encode()} if ending.traceback else {}),
        **{f"{name}.json": dumps(content, indent=True) + b"\n" for name, content in records.items()},
    }


def save_episode(folder: Path, files: Mapping[str, bytes]) -> None:
    remove_tree(folder)
    (folder / "workspace").mkdir(parents=True)
    for name, data in files.items():
        try:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)
        except OSError as error:
            # A scratch file's name that this disk cannot hold must not stop the run.
            if error.errno not in _BAD_NAME or not name.startswith("workspace/"):
                raise


def load_episode(run: Path, path: str) -> tuple[Ending, Outcome]:
    """The run may be someone else's, so no path or link in it is trusted."""
    inside = Workspace(run.resolve())
    try:
        changes, rest = (
            orjson.loads(inside.read(f"{path}/{name}.json", MAX_JSON_BYTES))
            for name in ("changes", "outcome")
        )
        outcome = Outcome(
            changes=tuple(Change(**change) for change in changes),
            files=files_in(Workspace(inside.root / inside.relative(path) / "workspace"), []),
            calls=tuple(Call(**call) for call in rest["calls"]),
            answers=tuple(rest["answers"]),
            evidence=rest["evidence"],
        )
        return Ending(rest["status"], rest["reason"]), outcome
    except (ToolError, orjson.JSONDecodeError, KeyError, TypeError) as error:
        raise UsageError(f"The episode {run / path} is missing or damaged.") from error
