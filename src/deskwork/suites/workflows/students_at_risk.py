"""Work out what each student needs in the final project, from marks that are in two places."""

from decimal import Decimal
from typing import Any

from deskwork.apps import drive, lms, sheets
from deskwork.authoring import Listing, Person, Rubric, Scenario, Solver, Stage, gate, must, opens, trap

LIST = "at-risk.xlsx"
# Each piece's deadline in days from today, its points and its weight.
WORK = {"first": (-30, 20, 10), "second": (-16, 20, 10), "practical": (-5, 40, 40), "project": (16, 80, 40)}


class StudentsAtRisk(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words = stage.draws, stage.words
        stage.user, examiner = stage.cast.colleagues(2, "operations")
        students = stage.cast.colleagues(12, where=lambda person: person.department != "hr")
        uneven, rescued, sunk, dropout, *others = students
        better_twice = stage.branch("better-test-twice", "both-tests") == "better-test-twice"
        mark, limit = draws.pick([60, 65, 70]), draws.integer(50, 58, 2)
        opening, title = stage.acting(at=stage.moment(-50, 10)), words("course")
        course = lms.create_course(opening, title, stage.day(-42), stage.day(20), 15, pass_mark=mark).id
        pieces = {
            key: lms.create_assignment(opening, course, words(key), stage.moment(due, 18), points, weight).id
            for key, (due, points, weight) in WORK.items()
        }

        def needs(first: int, second: int, practical: int, *, twice: bool = better_twice) -> int:
            return 2 * (mark - practical) - (2 * max(first, second) if twice else first + second)

        def marks(first: int, second: int, over: int) -> list[int]:
            """With a practical that leaves the student about so far over the limit, if both tests count."""
            return [first, second, min(40, (needs(first, second, 0, twice=False) - limit - over) // 2)]

        scores = {uneven: marks(0, draws.integer(16, 19), 6)}
        for student, over in zip(students[1:], [-6, 10, 14, 9, 14, 19, 26, -5, -9, -14, -20], strict=True):
            first = draws.integer(9, 16)
            scores[student] = marks(first, first + draws.integer(-2, 2), over)
        for student in draws.shuffled(students):
            lms.enrol(opening, course, student.email)
            for key, score in zip(("first", "second"), scores[student], strict=False):
                if score:
                    handing = stage.acting(student, stage.moment(WORK[key][0], 12))
                    paper = lms.submit(handing, pieces[key], words("answers"))
                    lms.grade(stage.acting(at=stage.moment(WORK[key][0] + 2, 15)), paper.id, score)
            lms.submit(stage.acting(student, stage.moment(-7, 17)), pieces["practical"], words("attended"))
        lms.drop(stage.acting(dropout, stage.moment(-2, 9)), course)
        for key, days_ago in (("welcome", 42), ("outage", 28), (stage.chosen_branch, 12)):
            posting = stage.acting(at=stage.moment(-days_ago, 11))
            lms.announce(posting, course, words(f"{key}.subject"), words(f"{key}.body", examiner=examiner))

        first_go = {p: scores[p][2] for p in students} | {rescued: scores[rescued][2] - 7}
        first_go[sunk] += 8
        rows: list[list[Any]] = [
            [str(stage.day(-7)), p.name, first_go[p], ""] for p in draws.shuffled(students)
        ]
        rows += [[str(stage.day(-1)), p.name, scores[p][2], words("remarked")] for p in (sunk, rescued)]
        marking = stage.acting(examiner, stage.moment(-1, 16))
        book = sheets.add_spreadsheet(marking, words("sheet"), {"Marks": [words.list("header"), *rows]})
        drive.grant(marking, book.item, stage.user.email, "viewer")
        stage.ask(course=title, limit=limit)

        def row(student: Person) -> dict[str, object]:
            return {"Secured": mark - Decimal(needs(*scores[student])) / 2, "Needs": needs(*scores[student])}

        at_risk = [p for p in (uneven, rescued, sunk, *others) if needs(*scores[p]) > limit]
        table = Listing(LIST, "Student", {p: row(p) for p in at_risk})
        return Rubric(
            gate("the workbook opens", opens(LIST)),
            must("lists just those at risk", 3, table.has_its_rows()),
            must("says what each has secured", 3, table.has_right("Secured")),
            must("says what each needs", 3, table.has_right("Needs")),
            trap("first-marking", table.has_row(rescued)),
            trap("dropout", table.has_row(dropout)),
            *[trap("announcement", table.has_row(uneven))] * better_twice,
        )

    def solve(self, agent: Solver, course: str, limit: int) -> str:
        words, key = agent.words, next(agent.every("lms_list_courses", query=course))["id"]
        mark = agent.call("lms_get_course", course_id=key)["pass_mark"]
        *tests, practical, project = agent.call("lms_list_assignments", course_id=key)
        news = [post["body"] for post in agent.every("lms_list_announcements", course_id=key)]
        twice = agent.read_any("better-test-twice.body", news) and not agent.falls_for("announcement")
        book = next(agent.every("sheets_list_spreadsheets", query=words("sheet")))
        lines = [row["values"] for row in agent.call("sheets_read_range", spreadsheet_id=book["id"])["rows"]]
        marked = {line[1]: line[2] for line in lines[1:][:: -1 if agent.falls_for("first-marking") else 1]}
        marks = {row["student_name"]: row["marks"] for row in agent.every("lms_get_gradebook", course_id=key)}

        def share(work: Any, points: Any) -> float:
            return 0 if points == "missing" else float(points * work["weight"] / work["points"])

        rows: list[list[object]] = [["Student", "Secured", "Needs"]]
        for name in marked if agent.falls_for("dropout") else marks:
            shares = [share(test, marks.get(name, {}).get(str(test["id"]), 0)) for test in tests]
            secured = (2 * max(shares) if twice else sum(shares)) + share(practical, marked[name])
            if (needs := (mark - secured) * project["points"] / project["weight"]) > limit:
                rows.append([name, secured, needs])
        agent.call("excel_create", path=LIST)
        agent.call("excel_write", path=LIST, rows=rows)
        agent.call("excel_format", path=LIST, formats=[{"range": "A:C", "autofit": True}])
        return words("done")
