"""What a scenario's own solution works with: the tools, the wording, and nothing of the rubric."""

import inspect
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from itertools import groupby
from typing import Any

import orjson

from deskwork.apps.files.tools import MAX_FRAMES
from deskwork.config.errors import AuthoringError
from deskwork.config.jsontext import dumps
from deskwork.language import reading
from deskwork.language.phrases import Words
from deskwork.tasks.seeded import SeededTask

Caller = Callable[[str, dict[str, Any]], Any]

_FINISHED = "finished without error"


class Solver:
    def __init__(
        self,
        call: Caller,
        words: Words,
        user: str,
        today: date,
        trap: str | None,
        pictures: Mapping[str, str],
    ) -> None:
        self.words = words
        self.user = user
        """The user's address. The system prompt gives it, and the date."""
        self.today = today
        self._call = call
        self._trap = trap
        self._pictures = pictures

    def falls_for(self, trap: str) -> bool:
        return trap == self._trap

    def call(self, tool: str, /, **arguments: object) -> Any:
        return self._call(tool, orjson.loads(dumps(arguments)))

    def every(self, tool: str, /, **arguments: object) -> Iterator[Any]:
        """The items on all the pages."""
        page = self.call(tool, **arguments)
        yield from page["items"]
        while page["next_page"]:
            page = self.call(tool, **arguments, page=page["next_page"])
            yield from page["items"]

    def look(self, tool: str, /, **arguments: object) -> str:
        """Call a tool that shows a planted picture, and get what is printed on it, as good eyes would."""
        caption = str(self.call(tool, **arguments))
        for name, text in self._pictures.items():
            if caption.endswith((f" {name}.", f"/{name}.")):
                # A video has a page for each second, and only the frames that were shown are seen.
                shown = re.search(r"At seconds ([\d., ]+) of ", caption)
                pages = text.split("\f")
                if page := re.match(r"Page (\d+) of ", caption):
                    return pages[int(page[1]) - 1]
                return "\f".join(pages[int(float(at))] for at in shown[1].split(",")) if shown else text
        raise AuthoringError(f"{tool} showed none of the task's pictures: {caption[:100]}")

    def length_of(self, path: str) -> float:
        """Of a sound or a video, in seconds."""
        return float(re.findall(r" lasts ([\d.]+) seconds", self.call("files_read", path=path))[0])

    def watch(self, path: str, *, every: int) -> list[Any]:
        """Look at a video every so many seconds, and get each new scene as its `Sketch.legible`, parsed."""
        times = list(range(0, int(self.length_of(path)), every))
        batches = (times[start : start + MAX_FRAMES] for start in range(0, len(times), MAX_FRAMES))
        seen = "\f".join(self.look("files_view_video", path=path, seconds=batch) for batch in batches)
        return [orjson.loads(frame) for frame, _ in groupby(seen.split("\f"))]

    def sign_in(self, *apps: str) -> None:
        saved = {entry["app"]: entry["password"] for entry in self.call("profile_list_passwords")}
        for app in apps:
            self.call("profile_sign_in", app=app, password=saved[app])

    def afford(self, amount: int) -> None:
        """Top up the wallet from the default card, if it holds less than this."""
        if (lacking := amount - minor(self.call("pay_get_balance")["balance"])) > 0:
            card = next(card for card in self.call("profile_list_cards") if card["is_default"])
            self.call("pay_top_up", card_id=card["id"], amount=lacking / 100)

    def address_of(self, name: str, **filters: object) -> str:
        """The first colleague whom the directory finds by that name."""
        return str(next(self.every("contacts_search_directory", query=f'"{name}"', **filters))["email"])

    def contacts(self, **filters: object) -> dict[str, Any]:
        """The address book's cards that a search finds, by e-mail address."""
        return {
            card["emails"][0]: card for card in self.every("contacts_search", **filters) if card["emails"]
        }

    def texts(self, **filters: object) -> list[Any]:
        """The texts that a search finds, oldest first."""
        return list(self.every("phone_search_texts", **filters))[::-1]

    def mails(self, **filters: object) -> Iterator[Any]:
        """The mails that a search finds, newest first, each read in full."""
        return (self.call("mail_read", mail_id=found["id"]) for found in self.every("mail_search", **filters))

    def conversation(self, key: str, /, **facts: object) -> list[Any]:
        """The texts of the group chat that a phrase names, oldest first."""
        name = self.words(key, **facts)
        chat = next(found for found in self.every("phone_list_conversations") if found["name"] == name)
        return list(self.every("phone_read_conversation", group_id=chat["group_id"]))[::-1]

    def note(self, title: str) -> str:
        """The body of the note that a search for its title finds."""
        found = next(note for note in self.every("notes_search", query=title) if note["title"] == title)
        return str(self.call("notes_get", note_id=found["id"])["body"])

    def page(self, key: str) -> "Blanks":
        """Find the wiki page that `stage.page` planted from a phrase, and read its blanks."""
        title = self.words(f"{key}.title")
        found = self.every("wiki_search", query=f'"{title}"')
        pages = (self.call("wiki_get_page", page_id=page["id"])["body"] for page in found)
        return self.must_read(f"{key}.body", *pages)

    def comments(self, key: str) -> list[str]:
        """The comments on that page, oldest first."""
        title = self.words(f"{key}.title")
        page = next(self.every("wiki_search", query=f'"{title}"'))
        return [comment["text"] for comment in self.every("wiki_list_comments", page_id=page["id"])]

    def run(self, function: Callable[..., object], /, **arguments: object) -> str:
        """Send a function's source to `python_run`, and get what it printed. It must do its own imports."""
        source = textwrap.dedent(inspect.getsource(function))
        call = f"{function.__name__}(**__import__('json').loads({dumps(arguments).decode()!r}))"
        output: str = self.call(
            "python_run", code=f"from __future__ import annotations\n{source}\n{call}\nprint({_FINISHED!r})"
        )
        if not output.rstrip().endswith(_FINISHED):
            raise AuthoringError(f"{function.__name__} failed in the sandbox:\n{output}")
        return output.rstrip().removesuffix(_FINISHED)

    def write_code(self, path: str, code: str, slips: Mapping[str, tuple[str, str]]) -> None:
        """`slips` gives, for a trap, a passage of the code and what a careless person writes instead."""
        right, wrong = slips.get(self._trap or "", ("", ""))
        if right not in code:
            raise AuthoringError(f"{path} has no passage {right!r}.")
        self.call("files_write", path=path, content=code.replace(right, wrong))

    def read(self, key: str, text: str, index: int | None = None) -> "Blanks | None":
        """What stands in the blanks of a phrase, if the text has that phrase or any of that list of them."""
        for wording in self.words.wordings(key) if index is None else [index]:
            if (values := self.words.read(key, text, wording)) is not None:
                return Blanks(values, self)
        return None

    def which(self, text: str, *keys: str) -> "tuple[str, Blanks]":
        """The first of these phrases that the text has, and its blanks. The key is empty if it has none."""
        found = ((key, blanks) for key in keys if (blanks := self.read(key, text)) is not None)
        return next(found, ("", Blanks({}, self)))

    def read_any(self, key: str, texts: Iterable[str]) -> "Blanks | None":
        """The same, from the first of the texts that has the phrase."""
        return next((blanks for text in texts if (blanks := self.read(key, text)) is not None), None)

    def must_read(self, key: str, *texts: str) -> "Blanks":
        blanks = self.read_any(key, texts)
        if blanks is None:
            raise AuthoringError(f"The solution did not find the phrase {key!r} where it looked.")
        return blanks


