"""Order for a shared flat from three lists that overlap, and from a chat that keeps changing its mind."""

from collections.abc import Mapping
from datetime import date
from typing import Any

from deskwork.apps import notes, profile, shop, todo
from deskwork.authoring import (
    Check, Row, Rubric, Scenario, Solver, Stage, any_added, must, satisfying, totalling, trap,
)  # fmt: skip

STAPLES = (
    "black_tea", "olive_oil", "pasta", "oats", "almonds", "peanut_butter", "flour", "soy_sauce",
    "tinned_tomatoes", "biscuits", "toilet_paper", "kitchen_roll", "laundry_liquid", "washing_up_liquid",
    "dishwasher_tablets", "bin_bags", "sponges", "light_bulbs", "toothpaste", "shampoo", "hand_soap",
)  # fmt: skip
LATELY = 45


class ScatteredList(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with("flatmate")
        mates, ctx = stage.cast.circle(stage.user, "flatmate"), stage.acting()
        recent = ctx.db.all(shop.orders.where("owner = ? AND time > ?", ctx.user, stage.moment(-LATELY, 0)))
        bought = {line["kind"] for order in recent for line in order["lines"]}
        kinds = draws.sample([kind for kind in STAPLES if kind not in bought], 13)
        name = {kind: shop.kind_name(ctx, kind) for kind in kinds}
        noted, tasked, asked, (ticked, done, stale) = kinds[:4], kinds[4:7], kinds[7:10], kinds[10:]

        last, former = {}, {}
        for kind in kinds:
            last[kind], former[kind] = (row["id"] for row in draws.sample(shop.listings(ctx, kind), 2))
            ctx.db.update(shop.products, last[kind], stock=draws.integer(20, 60))
            ctx.db.update(shop.products, former[kind], stock=draws.integer(20, 60))

        def order(days_ago: int, products: Mapping[str, int], some: list[str]) -> Row:
            then = stage.acting(at=stage.moment(-days_ago, draws.integer(18, 22)))
            return shop.record_order(then, {products[kind]: 1 for kind in some})

        mixed = draws.shuffled(kinds)
        order(LATELY + 25, former, mixed)
        for place, days_ago in enumerate((38, 30, 23)):
            order(days_ago, last, mixed[place::3])
        called_off = order(12, former, [noted[1]])
        shop.cancel_order(stage.acting(at=called_off["time"]), called_off["id"])

        lines = [notes.item_line(name[k], is_ticked=k == ticked) for k in draws.shuffled([*noted, ticked])]
        notes.create(stage.acting(at=stage.moment(-2, 21)), stage.words("note"), "\n".join(lines))
        listing = stage.acting(at=stage.moment(-3, 19))
        project = todo.record_project(listing, stage.words("project"), members=[p.email for p in mates])["id"]
        tasks = {
            k: todo.create_task(listing, name[k], project) for k in draws.shuffled([*tasked, noted[0], done])
        }
        todo.complete_task(stage.acting(mates[0], stage.moment(-1, 13)), tasks[done].id)

        chat, wanted = stage.group("chat", mates, stage.moment(-200, 20)), dict.fromkeys(kinds[:10], 1)
        stage.text("ran_out", mates[0], stage.moment(-9, 8), to=chat, thing=name[stale])
        for day, kind in zip((-4, -3, -2), asked, strict=True):
            stage.text("ran_out", draws.pick(mates), stage.moment(day, 9), to=chat, thing=name[kind])
            stage.text("small_talk", draws.pick(mates), stage.moment(day, draws.integer(12, 22)), to=chat)
        dropped = draws.pick(
            tasked if stage.branch("off-the-list", "off-the-chat") == "off-the-list" else asked
        )
        more = draws.pick([kind for kind in wanted if kind != dropped])
        wanted[more] = draws.integer(2, 4)
        stage.text("more", mates[0], stage.moment(-1, 12), to=chat, thing=name[more], packs=wanted[more])
        stage.text("got_it", mates[1], stage.moment(-1, 19), to=chat, thing=name[dropped])
        del wanted[dropped]

        def order_with(product: int, packs: int = 1) -> Check:
            has = satisfying(f"{packs} of {product}", lambda lines: lines.get(str(product)) == packs)
            return any_added(shop.orders, quantities=has)

        stage.ask(since=stage.day(-4))
        basket = {last[kind]: packs for kind, packs in wanted.items()}
        home = {"address_id": profile.own_address(ctx)["id"], "speed": "standard"}
        return Rubric(
            must("orders just what is needed", 5, totalling(shop.orders, "quantities", basket, **home)),
            trap("already-bought", order_with(last[dropped])),
            trap("listed-twice", order_with(last[noted[0]], wanted[noted[0]] + 1)),
            trap("cancelled-order", order_with(former[noted[1]], wanted[noted[1]])),
        )

    def solve(self, agent: Solver, since: date) -> str:
        agent.sign_in("notes", "phone", "shop")
        note = next(agent.every("notes_search", query=agent.words("note")))
        body = agent.call("notes_get", note_id=note["id"])["body"]
        wanted = {line.removeprefix("- [ ] "): 1 for line in body.splitlines() if line.startswith("- [ ]")}
        project = next(p for p in agent.every("todo_list_projects") if p["name"] == agent.words("project"))
        tasked = [task["title"] for task in agent.every("todo_search", project_id=project["id"])]
        twice = [thing for thing in tasked if thing in wanted]
        wanted |= dict.fromkeys(tasked, 1)

        for text in agent.texts(since=since):
            if said := agent.read("ran_out", text["body"]):
                wanted[said.text("thing")] = 1
            elif said := agent.read("more", text["body"]):
                wanted[said.text("thing")] = int(said.number("packs"))
            elif (said := agent.read("got_it", text["body"])) and not agent.falls_for("already-bought"):
                del wanted[said.text("thing")]
        for thing in twice if agent.falls_for("listed-twice") else ():
            wanted[thing] += 1

        items = [{"product_id": self._last_had(agent, thing), "quantity": n} for thing, n in wanted.items()]
        agent.call("shop_place_order", items=items)
        return agent.words("done")

    def _last_had(self, agent: Solver, thing: str) -> Any:
        alike = {product["id"] for product in agent.every("shop_search", query=thing)}
        status = None if agent.falls_for("cancelled-order") else "delivered"
        orders = agent.every("shop_list_orders", query=thing, status=status)
        return next(line["product_id"] for o in orders for line in o["lines"] if line["product_id"] in alike)
