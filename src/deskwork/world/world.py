"""One fork of the company: its database, its clock, and what the scenario has in store."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from deskwork.language.locales import Language
from deskwork.world.app import Timer
from deskwork.world.changes import Change
from deskwork.world.context import Computer, Context
from deskwork.world.database import Database
from deskwork.world.draws import Draws
from deskwork.world.indexing import Searched
from deskwork.world.overlay import Overlay
from deskwork.world.tools import Result, Tool
from deskwork.world.unattended import Unattended

WRITE_TAKES = timedelta(minutes=1)


@dataclass(frozen=True)
class Cue:
    """Something that the scenario does, `delay` after the start or after each change that sets it off."""

    delay: timedelta
    action: Callable[[Context, Change | None], object]
    set_off_by: Callable[[Change], bool] | None = None


@dataclass(frozen=True)
class _Due:
    at: datetime
    cue: Cue
    cause: Change | None


@dataclass(frozen=True)
class State:
    """A world at one moment. Any number of worlds can start from it."""

    language: Language
    overlay: Overlay
    now: datetime
    draws: Draws
    searched: Searched
    timers: tuple[Timer, ...] = ()
    journal: tuple[Change, ...] = ()
    cues: tuple[Cue, ...] = ()
    agenda: tuple[_Due, ...] = ()


class World:
    def __init__(self, state: State, unattended: Unattended | None = None) -> None:
        self.language = state.language
        self.now = state.now
        self.draws = state.draws.copy()
        self._overlay = state.overlay.copy()
        self._searched = state.searched
        self._timers = state.timers
        self._unattended = unattended or Unattended()
        self._cues = state.cues
        self._agenda = list(state.agenda)
        self._journal = state.journal
        self._db: Database | None = None

    @property
    def db(self) -> Database:
        """Opened by the thread that first uses it. A spare one would wait for the GIL at each page."""
        if self._db is None:
            self._db = Database(self._overlay.connect(), self.language.zone, self._searched)
            self._db.journal += self._journal
        return self._db

    def context(self, user: str = "", computer: Computer | None = None) -> Context:
        return Context(self.db, self.language, self.now, self.draws, user, computer, self._unattended)

    def script(self, cues: Sequence[Cue]) -> None:
        self._cues += tuple(cues)
        self._agenda += [_Due(self.now + cue.delay, cue, None) for cue in cues if cue.set_off_by is None]

    def perform(self, tool: Tool, arguments: Mapping[str, Any], context: Context, call: int) -> Result:
        """Run one of the agent's calls. It takes effect whole or not at all, and only a write takes time."""
        self.db.call = call
        if tool.slow:
            return tool.run(context, arguments)
        if not tool.writes:
            with self.db.reading():
                return tool.run(context, arguments)
        with self.db.transaction() as changes, self.db.acting("agent"):
            result = tool.run(context, arguments)
        self._set_off_cues(changes)
        if changes:
            self.advance(WRITE_TAKES)
        return result

    def advance(self, duration: timedelta) -> None:
        """Move the clock on, playing each cue and ringing each app's timer at its time."""
        end = self.now + duration
        while (event := self._next_event()) and event[0].timestamp() <= end.timestamp():
            at, what = event
            # By timestamp, since times in one zone compare as the wall clock shows them.
            self.now = max(self.now, at.astimezone(self.language.zone), key=datetime.timestamp)
            with self.db.transaction() as changes, self.db.acting("script"):
                if isinstance(what, Timer):
                    what.ring(self.context())
                else:
                    self._agenda.remove(what)
                    what.cue.action(self.context(), what.cause)
            if any(change.actor == "agent" for change in changes):
                self._set_off_cues([change for change in changes if change.actor != "script"])
        self.now = end

    def snapshot(self) -> State:
        return State(
            self.language,
            self._overlay.copy(),
            self.now,
            self.draws.copy(),
            self._searched,
            self._timers,
            tuple(self.db.journal),
            self._cues,
            tuple(self._agenda),
        )

    def close(self) -> None:
        if self._db:
            self._db.close()

    def _next_event(self) -> tuple[datetime, _Due | Timer] | None:
        events: list[tuple[datetime, _Due | Timer]] = [(due.at, due) for due in self._agenda]
        events += [(at, timer) for timer in self._timers if (at := timer.due(self.context()))]
        return min(events, key=lambda event: event[0].timestamp(), default=None)

    def _set_off_cues(self, changes: Sequence[Change]) -> None:
        self._agenda += [
            _Due(self.now + cue.delay, cue, change)
            for change in changes
            for cue in self._cues
            if cue.set_off_by and cue.set_off_by(change)
        ]
