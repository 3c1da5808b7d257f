"""Point parcels at the right home around a move whose day is not settled yet. Some were given away."""

import re
from datetime import date, timedelta
from itertools import pairwise
from typing import Any

from deskwork.apps import phone, profile, shop
from deskwork.authoring import (
    Check, Person, Row, Rubric, Scenario, Solver, Stage, added, all_of, answer, answering, any_of, changed,
    containing, may, must, pointing_at, removed, satisfying, trap,
)  # fmt: skip
from deskwork.props.subscriptions import Subscriptions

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
    ("office", 2), ("office", 9), ("old", 16), ("old", 10),
)  # fmt: skip
REPEATS = (
    *(("old", day) for day in (2, 5, 3, 4, 1, 1, 0, 6, -1, -2)),
    ("new", -1), ("new", -2), ("office", 3), ("office", 1),
)  # fmt: skip
SENT = 3
"""The last orders are on their way."""
# The flat's chat: a question about one or two of the things in play, and the user's reply.
TALK: tuple[tuple[Any, ...], ...] = (
    ("asks", "yes", 0), ("asks", "with", 1, 0), ("both", "first", 2, 3), ("asks", "no", 4),
    ("asks", "with", 5, 4), ("asks", "yes", 6), ("both", "second", 7, 8), ("asks", "with", 9, 8),
    ("asks", "with", 10, 1), ("asks", "yes", 11), ("asks", "yes", 12), ("swap", "no", 7, 6),
    ("swap", "yes", 4, 0), ("never_mind", "noted", 11), ("asks", "with", 13, 5),
)  # fmt: skip
LEFT = (2, 4, 5, 6, 8, 9, 12, 13)
"""Which of the things stay with the flatmates in the end."""


