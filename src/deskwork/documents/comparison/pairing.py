"""Which item of one list became which item of another."""

from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher
from typing import TypeVar

T = TypeVar("T")

# Beyond this many comparisons, items are paired in order and not by weighing each against each.
MAX_COMPARISONS = 250_000


def pair_up(
    old: Sequence[T],
    new: Sequence[T],
    keys: Sequence[Callable[[T], Hashable]],
    likeness: Callable[[T, T], float],
) -> dict[int, int]:
    """Maps old indexes to new ones.

    Items pair by the first key, in order where they can, and then by each key wherever they are. What is
    left between the same neighbours pairs by likeness. A key of None and a likeness of 0 pair nothing.
    """
    pairs = _in_order([keys[0](item) for item in old], [keys[0](item) for item in new])
    for key in keys:
        taken = set(pairs.values())
        waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for index, item in enumerate(new):
            if index not in taken:
                waiting[key(item)].append(index)
        waiting.pop(None, None)
        for index, item in enumerate(old):
            if index not in pairs and (queue := waiting.get(key(item))):
                pairs[index] = queue.popleft()
    taken, start = set(pairs.values()), (-1, -1)
    for end in [*sorted(kept_in_order(pairs).items()), (len(old), len(new))]:
        left = [index for index in range(start[0] + 1, end[0]) if index not in pairs]
        right = [index for index in range(start[1] + 1, end[1]) if index not in taken]
        pairs |= _most_alike(left, right, lambda a, b: likeness(old[a], new[b]))
        start = end
    return pairs


def kept_in_order(pairs: dict[int, int]) -> dict[int, int]:
    """The largest set of pairs that keep their order. The others have moved."""
    ends: list[int] = []
    last_of_length: list[int] = []
    previous: dict[int, int | None] = {}
    for index in sorted(pairs):
        length = bisect_left(ends, pairs[index])
        previous[index] = last_of_length[length - 1] if length else None
        ends[length : length + 1], last_of_length[length : length + 1] = [pairs[index]], [index]
    kept, link = {}, last_of_length[-1] if ends else None
    while link is not None:
        kept[link], link = pairs[link], previous[link]
    return kept


def _in_order(old: list[Hashable], new: list[Hashable]) -> dict[int, int]:
    shorter = min(len(old), len(new))
    head = next((n for n in range(shorter) if old[n] != new[n]), shorter)
    tail = next((n for n in range(shorter - head) if old[-1 - n] != new[-1 - n]), shorter - head)
    pairs = {n: n for n in range(head)} | {len(old) - n: len(new) - n for n in range(1, tail + 1)}
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    counts = Counter(new)
    if sum(counts[key] for key in old) <= MAX_COMPARISONS:
        for a, b, size in SequenceMatcher(None, old, new).get_matching_blocks():
            pairs |= {head + a + n: head + b + n for n in range(size)}
    return pairs


def _most_alike(left: list[int], right: list[int], likeness: Callable[[int, int], float]) -> dict[int, int]:
    if len(left) * len(right) > MAX_COMPARISONS / 25:
        return {a: b for a, b in zip(left, right, strict=False) if likeness(a, b)}
    ranked = sorted(
        (-likeness(a, b), abs(i - j), a, b) for i, a in enumerate(left) for j, b in enumerate(right)
    )
    pairs: dict[int, int] = {}
    for score, _, a, b in ranked:
        if score and a not in pairs and b not in pairs.values():
            pairs[a] = b
    return pairs
