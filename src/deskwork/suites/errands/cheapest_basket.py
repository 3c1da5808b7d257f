"""Buy exact amounts at the lowest total. Dearer packs pay off, by lifting two orders over two minimums."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal
from functools import cache, reduce
from itertools import accumulate, permutations, product, takewhile
from math import inf
from operator import or_
from typing import Any

from deskwork.authoring import (
    Row, Rubric, Scenario, Solver, Stage, Supplies, ToolError, all_of, any_added, any_order_of, mail, minor,
    must, notes, ordered, profile, shop, totalling, trap, unbought,
)  # fmt: skip

SMALLEST_PACKS = {"coffee_beans": 250, "green_tea": 100, "almonds": 200, "peanut_butter": 300, "rice": 1000,
                  "dark_chocolate": 100}  # fmt: skip
MIN_RATING = 4
Code = tuple[str | None, int, int, int]
"""Its name, the sum off, the percent off and the minimum."""


class CheapestBasket(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with()
        ctx, (cook, tipster) = stage.acting(), stage.cast.circle(stage.user, "friend", count=2)
        (sibling,), pound = stage.cast.circle(stage.user, "brother", "sister"), stage.money(1, 1)
        shunned, *sellers = draws.shuffled(ctx.db.all(shop.sellers.where()))
        grams = {
            kind: SMALLEST_PACKS[kind] * draws.integer(5, 7) for kind in draws.shuffled([*SMALLEST_PACKS])
        }
        kinds = list(grams)

        def offer(kind: str, percent: int, seller: Row, **details: Any) -> Row:
            best = min(p["price"] * SMALLEST_PACKS[kind] // p["pack_size"] for p in shop.listings(ctx, kind))
            details |= {"price": best * percent // (10 * pound) * pound // 10, "seller": seller["name"]}
            return shop.add_listing(ctx, kind, brand=draws.integer(0, 5), seller_id=seller["id"], **details)

        def amount(kind: str, more: int = 0) -> dict[str, Any]:
            kilos = Decimal(grams[kind] + more * SMALLEST_PACKS[kind]) / 1000
            return {"thing": shop.kind_name(ctx, kind), "kilos": kilos}

        for kind in kinds:
            offer(kind, draws.integer(135, 160), draws.pick(sellers))
        poor, barred = offer(kinds[0], 70, sellers[0], stars=(4, 4, 3)), offer(kinds[1], 70, shunned)
        for kind in kinds[2:4]:
            offer(kind, 85, draws.pick(sellers), stock=draws.integer(1, 2))
        lines = [stage.words("line", **amount(k, -2 * (k == kinds[4]))) for k in draws.shuffled(kinds)]
        body = "\n".join([*lines, "", stage.words("rules", rating=MIN_RATING, seller=shunned["name"])])
        notes.create(stage.acting(at=stage.moment(-9, 20)), stage.words("note"), body)
        stage.text("change", cook, stage.moment(-6, 18), **amount(kinds[4]))
        stage.text("change", cook, stage.moment(-3, 12), **amount(kinds[5], 2))
        stage.text("as_it_was", cook, stage.moment(-3, 21))
        goods = [p for kind in kinds for p in shop.listings(ctx, kind) if p["rating"] >= MIN_RATING]
        supplies = Supplies(ctx, grams, [p for p in goods if p["seller_id"] != shunned["id"]])

        def promo(name: str, off: int, least: int, days: int = 6, *, is_listed: bool = False) -> Row:
            terms: dict[str, Any] = {"amount_off": off * pound, "min_spend": least * pound}
            name += str(draws.integer(100, 999))
            return shop.add_promo(
                ctx, name, stage.day(days), once_per_person=True, is_listed=is_listed, **terms
            )

        def notice(key: str, day: int, code: Row) -> None:
            subject, body = (stage.words(f"{key}.{part}", **code) for part in ("subject", "body"))
            mail.notify(stage.acting(at=stage.moment(day, 11)), ctx.user, subject, body, app="shop")

        # Two minimums together ask for a little more than the cheapest packs come to.
        half = supplies.list_price // pound // 2 + draws.integer(-5, 5)
        rest = supplies.list_price // pound - half + draws.integer(2, 3)
        tip, extended = promo("PAL", draws.integer(10, 11), half), promo("MAY", draws.integer(10, 11), rest)
        voucher, spent = promo("SORRY", 13, rest), promo("HELLO", 15, 20, is_listed=True)
        public = shop.add_promo(ctx, "PANTRY", stage.day(9), percent_off=10, once_per_person=True)
        shop.add_promo(ctx, "HOME30", stage.day(4), percent_off=30, category="household")
        ((treat, *_),) = unbought(
            stage, ["speaker", "blender", "raincoat", "tent", "headphones", "perfume"], 1
        )
        ordered(stage, -25, {treat["id"]: 1}, promo_code=spent["code"])
        notice("offer", -64, promo("APRIL", 20, 40, -41))
        notice("offer", -30, extended | {"last_day": stage.day(-10)})
        notice("apology", -15, voucher)
        notice("extension", -8, extended)
        stage.text("tip", tipster, stage.moment(-12, 21), **tip)
        is_mine = stage.branch("voucher-given-away", "voucher-handed-back") == "voucher-handed-back"
        stage.text("may_i", sibling, stage.moment(-7, 19))
        stage.text("yours", stage.user, stage.moment(-7, 20), to=sibling)
        stage.text("handed_back" if is_mine else "on_payday", sibling, stage.moment(-2, 13))

        codes = [tip, extended, public, *[voucher] * is_mine]
        lowest, in_one = supplies.lowest_total(codes), supplies.lowest_total(codes, may_split=False)
        bought = supplies.bought(codes, address_id=profile.own_address(ctx)["id"])
        stage.ask(cook=cook)
        return Rubric(
            must("buys just the amounts, within the rules", 3, bought),
            must("pays the least possible", 5, all_of(bought, totalling(shop.orders, "total", lowest))),
            trap("poorly-rated", any_order_of(poor)),
            trap("shunned-seller", any_order_of(barred)),
            *[trap("given-away", any_added(shop.orders, promo_code=voucher["code"]))] * (not is_mine),
            *[trap("one-order", totalling(shop.orders, "total", in_one))] * (lowest < in_one),
        )

    def solve(self, agent: Solver, cook: str) -> str:
        agent.sign_in("notes", "phone", "shop")
        note = next(agent.every("notes_search", query=agent.words("note")))
        body = agent.call("notes_get", note_id=note["id"])["body"]
        texts = [text["body"] for text in agent.texts(since=agent.today - timedelta(30))]
        rules, amounts, choices = agent.must_read("rules", body), [], []
        for text in [*body.splitlines(), *texts]:
            if said := agent.read("change", text) or agent.read("line", text):
                amounts.append((said.text("thing"), int(said.number("kilos") * 1000)))
            elif agent.read("as_it_was", text):
                amounts.pop()
        floor = None if agent.falls_for("poorly-rated") else int(rules.number("rating"))
        shunned = None if agent.falls_for("shunned-seller") else rules.text("seller")
        for thing, grams in dict(amounts).items():
            found = agent.every("shop_search", query=thing, min_rating=floor, in_stock=True)
            choices.append(sorted(_packings([p for p in found if p["seller"] != shunned], grams), key=_cost))

        codes: list[Code] = [(None, 0, 0, 0)]
        for code in self._codes(agent, texts):
            with suppress(ToolError):
                agent.call(
                    "shop_get_quote", items=_items([p for c in choices for p in c[0]]), promo_code=code[0]
                )
                codes.append(code)
        level, in_one = agent.words.language.price_level, agent.falls_for("one-order")
        for packs, name in _best_orders(choices, codes, level, in_one):
            agent.call("shop_place_order", items=_items(packs), promo_code=name)
        return agent.words("done")

    def _codes(self, agent: Solver, texts: list[str]) -> Iterator[Code]:
        for p in agent.call("shop_list_promos"):
            yield p["code"], minor(p["amount_off"] or 0), p["percent_off"] or 0, minor(p["min_spend"])
        is_mine = agent.read_any("handed_back", texts) or agent.falls_for("given-away")
        for text in [*texts, *(found["body"] for found in agent.mails(query=agent.words("code")))]:
            for key in ["tip", "offer.body", *["apology.body"] * bool(is_mine)]:
                if said := agent.read(key, text):
                    yield said.text("code"), said.money("amount_off"), 0, said.money("min_spend")


def _items(packs: list[Any]) -> list[Any]:
    return [{"product_id": pack["id"]} for pack in packs]


def _cost(packs: list[Any]) -> int:
    return sum(minor(pack["price"]) for pack in packs)


def _packings(products: list[Any], grams: int) -> Iterator[list[Any]]:
    if not grams:
        yield []
    for place, pack in enumerate(products):
        for count in range(1, min(pack["stock"], grams // pack["pack_size"]) + 1):
            for rest in _packings(products[place + 1 :], grams - count * pack["pack_size"]):
                yield [pack] * count + rest


def _best_orders(choices: list[Any], codes: list[Code], level: int, in_one: bool) -> list[Any]:
    """Try every subtotal from the least up, cut in two in every way, until no codes could make up for it."""
    step, costs = 10 * level, [[(_cost(way), way) for way in ways] for ways in choices]
    floors = [0, *accumulate(ways[0][0] for ways in costs)]

    def charge(subtotal: int, code: Code) -> float:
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
    while whole - sum(sorted(c[1] + whole * c[2] // 100 for c in codes)[in_one - 2 :]) < best[0]:
        parts = [n * step for n in range(1 if in_one else whole // step) if cuts(len(costs), whole) >> n & 1]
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
