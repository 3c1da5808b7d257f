"""The figures of each model and harness."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TypeVar

from deskwork.analysis.intervals import pass_interval
from deskwork.runs.results import Result, Results

K = TypeVar("K", bound=Hashable)

_DEFAULT_SEEDS = {0, 1, 2}


@dataclass(frozen=True)
class Cell:
    """Rates run from 0 to 1. Repeats are averaged within a task first, and an error counts as a failure."""

    run: str
    model: str | None
    harness: str
    episodes: int
    errors: int
    tasks: int
    scenarios: int
    pass_rate: float
    pass_interval: tuple[float, float]
    pass_rate_without_errors: float | None
    scenario_rate: float | None
    """The share of scenarios whose seeds 0, 1 and 2 all pass, among those that ran all three."""
    score: float
    tokens_in: int
    tokens_out: int
    cost_usd: float | None
    sandbox: str


@dataclass(frozen=True)
class Report:
    cells: list[Cell]
    """The best first."""
    warnings: list[str]


def report_on(runs: Sequence[Results]) -> Report:
    groups = [
        (str(run.folder), results)
        for run in runs
        for results in _grouped(run, lambda result: (result.model, result.harness))
    ]
    cells = sorted((_cell(*group) for group in groups), key=lambda c: (-c.pass_rate, -c.score, c.harness))
    warnings = []
    made = {frozenset((r.task, r.world, r.digest, r.grader) for r in results) for _, results in groups}
    if len(made) > 1:
        warnings.append("These rows did not all run the same tasks under the same graders: do not rank them.")
    if any(cell.model and cell.sandbox == "none" for cell in cells):
        warnings.append("Unconfined: with the sandbox `none`, an agent's code could read the answers.")
    return Report(cells, warnings)


def _cell(run: str, results: list[Result]) -> Cell:
    by_scenario = [
        _task_means(group, _passed) for group in _grouped(results, lambda r: (r.suite, r.scenario))
    ]
    fair = _task_means([result for result in results if result.status != "error"], _passed)
    default = [result for result in results if result.seed in _DEFAULT_SEEDS]
    sets = _grouped(default, lambda r: (r.suite, r.scenario, r.lang, r.repeat))
    whole = [all(result.passed for result in group) for group in sets if len(group) == len(_DEFAULT_SEEDS)]
    costs = [result.cost_usd for result in results if result.cost_usd is not None]
    return Cell(
        run=run,
        model=results[0].model,
        harness=results[0].harness,
        episodes=len(results),
        errors=sum(result.status == "error" for result in results),
        tasks=sum(map(len, by_scenario)),
        scenarios=len(by_scenario),
        pass_rate=fmean(rate for rates in by_scenario for rate in rates),
        pass_interval=pass_interval(by_scenario),
        pass_rate_without_errors=fmean(fair) if fair else None,
        scenario_rate=fmean(whole) if whole else None,
        score=fmean(_task_means(results, lambda result: result.score)),
        tokens_in=sum(result.tokens_in for result in results),
        tokens_out=sum(result.tokens_out for result in results),
        cost_usd=sum(costs) if costs else None,
        sandbox=results[0].sandbox,
    )


def _passed(result: Result) -> float:
    return result.passed


def _task_means(results: Iterable[Result], value: Callable[[Result], float]) -> list[float]:
    return [fmean(map(value, repeats)) for repeats in _grouped(results, lambda result: result.task)]


def _grouped(results: Iterable[Result], key: Callable[[Result], K]) -> list[list[Result]]:
    groups = defaultdict(list)
    for result in results:
        groups[key(result)].append(result)
    return list(groups.values())
