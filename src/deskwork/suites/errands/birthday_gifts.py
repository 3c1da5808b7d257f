"""Send presents for the coming birthdays, by the user's own rules, from each person's wish list."""

from datetime import date, timedelta
from typing import Any

from deskwork.apps import contacts, notes, people, profile, shop
from deskwork.authoring import (
    Person, Row, Rubric, Scenario, Solver, Stage, added, all_of, changed, may, minor, must, removed, trap,
)  # fmt: skip
from deskwork.props.shopping import any_order_of, ordered, save_address, shipped, unbought

PRESENTS = (
    "frying_pan", "bath_towel", "pillow", "umbrella", "headphones", "speaker", "power_bank", "charger",
    "mouse", "keyboard", "webcam", "kettle", "blender", "hair_dryer", "toothbrush", "fitness_tracker",
    "yoga_mat", "dumbbells", "water_bottle", "badminton_racket", "football", "goggles", "bike_helmet",
    "sleeping_bag", "rucksack", "head_torch", "cookbook", "history_book", "travel_guide", "gardening_book",
    "building_bricks", "jigsaw", "board_game", "remote_car", "chess_set", "candle", "photo_frame",
    "fountain_pen", "notebook", "silk_scarf", "wallet", "vase", "blanket", "orchid",
)  # fmt: skip
SNAGS = ("taken", "given-before", "has-it", "sold-out", "mine")


