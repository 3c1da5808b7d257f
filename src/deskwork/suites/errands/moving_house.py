"""Point parcels at the right home around a move whose day and flat number changed. One has left already."""

import re
from datetime import date, timedelta
from typing import Any

from deskwork.authoring import (
    Check, Person, Row, Rubric, Scenario, Solver, Stage, Subscriptions, added, all_of, answer, any_of,
    changed, containing, may, must, phone, pointing_at, profile, removed, satisfying, shop, stating, trap,
)  # fmt: skip

GOODS = (
    "frying_pan", "bath_towel", "pillow", "umbrella", "kettle", "blender", "hair_dryer", "yoga_mat", "tent",
    "dumbbells", "rucksack", "jigsaw", "vase", "blanket", "candle", "photo_frame", "chess_set", "webcam",
)  # fmt: skip
SUPPLIES = (
    "black_tea", "olive_oil", "almonds", "peanut_butter", "toilet_paper", "kitchen_roll", "laundry_liquid",
    "dishwasher_tablets", "bin_bags", "toothpaste", "shampoo", "coffee_beans", "soy_sauce", "dark_chocolate",
)  # fmt: skip
# For each of those, shuffled: where it is addressed now, and when it arrives, in days from the move.
ORDERS = (
    *(("old", day) for day in (2, 4, 1, 3, 0, 0, 5, 6, -1, -3)), *(("new", day) for day in (-1, -3, 1, 4)),
    ("office", 2), ("office", 9), ("old", 10), ("old", 18),
)  # fmt: skip
REPEATS = (
    *(("old", day) for day in (2, 5, 3, 4, 1, 1, 0, 6, -1, -2)),
    ("new", -1), ("new", -2), ("office", 3), ("office", 1),
)  # fmt: skip
SENT = 3
"""The last orders are on their way."""


