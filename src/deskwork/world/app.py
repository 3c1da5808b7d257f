"""An app: its tables, its tools, and the history that it starts with."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from deskwork.config.errors import AuthoringError, UsageError
from deskwork.world.context import Context
from deskwork.world.tables import Table
from deskwork.world.tools import Tool

F = TypeVar("F", bound=Callable[..., Any])
Login = Callable[[Context, str], None]

# Providers allow 64 characters, and a harness may put its own prefix in front.
MAX_TOOL_NAME = 40


@dataclass(frozen=True)
class Timer:
    """How an app acts as the clock moves. What `ring` writes is the script's, unless it says otherwise."""

    due: Callable[[Context], datetime | None]
    ring: Callable[[Context], None]
    """Called when the clock reaches that time. It must leave a later time due, or none."""


class App:
    def __init__(
        self, name: str, description: str, *, login: Login | None = None, local: bool = False
    ) -> None:
        """`login` gets the context and the app's name before each of the agent's calls, and may refuse it."""
        if not re.fullmatch("[a-z]+", name):
            raise AuthoringError(f"An app's name is small Latin letters only, unlike {name!r}.")
        self.name = name
        self.description = description
        self.login = login
        self.local = local
        """It runs on the user's computer, so it has no rate limits or time-outs."""
        self.timers: list[Timer] = []
        self.tables: list[Table] = []
        self.tools: list[Tool] = []
        self.histories: list[Callable[[Context], None]] = []

    def table(self, table: Table) -> Table:
        if not table.name.startswith(f"{self.name}_"):
            raise AuthoringError(f"The table {table.name} must be named {self.name}_something.")
        self.tables.append(table)
        return table

    def tool(
        self, *, writes: bool = False, slow: bool = False, name: str = "", group: str = ""
    ) -> Callable[[F], F]:
        """Offer a function to agents as `app_function`. It stays a plain function for other code.

        Mark it `slow` when it works on files, runs code or waits. It must then write to no table itself.
        A task may show only some of an app's groups. A tool with no `group` is shown with any of them.
        """

        def register(function: F) -> F:
            full_name = f"{self.name}_{name or function.__name__}"
            if len(full_name) > MAX_TOOL_NAME or any(tool.name == full_name for tool in self.tools):
                raise AuthoringError(f"{full_name} is taken, or longer than {MAX_TOOL_NAME} characters.")
            self.tools.append(Tool(full_name, function, self._admit, writes=writes, slow=slow, group=group))
            return function

        return register

    @property
    def groups(self) -> list[str]:
        return list(dict.fromkeys(tool.group for tool in self.tools if tool.group))

    def tools_in(self, group: str) -> list[Tool]:
        """That group's tools and those in no group, or all of them when none is named."""
        if group and group not in self.groups:
            groups = ", ".join(self.groups) or "none"
            raise UsageError(f"{self.name} has no group {group!r}. Its groups: {groups}.")
        return [tool for tool in self.tools if not group or tool.group in ("", group)]

    def history(self, function: Callable[[Context], None]) -> Callable[[Context], None]:
        """Register a function that writes the app's past into the base world."""
        self.histories.append(function)
        return function

    def _admit(self, ctx: Context) -> None:
        if self.login:
            self.login(ctx, self.name)
