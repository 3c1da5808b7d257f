"""Tools that an app calls for a person who is not there, such as a scheduled job's."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from deskwork.config.errors import ToolError, did_you_mean
from deskwork.world.database import Database
from deskwork.world.tools import Tool

_log = logging.getLogger("deskwork")


@dataclass(frozen=True)
class Unattended:
    shown: Mapping[str, Tool] = field(default_factory=dict)
    """The task's tools. No others are in reach."""
    witness: Callable[[str, Mapping[str, Any], str | None], None] = lambda tool, arguments, error: None
    """Told of each call that counts as the agent's, and of its refusal."""

    def tool(self, name: str) -> Tool:
        if name not in self.shown:
            raise ToolError(f"There is no tool {name[:100]!r}.{did_you_mean(name, self.shown)}")
        tool = self.shown[name]
        if tool.slow or not tool.writes:
            raise ToolError(f"{name} cannot run unattended. Only a tool that changes an online app can.")
        return tool

    def call(self, db: Database, context: object, name: str, arguments: Mapping[str, Any]) -> str | None:
        """Inside a transaction. Gives the reason if the call failed, and then it has changed nothing."""
        error = None
        try:
            with db.attempt():
                self.tool(name).run(context, arguments)
        except ToolError as refusal:
            error = str(refusal)
        except Exception as crash:  # A bug in a tool must not stop the clock.
            _log.warning("%s failed unexpectedly: %r", name, crash)
            error = f"{name} could not do this."
        if db.actor == "agent":
            self.witness(name, arguments, error)
        return error
