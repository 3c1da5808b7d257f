"""Named random streams that give the same values on every machine and Python version."""

import hashlib
import random
from bisect import bisect
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import TypeVar

T = TypeVar("T")


class Draws:
    """Everything is built on `random()`, the one method whose output Python promises to keep."""

    def __init__(self, *name: object) -> None:
        self._name = name
        digest = hashlib.blake2b("/".join(map(str, name)).encode(), digest_size=16).digest()
        self._random = random.Random(int.from_bytes(digest))

    def stream(self, *name: object) -> "Draws":
        """A stream of its own: drawing from it shifts no other."""
        return Draws(*self._name, *name)

    def copy(self) -> "Draws":
        twin = Draws(*self._name)
        twin._random.setstate(self._random.getstate())
        return twin

    def integer(self, low: int, high: int, step: int = 1) -> int:
        """From `low` to `high`, both included."""
        return low + step * int(self._random.random() * ((high - low) // step + 1))

    def chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def pick(self, items: Sequence[T]) -> T:
        return items[self.integer(0, len(items) - 1)]

    def weighted(self, weights: Mapping[T, float]) -> T:
        """One of the keys, each as likely as its weight says."""
        bounds = list(accumulate(weights.values()))
        return list(weights)[bisect(bounds, self._random.random() * bounds[-1])]

    def sample(self, items: Sequence[T], count: int) -> list[T]:
        if count > len(items):
            raise ValueError(f"cannot draw {count} out of {len(items)}")
        pool = list(items)
        return [pool.pop(self.integer(0, len(pool) - 1)) for _ in range(count)]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return self.sample(items, len(items))
