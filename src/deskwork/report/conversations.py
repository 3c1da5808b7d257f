"""Saved episodes as chat conversations, to fine-tune on. docs/training.md describes a line."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel, ValidationError

from deskwork.analysis import record
from deskwork.config.content import Part, Picture
from deskwork.config.errors import ToolError, UsageError
from deskwork.harnesses.code import docs_of
from deskwork.harnesses.search import finder_of
from deskwork.models.messages import Json, Message, ToolCall
from deskwork.runs.results import Result
from deskwork.runs.saved import MAX_JSON_BYTES
from deskwork.tasks.finder import Finder
from deskwork.tasks.protocols import ToolSpec
from deskwork.training.wire import write_messages, write_tools
from deskwork.world.workspace import Workspace

_FROM_RESULT = ("task", "model", "harness", "repeat", "split", "status", "passed", "score")


class _Tokens(BaseModel):
    prompt_token_ids: list[int] | None = None
    completion_token_ids: list[int] | None = None
    logprobs: list[float] | None = None


class _Extra(record.Extra):
    tools: list[str] | None = None


class _Step(record.Step):
    metrics: _Tokens = _Tokens()
    extra: _Extra = _Extra()


class _Trajectory(BaseModel):
    steps: list[_Step] = []


def conversations_of(run: Path, result: Result, finder: Finder, *, all_apps: bool) -> Iterator[Json]:
    """One for each time that the user started afresh. The run may be someone else's: no path is trusted."""
    inside = Workspace(run.resolve())

    def read(path: str) -> bytes:
        return inside.read(f"{result.path}/{path}", MAX_JSON_BYTES)

    tools = _tools_in_reach(result, finder, all_apps)
    try:
        parted = _parted(_Trajectory.model_validate_json(read("trajectory.json")).steps)
        for number, steps in enumerate(parted):
            if said := [step for step in steps if step.source == "agent"]:
                tokens = [step.metrics.model_dump() for step in said]
                yield {
                    "messages": write_messages([m for step in steps for m in _messages(step, read)]),
                    "tools": tools and _offered(said, tools),
                    **({"tokens": tokens} if any(any(each.values()) for each in tokens) else {}),
                    **{name: getattr(result, name) for name in _FROM_RESULT},
                    "conversation": number,
                }
    except (ToolError, ValidationError) as error:
        raise UsageError(f"The episode {run / result.path} is missing or damaged.") from error


def _parted(steps: list[_Step]) -> list[list[_Step]]:
    parts: list[list[_Step]] = []
    for step in steps:
        if step.source == "system" or not parts:
            parts.append([])
        parts[-1].append(step)
    return parts


def _messages(step: _Step, read: Callable[[str], bytes]) -> Iterator[Message]:
    if step.source != "agent":
        yield Message("system" if step.source == "system" else "user", (step.text,))
        return
    requests = step.tool_calls or []
    calls = tuple(ToolCall(each.tool_call_id, each.function_name, each.arguments) for each in requests)
    reasoning = {"reasoning_content": step.reasoning_content} if step.reasoning_content else {}
    yield Message("assistant", (step.text,), calls, extra={"chat": reasoning})
    answered = {each.source_call_id for each in step.observation.results}
    for request in requests:
        if request.tool_call_id in answered:
            paths = step.pictures(request)
            pictures: list[Part] = [Picture(read(path), f"image/{Path(path).suffix[1:]}") for path in paths]
            yield Message("tool", (step.result(request), *pictures), call_id=request.tool_call_id)


def _tools_in_reach(result: Result, finder: Finder, all_apps: bool) -> Sequence[ToolSpec] | None:
    """A run does not save schemas, so they are today's. The digest says whether those are the same."""
    try:
        task = finder.find(result.task)
        if task.provenance.digest != result.digest:
            return None
        return (task.with_all_apps() if all_apps else task).tools
    except UsageError:
        return None


def _offered(said: list[_Step], tools: Sequence[ToolSpec]) -> list[Json] | None:
    """All that was offered at any step. None if the harness had tools whose schemas are not known."""
    names = dict.fromkeys(name for step in said for name in step.extra.tools or ())
    if not names:
        return write_tools(tools)
    known: dict[str, ToolSpec] = {t.name: t for t in (*tools, docs_of(tools)[1], finder_of(tools)[1])}
    return write_tools([known[name] for name in names]) if names.keys() <= known.keys() else None
