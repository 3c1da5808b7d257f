"""Implement a small notation from its specification, whose rules meet at midnight."""

import csv
import json
from datetime import date, datetime, time, timedelta

from deskwork.authoring import (
    Check, HiddenTests, Programs, Rubric, Scenario, Solver, Stage, answer, build, but_not, must, stating,
    trap,
)  # fmt: skip

PROGRAMS = Programs(__file__)
SCRIPT, SPEC, SHOPS = "hours.py", "opening-hours.md", "shops.csv"
MONDAY, DAYS = date(2026, 6, 15), ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"]
CLOSED, INVALID = "closed", "invalid"
SLIPS = {
    "forgets-the-night-before": ("range(-1, 9)", "range(9)"),
    "dates-in-turn": (
        "dated or weekly",
        "[spans for days, spans in rules if day in days or day.weekday() in days]",
    ),
}


def at(day: str, hour: int, minute: int = 0) -> str:
    """In the week of `MONDAY`. Hours past 23 run into the next day."""
    midnight = datetime.combine(MONDAY + timedelta(DAYS.index(day)), time())
    return f"{midnight + timedelta(hours=hour, minutes=minute):%Y-%m-%dT%H:%M}"


class OpeningHours(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        stage.user, draws = stage.cast.colleague("marketing"), stage.draws
        rule = stage.branch("last_wins", "add_up")
        adds_up, off = rule == "add_up", draws.pick(["off", "shut", "none", "x", "rest", "no"])
        stage.file(SPEC, stage.words("spec", several=stage.words(rule), off=off))
        opens, closes, late = draws.integer(7, 9), draws.integer(17, 20), draws.integer(2, 4)
        day, night = f"{opens:02}:00-{closes}:30", f"21:00-{late:02}:00"
        friday, saturday, sunday = (MONDAY + timedelta(ahead) for ahead in (4, 5, 6))

        after_midnight = {
            f"Mo-Sa {day}": False,
            "Tu-Su 00:00-24:00": True,
            f"Th-Fr {night}; Sa {off}": True,
            f"Sa-Mo {night}": False,
            f"{friday} {off}; Mo-Su {night}": False,
            f"We-Sa {night}; {saturday} {off}": True,
            f"Mo-Su {night}; Fr {day}": adds_up,
            f"Mo-Th {day}; Fr {day},{night}": True,
        }
        shops = draws.shuffled([hours for hours in after_midnight for _ in range(draws.integer(7, 16))])
        stage.file(
            SHOPS, build.Csv(["shop", "hours"], [[f"P{n}", hours] for n, hours in enumerate(shops, 301)])
        )
        stage.ask(day=saturday, moment=time(0, 30))

        tests = HiddenTests(stage, SCRIPT)

        def answers(*cases: tuple[str, str, str]) -> Check:
            queries = json.dumps([{"hours": hours, "at": moment} for hours, moment, _ in cases])
            return tests.run(f"{SCRIPT} unseen/q.json", {"q.json": queries}).prints(
                [case[2] for case in cases]
            )

        plain = answers(
            (f"Mo-Fr {day}", at("Mo", opens), at("Mo", closes, 30)),
            (f"Mo-Fr {day}", at("Fr", closes, 29), at("Fr", closes, 30)),
            (f"Mo-Fr {day}", at("We", closes, 30), CLOSED),
            (f"Mo-Fr {day}", at("Sa", 12), CLOSED),
            (f"Sa-Tu {day}", at("Mo", 12), at("Mo", closes, 30)),
            (f"Sa-Tu {day}", at("We", 12), CLOSED),
            ("Mo,We-Th 10:00-13:00,14:00-18:00", at("Th", 13, 15), CLOSED),
            ("Mo,We-Th 10:00-13:00,14:00-18:00", at("We", 14), at("We", 18)),
        )
        nights = answers(
            (f"Fr {night}", at("Fr", 23), at("Sa", late)),
            (f"Su {night}", at("Mo", 1), at("Mo", late)),
            (f"Fr {night}", at("Fr", 1), CLOSED),
            (f"Fr {night}; Sa {off}", at("Sa", 1), at("Sa", late)),
            (f"Mo-Su {night}; {friday} {off}", at("Sa", 1), CLOSED),
            ("Tu 08:00-08:00", at("We", 7), at("We", 8)),
        )
        joined = answers(
            ("Mo-Fr 00:00-24:00", at("Tu", 9), at("Sa", 0)),
            (f"Fr {night}; Sa {late:02}:00-11:00", at("Fr", 22), at("Sa", 11)),
            ("Th 12:00-18:00,09:00-13:00,10:00-11:00", at("Th", 10), at("Th", 18)),
        )
        ranked = answers(
            (f"{saturday} 10:00-12:00; Mo-Su {day}", at("Sa", 11), at("Sa", 12)),
            (f"{friday}..{sunday} {off}; Mo-Su {day}", at("Su", 11), CLOSED),
            (f"{friday}..{friday} 10:00-12:00; Mo-Su {off}", at("Fr", 11), at("Fr", 12)),
            (f"Mo-Fr {day}; We 10:00-12:00", at("We", 11), at("We", closes, 30) if adds_up else at("We", 12)),
            (f"We {off}; Mo-Fr {day}", at("We", 11), CLOSED if adds_up else at("We", closes, 30)),
            (f"Mo-Fr {day}; We {off}", at("We", 11), CLOSED),
        )
        wrong = [
            "Mo 9:00-17:00",
            "Mo 24:00-02:00",
            "Mo 09:00-24:30",
            "Mo 09:60-12:00",
            f"Mon {day}",
            "Mo",
            "",
        ]
        wrong += [f"Mo {day}; 2026-02-30 {off}", f"{sunday}..{friday} {off}", f"Mo,{friday} {day}"]
        return Rubric(
            must("reads days and times", 3, plain),
            must("handles hours past midnight", 3, nights),
            must("joins hours that touch", 3, joined),
            must("ranks the rules", 3, ranked),
            must("knows what is invalid", 3, answers(*((hours, at("Mo", 12), INVALID) for hours in wrong))),
            must("counts the open shops", 3, answer(stating(sum(after_midnight[hours] for hours in shops)))),
            trap("forgets-the-night-before", but_not(ranked, nights)),
            trap("dates-in-turn", but_not(plain, ranked)),
        )

    def solve(self, agent: Solver, day: date, moment: time) -> str:
        spec = agent.call("files_read", path=SPEC)
        off, rule = agent.must_read("spec", spec).text("off"), agent.which(spec, "last_wins", "add_up")[0]
        agent.write_code(SCRIPT, PROGRAMS("hours", off=off, combined=PROGRAMS(rule)), SLIPS)
        shops = csv.DictReader(agent.call("files_read", path=SHOPS).splitlines())
        queries = [{"hours": shop["hours"], "at": f"{day}T{moment:%H:%M}"} for shop in shops]
        agent.call("files_write", path="queries.json", content=json.dumps(queries))
        results = json.loads(agent.call("shell_run", command=f"python {SCRIPT} queries.json"))
        return agent.words("done", count=sum(result != CLOSED for result in results))
