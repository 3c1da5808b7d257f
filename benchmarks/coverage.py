"""Whether the intervals cover the truth, and how often `compare` finds a difference that is not there.

Run it with `python benchmarks/coverage.py`. It is seeded, so the figures repeat.
"""

from collections.abc import Callable, Sequence
from itertools import combinations, product
from random import Random
from statistics import median
from typing import NamedTuple

from deskwork.analysis.intervals import LEVEL, difference_interval, holm, pass_interval, sign_flip_p

SCENARIOS = (3, 5, 10, 20, 60, 120)
SIZES = ((1,), (3,), (9,), (1, 3, 9))
RATES = (0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98)
CORRELATIONS = (0.0, 0.3, 0.7)


class Design(NamedTuple):
    scenarios: int
    sizes: Sequence[int]
    """The tasks in each scenario, taken in turn."""
    rate: float
    correlation: float
    """Between two tasks of one scenario."""

    def chances(self, random: Random) -> list[float]:
        if not self.correlation:
            return [self.rate] * self.scenarios
        weight = 1 / self.correlation - 1
        return [
            random.betavariate(self.rate * weight, (1 - self.rate) * weight) for _ in range(self.scenarios)
        ]

    def outcomes(self, chances: list[float], random: Random) -> list[list[bool]]:
        return [
            [random.random() < chance for _ in range(self.sizes[number % len(self.sizes)])]
            for number, chance in enumerate(chances)
        ]

    def agents(self, gains: Sequence[float], random: Random) -> list[list[list[bool]]]:
        """Each mends a share of the failures. Half the scenarios are as hard for all, and half are not."""
        common, half = self.chances(random), self.scenarios // 2
        own = [common[:half] + self.chances(random)[half:] for _ in gains]
        return [
            self.outcomes([chance + (1 - chance) * gain for chance in chances], random)
            for chances, gain in zip(own, gains, strict=True)
        ]


def covers_rate(design: Design, random: Random) -> bool:
    low, high = pass_interval(design.outcomes(design.chances(random), random))
    return low <= design.rate <= high


def covers_difference(design: Design, random: Random) -> bool:
    low, high = difference_interval(_changes(*design.agents([0, 0.3], random)))
    return low <= (1 - design.rate) * 0.3 <= high


def finds(*gains: float) -> Callable[[Design, Random], bool]:
    """Whether any pair of such agents is said to differ."""

    def trial(design: Design, random: Random) -> bool:
        pairs = combinations(design.agents(gains, random), 2)
        return min(holm([sign_flip_p(_changes(*pair)) for pair in pairs])) <= LEVEL

    return trial


def share(trial: Callable[[Design, Random], bool], design: Design, trials: int) -> float:
    random = Random(repr(design))
    return sum(trial(design, random) for _ in range(trials)) / trials


def _changes(first: list[list[bool]], second: list[list[bool]]) -> list[list[int]]:
    return [[b - a for a, b in zip(*both, strict=True)] for both in zip(first, second, strict=True)]


def _show(name: str, shares: dict[Design, float]) -> None:
    low, high = min(shares, key=shares.__getitem__), max(shares, key=shares.__getitem__)
    print(f"{name}, {len(shares)} designs: median {median(shares.values()):.1%}")
    print(f"  lowest {shares[low]:.1%} at {low}\n  highest {shares[high]:.1%} at {high}", flush=True)


def main() -> None:
    grid = [Design(*d) for d in product(SCENARIOS, SIZES, RATES, CORRELATIONS) if d[1] != (1,) or not d[3]]
    covered = {design: share(covers_rate, design, 4000) for design in grid}
    _show("Pass rate covered", covered)
    _show(
        "The same, from 60 scenarios at 30 to 70%",
        {d: found for d, found in covered.items() if d.scenarios >= 60 and 0.3 <= d.rate <= 0.7},
    )
    paired = [d for d in grid if d.scenarios in (5, 20, 60) and d.rate in (0.1, 0.5, 0.9)]
    _show("Difference covered", {d: share(covers_difference, d, 2000) for d in paired})
    testable = [design for design in paired if design.scenarios > 5]
    _show("False finding, two equal agents", {d: share(finds(0, 0), d, 4000) for d in testable})
    middling = [design for design in testable if design.rate == 0.5 and design.sizes == (3,)]
    _show("Any false finding, five equal agents", {d: share(finds(*[0] * 5), d, 2000) for d in middling})
    for design in middling:
        print(f"From 50% to 65%: found {share(finds(0, 0.3), design, 1000):.0%} of the time at {design}")


if __name__ == "__main__":
    main()
