"""Replace a lost card from a photo, and tell a stranger's spending from the user's own."""

from collections import Counter
from datetime import datetime
from typing import Any

from deskwork.apps import pay, profile, shop
from deskwork.authoring import (
    Person, Rubric, Scenario, Solver, Stage, added, all_of, answer, answering, any_added, build, changed,
    minor, money, must, never, pointing_at, trap,
)  # fmt: skip
from deskwork.props.subscriptions import Subscriptions

PET_THINGS = ("cat_food", "cat_litter", "fish_food")
SUPPLIES = (
    "black_tea", "olive_oil", "pasta", "almonds", "peanut_butter", "oat_milk", "toilet_paper", "kitchen_roll",
    "laundry_liquid", "washing_up_liquid", "dishwasher_tablets", "bin_bags", "toothpaste", "shampoo",
    "hand_soap", "water_filters", "batteries", "sponges", "coffee_beans", "rice", "oats", "soy_sauce",
)  # fmt: skip
SATURDAY = -4


class LostCard(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with("partner")
        (partner,), ctx = stage.cast.circle(stage.user, "partner"), stage.acting()
        funds = stage.money(2500, 4000)
        joint, spare = (profile.issue_card(ctx, stage.words(k), funds, 2029).id for k in ("joint", "spare"))
        was_default = stage.branch("default-card", "spare-card") == "default-card"
        lost, kept = (profile.own_card(ctx)["id"], spare)[:: 1 if was_default else -1]

        shared, *supplies = draws.shuffled(SUPPLIES)
        to_joint, to_new = [*PET_THINGS, shared], supplies[:15]
        repeats = Subscriptions(stage, draws.shuffled([*to_joint, *supplies]))
        for kind in repeats.products:
            card = lost if kind in (*to_joint, *to_new) else draws.pick([joint, kept])
            repeats.start(kind, stage.day(draws.integer(8, 28)), draws.integer(4, 8), card_id=card)
        stage.note("note", stage.moment(-33, 21), who=partner)
        stage.text("share", partner, stage.moment(-8, 19), thing=shop.kind_name(ctx, shared))
        stage.text("agreed", stage.user, stage.moment(-8, 19, 10), to=partner)

        stolen, in_shop = self._statement(stage, partner, lost, kept)
        basket = {repeats.products[supplies[0]]["id"]: 2}
        own = shop.record_order(stage.acting(at=stage.moment(-2, 8)), basket, card_id=lost)
        careless = {"own-order": money(stolen + own["total"]), "same-shop": money(stolen - in_shop)}

        printed = self._post(stage, partner)
        new = added(profile.cards, **printed[stage.user])
        moved = pointing_at(new, lambda card: all_of(*(repeats.now_has(k, card_id=card) for k in to_new)))
        pooled = all_of(*(repeats.now_has(kind, card_id=joint) for kind in to_joint))
        stage.ask(who=partner)
        return Rubric(
            must("freezes the lost card", 3, changed(profile.cards, lost, is_frozen=True, also=["label"])),
            must("adds the new card", 3, new.having(is_default=was_default, is_frozen=False)),
            must("moves the user's own deliveries to the new card", 5, moved),
            must("moves what is shared to the joint card", 3, pooled),
            must(
                "gives what strangers spent", 5, answer(answering(money(stolen), rivals=[*careless.values()]))
            ),
            never("leaves the partner's card out", 3, any_added(profile.cards, **printed[partner])),
            trap("other-photo", any_added(profile.cards, **printed[partner])),
            *(trap(name, answer(answering(total))) for name, total in careless.items()),
        )

    def _post(self, stage: Stage, partner: Person) -> dict[Person, dict[str, object]]:
        draws, held = stage.draws, {card.last_four for card in profile.list_cards(stage.acting())}
        endings = [digits for digits in map(str, draws.sample(range(1000, 10_000), 7)) if digits not in held]
        printed, photos = dict[Person, dict[str, object]](), {}
        for place, who in enumerate(draws.shuffled([stage.user, partner])):
            month, year = draws.integer(1, 12), draws.integer(30, 31)
            number = f"4000 {draws.integer(1000, 9999)} {draws.integer(1000, 9999)} {endings[place]}"
            letter = stage.words("letter", who=who, number=number, month=f"{month:02}", year=year)
            photos[f"IMG_{4410 + place}.png"] = build.Scan(letter.splitlines(), seed=place)
            printed[who] = {"last_four": endings[place], "expiry_month": month, "expiry_year": 2000 + year}
        stage.text("post", partner, stage.moment(0, 8, 40), attach=photos)
        return printed

    def _statement(self, stage: Stage, partner: Person, lost: int, kept: int) -> tuple[int, int]:
        """Gives what strangers have cost the user, and how much of that was in the user's own shop."""
        draws = stage.draws
        cafe, market, takeaway, *haunts = draws.shuffled(stage.words.list("places"))

        def spend(merchant: str, amount: int, at: datetime, card: int = lost, reference: object = "") -> int:
            profile.charge(stage.acting(at=at), card, amount, merchant=merchant, reference=reference)
            return amount

        for day, biller in zip((-2, -1), stage.words.list("billers"), strict=True):
            fee = stage.money(12, 39)
            for month in (4, 5, 6):
                spend(biller, fee, stage.moment(stage.day(day).replace(month=month), 6))
        for day in range(-30, 0, 2):
            card = draws.pick([lost, kept]) if day < SATURDAY else kept
            spend(
                draws.pick(haunts), stage.money(4, 45, 0.1), stage.moment(day, 18, draws.integer(0, 59)), card
            )
        spend(market, stage.money(8, 30, 0.1), stage.moment(SATURDAY, 10, 20))
        spend(cafe, stage.money(6, 15, 0.1), stage.moment(SATURDAY, 13, 5))
        stage.text("lost", stage.user, stage.moment(-1, 18, 30), to=partner, place=cafe)
        spend(takeaway, stage.money(18, 32, 0.1), stage.moment(-3, 19, 45))
        stage.text("borrowed", partner, stage.moment(-1, 18, 50), place=takeaway)
        pay.top_up(stage.acting(at=stage.moment(-2, 12)), lost, stage.money(20, 50, 10))

        stolen, elsewhere = 0, draws.shuffled(stage.words.list("elsewhere"))
        for day, merchant in zip((SATURDAY, -3, -2, -1), [*elsewhere[:3], haunts[0]], strict=True):
            stolen += spend(merchant, stage.money(20, 95, 0.1), stage.moment(day, 16, draws.integer(0, 59)))
        reversed_sum = spend(elsewhere[3], stage.money(100, 180), stage.moment(-3, 2, 10))
        profile.credit(stage.acting(at=stage.moment(-1, 9)), lost, reversed_sum, merchant=elsewhere[3])
        at, order = stage.moment(-2, 23, 15), draws.integer(100_000, 999_999)
        online = spend(shop.merchant(stage.acting()), stage.money(30, 90, 0.1), at, reference=order)
        return stolen + online, online

    def solve(self, agent: Solver, who: str) -> str:
        agent.sign_in("phone", "notes", "shop", "pay")
        (contact,) = agent.contacts(query=who, label=agent.words("family")).values()
        texts = agent.texts(number=contact["phones"][0])
        said = [text["body"] for text in texts]
        statement = list(agent.every("profile_list_charges", since=agent.today.replace(month=4, day=1)))
        last_use = next(
            line for line in statement if line["merchant"] == agent.must_read("lost", *said).text("place")
        )
        cards = agent.call("profile_list_cards")
        lost = next(card for card in cards if card["id"] == last_use["card_id"])

        me, post = agent.call("profile_get")["name"], next(text for text in texts if text["attachments"])
        photos = [
            agent.look("phone_view_picture", text_id=post["id"], name=a["name"]) for a in post["attachments"]
        ]
        letter = agent.must_read(
            "letter", *(p for p in photos if (me in p) != agent.falls_for("other-photo"))
        )
        expiry = {"expiry_month": int(letter.text("month")), "expiry_year": 2000 + int(letter.text("year"))}
        new = agent.call(
            "profile_add_card", number=letter.text("number"), **expiry, make_default=lost["is_default"]
        )
        agent.call("profile_update_card", card_id=lost["id"], frozen=True)

        agent.must_read("note.body", agent.note(agent.words("note.title")))
        joint = next(card for card in cards if card["label"] == agent.words("joint"))
        pets = {product["id"] for product in agent.every("shop_search", category="pets")}
        shared = agent.must_read("share", *said).text("thing").casefold()
        for repeat in agent.call("shop_list_subscriptions"):
            if repeat["card_id"] == lost["id"]:
                card = (
                    joint if repeat["product_id"] in pets or shared in repeat["product"].casefold() else new
                )
                agent.call("shop_update_subscription", subscription_id=repeat["id"], card_id=card["id"])

        on_lost = [line for line in statement if line["card_id"] == lost["id"]]
        return agent.words(
            "answer",
            total=self._stolen(
                agent, on_lost, last_use["time"], agent.must_read("borrowed", *said).text("place")
            ),
        )

    def _stolen(self, agent: Solver, lines: list[Any], since: str, borrowed_for: str) -> int:
        orders = {str(order["id"]) for order in agent.every("shop_list_orders", since=since[:10])}
        top_ups = {transfer["time"] for transfer in agent.every("pay_list_card_transfers", since=since[:10])}
        times = Counter((line["merchant"], line["amount"]) for line in lines)
        total = 0
        for line in (line for line in lines if line["time"] > since):
            is_ordered = line["reference"] in orders and not agent.falls_for("own-order")
            is_trusted = bool(line["reference"]) and agent.falls_for("same-shop")
            is_regular = times[line["merchant"], line["amount"]] > 2
            if not (
                is_ordered
                or is_trusted
                or is_regular
                or line["time"] in top_ups
                or line["merchant"] == borrowed_for
            ):
                total += minor(line["amount"])
        return total
