"""The user's own share of a season's outings. One bill can show on the card, in Pay and in Split."""

from collections import Counter
from datetime import date, timedelta

from deskwork.apps import notes, pay, profile, split
from deskwork.authoring import (
    Person, Rubric, Scenario, Solver, Stage, answer, answering, minor, money, must, trap,
)  # fmt: skip

WAYS = (
    "own", "fronted", "fronted", "fronted", "fronted-in-split", "fronted-in-split", "owed", "owed",
    "owed-in-split", "owed-in-split", "unsettled-in-split", "treated", "cash",
)  # fmt: skip


class NetWithFriend(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.colleague()
        friends = stage.cast.circle(stage.user, "friend", count=4)
        for person in (stage.user, *friends):
            pay.set_balance(stage.acting(person, stage.moment(-110, 9)), stage.money(1200, 1200))
        ways = ["owed", "fronted", *draws.shuffled([*WAYS, stage.branch("cash", "called-off")])]
        venues = draws.sample(stage.words.list("venues"), len(ways))
        days = [stage.day(-105 + 6 * n + draws.integer(0, 2)) for n in range(len(ways))]
        since, total, diary, errors = days[2] - timedelta(2), 0, [], Counter[str]()
        for way, venue, day in zip(ways, venues, days, strict=True):
            party = draws.sample(friends, draws.integer(2, 3))
            parts = {person: stage.money(12, 30) for person in (stage.user, *party)}
            share, remark = self._outing(stage, way, venue, day, parts)
            diary.append(stage.words("line", day=day, venue=venue, party=party, remark=remark))
            if day >= since:
                total += share
                errors["counted-twice"] += share * (way == "owed-in-split")
                errors["whole-bill"] += (sum(parts.values()) - share) * (way in ("fronted", "cash"))

        alone, errors["went-alone"] = ways.index("own"), stage.money(8, 11)
        other_day = stage.acting(at=stage.moment(days[alone] + timedelta(9), 13))
        profile.charge(other_day, None, errors["went-alone"], merchant=venues[alone])
        notes.create(stage.acting(at=stage.moment(-2, 22)), stage.words("note"), "\n".join(diary))
        stage.ask(since=since)
        rivals = {name: money(total + error) for name, error in errors.items()}
        return Rubric(
            must("gives their own share", 5, answer(answering(money(total), rivals=list(rivals.values())))),
            *(trap(name, answer(answering(rival))) for name, rival in rivals.items()),
        )

    def _outing(
        self, stage: Stage, way: str, venue: str, day: date, parts: dict[Person, int]
    ) -> tuple[int, str]:
        """Plant how it was paid for. Returns what it cost the user, and their remark on it."""
        (me, *party), evening, bill = parts, stage.moment(day, 21), sum(parts.values())
        host = party[0] if way.startswith(("owed", "unsettled", "treated")) else me
        ctx = stage.acting(host, evening)
        line = profile.charge(ctx, None, parts[me] if way == "own" else bill, merchant=venue)
        if way == "called-off":
            fee = stage.money(3, 8)
            profile.credit(ctx.at(evening + timedelta(2)), line["card_id"], bill - fee, merchant=venue)
            return fee, stage.words("called_off")
        if way == "treated":
            return 0, stage.words("treated", who=host)
        if way.endswith("split"):
            amounts = {person.email: part for person, part in parts.items()}
            split.record_expense(ctx, venue, bill, None, amounts, split="amounts", category="fun")
        debtors = [me] if way.startswith("owed") else party if way.startswith(("fronted", "cash")) else []
        if way == "cash":
            *debtors, last = debtors
            stage.text("cash", last, evening + timedelta(hours=1), sum=parts[last], venue=venue)
        for debtor in debtors:
            ctx = stage.acting(debtor, evening + timedelta(hours=stage.draws.pick([12, 15, 23, 40, 66])))
            pay.record_payment(ctx, host.email, parts[debtor], stage.worded("my_part", venue=venue))
            if way.endswith("split"):
                split.record_settlement(ctx, debtor.email, host.email, parts[debtor])
        return parts[me], stage.worded("paid_apart" if way == "own" else "remarks", me=me)

    def solve(self, agent: Solver, since: date) -> str:
        agent.sign_in("notes", "pay", "split", "phone")
        total = 0
        for line in agent.note(agent.words("note")).splitlines():
            outing = agent.must_read("line", line)
            venue, day = outing.text("venue"), outing.day("day")
            if day < since:
                continue
            shared = list(agent.every("split_list_expenses", query=venue, since=day))
            total += sum(minor(expense["your_part"]) for expense in shared)
            if shared and not agent.falls_for("counted-twice"):
                continue
            payments = list(agent.every("pay_list_payments", query=venue, since=day))
            total += sum(minor(payment["amount"]) for payment in payments if payment["payer"] == agent.user)
            charges = [] if shared else list(agent.every("profile_list_charges", merchant=venue, since=day))
            for charge in charges:
                is_that_day = charge["time"].startswith(f"{day}") or agent.falls_for("went-alone")
                total += minor(charge["amount"]) * (is_that_day or charge["amount"] < 0)
            if charges and not agent.falls_for("whole-bill"):
                total -= sum(minor(each["amount"]) for each in payments if each["payee"] == agent.user)
                cash = agent.read_any("cash", (text["body"] for text in agent.texts(query=venue)))
                total -= cash.money("sum") if cash else 0
        return agent.words("answer", total=total)
