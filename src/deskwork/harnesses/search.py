"""The function-calling agent that starts with one tool, which finds the others."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from deskwork.harnesses.context import ContextRule
from deskwork.harnesses.index import MAX_FOUND, answer_with, refuse, searching, summary
from deskwork.harnesses.tools import ToolLoop
from deskwork.models.messages import Message, ToolCall, ToolSchema
from deskwork.tasks.desk import MAX_RESULT_CHARACTERS, Desk
from deskwork.tasks.protocols import ToolSpec
from deskwork.world import Line

MAX_TOOLS = 64


class SearchToolbox:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self.index, self._finder = searching(tuple(desk.tools), "tools_find", tools_find)
        self._room = min(MAX_TOOLS, desk.max_tools or MAX_TOOLS) - 1
        self._added: dict[str, ToolSpec] = {}
        self._by_last_use: list[str] = []

    @property
    def tools(self) -> tuple[ToolSchema, ...]:
        """In the order in which they were found, so that a new one leaves those before it in place."""
        return (self._finder, *self._added.values())

    async def carry_out(self, call: ToolCall) -> Message:
        if call.name == self._finder.name:
            return answer_with(self._finder, self, call, self._desk)
        if call.name not in self._added:
            return refuse(call, "Add it with tools_find first.", self._desk)
        self._touch([call.name])
        return await self._desk.carry_out(call)

    def add(self, found: list[ToolSpec]) -> str:
        found = found[: self._room]
        self._added |= {tool.name: tool for tool in found}
        self._touch([tool.name for tool in reversed(found)])
        lines = ["You can now call:", *(f"{tool.name}: {summary(tool)}" for tool in found)]
        if len(self._added) > self._room:
            # Down to half at once, so that the next searches only add.
            kept = max(self._room // 2, len(found))
            dropped, self._by_last_use = self._by_last_use[:-kept], self._by_last_use[-kept:]
            for name in dropped:
                del self._added[name]
            lines.append(f"Taken away to make room, until you find them again: {', '.join(dropped)}.")
        return "\n".join(lines)

    def _touch(self, names: list[str]) -> None:
        self._by_last_use = [name for name in self._by_last_use if name not in names] + names


def tools_find(toolbox: SearchToolbox, query: Line) -> str:
    """Find the tools for the user's apps and files, and add them to those that you can call.

    Args:
        query: Tools' names, or an app's name and a few English words. An app's name alone lists its tools.
    """
    if listed := toolbox.index.named_app(query):
        lines = (f"{tool.name}: {summary(tool)}" for tool in listed)
        return "\n".join(["Give tools_find the names of those that you need:", *lines])
    return toolbox.add(toolbox.index.find(query))


class SearchHarness:
    name = "search"
    version = "1"
    fewest_tools = 2
    configuration: Mapping[str, Any] = {
        "max_result_characters": MAX_RESULT_CHARACTERS,
        "max_found": MAX_FOUND,
        "max_tools": MAX_TOOLS,
        "context": asdict(ContextRule()),
    }

    def start(self, desk: Desk) -> ToolLoop:
        return ToolLoop(desk, SearchToolbox(desk), ContextRule())
