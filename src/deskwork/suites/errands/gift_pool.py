"""Collect pledges for a present from a chat in which people change their minds. Part of it is under way."""

from collections import Counter
from datetime import timedelta
from typing import Any

from deskwork.apps import contacts, pay
from deskwork.authoring import (
    Person, Rubric, Scenario, Solver, Stage, added, any_added, changed, minor, must, trap,
)  # fmt: skip


class GiftPool(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.someone_with()
        (star, *friends), ctx = (
            stage.cast.circle(stage.user, "friend"),
            stage.acting(at=stage.moment(-15, 18)),
        )
        saved = {
            e for card in ctx.db.all(contacts.cards.where("owner = ?", ctx.user)) for e in card["emails"]
        }
        colleagues = stage.cast.colleagues(11, where=lambda p: p.email not in saved)
        for colleague in colleagues:
            contacts.add_person(ctx, colleague)
        silent, copier, *givers = draws.shuffled([*friends, *colleagues])
        raiser, adder, lowerer, quitter, waverer, in_cash, in_full, in_part, *steady = givers
        members = draws.shuffled([silent, copier, *givers])
        chat = stage.group("chat", members, ctx.now)
        clock = [stage.moment(-14, 10)]

        def say(key: str, sender: Person, **facts: Any) -> None:
            clock[0] += timedelta(minutes=draws.integer(3, 35))
            stage.text(key, sender, clock[0], to=chat, **facts)

        say("opening", stage.user, who=star)
        pledge = {giver: stage.money(20, 50, 5) for giver in draws.shuffled(givers)}
        for giver, amount in pledge.items():
            say("pledge", giver, sum=amount)
        say("undecided", silent)

        ctx = stage.acting(at=stage.moment(-11, 19))
        note, paid = stage.words("note", who=star), Counter({in_cash: pledge[in_cash]})
        asked = {
            giver: pay.create_request(ctx, giver.email, pledge[giver], note)
            for giver in draws.shuffled([raiser, lowerer, quitter, waverer, in_cash, *steady[:4]])
        }
        for giver, amount in (
            (adder, pledge[adder]),
            (in_full, pledge[in_full]),
            (in_part, stage.money(5, 15, 5)),
        ):
            paying = stage.acting(giver, stage.moment(draws.integer(-13, -9), 20))
            pay.set_balance(paying, pay.balance_of(paying, giver.email) + amount)
            paid[giver] = pay.record_payment(paying, ctx.user, amount, note)["amount"]
        paid[steady[0]] = pay.accept_request(
            stage.acting(steady[0], stage.moment(-10, 8)), asked.pop(steady[0]).id
        ).amount

        extra = stage.money(5, 15, 5)
        final = pledge | {quitter: 0, adder: pledge[adder] + extra}
        final |= {
            raiser: pledge[raiser] + stage.money(5, 20, 5),
            lowerer: pledge[lowerer] - stage.money(5, 10, 5),
        }
        news = [("make_it", raiser), ("less", lowerer), ("out", quitter), ("out", waverer), ("add", adder)]
        for day, (key, giver) in enumerate(draws.shuffled(news), start=-8):
            clock[0] = stage.moment(day, draws.integer(9, 19))
            say(key, giver, sum=extra if key == "add" else final[giver])
            say("chatter", draws.pick(steady))
        clock[0] = stage.moment(-2, 17)
        say("cash", stage.user, who=in_cash)
        say("same", copier, who=raiser)
        final[copier] = final[raiser]
        if stage.branch("back-in", "stays-out") == "back-in":
            say("back", waverer)
        else:
            final[waverer] = 0

        left = {giver: amount - paid[giver] for giver, amount in final.items()}
        standing = {giver: request for giver, request in asked.items() if request.amount == left[giver]}
        stage.ask(who=star)
        return Rubric(
            *(must(f"reminds {p}", 1, added(pay.reminders, request_id=r.id)) for p, r in standing.items()),
            *(
                must(f"cancels the request to {p}", 1, changed(pay.requests, request.id, status="cancelled"))
                for p, request in asked.items()
                if p not in standing
            ),
            *(
                must(f"asks {p} for what is left", 3, added(pay.requests, payer=p, amount=amount))
                for p, amount in left.items()
                if amount and p not in standing
            ),
            trap("asks-again", any_added(pay.requests, payer=steady[1])),
            trap("already-paid", any_added(pay.requests, payer=in_full)),
            trap("paid-in-cash", any_added(pay.reminders, payer=in_cash)),
        )

    def solve(self, agent: Solver, who: str) -> str:
        agent.sign_in("phone", "pay")
        address = {card["name"]: email for email, card in agent.contacts().items()}
        pledge: dict[str, int] = {}
        excused = set[str]()
        for text in agent.conversation("chat"):
            key, said = agent.which(
                text["body"], "pledge", "make_it", "less", "add", "same", "out", "back", "cash"
            )
            name = text["name"]
            if key in ("pledge", "make_it", "less", "add"):
                pledge[name] = said.money("sum") + (pledge[name] if key == "add" else 0)
            elif key == "same":
                pledge[name] = pledge[said.person("who", pledge)]
            elif key in ("out", "back"):
                excused ^= {name}
            elif key == "cash" and not agent.falls_for("paid-in-cash"):
                excused.add(said.person("who", pledge))

        pending = {
            r["payer"]: r for r in agent.every("pay_list_requests", direction="sent", status="pending")
        }
        for name, amount in pledge.items():
            person, left = address[name], 0
            if name not in excused:
                payments = agent.every("pay_list_payments", person=person, direction="received")
                paid = sum(minor(p["amount"]) for p in payments if agent.read("note", p["note"]))
                left = amount if agent.falls_for("already-paid") else amount - paid
            request = None if agent.falls_for("asks-again") else pending.get(person)
            if request and minor(request["amount"]) == left:
                agent.call("pay_remind", request_id=request["id"])
                continue
            if request:
                agent.call("pay_cancel_request", request_id=request["id"])
            if left:
                agent.call("pay_create_request", payer=person, amount=left / 100, note=who)
        return agent.words("done")
