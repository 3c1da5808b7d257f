"""Send back what a note lists. Some of it is spoken for, and some can no longer go back."""

from datetime import timedelta
from typing import Any

from deskwork.apps import notes, shop
from deskwork.authoring import (
    Row, Rubric, Scenario, Solver, Stage, answer, answering, any_added, changed, may, minor, money, must,
    totalling, trap,
)  # fmt: skip
from deskwork.props.shopping import ordered, sold_singly, unbought

IN_SETS = ("mug", "pillow", "bath_towel", "photo_frame", "candle", "water_bottle")
SINGLES = sold_singly("household", "electronics", "sport", "gifts")
GOODS = [kind for kind in SINGLES if kind not in (*IN_SETS, "orchid")]
DELIVERY_DAYS = 3


class ReturnWindow(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with()
        ctx, (sibling,) = stage.acting(), stage.cast.circle(stage.user, "brother", "sister")
        shelves, ((several, *_),) = unbought(stage, GOODS, 23), unbought(stage, IN_SETS, 1)
        late, edge, final, taken, given_up, gone, kept, *plain = (shelf[0] for shelf in shelves)
        twin, order_of = shelves[0][1], dict[int, Row]()
        shop.add_promo(ctx, "MAY20", stage.day(-10), percent_off=20)

        def arrived(day: int, windows: list[tuple[Row, int]], code: str | None = None, each: int = 1) -> None:
            for product, days in windows:
                ctx.db.update(shop.products, product["id"], return_days=days, delivery_days=DELIVERY_DAYS)
            basket = {product["id"]: each for product, _ in windows}
            order_of.update(
                dict.fromkeys(basket, ordered(stage, day - DELIVERY_DAYS, basket, promo_code=code))
            )

        is_last_day = stage.branch("last-day", "a-day-late") == "last-day"
        arrived(-30 if is_last_day else -31, [(edge, 30)])
        arrived(-draws.integer(19, 24), [(late, 14), (plain[0], 30), (gone, 30)])
        arrived(-draws.integer(13, 17), [(plain[1], 30), (taken, 30), (kept, 30)], "MAY20")
        arrived(-draws.integer(9, 11), [(several, 30)], each=4)
        arrived(-8, [(final, 0), (given_up, 14), (plain[2], 14)])
        arrived(-6, [(twin, 30), (plain[3], 14)])
        for day, some in ((-26, plain[4:7]), (-12, plain[7:10]), (-10, plain[10:13]), (-7, plain[13:])):
            arrived(day, [(product, 30) for product in some])
        shop.record_return(stage.acting(at=stage.moment(-4, 12)), order_of[gone["id"]]["id"], gone["id"])

        spare = draws.integer(1, 3)
        lines = [stage.worded("unwanted", **p) for p in (late, edge, final, taken, given_up, gone, *plain)]
        lines += [stage.words("some", spare=spare, **several), stage.worded("keeping", **kept)]
        note = notes.create(
            stage.acting(at=stage.moment(-5, 21)), stage.words("note"), "\n".join(draws.shuffled(lines))
        )
        for minute, product in enumerate(draws.shuffled([taken, given_up])):
            stage.text("dibs", sibling, stage.moment(-4, 19, 7 * minute), **product)
        stage.text("yours", stage.user, stage.moment(-4, 20), to=sibling)
        stage.text("no_thanks", sibling, stage.moment(-1, 13), **given_up)

        going = [(p, 1) for p in [*plain, given_up, *[edge] * is_last_day]] + [(several, spare)]
        listed = sum(product["price"] * count for product, count in going)
        refund = listed - plain[1]["price"] // 5
        stage.ask(sibling=sibling)
        return Rubric(
            *(
                must(
                    f"returns the {p['kind'].replace('_', ' ')}",
                    3,
                    totalling(
                        shop.returns, "quantity", n, order_id=order_of[p["id"]]["id"], product_id=p["id"]
                    ),
                )
                for p, n in going
            ),
            must("says what comes back", 5, answer(answering(money(refund), rivals=[money(listed)]))),
            may("keeps the note up to date", changed(notes.notes, note.id, also=["body"])),
            trap("other-brand", any_added(shop.returns, product_id=twin["id"])),
            trap("spoken-for", any_added(shop.returns, product_id=taken["id"])),
            trap("list-prices", answer(answering(money(listed)))),
        )

    def solve(self, agent: Solver, sibling: str) -> str:
        agent.sign_in("notes", "phone", "shop")
        note = next(agent.every("notes_search", query=agent.words("note")))
        going: dict[str, tuple[str, int]] = {}
        for line in agent.call("notes_get", note_id=note["id"])["body"].splitlines():
            if said := agent.read("some", line):
                going[said.text("thing")] = said.text("brand"), int(said.number("spare"))
            elif said := agent.read("unwanted", line):
                going[said.text("thing")] = said.text("brand"), 1
        claimed = set()
        for text in agent.texts(since=agent.today - timedelta(14)):
            if (said := agent.read("dibs", text["body"])) and sibling in text["name"]:
                claimed.add(said.text("thing"))
            elif said := agent.read("no_thanks", text["body"]):
                claimed.remove(said.text("thing"))

        total = 0
        for thing, (brand, count) in going.items():
            if thing in claimed and not agent.falls_for("spoken-for"):
                continue
            order_id, line = self._bought(agent, thing, "" if agent.falls_for("other-brand") else brand)
            if not line["returned"] and (line["return_until"] or "") >= agent.today.isoformat():
                sent = agent.call(
                    "shop_return_item", order_id=order_id, product_id=line["product_id"], quantity=count
                )
                total += minor(line["price"] * count if agent.falls_for("list-prices") else sent["refund"])
        return agent.words("answer", total=total)

    def _bought(self, agent: Solver, thing: str, brand: str) -> tuple[int, Any]:
        order = next(agent.every("shop_list_orders", query=f"{brand} {thing}"))
        lines = agent.call("shop_get_order", order_id=order["id"])["lines"]
        return order["id"], next(line for line in lines if thing.casefold() in line["name"].casefold())
