"""A conversation in the form that PawBench's graders read."""

from collections.abc import Iterator, Sequence
from typing import Any

from deskwork.config.jsontext import dumps
from deskwork.grading.outcome import Outcome

TRANSCRIPT = "transcript"
"""The name of the evidence."""
MAX_RESULT_SHOWN = 500
_KNOWN_AS = {"files_read": "read"}  # A grader looks for this very name.

Json = dict[str, Any]


def transcript_of(steps: Sequence[Json]) -> list[Json]:
    """From a trajectory's steps."""
    return [
        {"type": "message", "message": {"role": role, "content": content}}
        for step in steps
        for role, content in _messages(step)
        if content
    ]


def account_of(outcome: Outcome) -> str:
    """For the judge, whose rubrics also ask how the work was done."""
    lines = []
    for message in (event["message"] for event in outcome.evidence.get(TRANSCRIPT, ())):
        for block in message["content"]:
            if block["type"] == "toolCall":
                lines.append(f"Called {block['name']} with {dumps(block['arguments']).decode()}")
            elif message["role"] == "toolResult":
                lines.append(f"Got: {block['text'][:MAX_RESULT_SHOWN]}")
            elif message["role"] == "assistant":
                lines.append(f"Said: {block['text']}")
    return "\n".join(lines)


def _messages(step: Json) -> Iterator[tuple[str, list[Json]]]:
    if step["source"] == "user":
        yield "user", _text(step["message"])
    elif step["source"] == "agent":
        calls = [
            {"type": "toolCall", "name": _KNOWN_AS.get(name, name), "arguments": call["arguments"]}
            for call in step.get("tool_calls", ())
            for name in [call["function_name"]]
        ]
        yield "assistant", [*_text(step["message"]), *calls]
        for result in step.get("observation", {}).get("results", ()):
            yield "toolResult", _text(result["content"])


def _text(content: str | list[Json]) -> list[Json]:
    text = content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)
    return [{"type": "text", "text": text}] if text else []
