"""The least that exact amounts of goods can cost in the shop, and whether orders supply them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from math import gcd

from deskwork.apps import shop
from deskwork.apps.shop.pricing import FEE_PENCE, FREE_FROM_PENCE
from deskwork.config.errors import AuthoringError
from deskwork.grading.check import Check, Claim, Finding
from deskwork.grading.records import Pattern
from deskwork.grading.work import Work
from deskwork.world import Context, Row

_NO_CODE: Row = {"amount_off": 0, "percent_off": 0, "min_spend": 0, "free_delivery": False}


class Supplies:
    """An amount of each kind, to be made up exactly from these products, in one or two standard orders."""

    def __init__(self, ctx: Context, amounts: Mapping[str, int], products: Sequence[Row]) -> None:
        self._amounts, self._products = dict(amounts), {product["id"]: product for product in products}
        self._level = ctx.language.price_level
        self._unit = gcd(*(product["price"] for product in products))
        self._ways = [
            sorted(
                (sum(way), way) for way in self._packings([p for p in products if p["kind"] == kind], amount)
            )
            for kind, amount in amounts.items()
        ]
        if not all(self._ways):
            raise AuthoringError("These products cannot make up the amounts exactly.")
        self.list_price = self._unit * sum(ways[0][0] for ways in self._ways)
        """What the cheapest packs come to, before any discount or fee."""

    def lowest_total(self, promos: Sequence[Row], *, may_split: bool = True) -> int:
        """Each code must cover all these goods, and is used at most once."""
        codes, spare = [*promos, _NO_CODE, _NO_CODE], 16
        while True:
            splits = self._splits(spare)
            lowest = min(
                self._charge(part, first) + self._charge(whole * self._unit - part, second)
                for whole, parts in splits.items()
                for part in (self._turning_points(parts, codes) if may_split else [0])
                for first, second in permutations(codes, 2)
            )
            # Dearer packs can pay by reaching a minimum, but not beyond what any two codes take off.
            dearer = self.list_price + spare * self._unit
            if dearer - sum(sorted(_discount(dearer, code) for code in codes)[-2:]) >= lowest:
                return lowest
            spare += 32

    def bought(self, promos: Sequence[Row], **columns: object) -> Check:
        """The new orders supply just these amounts, with no other code, at whatever price."""
        codes = [promo["code"] for promo in promos]
        pattern = Pattern(shop.orders, {"speed": "standard", **columns})

        def test(work: Work) -> Finding:
            orders = [edit for edit in work.additions(shop.orders) if not edit.is_gone]
            supplied = Counter[str]()
            for key, packs in (line for order in orders for line in order.row["quantities"].items()):
                product = self._products.get(int(key), {"kind": f"product {key}", "pack_size": 1})
                supplied[product["kind"]] += packs * product["pack_size"]
            ok = dict(supplied) == self._amounts and len(orders) <= 2
            for order in orders:
                ok &= order.row["promo_code"] in (None, *codes) and not pattern.misses(order.row, work)
            terms = "; ".join(f"{pattern.found_in(o.row)}, code {o.row['promo_code']}" for o in orders)
            found = f"{dict(supplied)} in {len(orders)} orders: {terms}" if orders else "no new order"
            return Finding(ok, found, {order.id: Claim() for order in orders if ok})

        goods = f"{self._amounts} out of the products {list(self._products)}"
        return Check(f"one or two orders with {pattern} of {goods}, with no code but {codes}", test)

    def _packings(self, products: Sequence[Row], amount: int) -> Iterator[tuple[int, ...]]:
        """Each is the prices of its packs, in units."""
        if not amount:
            yield ()
        elif products:
            first, *rest = products
            for packs in range(min(first["stock"], amount // first["pack_size"]) + 1):
                mine = (first["price"] // self._unit,) * packs
                yield from (mine + way for way in self._packings(rest, amount - packs * first["pack_size"]))

    def _splits(self, spare: int) -> dict[int, int]:
        """For each subtotal up to `spare` units above the least, a bit for each that one order can have."""
        splits, limit = {0: 1}, spare
        for ways in self._ways:
            limit += ways[0][0]
            grown = defaultdict[int, int](int)
            for whole, parts in splits.items():
                for cost, way in ways:
                    if whole + cost > limit:
                        break
                    more = parts
                    for price in way:
                        more |= more << price
                    grown[whole + cost] |= more
            splits = grown
        return splits

    def _turning_points(self, parts: int, codes: Sequence[Row]) -> set[int]:
        """Between two minimums the total is linear in one order's subtotal, so only the nearest can win."""
        points = {0}
        for minimum in {1, FREE_FROM_PENCE * self._level, *(code["min_spend"] or 1 for code in codes)}:
            edge = -(-minimum // self._unit)
            points.add((parts & ((1 << edge) - 1)).bit_length() - 1)
            if above := parts >> edge:
                points.add(edge + (above & -above).bit_length() - 1)
        return {point * self._unit for point in points}

    def _charge(self, subtotal: int, code: Row) -> int:
        if not subtotal or subtotal < code["min_spend"]:
            code = _NO_CODE
        is_free = not subtotal or subtotal >= FREE_FROM_PENCE * self._level or code["free_delivery"]
        return subtotal - _discount(subtotal, code) + (0 if is_free else FEE_PENCE["standard"] * self._level)


def _discount(subtotal: int, code: Row) -> int:
    return int(min(subtotal, (code["amount_off"] or 0) + (subtotal * (code["percent_off"] or 0) + 50) // 100))
