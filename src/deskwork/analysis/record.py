"""A saved episode, read for a person. The run may be someone else's, so every shape in it is checked."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from deskwork.config.errors import ToolError, UsageError
from deskwork.grading.outcome import Call
from deskwork.runs.saved import MAX_JSON_BYTES, load_episode
from deskwork.world import Change
from deskwork.world.workspace import Workspace


class Part(BaseModel):
    text: str = ""
    source: dict[str, str] = {}


class Observed(BaseModel):
    source_call_id: str | None = None
    content: str | list[Part] | None = None


class Observation(BaseModel):
    results: list[Observed] = []


class Request(BaseModel):
    tool_call_id: str
    function_name: str
    arguments: dict[str, Any] = {}


class Extra(BaseModel):
    failed_calls: list[str] = []
    broken_arguments: dict[str, str] = {}


class Step(BaseModel):
    """The part of an ATIF step that a report shows."""

    source: str
    message: str | list[Part] = ""
    reasoning_content: str | None = None
    tool_calls: list[Request] | None = None
    observation: Observation = Observation()
    extra: Extra = Extra()

    @property
    def text(self) -> str:
        return _text(self.message)

    def result(self, call: Request) -> str:
        return "\n".join(map(_text, self._contents(call)))

    def pictures(self, call: Request | None) -> list[str]:
        """Their paths from the episode's folder: those in a call's result, or else in the message."""
        contents = self._contents(call) if call else [self.message]
        parts = [part for content in contents if not isinstance(content, str) for part in content]
        return [part.source["path"] for part in parts if "path" in part.source]

    def _contents(self, call: Request) -> list[str | list[Part]]:
        return [r.content or "" for r in self.observation.results if r.source_call_id == call.tool_call_id]


class _Trajectory(BaseModel):
    steps: list[Step] = []


class Record(BaseModel):
    model_config = ConfigDict(revalidate_instances="always", frozen=True)

    steps: list[Step] = []
    calls: tuple[Call, ...] = ()
    changes: tuple[Change, ...] = ()
    files: Mapping[Any, bytes] = {}
    """By path, which need not be valid text."""
    answer: str = ""


def read_record(run: Path, path: str) -> Record | None:
    """None when the episode is missing or damaged: its result line can still be reported."""
    with suppress(UsageError, ToolError, ValidationError):
        _, outcome = load_episode(run, path)
        trajectory = Workspace(run.resolve()).read(f"{path}/trajectory.json", MAX_JSON_BYTES)
        return Record(
            steps=_Trajectory.model_validate_json(trajectory).steps,
            calls=outcome.calls,
            changes=outcome.changes,
            files=outcome.files,
            answer=outcome.answers[-1] if outcome.answers else "",
        )
    return None


def _text(content: str | list[Part]) -> str:
    return content if isinstance(content, str) else "\n".join(part.text for part in content if part.text)
