"""Work out a claim under the shop's price promise, whose terms a later mail has changed."""

from datetime import timedelta
from typing import NamedTuple

from deskwork.apps import mail, profile, shop
from deskwork.authoring import (
    Row, Rubric, Scenario, Solver, Stage, answer, answering, minor, money, must, trap,
)  # fmt: skip
from deskwork.props.shopping import ordered, sold_singly, unbought

GOODS = sold_singly("household", "electronics", "sport", "gifts")
TOYS = ("building_bricks", "board_game", "teddy_bear", "toy_train", "doll", "remote_car", "jigsaw")
DAYS, FEWER_DAYS = 40, 25


class Fall(NamedTuple):
    """What one order's line would be worth, and whether the amended terms still cover it."""

    owed: int
    discount: int
    is_covered: bool


class PricePromise(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with()
        ctx, is_shorter = stage.acting(), stage.branch("shorter-promise", "no-toys") == "shorter-promise"
        goods = [shelf[0] for shelf in unbought(stage, GOODS, 30)]
        toys = [shelf[0] for shelf in unbought(stage, TOYS, 2)]
        shop.add_promo(ctx, "MAY10", stage.day(-10), percent_off=10)

        def notice(key: str, day: int, **facts: object) -> None:
            subject, body = (stage.words(f"{key}.{part}", **facts) for part in ("subject", "body"))
            mail.notify(stage.acting(at=stage.moment(day, 10)), ctx.user, subject, body, app="shop")

        notice("terms", -120, days=DAYS)
        notice("shorter" if is_shorter else "no_toys", -62, days=FEWER_DAYS)
        falls: list[Fall] = []

        def bought(day: int, cut: list[Row], others: int, code: str | None = None, each: int = 1) -> Row:
            """The prices of `cut` fall afterwards. Those of the others rise or stay."""
            steady = [goods.pop() for _ in range(others)]
            for product in cut + steady:
                ctx.db.update(shop.products, product["id"], delivery_days=3)
            order = ordered(stage, day, {p["id"]: each for p in cut + steady}, promo_code=code)
            for product in steady:
                ctx.db.update(shop.products, product["id"], price=product["price"] + stage.money(0, 2, 1))
            for product in cut:
                fall, off = stage.money(1.2, 3.5, 0.1), product["price"] // 10 * bool(code)
                ctx.db.update(shop.products, product["id"], price=product["price"] - off - fall)
                is_covered = day > -FEWER_DAYS if is_shorter else product not in toys
                falls.append(Fall(fall * each, off * each, is_covered))
            return order

        bought(-draws.integer(46, 52), [goods.pop()], 1)
        sold_out, claimed, returned, partly = (goods.pop() for _ in range(4))
        cancelled = bought(-15, [goods.pop()], 0)
        shop.cancel_order(stage.acting(at=cancelled["time"]), cancelled["id"])
        spoilt = bought(-20, [sold_out, claimed, returned], 0)
        shop.record_return(stage.acting(at=stage.moment(-13, 12)), spoilt["id"], returned["id"])
        ctx.db.update(shop.products, sold_out["id"], stock=0)
        notice("paid", -6, product=claimed["name"], order=spoilt["id"], sum=falls[-2].owed)
        profile.credit(
            stage.acting(at=stage.moment(-6, 10)),
            spoilt["card_id"],
            falls[-2].owed,
            merchant=shop.merchant(ctx),
        )
        falls.clear()  # None of those count.

        bought(-draws.integer(33, 36), [goods.pop()], 1)
        bought(-draws.integer(29, 31), [goods.pop(), toys[0]], 1, "MAY10")
        bought(-draws.integer(16, 19), [goods.pop(), goods.pop()], 1, "MAY10")
        bought(-draws.integer(11, 13), [toys[1], goods.pop()], 1)
        bought(-draws.integer(5, 7), [goods.pop()], 1, each=2)
        for day in (-22, -14, -8):
            bought(day, [goods.pop() for _ in range(2)], 2, each=draws.integer(1, 2))
        three = bought(-9, [partly], 0, each=3)
        shop.record_return(stage.acting(at=stage.moment(-2, 12)), three["id"], partly["id"], 1)
        one_back = falls[-1].owed // 3

        claim = sum(fall.owed for fall in falls if fall.is_covered) - one_back
        careless = {
            "first-terms": sum(fall.owed for fall in falls) - one_back,
            "list-prices": claim + sum(fall.discount for fall in falls if fall.is_covered),
        }
        stage.ask()
        right = answering(money(claim), rivals=[money(total) for total in careless.values()])
        return Rubric(
            must("gives what can be claimed", 5, answer(right)),
            *(trap(name, answer(answering(money(total)))) for name, total in careless.items()),
        )

    def solve(self, agent: Solver) -> str:
        agent.sign_in("shop")
        bodies = [found["body"] for found in agent.mails(query=agent.words("promise"))]
        days = int(agent.must_read("terms.body", *bodies).number("days"))
        excluded = set()
        if not agent.falls_for("first-terms"):
            if shorter := agent.read_any("shorter.body", bodies):
                days = int(shorter.number("days"))
            excluded = {"toys"} if agent.read_any("no_toys.body", bodies) else set()
        paid_out = agent.must_read("paid.body", *bodies).text("product")

        total = 0
        for summary in agent.every("shop_list_orders", since=agent.today - timedelta(days)):
            if summary["status"] == "cancelled":
                continue
            for line in agent.call("shop_get_order", order_id=summary["id"])["lines"]:
                now = agent.call("shop_get_product", product_id=line["product_id"])
                if now["stock"] and now["category"] not in excluded and line["name"] != paid_out:
                    off = 0 if agent.falls_for("list-prices") else minor(line["discount"])
                    paid = minor(line["price"]) - off // line["quantity"]
                    total += max(0, paid - minor(now["price"])) * (line["quantity"] - line["returned"])
        return agent.words("answer", total=total)
