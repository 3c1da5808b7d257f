"""Paired differences: between two entries on the tasks that both ran, and between languages."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, product
from typing import NamedTuple

from deskwork.analysis.entries import Entry, Tally, grouped
from deskwork.analysis.intervals import LEVEL, Interval, difference_interval, holm, mean, sign_flip_p

FEWEST_SCENARIOS = 6  # With five, even a clean sweep comes up by chance one time in sixteen.


@dataclass(frozen=True)
class Difference:
    """The second's pass rate less the first's."""

    first: str
    second: str
    tasks: int
    scenarios: int
    first_rate: float
    second_rate: float
    difference: float
    interval: Interval
    p_value: float
    """Corrected for all the pairs that were tested together."""
    real: bool
    fixed: list[str]
    """The tasks that the second passes more often."""
    broke: list[str]
    sentence: str


class _Pairing(NamedTuple):
    first: str
    second: str
    tasks: list[tuple[Tally, Tally]]


def every_pair(entries: Sequence[Entry]) -> list[tuple[Entry, Entry]]:
    """The one that stands lower comes first, so that differences read as leads."""
    return [(lower, higher) for higher, lower in combinations(entries, 2)]


def before_and_after(entries: Sequence[Entry]) -> list[tuple[Entry, Entry]]:
    """Each model and harness with itself in the other run or, if the runs share none, with every other."""
    pairs = [(a, b) for a, b in product(entries, entries) if a.run < b.run]
    same = [(a, b) for a, b in pairs if (a.model, a.harness) == (b.model, b.harness)]
    # A scripted baseline in both runs must not hide the models that differ.
    of_models = [(a, b) for a, b in pairs if a.model and b.model]
    return same if any(a.model for a, _ in same) else of_models or same or pairs


def compare(pairs: Sequence[tuple[Entry, Entry]]) -> list[Difference]:
    """A task that changed between the two, or whose grader did, is left out. So is a pair with no task."""
    return _tested([_Pairing(first.name, second.name, _shared(first, second)) for first, second in pairs])


def language_gaps(entries: Sequence[Entry]) -> dict[str, list[Difference]]:
    """By entry: each language less the first in the alphabet (English), on the same scenarios and seeds."""
    pairings, owners = [], []
    for entry in entries:
        languages = grouped(entry.tasks.values(), lambda tally: tally.attempts[0].lang)
        base, *others = sorted(languages)
        twins = {(tally.scenario, tally.attempts[0].seed): tally for tally in languages[base]}
        for language in others:
            keyed = (((tally.scenario, tally.attempts[0].seed), tally) for tally in languages[language])
            if tasks := [(twins[key], tally) for key, tally in keyed if key in twins]:
                pairings.append(_Pairing(base, language, tasks))
                owners.append(entry.name)
    found = grouped(zip(owners, _tested(pairings), strict=True), lambda pair: pair[0])
    return {owner: [gap for _, gap in gaps] for owner, gaps in found.items()}


def _shared(first: Entry, second: Entry) -> list[tuple[Tally, Tally]]:
    both = ((tally, second.tasks[task]) for task, tally in first.tasks.items() if task in second.tasks)
    return [(a, b) for a, b in both if len(a.versions | b.versions) < 2]


def _tested(pairings: list[_Pairing]) -> list[Difference]:
    pairings = [pairing for pairing in pairings if pairing.tasks]
    changes = [
        [[b.rate - a.rate for a, b in group] for group in grouped(p.tasks, lambda t: t[0].scenario).values()]
        for p in pairings
    ]
    p_values = holm([sign_flip_p(by_scenario) for by_scenario in changes])
    return [_difference(*parts) for parts in zip(pairings, changes, p_values, strict=True)]


def _difference(pairing: _Pairing, changes: list[list[float]], p_value: float) -> Difference:
    first, second, tasks = pairing
    difference, real = round(mean(changes), 12), p_value <= LEVEL
    interval = difference_interval(changes)
    ahead, behind = (second, first) if difference > 0 else (first, second)
    lead = f"{ahead} is {abs(difference) * 100:.1f} points ahead of {behind}"
    if difference:
        sentence = f"{lead}, {_conclusion(changes, interval, real=real)}"
    else:
        sentence = f"{second} and {first} pass equally often."
    return Difference(
        first=first,
        second=second,
        tasks=len(tasks),
        scenarios=len(changes),
        first_rate=sum(a.rate for a, _ in tasks) / len(tasks),
        second_rate=sum(b.rate for _, b in tasks) / len(tasks),
        difference=difference,
        interval=interval,
        p_value=p_value,
        real=real,
        fixed=sorted(b.attempts[0].task for a, b in tasks if b.rate > a.rate),
        broke=sorted(b.attempts[0].task for a, b in tasks if b.rate < a.rate),
        sentence=sentence,
    )


def _conclusion(changes: list[list[float]], interval: Interval, *, real: bool) -> str:
    """The test decides. Where the interval seems to say otherwise, this says why."""
    holds_zero = interval[0] <= 0 <= interval[1]
    if real:
        aside = " The interval includes 0 because it is more cautious than the exact test, which decides."
        return f"and the difference is real.{aside if holds_zero else ''}"
    differing = sum(bool(round(sum(scenario), 12)) for scenario in changes)
    if differing < FEWEST_SCENARIOS:
        aside = "" if holds_zero else " With so few, the interval is too rough to go by."
        return (
            f"but that could be chance: it takes at least {FEWEST_SCENARIOS} scenarios that differ, and here "
            f"{differing} {'does' if differing == 1 else 'do'}.{aside} Add scenarios, not seeds."
        )
    if holds_zero:
        return "but that could be chance."
    if sign_flip_p(changes) <= LEVEL:
        why = "it is not corrected for the number of pairs, and the test is"
    else:
        why = "it is approximate, and near the border the exact test decides"
    return f"but that could be chance. The interval leaves out 0, but {why}. Add scenarios."
