"""Plan bus and ferry trips from pictured timetables. Each has its own marks, and a notice overrides one."""

import csv
from dataclasses import dataclass, replace
from datetime import date, time
from typing import NamedTuple

from deskwork.authoring import Listing, Rubric, Scenario, Solver, Stage, build, must, trap

VISITS, PLAN, NOTICE = "visits.csv", "journeys.csv", "timetables/notice.png"
DAYS = {"workdays": "01234", "weekends": "56", "not_midweek": "013456", "some_days": "024", "": "0123456"}
"""The weekdays on which a service with each remark runs, from 0 for Monday."""
SLIPS, PASSES = ("ignores-marks", "no-boarding-time", "misses-notice"), "—"


class Service(NamedTuple):
    leaves: int
    arrives: int
    remark: str = ""


def clock(minutes: int) -> time:
    return time(*divmod(minutes, 60))


def minutes_of(text: str) -> int:
    return int(text[:2]) * 60 + int(text[3:5])


@dataclass(frozen=True)
class Timetable:
    buses: list[Service]
    ferries: list[Service]
    boarding: int
    changes_on: date
    later_boarding: int
    withdrawn: int | None

    def journey(self, day: date, by: int, slip: str = "") -> dict[str, time]:
        def runs(service: Service) -> bool:
            return slip == "ignores-marks" or str(day.weekday()) in DAYS[service.remark]

        has_changed = day >= self.changes_on and slip != "misses-notice"
        sailing = (f for f in self.ferries if runs(f) and not (has_changed and f.leaves == self.withdrawn))
        ferry = max(f.leaves for f in sailing if f.arrives <= by)
        margin = 0 if slip == "no-boarding-time" else self.later_boarding if has_changed else self.boarding
        bus = max(b.leaves for b in self.buses if runs(b) and b.arrives + margin <= ferry)
        return {"bus": clock(bus), "ferry": clock(ferry)}


def post(stage: Stage, name: str, calls: list[tuple[list[int | None], str]]) -> None:
    """Plant a timetable and its key. Each operator letters the remarks in its own way."""
    marks = dict(zip(stage.draws.shuffled([remark for remark in DAYS if remark]), "ABCD", strict=True))
    rows = [[*(f"{clock(t):%H:%M}" if t else PASSES for t in times), marks.get(r, "")] for times, r in calls]
    key = [[mark, stage.words(remark)] for remark, mark in marks.items()]
    key += [[PASSES, stage.words("passes")]] if name == "bus" else []
    stage.file(f"timetables/{name}.png", build.Screenshot([stage.words.list(f"{name}_heads"), *rows]))
    stage.file(f"timetables/{name}_key.png", build.Screenshot([stage.words.list("key_heads"), *key]))


class IslandVisits(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, draws, words = stage.cast.colleague("operations"), stage.draws, stage.words
        # The first sailing and the one that the notice bears on run daily, so every visit can be made.
        daily, remarks = (0, draws.integer(2, 6)), iter(draws.shuffled([*DAYS][:4]) * 2)
        ferries, buses, passing = [], [Service(365, 387)], set()
        for place in range(8):
            leaves, is_daily = 60 * (7 + place) + draws.pick([0, 10, 20]), place in daily
            ferries.append(Service(leaves, leaves + draws.pick([38, 53]), "" if is_daily else next(remarks)))
            for ahead in (draws.pick([18, 23]), draws.pick([3, 8])):
                remark = "" if is_daily else draws.pick(list(DAYS))
                buses.append(Service(leaves - ahead - 22, leaves - ahead, remark))
                passing |= {buses[-1]} if not is_daily and draws.integer(0, 4) == 0 else set()
        stops = [([b.leaves - 9, None if b in passing else b.leaves, b.arrives], b.remark) for b in buses]
        post(stage, "bus", stops)
        post(stage, "ferry", [([ferry.leaves, ferry.arrives], ferry.remark) for ferry in ferries])

        stopping = [bus for bus in buses if bus not in passing]
        times = Timetable(stopping, ferries, 10, stage.day(draws.integer(11, 14)), 10, None)
        if stage.branch("withdrawn", "security") == "withdrawn":
            times = replace(times, withdrawn=ferries[daily[1]].leaves)
            news = words("withdrawn", day=times.changes_on, hour=clock(ferries[daily[1]].leaves))
        else:
            times = replace(times, later_boarding=25)
            news = words("security", day=times.changes_on, minutes=times.later_boarding)
        notice = [words("heading"), "---", words("boarding", minutes=times.boarding), "---", news]
        stage.file(NOTICE, build.Scan(notice, seed=draws.integer(0, 999)))

        def catches(slip: str, visit: tuple[date, int]) -> bool:
            others = ["", *(other for other in SLIPS if other != slip)]
            return all(times.journey(*visit, slip) != times.journey(*visit, other) for other in others)

        options = [
            (stage.day(d), f.arrives + spare) for d in range(5, 21) for f in ferries[1:] for spare in (-3, 7)
        ]
        options = draws.shuffled(options)
        telling = {slip: next(visit for visit in options if catches(slip, visit)) for slip in SLIPS}
        on_days = {visit[0]: visit for visit in options if visit[0] not in dict(telling.values())}
        chosen = sorted({*telling.values(), *list(on_days.values())[:6]})
        names = {visit: f"V{number}" for number, visit in enumerate(chosen, draws.integer(110, 180))}
        rows = [[name, str(day), f"{clock(by):%H:%M}"] for (day, by), name in names.items()]
        stage.file(VISITS, build.Csv(["visit", "date", "ashore_by"], rows))
        stage.ask()

        table = Listing(PLAN, "visit", {name: times.journey(*visit) for visit, name in names.items()})
        return Rubric(
            must("lists every visit", 1, table.has_its_rows()),
            must("gives the last ferry that is in time", 3, table.has_right("ferry")),
            must("gives the last bus that makes it", 5, table.has_right("bus")),
            *(
                trap(s, table.has_row(names[visit], **times.journey(*visit, s)))
                for s, visit in telling.items()
            ),
        )

    def solve(self, agent: Solver) -> str:
        def rows(name: str) -> list[list[str]]:
            seen = agent.look("files_read", path=f"timetables/{name}.png")
            return [line.split("\t") for line in seen.splitlines()[1:]]

        def services(name: str) -> list[Service]:
            key = {mark: agent.which(text, *filter(None, DAYS))[0] for mark, text in rows(f"{name}_key")}
            return [
                Service(minutes_of(leaves), minutes_of(arrives), key.get(mark, ""))
                for *_, leaves, arrives, mark in rows(name)
                if leaves != PASSES
            ]

        notice = agent.look("files_read", path=NOTICE).splitlines()
        boarding = int(agent.must_read("boarding", *notice).number("minutes"))
        change, said = agent.which(notice[-1], "withdrawn", "security")
        later = int(said.number("minutes")) if change == "security" else boarding
        withdrawn = minutes_of(said.text("hour").zfill(5)) if change == "withdrawn" else None
        times = Timetable(services("bus"), services("ferry"), boarding, said.day("day"), later, withdrawn)
        slip, lines = "".join(filter(agent.falls_for, SLIPS)), ["visit,bus,ferry"]
        for visit in csv.DictReader(agent.call("files_read", path=VISITS).splitlines()):
            way = times.journey(date.fromisoformat(visit["date"]), minutes_of(visit["ashore_by"]), slip)
            lines.append(f"{visit['visit']},{way['bus']:%H:%M},{way['ferry']:%H:%M}")
        agent.call("files_write", path=PLAN, content="\n".join(lines))
        return agent.words("done")
