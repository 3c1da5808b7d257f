"""Intervals that treat the scenario as the unit, since its seeds and languages are not independent."""

from collections.abc import Sequence
from math import sqrt

Z = 1.96


def pass_interval(scenarios: Sequence[Sequence[float]]) -> tuple[float, float]:
    """Wilson's 95% interval for the mean of all tasks' pass rates, given scenario by scenario."""
    tasks = sum(map(len, scenarios))
    rate = sum(map(sum, scenarios)) / tasks
    size = _effective_size(scenarios, tasks, rate)
    centre = (rate + Z**2 / (2 * size)) / (1 + Z**2 / size)
    reach = Z * sqrt(rate * (1 - rate) / size + Z**2 / (4 * size**2)) / (1 + Z**2 / size)
    return max(0.0, min(rate, centre - reach)), min(1.0, max(rate, centre + reach))


def _effective_size(scenarios: Sequence[Sequence[float]], tasks: int, rate: float) -> float:
    """How many independent tasks would vary as much: from the number of scenarios to the number of tasks."""
    count = len(scenarios)
    spread = sum((sum(rates) - rate * len(rates)) ** 2 for rates in scenarios)
    if count < 2 or spread < 1e-12:
        return count
    variance = spread / tasks**2 * count / (count - 1)
    return min(tasks, max(count, rate * (1 - rate) / variance))
