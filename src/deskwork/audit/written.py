"""The values that the reference wrote into rows, and the journal with one of them changed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from deskwork.audit.subject import Subject
from deskwork.grading.outcome import Outcome
from deskwork.grading.work import Edit, RowId, Work
from deskwork.world import Change, Row


@dataclass(frozen=True)
class Written:
    subject: Subject
    edit: Edit
    column: str

    @property
    def name(self) -> str:
        return f"{self.edit.table.name}.{self.column}"

    @property
    def value(self) -> Any:
        return self.edit.row[self.column]

    @property
    def is_prose(self) -> bool:
        return isinstance(self.value, str) and bool(re.search(r"[\s。，]", self.value))

    def set_to(self, value: object) -> Outcome | None:
        """The value holds to the end, also through what an app does to the row later."""
        last, changes = self._writing_step(), list(self.subject.reference.changes)
        first = next(place for place, change in enumerate(changes) if change is last)
        wrong = {self.column: value}
        changes[first] = replace(last, after=last.row | wrong)
        for place, later in enumerate(changes[first + 1 :], first + 1):
            if later.before and self.subject.row_id(later) == self.edit.id:
                after = later.after and later.after | wrong
                changes[place] = replace(later, before=later.before | wrong, after=after)
        return self.subject.with_changes(changes)

    def _writing_step(self) -> Change:
        """The last step that set the value, so that a check on an earlier turn sees a wrong one too."""
        steps, column = self.edit.steps, self.column
        if column == self.edit.table.key:  # A row under another key throughout would be the same work.
            return steps[-1]
        writes = (s for s in reversed(steps) if not s.before or s.before[column] != self.value)
        return next(writes, steps[-1])


def written_values(subject: Subject) -> Iterator[Written]:
    """What an app fills in by itself, such as a time stamp or a display name, is not the agent's."""
    calls = {call.number: call for call in subject.reference.calls}
    for edit in Work(subject.reference, subject.setting).edits:
        given = [
            value
            for step in edit.steps
            if step.actor == "agent"
            for value in calls[step.call].arguments.values()
        ]
        for column, value in edit.row.items():
            passed = edit.is_new and value not in (None, "", []) and any(_is(value, each) for each in given)
            if (
                (passed or column in edit.touched)
                and edit.steps[-1].after
                and column not in edit.table.harmless
            ):
                yield Written(subject, edit, column)


def without(subject: Subject, dropped: Sequence[Change]) -> list[Change]:
    """The journal as if some changes had not been made. Later changes to the same rows follow suit."""
    rows: dict[RowId, Row | None] = {}
    kept = []
    asked = {call.number: (call.tool, call.arguments) for call in subject.reference.calls}
    for change in subject.reference.changes:
        row_id = subject.row_id(change)
        before = rows.setdefault(row_id, change.before)
        if any(change is each for each in dropped) or (before is None and change.before is not None):
            continue
        after = change.after
        if before and change.before and after:
            altered = {name: value for name, value in after.items() if value != change.before[name]}
            if any(
                each.call < change.call and asked.get(each.call) == asked.get(change.call) for each in dropped
            ):
                # The same call again, such as a second skip, gets only as far as the one before it did.
                altered |= {k: change.before[k] for k in altered if before[k] != change.before[k]}
            after = before | {k: following(before[k], change.before[k], new) for k, new in altered.items()}
        rows[row_id] = after
        kept.append(replace(change, before=before, after=after))
    return kept


def following(held: Any, old: Any, new: Any) -> Any:
    """What a change from `old` to `new` makes of `held`. A list of ids gains and loses the same items."""
    lists = (held, old, new)
    if held == old or not all(type(x) is list and all(type(i) in (int, str) for i in x) for x in lists):
        return new
    result = [item for item in held if item in new or item not in old]
    for place, item in enumerate(new):
        if item not in old and item not in result:
            result.insert(place, item)
    return result


def _is(stored: Any, argument: Any) -> bool:
    if isinstance(stored, bool) or isinstance(argument, bool):
        return stored is argument
    if isinstance(stored, int) and isinstance(argument, int | float):
        return stored in (argument, round(argument * 100))
    if isinstance(stored, str) and isinstance(argument, str) and argument[:4].isdigit():
        return stored.startswith(argument[:16])  # A time gains its zone.
    return bool(stored == argument)
