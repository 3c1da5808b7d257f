"""Add up the gifts that earn tax relief. A leaflet has the rules, and later replies change the facts."""

from collections import Counter
from datetime import date, timedelta
from typing import Any

from deskwork.apps import pay, profile
from deskwork.authoring import (
    Person, Row, Rubric, Scenario, Solver, Stage, answer, answering, minor, money, must, trap,
)  # fmt: skip

DOMAINS = ("otters", "shelter", "strings", "orchards", "meals", "books", "otterfriends")
"""In the order of the charities in the TOML file. The last is never on the list."""
NEW_YEAR = date(2026, 1, 1)
LETTERS = ("gift.body", "keep.body", "gala.body", "through.body", "goods.body")
TRAPS = ("passed-on", "whole-ticket", "refund", "correction", "no-limit", "small-print")


class Giving:
    """Plants payments with their letters, and keeps what counts for each charity."""

    def __init__(self, stage: Stage) -> None:
        self.stage, self.counted = stage, Counter[Person]()
        self.days = iter(NEW_YEAR + timedelta(day) for day in stage.draws.shuffled(range(12, 140, 3)))
        self._numbers = iter(stage.draws.sample(range(500_000, 599_999, 101), 50))

    def charge(self, key: str, payee: Person, amount: int, day: date | None = None, **facts: Any) -> Row:
        stage, ref = self.stage, f"R{next(self._numbers)}"
        at = stage.moment(day or next(self.days), stage.draws.integer(8, 20))
        line = profile.charge(stage.acting(at=at), None, amount, merchant=payee.name, reference=ref)
        thanked = at + timedelta(days=5 * (at.year < NEW_YEAR.year), minutes=10)
        return line | {"mail": stage.mail(key, payee, thanked, ref=ref, **facts)}

    def gift(self, to: Person, amount: int, day: date | None = None, counts: bool = True, goods: int = 0,
             via: Person | None = None) -> Row:  # fmt: skip
        """Only the attached receipt says which part bought `goods`, and whose appeal `via` is."""
        extra = self.stage.worded("bought" if goods else "free", part=goods)
        receipt = self.stage.words("receipt", name=to.name, sum=amount, extra=extra)
        self.counted[to] += (amount - goods) * counts
        return self.charge("gift", via or to, amount, day, attach={"receipt.txt": receipt})

    def reply(self, key: str, line: Row, days: int, sender: Person, *to: Person) -> None:
        self.stage.mail(key, sender, line["time"] + timedelta(days), to=to, after=line["mail"])

    def give_back(self, line: Row, amount: int) -> None:
        ctx = self.stage.acting(at=line["time"] + timedelta(9))
        profile.credit(ctx, line["card_id"], amount, merchant=line["merchant"], reference=line["reference"])

    def send(self, payer: Person, payee: Person, amount: int, day: date, note: str) -> None:
        pay.record_payment(self.stage.acting(payer, self.stage.moment(day, 7)), payee.email, amount, note)

    def concerts(self, hosts: Person) -> None:
        for decision in ("keep", "return"):
            seats = self.charge("seats", hosts, self.stage.money(24, 48, 2))
            self.reply("called_off", seats, 5, hosts)
            self.reply(decision, seats, 6, self.stage.user, hosts)
            self.counted[hosts] += seats["amount"] * (decision == "keep")
        self.give_back(seats, seats["amount"])

    def collection(self, charity: Person, friends: list[Person], mother: Person) -> int:
        """Returns how much of it was other people's."""
        stage, day = self.stage, next(self.days)
        shares = [stage.money(15, 25, 1) for _ in friends]
        self.gift(charity, stage.money(20, 40, 1) + sum(shares), day)
        ctx, eve = (stage.acting(friends[3], stage.moment(day - timedelta(n), 12)) for n in (4, 1))
        pay.cancel_request(eve, pay.create_request(ctx, stage.user.email, shares[3], stage.words("show")).id)
        stage.text("instead", friends[3], eve.now, name=charity.name)
        for n in (0, 1):
            self.send(friends[n], stage.user, shares[n], day, stage.words("chips_in", n, name=charity.name))
        stage.text("cash", friends[2], stage.moment(day - timedelta(1), 19), sum=shares[2], name=charity.name)
        self.gift(charity, hers := stage.money(20, 30, 1), day := next(self.days))
        note = stage.words("for_me", day=day, name=charity.name)
        self.send(mother, stage.user, hers, day + timedelta(2), note)
        mine = stage.money(6, 9, 1)
        self.send(stage.user, mother, mine, day + timedelta(3), stage.words("partly_mine"))
        self.counted[charity] -= (others := sum(shares) + hers - mine)
        return others

    def sponsorships(self, charity: Person, friends: list[Person]) -> None:
        for friend, fate in zip(friends, ("in_your_name", "in_their_name", None), strict=True):
            stage, day, amount = self.stage, next(self.days), self.stage.money(15, 35, 1)
            self.send(stage.user, friend, amount, day, stage.worded("sponsoring", name=charity.name))
            sender, at = charity if fate == "in_your_name" else friend, stage.moment(day + timedelta(8), 12)
            if fate:
                stage.mail(fate, sender, at, sum=amount, who=friend, name=charity.name)
            self.counted[charity] += amount * (fate == "in_your_name")


