"""Intervals and tests that treat the scenario as the unit, since its seeds and languages are not independent.

Each takes a value per task, grouped by scenario. docs/statistics.md gives the formulas and their coverage.
"""

from collections.abc import Sequence
from math import gcd, sqrt

Interval = tuple[float, float]
ByScenario = Sequence[Sequence[float]]

Z = 1.959964
LEVEL = 0.05
_FINEST_STEP = 60  # Differences are whole numbers of sixtieths with up to six repeats.
_MAX_STEPS = 100


def mean(scenarios: ByScenario) -> float:
    return sum(map(sum, scenarios)) / sum(map(len, scenarios))


def pass_interval(scenarios: ByScenario) -> Interval:
    """Wilson's 95% interval for the mean pass rate, on an effective sample size."""
    tasks, rate, count = sum(map(len, scenarios)), mean(scenarios), _effective_count(scenarios)
    # Half a scenario that always passes and half that never does: a small sample may have missed their kind.
    unseen = (rate**2 + (1 - rate) ** 2) / 2
    seen = _spread(scenarios, rate) * (count / tasks) ** 2
    size = count * ((count - 1) * rate * (1 - rate) + unseen) / (seen + unseen)
    size, t = min(tasks, max(count, size)), _student(count)
    return _lower_bound(rate, size, t), 1 - _lower_bound(1 - rate, size, t)


def difference_interval(scenarios: ByScenario) -> Interval:
    """A 95% interval for the mean paired difference.

    Half a scenario is added at each extreme (after Agresti and Min), so that it always has a width.
    """
    tasks, observed, count = sum(map(len, scenarios)), mean(scenarios), _effective_count(scenarios)
    centre = observed * count / (count + 1)
    spread = _spread(scenarios, centre) * (count / tasks) ** 2 + 1 + centre**2
    reach = _student(count) * sqrt(spread) / (count + 1)
    return max(-1.0, centre - reach), min(1.0, centre + reach)


def sign_flip_p(scenarios: ByScenario) -> float:
    """The chance of so large a difference, either way, if each scenario's sign were the toss of a coin."""
    totals = [round(sum(differences) * _FINEST_STEP) for differences in scenarios]
    if not any(totals):
        return 1.0
    # Rounding the sizes keeps the count below quick, and the test exact: it never looks at a sign.
    step = max(gcd(*totals), max(map(abs, totals)) / _MAX_STEPS)
    totals = [round(total / step) for total in totals]
    lesser_side = min(sum(t for t in totals if t > 0), sum(-t for t in totals if t < 0))
    chances = [1.0] + [0.0] * lesser_side
    for size in filter(None, map(abs, totals)):
        chances = [(stay + move) / 2 for stay, move in zip(chances, [0.0] * size + chances, strict=False)]
    return min(1.0, 2 * sum(chances))


def holm(p_values: Sequence[float]) -> list[float]:
    """Corrected so that the chance of any false finding among them all stays within the level."""
    corrected, highest = list(p_values), 0.0
    for rank, position in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = corrected[position] = max(highest, min(1.0, (len(p_values) - rank) * p_values[position]))
    return corrected


def _effective_count(scenarios: ByScenario) -> float:
    """The number of scenarios, or fewer where some hold more of the tasks than others (Kish)."""
    return sum(map(len, scenarios)) ** 2 / sum(len(values) ** 2 for values in scenarios)


def _spread(scenarios: ByScenario, centre: float) -> float:
    return sum((sum(values) - centre * len(values)) ** 2 for values in scenarios)


def _lower_bound(rate: float, size: float, t: float) -> float:
    wilson = (rate + t**2 / (2 * size) - t * sqrt(rate * (1 - rate) / size + t**2 / (4 * size**2))) / (
        1 + t**2 / size
    )
    # Wilson's bound is too high at a single success, where Poisson's holds (Brown, Cai and DasGupta).
    return max(0.0, min(wilson, LEVEL * rate if rate * size < 1.01 else rate))


def _student(freedom: float) -> float:
    """The 97.5% point of Student's t, by its expansion about the normal's."""
    return (
        Z
        + (Z**3 + Z) / (4 * freedom)
        + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)
        + (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / (384 * freedom**3)
    )
