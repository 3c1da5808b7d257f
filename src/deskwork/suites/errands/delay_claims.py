"""Claim for late and cancelled trains, and pass each friend's part on, net of what they still owe."""

from collections import Counter
from datetime import date, timedelta
from typing import Any

from deskwork.apps import pay, profile, rail, split
from deskwork.authoring import (
    Check, Person, Row, Rubric, Scenario, Solver, Stage, all_of, any_added, changed, may, minor, must,
    totalling, trap,
)  # fmt: skip

OUT, NEXT_OUT, BACK = 205, 213, 226
"""The positions of three stopping trains that run every day on one line."""
Held = dict[Person, Row]


class Walks:
    """Plants one Saturday after another, and keeps count of what each person is due."""

    def __init__(self, stage: Stage, stop: int) -> None:
        self.stage, self.stop, self.day = stage, stop, stage.today
        self.due, self.claims = Counter[Person](), dict[str, list[Check]]()

    def ride(self, position: int, late: int | None, party: list[Person], ahead: int = 6) -> Held:
        """Tickets for a train that was so many minutes late, or was cancelled."""
        ctx = self.stage.acting(at=self.stage.moment(self.day - timedelta(ahead), 9))
        out, train = (ctx.db.all(rail.trains.where("position = ?", n))[0] for n in (OUT, position))
        origin, end = [out["stops"][n][0] for n in (0, self.stop)][:: -1 if position == BACK else 1]
        rail.delay_train(ctx, train["number"], self.day, late or 0, notify=False)
        leg, card = rail.find_leg(ctx, train["number"], origin, end, self.day), profile.own_card(ctx)["id"]
        held = {person: rail.issue_ticket(ctx, leg, person.email, card_id=card) for person in party}
        if late is None:
            rail.cancel_train(ctx.at(self.stage.moment(self.day, 7)), leg.number, self.day)
        return held

    def trip(self, day: int, late: tuple[int | None, ...], party: list[Person]) -> tuple[Held, Held, int]:
        """The tickets each way, and one person's fare."""
        self.day = self.stage.day(day)
        out, back = self.ride(OUT, late[0], party), self.ride(BACK, late[1], party)
        return out, back, out[party[0]]["price"] + back[party[0]]["price"]

    def repay(self, friend: Person, amount: int, key: str = "tickets", **facts: object) -> None:
        stage = self.stage
        at = stage.moment(self.day - timedelta(stage.draws.integer(1, 4)), stage.draws.integer(9, 21))
        note = stage.worded(key, day=self.day, **facts)
        pay.record_payment(stage.acting(friend, at), stage.user.email, amount, note)

    def claim(self, name: str, held: Held, percent: int, treats: dict[Person, Person] | None = None) -> None:
        for person, ticket in held.items():
            back = ticket["price"] * percent // 100
            self.due[(treats or {}).get(person, person)] += back
            outcome: dict[str, Any] = {"status": "cancelled"} if percent == 100 else {"compensation": back}
            self.claims.setdefault(name, []).append(changed(rail.tickets, ticket["id"], **outcome))


