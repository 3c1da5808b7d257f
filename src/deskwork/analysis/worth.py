"""Measured minutes and prices in place of a task's own. docs/value.md has the rules."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median

from deskwork.analysis.entries import grouped
from deskwork.analysis.timesheet import Observation, read_timesheet
from deskwork.config.errors import UsageError, did_you_mean
from deskwork.language.folding import fold
from deskwork.runs.results import Result, Results

MEASURED = "measured"
WIDE_RATIO = 1.5
"""Two timings that differ by more call for a third."""
OUTLIER_DEVIATIONS = 2
MIN_ESTIMATES = 3


@dataclass(frozen=True)
class Evidence:
    """All that was observed of one scenario."""

    timings: list[float]
    quotes: list[float]
    estimates: list[float]

    @property
    def minutes(self) -> float | None:
        return fmean(sorted(self.timings)[:2]) if len(self.timings) > 1 else None

    @property
    def price_usd(self) -> float | None:
        if self.quotes:
            return median(self.quotes)
        if len(self.estimates) < MIN_ESTIMATES:
            return None
        middle = median(self.estimates)
        reach = OUTLIER_DEVIATIONS * median(abs(each - middle) for each in self.estimates)
        return fmean(each for each in self.estimates if abs(each - middle) <= reach + 1e-9)

    def shortfalls(self) -> Iterator[str]:
        if len(self.timings) == 1:
            yield "one valid timing is too few, so its minutes stay as they were"
        if len(self.timings) == 2 and max(self.timings) > WIDE_RATIO * min(self.timings):
            yield "its two timings differ widely. Their mean is used, but time a third person"
        if self.estimates and self.price_usd is None:
            yield f"fewer than {MIN_ESTIMATES} estimates are too few, so its price stays as it was"


def revalued(runs: Sequence[Results], path: Path) -> tuple[list[Results], list[str]]:
    """The runs with the file's values, and what its author should be told."""
    observations, unread = read_timesheet(path)
    known = {_scenario(result) for run in runs for result in run}
    names = _names(known)
    by_scenario = grouped(observations, lambda each: _found(each.scenario, names))
    absent = list(dict.fromkeys(each.scenario[:100] for each in by_scenario.pop(None, [])))
    near = did_you_mean(absent[0], known) if absent else ""
    if not by_scenario:
        raise UsageError(f"No scenario in {path} is in these runs. Its first is {absent[0]!r}.{near}")
    evidence = {str(name): _evidence(found) for name, found in by_scenario.items()}
    notes = [f"{name}: {text}." for name, each in evidence.items() for text in each.shortfalls()]
    if absent:
        notes.append(f"In {path} and in none of these runs: {', '.join(map(repr, absent))}.{near}")
    if unread:
        notes.append(f"Columns of {path} that are not read: {', '.join(map(repr, unread))}.")
    figures = {name: (each.minutes, each.price_usd) for name, each in evidence.items()}
    return [
        Results(run.folder, tuple(_with(r, *figures.get(_scenario(r), (None, None))) for r in run))
        for run in runs
    ], notes


def _scenario(result: Result) -> str:
    return f"{result.suite}/{result.scenario}"


def _names(scenarios: set[str]) -> dict[str, str]:
    """A scenario may go without its suite, where that leaves no doubt."""
    bare = grouped(scenarios, lambda name: fold(name.partition("/")[2]))
    return {fold(name): name for name in scenarios} | {n: of[0] for n, of in bare.items() if len(of) == 1}


def _found(written: str, names: Mapping[str, str]) -> str | None:
    """A task's id stands for its scenario."""
    return names.get("/".join(fold(written).split("/")[:2]))


def _evidence(observations: list[Observation]) -> Evidence:
    kinds = "minutes", "quote", "estimate"
    return Evidence(*([each.amount for each in observations if each.kind == kind] for kind in kinds))


def _with(result: Result, minutes: float | None, price: float | None) -> Result:
    if minutes is None and price is None:
        return result
    of_time, of_price = (result.value_basis if each is None else MEASURED for each in (minutes, price))
    basis = of_time if of_time == of_price else f"minutes {of_time}, price {of_price}"
    return result.model_copy(
        update={
            "minutes": minutes or result.minutes,
            "price_usd": price or result.price_usd,
            "value_basis": basis,
        }
    )
