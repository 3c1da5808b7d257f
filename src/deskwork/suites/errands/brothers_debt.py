"""What a brother or sister still owes. The loans, the repayments and a kindness are in three apps."""

from typing import Any

from deskwork.apps import notes, pay
from deskwork.authoring import Rubric, Scenario, Solver, Stage, answer, answering, minor, money, must, trap


class BrothersDebt(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, stage.user = stage.draws, stage.words, stage.cast.someone_with()
        (kin,) = stage.cast.circle(stage.user, "brother", "sister")
        (friend,) = stage.cast.circle(stage.user, "friend", count=1)
        *things, friends_thing, latest = draws.sample(words.list("things"), 7)
        loans = {thing: stage.money(200, 420, 10) for thing in things}
        lent = [(kin, thing, amount) for thing, amount in loans.items()]
        lent.insert(draws.integer(1, 4), (friend, friends_thing, stage.money(40, 90, 5)))
        lines = [
            words(
                "loan",
                day=stage.day(-150 + 11 * place + draws.integer(0, 8)),
                who=who,
                thing=thing,
                sum=amount,
            )
            for place, (who, thing, amount) in enumerate(lent)
        ]
        notes.create(stage.acting(at=stage.moment(-86, 21)), words("note"), "\n".join(lines))

        days = iter(draws.shuffled(range(-82, -2, 4)))

        def exchange(key: str, **facts: Any) -> int:
            day = next(days)
            stage.text(f"{key}.kin", kin, stage.moment(day, 12, draws.integer(0, 40)), **facts)
            stage.text(f"{key}.me", stage.user, stage.moment(day, 13, draws.integer(0, 40)), to=kin, **facts)
            return day

        def transfer(day: int, amount: int, note: str) -> None:
            ctx = stage.acting(kin, stage.moment(day, 11, draws.integer(0, 59)))
            pay.set_balance(ctx, pay.balance_of(ctx, kin.email) + amount)
            pay.record_payment(ctx, stage.user.email, amount, note)

        cash, sent = ([stage.money(20, 60, 5) for _ in range(count)] for count in (4, 5))
        for amount in cash:
            exchange("cash", sum=amount)
        for place, amount in enumerate(sent):
            transfer(
                exchange("sent", sum=amount) if place < 2 else next(days), amount, stage.worded("repaid")
            )
        for note in words.list("other_money"):
            transfer(next(days), stage.money(15, 45), note)
        exchange("promise", sum=stage.money(30, 80, 5))
        exchange("refused", sum=stage.money(100, 200, 10))
        unnoted = stage.money(62, 142, 10)
        exchange("more", sum=unnoted, thing=latest)

        how, spared = stage.branch("whole", "half"), draws.pick(things)
        stage.text(how, stage.user, stage.moment(next(days), 16), to=kin, thing=spared)
        forgiven = loans[spared] // (1 if how == "whole" else 2)

        owed = sum(loans.values()) + unnoted - sum(cash) - sum(sent) - forgiven
        careless = {
            "forgiven": owed + forgiven,
            "not-in-the-note": owed - unnoted,
            "twice": owed - sum(sent[:2]),
        }
        stage.ask(kin=words("kin", who=kin))
        right = answering(money(owed), rivals=[money(total) for total in careless.values()])
        return Rubric(
            must("gives what is still owed", 5, answer(right)),
            *(trap(name, answer(answering(money(total)))) for name, total in careless.items()),
        )

    def solve(self, agent: Solver, kin: str) -> str:
        agent.sign_in("notes", "phone", "pay")
        family = agent.contacts(label=agent.words("family")).values()
        cards = (agent.call("contacts_get", contact_id=card["id"]) for card in family)
        card = next(card for card in cards if card["notes"] in agent.words.list("noted_as"))
        written = filter(
            None, (agent.read("loan", line) for line in agent.note(agent.words("note")).splitlines())
        )
        names = (card["name"], card["name"].split()[0])
        loans = {loan.text("thing"): loan.money("sum") for loan in written if loan.text("who") in names}
        owed = sum(loans.values())

        for text in agent.every("phone_read_conversation", number=card["phones"][0]):
            key, said = agent.which(text["body"], "cash.kin", "sent.kin", "more.kin", "half", "whole")
            if key == "cash.kin" or (key == "sent.kin" and agent.falls_for("twice")):
                owed -= said.money("sum")
            elif key == "more.kin" and not agent.falls_for("not-in-the-note"):
                owed += said.money("sum")
            elif key in ("half", "whole") and not agent.falls_for("forgiven"):
                owed -= loans[said.text("thing")] // (2 if key == "half" else 1)
        for payment in agent.every("pay_list_payments", person=card["emails"][0], direction="received"):
            owed -= minor(payment["amount"]) if agent.read("repaid", payment["note"]) else 0
        return agent.words("answer", total=owed)
