"""Collect a dinner bill. The split changes late in the thread, and someone has paid already."""

from deskwork.apps import pay
from deskwork.authoring import Rubric, Scenario, Solver, Stage, any_added, minor, must, totalling, trap


class SettleDinner(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague()
        absent, *diners = stage.cast.colleagues(stage.draws.integer(6, 7))
        odd_one, prompt_payer, part_payer, *_ = stage.draws.shuffled(diners)
        restaurant = stage.draws.pick(stage.words.list("restaurants"))
        heads = len(diners) + 1

        # Drawn so that every way of splitting, right or careless, comes out even.
        if stage.branch("no-wine", "plus-one") == "no-wine":
            food, wine = stage.money(22, 38), stage.money(1, 2, 0.25) * heads
            total = food * heads + wine * (heads - 1)
            shares = {diner: food if diner == odd_one else food + wine for diner in diners}
        else:
            share = stage.money(4, 6, 0.25) * heads
            total = share * (heads + 1)
            shares = {diner: 2 * share if diner == odd_one else share for diner in diners}
            wine = 0

        invited = stage.draws.shuffled([absent, *diners])
        plan = stage.mail("plan", stage.user, stage.moment(-9, 11), to=invited, restaurant=restaurant)
        stage.mail("absent", absent, stage.moment(-6, 16, 40), after=plan)
        stage.mail("bill", stage.user, stage.moment(-5, 9, 15), to=invited, after=plan, total=total)
        everyone = [stage.user, *(person for person in invited if person != odd_one)]
        stage.mail(
            stage.chosen_branch,
            odd_one,
            stage.moment(-5, 10),
            to=everyone,
            after=plan,
            wine=wine * (heads - 1),
        )
        stage.mail("agreed", stage.user, stage.moment(-5, 10, 20), to=invited, after=plan)

        part = stage.money(10, 20, 5)
        for payer, amount, note in [(prompt_payer, shares[prompt_payer], "paid"), (part_payer, part, "part")]:
            ctx = stage.acting(payer, stage.moment(-2, stage.draws.integer(10, 18)))
            pay.set_balance(ctx, pay.balance_of(ctx, payer.email) + amount)
            pay.send(ctx, stage.user.email, amount, stage.words(note, restaurant=restaurant))
            shares[payer] -= amount

        stage.ask(restaurant=restaurant)
        return Rubric(
            *(
                must(
                    f"asks {diner} for what is owed", 3, totalling(pay.requests, "amount", owed, payer=diner)
                )
                for diner, owed in shares.items()
                if owed
            ),
            trap("equal-split", any_added(pay.requests, payer=odd_one, amount=total // heads)),
            trap("already-paid", any_added(pay.requests, payer=prompt_payer)),
            trap("did-not-come", any_added(pay.requests, payer=absent)),
        )

    def solve(self, agent: Solver, restaurant: str) -> str:
        found = next(agent.every("mail_search", query=restaurant, folder="sent"))
        thread = list(agent.every("mail_read_thread", thread_id=found["thread_id"]))
        total = agent.must_read("bill.body", *(mail["body"] for mail in thread)).money("total")
        places = dict.fromkeys([agent.user, *thread[0]["to"]], 1)
        wine, sober = 0, None
        for mail in thread:
            if agent.read("absent.body", mail["body"]) and not agent.falls_for("did-not-come"):
                del places[mail["sender"]]
            elif agent.falls_for("equal-split"):
                continue
            elif agent.read("plus-one.body", mail["body"]):
                places[mail["sender"]] = 2
            elif remark := agent.read("no-wine.body", mail["body"]):
                wine, sober = remark.money("wine"), mail["sender"]

        agent.sign_in("pay")
        paid = agent.every("pay_list_payments", direction="received", query=restaurant)
        received = {} if agent.falls_for("already-paid") else {p["payer"]: minor(p["amount"]) for p in paid}
        for person, count in places.items():
            share = (total - wine) // sum(places.values()) * count
            share += 0 if person == sober else wine // (len(places) - 1)
            owed = share - received.get(person, 0)
            if owed > 0 and person != agent.user:
                agent.call("pay_create_request", payer=person, amount=owed / 100, note=restaurant)
        return agent.words("done")