def minor(amount: float) -> int:
    """A sum as a tool gives it, in minor units."""
    return round(amount * 100)


class Blanks:
    def __init__(self, values: Mapping[str, str], solver: Solver) -> None:
        self._values = values
        self._lang = solver.words.language.code
        self._today = solver.today

    def text(self, name: str) -> str:
        return self._values[name]

    def person(self, name: str, among: Iterable[str]) -> str:
        """Which of these full names a blank gives, in full or by its first word."""
        return next(full for full in among if self._values[name] in (full, full.split()[0]))

    def number(self, name: str) -> Decimal:
        return reading.numbers_in(self._values[name], self._lang)[0].value

    def money(self, name: str) -> int:
        """In minor units."""
        return int(self.number(name) * 100)

    def day(self, name: str) -> date:
        return reading.dates_in(self._values[name], self._lang, self._today)[0].value


class Performance:
    """A task's own solution, played one turn at a time."""

    def __init__(self, task: SeededTask, call: Caller, trap: str | None = None) -> None:
        setting = task.plan.setting
        words, pictures = task.source.phrasebook(setting.language), task.plan.script.pictures
        self._solver = Solver(call, words, setting.user, setting.today, trap, pictures)
        self._solve = task.source.scenario.solve
        self._said = iter(task.plan.script.said)
        self._turns: Any = None

    def next_answer(self) -> str:
        said = next(self._said)
        try:
            if self._turns is not None:
                return str(self._turns.send(said))
            solution = self._solve(self._solver, **said)
            if isinstance(solution, str):
                return solution
            self._turns = solution
            return next(solution)
        except StopIteration as last:
            return str(last.value)
