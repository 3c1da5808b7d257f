"""The cheapest way to make several choices that depend on each other."""

from collections.abc import Callable, Sequence
from math import inf
from typing import TypeVar

T = TypeVar("T")


def cheapest(
    options: Sequence[Sequence[T]], cost: Callable[[T], int], allows: Callable[[list[T]], object]
) -> list[T]:
    """One of each list of options, or nothing if there is no way. `allows` is asked after every choice."""
    ranked = [sorted(some, key=cost) for some in options]
    least = [cost(some[0]) if some else inf for some in ranked]
    best: list[T] = []
    lowest = inf

    def extend(chosen: list[T], spent: int) -> None:
        nonlocal best, lowest
        if len(chosen) == len(ranked):
            best, lowest = chosen, spent
            return
        for option in ranked[len(chosen)]:
            if spent + cost(option) + sum(least[len(chosen) + 1 :]) >= lowest:
                return
            if allows([*chosen, option]):
                extend([*chosen, option], spent + cost(option))

    extend([], 0)
    return best
