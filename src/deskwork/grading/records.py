"""Checks on what changed in the apps. Rows are matched by meaning, never by a new row's id or by order."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from deskwork.config.errors import AuthoringError, did_you_mean
from deskwork.grading.check import Check, Claim, Finding, all_of, any_of, quoted
from deskwork.grading.matches import Match, as_match, shown
from deskwork.grading.work import Edit, Work
from deskwork.world.tables import Row, Table

OTHERS_SHOWN = 3


class Pattern:
    """What some columns of a row must hold."""

    def __init__(self, table: Table, columns: Mapping[str, object]) -> None:
        for name in columns:
            if name not in table.column_names:
                raise AuthoringError(
                    f"{table.name} has no column {name!r}.{did_you_mean(name, table.column_names)}"
                )
        self._table = table
        self.columns: dict[str, Match] = {name: as_match(value) for name, value in columns.items()}

    def __str__(self) -> str:
        return ", ".join(self._expected(name, match) for name, match in self.columns.items()) or "any values"

    def misses(self, row: Row, work: Work) -> list[str]:
        return [name for name, match in self.columns.items() if not match.holds(row[name], work.setting)]

    def found_in(self, row: Row) -> str:
        return self._table.describe({name: _readable(row[name]) for name in self.columns}, list(self.columns))

    def _expected(self, name: str, match: Match) -> str:
        in_minor_units = name in self._table.money and match.expected.isdigit()
        return self._table.describe({name: int(match.expected) if in_minor_units else match.expected}, [name])


@dataclass(frozen=True)
class Addition(Check):
    """One new row. Should several fit, the last is meant and the others are strays."""

    table: Table = field(kw_only=True)
    identity: Pattern = field(kw_only=True)

    def having(self, **columns: object) -> Check:
        """More about the same row, to be weighed apart. The row is no stray if only this is wrong."""
        if self.table.moves_money:
            raise AuthoringError("Money moved wrongly is damage: give all its values to `added`.")
        pattern = Pattern(self.table, columns)

        def test(work: Work) -> Finding:
            edit = _addition(self.table, self.identity, work)
            if edit is None:
                return self(work)
            return Finding(not pattern.misses(edit.row, work), pattern.found_in(edit.row), {edit.id: Claim()})

        return Check(f"{self.expected}, having {pattern}", test)


def added(table: Table, /, **columns: object) -> Addition:
    """The agent added a row with these values, and left it standing."""
    pattern = Pattern(table, columns)

    def test(work: Work) -> Finding:
        if edit := _addition(table, pattern, work):
            return Finding(True, pattern.found_in(edit.row), {edit.id: Claim()})
        standing = [edit.row for edit in work.additions(table) if not edit.is_gone]
        if not standing:
            return Finding(False, f"no new {table.noun}")
        # These may be right for other checks, so none is put forward as the mistake.
        nearest = sorted(standing, key=lambda row: len(pattern.misses(row, work)))[:OTHERS_SHOWN]
        others = [f"one with {pattern.found_in(row)}" for row in nearest]
        more = f"; and {len(standing) - OTHERS_SHOWN} more" if len(standing) > OTHERS_SHOWN else ""
        return Finding(False, f"no such {table.noun}, only {'; '.join(others)}{more}")

    return Addition(f"a new {table.noun} with {pattern}", test, table=table, identity=pattern)


def totalling(table: Table, column: str, total: int | Mapping[Any, int], /, **columns: object) -> Check:
    """The new rows with these values add up to this, in one go or in several: payments, or orders.

    `total` is a number, or for a column that holds numbers by name, the total of each.
    """
    pattern, named = Pattern(table, columns), Pattern(table, {column: total})
    wanted = _counted(total)

    def test(work: Work) -> Finding:
        standing = [edit for edit in work.additions(table) if not edit.is_gone]
        fitting = [edit for edit in standing if not pattern.misses(edit.row, work)]
        if not fitting:
            return added(table, **columns)(work)
        found = Counter[str]()
        for edit in fitting:
            found.update(_counted(edit.row[column]))  # Unlike `+`, this keeps a sum below zero.
        claims = {edit.id: Claim() for edit in fitting if found == wanted}
        return Finding(found == wanted, "; ".join(named.found_in(edit.row) for edit in fitting), claims)

    return Check(f"new {table.noun}s with {pattern}, that come to {named}", test)


def changed(table: Table, key: object, /, *, also: Sequence[str] = (), **columns: object) -> Check:
    """A row that was there now holds these values. The columns in `also` may change with them."""
    pattern = Pattern(table, columns)
    Pattern(table, dict.fromkeys(also))

    def test(work: Work) -> Finding:
        change = work.last_change(table, key)
        if change is None or change.after is None:
            return Finding(False, "it was deleted" if change else "it was left as it was")
        misses = pattern.misses(change.after, work)
        altered = {column for edit in work.edits if edit.id == (table.name, key) for column in edit.touched}
        claim = Claim(frozenset([*columns, *also]), wrong=bool(altered.intersection(misses)))
        return Finding(not misses, pattern.found_in(change.after), {(table.name, key): claim})

    return Check(f"the {table.noun} {key} changed to {pattern}", test)


def removed(table: Table, key: object, /) -> Check:
    """A row that was there is deleted, or as good as deleted."""

    def test(work: Work) -> Finding:
        change = work.last_change(table, key)
        if change and (change.after is None or table.is_discarded(change.after)):
            return Finding(True, "it is gone", {(table.name, key): Claim()})
        return Finding(False, "it is still there")

    return Check(f"the {table.noun} {key} removed", test)


def corrected(table: Table, key: object, /, *, also: Sequence[str] = (), **columns: object) -> Check:
    """A row that was there now holds these values, or it is gone and a new one holds them."""
    replaced = all_of(removed(table, key), added(table, **columns))
    return any_of(changed(table, key, also=also, **columns), replaced)


def any_added(table: Table, /, **columns: object) -> Check:
    """The agent added such rows, however many, even if it took them back. For `may`, `never` and `trap`."""
    pattern = Pattern(table, columns)

    def test(work: Work) -> Finding:
        edits = [e for e in work.additions(table) if any(not pattern.misses(s.row, work) for s in e.steps)]
        found = "; ".join(pattern.found_in(edit.row) for edit in edits)
        return Finding(bool(edits), quoted(found) if edits else "none", {edit.id: Claim() for edit in edits})

    return Check(f"any new {table.noun} with {pattern}", test)


def _readable(value: object) -> object:
    return value if isinstance(value, int) else shown(value)  # A table writes its own sums.


def _counted(value: int | Mapping[Any, int]) -> Counter[str]:
    return Counter({str(name): n for name, n in value.items()} if isinstance(value, Mapping) else {"": value})


def _addition(table: Table, pattern: Pattern, work: Work) -> Edit | None:
    fitting = [e for e in work.additions(table) if not e.is_gone and not pattern.misses(e.row, work)]
    return fitting[-1] if fitting else None