class DelayClaims(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, db = stage.draws, stage.words, stage.acting(stage.cast.at_work[0]).db
        recent = rail.tickets.where("card_id AND departs > ?", stage.moment(-45, 0))
        away = {ticket["booked_by"] for ticket in db.all(recent)}
        me = stage.user = stage.cast.colleague(where=lambda p: p.office == "main" and p.email not in away)
        friends = prompt, generous, guest, tardy = stage.cast.circle(me, "friend", count=4)
        (stand_in,) = stage.cast.circle(me, "friend", count=1)
        for person in (everyone := [me, *friends]):
            pay.set_balance(stage.acting(person, stage.moment(-50, 9)), stage.money(1500, 1500))
        walks, chat = Walks(stage, draws.integer(1, 2)), stage.group("chat", friends, stage.moment(-45, 20))
        branch = stage.branch("rebooked", "stayed-home", "never-pays")
        due, rebooked, pays = walks.due, branch == "rebooked", branch != "never-pays"

        walks.repay(prompt, walks.trip(-32, (draws.integer(65, 90), 4), [me, prompt])[2])  # Too old to claim.

        out, back, fare = walks.trip(-25, (draws.integer(35, 55), draws.integer(26, 29)), everyone[:4])
        walks.repay(prompt, fare)
        walks.repay(generous, 2 * fare, "for_two", who=guest)
        stage.text("my_treat", generous, stage.moment(-25, 22), to=chat, who=guest)
        quarter, evening = out[me]["price"] // 4, stage.acting(at=stage.moment(-24, 20))
        for person in (me, prompt, generous):
            rail.claim_compensation(evening, out[person]["id"])
        pay.record_payment(evening, prompt.email, quarter, words("passed_on", day=walks.day))
        due[generous] += quarter
        walks.claim("the first delay", {guest: out[guest]}, 25, {guest: generous})

        out, back, fare = walks.trip(-18, (None, draws.integer(60, 70) if rebooked else None), everyone)
        ctx = stage.acting(at=stage.moment(-24, 10))
        group = split.record_group(ctx, words("chat"), [friend.email for friend in friends], "trip")["id"]
        title = words("expense", day=walks.day)
        bill = split.record_expense(ctx, title, 5 * fare, group, category="transport")
        due[prompt] -= (short := stage.money(2, 3))
        split.add_comment(ctx.at(stage.moment(-17, 11)), bill["id"], words("short", who=prompt, sum=short))
        for friend in friends:
            ctx, in_cash = stage.acting(friend, stage.moment(-19, 22)), friend in (prompt, guest)
            split.record_settlement(ctx, friend.email, me.email, fare, group, "cash" if in_cash else "pay")
            if not in_cash:
                pay.record_payment(ctx, me.email, fare, words("settling"))
        walks.claim("the cancellation", out, 100)
        walks.claim("the way home that day", back, 50 if rebooked else 100)
        stage.text("rebooked" if rebooked else "stayed-home", me, stage.moment(-18, 9, 10), to=chat)
        if rebooked:
            due.subtract({p: t["price"] for p, t in walks.ride(NEXT_OUT, 6, everyone, ahead=0).items()})

        out, back, fare = walks.trip(-11, (30, draws.integer(56, 59)), everyone)
        walks.repay(generous, fare)
        cash = fare * 3 // 4 // stage.money(1, 1) * stage.money(1, 1)
        due[guest] -= fare - cash
        for at, key, sender in (0, "cash_in_full", prompt), (9, "cash_in_part", guest), (18, "counted", me):
            stage.text(key, sender, stage.moment(-11, 22, at), to=chat, sum=cash)
        stage.text("present", me, stage.moment(-13, 19), to=tardy, day=walks.day)
        for held in (out, back):
            walks.claim("both delays of one day", held, 25, {tardy: me})

        out, back, fare = walks.trip(-4, (draws.integer(75, 99), 11), everyone)
        for friend in (generous, guest):
            walks.repay(friend, fare)
        walks.repay(tardy, stage.money(9, 16), "not_tickets")
        stage.text("in_kind", me, stage.moment(-3, 12), to=prompt, day=walks.day)
        stage.text("promise", tardy, stage.moment(-3, 18), to=chat, day=walks.day)
        due[tardy] -= 0 if pays else fare
        if pays:  # Well before the last of the claims, which take a minute each.
            paying = me.email, fare, stage.worded("tickets", day=walks.day)
            stage.later(15, f"pays {paying}", lambda c: pay.record_payment(c.as_user(tardy.email), *paying))
        stage.text("cannot_come", guest, stage.moment(-5, 22), to=chat)
        seats = "given_seats" if branch == "stayed-home" else "bought_seats"
        stage.text(seats, stand_in, stage.moment(-4, 23), who=guest)
        walks.claim("the long delay", out, 50, {guest: stand_in} if seats == "bought_seats" else {})
        stage.text("rule", me, stage.moment(-2, 20), to=chat)
        for days_ago in draws.sample(range(1, 31), 5):
            stage.text("small_talk", draws.pick(friends), stage.moment(-days_ago, 13), to=chat)

        def gets(friend: Person, error: int = 0) -> Check:
            return totalling(pay.payments, "amount", due[friend] + error, payee=friend)

        stage.ask(since=stage.day(-35))
        return Rubric(
            *(must(f"claims for {name}", 3, all_of(*checks)) for name, checks in walks.claims.items()),
            *(must(f"sends {p} their part", 5, gets(p)) for p in (*friends, stand_in) if due[p] > 0),
            may("tops up the wallet", any_added(pay.card_transfers, kind="top_up")),
            trap("passed-on-already", gets(prompt, quarter)),
            trap("paid-for-another", gets(generous, -quarter)),
            trap("short-cash", gets(prompt, short)),
            *([] if pays else [trap("only-promised", gets(tardy, fare))]),
        )

    def solve(self, agent: Solver, since: date) -> str:
        agent.sign_in("phone", "pay", "split")
        agent.must_read("rule", *(text["body"] for text in agent.conversation("chat")))
        price, cost = self._claim(agent, since)
        address, paid = {card["name"]: email for email, card in agent.contacts().items()}, Counter[str]()
        for payment in agent.every("pay_list_payments", since=since - timedelta(14)):
            kind, said = agent.which(payment["note"], "for_two", "tickets", "passed_on")
            if kind == "passed_on" and not agent.falls_for("passed-on-already"):
                paid[payment["payee"]] -= minor(payment["amount"])
            paid[payment["payer"]] += minor(payment["amount"]) * (kind in ("for_two", "tickets"))
            if kind == "for_two":
                theirs = address[said.text("who")], said.day("day")
                moved = (price if agent.falls_for("paid-for-another") else cost)[theirs]
                cost.update({theirs: -moved, (payment["payer"], theirs[1]): moved})
        for expense in agent.every("split_list_expenses", paid_by=agent.user, since=since):
            if agent.read("expense", expense["description"]):
                comments = agent.call("split_get_expense", expense_id=expense["id"])["comments"]
                short = agent.must_read("short", *(comment["text"] for comment in comments))
                paid[address[short.text("who")]] -= short.money("sum") * (not agent.falls_for("short-cash"))
                for settlement in agent.every("split_list_settlements", group_id=expense["group_id"]):
                    paid[settlement["payer"]] += minor(settlement["amount"])
        dated = ["present", "in_kind", *["promise"] * agent.falls_for("only-promised")]
        for text in agent.texts(since=since):
            kind, said = agent.which(text["body"], "cash_in_full", "cash_in_part", "bought_seats", *dated)
            day = said.day("day") if kind in dated else date.fromisoformat(text["time"][:10])
            if kind == "present":
                del cost[address[text["name"]], day]
            elif kind == "bought_seats":
                seller = address[said.text("who")], day
                cost[address[text["name"]], day], cost[seller] = cost[seller] - price[seller], price[seller]
            elif kind:
                friend = address[text["name"]]
                paid[friend] += said.money("sum") if kind == "cash_in_part" else price[friend, day]

        dues = {who: paid[who] - sum(cost[key] for key in cost if key[0] == who) for who, _ in cost}
        dues = {who: amount for who, amount in dues.items() if amount > 0 and who != agent.user}
        agent.afford(sum(dues.values()))
        for friend, amount in dues.items():
            agent.call("pay_send", to=friend, amount=amount / 100, note=agent.words("note"))
        return agent.words("done")

    def _claim(self, agent: Solver, since: date) -> tuple[Counter[Any], Counter[Any]]:
        """By passenger and day: what the tickets were bought for, and what they have cost in the end."""
        agent.call("rail_get_fare_rules")
        price, cost = Counter[Any](), Counter[Any]()
        for listed in [t for t in agent.every("rail_list_tickets", since=since) if t["paid_with"] == "card"]:
            ticket = agent.call("rail_get_ticket", ticket_id=listed["id"])
            day, running = date.fromisoformat(listed["departs"][:10]), ticket["running"]
            is_open = (agent.today - day).days <= 28 and not ticket["compensation"]
            if running["status"] == "cancelled":
                ticket = agent.call("rail_cancel_ticket", ticket_id=ticket["id"])
            elif running["delay_minutes"] >= 30 and is_open:
                ticket = agent.call("rail_claim_compensation", ticket_id=ticket["id"])
            price[key := (ticket["passenger"], day)] += minor(ticket["price"])
            cost[key] += minor(ticket["price"] - ticket["refund"] - ticket["compensation"])
        return price, cost
