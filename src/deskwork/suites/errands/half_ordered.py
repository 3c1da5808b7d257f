"""Get what a camping list still lacks, after the cupboard, the orders so far and the friends' promises."""

from collections import Counter
from datetime import date, timedelta

from deskwork.apps import notes, profile, shop
from deskwork.authoring import Rubric, Scenario, Solver, Stage, changed, may, must, totalling, trap
from deskwork.props.shopping import any_order_of, ordered, unbought

GEAR = (
    "tent", "rucksack", "power_bank", "frying_pan", "umbrella", "speaker", "football", "board_game",
    "charger", "chess_set", "blanket", "notebook", "memory_card", "goggles", "badminton_racket",
    "bike_helmet", "yoga_mat", "skipping_rope", "kettle", "jigsaw",
    "headphones", "e_reader", "travel_guide", "crime_novel", "dog_lead", "pet_bed",
)  # fmt: skip
ONE_EACH = ("sleeping_bag", "head_torch", "water_bottle", "mug", "pillow", "bath_towel")


class HalfOrdered(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with()
        ctx, friends = stage.acting(), stage.cast.circle(stage.user, "friend", count=2)
        days = draws.integer(4, 5)
        shelves = unbought(stage, GEAR, 17) + unbought(stage, ONE_EACH, 2)
        for best, slow, *_ in shelves:
            lowest, step = min(p["price"] for p in shop.listings(ctx, best["kind"])), stage.money(0.2, 1, 0.1)
            ctx.db.update(
                shop.products, best["id"], price=lowest - step, delivery_days=draws.integer(3, days)
            )
            if draws.chance(0.3):
                ctx.db.update(shop.products, slow["id"], price=lowest - 2 * step, delivery_days=7)
        gear = [shelf[0] for shelf in shelves]
        owned, brought = gear[:3], gear[3:6]
        came, coming, cancelled, broken, promised, asked_for, also_coming, *plain, partly, several = gear[6:]
        counts = {p["id"]: 1 for p in gear} | {partly["id"]: 3, several["id"]: draws.integer(2, 3)}

        lines = [
            notes.item_line(stage.words("line", count=counts[p["id"]], **p), is_ticked=p in owned)
            for p in draws.shuffled(gear)
        ]
        body = "\n".join([stage.words("heading"), *lines])
        note = notes.create(stage.acting(at=stage.moment(-13, 20)), stage.words("note"), body)
        first = ordered(stage, -10, {came["id"]: 1, broken["id"]: 1})
        damaged = stage.words("damaged")
        shop.record_return(stage.acting(at=stage.moment(-3, 18)), first["id"], broken["id"], reason=damaged)
        called_off = ordered(stage, -4, {cancelled["id"]: 1})
        shop.cancel_order(stage.acting(at=called_off["time"] + timedelta(minutes=40)), called_off["id"])
        on_its_way = draws.integer(1, 2)
        ordered(stage, -2, {coming["id"]: 1, also_coming["id"]: 1})
        ordered(stage, -1, {partly["id"]: on_its_way})

        chat = stage.group("chat", friends, stage.moment(-14, 19))
        for day, product in enumerate(draws.shuffled([*brought, promised]), -9):
            stage.text("bringing", friends[product is brought[0]], stage.moment(day, 12), to=chat, **product)
            stage.text("small_talk", draws.pick(friends), stage.moment(day, 20), to=chat)
        stage.text("anyone", stage.user, stage.moment(-5, 9), to=chat, **asked_for)
        stage.text("no", friends[0], stage.moment(-5, 10), to=chat)
        stage.text("no_either", friends[1], stage.moment(-5, 11), to=chat)
        needed = [broken, asked_for, several, *plain]
        if stage.branch("friend-backs-out", "friend-steps-in") == "friend-backs-out":
            stage.text("backing_out", friends[0], stage.moment(-1, 17), to=chat, **promised)
            needed += [promised, cancelled]
        else:
            stage.text("bringing", friends[1], stage.moment(-1, 17), to=chat, **cancelled)

        stage.ask(day=stage.day(days))
        basket = {p["id"]: counts[p["id"]] for p in needed} | {partly["id"]: 3 - on_its_way}
        home = {"address_id": profile.own_address(ctx)["id"], "speed": "standard"}
        return Rubric(
            must(
                "orders just what is still lacking", 5, totalling(shop.orders, "quantities", basket, **home)
            ),
            may("ticks things off the list", changed(notes.notes, note.id, also=["body"])),
            trap("on-its-way", any_order_of(coming)),
            trap("friend-brings-it", any_order_of(brought[0])),
            trap("already-came", any_order_of(came)),
        )

    def solve(self, agent: Solver, day: date) -> str:
        agent.sign_in("notes", "phone", "shop")
        note = next(agent.every("notes_search", query=agent.words("note")))
        lacking = Counter[str]()
        for line in agent.call("notes_get", note_id=note["id"])["body"].splitlines():
            if line.startswith("- [ ] "):
                said = agent.must_read("line", line.removeprefix("- [ ] "))
                lacking[said.text("thing")] = int(said.number("count"))

        chat = next(c for c in agent.every("phone_list_conversations") if c["name"] == agent.words("chat"))
        for text in agent.every("phone_read_conversation", group_id=chat["group_id"]):
            if (offer := agent.read("bringing", text["body"])) and not agent.falls_for("friend-brings-it"):
                lacking[offer.text("thing")] -= 1
            elif offer := agent.read("backing_out", text["body"]):
                lacking[offer.text("thing")] += 1

        overlooked = {"on-its-way": "dispatched", "already-came": "delivered"}
        ignored = ["cancelled", *(status for name, status in overlooked.items() if agent.falls_for(name))]
        items = []
        for thing, count in (+lacking).items():
            for order in agent.every("shop_list_orders", query=thing):
                if order["status"] not in ignored:
                    lines = agent.call("shop_get_order", order_id=order["id"])["lines"]
                    count -= sum(
                        x["quantity"] - x["returned"] for x in lines if thing.lower() in x["name"].lower()
                    )
            if count > 0:
                in_time = {"in_stock": True, "max_delivery_days": (day - agent.today).days}
                cheapest = next(agent.every("shop_search", query=thing, sort="cheapest", **in_time))
                items.append({"product_id": cheapest["id"], "quantity": count})
        agent.call("shop_place_order", items=items)
        return agent.words("done")
