"""Tool lists, checked and serialised once each."""

from collections import OrderedDict
from collections.abc import Sequence

from deskwork.config.jsontext import dumps
from deskwork.models.dialects import DIALECTS
from deskwork.models.errors import RequestRefused
from deskwork.models.history import TOOL_NAME
from deskwork.models.messages import ToolSchema
from deskwork.models.schemas import plain_schema
from deskwork.models.spec import ModelSpec

KEPT = 512


class ToolLists:
    def __init__(self, spec: ModelSpec) -> None:
        self._spec = spec
        # An entry holds on to its tools, so that no other object can take their ids.
        self._recent: OrderedDict[tuple[int, ...], tuple[tuple[ToolSchema, ...], bytes]] = OrderedDict()

    def serialise(self, tools: Sequence[ToolSchema]) -> bytes:
        key = tuple(map(id, tools))
        entry = self._recent.pop(key, None)
        if entry is None:
            self._check(tools)
            write = DIALECTS[self._spec.dialect].write_tool
            written = [write(tool.name, tool.description, plain_schema(tool.parameters)) for tool in tools]
            entry = tuple(tools), dumps(written)
        self._recent[key] = entry
        if len(self._recent) > KEPT:
            self._recent.popitem(last=False)
        return entry[1]

    def _check(self, tools: Sequence[ToolSchema]) -> None:
        spec = self._spec
        if spec.max_tools is not None and len(tools) > spec.max_tools:
            raise RequestRefused(
                f"{spec.name} takes at most {spec.max_tools} tools, and this task has {len(tools)}. "
                "Use the search or code harness, or raise max_tools in deskwork.toml."
            )
        for tool in tools:
            if not TOOL_NAME.fullmatch(tool.name):
                raise RequestRefused(
                    f"A tool cannot be named {tool.name!r}: use up to 64 letters, digits, _ and -."
                )
