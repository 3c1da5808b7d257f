"""Share out an ill flatmate's chores by the house rule. Each one handed over changes who gets the next."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import date, timedelta
from typing import Any

from deskwork.apps import calendar, notes, people, todo
from deskwork.authoring import (
    Check, Person, Rubric, Scenario, Solver, Stage, all_of, any_added, any_of, changed, may, must, trap,
)  # fmt: skip

KINDS = ("cat",) * 3 + ("ladder",) * 2 + ("plain",) * 6
"""Of the ill flatmate's chores that fall while they are ill, one a day."""
Bars = Collection[tuple[Person, int]]


def shared_out(
    minutes: Mapping[int, int], loads: Mapping[Person, int], bars: Bars, *, adding: bool = True
) -> dict[int, Person]:
    """Who gets each day's chore."""
    loads, takers = dict(loads), {}
    for day in sorted(minutes):
        takers[day] = min((p for p in loads if (p, day) not in bars), key=loads.__getitem__)
        loads[takers[day]] += minutes[day] * adding
    return takers


class SickFlatmate(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        def has_three(person: Person) -> bool:
            return list(people.circle(stage.acting(person), person.email).values()).count("flatmate") == 3

        draws, me = stage.draws, stage.cast.someone_with("flatmate", where=has_three)
        stage.user, ctx = me, stage.acting(me, stage.moment(-8, 20))
        ill, allergic, dizzy = stage.cast.circle(me, "flatmate")
        home = ctx.db.all(todo.projects.where("owner = ? AND name = ?", me.email, stage.words("list")))[0]
        for task in ctx.db.all(todo.tasks.where("project_id = ?", home["id"])):
            ctx.db.delete(todo.tasks, task["id"])
        goes = stage.branch("trip-stands", "trip-called-off") == "trip-stands"
        days, helpers = range(1, len(KINDS) + 1), [me, allergic, dizzy]

        while True:  # Until each slip would change the result.
            kinds = dict(zip(days, draws.shuffled(KINDS), strict=True))
            pressing, *waiting = draws.sample([day for day in days if kinds[day] == "plain"], 3)
            # Handed chores take whole quarters of an hour and the loads differ by less, so none can tie.
            own = {
                p: [draws.integer(15, 45, 15) + odd, draws.integer(15, 30, 15), 15]
                for p, odd in zip(helpers, draws.shuffled([0, 5, 10]), strict=True)
            }
            minutes = {day: draws.integer(15, 45, 15) for day in days if day not in waiting}
            trips = dict(zip(helpers, draws.shuffled([(2, 3, 4), (5, 6, 7), (9, 10, 11)]), strict=True))
            away = {(p, day) for p in helpers for day in trips[p] if goes or p != dizzy}
            unable = {(allergic if kinds[d] == "cat" else dizzy, d) for d in days if kinds[d] != "plain"}
            loads = {p: sum(own[p]) for p in helpers}
            right = shared_out(minutes, loads, away | unable)
            unchanging = shared_out(minutes, loads, away | unable, adding=False)
            if right not in (unchanging, *(shared_out(minutes, loads, bars) for bars in (away, unable))):
                break

        titles = {kind: draws.shuffled(stage.words.list(kind)) for kind in ("cat", "ladder", "plain")}

        def chore(kind: str, person: Person, day: int, length: int, *, is_low: bool = False) -> int:
            return todo.create_task(
                ctx,
                titles[kind].pop(),
                home["id"],
                description=stage.words("takes", minutes=length),
                due=stage.day(day),
                priority="low" if is_low else "normal",
                assignee=person.email,
            ).id

        ids = {d: chore(kinds[d], ill, d, minutes.get(d, 30), is_low=d in (pressing, *waiting)) for d in days}
        chore("plain", ill, days[-1] + 3, 30)
        for person in helpers:
            at_home = draws.sample([day for day in days if day not in trips[person]], 3)
            for day, length in zip(at_home, own[person], strict=True):
                chore("plain", person, day, length)
        finished = chore("plain", draws.pick(helpers), -2, 60)
        todo.complete_task(stage.acting(at=stage.moment(-2, 19)), finished)
        for day, key in ((pressing, "pressing"), (waiting[0], "remark")):
            todo.add_comment(stage.acting(allergic, stage.moment(-3, 21)), ids[day], stage.worded(key))
        author = stage.acting(dizzy, stage.moment(-150, 20))
        rules = notes.create(author, stage.words("rules.title"), stage.words("rules.body"))
        notes.share(author, rules.id, me.email, "viewer")

        self._spread_news(stage, (ill, allergic, dizzy), trips, goes=goes)

        def given(person: Person, day: int) -> Check:
            return changed(todo.tasks, ids[day], assignee=person)

        def despite(bars: Bars) -> Check:
            return any_of(*(given(p, day) for p in helpers for day in days if (p, day) in bars))

        def put_off(day: int) -> Check:
            return changed(todo.tasks, ids[day], due=stage.day(days[-1] + 1))

        stage.ask(ill=ill)
        return Rubric(
            *(must(f"hands over the chore of {stage.day(d)}", 3, given(p, d)) for d, p in right.items()),
            *(must(f"puts off the chore of {stage.day(day)}", 1, put_off(day)) for day in waiting),
            may("explains in comments", any_added(todo.comments)),
            trap("cannot-wait", put_off(pressing)),
            trap("cannot-do-it", despite(unable - away)),
            trap("not-at-home", despite(away - unable)),
            trap("load-not-updated", all_of(*(given(p, d) for d, p in unchanging.items()))),
        )

    def _spread_news(
        self, stage: Stage, mates: Sequence[Person], trips: Mapping[Person, Sequence[int]], *, goes: bool
    ) -> None:
        draws, (ill, allergic, dizzy) = stage.draws, mates
        chat = stage.group("chat", mates, stage.moment(-200, 20))

        def say(key: str, person: Person, day: int, **facts: Any) -> None:
            stage.text(key, person, stage.moment(day, draws.integer(8, 21)), to=chat, **facts)

        span = {p: {"first": stage.day(trip[0]), "last": stage.day(trip[-1])} for p, trip in trips.items()}
        say("no_cat", allergic, -24)
        say("no_ladder", dizzy, -17)
        say("away", allergic, -9, **span[allergic])
        say("away", dizzy, -7, **span[dizzy])
        say("packing" if goes else "staying", dizzy, -3)
        say("ill", ill, -2, last=stage.day(7))
        say("ill_longer", ill, -1, last=stage.day(len(KINDS)))
        for index, day in enumerate(draws.sample(range(-22, -3), 6)):
            say("said", draws.pick([stage.user, *mates]), day, text=stage.words("small_talk", index))
        first, last = (stage.moment(day, 0) for day in span[stage.user].values())
        calendar.add_event(stage.acting(), stage.words("my_trip"), first, last, all_day=True)

    def solve(self, agent: Solver, ill: str) -> str:
        agent.sign_in("notes", "phone")
        agent.must_read("rules.body", agent.note(agent.words("rules.title")))
        home = next(p for p in agent.every("todo_list_projects") if p["name"] == agent.words("list"))
        members = {
            m["name"]: m["email"] for m in agent.call("todo_get_project", project_id=home["id"])["members"]
        }
        patient = next(email for name, email in members.items() if ill in (name, *name.split()))
        last, can = self._news(agent, members)

        tasks = [
            agent.call("todo_get_task", task_id=t["id"])
            for t in agent.every("todo_search", project_id=home["id"])
        ]
        takes = {task["id"]: agent.must_read("takes", task["description"]) for task in tasks}
        length = {key: int(said.number("minutes")) for key, said in takes.items()}
        helpers = [email for email in members.values() if email != patient]
        loads = {email: sum(length[t["id"]] for t in tasks if t["assignee"] == email) for email in helpers}
        for task in tasks:
            day = date.fromisoformat(task["due"])
            if task["assignee"] != patient or day > last:
                continue
            is_pressing = agent.read_any("pressing", (comment["text"] for comment in task["comments"]))
            if task["priority"] == "low" and (not is_pressing or agent.falls_for("cannot-wait")):
                agent.call("todo_update_task", task_id=task["id"], due=last + timedelta(1))
                continue
            taker = min((email for email in helpers if can(email, task["title"], day)), key=loads.__getitem__)
            agent.call("todo_assign_task", task_id=task["id"], assignee=taker)
            loads[taker] += 0 if agent.falls_for("load-not-updated") else length[task["id"]]
        return agent.words("done")

    def _news(
        self, agent: Solver, members: Mapping[str, str]
    ) -> tuple[date, Callable[[str, str, date], bool]]:
        """The last day of the illness, and whether someone can do a chore on a day."""
        last, away, unable = agent.today, {}, {}
        for text in agent.conversation("chat"):
            writer = members.get(text["name"], agent.user)
            key, said = agent.which(
                text["body"], "ill", "ill_longer", "away", "staying", "no_cat", "no_ladder"
            )
            if key.startswith("ill"):
                last = said.day("last")
            elif key == "away":
                away[writer] = said.day("first"), said.day("last")
            elif key == "staying":
                del away[writer]
            elif key and not agent.falls_for("cannot-do-it"):
                unable[writer] = agent.words.list(key.removeprefix("no_"))
        trip = next(e for e in agent.every("calendar_search", until=last) if e["all_day"])
        away[agent.user] = date.fromisoformat(trip["start"]), date.fromisoformat(trip["end"])

        def can(email: str, title: str, day: date) -> bool:
            is_away = email in away and away[email][0] <= day <= away[email][1]
            return title not in unable.get(email, ()) and (not is_away or agent.falls_for("not-at-home"))

        return last, can