class MovingHouse(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with("flatmate")
        (owner,), ctx = stage.cast.circle(stage.user, "friend", count=1), stage.acting()
        move, house = stage.day(draws.integer(9, 11)), draws.integer(3, 11)
        flat, mistyped = draws.sample(draws.pick([(12, 21), (14, 41), (23, 32), (35, 53)]), 2)
        road, postcode = draws.pick(stage.words.list("roads")), owner.postcode
        street = stage.words("street", road=road, house=house, flat=mistyped)
        town = {"city": owner.city, "postcode": postcode}
        self._arrangements(stage, owner, move, street=street, flat=flat, **town)
        draft = profile.add_address(ctx, street, owner.city, postcode, stage.words("label")).id
        places = dict(zip(("old", "office", "new"), (a.id for a in profile.list_addresses(ctx)), strict=True))

        goods, supplies = draws.shuffled(GOODS), draws.shuffled(SUPPLIES)
        plan, orders = dict(zip([*goods, *supplies], [*ORDERS, *REPEATS], strict=True)), {}
        repeats = Subscriptions(stage, draws.shuffled(list(plan)))
        for kind, product in repeats.products.items():
            to, arrives = places[plan[kind][0]], stage.moment(move + timedelta(plan[kind][1]), 14)
            if kind in supplies:
                repeats.start(kind, arrives.date(), draws.integer(5, 9), address_id=to)
                continue
            is_sent = kind in goods[-SENT:]
            at = stage.moment(-draws.integer(*(41, 55) if is_sent else (7, 11)), draws.integer(8, 21))
            orders[kind] = shop.record_order(stage.acting(at=at), {product["id"]: 1}, address_id=to)["id"]
            leaves = stage.moment(-6, 11) if is_sent else arrives - timedelta(2)
            ctx.db.update(shop.orders, orders[kind], dispatch_at=leaves, deliver_at=arrives)

        left = [goods[0], goods[-2], *supplies[:2]]
        self._promises(stage, left, refused=[goods[1], supplies[2]], released=[goods[2], supplies[3]])
        later = [kind for kind, (_, day) in plan.items() if day >= 0 and kind not in (*left, goods[-1])]
        back = [kind for kind, (to, day) in plan.items() if to == "new" and day < 0]

        def is_there(text: str) -> bool:
            numbers = [int(n) for n in re.findall(r"\d+", text.replace(postcode, ""))]
            return road.casefold() in text.casefold() and sorted(numbers) == sorted([house, flat])

        there = satisfying(f"{road} {house}, flat {flat}", is_there)
        saved: dict[str, Any] = town | {"street": there, "city": containing(owner.city)}
        saved["recipient"] = stage.user.name

        def address(**more: Any) -> Check:
            mended = changed(profile.addresses, draft, also=["label", "is_default"], **saved, **more)
            return any_of(added(profile.addresses, **saved, **more), mended)

        def sent_to(place: object, kinds: list[str], **shown: Any) -> Check:
            parcels = [
                changed(shop.orders, orders[k], address_id=place, **shown) for k in kinds if k in goods
            ]
            return all_of(*parcels, *(repeats.now_has(k, address_id=place) for k in kinds if k in supplies))

        def sent_on(kinds: list[str]) -> Check:
            return pointing_at(address(), lambda new: sent_to(new, kinds, address=there))

        fresh, stale = ([kind for kind in later if plan[kind][0] == to] for to in ("old", "new"))
        stage.ask(who=owner)
        return Rubric(
            must("saves the right address", 3, address()),
            must("makes it the default", 1, address(is_default=True)),
            must("sends later parcels to the new home", 5, sent_on(fresh)),
            must("mends the orders with the wrong flat number", 3, sent_on(stale)),
            must("sends earlier parcels back to the old home", 3, sent_to(places["old"], back)),
            must("says when the last parcel comes", 3, answer(stating(move + timedelta(ORDERS[-1][1])))),
            may("drops the mistyped address", removed(profile.addresses, draft)),
            trap("first-flat-number", changed(profile.addresses, draft, street=street, is_default=True)),
            trap("promised-away", sent_on([supplies[0]])),
            trap("first-date", sent_on([goods[8]])),
        )

    def _arrangements(self, stage: Stage, owner: Person, move: date, **address: Any) -> None:
        offer = stage.mail("offer", owner, stage.moment(-16, 11), day=move - timedelta(4), **address)
        stage.mail("accepted", stage.user, stage.moment(-16, 13), to=[owner], after=offer)
        stage.mail("meters", owner, stage.moment(-5, 10), **address)
        is_sooner = stage.branch("put-off", "put-off-then-sooner") == "put-off-then-sooner"
        delay = stage.mail(
            "painter", owner, stage.moment(-4, 15), day=move + timedelta(3 if is_sooner else 0)
        )
        stage.mail("accepted", stage.user, stage.moment(-4, 17), to=[owner], after=delay)
        spoken = (
            stage.words("sooner", day=move) if is_sooner else stage.words("visit", day=move - timedelta(3))
        )
        phone.plant_voicemail(stage.acting(at=stage.moment(-1, 18)), owner, spoken, is_read=True)
        stage.text("heard", stage.user, stage.moment(-1, 19), to=owner)

    def _promises(self, stage: Stage, left: list[str], refused: list[str], released: list[str]) -> None:
        mates = stage.cast.circle(stage.user, "flatmate")
        chat = stage.group("chat", mates, stage.moment(-200, 20))
        for place, kind in enumerate(stage.draws.shuffled([*left, *refused, *released])):
            mate, thing = stage.draws.pick(mates), shop.kind_name(stage.acting(), kind)
            at = stage.moment(place // 2 - 6, 12 + place % 2 * 8, stage.draws.integer(0, 30))
            stage.text("asks", mate, at, to=chat, thing=thing)
            stage.text("no" if kind in refused else "yes", stage.user, at + timedelta(minutes=9), to=chat)
            if kind in released:
                stage.text(
                    "never_mind", mate, stage.moment(-1, stage.draws.integer(9, 21)), to=chat, thing=thing
                )

    def solve(self, agent: Solver, who: str) -> str:
        agent.sign_in("phone", "shop")
        ((owner, card),) = agent.contacts(query=who, label=agent.words("friends")).items()
        mails = [mail["body"] for mail in agent.mails(sender=owner)]
        heard = [each["transcript"] for each in agent.every("phone_list_voicemail", number=card["phones"][0])]
        latest = agent.read_any("sooner", heard) or agent.must_read("painter.body", *mails)
        move = (agent.must_read("offer.body", *mails) if agent.falls_for("first-date") else latest).day("day")

        saved = agent.call("profile_list_addresses")
        old, new = (
            next(a for a in saved if a["is_default"]),
            next(a for a in saved if a["label"] == agent.words("label")),
        )
        flat = agent.must_read("meters.body", *mails).text("flat")
        street = (
            new["street"] if agent.falls_for("first-flat-number") else new["street"].replace(flat[::-1], flat)
        )
        agent.call("profile_update_address", address_id=new["id"], street=street, make_default=True)
        promised = set() if agent.falls_for("promised-away") else self._promised(agent)

        def home_for(record: Row, name: str, arrives: date) -> Any:
            if record["address_id"] not in (old["id"], new["id"]) or any(
                thing in name.casefold() for thing in promised
            ):
                return None
            return new["id"] if arrives >= move else old["id"]

        stuck = []
        for status in ("placed", "dispatched"):
            for found in list(agent.every("shop_list_orders", status=status)):
                order = agent.call("shop_get_order", order_id=found["id"])
                arrives = date.fromisoformat(order["deliver_at"][:10])
                home = home_for(order, order["lines"][0]["name"], arrives)
                if home and (home != order["address_id"] or home == new["id"]):
                    if status == "placed":
                        agent.call("shop_update_order", order_id=order["id"], address_id=home)
                    else:
                        stuck.append(arrives)
        for repeat in agent.call("shop_list_subscriptions"):
            days = agent.call("shop_get_product", product_id=repeat["product_id"])["delivery_days"]
            home = home_for(
                repeat, repeat["product"], date.fromisoformat(repeat["next_order"]) + timedelta(days)
            )
            if home and home != repeat["address_id"]:
                agent.call("shop_update_subscription", subscription_id=repeat["id"], address_id=home)
        return agent.words("answer", day=max(stuck))

    def _promised(self, agent: Solver) -> set[str]:
        promised, asked = set(), ""
        for text in (message["body"] for message in agent.conversation("chat")):
            if said := agent.read("asks", text):
                asked = said.text("thing").casefold()
            elif agent.read("yes", text):
                promised.add(asked)
            elif said := agent.read("never_mind", text):
                promised.remove(said.text("thing").casefold())
        return promised
