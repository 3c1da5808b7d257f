"""What a grader knows of the task, besides its rubric."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from deskwork.language.locales import Language
from deskwork.language.mentions_of_people import Roster
from deskwork.language.names import Named
from deskwork.world.tables import Table


@dataclass(frozen=True)
class Setting:
    language: Language
    today: date
    user: str = ""
    tables: Mapping[str, Table] = field(default_factory=dict)
    inputs: Mapping[str, bytes] = field(default_factory=dict)
    cast: Sequence[Named] = ()
    """The people in the scenario. Part of a name will do for one of them if no other shares it."""
    everyone: Sequence[Named] = ()
    attachments: Mapping[str, str] = field(default_factory=dict)
    """Of the planted mails, in Base64 by digest. Forwarding one writes no new bytes for a check to read."""

    def tables_of(self, apps: Sequence[str]) -> list[Table]:
        return [table for app in apps for name, table in self.tables.items() if name.startswith(f"{app}_")]

    @cached_property
    def roster(self) -> Roster:
        return Roster(self.cast, self.everyone)
