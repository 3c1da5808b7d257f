"""A task.toml as a scenario."""

import base64
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

from deskwork.apps import people
from deskwork.apps.people import Person
from deskwork.config.errors import AuthoringError, DeskworkError, did_you_mean
from deskwork.config.toml_files import read_toml, validated
from deskwork.grading.rubric import Rubric
from deskwork.packs.declared.checks import Vocabulary
from deskwork.packs.declared.csv_rows import Notation, read_rows
from deskwork.packs.declared.entries import (
    EXPECTED,
    INPUTS,
    REFERENCE_FILE,
    PersonEntry,
    RecordsEntry,
    ReferenceEntry,
    TaskEntry,
)
from deskwork.packs.declared.folders import files_under
from deskwork.packs.declared.names import Names
from deskwork.tasks.protocols import UserMessage
from deskwork.tasks.scenario import Scenario
from deskwork.tasks.solver import Solver
from deskwork.tasks.stage import Stage
from deskwork.world import Tool

KNOWN_AS = "known_as"
_PIECE_BYTES = 300_000


@dataclass(frozen=True)
class _Given:
    data: bytes = field(repr=False)
    digest: str

    @classmethod
    def of(cls, data: bytes) -> "_Given":
        return cls(data, sha256(data).hexdigest())

    def render(self) -> bytes:
        return self.data


class Declared(Scenario):
    def __init__(self, path: Path, entry: TaskEntry) -> None:
        self._path, self._entry = path, entry

    def arrange(self, stage: Stage) -> Rubric:
        entry, folder, names = self._entry, self._path.parent, Names()
        with self._at("user"):
            stage.user = stage.cast.colleague(entry.user and _department(stage, entry.user))
            names.add("user", stage.user)
        for name, person in entry.people.items():
            with self._at(f"people.{name}"):
                names.add(name, _cast(stage, person))
        for path, data in files_under(folder / INPUTS).items():
            stage.file(path, _Given.of(data))
        for number, records in enumerate(entry.records, 1):
            self._plant(stage, names, records, f"records[{number}]")
        with self._at("request"):
            names.refuse_misspelt(entry.request)
            stage.script.messages.append(UserMessage(str(names.filled(entry.request.strip()))))
            stage.script.said.append({"names": names})
        vocabulary, rules = Vocabulary(folder, names, stage), []
        for number, check in enumerate(entry.checks, 1):
            with self._at(f"checks[{number}] ({check.name})"):
                rules.append(vocabulary.rule(check))
        with self._at("checks"):
            return Rubric(*rules)

    def solve(self, agent: Solver, names: Names) -> str:
        folder = self._path.parent
        path, files = folder / REFERENCE_FILE, files_under(folder / EXPECTED)
        if not (files or path.exists()):
            raise AuthoringError(
                f"{folder} has no reference: add {EXPECTED}/, or use `deskwork play --record`."
            )
        for name, data in files.items():
            for start in range(0, len(data) or 1, _PIECE_BYTES):
                piece = base64.b64encode(data[start : start + _PIECE_BYTES]).decode()
                agent.run(_write_piece, path=name, piece=piece, start=start)
        reference = validated(ReferenceEntry, read_toml(path), path) if path.exists() else ReferenceEntry()
        for call in reference.calls:
            agent.call(call.tool, **names.filled(call.arguments))
        return str(names.filled(reference.answer))

    def _plant(self, stage: Stage, names: Names, records: RecordsEntry, key: str) -> None:
        with self._at(key):
            tool = stage.tool(records.tool)
            if tool.slow or not tool.writes or not (records.rows or records.csv):
                raise AuthoringError("It needs a tool that writes an app's records, and `rows` or `csv`.")
            by, at = names.person(records.by), stage.moment(-records.days_ago, 9)
            rows = [(f"{key}.rows[{number}]", row) for number, row in enumerate(records.rows, 1)]
            written = read_rows(self._path.parent / records.csv, stage.today) if records.csv else []
        notation = Notation.shown_by(written, stage.words.language.code, stage.today)
        for number, cells in enumerate(written, 1):
            with self._at(place := f"{key}, row {number} of {records.csv}"):
                rows.append((place, _arguments(cells, tool, notation)))
        for place, row in rows:
            with self._at(place):
                arguments = names.filled(row)
                name = arguments.pop(KNOWN_AS, None)
                self._offer_files(stage, arguments)
                made = stage.call(tool.name, by, at, **arguments)
                if name is not None:
                    names.add(str(name), made if isinstance(made, dict) else {})

    def _offer_files(self, stage: Stage, arguments: Mapping[str, Any]) -> None:
        """Those beside the task that a row uploads or attaches."""
        for path in (arguments.get("path"), *arguments.get("attachments", ())):
            if isinstance(path, str) and (file := self._path.parent / path).is_file():
                stage.rendered(path, _Given.of(file.read_bytes()))

    @contextmanager
    def _at(self, key: str) -> Iterator[None]:
        try:
            yield
        except (DeskworkError, TypeError, ValueError) as error:
            raise AuthoringError(f"{self._path}: {key}: {error}") from None


def _arguments(cells: Mapping[str, str], tool: Tool, notation: Notation) -> dict[str, object]:
    named = {"_".join(head.casefold().split()): text for head, text in cells.items()}
    schemas = tool.parameters["properties"]
    return {
        name: notation.moment(text) if name in tool.dated else notation.argument(text, schemas.get(name, {}))
        for name, text in named.items()
    }


def _cast(stage: Stage, entry: PersonEntry) -> Person:
    match entry.model_dump(exclude_none=True):
        case {"colleague": department, **rest} if not rest:
            return stage.cast.colleague(_department(stage, department))
        case {"head": department, **rest} if not rest:
            return stage.cast.head(_department(stage, department))
        case {"name": name, "email": email, **rest} if not rest:
            return stage.cast.include(stage.cast.firm(name, email.lower()).email)
    raise AuthoringError("Give `colleague` or `head` with a department, or `name` and `email`.")


def _department(stage: Stage, key: str) -> str:
    known = [row["key"] for row in stage.context.db.all(people.departments.where())]
    if key not in known:
        raise AuthoringError(
            f"There is no department {key!r}.{did_you_mean(key, known)} All: {', '.join(known)}."
        )
    return key


def _write_piece(path: str, piece: str, start: int) -> None:
    import base64
    import pathlib

    file = pathlib.Path(path)
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("ab" if start else "wb") as written:
        written.write(base64.b64decode(piece))