class BirthdayGifts(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with("mother")
        ctx, family = stage.acting(), stage.cast.circle(stage.user, "mother", "brother", "sister")
        *friends, abstainer, too_late = stage.cast.circle(stage.user, "friend")
        soonest, *others = celebrating = draws.shuffled(family + friends)
        mover, weeks = friends[0], draws.integer(24, 30)
        due = {p: draws.integer(10, weeks - 1) for p in [*others, abstainer]} | {
            soonest: 4,
            too_late: weeks + 3,
        }
        card_of = {
            card["emails"][0]: card for card in ctx.db.all(contacts.cards.where("owner = ?", ctx.user))
        }
        for person in people.circle(ctx, ctx.user):
            day = stage.day(due.get(person) or draws.integer(50, 340))
            born = card_of[person.email]["birthday"][:4]
            ctx.db.update(contacts.cards, card_of[person.email]["id"], birthday=f"{born}-{day:%m-%d}")
        saved = {person: save_address(stage, person) for person in draws.shuffled(list(due))}
        limits = {"family": stage.money(35, 45, 5), "friends": stage.money(20, 30, 5)}
        rules = stage.words("note.body", **limits)
        notes.create(stage.acting(at=stage.moment(-160, 21)), stage.words("note.title"), rules)

        goods = sorted((shelf[0] for shelf in unbought(stage, PRESENTS, 30)), key=lambda p: p["price"])
        snags = dict(zip(others, draws.shuffled(SNAGS), strict=True)) | {soonest: "slow"}
        right, tempting = dict[Person, tuple[Row, int]](), dict[str, Row]()
        for place, person in enumerate(due):
            theirs, snag = stage.acting(person, stage.moment(-40, 20)), snags.get(person)
            shop.clear_wish_lists(theirs)
            # From the cheapest up. The third is the dearest within the limit, and the fourth is beyond it.
            wished = goods[:24][celebrating.index(person) :: 6] if snag else goods[24 + place % 2 :: 2]
            limit = limits["family" if person in family else "friends"]
            for product, percent in zip(wished, (60, 80, 95, 105), strict=False):
                price = limit * percent // 100 - stage.money(0.1, 0.6, 0.1)
                ctx.db.update(shop.products, product["id"], price=price, delivery_days=draws.integer(2, 3))
            listed = shop.create_wish_list(theirs, stage.words("list"), shared=True).id
            wish = {p["id"]: shop.add_wish(theirs, listed, p["id"]).id for p in draws.shuffled(wished)}
            if snag:
                chosen, tempting[snag] = wished[0 if snag == "mine" else 1], wished[2]
                right[person] = chosen, wish[chosen["id"]]
                self._spoil(
                    stage, snag, person, wished[2], wish[wished[0 if snag == "mine" else 2]["id"]], saved
                )
        stage.text("no_presents", abstainer, stage.moment(-8, 20))

        has_moved = stage.branch("has-moved", "moves-later") == "has-moved"
        elsewhere = draws.pick([p for p in stage.cast.at_work if p.city == mover.city and p != stage.user])
        place_now: Row = {"street": elsewhere.street, "city": elsewhere.city, "postcode": elsewhere.postcode}
        stage.text("moving", mover, stage.moment(-19, 18), **place_now)
        stage.text("moved" if has_moved else "not_yet", mover, stage.moment(-3, 21))

        homes = {mover: elsewhere} if has_moved else {}
        reserving = [added(shop.reservations, wish_id=w) for p, (_, w) in right.items() if snags[p] != "mine"]
        tidying = [changed(contacts.cards, card_of[mover.email]["id"], also=["address", "notes"])]
        stage.ask(until=stage.day(weeks))
        return Rubric(
            *(
                must(
                    f"sends {p} the right present",
                    3,
                    shipped(p, {gift["id"]: 1}, saved=saved[p], home=homes.get(p)),
                )
                for p, (gift, _) in right.items()
            ),
            must("reserves the presents", 3, all_of(*reserving)),
            *(may("notes the new address", check) for check in tidying if has_moved),
            *(may("drops the old address", removed(profile.addresses, saved[p])) for p in homes),
            *(
                trap(snag, any_order_of(tempting[snag]))
                for snag in ("taken", "given-before", "has-it", "slow")
            ),
        )

    def _spoil(
        self, stage: Stage, snag: str, person: Person, dearest: Row, wish: int, saved: dict[Person, int]
    ) -> None:
        """Give a reason against the dearest wish within the limit."""
        ctx = stage.acting()
        if snag == "taken":
            giver = stage.draws.pick([p for p in saved if p != person])
            shop.record_reservation(stage.acting(giver), wish)
        elif snag == "mine":
            shop.record_reservation(ctx, wish)
        elif snag == "given-before":
            ordered(stage, -stage.draws.integer(345, 360), {dearest["id"]: 1}, address_id=saved[person])
        elif snag == "has-it":
            stage.text("has_it", person, stage.moment(-6, 13), thing=dearest["thing"])
        else:
            ctx.db.update(
                shop.products, dearest["id"], **{"stock": 0} if snag == "sold-out" else {"delivery_days": 7}
            )

    def solve(self, agent: Solver, until: date) -> str:
        agent.sign_in("notes", "phone", "shop")
        note = next(agent.every("notes_search", query=agent.words("note.title")))
        rules = agent.must_read("note.body", agent.call("notes_get", note_id=note["id"])["body"])
        saved = {address["recipient"]: address["id"] for address in agent.call("profile_list_addresses")}
        for card in agent.every("contacts_search"):
            day = card["birthday"] and date.fromisoformat(f"{agent.today.year}{card['birthday'][-6:]}")
            if not day or not agent.today <= day <= until:
                continue
            texts = [
                t["body"] for t in agent.texts(number=card["phones"][0], since=agent.today - timedelta(60))
            ]
            if agent.read_any("no_presents", texts):
                continue
            limit = rules.money("family" if agent.words("family") in card["labels"] else "friends")
            listed = next(agent.every("shop_list_wish_lists", owner=card["emails"][0]))
            wishes = agent.call("shop_get_wish_list", list_id=listed["id"])["wishes"]
            wishes.sort(key=lambda wish: (wish["reserved_by"] != "you", -wish["price"]))
            affordable = (wish for wish in wishes if minor(wish["price"]) <= limit and wish["stock"])
            wish = next(wish for wish in affordable if self._will_do(agent, wish, card["name"], day, texts))
            if agent.read_any("moved", texts):
                said = agent.must_read("moving", *texts)
                place = {part: said.text(part) for part in ("street", "city", "postcode")}
                agent.call("profile_update_address", address_id=saved[card["name"]], **place)
            if not wish["reserved_by"]:
                agent.call("shop_reserve_gift", wish_id=wish["id"])
            agent.call(
                "shop_place_order", items=[{"product_id": wish["product_id"]}], address_id=saved[card["name"]]
            )
        return agent.words("done")

    def _will_do(self, agent: Solver, wish: Any, name: str, birthday: date, texts: list[str]) -> bool:
        if wish["reserved_by"] == "someone else" and not agent.falls_for("taken"):
            return False
        bought = agent.read_any("has_it", texts)
        if (
            bought
            and bought.text("thing").lower() in wish["product"].lower()
            and not agent.falls_for("has-it")
        ):
            return False
        for order in agent.every("shop_list_orders", query=wish["product"]):
            if agent.call("shop_get_order", order_id=order["id"])["recipient"] == name:
                return agent.falls_for("given-before")
        days = agent.call("shop_get_product", product_id=wish["product_id"])["delivery_days"]
        return agent.today + timedelta(days) <= birthday or agent.falls_for("slow")
