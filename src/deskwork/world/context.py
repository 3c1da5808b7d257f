"""All that a tool may touch."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from typing import Protocol

from deskwork.config.errors import ToolError
from deskwork.language.locales import Language
from deskwork.world.database import Database
from deskwork.world.draws import Draws
from deskwork.world.unattended import Unattended
from deskwork.world.workspace import Workspace


class Computer(Protocol):
    """The user's computer, as an episode provides it."""

    @property
    def workspace(self) -> Workspace: ...
    def run_python(self, code: str) -> str: ...
    def run_shell(self, command: str) -> str: ...
    def wait(self, duration: timedelta) -> datetime: ...


@dataclass(frozen=True)
class Context:
    db: Database
    language: Language
    now: datetime
    draws: Draws
    user: str = ""
    """The e-mail address of the person who acts."""
    attached: Computer | None = None
    unattended: Unattended = field(default_factory=Unattended)

    @property
    def today(self) -> date:
        return self.now.date()

    @property
    def computer(self) -> Computer:
        if self.attached is None:
            raise ToolError("There is no workspace here.")
        return self.attached

    def as_user(self, email: str) -> "Context":
        return replace(self, user=email)

    def at(self, moment: datetime) -> "Context":
        """The same, at another time: for writing history with an app's own functions."""
        return replace(self, now=self.local(moment))

    def local(self, moment: datetime) -> datetime:
        """In the company's zone, which is also what a time with no zone means."""
        zone = self.language.zone
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)

    def side_effect(self) -> AbstractContextManager[None]:
        """What is written inside is the app's doing, and never counts against the agent."""
        return self.db.acting("app" if self.db.actor == "agent" else self.db.actor)
