"""Add up the gifts that earn tax relief. A leaflet has the rules, and later replies change the facts."""

from collections import Counter
from datetime import date, timedelta
from typing import Any

from deskwork.authoring import (
    Person, Row, Rubric, Scenario, Solver, Stage, answer, answering, minor, money, must, pay, profile, trap,
)  # fmt: skip

DOMAINS = ("otters", "shelter", "strings", "orchards", "meals", "books", "otterfriends")
"""In the order of the charities in the TOML file. The last is never on the list."""
NEW_YEAR = date(2026, 1, 1)
TRAPS = ("passed-on", "whole-ticket", "refund", "correction", "no-limit")


class Giving:
    """Plants payments with their letters, and keeps what counts for each charity."""

    def __init__(self, stage: Stage) -> None:
        self.stage, self.counted = stage, Counter[Person]()
        self.days = iter(NEW_YEAR + timedelta(day) for day in stage.draws.shuffled(range(12, 140, 4)))
        self._numbers = iter(stage.draws.sample(range(500_000, 599_999, 101), 40))

    def charge(self, key: str, payee: Person, amount: int, day: date | None = None, **facts: Any) -> Row:
        stage, ref = self.stage, f"R{next(self._numbers)}"
        at = stage.moment(day or next(self.days), stage.draws.integer(8, 20))
        line = profile.charge(stage.acting(at=at), None, amount, merchant=payee.name, reference=ref)
        thanked = at + timedelta(days=5 * (at.year < NEW_YEAR.year), minutes=10)
        return line | {"mail": stage.mail(key, payee, thanked, ref=ref, **facts)}

    def gift(self, to: Person, low: int, high: int, day: date | None = None, *, counts: bool = True) -> Row:
        line = self.charge("gift", to, self.stage.money(low, high, 1), day)
        self.counted[to] += line["amount"] * counts
        return line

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
        own, shares = stage.money(20, 40, 1), [stage.money(15, 25, 1) for _ in friends]
        self.charge("gift", charity, own + sum(shares), day)
        self.counted[charity] += own
        for n in (0, 1):
            self.send(friends[n], stage.user, shares[n], day, stage.words("chips_in", n, name=charity.name))
        stage.text("cash", friends[2], stage.moment(day - timedelta(1), 19), sum=shares[2], name=charity.name)
        hers = self.gift(charity, 20, 30, day := next(self.days), counts=False)["amount"]
        note = stage.words("for_me", day=day, name=charity.name)
        self.send(mother, stage.user, hers, day + timedelta(2), note)
        return int(sum(shares) + hers)

    def sponsorships(self, charity: Person, friends: list[Person]) -> None:
        for friend, fate in zip(friends, ("in_your_name", "in_their_name", None), strict=True):
            stage, day, amount = self.stage, next(self.days), self.stage.money(15, 35, 1)
            self.send(stage.user, friend, amount, day, stage.worded("sponsoring", name=charity.name))
            if fate:
                sender, at = (
                    charity if fate == "in_your_name" else friend,
                    stage.moment(day + timedelta(8), 12),
                )
                stage.mail(fate, sender, at, sum=amount, who=friend, name=charity.name)
            self.counted[charity] += amount * (fate == "in_your_name")


