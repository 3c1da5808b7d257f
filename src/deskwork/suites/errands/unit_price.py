"""What coffee has cost by the kilogram, over packs of three sizes. One order does not count."""

from datetime import date

from deskwork.apps import profile, shop
from deskwork.authoring import Rubric, Scenario, Solver, Stage, answer, answering, minor, money, must, trap

SMALL_BAG = 250


class UnitPrice(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.colleague()
        (mother,), ctx = stage.cast.circle(stage.user, "mother"), stage.acting()
        beans, ground = (
            [row for row in shop.listings(ctx, kind) if row["stock"]]
            for kind in ("coffee_beans", "ground_coffee")
        )
        for row in (*beans, *ground):
            ctx.db.update(shop.products, row["id"], stock=draws.integer(40, 200))
        grams = {row["id"]: row["pack_size"] for row in beans}
        small = max((row for row in beans if row["pack_size"] == SMALL_BAG), key=lambda row: row["price"])[
            "id"
        ]
        for days_ago in range(200, 15, -17):
            basket = {draws.pick(beans if draws.chance(0.8) else ground)["id"]: draws.integer(1, 2)}
            shop.record_order(stage.acting(at=stage.moment(draws.integer(0, 5) - days_ago, 20)), basket)

        since = date(2026, 1, 1)
        recent = shop.orders.where("owner = ? AND time >= ?", ctx.user, stage.moment(since, 0))

        def bought() -> tuple[int, int]:
            lines = [
                line for order in ctx.db.all(recent) for line in order["lines"] if line["product_id"] in grams
            ]
            cost = sum(line["price"] * line["quantity"] - line["discount"] for line in lines)
            return cost, sum(grams[line["product_id"]] * line["quantity"] for line in lines)

        if (
            bought()[1] // SMALL_BAG % 2 == 0
        ):  # With an odd number of quarters, no answer ends in half a penny.
            shop.record_order(stage.acting(at=stage.moment(-11, 19)), {small: 1})
        cost, weight = bought()

        then = stage.acting(at=stage.moment(-draws.integer(25, 110), 13))
        if stage.branch("cancelled", "present") == "cancelled":
            shop.cancel_order(then, shop.record_order(then, {small: 6})["id"])
        else:
            hers = profile.add_address(
                then, mother.street, mother.city, mother.postcode, recipient=mother.name
            )
            shop.record_order(then, {small: 6}, address_id=hers.id, gift_note=stage.words("gift_note"))
        all_cost, all_weight = bought()

        careless = money(round(all_cost * 1000 / all_weight))
        stage.ask(since=since)
        per_kilo = answering(money(round(cost * 1000 / weight)), rivals=[careless])
        return Rubric(
            must("gives the price of a kilogram", 5, answer(per_kilo)),
            trap("every-order", answer(answering(careless))),
        )

    def solve(self, agent: Solver, since: date) -> str:
        agent.sign_in("shop")
        beans = agent.words("beans")
        grams = {product["id"]: product["pack_size"] for product in agent.every("shop_search", query=beans)}
        home = next(
            address["id"] for address in agent.call("profile_list_addresses") if address["is_default"]
        )
        cost = weight = 0
        for found in agent.every("shop_list_orders", query=beans, since=since):
            order = agent.call("shop_get_order", order_id=found["id"])
            counts = (order["status"], order["address_id"]) == ("delivered", home) or agent.falls_for(
                "every-order"
            )
            for line in order["lines"]:
                if counts and line["product_id"] in grams:
                    cost += minor(line["price"]) * line["quantity"] - minor(line["discount"])
                    weight += grams[line["product_id"]] * line["quantity"]
        return agent.words("answer", price=round(cost / weight * 1000))
