"""Find who will lack a safety course on the day of an inspection, enrol them and list them."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

from deskwork.apps import hr, lms, people, wiki
from deskwork.authoring import (
    Check, Finding, Listing, Person, Row, Rubric, Scenario, Solver, Stage, added, all_of, any_added, gate,
    must, opens, trap,
)  # fmt: skip

LIST = "training.xlsx"
INSPECTION = date(2026, 7, 31)
# Mondays. A pass from the second run lapses before the inspection, unless passes have been extended.
PAST = (date(2025, 3, 10), date(2025, 6, 30), date(2026, 2, 9))
COMING = (date(2026, 6, 22), date(2026, 7, 20))
WEEK = timedelta(4)


class TrainingCompliance(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, key = stage.draws, stage.draws.pick(["operations", "support", "sales"])
        stage.user, director = stage.cast.colleague("hr"), stage.cast.head("hr")
        ctx, extended = stage.acting(), stage.branch("as-written", "extended") == "extended"
        page = stage.page("policy", "hr", director, stage.moment(-480, 11), months=12)
        wiki.add_comment(stage.acting(at=stage.moment(-21, 10)), page, stage.words("query"))
        ruling = stage.words(stage.chosen_branch, months=15)
        wiki.add_comment(stage.acting(director, stage.moment(-16, 14)), page, ruling)

        staff = people.employees(ctx, key)
        veterans = {row["email"] for row in ctx.db.all(hr.employees.where("hired_on < ?", PAST[0]))}
        named = stage.cast.colleagues(7, key, where=lambda person: person.email in veterans)
        lapsed, lapsing, failed, leaver, away, booked, retaken = named
        untrained, *others = draws.shuffled([person for person in staff if person not in named])
        mark = draws.pick([60, 70])
        good, poor = (mark + 5, 98), (mark - 20, mark - 2)
        results = [
            {lapsed: good, failed: good, away: good, leaver: good, retaken: poor},
            {lapsing: good, booked: poor, retaken: poor},
            {failed: poor, retaken: (mark, mark + 4)} | dict.fromkeys(others, good),
        ]
        for monday, ranges in zip(PAST, results, strict=True):
            scores = {person: draws.integer(*ranges[person]) for person in draws.shuffled(list(ranges))}
            _examine(stage, _open_run(stage, director, monday, mark), scores)
        runs = {monday: _open_run(stage, director, monday, mark)["id"] for monday in COMING}
        lms.enrol(stage.acting(director, stage.moment(-6, 15)), runs[COMING[0]], booked.email)
        hr.terminate(stage.acting(director, stage.moment(-9, 12)), leaver.email, date(2026, 7, 17))
        hr.record_leave(
            stage.acting(away, stage.moment(-45, 9)), stage.day(-2), date(2026, 7, 10), kind="unpaid"
        )
        hr.record_leave(stage.acting(lapsed, stage.moment(-20, 9)), COMING[0], COMING[0] + WEEK, "declined")

        stage.ask(department=ctx.db.get(people.departments, key)["name"], inspection=INSPECTION)
        passed = {lapsed: PAST[0], failed: PAST[0], away: PAST[0], booked: None, untrained: None}
        passed |= {} if extended else {lapsing: PAST[1]}
        starts = {person: COMING[person == away] for person in passed}
        rows = {p: {"Passed": monday and monday + WEEK, "Starts": starts[p]} for p, monday in passed.items()}
        table = Listing(LIST, "Employee", rows)
        places = {
            p: added(lms.enrolments, student=p, course_id=runs[starts[p]]) for p in passed if p != booked
        }
        return Rubric(
            gate("the workbook opens", opens(LIST)),
            must("enrols the one on long leave in the later run", 3, places.pop(away)),
            must("enrols the others in the next run", 5, all_of(*places.values())),
            must("lists just those who lack the course", 3, table.has_its_rows()),
            must("says when each last passed and next starts", 3, table.has_right("Passed", "Starts")),
            trap("leaver", any_added(lms.enrolments, student=leaver)),
            trap("long-leave", any_added(lms.enrolments, student=away, course_id=runs[COMING[0]])),
            trap("failed-counts", all_of(table.has_row(lapsed), _lacks(table, failed))),
            trap("validity", table.has_row(lapsing) if extended else _lacks(table, lapsing)),
        )

    def solve(self, agent: Solver, department: str, inspection: date) -> str:
        policy, comments = agent.page("policy"), agent.comments("policy")
        months = int((agent.read_any("extended", comments) or policy).number("months"))
        if agent.falls_for("validity"):
            months = 12 if months > 12 else 14
        passed: dict[str, date] = {}
        enrolled: dict[str, Any] = {}
        runs = list(agent.every("lms_list_courses", query=agent.words("subject")))[::-1]
        for run in runs:
            if run["stage"] == "coming":
                enrolled |= {s["student"]: run for s in agent.every("lms_list_students", course_id=run["id"])}
                continue
            mark = agent.call("lms_get_course", course_id=run["id"])["pass_mark"]
            for standing in agent.every("lms_get_gradebook", course_id=run["id"]):
                if standing["total"] >= mark or agent.falls_for("failed-counts"):
                    passed[standing["student"]] = date.fromisoformat(run["ends_on"])

        leave = list(
            agent.every("hr_list_leave", department=department, status="approved", since=agent.today)
        )
        rows: list[list[object]] = [["Employee", "Passed", "Starts"]]
        for record in agent.every("hr_list_employees", department=department):
            who, last = record["email"], passed.get(record["email"])
            if last and (inspection.year - last.year) * 12 + inspection.month - last.month < months:
                continue
            if (record["leaving_on"] or "9") < str(inspection) and not agent.falls_for("leaver"):
                continue
            own = [each for each in leave if each["employee"] == who and not agent.falls_for("long-leave")]
            run = enrolled.get(who) or next(
                run
                for run in runs
                if run["stage"] == "coming"
                and not any(
                    a["first_day"] <= run["ends_on"] and run["starts_on"] <= a["last_day"] for a in own
                )
            )
            if who not in enrolled:
                agent.call("lms_enrol", course_id=run["id"], student=who)
            rows.append([record["name"], last, run["starts_on"]])
        agent.call("excel_create", path=LIST)
        agent.call("excel_write", path=LIST, rows=rows)
        agent.call("excel_format", path=LIST, formats=[{"range": "A:C", "autofit": True}])
        return agent.words("done")


def _lacks(table: Listing, person: Person) -> Check:
    listed = table.has_row(person)
    return Check(f"no row for {person}", lambda work: Finding(not listed(work).ok, listed(work).found))


def _open_run(stage: Stage, teacher: Person, monday: date, mark: int) -> Row:
    ctx = stage.acting(teacher, stage.moment(min(monday, stage.today) - timedelta(20), 10))
    title = stage.words("run", subject=stage.words("subject"), start=monday)
    return lms.create_course(ctx, title, monday, monday + WEEK, 30, pass_mark=mark).model_dump()


def _examine(stage: Stage, run: Row, scores: Mapping[Person, int]) -> None:
    teacher = people.by_email(stage.acting(), run["teacher"])
    before, after = (stage.acting(teacher, stage.moment(run[end], 16)) for end in ("starts_on", "ends_on"))
    due = stage.moment(run["ends_on"], 12)
    test = lms.create_assignment(before, run["id"], stage.words("test"), due, points=100, weight=100)
    for person, score in scores.items():
        lms.enrol(before, run["id"], person.email)
        work = lms.submit(stage.acting(person, due - timedelta(hours=1)), test.id, stage.words("answers"))
        lms.grade(after, work.id, score)
