"""Empty a wallet down to what is still needed. Not every pending request is one to pay."""

from deskwork.apps import pay, profile
from deskwork.authoring import Rubric, Scenario, Solver, Stage, any_added, minor, must, totalling, trap


class CashOut(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, stage.user = stage.draws, stage.cast.colleague()
        debtor, refused, *askers = stage.cast.circle(stage.user, "friend")
        savings = profile.issue_card(stage.acting(), stage.words("card"), stage.money(900, 3000), 2029)
        balance, cushion = stage.money(380, 640, 0.1), stage.money(20, 60, 10)
        pay.set_balance(stage.acting(at=stage.moment(-1, 8)), balance)

        what_for, asked = draws.shuffled(stage.words.list("what_for")), {}
        for friend in draws.shuffled([refused, *askers]):
            ctx = stage.acting(friend, stage.moment(draws.integer(-9, -4), draws.integer(9, 17)))
            asked[friend] = pay.create_request(ctx, stage.user.email, stage.money(8, 45), what_for.pop())
        pay.decline_request(stage.acting(at=stage.moment(-3, 9)), asked[refused].id)
        lent = stage.money(15, 40)
        pay.create_request(stage.acting(at=stage.moment(-3, 13)), debtor.email, lent, what_for.pop())

        generous, patient, *_ = askers
        stage.text("no_rush", patient, stage.moment(-2, draws.integer(9, 21)))
        stage.text("off", generous, stage.moment(-2, draws.integer(9, 21)))
        if stage.branch("called-off", "on-again") == "on-again":
            stage.text("on_again", generous, stage.moment(-1, draws.integer(9, 21)))
        else:
            askers.remove(generous)

        spare = balance - cushion - sum(asked[friend].amount for friend in askers)
        stage.ask(cushion=cushion)
        withdrawn = totalling(pay.card_transfers, "amount", spare, kind="withdrawal", card_id=savings.id)
        return Rubric(
            must("moves just what can be spared", 5, withdrawn),
            trap("own-request", any_added(pay.card_transfers, amount=spare - lent)),
        )

    def solve(self, agent: Solver, cushion: int) -> str:
        agent.sign_in("pay", "phone")
        spare = minor(agent.call("pay_get_balance")["balance"]) - cushion
        book = agent.contacts()
        for request in agent.every("pay_list_requests", status="pending"):
            stands = agent.falls_for("own-request")
            if request["payer"] == agent.user:
                number, day = book[request["requester"]]["phones"][0], request["time"][:10]
                texts = [text["body"] for text in agent.texts(number=number, since=day)]
                stands = not agent.read_any("off", texts) or bool(agent.read_any("on_again", texts))
            spare -= minor(request["amount"]) if stands else 0
        card = next(card for card in agent.call("profile_list_cards") if card["label"] == agent.words("card"))
        agent.call("pay_withdraw", card_id=card["id"], amount=spare / 100)
        return agent.words("done")
