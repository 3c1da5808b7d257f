"""Enter a weekend's costs from a chat and its photos. Some are in already, and not all were everyone's."""

from typing import Any

from deskwork.apps import split
from deskwork.authoring import (
    Person, Rubric, Scenario, Solver, Stage, added, any_added, corrected, may, minor, must, trap,
)  # fmt: skip
from deskwork.props.receipts import Receipt

FRIDAY, SUNDAY = -5, -3
# In the order of `things` and `shops`: the day, and the range of the price in pounds.
COSTS = (
    (-5, 48, 72), (-5, 60, 96), (-5, 78, 132), (-5, 9, 18), (-4, 36, 57), (-4, 72, 120), (-4, 42, 66),
    (-4, 30, 54), (-4, 90, 150), (-4, 15, 30), (-3, 33, 51), (-3, 36, 60), (-3, 66, 108), (-3, 12, 21),
)  # fmt: skip
PETROL, GROCERIES, PIZZA, FIREWOOD, BREAKFAST, KAYAKS, LUNCH = range(7)
CASTLE, DINNER, TAXI, BAKERY, BOAT, ROAST, ICES = range(7, 14)
TYPED = (FIREWOOD, CASTLE, TAXI, ICES)
REMARKS = ("comes-late", "leaves-early", "sits_out", "joins", "own", "tip", "treat", "really")


