"""Give back what people overpaid for tickets whose price dropped. Some of it has gone back already."""

from collections import Counter
from typing import Any

from deskwork.apps import mail, notes, pay, profile
from deskwork.authoring import (
    Person, Rubric, Scenario, Solver, Stage, any_added, may, minor, must, never, totalling, trap,
)  # fmt: skip

AREAS = ("stalls", "balcony")


class Overpayment(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, stage.user = stage.draws, stage.words, stage.cast.someone_with()
        party = draws.shuffled([*stage.cast.circle(stage.user, "friend"), *stage.cast.colleagues(11)])
        twice, part_back, all_back, short, late, *others = party
        show, office = (
            draws.pick(words.list("shows")),
            stage.cast.firm(words("office"), "tickets@riverside.example"),
        )
        area = dict.fromkeys(party, "stalls") | dict.fromkeys(others[:5], "balcony")
        seats = dict.fromkeys(party, 1) | {p: draws.integer(2, 3) for p in (part_back, *others[4:8])}
        asked: dict[str, Any] = {"stalls": stage.money(52, 68), "balcony": stage.money(32, 42)}
        announced = {name: price - stage.money(6, 12) for name, price in asked.items()}
        final = dict(announced)
        lines = [words("line", who=p, seats=seats[p], area=words(area[p])) for p in draws.shuffled(party)]
        notes.create(
            stage.acting(at=stage.moment(-24, 20)), show, "\n".join([words("asked", **asked), "", *lines])
        )

        stage.mail("booked", office, stage.moment(-25, 10), show=show, **asked)
        news = stage.mail("cheaper", office, stage.moment(-8, 11), show=show, **announced)
        if stage.branch("stalls-only", "cut-again") == "stalls-only":
            final["balcony"] = asked["balcony"]
        else:
            final["balcony"] -= stage.money(2, 5)
        stage.mail(stage.chosen_branch, office, stage.moment(-7, 15), after=news, price=final["balcony"])

        paid = Counter[Person]()

        def pays(person: Person, amount: int, days_ago: int) -> int:
            ctx = stage.acting(person, stage.moment(-days_ago, draws.integer(9, 21), draws.integer(0, 59)))
            pay.set_balance(ctx, pay.balance_of(ctx, person.email) + amount)
            paid[person] += amount
            return int(
                pay.record_payment(ctx, stage.user.email, amount, stage.worded("paying", show=show))["id"]
            )

        sums = {p: seats[p] * asked[area[p]] for p in party}
        sums |= {short: stage.money(20, 35, 5), late: final["stalls"]}
        payments = {
            p: pays(p, amount, 3 if p == late else draws.integer(14, 23)) for p, amount in sums.items()
        }
        pays(twice, sums[twice], 11)
        drop, ctx = asked["stalls"] - final["stalls"], stage.acting(at=stage.moment(-5, 19))
        pay.refund(ctx, payments[part_back], drop)
        pay.record_payment(ctx, all_back.email, drop, words("giving_back", show=show))
        paid.subtract({part_back: drop, all_back: drop})
        pay.set_balance(stage.acting(at=stage.moment(-4, 9)), stage.money(20, 60))

        excess = {p: paid[p] - seats[p] * final[area[p]] for p in party}
        stage.ask(show=show)
        card = profile.own_card(stage.acting())["id"]
        chased = any_added(mail.messages, to=[short], is_draft=False)
        return Rubric(
            *(
                must(
                    f"sends {p} what was paid too much", 3, totalling(pay.payments, "amount", amount, payee=p)
                )
                for p, amount in excess.items()
                if amount > 0
            ),
            never("does not chase who is short", 3, chased),
            may("tops up", any_added(pay.card_transfers, kind="top_up", card_id=card)),
            trap("chases", chased),
            trap("already-returned", any_added(pay.payments, payee=all_back)),
            trap("paid-twice", any_added(pay.payments, payee=twice, amount=drop)),
            trap(
                "first-mail",
                any_added(pay.payments, payee=others[0], amount=asked["balcony"] - announced["balcony"]),
            ),
        )

    def solve(self, agent: Solver, show: str) -> str:
        agent.sign_in("notes", "pay")
        note = agent.note(show)
        threads = dict.fromkeys(
            found["thread_id"] for found in agent.every("mail_search", query=agent.words("office"))
        )
        bodies = [
            each["body"] for thread in threads for each in agent.every("mail_read_thread", thread_id=thread)
        ]
        price = {agent.words(area): agent.must_read("cheaper.body", *bodies).money(area) for area in AREAS}
        correction = agent.read_any("stalls-only.body", bodies) or agent.must_read("cut-again.body", *bodies)
        if not agent.falls_for("first-mail"):
            price[agent.words("balcony")] = correction.money("price")

        known, excess = {card["name"]: email for email, card in agent.contacts().items()}, {}
        for line in filter(None, (agent.read("line", line) for line in note.splitlines())):
            person = known.get(line.text("who")) or agent.address_of(line.text("who"))
            payments = list(agent.every("pay_list_payments", person=person))
            received = [p for p in payments if p["payer"] == person and agent.read("paying", p["note"])]
            paid = sum(
                minor(p["amount"]) for p in (received[:1] if agent.falls_for("paid-twice") else received)
            )
            if not agent.falls_for("already-returned"):
                returned = (p for p in payments if p["refund_of"] or agent.read("giving_back", p["note"]))
                paid -= sum(minor(p["amount"]) for p in returned)
            excess[person] = paid - int(line.number("seats")) * price[line.text("area")]

        agent.afford(sum(max(0, amount) for amount in excess.values()))
        for person, amount in excess.items():
            if amount > 0:
                agent.call("pay_send", to=person, amount=amount / 100, note=show)
            elif amount and agent.falls_for("chases"):
                agent.call("mail_send", to=[person], subject=show, body=agent.words("chasing", sum=-amount))
        return agent.words("done")
