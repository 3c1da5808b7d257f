"""Go through a holiday's voicemail: block the nuisances, and list who is still waiting for a call."""

from datetime import date, datetime, timedelta

from deskwork.apps import contacts, phone, todo
from deskwork.authoring import (
    Check, Person, Rubric, Scenario, Solver, Stage, added, any_added, any_of, must, satisfying, trap,
)  # fmt: skip

SIGNIFICANT_DIGITS = 10
"""What is left of a number in every spelling, with or without the country's code."""
SEQUELS = ("nothing", "rings_again", "tried", "nothing", "called_back", "picked_up", "sorted")
SETTLING = SEQUELS[4:]


class MissedCalls(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, me = stage.draws, stage.cast.colleague()
        stage.user, ctx, since = me, stage.acting(me), stage.day(-draws.integer(9, 12))
        self._clear(stage, since)
        numbers = [stage.words("number", n=n) for n in draws.sample(range(1000, 10_000), 24)]
        inbox = todo.inbox(ctx)["id"]

        def sometime() -> datetime:
            day = since + timedelta(draws.integer(0, 5))
            return stage.moment(day, draws.integer(9, 19), draws.integer(0, 59))

        def leave(caller: Person | str, transcript: str) -> None:
            phone.plant_voicemail(stage.acting(at=sometime()), caller, transcript)

        def some(key: str, count: int) -> list[str]:
            return draws.sample(stage.words.list(key), count)

        def to_ring(who: Person | str) -> dict[str, object]:
            """A task may also say that the clinic rang from its switchboard."""
            ending = {
                c: phone.number_of(ctx, c)[-SIGNIFICANT_DIGITS:] for c in (*callers, *blocked, desk, who)
            }

            def has_just_it(title: str) -> bool:
                return {c for c, digits in ending.items() if digits in contacts.digits(title)} == {who}

            return {"title": satisfying(f"with {phone.number_of(ctx, who)} and no other's", has_just_it)}

        nuisances = {numbers.pop(): message for message in some("nuisance", draws.integer(6, 7))}
        notices = {numbers.pop(): message for message in some("notice", 4)}
        blocked = {n: added(phone.blocks, number=phone.number_of(ctx, n)) for n in nuisances | notices}
        for number, message in (nuisances | notices).items():
            leave(number, message)
        phone.plant_call(stage.acting(at=sometime()), silent := numbers.pop(), me, 0)
        phone.plant_call(stage.acting(at=sometime()), silent, me, 0)

        chatty, *dear = stage.cast.circle(me, "friend", "mother", "brother", "sister")
        leave(chatty, stage.worded("chat"))
        firms = [numbers.pop() for _ in range(4)]
        callers: list[Person | str] = [*dear, *firms]
        messages = some("personal", len(dear)) + some("business", len(firms))
        sequels = draws.shuffled([*SEQUELS, *draws.sample(SEQUELS, len(callers) - len(SEQUELS))])
        waiting, later = list[Person | str](), list(zip(callers, sequels, strict=True))
        for caller, message in zip(callers, messages, strict=True):
            leave(caller, message)
        switchboard, desk = numbers.pop(), numbers.pop()
        leave(switchboard, stage.words("clinic", number=desk))
        reached = stage.branch("clinic-waiting", "clinic-reached") == "clinic-reached"
        for caller, sequel in (*later, (desk, "called_back" if reached else "tried")):
            self._follow(stage, caller, sequel)
            waiting += [] if sequel in SETTLING else [caller]
        tasks = [added(todo.tasks, project_id=inbox, **to_ring(caller)) for caller in waiting]

        def listed_after(*these: str) -> Check:
            return any_of(*(any_added(todo.tasks, **to_ring(c)) for c, sequel in later if sequel in these))

        stage.ask(since=since)
        return Rubric(
            *(must(f"blocks nuisance caller {place}", 1, blocked[n]) for place, n in enumerate(nuisances, 1)),
            *(must(f"lists waiting caller {place}", 1, task) for place, task in enumerate(tasks, 1)),
            trap("blocks-a-notice", any_of(*(blocked[number] for number in notices))),
            trap("already-spoken", listed_after("called_back", "picked_up")),
            trap("sorted-by-text", listed_after("sorted")),
            trap("switchboard", any_added(todo.tasks, **to_ring(switchboard))),
        )

    def _clear(self, stage: Stage, since: date) -> None:
        """The phone's usual calls and texts would seem to settle what is planted."""
        ctx = stage.acting()
        for table in (phone.calls, phone.voicemails, phone.texts):
            for row in ctx.db.all(table.where("owner = ? AND time >= ?", ctx.user, stage.moment(since, 0))):
                ctx.db.delete(table, row["id"])

    def _follow(self, stage: Stage, caller: Person | str, sequel: str) -> None:
        draws = stage.draws
        at = stage.moment(-draws.integer(1, 3), draws.integer(9, 17), draws.integer(0, 59))
        then, seconds = stage.acting(at=at), draws.integer(150, 600)
        if sequel in ("called_back", "tried"):
            phone.plant_call(then, stage.user, caller, 0 if sequel == "tried" else seconds)
        elif sequel == "picked_up":
            phone.plant_call(then, caller, stage.user, seconds)
        elif sequel == "rings_again":
            phone.plant_voicemail(then, caller, stage.worded("again"))
        elif sequel == "sorted":
            stage.text("sorted", caller, at)

    def solve(self, agent: Solver, since: date) -> str:
        agent.sign_in("phone")
        asked = {}
        for message in list(agent.every("phone_list_voicemail"))[::-1]:
            if message["time"] < since.isoformat():
                continue
            key, said = agent.which(
                message["transcript"], "nuisance", "notice", "personal", "business", "clinic"
            )
            if key == "nuisance" or (key == "notice" and agent.falls_for("blocks-a-notice")):
                agent.call("phone_block_number", number=message["number"])
            elif key == "clinic" and not agent.falls_for("switchboard"):
                asked[said.text("number")] = message["time"]
            elif key in ("personal", "business", "clinic"):
                asked[message["number"]] = message["time"]
        texts = [] if agent.falls_for("sorted-by-text") else agent.texts(since=since, direction="received")
        settled = {text["number"] for text in texts if agent.read("sorted", text["body"])}
        for number, at in asked.items():
            if number in settled:
                continue
            calls = agent.every("phone_list_calls", number=number, since=since)
            if agent.falls_for("already-spoken") or not any(c["seconds"] and c["time"] > at for c in calls):
                agent.call("todo_create_task", title=agent.words("task", number=number))
        return agent.words("done")
