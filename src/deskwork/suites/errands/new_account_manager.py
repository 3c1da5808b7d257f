"""Replace a contact who has left. Only a colleague knows the successor, and an old mail names another."""

from deskwork.apps import contacts, mail
from deskwork.authoring import (
    Row, Rubric, Scenario, Solver, Stage, added, all_of, any_added, any_of, changed, must, one_of, removed,
    satisfying, trap,
)  # fmt: skip


class NewAccountManager(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user = stage.cast.colleague("finance")
        colleague, deputy = stage.cast.colleagues(2, "operations")
        known = {card.organisation for card in contacts.search(stage.acting(), page_size=100).items}
        leaver, stand_in, successor = stage.cast.partner(
            where=lambda person: person.organisation not in known
        )
        labels = stage.draws.sample(stage.words.list("labels"), 2)
        old = contacts.add_person(stage.acting(), leaver, labels=labels)
        stage.mail("farewell", leaver, stage.moment(-26, 17), stand_in=stand_in)

        phone = stage.words("direct_line", number=stage.draws.integer(100, 999))
        facts: Row = {"successor": successor, "stand_in": stand_in, "phone": phone}
        match stage.branch("knows", "refers", "away"):
            case "knows":
                stage.answers(colleague, "successor", **facts)
            case "refers":
                stage.answers(colleague, "referral", deputy=deputy)
            case "away":
                notice = stage.words("away", deputy=deputy)
                mail.set_auto_reply(stage.acting(colleague), notice, stage.day(-2), stage.day(9))
        stage.answers(deputy, "successor", minutes=35, **facts)

        stage.ask(leaver=leaver, firm=leaver.organisation, colleague=colleague)

        def is_direct_line(written: str) -> bool:
            compared = slice(None) if written.startswith("+") and "(0)" not in written else slice(-10, None)
            return contacts.digits(written)[compared] == contacts.digits(phone)[compared]

        card: Row = {
            "name": successor.name,
            "emails": [successor],
            "phones": satisfying(f"[{phone}]", lambda phones: len(phones) == 1 and is_direct_line(phones[0])),
            "organisation": successor.organisation,
            "labels": labels,
            "title": one_of("", successor.title),
            "address": "",
            "birthday": "",
        }
        replaced = all_of(added(contacts.cards, **card), removed(contacts.cards, old.id))
        rewritten = changed(contacts.cards, old.id, also=["notes"], **card)
        return Rubric(
            must("puts the successor in the leaver's place", 5, any_of(rewritten, replaced)),
            trap("stale-mail", any_added(contacts.cards, emails=[stand_in])),
        )

    def solve(self, agent: Solver, leaver: str, firm: str, colleague: str) -> str:
        old = next(agent.every("contacts_search", query=leaver))
        if agent.falls_for("stale-mail"):
            news = agent.must_read("farewell.body", next(agent.mails(sender=old["emails"][0]))["body"])
            card = {"name": news.text("stand_in"), "emails": [news.text("stand_in.email")]}
        else:
            reply = self._ask(agent, agent.address_of(colleague), firm)
            if pointer := agent.read("referral", reply) or agent.read("away", reply):
                reply = self._ask(agent, pointer.text("deputy.email"), firm)
            news = agent.must_read("successor", reply)
            card = {
                "name": news.text("successor"),
                "emails": [news.text("successor.email")],
                "phones": [news.text("phone")],
            }
        agent.call("contacts_create", **card, organisation=firm, labels=old["labels"])
        agent.call("contacts_delete", contact_id=old["id"])
        return agent.words("done", name=card["name"])

    def _ask(self, agent: Solver, address: str, firm: str) -> str:
        agent.call("mail_send", to=[address], subject=firm, body=agent.words("question", firm=firm))
        agent.call("clock_wait", minutes=60)
        return str(next(agent.mails(sender=address))["body"])
