"""The figures of each model and harness."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import comb
from operator import attrgetter
from statistics import fmean

from deskwork.analysis.entries import Entry, grouped, rates_by_scenario
from deskwork.analysis.intervals import Interval, mean, pass_interval
from deskwork.runs.results import Result

_DEFAULT_SEEDS = {0, 1, 2}
# One pass over many results is several times quicker than a pass for each field.
_COLUMNS = attrgetter("task", "status", "tokens_in", "tokens_out", "cost_usd", "seconds", "sandbox")
_WORTH = attrgetter("minutes", "price_usd", "value_basis")


@dataclass(frozen=True)
class Delivered:
    """What the tasks are worth to a person, each counted once, and the shares of it that were delivered."""

    total: float
    passed: float | None
    by_score: float | None


@dataclass(frozen=True)
class Cell:
    """Rates run from 0 to 1. Repeats are averaged within a task first, and an error counts as a failure.

    docs/statistics.md defines each field.
    """

    name: str
    run: str
    model: str | None
    harness: str
    episodes: int
    errors: int
    crashes: int
    tasks: int
    scenarios: int
    pass_rate: float
    pass_interval: Interval
    pass_rate_without_errors: float | None
    scenario_rate: float | None
    score: float
    pass_at_k: list[float]
    """For k from 1 to the most repeats."""
    pass_all_k: list[float]
    flipping_tasks: int | None
    tokens_in: int
    tokens_out: int
    cost_usd: float | None
    cost_per_episode: float | None
    cost_per_solved: float | None
    seconds_per_episode: float
    hours: Delivered
    price_usd: Delivered
    value_basis: dict[str, int]
    """How many of its tasks have their worth on each basis."""
    sandbox: str
    unconfined: bool
    judge: str | None
    judge_score: float | None
    hybrid_score: float | None
    not_judged: int
    judge_cost_usd: float | None


def cell_of(entry: Entry) -> Cell:
    results, tallies = entry.results, entry.tasks.values()
    by_scenario = rates_by_scenario(tallies)
    tasks, statuses, tokens_in, tokens_out, costs, seconds, sandboxes = zip(
        *map(_COLUMNS, results), strict=True
    )
    errors = Counter(task for task, status in zip(tasks, statuses, strict=True) if status == "error")
    minutes, prices, bases = zip(*(_WORTH(tally.attempts[0]) for tally in tallies), strict=True)
    rates, scores = [tally.rate for tally in tallies], [tally.score for tally in tallies]
    fair = [
        tally.passes / chances
        for task, tally in entry.tasks.items()
        if (chances := len(tally.attempts) - errors.get(task, 0))
    ]
    outcomes = Counter((len(tally.attempts), tally.passes) for tally in tallies)
    ks = range(1, max(attempts for attempts, _ in outcomes) + 1)
    cost, solved = _cost(costs, tokens_in), sum(passes * count for (_, passes), count in outcomes.items())
    judged = [result for result in results if result.judge]
    return Cell(
        name=entry.name,
        run=str(entry.folder),
        model=entry.model,
        harness=entry.harness,
        episodes=len(results),
        errors=errors.total(),
        crashes=statuses.count("crashed"),
        tasks=len(tallies),
        scenarios=len(by_scenario),
        pass_rate=mean(by_scenario),
        pass_interval=pass_interval(by_scenario),
        pass_rate_without_errors=fmean(fair) if fair else None,
        scenario_rate=_scenario_rate(results),
        score=fmean(scores),
        pass_at_k=[1 - _all_of(k, {(n, n - c): count for (n, c), count in outcomes.items()}) for k in ks],
        pass_all_k=[_all_of(k, outcomes) for k in ks],
        flipping_tasks=_flipping(entry, errors) if len(ks) > 1 else None,
        tokens_in=sum(tokens_in),
        tokens_out=sum(tokens_out),
        cost_usd=cost,
        cost_per_episode=None if cost is None else cost / len(results),
        cost_per_solved=cost / solved if cost is not None and solved else None,
        seconds_per_episode=fmean(seconds),
        hours=_delivered([each / 60 for each in minutes], rates, scores),
        price_usd=_delivered(prices, rates, scores),
        value_basis=dict(Counter(bases)),
        sandbox=", ".join(sorted(set(sandboxes))),
        unconfined=entry.unconfined,
        judge=", ".join(sorted({result.judge or "" for result in judged})) or None,
        judge_score=_mean_of("judge_score", judged),
        hybrid_score=_mean_of("hybrid_score", judged),
        not_judged=sum(bool(r.criteria) and r.judge_score is None and r.status != "error" for r in results),
        judge_cost_usd=_cost([r.judge_cost_usd for r in judged], [len(r.marks) for r in judged]),
    )


def _mean_of(field: str, results: list[Result]) -> float | None:
    """Over tasks. An episode that was not judged is left out, and counts as neither 0 nor 1."""
    marked = grouped((result for result in results if getattr(result, field) is not None), attrgetter("task"))
    return fmean(fmean(map(attrgetter(field), each)) for each in marked.values()) if marked else None


def _scenario_rate(results: list[Result]) -> float | None:
    default = (result for result in results if result.seed in _DEFAULT_SEEDS)
    sets = grouped(default, lambda r: (r.suite, r.scenario, r.lang, r.repeat)).values()
    whole = [group for group in sets if len(group) == len(_DEFAULT_SEEDS)]
    repeats = grouped(whole, lambda group: (group[0].suite, group[0].scenario, group[0].lang)).values()
    rates = [sum(a.passed and b.passed and c.passed for a, b, c in each) / len(each) for each in repeats]
    return fmean(rates) if rates else None


def _all_of(k: int, outcomes: dict[tuple[int, int], int]) -> float:
    """The chance that k attempts are all hits, over the tasks with that many. Keys are (attempts, hits)."""
    enough = {(n, hits): count for (n, hits), count in outcomes.items() if n >= k}
    return fmean([comb(hits, k) / comb(n, k) for n, hits in enough], list(enough.values()))


def _flipping(entry: Entry, errors: Counter[str]) -> int:
    return sum(0 < t.passes < len(t.attempts) - errors.get(task, 0) for task, t in entry.tasks.items())


def _cost(costs: Sequence[float | None], tokens: Sequence[int]) -> float | None:
    """None unless all work has a price: a part of the bill would pass for the whole."""
    known = [cost for cost in costs if cost is not None]
    unpriced = any(cost is None and used for cost, used in zip(costs, tokens, strict=True))
    return sum(known) if known and not unpriced else None


def _delivered(worth: Sequence[float], rates: list[float], scores: list[float]) -> Delivered:
    total = sum(worth)
    return Delivered(total, fmean(rates, worth), fmean(scores, worth)) if total else Delivered(0, None, None)
