"""Which tools a task shows."""

from functools import cache

from deskwork.apps import APPS, find_app, profile, tools_named
from deskwork.config.errors import AuthoringError, UsageError
from deskwork.tasks.scenario import Source
from deskwork.world import Draws, Tool

ALWAYS_SHOWN = ("clock", "files", "python", "shell")
ALL_APPS = tuple(app.name for app in APPS.values() if app.tools)
"""In one order for every task, which gives no hint of the apps that it needs."""

CROWD = 120
MAX_SHOWN = 128
"""The most that every provider takes in one request."""


@cache
def tools_of(apps: tuple[str, ...]) -> tuple[Tool, ...]:
    """One tuple for each set of apps, so that its schemas are serialised once."""
    shown = [tool for name in apps for tool in tools_named(name)]
    signing_in = [tool for tool in profile.app.tools if not tool.group]
    shown += signing_in if any(find_app(name.partition(":")[0]).login for name in apps) else []
    told_of = {other for tool in shown for other in _profile_tools_named_by(tool)}
    shown += [tool for tool in profile.app.tools if tool in told_of]
    return tuple(dict.fromkeys([*shown, *(tool for name in ALWAYS_SHOWN for tool in tools_named(name))]))


@cache
def _profile_tools_named_by(tool: Tool) -> list[Tool]:
    documentation = f"{tool.description} {tool.parameters}"
    return [other for other in profile.app.tools if not other.writes and other.name in documentation]


@cache
def tools_for(source: Source) -> tuple[Tool, ...]:
    """A crowded card gets other work apps, drawn for its scenario, and all come in the world's order."""
    if not source.card.crowded:
        return needed_tools(source)
    (shown, own), named = _sorted_out(source), {name.partition(":")[0] for name in source.card.apps}
    others = [name for name in ALL_APPS if name not in {*named, "profile"} and not APPS[name].login]
    room = MAX_SHOWN - len(own)
    for name in Draws("crowd", source.suite, source.name).shuffled(others):
        count = len(tools_of(shown))
        # Counting first spares making the schemas of an app that cannot fit.
        may_fit = count + len(own) < CROWD and count + len(APPS[name].tools) <= room
        if may_fit and len(tools_of((*shown, name))) <= room:
            shown += (name,)
    chosen = set(tools_of(shown))
    return (*(tool for app in APPS.values() for tool in app.tools if tool in chosen), *own)


@cache
def needed_tools(source: Source) -> tuple[Tool, ...]:
    shown, own = _sorted_out(source)
    return own + tools_of(shown) if own else tools_of(shown)


@cache
def every_tool(source: Source) -> tuple[Tool, ...]:
    own = tuple(tool for app in source.own_apps for tool in app.tools)
    return tools_of(ALL_APPS) + own if own else tools_of(ALL_APPS)


def _sorted_out(source: Source) -> tuple[tuple[str, ...], tuple[Tool, ...]]:
    """The card's built-in apps, and the tools of its own."""
    own = {app.name: app for app in source.own_apps}
    built_in, tools = list[str](), list[Tool]()
    for name in source.card.apps:
        app, _, group = name.partition(":")
        try:
            named = (own.get(app) or find_app(app)).tools_in(group)
        except UsageError as error:
            raise AuthoringError(f"{source.path}: apps: {error}") from None
        if app in own:
            tools += named
        else:
            built_in.append(name)
    return tuple(built_in), tuple(tools)
