"""What a scenario arranges a task with."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from typing import Any, Protocol

import orjson

from deskwork.apps import contacts, mail, notes, phone, wiki
from deskwork.apps.notes.views import Note
from deskwork.apps.people import Person
from deskwork.config.errors import AuthoringError, did_you_mean
from deskwork.config.jsontext import dumps
from deskwork.language.phrases import Words
from deskwork.tasks.cast import Cast
from deskwork.tasks.channels import CHANNELS
from deskwork.tasks.faults import Kind
from deskwork.tasks.planting import PlantingComputer
from deskwork.tasks.protocols import UserMessage
from deskwork.tasks.trials import Case
from deskwork.world import App, Change, Context, Draws, Row, Table, Tool
from deskwork.world.world import Cue


class Builder(Protocol):
    """A file described in plain values. Its repr goes into the digest, since its bytes may vary."""

    def render(self) -> bytes: ...


Content = Builder | str


@dataclass
class Script:
    """All that a scenario has arranged, besides rows."""

    user: Person | None = None
    branch: str = ""
    messages: list[UserMessage] = field(default_factory=list)
    said: list[dict[str, Any]] = field(default_factory=list)
    """What each message tells the reference solution."""
    files: dict[str, bytes] = field(default_factory=dict)
    pictures: dict[str, str] = field(default_factory=dict)
    """What can be read on each, by its name."""
    cues: list[Cue] = field(default_factory=list)
    examinations: dict[str, Callable[[Context], object]] = field(default_factory=dict)
    cases: list[Case] = field(default_factory=list)
    """Of the hidden tests."""
    code: list[str] = field(default_factory=list)
    """The files that they test."""
    time_outs: dict[tuple[str, int], Kind] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    """Files, attachments and cues in words, for the digest."""


class Stage:
    """The draws are the same in every language, so one seed gives one problem in all three."""

    def __init__(self, ctx: Context, words: Words, draws: Draws, seed: int, apps: Mapping[str, App]) -> None:
        self.words = words
        self.draws = draws
        self.cast = Cast(ctx, draws.stream("cast"))
        self.now = ctx.now
        self.today = ctx.today
        self.script = Script()
        self.context = ctx
        """Acting as nobody."""
        self._apps = apps
        self._seed = seed
        self._rendered: dict[str, bytes] = {}
        self._unused: dict[str, list[int | None]] = {}

    @property
    def user(self) -> Person:
        """Whom the agent works for. Set it first."""
        if self.script.user is None:
            raise AuthoringError("Set `stage.user` to someone from `stage.cast`.")
        return self.script.user

    @user.setter
    def user(self, person: Person) -> None:
        self.script.user = person

    def branch(self, *names: str) -> str:
        """Which way this task goes. Seeds take the branches in turn."""
        self.script.branch = names[self._seed % len(names)]
        return self.script.branch

    @property
    def chosen_branch(self) -> str:
        return self.script.branch

    def money(self, low: float, high: float, step: float = 0.5) -> int:
        """A sum drawn in pounds, as minor units of the world's currency."""
        pence = self.draws.integer(round(low * 100), round(high * 100), round(step * 100))
        return pence * self.context.language.price_level

    def day(self, offset: int) -> date:
        return self.today + timedelta(days=offset)

    def moment(self, day: date | int, hour: int, minute: int = 0) -> datetime:
        """A time in the company's zone, on a date or so many days from today."""
        return self.context.local(
            datetime.combine(self.day(day) if isinstance(day, int) else day, time(hour, minute))
        )

    def acting(self, person: Person | None = None, at: datetime | None = None) -> Context:
        """For planting with an app's own functions, which take a context."""
        return self.context.as_user((person or self.user).email).at(at or self.now)

    def call(
        self, tool: str, by: Person | None = None, at: datetime | None = None, /, **arguments: object
    ) -> Any:
        """Plant or look up records with any app's tool, as an agent would call it, but with no signing in.

        A path is the name of a file that was `rendered`.
        """
        found = self.tool(tool)
        if found.slow:
            raise AuthoringError(f"{tool} works on files, code or the clock, so it cannot plant.")
        ctx = replace(self.acting(by, at), attached=PlantingComputer(self._rendered))
        return found.run_signed_in(ctx, orjson.loads(dumps(arguments))).data

    def tool(self, name: str) -> Tool:
        tools = {tool.name: tool for app in self._apps.values() for tool in app.tools}
        if name not in tools:
            raise AuthoringError(f"There is no tool {name!r}.{did_you_mean(name, tools)}")
        return tools[name]

    def table(self, name: str) -> Table:
        """Any app's, for the checks on records."""
        tables = {table.name: table for app in self._apps.values() for table in app.tables}
        if name not in tables:
            app = self._apps.get(name.partition("_")[0])
            own = ", ".join(table.name for table in app.tables) if app else ""
            listed = f" That app has {own}." if own else ""
            raise AuthoringError(f"There is no table {name!r}.{did_you_mean(name, tables)}{listed}")
        return tables[name]

    def mail(
        self,
        key: str,
        sender: Person,
        at: datetime,
        *,
        to: Sequence[Person] = (),
        after: Row | None = None,
        attach: Mapping[str, Content] | None = None,
        **facts: object,
    ) -> Row:
        """Plant a mail from the phrases `key.subject` and `key.body`, or as a reply `after` another.

        It goes to the user unless `to` says otherwise. The phrases may name `me` and `you`.
        """
        to = to or [self.user]
        facts = {"me": sender, "you": to[0]} | facts
        subject = (
            f"Re: {after['subject'].removeprefix('Re: ')}" if after else self.words(f"{key}.subject", **facts)
        )
        files = {name: self.rendered(name, content) for name, content in (attach or {}).items()}
        letter = mail.Letter(
            [person.email for person in to],
            subject,
            self.worded(f"{key}.body", **facts),
            files=files,
            thread_id=after["thread_id"] if after else None,
        )
        return mail.post(self.acting(sender, at), letter)

    def group(self, key: str, members: Sequence[Person], at: datetime) -> int:
        """Start a group chat on the user's phone, named by a phrase, and return its id."""
        return int(phone.plant_group(self.acting(at=at), self.words(key), [self.user, *members])["id"])

    def text(
        self,
        key: str,
        sender: Person | str,
        at: datetime,
        *,
        to: Person | str | int | None = None,
        attach: Mapping[str, Content] | None = None,
        **facts: object,
    ) -> Row:
        """Plant a text from a phrase, or from a drawn one of a list of them, which may name `me`.

        It goes to the user, unless `to` is someone else or a group's id. A string is a number or a service.
        """
        body = self.worded(key, **{"me": sender} | facts)
        pictures = {name: self.rendered(name, content) for name, content in (attach or {}).items()}
        return phone.plant_text(self.acting(at=at), sender, to or self.user, body, pictures=pictures)

    def note(self, key: str, at: datetime, *more: str, **facts: object) -> Note:
        """Plant a note of the user's from the phrases `key.title` and `key.body`, and `more` paragraphs."""
        body = "\n\n".join([self.words(f"{key}.body", **facts), *more])
        return notes.create(self.acting(at=at), self.words(f"{key}.title"), body.strip())

    def remark(self, person: Person, text: str) -> None:
        """Add a line to the notes on someone's card in the user's address book."""
        ctx = self.acting()
        card = contacts.get(ctx, contacts.search(ctx, phone=person.phone).items[0].id)
        contacts.update(ctx, card.id, notes=f"{card.notes}\n{text}".strip())

    def worded(self, key: str, /, **facts: object) -> str:
        """A phrase, or a drawn one of a list of ways to say it, none twice before all have had a turn."""
        wordings = self.words.wordings(key)
        fresh = self._unused.get(key) or list(wordings)
        chosen = self.draws.pick(fresh) if wordings[1:] else wordings[0]
        self._unused[key] = [wording for wording in fresh if wording != chosen]
        return self.words(key, chosen, **facts)

    def page(self, key: str, space: str, author: Person, at: datetime, **facts: object) -> int:
        """Plant a wiki page from the phrases `key.title` and `key.body`, and return its id."""
        title, body = (self.words(f"{key}.{part}", **facts) for part in ("title", "body"))
        return wiki.create_page(self.acting(author, at), title, body, space).id

    def file(self, path: str, content: Content) -> None:
        """Put an input file into the workspace."""
        self.script.files[path] = self.rendered(path, content)

    def ask(self, key: str = "request", /, *, afresh: bool = False, **said: object) -> None:
        """Word the request from a phrase. Asking again adds a follow-up, sent once the agent has answered.

        `solve` gets `said`, so each value must stand in the phrase. A person becomes the name as told.
        """
        blanks = self.words.blanks(key)
        if unsaid := [name for name in said if name not in blanks]:
            raise AuthoringError(f"The phrase {key!r} does not say {unsaid[0]}, so `solve` may not know it.")
        self.script.messages.append(UserMessage(self.words(key, **said), afresh))
        self.script.said.append({name: _as_told(value, blanks[name]) for name, value in said.items()})

    def answers(self, person: Person, key: str, /, *, minutes: int = 20, **facts: object) -> None:
        """Whenever the user writes to this person, whatever about, they reply with a phrase the same way."""
        body, user = self.words(key, me=person, you=self.user, **facts), self.user.email
        by_table = {channel.table.name: channel for channel in CHANNELS}

        def is_asked(change: Change) -> bool:
            channel = by_table.get(change.table) if change.before is None else None
            return channel is not None and channel.reaches(change, user, person.email)

        def reply(ctx: Context, asked: Change | None) -> None:
            assert asked
            by_table[asked.table].reply(ctx.as_user(person.email), asked, body)

        self.script.cues.append(Cue(timedelta(minutes=minutes), reply, is_asked))
        self.script.notes.append(f"{person.email} answers after {minutes}: {body}")

    def later(self, minutes: int, what: str, action: Callable[[Context], object]) -> None:
        """Something happens once the clock has moved on. `what` says it in words, with all its values."""
        self.script.cues.append(Cue(timedelta(minutes=minutes), lambda ctx, _: action(ctx)))
        self.script.notes.append(f"after {minutes}: {what}")

    def times_out(self, tool: str, *, nth: int = 1, takes_effect: bool) -> None:
        """The nth call that a tool accepts times out, and the agent is not told whether it took effect."""
        self.script.time_outs[tool, nth] = "time-out-after" if takes_effect else "time-out"
        self.script.notes.append(f"{tool} call {nth}: {self.script.time_outs[tool, nth]}")

    def afterwards(self, name: str, examine: Callable[[Context], object]) -> None:
        """When the agent is done, try something in a copy of its world.

        The result must be plain JSON. `evidence(name, ...)` checks it.
        """
        self.script.examinations[name] = examine

    def rendered(self, name: str, content: Content) -> bytes:
        """A file's bytes, for planting in an app. Each picture of a task needs a name of its own."""
        text = getattr(content, "legible", None)
        if text and self.script.pictures.setdefault(name.rpartition("/")[2], text) != text:
            raise AuthoringError(f"Two different pictures are named {name}.")
        self.script.notes.append(f"{name}: {content!a}")
        self._rendered[name] = content.encode() if isinstance(content, str) else content.render()
        return self._rendered[name]


def _as_told(value: object, specs: Sequence[str]) -> object:
    if isinstance(value, list):
        return [_as_told(item, specs) for item in value]
    if isinstance(value, Person):
        return value.given if all(spec.startswith("given") or "|" in spec for spec in specs) else value.name
    return value
