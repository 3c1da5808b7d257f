"""The record of a conversation, in the Agent Trajectory Interchange Format (ATIF)."""

import hashlib
from collections.abc import Sequence
from typing import Any, Literal

from deskwork.config.content import Part, Picture
from deskwork.models.messages import Message, Reply, Usage

Json = dict[str, Any]


class Trajectory:
    def __init__(self) -> None:
        self.steps: list[Json] = []
        self.pictures: dict[str, bytes] = {}
        """By their paths from the trajectory's file."""
        self._offered: list[str] | None = None

    def hear(self, source: Literal["system", "user"], text: str) -> None:
        self.steps.append({"step_id": len(self.steps) + 1, "source": source, "message": text})
        if source == "system":
            self._offered = None

    def say(self, reply: Reply) -> None:
        message = reply.message
        step: Json = {"step_id": len(self.steps) + 1, "source": "agent", "message": message.text}
        if message.reasoning:
            step["reasoning_content"] = message.reasoning
        if message.calls:
            step["tool_calls"] = [
                {"tool_call_id": call.id, "function_name": call.name, "arguments": call.arguments}
                for call in message.calls
            ]
        if reply.usage.tokens_in:
            step["metrics"] = _metrics(reply.usage)
        if reply.tokens:
            known = {name: value for name, value in vars(reply.tokens).items() if value}
            step["metrics"] = step.get("metrics", {}) | known
        broken = {call.id: call.broken for call in message.calls if call.broken is not None}
        if extra := {
            key: value for key, value in [("broken_arguments", broken), ("cut_off", reply.cut_off)] if value
        }:
            step["extra"] = extra
        self.steps.append(step)

    def offered(self, tools: list[str]) -> None:
        """The tools that the latest step could choose from. They are noted only when they change."""
        if tools != self._offered:
            self._offered = self.steps[-1].setdefault("extra", {})["tools"] = tools

    def observe(self, result: Message) -> None:
        """A tool's result, which belongs to the step that made the call."""
        makers = (
            step
            for step in reversed(self.steps)
            if any(call["tool_call_id"] == result.call_id for call in step.get("tool_calls", ()))
        )
        step = next(makers, self.steps[-1])
        observed = {"source_call_id": result.call_id, "content": self._content(result.content)}
        step.setdefault("observation", {"results": []})["results"].append(observed)
        if result.is_error:
            step.setdefault("extra", {}).setdefault("failed_calls", []).append(result.call_id)

    def to_json(self, agent: Json, usage: Usage, extra: Json) -> Json:
        totals = {f"total_{name}": value for name, value in _metrics(usage).items()}
        return {
            "schema_version": "ATIF-v1.8",
            "agent": agent,
            "steps": self.steps,
            "final_metrics": totals | {"total_steps": len(self.steps)},
            "extra": extra,
        }

    def _content(self, parts: Sequence[Part]) -> str | list[Json]:
        if len(parts) == 1 and isinstance(parts[0], str):
            return parts[0]
        return [{"type": "text", "text": p} if isinstance(p, str) else self._picture(p) for p in parts]

    def _picture(self, picture: Picture) -> Json:
        path = f"pictures/{hashlib.sha256(picture.data).hexdigest()[:16]}.{picture.media_type.split('/')[1]}"
        self.pictures[path] = picture.data
        return {"type": "image", "source": {"media_type": picture.media_type, "path": path}}


def _metrics(usage: Usage) -> Json:
    return {
        "prompt_tokens": usage.tokens_in,
        "completion_tokens": usage.tokens_out,
        "cached_tokens": usage.tokens_cached,
        "cost_usd": usage.cost_usd,
    }
