"""Fit repeat deliveries to what a home really uses, and keep them from arriving during a holiday."""

from datetime import date, datetime, timedelta
from typing import Any

from deskwork.apps import calendar, profile, shop
from deskwork.authoring import (
    Person, Row, Rubric, Scenario, Solver, Stage, all_of, changed, must, removed, trap,
)  # fmt: skip
from deskwork.props.subscriptions import Subscriptions

# What a couple gets through in a week, in each kind's unit.
SUPPLIES = {
    "black_tea": 25, "olive_oil": 150, "pasta": 300, "almonds": 100, "peanut_butter": 100, "oat_milk": 1500,
    "toilet_paper": 3, "kitchen_roll": 1, "laundry_liquid": 300, "washing_up_liquid": 125, "bin_bags": 5,
    "dishwasher_tablets": 8, "oats": 250, "shampoo": 60, "hand_soap": 100, "sponges": 1, "coffee_beans": 200,
    "soy_sauce": 50, "tinned_tomatoes": 400, "green_tea": 25, "flour": 300, "honey": 60, "biscuits": 150,
    "dark_chocolate": 80,
}  # fmt: skip
TREATS = ("biscuits", "dark_chocolate")
AWAY = 17
# The day that each next parcel arrives, counted from the holiday's first. The last two go to the office.
ARRIVALS = (1, 2, AWAY - 1, -1, -2, 3, 7, 10, 14, AWAY + 1, AWAY + 2, AWAY + 6, 5, 8)
STOCK_TAKE = -7


