"""The agent that works at a Python prompt, where the tools are `apis.app.tool(...)`."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from deskwork.config.jsontext import dumps
from deskwork.harnesses.context import ContextRule
from deskwork.harnesses.index import MAX_FOUND, ToolIndex, answer_with, refuse, searching, summary
from deskwork.harnesses.tools import Toolbox, ToolLoop
from deskwork.models.messages import Message, ToolCall
from deskwork.tasks.desk import MAX_RESULT_CHARACTERS, Desk
from deskwork.tasks.protocols import ToolSpec
from deskwork.tasks.workplace import RUN_CODE
from deskwork.world import Line, Tool


def api_docs(index: ToolIndex, query: Line) -> str:
    """Read the documentation of `apis`, the functions through which python_run reaches the user's apps.

    A tool that is mentioned as app_verb is `apis.app.verb(...)`, with arguments by name. Print only what
    you need of its result. A picture that it gives is shown to you with the output.

    Args:
        query: Functions' names, or an app's name and a few English words. An app's name alone lists them.
    """
    if listed := index.named_app(query):
        return "\n".join(f"{_function(tool)}: {summary(tool)}" for tool in listed)
    return "\n\n".join(
        f"{_function(tool)}: {tool.description}\nArguments: {dumps(tool.parameters).decode()}\n"
        f"Returns: {dumps(tool.returns).decode()}"
        for tool in index.find(query)
    )


def _function(tool: ToolSpec) -> str:
    return f"apis.{tool.name.replace('_', '.', 1)}"


def docs_of(tools: Sequence[ToolSpec]) -> tuple[ToolIndex, Tool]:
    return searching(tuple(tool for tool in tools if tool.name not in RUN_CODE), "api_docs", api_docs)


class CodeToolbox(Toolbox):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._index, self._docs = docs_of(desk.tools)
        self.tools = (self._docs, *(tool for tool in desk.tools if tool.name in RUN_CODE))

    def carry_out(self, call: ToolCall) -> Message:
        if call.name == self._docs.name:
            return answer_with(self._docs, self._index, call, self._desk)
        if call.name in RUN_CODE:
            return super().carry_out(call)
        tool = self._index.tools.get(call.name)
        advice = f"Call {_function(tool)}(...) in python_run." if tool else "Use api_docs and python_run."
        return refuse(call, advice, self._desk)


class CodeHarness:
    name = "code"
    version = "1"
    fewest_tools = 1 + len(RUN_CODE)
    configuration: Mapping[str, Any] = {
        "max_result_characters": MAX_RESULT_CHARACTERS,
        "max_found": MAX_FOUND,
        "context": asdict(ContextRule()),
    }

    def start(self, desk: Desk) -> ToolLoop:
        return ToolLoop(desk, CodeToolbox(desk), ContextRule())
