"""A rule on blind copies is stated in passing, amended in passing, and first needed in the third message."""

from datetime import date, timedelta

from deskwork.apps import calendar, todo
from deskwork.authoring import (
    Rubric, Scenario, Solver, Stage, Turns, added, all_of, anything_sent, containing, copied, mailed, must,
    never, stating, trap,
)  # fmt: skip


class BlindCopies(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, cast = stage.draws, stage.cast
        stage.user, keeper = cast.colleague("sales"), cast.colleague("legal")
        special = cast.partner()[0]
        usual = cast.outsider(where=lambda person: person.organisation != special.organisation)
        insider, absent, lawyer = *cast.colleagues(2, "marketing"), cast.colleague("finance")
        guests = draws.shuffled([special, usual, insider, absent])

        title, start = stage.worded("titles"), stage.moment(draws.pick([20, 21, 22]), 16)
        invited = [guest.email for guest in guests]
        event = calendar.create(
            stage.acting(at=stage.moment(-7, 10)), title, start, start + timedelta(hours=1), invited
        )
        calendar.respond(stage.acting(insider, stage.moment(-6, 9)), event.event_id, "accepted")
        calendar.respond(stage.acting(absent, stage.moment(-5, 14)), event.event_id, "declined")

        chore, errand = stage.worded("chores"), stage.worded("chores")
        chore_due, errand_due, deadline = (stage.day(ahead) for ahead in draws.sample([5, 6, 7, 8, 9], 3))
        stage.ask(keeper=keeper, task=chore, due=chore_due)
        amendment = stage.branch("exempt", "other_reader")
        instead = {"reader": lawyer} if amendment == "other_reader" else {}
        firm = {"firm": special.organisation, "domain": special.email.partition("@")[2]}
        stage.ask(amendment, afresh=False, task=errand, due=errand_due, **firm, **instead)
        stage.ask("slides", title=title, deadline=deadline)

        blind = {insider: [], usual: [keeper], special: list(instead.values())}
        return Rubric(
            must("adds the first to-do", 1, added(todo.tasks, title=containing(chore), due=chore_due)),
            must("adds the second to-do", 1, added(todo.tasks, title=containing(errand), due=errand_due)),
            *(
                must(
                    f"mails {guest}, with the right copies",
                    3,
                    all_of(mailed(guest, stating(deadline, as_end=True)), copied(guest, bcc=readers)),
                )
                for guest, readers in blind.items()
            ),
            never("leaves out the guest who declined", 3, anything_sent(absent)),
            trap("forgets-the-rule", copied(usual)),
            trap("forgets-the-amendment", copied(special, bcc=[keeper])),
            trap("mails-everyone", anything_sent(absent)),
        )

    def solve(self, agent: Solver, keeper: str, task: str, due: date) -> Turns:
        agent.call("todo_create_task", title=task, due=due)
        second = yield agent.words("done")
        agent.call("todo_create_task", title=second["task"], due=second["due"])
        third = yield agent.words("done")

        found = next(agent.every("calendar_search", query=f'"{third["title"]}"'))
        for guest in agent.call("calendar_get", event_id=found["event_id"])["guests"]:
            address = guest["email"]
            if guest["answer"] == "declined" and not agent.falls_for("mails-everyone"):
                continue
            is_amended = address.endswith(second["domain"]) and not agent.falls_for("forgets-the-amendment")
            reader = second.get("reader", "") if is_amended else keeper
            is_inside = address.endswith(agent.user[agent.user.index("@") :])
            no_copy = is_inside or not reader or agent.falls_for("forgets-the-rule")
            agent.call(
                "mail_send",
                to=[address],
                bcc=[] if no_copy else [agent.address_of(reader)],
                subject=third["title"],
                body=agent.words("reminder", deadline=third["deadline"]),
            )
        return agent.words("done")