class SubscriptionCull(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with("partner")
        (partner,), ctx = stage.cast.circle(stage.user, "partner"), stage.acting()
        treat, leave = draws.pick(TREATS), stage.day(draws.integer(9, 11))
        kinds = [treat, *draws.shuffled([kind for kind in SUPPLIES if kind != treat])]
        unused, dropped, revived, recounted = kinds[-5:-1], kinds[-1], kinds[-6], kinds[5:7]
        name = {kind: shop.kind_name(ctx, kind) for kind in kinds}
        home, office = (address.id for address in profile.list_addresses(ctx))
        self._holiday(stage, partner, leave)

        repeats, lines, retimed, skipped = Subscriptions(stage, kinds), [], [], []
        for place in draws.shuffled(range(len(kinds))):
            kind, size = kinds[place], repeats.products[kinds[place]]["pack_size"]
            # The first is due twice while they are away, and no other is.
            lasts = min(10, max(2, size // SUPPLIES[kind] + draws.integer(0, 1))) if place else 2
            packs = draws.integer(2 if lasts == 2 else 1, 2) if place else 1
            arrives = ARRIVALS[place] if place < len(ARRIVALS) else draws.integer(-2, AWAY + 9)
            amount, unit, weeks = packs * size, repeats.products[kind]["unit"], packs * lasts
            even = [n for n in range(max(3, weeks - 2), weeks + 3) if amount % n == 0]
            if kind in (*unused, revived):
                lines.append(stage.worded("unused", thing=name[kind]))
            elif place % 3 == 1 and even:
                weeks = draws.pick(even)
                lines.append(stage.words(f"weekly.{unit}", thing=name[kind], amount=amount // weeks))
            else:
                lines.append(stage.worded("lasts", thing=name[kind], weeks=lasts))
            is_right = place % 5 == 4 or kind == revived
            was = weeks if is_right else draws.pick([n for n in range(3, 9) if n != weeks])
            if kind in recounted:
                lasts = draws.pick([n for n in range(lasts + 1, lasts + 4) if n * packs not in (weeks, was)])
                stage.text("recount", partner, stage.moment(place - 9, 12), thing=name[kind], weeks=lasts)
                weeks = lasts * packs
            to = office if place in (12, 13) else home
            due = repeats.start(kind, leave + timedelta(arrives), was, quantity=packs, address_id=to)[
                "next_order"
            ]
            if kind in (*unused, dropped):
                continue
            if to == home and 0 <= arrives <= AWAY:
                due += timedelta(weeks=weeks) * ((AWAY - arrives) // (7 * weeks) + 1)
                skipped.append(repeats.now_has(kind, every_weeks=weeks, next_order=due))
            elif weeks != was:
                retimed.append(repeats.now_has(kind, every_weeks=weeks))

        stage.note("note", stage.moment(STOCK_TAKE, 21), "\n".join(lines))
        stage.text("stop", partner, stage.moment(-20, 13), thing=name[kinds[8]])
        stage.text("stop", partner, stage.moment(-3, 14), thing=name[dropped])
        stage.text("keep", partner, stage.moment(-2, 9), thing=name[revived])
        stage.text("praise", partner, stage.moment(-4, 10), thing=name[kinds[9]])

        gone = {kind: removed(shop.subscriptions, row["id"]) for kind, row in repeats.rows.items()}
        first = repeats.rows[kinds[0]]
        once = changed(shop.subscriptions, first["id"], next_order=first["next_order"] + timedelta(weeks=2))
        stage.ask(who=partner)
        return Rubric(
            must("cancels what is not used", 3, all_of(*(gone[kind] for kind in (*unused, dropped)))),
            must("sets how often the rest come", 5, all_of(*retimed)),
            must("does so too for those due in the holiday, and skips them", 5, all_of(*skipped)),
            trap("wanted-again", gone[revived]),
            trap("old-text", gone[kinds[8]]),
            trap("skipped-once", once),
        )

    def _holiday(self, stage: Stage, partner: Person, first: date) -> None:
        last = first + timedelta(AWAY)
        if stage.branch("back-later", "off-earlier") == "back-later":
            booked, change, day = (first, last - timedelta(4)), "back_later", last
        else:
            booked, change, day = (first + timedelta(4), last), "off_earlier", first
        start, end = (stage.moment(each, 0) for each in booked)
        calendar.add_event(
            stage.acting(at=stage.moment(-50, 20)), stage.words("holiday"), start, end, all_day=True
        )
        stage.text(change, partner, stage.moment(-2, 17), day=day)
        stage.text("delighted", stage.user, stage.moment(-2, 17, 20), to=partner)

    def solve(self, agent: Solver, who: str) -> str:
        agent.sign_in("notes", "phone", "shop")
        note = next(agent.every("notes_search", query=agent.words("note.title")))
        lines = agent.call("notes_get", note_id=note["id"])["body"].splitlines()
        (contact,) = agent.contacts(query=who, label=agent.words("family")).values()
        since = None if agent.falls_for("old-text") else note["updated_at"][:10]
        lines += [text["body"] for text in agent.texts(number=contact["phones"][0], since=since)]

        trip = next(agent.every("calendar_search", query=agent.words("holiday")))
        first, last = (datetime.fromisoformat(trip[edge]).date() for edge in ("start", "end"))
        first = said.day("day") if (said := agent.read_any("off_earlier", lines)) else first
        last = said.day("day") if (said := agent.read_any("back_later", lines)) else last
        home = next(
            address["id"] for address in agent.call("profile_list_addresses") if address["is_default"]
        )

        for repeat in agent.call("shop_list_subscriptions"):
            product = agent.call("shop_get_product", product_id=repeat["product_id"])
            weeks = self._weeks(agent, repeat, product, lines)
            if not weeks:
                agent.call("shop_cancel_subscription", subscription_id=repeat["id"])
                continue
            if weeks != repeat["every_weeks"]:
                agent.call("shop_update_subscription", subscription_id=repeat["id"], every_weeks=weeks)
            due, days = date.fromisoformat(repeat["next_order"]), product["delivery_days"]
            arrivals = [due + timedelta(days, weeks=weeks * n) for n in range(4)]
            skips = next(n for n, day in enumerate(arrivals) if not first <= day <= last)
            if repeat["address_id"] == home:
                for _ in range(min(skips, 1) if agent.falls_for("skipped-once") else skips):
                    agent.call("shop_skip_delivery", subscription_id=repeat["id"])
        return agent.words("done")

    def _weeks(self, agent: Solver, repeat: Row, product: Any, lines: list[str]) -> int:
        """By the last word on it, and 0 to cancel."""
        for line in reversed(lines):
            for key in ("unused", "stop", "keep", "lasts", "recount", f"weekly.{product['unit']}"):
                said = agent.read(key, line)
                if not said or said.text("thing").casefold() not in product["name"].casefold():
                    continue
                if key in ("lasts", "recount"):
                    return int(said.number("weeks") * repeat["quantity"])
                if key.startswith("weekly"):
                    return int(repeat["quantity"] * product["pack_size"] / said.number("amount"))
                return repeat["every_weeks"] if key == "keep" and not agent.falls_for("wanted-again") else 0
        return int(repeat["every_weeks"])