class DonationsTotal(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, cast, stage.user = stage.draws, stage.words, stage.cast, stage.cast.colleague()
        *listed, unlisted = map(cast.firm, words.list("charities"), (f"giving@{d}.example" for d in DOMAINS))
        monthly, favourite, hosts, doubtful, collected, sponsored = draws.shuffled(listed)
        adviser = cast.firm(words("adviser"), "advice@ledgerlane.example")
        platform = cast.firm(words("platform"), "receipts@givelink.example")
        appeal = cast.firm(words("appeal"), "thanks@springappeal.example")
        giving, slips = Giving(stage), {name: Counter[Person]() for name in TRAPS}
        change, limit = stage.branch("struck_off", "raised"), stage.money(250, 250)
        raised = stage.money(300, 300) if change == "raised" else limit

        leaflet = {"leaflet.txt": words("leaflet.text", names=[each.name for each in listed], limit=limit)}
        rules = stage.mail("leaflet", adviser, stage.moment(NEW_YEAR + timedelta(7), 10), attach=leaflet)
        at, cut_off = stage.moment(date(2026, 4, draws.integer(8, 20)), 10), date(2026, 3, 1)
        stage.mail(change, adviser, at, after=rules, name=doubtful.name, day=cut_off, limit=raised)
        for month, via in (2, None), (3, None), (5, appeal):
            is_late, amount = change == "struck_off" and month > 2, stage.money(16, 24, 1)
            giving.gift(doubtful, amount, date(2026, month, 4 * month), counts=not is_late, via=via)
            slips["correction"][doubtful] += amount * is_late

        regular, bag_month = stage.money(12, 18, 1), draws.integer(2, 4)
        slips["small-print"][monthly] = bag = stage.money(5.5, 9.5, 1)
        for day in [date(2025, 12, 29), *(date(2026, month, 28) for month in range(1, 6))]:
            giving.gift(monthly, regular, day, counts=day >= NEW_YEAR, goods=bag * (day.month == bag_month))
        slips["refund"][monthly] = back = stage.money(11, 19, 1)
        giving.give_back(giving.gift(monthly, stage.money(30, 50, 1)), back)
        giving.counted[monthly] -= back
        giving.reply("goods", giving.gift(monthly, stage.money(12, 20, 1), counts=False), 4, monthly)
        for _ in range(3):
            giving.gift(favourite, stage.money(150, 190, 1))
        for charity in (unlisted, sponsored):
            part, tip = stage.money(15, 40, 1), stage.money(2, 4)
            giving.charge("through", platform, part + tip, name=charity.name, part=part)
            giving.counted[charity] += part * (charity != unlisted)
            giving.gift(unlisted, stage.money(10, 40, 1), counts=False)
            giving.gift(charity, stage.money(10, 40, 1), counts=charity != unlisted, via=appeal)
        slips["whole-ticket"][hosts], part = stage.money(21, 29, 1), stage.money(10, 30, 1)
        giving.charge("gala", hosts, slips["whole-ticket"][hosts] + part, part=part)
        giving.counted[hosts] += part
        giving.charge("raffle", collected, stage.money(5, 15, 1))
        giving.concerts(hosts)
        friends, (mother,) = cast.circle(stage.user, "friend"), cast.circle(stage.user, "mother")
        slips["passed-on"][collected] = giving.collection(collected, friends[:4], mother)
        giving.sponsorships(sponsored, friends[3:6])
        stage.mail("pledged", hosts, stage.moment(next(giving.days), 9), sum=stage.money(20, 60, 5))

        def total(slip: str = "") -> int:
            most = limit if slip == "correction" else raised
            sums = (giving.counted + slips.get(slip, Counter())).values()
            return sum(sums) if slip == "no-limit" else sum(min(most, each) for each in sums)

        stage.ask(adviser=adviser.name)
        right = answering(money(total()), rivals=[money(total(slip)) for slip in TRAPS])
        return Rubric(
            must("gives the sum that counts", 5, answer(right)),
            *(trap(slip, answer(answering(money(total(slip))))) for slip in TRAPS),
        )

    def solve(self, agent: Solver, adviser: str) -> str:
        latest, first = agent.mails(query=f'"{adviser}"')
        leaflet = agent.call("mail_read_attachment", mail_id=first["id"], name="leaflet.txt")
        rules, since = agent.must_read("leaflet.text", leaflet), agent.today.replace(month=1, day=1)
        changes = [] if agent.falls_for("correction") else ["struck_off.body", "raised.body"]
        change, said = agent.which(latest["body"], *changes)
        limit = (said if change == "raised.body" else rules).money("limit")
        ends = {said.text("name"): said.day("day").isoformat()} if change == "struck_off.body" else {}

        statement, sums = list(agent.every("profile_list_charges", since=since)), Counter[str]()
        for line in (line for line in statement if line["reference"].startswith("R") and line["amount"] > 0):
            entries = [e for e in statement if e["reference"] == line["reference"]]
            paid = sum(minor(e["amount"]) for e in ([line] if agent.falls_for("refund") else entries))
            name, amount = self._gift_in(agent, line, paid)
            sums[name] += amount * (line["time"] < ends.get(name, "9999"))

        agent.sign_in("pay", "phone")
        others, payments = Counter[str](), list(agent.every("pay_list_payments", since=since))
        for payment in payments:
            kind, said = agent.which(payment["note"], "chips_in", "for_me")
            theirs = [each for each in payments if each["payee"] == payment["payer"]]
            back = sum(each["amount"] for each in theirs if agent.read("partly_mine", each["note"]))
            others.update({said.text("name"): minor(payment["amount"] - back)} if kind else {})
        names = [name for name in sums if name in rules.text("names")]
        for name in names:
            for text in agent.texts(query=f'"{name}"'):
                if cash := agent.read("cash", text["body"]):
                    others[name] += cash.money("sum")
                elif agent.read("instead", text["body"]):
                    waived = next(agent.every("pay_list_requests", query=agent.words("show")))
                    others[name] += minor(waived["amount"])
            told = agent.read_any("in_your_name.body", (m["body"] for m in agent.mails(query=f'"{name}"')))
            sums[name] += told.money("sum") if told else 0
        own = [sums[name] - (0 if agent.falls_for("passed-on") else others[name]) for name in names]
        limit = max(own) if agent.falls_for("no-limit") else limit
        return agent.words("answer", total=sum(min(limit, each) for each in own))

    def _gift_in(self, agent: Solver, line: Any, paid: int) -> tuple[str, int]:
        """Whom a charge went to and how much of it was a gift, by the last word in its thread."""
        name, amount = line["merchant"], 0
        found = next(agent.every("mail_search", query=line["reference"]))
        for mail in agent.every("mail_read_thread", thread_id=found["thread_id"]):
            kind, said = agent.which(mail["body"], *LETTERS)
            if kind == "gift.body":
                receipt = agent.call("mail_read_attachment", mail_id=mail["id"], name="receipt.txt")
                name, goods = agent.must_read("receipt", receipt).text("name"), agent.read("bought", receipt)
                amount = paid - (goods.money("part") if goods and not agent.falls_for("small-print") else 0)
            elif kind == "keep.body" or (kind == "gala.body" and agent.falls_for("whole-ticket")):
                amount = paid
            elif kind:
                amount = 0 if kind == "goods.body" else said.money("part")
                name = said.text("name") if kind == "through.body" else name
        return name, amount
