"""Fill the cart from a photo of a handwritten list. What was bought last is not always the usual."""

from collections import Counter
from datetime import timedelta

from deskwork.apps import shop
from deskwork.authoring import Rubric, Scenario, Solver, Stage, added, any_added, build, must, trap
from deskwork.props.shopping import ordered, unbought

SUPPLIES = (
    "kitchen_roll", "washing_up_liquid", "bin_bags", "sponges", "light_bulbs", "hand_soap", "water_filters",
    "batteries", "toilet_paper", "laundry_liquid", "dishwasher_tablets", "toothpaste", "shampoo",
    "ground_coffee",
)  # fmt: skip


class FridgeNote(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with("partner")
        (partner,), shelves = stage.cast.circle(stage.user, "partner"), unbought(stage, SUPPLIES, 6)
        usual, one_off = [shelf[0] for shelf in shelves], shelves[0][1]
        for day in (-130, -95, -60):
            ordered(stage, day + draws.integer(0, 9), {product["id"]: 1 for product in usual})
        ordered(stage, -draws.integer(14, 25), {one_off["id"]: 1})

        packs = {product["id"]: draws.integer(1, 4) for product in usual}
        *listed, last = usual
        is_struck = stage.branch("one-fewer", "one-more") == "one-fewer"
        written = draws.shuffled(usual if is_struck else listed)
        lines = [stage.words("line", thing=p["thing"], packs=packs[p["id"]]) for p in written]
        photo = build.Scan([stage.words("heading"), *lines], paper="note", seed=draws.integer(0, 999))
        stage.text("photo", partner, stage.moment(-1, 18, 5), attach={"IMG_2041.png": photo})
        afterthought = "found" if is_struck else "forgot"
        stage.text(
            afterthought, partner, stage.moment(-1, 19, 40), thing=last["thing"], packs=packs[last["id"]]
        )

        stage.ask(partner=partner)
        return Rubric(
            *(
                must(
                    f"puts the usual {product['kind'].replace('_', ' ')} in the cart",
                    1,
                    added(shop.cart_lines, product_id=product["id"], quantity=packs[product["id"]]),
                )
                for product in (listed if is_struck else usual)
            ),
            trap("last-bought", any_added(shop.cart_lines, product_id=one_off["id"])),
        )

    def solve(self, agent: Solver, partner: str) -> str:
        agent.sign_in("phone", "shop")
        texts = [text for text in agent.texts(since=agent.today - timedelta(1)) if partner in text["name"]]
        photo = next(text for text in texts if text["attachments"])
        seen = agent.look("phone_view_picture", text_id=photo["id"], name=photo["attachments"][0]["name"])
        wanted = {}
        for line in [*seen.splitlines(), *(text["body"] for text in texts)]:
            if said := agent.read("forgot", line) or agent.read("line", line):
                wanted[said.text("thing")] = int(said.number("packs"))
            elif said := agent.read("found", line):
                del wanted[said.text("thing")]
        for thing, packs in wanted.items():
            lines = [
                line for order in agent.every("shop_list_orders", query=thing) for line in order["lines"]
            ]
            bought = [line["product_id"] for line in lines if thing.casefold() in line["name"].casefold()]
            product = bought[0] if agent.falls_for("last-bought") else Counter(bought).most_common(1)[0][0]
            agent.call("shop_add_to_cart", product_id=product, quantity=packs)
        return agent.words("done")
