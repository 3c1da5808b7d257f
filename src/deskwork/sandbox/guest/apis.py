"""`apis.app.verb(...)`: the task's tools as Python functions."""

from collections.abc import Callable, Iterable
from typing import Any

CallTool = Callable[[str, dict[str, Any]], Any]


class Namespace:
    def __init__(self, name: str, members: dict[str, Any]) -> None:
        self._name = name
        self._members = members

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self._members:
            raise AttributeError(f"{self._name} has no {name!r}. It has: {', '.join(dir(self))}.")
        return self._members[name]

    def __dir__(self) -> list[str]:
        return list(self._members)

    def __repr__(self) -> str:
        return f"<{self._name}: {', '.join(dir(self))}>"


def build_apis(tools: Iterable[str], call_tool: CallTool) -> Namespace:
    apps: dict[str, dict[str, Any]] = {}
    for tool in tools:
        app, _, verb = tool.partition("_")
        if verb:
            apps.setdefault(app, {})[verb] = _function(app, verb, call_tool)
    return Namespace("apis", {app: Namespace(f"apis.{app}", verbs) for app, verbs in apps.items()})


def _function(app: str, verb: str, call_tool: CallTool) -> Callable[..., Any]:
    def call(*positional: Any, **arguments: Any) -> Any:
        if positional:
            raise TypeError(f"Give every argument by name, as in apis.{app}.{verb}(name=value).")
        return call_tool(f"{app}_{verb}", arguments)

    call.__name__, call.__qualname__ = verb, f"apis.{app}.{verb}"
    return call
