"""The function-calling agent that starts with one tool, which finds the others."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from deskwork.harnesses.context import ContextRule
from deskwork.harnesses.index import MAX_FOUND, ToolIndex, answer_with, refuse, searching, summary
from deskwork.harnesses.tools import Toolbox, ToolLoop
from deskwork.models.messages import Message, ToolCall
from deskwork.tasks.desk import MAX_RESULT_CHARACTERS, Desk
from deskwork.tasks.protocols import ToolSpec
from deskwork.world import Line, Tool

MAX_TOOLS = 64


def finder_of(tools: Sequence[ToolSpec]) -> tuple[ToolIndex, Tool]:
    return searching(tuple(tools), "tools_find", tools_find)


class SearchToolbox(Toolbox):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.index, self._finder = finder_of(desk.tools)
        self._room = min(MAX_TOOLS, desk.max_tools or MAX_TOOLS) - 1
        self._added: dict[str, ToolSpec] = {}
        self._by_last_use: list[str] = []
        self._offer()

    def carry_out(self, call: ToolCall) -> Message:
        if call.name == self._finder.name:
            return answer_with(self._finder, self, call, self._desk)
        if call.name not in self._added:
            return refuse(call, "Add it with tools_find first.", self._desk)
        self._touch([call.name])
        return super().carry_out(call)

    def snapshot(self) -> tuple[dict[str, ToolSpec], list[str]]:
        return dict(self._added), list(self._by_last_use)

    def restore(self, snapshot: tuple[dict[str, ToolSpec], list[str]]) -> None:
        self._added, self._by_last_use = dict(snapshot[0]), list(snapshot[1])
        self._offer()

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
        self._offer()
        return "\n".join(lines)

    def _offer(self) -> None:
        """In the order in which they were found, so that a new one leaves those before it in place."""
        self.tools = (self._finder, *self._added.values())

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