class TripReceipts(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, stage.user = stage.draws, stage.words, stage.cast.someone_with()
        friends = part_timer, dry, seasick, _ = stage.cast.circle(stage.user, "friend", count=4)
        party, things = [stage.user, *friends], words.list("things")
        start = stage.acting(at=stage.moment(-20, 19))
        group = split.record_group(start, words("trip"), [p.email for p in friends], "trip")["id"]
        chat = stage.group("trip", friends, start.now)
        split.record_expense(start, words("cottage"), stage.money(300, 420, 6), group)

        def say(key: str, who: Person, day: int, hour: int, /, **facts: Any) -> None:
            stage.text(key, who, stage.moment(day, hour, draws.integer(0, 50)), to=chat, **facts)

        missed = FRIDAY if stage.branch("comes-late", "leaves-early") == "comes-late" else SUNDAY
        say(stage.chosen_branch, part_timer, -7, 18)
        say("sits_out", dry, -4, 9, thing=things[KAYAKS])
        say("sits_out", seasick, -4, 13, thing=things[CASTLE])
        say("sits_out", seasick, -3, 9, thing=things[BOAT])
        say("joins", seasick, -3, 10)

        # Sums that any number of the party can share evenly, and no two alike.
        cost, unit = list[int](), stage.money(0.6, 0.6)
        for _, low, high in COSTS:
            amount = stage.money(low, high, 0.6)
            cost.append(next(n for n in range(amount, 3 * amount, unit) if n not in cost))
        absent = {KAYAKS: dry, CASTLE: seasick}
        sharers = [
            [p for p in party if p != absent.get(i) and (p, day) != (part_timer, missed)]
            for i, (day, *_) in enumerate(COSTS)
        ]
        payer = [draws.pick(those) for those in sharers]
        own, tip, slip = (stage.money(low, low + 4.2, 0.6) for low in (4.8, 9, 3))

        def photo(i: int, shot: int = 0) -> dict[str, Any]:
            first = cost[i] // unit * 7 // 10 * unit
            items = dict(zip(words("lines", i).split("; "), (first, cost[i] - first), strict=True))
            items |= {words("sun_cream"): own} if i == GROCERIES else {}
            receipt = Receipt(words("shops", i), stage.day(COSTS[i][0]), 310 + 37 * i, items)
            return receipt.photo(words.language, shot)

        for hour, i in enumerate(draws.shuffled(range(len(COSTS))), start=8):
            if i in TYPED:
                say("typed", payer[i], -2, hour, thing=things[i], sum=cost[i], day=stage.day(COSTS[i][0]))
            elif i != LUNCH:
                say("photo", payer[i], -2, hour, attach=photo(i))
        for hour, i in enumerate(draws.shuffled([LUNCH, BREAKFAST]), start=8):
            finder = draws.pick([p for p in sharers[i] if p != payer[i]])
            say("for_another", finder, -1, hour, attach=photo(i, shot=1), who=payer[i])
        later = {GROCERIES: "own", DINNER: "tip", ICES: "treat", TAXI: "really"}
        for hour, i in enumerate(draws.shuffled(list(later)), start=12):
            say(later[i], payer[i], -1, hour, thing=things[i], sum=cost[i] + slip if i == TAXI else tip)

        def parts(i: int, amount: int, those: list[Person] | None = None) -> dict[str, Any]:
            shares = {p.email: amount // len(those or sharers[i]) for p in those or sharers[i]}
            return {"group_id": group, "amount": amount, "paid_by": payer[i], "parts": shares}

        entered = {}
        for i in PETROL, BAKERY, TAXI:
            ctx, day = stage.acting(payer[i], stage.moment(-2, 22, 30 + i)), stage.day(COSTS[i][0])
            weights = {p.email: 100 for p in sharers[i]}
            entered[i] = split.record_expense(ctx, words("shops", i), cost[i], group, weights, day=day)["id"]
        cost[DINNER] += tip
        rules = [
            must(f"enters “{things[i]}”", 3, added(split.expenses, added_by=stage.user, **parts(i, amount)))
            for i, amount in enumerate(cost)
            if i not in (*entered, ICES)
        ]
        fare = parts(TAXI, cost[TAXI] + slip)
        mended = corrected(split.expenses, entered[TAXI], also=["description", "category"], **fare)
        stage.ask(trip=words("trip"))
        shared_by_all = PIZZA if missed == FRIDAY else ROAST
        return Rubric(
            *rules,
            must("corrects the fare", 3, mended),
            may("notes the treat", added(split.expenses, **parts(ICES, cost[ICES], [payer[ICES]]))),
            may("explains an entry", any_added(split.comments)),
            trap("already-in", any_added(split.expenses, **parts(PETROL, cost[PETROL]))),
            trap("not-there", any_added(split.expenses, **parts(shared_by_all, cost[shared_by_all], party))),
            trap("own-shopping", any_added(split.expenses, **parts(GROCERIES, cost[GROCERIES] + own))),
            trap("treat", any_added(split.expenses, **parts(ICES, cost[ICES]))),
        )

    def solve(self, agent: Solver, trip: str) -> str:
        agent.sign_in("phone", "split")
        group = next(group for group in agent.every("split_list_groups") if group["name"] == trip)
        members = agent.call("split_get_group", group_id=group["id"])["members"]
        address = {member["name"]: member["person"] for member in members}
        costs: dict[str, dict[str, Any]] = {}
        remarks = []
        for text in agent.conversation("trip"):
            sender = address.get(text["name"], agent.user)
            key, said = agent.which(text["body"], "typed", "for_another", *REMARKS)
            cost: dict[str, Any] = {"payer": sender, "out": set()}
            if text["attachments"]:
                receipt = Receipt.sent_with(agent, text)
                cost |= {"payer": address[said.person("who", address)]} if key else {}
                thing = agent.words("things", agent.words.list("shops").index(receipt.shop))
                costs[thing] = cost | {"sum": receipt.total, "day": receipt.day, "items": receipt.items}
            elif key == "typed":
                costs[said.text("thing")] = cost | {"sum": said.money("sum"), "day": said.day("day")}
            else:
                remarks.append((key, said, sender))

        listed = agent.every("split_list_expenses", group_id=group["id"])
        there = {(each["paid_by"], minor(each["amount"])): each for each in listed}
        entry = {thing: there.get((cost["payer"], cost["sum"])) for thing, cost in costs.items()}
        self._heed(agent, costs, remarks)
        for thing, cost in costs.items():
            old, amount = entry[thing], cost["sum"] / 100
            if old and minor(old["amount"]) != cost["sum"]:
                agent.call("split_update_expense", expense_id=old["id"], amount=amount)
            elif not old or agent.falls_for("already-in"):
                among = [{"person": person} for person in address.values() if person not in cost["out"]]
                shared = {"group_id": group["id"], "among": among, "paid_by": cost["payer"]}
                agent.call("split_create_expense", description=thing, amount=amount, **shared)
        return agent.words("done")

    def _heed(self, agent: Solver, costs: dict[str, Any], remarks: list[tuple[str, Any, str]]) -> None:
        last_skipped = set[str]()
        for key, said, sender in remarks:
            if key in ("comes-late", "leaves-early") and not agent.falls_for("not-there"):
                for cost in costs.values():
                    if cost["day"].weekday() == (4 if key == "comes-late" else 6):
                        cost["out"].add(sender)
            elif key == "sits_out":
                (last_skipped := costs[said.text("thing")]["out"]).add(sender)
            elif key == "joins":
                last_skipped.remove(sender)
            elif key == "own" and not agent.falls_for("own-shopping"):
                cost = costs[said.text("thing")]
                cost["sum"] -= cost["items"][agent.words("sun_cream")]
            elif key in ("tip", "really"):
                cost = costs[said.text("thing")]
                cost["sum"] = said.money("sum") + (cost["sum"] if key == "tip" else 0)
            elif key == "treat" and not agent.falls_for("treat"):
                del costs[said.text("thing")]
