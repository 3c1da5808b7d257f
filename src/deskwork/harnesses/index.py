"""Finding tools by words, for the harnesses that do not show them all."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, NoReturn

import apsw

from deskwork.config.errors import ToolError
from deskwork.models.messages import Message, ToolCall
from deskwork.tasks.desk import Desk
from deskwork.tasks.protocols import ToolSpec
from deskwork.world import Tool
from deskwork.world.search import MAX_TERMS

MAX_FOUND = 5


class ToolIndex:
    def __init__(self, tools: Sequence[ToolSpec]) -> None:
        self.tools = {tool.name: tool for tool in tools}
        self.apps: dict[str, list[ToolSpec]] = {}
        for tool in tools:
            self.apps.setdefault(tool.name.partition("_")[0], []).append(tool)
        self._db = apsw.Connection(":memory:")
        self._db.execute("create virtual table docs using fts5(name, description, fields, tokenize=porter)")
        self._db.executemany(
            "insert into docs values (?, ?, ?)", [(t.name, t.description, _fields(t)) for t in tools]
        )

    def named_app(self, query: str) -> list[ToolSpec]:
        """The tools of the app, when the query is only an app's name."""
        return self.apps.get("".join(_words(query)), [])

    def find(self, query: str) -> list[ToolSpec]:
        """The tools that the query names, or else the best matches for any of its words."""
        words = _words(query)
        named = [self.tools[word] for word in words if word in self.tools]
        return named[:MAX_FOUND] if named and len(named) == len(words) else self._ranked(words, named)

    def _ranked(self, words: list[str], named: list[ToolSpec]) -> list[ToolSpec]:
        terms = re.findall(r"[^\W_]+", " ".join(words))[:MAX_TERMS]
        rows = self._db.execute(
            "select name from docs where docs match ? order by bm25(docs, 8, 2, 1), name limit ?",
            (" OR ".join(f'"{term}"' for term in terms) or '""', MAX_FOUND),
        )
        names = dict.fromkeys([*(tool.name for tool in named), *(name for (name,) in rows)])
        if not names:
            raise ToolError(f"Nothing matches. Use English words, or an app's name: {', '.join(self.apps)}.")
        return [self.tools[name] for name in names][:MAX_FOUND]


@lru_cache(maxsize=256)
def searching(tools: tuple[ToolSpec, ...], name: str, search: Callable[..., Any]) -> tuple[ToolIndex, Tool]:
    """The index of these tools, and a harness's own tool to search it. Episodes share both."""
    index, tool = ToolIndex(tools), Tool(name, search, writes=False, slow=False)
    tool.description += f"\nThe apps: {', '.join(index.apps)}."
    return index, tool


def answer_with(tool: Tool, context: object, call: ToolCall, desk: Desk) -> Message:
    """Carry out a call to a harness's own tool."""
    return desk.answer(call, lambda: tool.run(context, call.arguments))[0]


def refuse(call: ToolCall, advice: str, desk: Desk) -> Message:
    def refusal() -> NoReturn:
        raise ToolError(f"{call.name[:100]!r} is not among your tools. {advice}")

    return desk.answer(call, refusal)[0]


def summary(tool: ToolSpec) -> str:
    return tool.description.partition("\n")[0]


def _words(query: str) -> list[str]:
    """`apis.mail.send` is one word, the same as `mail_send`."""
    words = re.findall(r"\w+(?:\.\w+)*", query.lower())
    return list(dict.fromkeys(word.removeprefix("apis.").replace(".", "_") for word in words))


def _fields(tool: ToolSpec) -> str:
    fields = tool.parameters.get("properties", {}).items()
    return " ".join(
        f"{name} {field.get('description', '')} {field.get('enum', '')}" for name, field in fields
    )