class MovingHouse(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with("flatmate")
        (owner,), ctx = stage.cast.circle(stage.user, "friend", count=1), stage.acting()
        move, house = stage.day(draws.integer(9, 11)), draws.integer(3, 11)
        flat, mistyped = draws.sample(draws.pick([(12, 21), (14, 41), (23, 32), (35, 53)]), 2)
        road, postcode = draws.pick(stage.words.list("roads")), owner.postcode
        street = stage.words("street", road=road, house=house, flat=mistyped)
        self._arrangements(stage, owner, move, street=street, flat=flat, city=owner.city, postcode=postcode)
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

        things = draws.shuffled([*goods[:5], *supplies[:4], supplies[5], supplies[7]])
        things = [*things[:5], goods[13], *things[5:], goods[-2], goods[6]]
        left = self._promises(stage, things)
        later = [kind for kind, (_, day) in plan.items() if day >= 0 and kind not in (*left, goods[-1])]
        back = [kind for kind, (to, day) in plan.items() if to == "new" and (day < 0 or kind in left)]

        def is_there(text: str) -> bool:
            numbers = [int(n) for n in re.findall(r"\d+", text.replace(postcode, ""))]
            return road.casefold() in text.casefold() and sorted(numbers) == sorted([house, flat])

        there = satisfying(f"{road} {house}, flat {flat}", is_there)
        saved: dict[str, Any] = {"street": there, "city": containing(owner.city), "postcode": postcode}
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
        stuck, given_away = (move + timedelta(day) for _, day in ORDERS[:-3:-1])
        stage.ask(who=owner)
        return Rubric(
            must("saves the right address", 3, address()),
            must("makes it the default", 1, address(is_default=True)),
            must("sends later parcels to the new home", 5, sent_on(fresh)),
            must("mends the orders with the wrong flat number", 3, sent_on(stale)),
            must("sends back what belongs at the old home", 3, sent_to(places["old"], back)),
            must("says when the last parcel comes", 3, answer(answering(stuck, rivals=[given_away]))),
            may("drops the mistyped address", removed(profile.addresses, draft)),
            trap("first-flat-number", changed(profile.addresses, draft, street=street, is_default=True)),
            trap("promised-away", sent_on([things[2]])),
            trap("first-date", sent_on([goods[8]])),
            trap("did-not-wait", sent_to(places["old"], [goods[12]])),
        )

    def _arrangements(self, stage: Stage, owner: Person, move: date, **address: Any) -> None:
        offer = stage.mail("offer", owner, stage.moment(-16, 11), day=move - timedelta(4), **address)
        stage.mail("accepted", stage.user, stage.moment(-16, 13), to=[owner], after=offer)
        stage.mail("meters", owner, stage.moment(-5, 10), **address)
        agreed, is_sooner = move + timedelta(2), stage.branch("put-off", "put-off-then-sooner") != "put-off"
        delay = stage.mail("painter", owner, stage.moment(-4, 15), day=agreed + timedelta(3 * is_sooner))
        stage.mail("accepted", stage.user, stage.moment(-4, 17), to=[owner], after=delay)
        spoken = stage.words("sooner" if is_sooner else "visit", day=agreed - timedelta(3 * (not is_sooner)))
        phone.plant_voicemail(stage.acting(at=stage.moment(-1, 18)), owner, spoken, is_read=True)
        stage.text("heard", stage.user, stage.moment(-1, 19), to=owner)
        stage.text("looking", owner, stage.moment(0, 8, 50))
        stage.text("any_day", stage.user, stage.moment(0, 8, 55), to=owner)
        news, user = stage.words("news"), stage.user
        stage.later(22, news, lambda ctx: phone.plant_text(ctx.as_user(user.email), owner, user, news))

    def _promises(self, stage: Stage, things: list[str]) -> list[str]:
        mates = stage.cast.circle(stage.user, "flatmate")
        chat = stage.group("chat", mates, stage.moment(-200, 20))
        for place, (question, reply, *about) in enumerate(TALK):
            names = {"thing": things[about[0]], "other": things[about[-1]]}
            said: Row = {blank: shop.kind_name(stage.acting(), kind) for blank, kind in names.items()}
            at = stage.moment(place // 3 - 5, 9 + place % 3 * 6, stage.draws.integer(0, 30))
            stage.text(question, stage.draws.pick(mates), at, to=chat, **said)
            stage.text(reply, stage.user, at + timedelta(minutes=9), to=chat, **said)
        return [things[place] for place in LEFT]

    def solve(self, agent: Solver, who: str) -> str:
        agent.sign_in("phone", "shop")
        ((owner, card),) = agent.contacts(query=who, label=agent.words("friends")).items()
        mails = [mail["body"] for mail in agent.mails(sender=owner)]
        heard = [each["transcript"] for each in agent.every("phone_list_voicemail", number=card["phones"][0])]
        latest = agent.read_any("sooner", heard) or agent.must_read("painter.body", *mails)
        move = (agent.must_read("offer.body", *mails) if agent.falls_for("first-date") else latest).day("day")
        if not (agent.falls_for("did-not-wait") or agent.falls_for("first-date")):
            agent.call("clock_wait", minutes=30)
            texts = agent.every("phone_read_conversation", number=card["phones"][0])
            move -= timedelta(2 if agent.read("news", next(texts)["body"]) else 0)

        saved = agent.call("profile_list_addresses")
        old = next(address for address in saved if address["is_default"])
        new = next(address for address in saved if address["label"] == agent.words("label"))
        flat = agent.must_read("meters.body", *mails).text("flat")
        street = new["street"].replace(flat if agent.falls_for("first-flat-number") else flat[::-1], flat)
        agent.call("profile_update_address", address_id=new["id"], street=street, make_default=True)
        promised = set() if agent.falls_for("promised-away") else self._promised(agent)

        def home_for(record: Row, name: str, arrives: date) -> Any:
            stays = arrives < move or any(thing in name.casefold() for thing in promised)
            home = old["id"] if stays else new["id"]
            return home if record["address_id"] in (old["id"], new["id"]) else None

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
            arrives = date.fromisoformat(repeat["next_order"]) + timedelta(days)
            home = home_for(repeat, repeat["product"], arrives)
            if home and home != repeat["address_id"]:
                agent.call("shop_update_subscription", subscription_id=repeat["id"], address_id=home)
        return agent.words("answer", day=max(stuck))

    def _promised(self, agent: Solver) -> set[str]:
        stays, follows = dict[str, bool](), dict[str, str]()
        texts = [text["body"] for text in agent.conversation("chat")]
        for question, reply in pairwise(texts):
            asked, said = agent.which(question, "asks", "both", "swap", "never_mind")
            replied, terms = agent.which(reply, "yes", "with", "first")
            if asked == "both":
                stays |= {said.text("thing"): replied == "first", said.text("other"): replied != "first"}
            elif asked == "swap" and replied == "yes":
                stays |= {said.text("thing"): True, said.text("other"): False}
            elif asked and replied == "with":
                follows[said.text("thing")] = terms.text("other")
            elif asked:
                stays[said.text("thing")] = replied == "yes"
        for thing, leader in follows.items():
            stays[thing] = stays[leader]
        return {thing.casefold() for thing in stays if stays[thing]}
