"""The journal's entries: whole rows as plain JSON, so that an old run always opens."""

from dataclasses import dataclass
from typing import Literal

from deskwork.world.tables import Row

Actor = Literal["agent", "app", "script"]
"""The agent's own act, what an app did by itself because of it, or the scenario's doing."""


@dataclass(frozen=True, slots=True)
class Change:
    table: str
    before: Row | None
    after: Row | None
    actor: Actor
    call: int
    """The number of the tool call during which it happened."""

    @property
    def row(self) -> Row:
        """The row as it became, or as it was when deleted."""
        return self.after or self.before or {}
