"""Send two relatives what they asked for by text. One address is not saved yet, and an order times out."""

from datetime import timedelta
from typing import Any

from deskwork.apps import contacts, shop
from deskwork.authoring import Rubric, Scenario, Solver, Stage, ToolError, must, trap
from deskwork.props.shopping import any_order_of, ordered, save_address, shipped, unbought

REFILLS = ("ground_coffee", "water_filters", "hand_soap", "truffles", "light_bulbs", "batteries")
GOODS = ("umbrella", "pillow", "kettle", "power_bank", "yoga_mat", "jigsaw", "vase", "blanket", "head_torch")
CLOTHES = ("jumper", "hoodie", "raincoat", "pyjamas", "jeans", "t_shirt")


class TwoParcels(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with("mother")
        (mother,) = stage.cast.circle(stage.user, "mother")
        (sibling,) = stage.cast.circle(stage.user, "brother", "sister")
        ctx, hers = stage.acting(), save_address(stage, mother)
        card = contacts.search(ctx, query=sibling.email).items[0]
        place = {"street": sibling.street, "city": sibling.city, "postcode": sibling.postcode}
        contacts.update(ctx, card.id, address=stage.words("address", **place))

        ((sent, other, *_),), (clothes,) = unbought(stage, REFILLS, 1), unbought(stage, CLOTHES, 1)
        for_mother, for_sibling, dropped = (shelf[0] for shelf in unbought(stage, GOODS, 3))
        first = clothes[0]
        cut = [p for p in shop.listings(ctx, first["kind"]) if p["brand"] == first["brand"]]
        fitting = draws.pick([p for p in cut if p["colour"] == first["colour"] and p["id"] != first["id"]])
        ctx.db.update(shop.products, fitting["id"], stock=draws.integer(15, 60))
        ordered(stage, -draws.integer(150, 200), {other["id"]: 1}, address_id=hers)
        ordered(stage, -draws.integer(60, 90), {sent["id"]: 1}, address_id=hers)
        ordered(stage, -draws.integer(15, 30), {other["id"]: 1})

        packs = draws.integer(2, 4)
        stage.text("again", mother, stage.moment(-4, 11), thing=sent["thing"], packs=packs)
        stage.text("will_do", stage.user, stage.moment(-4, 13), to=mother)
        stage.text("wish", mother, stage.moment(-2, 17), **for_mother)
        stage.text("wear", sibling, stage.moment(-3, 19), **first)
        for minute, product in enumerate(draws.shuffled([for_sibling, dropped]), 5):
            stage.text("wish", sibling, stage.moment(-3, 19, minute), **product)
        stage.text("will_do", stage.user, stage.moment(-3, 20), to=sibling)
        stage.text("resize", sibling, stage.moment(-2, 8), size=fitting["size"])
        stage.text("drop", sibling, stage.moment(-1, 21), thing=dropped["thing"])

        went_through = stage.branch("went-through", "lost") == "went-through"
        stage.times_out("shop_place_order", nth=draws.integer(1, 2), takes_effect=went_through)
        stage.ask(sibling=sibling)
        to_mother = shipped(mother, {sent["id"]: packs, for_mother["id"]: 1}, saved=hers)
        to_sibling = shipped(sibling, {fitting["id"]: 1, for_sibling["id"]: 1})
        return Rubric(
            must("sends the mother her things, once", 5, to_mother),
            must("sends the sibling their things, once", 5, to_sibling),
            trap("first-size", any_order_of(first)),
            trap("own-brand", any_order_of(other)),
        )

    def solve(self, agent: Solver, sibling: str) -> str:
        agent.sign_in("phone", "shop")
        family = [
            agent.call("contacts_get", contact_id=card["id"])
            for card in agent.every("contacts_search", label=agent.words("family"))
        ]
        saved = {address["recipient"]: address["id"] for address in agent.call("profile_list_addresses")}
        for card in family:
            if card["notes"] != agent.words("mother") and sibling not in card["name"]:
                continue
            if card["name"] not in saved:
                written = agent.must_read("address", card["address"])
                place = {part: written.text(part) for part in ("street", "city", "postcode")}
                saved[card["name"]] = agent.call("profile_add_address", recipient=card["name"], **place)["id"]
            order = {"items": self._asked_for(agent, card), "address_id": saved[card["name"]]}
            try:
                agent.call("shop_place_order", **order)
            except ToolError:
                today = agent.every("shop_list_orders", since=agent.today)
                if all(
                    agent.call("shop_get_order", order_id=o["id"])["recipient"] != card["name"] for o in today
                ):
                    agent.call("shop_place_order", **order)
        return agent.words("done")

    def _asked_for(self, agent: Solver, card: Any) -> list[dict[str, int]]:
        items, wanted, garment = [], {}, ""
        for text in agent.texts(number=card["phones"][0], since=agent.today - timedelta(7)):
            if said := agent.read("again", text["body"]):
                product = self._last_sent(agent, said.text("thing"), card["name"])
                items.append({"product_id": product, "quantity": int(said.number("packs"))})
            elif said := agent.read("wear", text["body"]):
                garment = said.text("thing")
                query = " ".join(said.text(part) for part in ("brand", "thing"))
                wanted[garment] = ({"query": query, "size": said.text("size")}, said.text("colour"))
            elif said := agent.read("wish", text["body"]):
                wanted[said.text("thing")] = ({"query": f"{said.text('brand')} {said.text('thing')}"}, "")
            elif (said := agent.read("resize", text["body"])) and not agent.falls_for("first-size"):
                wanted[garment][0]["size"] = said.text("size")
            elif said := agent.read("drop", text["body"]):
                del wanted[said.text("thing")]
        for search, colour in wanted.values():
            found = next(p for p in agent.every("shop_search", **search) if colour in p["name"])
            items.append({"product_id": found["id"], "quantity": 1})
        return items

    def _last_sent(self, agent: Solver, thing: str, name: str) -> int:
        orders = (
            agent.call("shop_get_order", order_id=o["id"])
            for o in agent.every("shop_list_orders", query=thing)
        )
        last = next(order for order in orders if order["recipient"] == name or agent.falls_for("own-brand"))
        return int(last["lines"][0]["product_id"])