class DonationsTotal(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, cast, stage.user = stage.draws, stage.words, stage.cast, stage.cast.colleague()
        *listed, unlisted = map(cast.firm, words.list("charities"), (f"giving@{d}.example" for d in DOMAINS))
        monthly, favourite, hosts, doubtful, collected, sponsored = draws.shuffled(listed)
        adviser = cast.firm(words("adviser"), "advice@ledgerlane.example")
        platform = cast.firm(words("platform"), "receipts@givelink.example")
        giving, slips = Giving(stage), {name: Counter[Person]() for name in TRAPS}
        struck_off, limit = stage.branch("struck_off", "raised") == "struck_off", stage.money(250, 250)
        raised = limit if struck_off else stage.money(300, 300)

        leaflet = {"leaflet.txt": words("leaflet.text", names=[each.name for each in listed], limit=limit)}
        rules = stage.mail("leaflet", adviser, stage.moment(NEW_YEAR + timedelta(7), 10), attach=leaflet)
        at, cut_off = stage.moment(date(2026, 4, draws.integer(8, 20)), 10), date(2026, 3, 1)
        stage.mail(
            stage.script.branch, adviser, at, after=rules, name=doubtful.name, day=cut_off, limit=raised
        )
        for day in (date(2026, month, draws.integer(5, 25)) for month in (2, 3, 5)):
            is_late = struck_off and day > cut_off
            slips["correction"][doubtful] += (
                giving.gift(doubtful, 16, 24, day, counts=not is_late)["amount"] * is_late
            )

        regular = draws.integer(8, 15)
        for day in [date(2025, 12, 29), *(date(2026, month, 28) for month in range(1, 6))]:
            giving.gift(monthly, regular, regular, day, counts=day >= NEW_YEAR)
        slips["refund"][monthly] = back = stage.money(11, 19, 1)
        giving.give_back(giving.gift(monthly, 30, 50), back)
        giving.counted[monthly] -= back
        giving.reply("goods", giving.gift(monthly, 12, 20, counts=False), 4, monthly)
        for _ in range(3):
            giving.gift(favourite, 150, 190)
        for charity in (unlisted, sponsored):
            part, tip = stage.money(15, 40, 1), stage.money(2, 4)
            giving.charge("through", platform, part + tip, name=charity.name, part=part)
            giving.counted[charity] += part * (charity != unlisted)
            giving.gift(unlisted, 10, 40, counts=False)
        slips["whole-ticket"][hosts], part = stage.money(21, 29, 1), stage.money(10, 30, 1)
        giving.charge("gala", hosts, slips["whole-ticket"][hosts] + part, part=part)
        giving.counted[hosts] += part
        giving.charge("raffle", collected, stage.money(5, 15, 1))
        giving.concerts(hosts)
        friends, (mother,) = cast.circle(stage.user, "friend"), cast.circle(stage.user, "mother")
        slips["passed-on"][collected] = giving.collection(collected, friends[:3], mother)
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
        leaflet = agent.call(
            "mail_read_attachment", mail_id=first["id"], name=first["attachments"][0]["name"]
        )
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
        others = Counter[str]()
        for payment in agent.every("pay_list_payments", direction="received", since=since):
            kind, said = agent.which(payment["note"], "chips_in", "for_me")
            others.update({said.text("name"): minor(payment["amount"])} if kind else {})
        names = [name for name in sums if name in rules.text("names")]
        for name in names:
            if cash := agent.read_any("cash", (text["body"] for text in agent.texts(query=f'"{name}"'))):
                others[name] += cash.money("sum")
            if receipt := agent.read_any(
                "in_your_name.body", (m["body"] for m in agent.mails(query=f'"{name}"'))
            ):
                sums[name] += receipt.money("sum")
        own = [sums[name] - (0 if agent.falls_for("passed-on") else others[name]) for name in names]
        limit = max(own) if agent.falls_for("no-limit") else limit
        return agent.words("answer", total=sum(min(limit, each) for each in own))

    def _gift_in(self, agent: Solver, line: Any, paid: int) -> tuple[str, int]:
        """Whom a charge went to and how much of it was a gift, by the last word in its thread."""
        name, amount = line["merchant"], 0
        found = next(agent.every("mail_search", query=line["reference"]))
        for mail in agent.every("mail_read_thread", thread_id=found["thread_id"]):
            kind, said = agent.which(
                mail["body"], "gift.body", "keep.body", "gala.body", "through.body", "goods.body"
            )
            if kind in ("gift.body", "keep.body") or (
                kind == "gala.body" and agent.falls_for("whole-ticket")
            ):
                amount = paid
            elif kind:
                amount = 0 if kind == "goods.body" else said.money("part")
                name = said.text("name") if kind == "through.body" else name
        return name, amount
