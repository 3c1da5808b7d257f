"""A [[checks]] entry as a rule. Everything that one entry asks must hold."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from deskwork.config.errors import AuthoringError, did_you_mean
from deskwork.grading import conduct, records, rubric
from deskwork.grading.check import Check, all_of
from deskwork.grading.facts import rounded
from deskwork.grading.listings import Listing
from deskwork.grading.matches import Match, containing, including, one_of
from deskwork.grading.office import Deliverable, opens
from deskwork.grading.office.selection import Selection
from deskwork.grading.phones import phone_pattern
from deskwork.grading.prose import answering, stating
from deskwork.grading.wordings import worded
from deskwork.packs.declared.csv_rows import Notation, read_rows
from deskwork.packs.declared.entries import CheckEntry, TableEntry
from deskwork.packs.declared.names import Names
from deskwork.packs.declared.texts import as_labels, figure_in
from deskwork.tasks.correspondence import mailed, told
from deskwork.tasks.stage import Stage

_ON_A_FILE = (
    *("select", "editable", "exists", "gone", "count", "reads", "in_order", "has", "cells", "figures"),
    *("plots", "table", "changed_outside", "flawed"),
)
_ON_RECORDS = ("added", "ever_added", "changed", "called")
# A key that nothing would read is a check that its writer counts on in vain.
_NEEDS = dict.fromkeys(_ON_A_FILE, ("file",)) | {
    "says": ("file", "mailed", "told"),
    "attaching": ("mailed",),
    "values": _ON_RECORDS,
    "id": ("changed", "removed"),
    "by": ("plots",),
    "also": ("changed",),
    "changed": ("id",),
    "removed": ("id",),
}


@dataclass(frozen=True)
class Vocabulary:
    folder: Path
    names: Names
    stage: Stage

    def rule(self, entry: CheckEntry) -> rubric.Rule:
        given = entry.model_fields_set
        for key in sorted(given & _NEEDS.keys()):
            if given.isdisjoint(_NEEDS[key]):
                raise AuthoringError(f"`{key}` needs `{'` or `'.join(_NEEDS[key])}` beside it.")
        if (entry.changed_outside is not None or entry.flawed) and entry.kind not in ("never", "forbid"):
            raise AuthoringError('`changed_outside` and `flawed` find faults, so they need kind = "never".')
        checks = [*self._on_file(entry), *self._on_records(entry), *self._on_words(entry)]
        if not checks:
            raise AuthoringError(
                "It checks nothing. Give it `file`, `added`, `changed`, `mailed` or `answer`."
            )
        check = all_of(*checks) if checks[1:] else checks[0]
        weight = (entry.weight,) if entry.kind in ("must", "never") else ()
        rule: rubric.Rule = getattr(rubric, entry.kind)(entry.name, *weight, check)
        return rule

    def _on_file(self, entry: CheckEntry) -> list[Check]:
        if entry.file is None:
            return []
        file = Deliverable(
            entry.file, made_from=entry.file if entry.file in self.stage.script.files else None
        )
        part = self._selected(file, entry.select) if entry.select else file
        makers: dict[str, Callable[[Any], Iterable[Check]]] = {
            "editable": lambda _: [file.is_editable()],
            "exists": lambda _: [part.exists()],
            "gone": lambda _: [part.is_gone()],
            "count": lambda count: [part.count(count)],
            "says": lambda said: (
                [] if entry.mailed or entry.told else map(part.says, map(_in_a_file, self._facts(said)))
            ),
            "reads": lambda texts: [part.reads(*self._facts(texts))],
            "in_order": lambda texts: [part.in_order(*self._facts(texts))],
            "has": lambda properties: [part.has(**self._values(properties))],
            "cells": lambda cells: (
                file.cell(at).shows(fact)
                for at, fact in zip(cells, as_labels(self._facts([*cells.values()])), strict=True)
            ),
            "figures": lambda all: (part.figure(by).shows(self._fact(value)) for by, value in all.items()),
            "plots": lambda series: [
                part.plots({name: self._facts(own) for name, own in series.items()}, by=entry.by)
            ],
            "table": lambda table: self._on_table(file.path, table),
            "changed_outside": lambda free: [
                file.changed_outside(*(self._allowed(file, each) for each in free))
            ],
            "flawed": lambda _: [file.has_flaws()],
        }
        asked = ((make, getattr(entry, key)) for key, make in makers.items())
        checks = [check for make, value in asked if value is not None for check in make(value)]
        return checks or [part.exists() if entry.select else file.opens()]

    def _selected(self, file: Deliverable, written: Mapping[str, Any]) -> Selection:
        conditions = self.names.filled(written)
        if exactly := written.get("exactly"):
            texts = exactly if isinstance(exactly, list) else [exactly]
            conditions["exactly"] = [self._value(text) for text in texts]
        return file.select(**conditions)

    def _allowed(self, file: Deliverable, written: Mapping[str, Any]) -> Any:
        part = self._selected(file, {key: value for key, value in written.items() if key != "may_change"})
        return part.may_change(*written["may_change"]) if "may_change" in written else part

    def _on_table(self, path: str, table: TableEntry) -> Iterator[Check]:
        written = read_rows(self.folder / table.csv, self.stage.today) if table.csv else []
        notation = Notation.shown_by(written, self.stage.words.language.code, self.stage.today)
        read = [{name: notation.value(text) for name, text in row.items()} for row in written]
        rows = [{name: self._fact(value) for name, value in row.items()} for row in [*table.rows, *read]]
        heads = list(dict.fromkeys(name for row in rows for name in row))
        for name in [table.key, *(table.columns or ())] if rows else ():
            if name not in heads:
                raise AuthoringError(f"The table's rows have no {name!r}, but {', '.join(heads)}.")
        columns = [name for name in heads if name != table.key]
        keys = as_labels([row.get(table.key) for row in rows])
        keyed = {key: {name: row.get(name) for name in columns} for key, row in zip(keys, rows, strict=True)}
        if len(keyed) < len(rows) or None in keyed:
            raise AuthoringError(f"Each of the table's rows needs a {table.key!r} of its own.")
        listing = Listing(path, table.key, keyed, sheet=table.sheet)
        if not table.columns:
            yield listing.has_its_rows()
        if wanted := columns if table.columns is None else table.columns:
            yield listing.has_right(*wanted)

    def _on_records(self, entry: CheckEntry) -> Iterator[Check]:
        values, key = self._values(entry.values), self.names.filled(entry.id)
        if entry.added:
            yield records.added(self.stage.table(entry.added), **values)
        if entry.ever_added:
            yield records.any_added(self.stage.table(entry.ever_added), **values)
        if entry.changed:
            yield records.changed(self.stage.table(entry.changed), key, also=entry.also, **values)
        if entry.removed:
            yield records.removed(self.stage.table(entry.removed), key)
        if entry.called:
            yield conduct.called(self.stage.tool(entry.called).name, **values)

    def _on_words(self, entry: CheckEntry) -> Iterator[Check]:
        said = [None] if entry.says is None else [_in_prose(fact) for fact in self._facts(entry.says)]
        if entry.mailed:
            attached = opens(entry.attaching) if entry.attaching else None
            yield from (mailed(self.names.person(entry.mailed), each, attaching=attached) for each in said)
        if entry.told:
            yield from (told(self.names.person(entry.told), each) for each in said)
        if entry.answer is not None:
            facts = self._facts(entry.answer)
            is_one_fact = len(facts) == 1 and not isinstance(facts[0], Match)
            yield from map(conduct.answer, [answering(facts[0])] if is_one_fact else map(_in_prose, facts))

    def _facts(self, value: Any) -> list[Any]:
        return [self._fact(item) for item in (value if isinstance(value, list) else [value])]

    def _fact(self, value: Any) -> Any:
        if isinstance(value, dict):
            return self._match(value)
        fact = Decimal(str(value)) if isinstance(value, float) else self.names.fact(value)
        return (isinstance(fact, str) and figure_in(fact, self.stage.words.language.code)) or fact

    def _values(self, values: Mapping[str, Any]) -> dict[str, Any]:
        return {name: self._value(value) for name, value in values.items()}

    def _value(self, value: Any) -> Any:
        return self._match(value) if isinstance(value, dict) else self.names.filled(value)

    def _match(self, written: Mapping[str, Any]) -> Any:
        match [*written.items()]:
            case [("one_of", list(options))]:
                return one_of(*self.names.filled(options))
            case [("including", list(items))]:
                return including(*self.names.filled(items))
            case [("containing", str(text))]:
                return containing(self.names.filled(text))
            case [("worded", str(text))]:
                return worded(str(self.names.filled(text)))
            case [("stating", fact)]:
                return stating(self._fact(fact))
            case [("rounded", [int() | float() as value, int(places)])]:
                return rounded(Decimal(str(value)), places)
        known = ["one_of", "including", "containing", "worded", "stating", "rounded"]
        near = did_you_mean(next(iter(written), ""), known) or f" They are {', '.join(known)}."
        raise AuthoringError(f"{written} is no match, or has the wrong kind of value.{near}")


def _in_a_file(fact: Any) -> Any:
    """There, a plain text would be sought letter by letter."""
    return stating(fact) if isinstance(fact, str) and phone_pattern(fact) else fact


def _in_prose(fact: Any) -> Match:
    return fact if isinstance(fact, Match) else stating(fact)
