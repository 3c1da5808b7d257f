"""Results arranged for counting: by model and harness, then by task, with repeats taken together."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar

from deskwork.runs.results import Result, Results

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

Scenario = tuple[str, str]


class Tally(NamedTuple):
    """All attempts at one task."""

    attempts: list[Result]
    scenario: Scenario
    passes: int
    rate: float
    score: float
    versions: frozenset[tuple[str | None, ...]]
    """The world, digest and grader of each. An episode that was never set up has none."""


@dataclass(frozen=True, eq=False)
class Entry:
    """One model with one harness in one run."""

    name: str
    """Unlike that of any other entry in the same report."""
    run: int
    """Its run's place among those given."""
    folder: Path
    model: str | None
    harness: str
    results: list[Result]
    tasks: dict[str, Tally]

    @cached_property
    def unconfined(self) -> bool:
        return self.model is not None and any(result.sandbox == "none" for result in self.results)


def entries_in(runs: Sequence[Results]) -> list[Entry]:
    """The best first."""
    found = [
        (number, pair, results)
        for number, run in enumerate(runs)
        for pair, results in grouped(run, lambda result: (result.model, result.harness)).items()
    ]
    uses = Counter(pair for _, pair, _ in found)
    # A site may be published, so a run goes by its folder's own name and not by its path.
    folders = [run.folder.resolve().name for run in runs]
    labels = [name if folders.count(name) == 1 else f"{name} {n}" for n, name in enumerate(folders, 1)]
    entries = []
    for number, (model, harness), results in found:
        name = f"{model} · {harness}" if model else harness
        name += f" ({labels[number]})" if uses[model, harness] > 1 else ""
        # A task that only a judge marks has no verdict to count.
        decided = [result for result in results if not result.judged_alone] or results
        tasks = {task: _tally(attempts) for task, attempts in grouped(decided, lambda r: r.task).items()}
        entries.append(Entry(name, number, runs[number].folder, model, harness, results, tasks))
    return sorted(entries, key=_standing)


def grouped(items: Iterable[V], key: Callable[[V], K]) -> dict[K, list[V]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def rates_by_scenario(tallies: Iterable[Tally]) -> list[list[float]]:
    return [[tally.rate for tally in group] for group in grouped(tallies, lambda t: t.scenario).values()]


def _tally(attempts: list[Result]) -> Tally:
    passes, score, versions = 0, 0.0, set()
    for result in attempts:
        passes += result.passed
        score += result.score
        if result.digest:
            versions.add((result.world, result.digest, result.grader))
    scenario = attempts[0].suite, attempts[0].scenario
    count = len(attempts)
    return Tally(attempts, scenario, passes, passes / count, score / count, frozenset(versions))


def _standing(entry: Entry) -> tuple[float, float, str]:
    tallies = entry.tasks.values()
    rate, score = sum(t.rate for t in tallies) / len(tallies), sum(t.score for t in tallies) / len(tallies)
    return -round(rate, 9), -round(score, 9), entry.name
