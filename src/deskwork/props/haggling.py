"""A solution's own search for the cheapest two orders. It shares nothing with `Supplies`, which grades it."""

from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import accumulate, permutations, product, takewhile
from math import inf
from operator import or_
from typing import Any

from deskwork.tasks.solver import minor

Offer = tuple[str | None, int, int, int]
"""A code, the sum off, the percent off and the minimum."""


def best_orders(
    needs: Sequence[tuple[list[Any], int]], offers: Sequence[Offer], level: int
) -> list[tuple[list[Any], str | None]]:
    """The packs and code of each order. A need is the listings that will do, and the amount to make up.

    It tries every subtotal from the least up, cut in two in every way, until no codes could make up for it.
    """
    step, codes = 10 * level, [(None, 0, 0, 0), *offers]
    costs = [[(_cost(way), way) for way in sorted(_packings(*need), key=_cost)] for need in needs]
    floors = [0, *accumulate(ways[0][0] for ways in costs)]

    def charge(subtotal: int, code: Offer) -> float:
        fee = 350 * level * (0 < subtotal < 3500 * level)
        return subtotal - code[1] - subtotal * code[2] // 100 + fee if subtotal >= code[3] else inf

    @cache
    def cuts(goods: int, whole: int) -> int:
        """With so many of the goods costing just this, a bit for each sum that one parcel can come to."""
        if not goods or whole < floors[goods]:
            return int(goods == whole == 0)
        ways = takewhile(lambda pair: pair[0] <= whole - floors[goods - 1], costs[goods - 1])
        return reduce(or_, (reduce(either_parcel, way, cuts(goods - 1, whole - cost)) for cost, way in ways))

    def either_parcel(bits: int, pack: Any) -> int:
        return bits | bits << minor(pack["price"]) // step

    best: tuple[Any, ...] = (inf,)
    whole, pairs = floors[-1], list(permutations([codes[0], *codes], 2))
    while whole - sum(sorted(c[1] + whole * c[2] // 100 for c in codes)[-2:]) < best[0]:
        parts = [n * step for n in range(whole // step) if cuts(len(costs), whole) >> n & 1]
        for part, (one, other) in product(parts, pairs):
            if (total := charge(part, one) + charge(whole - part, other)) < best[0]:
                best = total, whole, part, [([], one[0]), ([], other[0])]
        whole += step

    _, whole, part, orders = best
    for goods in reversed(range(len(costs))):
        for cost, way in costs[goods]:
            if reduce(either_parcel, way, before := cuts(goods, whole - cost)) >> part // step & 1:
                break
        whole -= cost
        for place, pack in enumerate(way):
            is_second = reduce(either_parcel, way[place + 1 :], before) >> part // step & 1
            orders[is_second][0].append(pack)
            part -= 0 if is_second else minor(pack["price"])
    return [order for order in orders if order[0]]


def _cost(packs: list[Any]) -> int:
    return sum(minor(pack["price"]) for pack in packs)


def _packings(products: list[Any], grams: int) -> Iterator[list[Any]]:
    if not grams:
        yield []
    for place, pack in enumerate(products):
        for count in range(1, min(pack["stock"], grams // pack["pack_size"]) + 1):
            for rest in _packings(products[place + 1 :], grams - count * pack["pack_size"]):
                yield [pack] * count + rest
