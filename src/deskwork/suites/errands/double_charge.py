"""Hold two cards' statements against the shop's orders. Some of what looks wrong is right."""

from collections import Counter
from datetime import date, timedelta

from deskwork.apps import profile, shop
from deskwork.authoring import (
    Context, Row, Rubric, Scenario, Solver, Stage, answer, answering, minor, money, must, trap,
)  # fmt: skip

ORDERS = 30


class DoubleCharge(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.colleague()
        ctx, merchant = stage.acting(), shop.merchant(stage.acting())
        cards = [
            profile.own_card(ctx)["id"],
            profile.issue_card(ctx, stage.words("card"), stage.money(3000, 4000), 2029).id,
        ]
        kinds = draws.sample([*shop.KINDS["sport"], *shop.KINDS["toys"], *shop.KINDS["gifts"]], ORDERS)
        placed = []
        for kind, days_ago in zip(kinds, draws.sample(range(28, 150), ORDERS), strict=True):
            product = draws.pick([row for row in shop.listings(ctx, kind) if row["stock"] > 4])
            then = stage.acting(at=stage.moment(-days_ago, draws.integer(8, 20), draws.integer(0, 59)))
            placed.append(shop.record_order(then, {product["id"]: 1}, card_id=draws.pick(cards)))
            profile.charge(
                then, draws.pick(cards), stage.money(3, 40, 0.1), merchant=stage.worded("elsewhere")
            )
        twice, put_right, dearer, in_parts, again, agreed, refused, *rest = placed
        cancelled, returned = rest[:3], rest[3:7]

        def after(order: Row, days: float) -> Context:
            return stage.acting(at=order["time"] + timedelta(days))

        def book(order: Row, amount: int, days: float, reference: object = None) -> None:
            move = profile.charge if amount > 0 else profile.credit
            move(
                after(order, days),
                order["card_id"],
                abs(amount),
                merchant=merchant,
                reference=reference or order["id"],
            )

        def last_line(order: Row) -> Row:
            return ctx.db.all(
                profile.charges.where("owner = ? AND reference = ?", ctx.user, str(order["id"]))
            )[-1]

        book(twice, twice["total"], 2)
        book(put_right, put_right["total"], 0.01)
        book(put_right, -put_right["total"], 9)
        excess, part = stage.money(2, 9, 0.1), in_parts["total"] // 20 * 10
        ctx.db.update(profile.charges, last_line(dearer)["id"], amount=dearer["total"] + excess)
        ctx.db.update(profile.charges, last_line(in_parts)["id"], amount=in_parts["total"] - part)
        book(in_parts, part, 1)
        shop.record_order(after(again, 0.01), {again["lines"][0]["product_id"]: 1}, card_id=again["card_id"])
        for order in cancelled:
            shop.cancel_order(after(order, 0.05), order["id"])
        for order in returned:
            shop.record_return(after(order, 10), order["id"], order["lines"][0]["product_id"])

        if stage.branch("cancellation-unpaid", "return-short") == "cancellation-unpaid":
            withheld = cancelled[0]["total"]
            ctx.db.delete(profile.charges, last_line(cancelled[0])["id"])
        else:
            refund = last_line(returned[0])
            withheld = -refund["amount"] // 30 * 10
            ctx.db.update(profile.charges, refund["id"], amount=refund["amount"] + withheld)

        fees, sender = {"yes": stage.money(2, 4), "no": stage.money(4.5, 7)}, stage.words("sender")
        for order, (reply, fee) in zip((agreed, refused), fees.items(), strict=True):
            offered = order["deliver_at"] - timedelta(hours=20)
            stage.text("offer", sender, offered, order=order["id"], fee=fee)
            stage.text(reply, stage.user, offered + timedelta(minutes=25), to=sender)
            book(order, fee, (order["deliver_at"] - order["time"]) / timedelta(1))

        owed = twice["total"] + excess + withheld + fees["no"]
        careless = {"agreed-extra": money(owed + fees["yes"]), "refunds-trusted": money(owed - withheld)}
        stage.ask(since=date(2026, 1, 1))
        return Rubric(
            must(
                "gives what was overcharged", 5, answer(answering(money(owed), rivals=[*careless.values()]))
            ),
            *(trap(name, answer(answering(total))) for name, total in careless.items()),
        )

    def solve(self, agent: Solver, since: date) -> str:
        agent.sign_in("shop", "phone")
        orders = {str(order["id"]): order for order in agent.every("shop_list_orders", since=since)}
        over = Counter({key: -minor(order["total"]) for key, order in orders.items()})
        back = Counter({key: -over[key] for key, order in orders.items() if order["status"] == "cancelled"})
        for returned in agent.every("shop_list_returns", since=since):
            back[str(returned["order_id"])] += minor(returned["refund"])
        for line in agent.every("profile_list_charges", merchant=agent.words("merchant"), since=since):
            over[line["reference"]] += minor(line["amount"])
        over.update(back)

        texts = agent.texts(number=agent.words("sender"))
        for offer, reply in zip(texts[::2], texts[1::2], strict=True):
            if agent.read("yes", reply["body"]) and not agent.falls_for("agreed-extra"):
                extra = agent.must_read("offer", offer["body"])
                over[extra.text("order")] -= extra.money("fee")
        doubtful = [
            key for key in orders if over[key] and not (back[key] and agent.falls_for("refunds-trusted"))
        ]
        return agent.words("answer", owed=sum(over[key] for key in doubtful))
