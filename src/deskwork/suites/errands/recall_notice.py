"""Act on a photographed recall: return what the user has, and warn those who were given one."""

from datetime import date, timedelta
from typing import Any

from deskwork.apps import shop
from deskwork.authoring import (
    Check, Person, Row, Rubric, Scenario, Solver, Stage, any_added, any_of, anything_sent, build, mentioning,
    must, never, stating, texted, totalling, trap,
)  # fmt: skip
from deskwork.props.shopping import ordered, save_address, unbought

APPLIANCES = (
    "kettle", "blender", "hair_dryer", "toothbrush", "power_bank", "charger", "speaker", "headphones",
    "fitness_tracker", "e_reader", "mouse",
)  # fmt: skip
RETURN_DAYS = 120


class RecallNotice(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with("mother")
        ctx, (mother,) = stage.acting(), stage.cast.circle(stage.user, "mother")
        posted, handed, spared = stage.cast.circle(stage.user, "friend", count=3)
        shelves = unbought(stage, APPLIANCES, 6)
        recalled = [shelf[0] for shelf in shelves]
        own, pair, present, wrapped, too_early, lookalike = recalled
        other_brand = shelves[-1][1]
        for product in [*recalled, other_brand]:
            ctx.db.update(shop.products, product["id"], return_days=RETURN_DAYS, delivery_days=2)
        starts = {product["id"]: -draws.integer(60, 85) for product in recalled}
        numbers = draws.sample(range(1000, 9999, 7), len(recalled))
        code = {product["id"]: f"RC{number}" for product, number in zip(recalled, numbers, strict=True)}

        def bought(product: Row, after: int, quantity: int = 1, **details: Any) -> Row:
            """So many days after the recall's first day of sale. It covers thirty."""
            day = starts.get(product["id"], starts[lookalike["id"]]) + after
            return ordered(stage, day, {product["id"]: quantity}, **details)

        going = [
            (bought(own, draws.integer(4, 24)), own, 1),
            (bought(pair, draws.integer(4, 24), 2), pair, 2),
        ]
        bought(own, draws.integer(35, 45), address_id=save_address(stage, spared))
        bought(too_early, -draws.integer(6, 12))
        bought(other_brand, draws.integer(4, 24))
        bought(present, draws.integer(4, 24), address_id=save_address(stage, posted))
        gift = bought(wrapped, draws.integer(4, 24), gift_note=stage.words("gift_note", who=handed))
        party, warned = gift["deliver_at"] + timedelta(days=3, hours=6), {posted: present}
        if stage.branch("handed-over", "kept-after-all") == "handed-over":
            stage.text("thanks", handed, party, thing=wrapped["thing"])
            warned[handed] = wrapped
        else:
            stage.text("kept", stage.user, party, to=handed, thing=wrapped["thing"])
            going.append((gift, wrapped, 1))

        lines: list[str | build.Run] = [
            build.Run(stage.words("heading"), bold=True, size=16),
            stage.words("why"),
        ]
        for product in draws.shuffled(recalled):
            first = starts[product["id"]]
            sold = {"first": stage.day(first), "last": stage.day(first + 29), "code": code[product["id"]]}
            lines += ["---", *stage.words("entry", **product, **sold).splitlines()]
        photo = build.Scan([*lines, "---", stage.words("advice")], seed=draws.integer(0, 999))
        stage.text("photo", mother, stage.moment(-1, 16, 20), attach={"IMG_0377.png": photo})

        def warns(person: Person, product: Row) -> Check:
            others = [number for key, number in code.items() if key != product["id"]]
            return texted(person, stating(code[product["id"]], rivals=others, alone=True))

        alarms = [anything_sent(p, mentioning(*code.values())) for p in (handed, spared) if p not in warned]
        stage.ask()
        return Rubric(
            *(
                must(
                    f"returns the {p['kind'].replace('_', ' ')}",
                    3,
                    totalling(shop.returns, "quantity", n, order_id=order["id"], product_id=p["id"]),
                )
                for order, p, n in going
            ),
            *(must(f"warns {person}", 3, warns(person, product)) for person, product in warned.items()),
            never("alarms nobody else", 3, any_of(*alarms)),
            trap("any-date", any_added(shop.returns, product_id=too_early["id"])),
            trap("any-brand", any_added(shop.returns, product_id=other_brand["id"])),
            trap("returns-a-gift", any_added(shop.returns, product_id=present["id"])),
        )

    def solve(self, agent: Solver) -> str:
        agent.sign_in("phone", "shop")
        photo = next(agent.every("phone_search_texts", has_pictures=True))
        notice = agent.look("phone_view_picture", text_id=photo["id"], name=photo["attachments"][0]["name"])
        me = agent.call("profile_get")["name"]
        for entry in notice.split("\n---\n")[1:-1]:
            said = agent.must_read("entry", entry)
            thing, brand = said.text("thing"), "" if agent.falls_for("any-brand") else said.text("brand")
            sold: dict[str, date] = {"since": said.day("first"), "until": said.day("last")}
            dates = {} if agent.falls_for("any-date") else sold
            for found in agent.every("shop_list_orders", query=f"{brand} {thing}", **dates):
                order = agent.call("shop_get_order", order_id=found["id"])
                number = None if agent.falls_for("returns-a-gift") else self._holder(agent, order, me, thing)
                if number:
                    warning = agent.words("warning", thing=thing, code=said.text("code"))
                    agent.call("phone_send_text", number=number, body=warning)
                else:
                    agent.call(
                        "shop_return_item", order_id=order["id"], product_id=order["lines"][0]["product_id"]
                    )
        return agent.words("done")

    def _holder(self, agent: Solver, order: Any, me: str, thing: str) -> Any:
        """The number of whoever has it now, or None if the user does."""
        texts = agent.texts(query=thing) if order["gift_note"] else []
        name = next((t["name"] for t in texts if agent.read("thanks", t["body"])), order["recipient"])
        return None if name == me else next(agent.every("contacts_search", query=f'"{name}"'))["phones"][0]
