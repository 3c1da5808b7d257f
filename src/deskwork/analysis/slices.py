"""Pass rates within each suite, split, language, app or label."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from deskwork.analysis.entries import Entry, rates_by_scenario
from deskwork.analysis.intervals import Interval, mean, pass_interval
from deskwork.config.errors import UsageError, did_you_mean
from deskwork.runs.results import Result

_FIELDS = {"suite": "suite", "split": "split", "language": "lang", "app": "apps", "scenario": "scenario"}
_ALIASES = {field: name for name, field in _FIELDS.items()}


@dataclass(frozen=True)
class Slice:
    tasks: int
    scenarios: int
    pass_rate: float
    pass_interval: Interval
    score: float


Slices = dict[str, dict[str, Slice]]
"""By the label's value, and then by the entry's name."""


def dimensions(entries: Sequence[Entry]) -> list[str]:
    labels = {label for entry in entries for t in entry.tasks.values() for label in t.attempts[0].labels}
    return [*_FIELDS, *sorted(labels - _FIELDS.keys())]


def slices_by(dimension: str, entries: Sequence[Entry]) -> Slices:
    """A task with several apps or capabilities counts under each."""
    name = _ALIASES.get(dimension, dimension)
    members = defaultdict(list)
    for entry in entries:
        for tally in entry.tasks.values():
            for value in _values(tally.attempts[0], name):
                members[value, entry.name].append(tally)
    if entries and not members and name not in (known := dimensions(entries)):
        raise UsageError(
            f"There is no label {dimension!r}.{did_you_mean(dimension, known)} --by takes {', '.join(known)}."
        )
    slices: Slices = {value: {} for value, _ in sorted(members)}
    for (value, entry_name), tallies in members.items():
        rates, score = rates_by_scenario(tallies), fmean(tally.score for tally in tallies)
        slices[value][entry_name] = Slice(len(tallies), len(rates), mean(rates), pass_interval(rates), score)
    return slices


def _values(result: Result, dimension: str) -> set[str]:
    if dimension == "scenario":
        return {f"{result.suite}/{result.scenario}"}
    value = getattr(result, _FIELDS[dimension]) if dimension in _FIELDS else result.labels.get(dimension, [])
    return set(map(str, value)) if isinstance(value, list) else {str(value)}
