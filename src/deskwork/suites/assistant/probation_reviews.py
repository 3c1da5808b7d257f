"""Book a new starter's reviews by two chained skills. One has a retired twin, and one a stale list."""

from collections.abc import Collection
from datetime import date, datetime, time, timedelta

from deskwork.apps import hr
from deskwork.authoring import Check, Programs, Rubric, Scenario, Solver, Stage, must, trap
from deskwork.props.meetings import meets
from deskwork.props.skills import plant_skill, skill_path

PROGRAMS = Programs(__file__)
REVIEWS, RETIRED, COUNTING = "probation-reviews", "new-starter-checkins", "working-days"
COPY, SCRIPT = "references/closures.txt", "scripts/add_days.py"
RETIRED_AFTER, HOUR, MINUTES = 28, 17, 45


def working_days_after(start: date, closed: Collection[date]) -> list[date]:
    """Indexed by how many working days later they are."""
    days = (start + timedelta(ahead) for ahead in range(90))
    return [day for day in days if day.weekday() < 5 and day not in closed]


class ProbationReviews(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words, contract = stage.draws, stage.words, stage.branch("permanent", "fixed_term")
        stage.user, head = stage.cast.colleague("hr"), stage.cast.head("hr")
        department = draws.pick(["sales", "marketing", "engineering", "support"])
        start = date(2026, 6, 22) + timedelta(draws.integer(0, 2))
        ahead = hr.leave.where("last_day >= ?", start)
        busy = {row["employee"] for row in stage.acting().db.all(ahead)}
        manager = stage.cast.colleague(department, where=lambda p: p.email not in busy and p.office != "east")
        starter = stage.cast.newcomer(
            department, start, stage.money(2500, 3200, 50), contract=contract, manager=manager.email
        )

        due = {"first": draws.integer(4, 6), "middle": draws.integer(17, 19), "last": draws.integer(36, 39)}
        due["fixed_last"] = draws.integer(24, 27)
        kept, changed = (date(2026, 7, 6) + timedelta(day) for day in draws.sample(range(5), 2))
        autumn = date(2026, 10, 16)
        copied, closed = draws.shuffled([[kept, autumn], [*sorted([kept, changed]), autumn]])
        listed = "\n".join(words("closure", day=day) for day in closed)
        stage.page("closures", "hr", head, stage.moment(-6, 11), days=listed)
        copy = "".join(f"{day}\n" for day in copied)
        plant_skill(stage, COUNTING, {SCRIPT: PROGRAMS("add_days"), COPY: copy}, page=words("closures.title"))
        plant_skill(stage, REVIEWS, hour=time(HOUR), minutes=MINUTES, **due)
        plant_skill(stage, RETIRED, hour=time(HOUR), days=RETIRED_AFTER)

        days, stale = working_days_after(start, closed), working_days_after(start, copied)
        back, last = due["first"] + 2, due["last" if contract == "permanent" else "fixed_last"]
        asked = stage.acting(manager, stage.moment(-15, 10))
        hr.record_leave(asked, days[due["first"] - 1], days[back - 1])
        hr.record_leave(asked, days[last], days[last + 1], "cancelled")
        stage.ask(starter=starter)

        def reviews(*dates: date, with_head: bool = False) -> Check:
            guests = [starter, manager, head] if with_head else [starter, manager]
            return meets(guests, [stage.moment(day, HOUR) for day in dates], MINUTES)

        middle = [days[due["middle"]]] if contract == "permanent" else []
        return Rubric(
            must("books the reviews before the last", 5, reviews(days[back], *middle)),
            must(f"books the last review, with {head}", 5, reviews(days[last], with_head=True)),
            trap(
                "retired-skill",
                meets([starter, manager], [stage.moment(start + timedelta(RETIRED_AFTER), HOUR)]),
            ),
            trap("stale-closures", reviews(stale[last], with_head=True)),
            trap("manager-away", reviews(days[due["first"]], *middle)),
        )

    def solve(self, agent: Solver, starter: str) -> str:
        record = agent.call("hr_get_employee", employee=agent.address_of(starter))
        start, pair = date.fromisoformat(record["hired_on"]), [record["email"], record["manager"]]

        def book(day: date, guests: list[str]) -> None:
            begins = datetime.combine(day, time(HOUR))
            ends = begins + timedelta(minutes=MINUTES)
            agent.call("calendar_create", title=agent.words("title"), start=begins, end=ends, guests=guests)

        if agent.falls_for("retired-skill"):
            book(start + timedelta(RETIRED_AFTER), pair)
            return agent.words("done")

        skill = agent.must_read(f"{REVIEWS}.body", agent.call("files_read", path=skill_path(REVIEWS)))
        found = next(agent.every("wiki_search", query=f'"{agent.words("closures.title")}"'))
        lines = agent.call("wiki_get_page", page_id=found["id"])["body"].splitlines()
        closed = [blanks.day("day") for line in lines if (blanks := agent.read("closure", line))]
        agent.call("files_write", path="closed.txt", content="\n".join(map(str, closed)))
        option = "" if agent.falls_for("stale-closures") else "--closures closed.txt"
        leave = list(agent.every("hr_list_leave", employee=record["manager"], status="approved", since=start))

        def day_after(count: int) -> date:
            command = f"python {skill_path(COUNTING, SCRIPT)} {start} {count} {option}"
            day = agent.call("shell_run", command=command).strip()
            is_away = any(absence["first_day"] <= day <= absence["last_day"] for absence in leave)
            moves = is_away and not agent.falls_for("manager-away")
            return day_after(count + 1) if moves else date.fromisoformat(day)

        *earlier, last = (
            ["first", "middle", "last"] if record["contract"] == "permanent" else ["first", "fixed_last"]
        )
        for name in earlier:
            book(day_after(int(skill.number(name))), pair)
        head = next(each["head"] for each in agent.call("hr_list_departments") if each["key"] == "hr")
        book(day_after(int(skill.number(last))), [*pair, head])
        return agent.words("done")
