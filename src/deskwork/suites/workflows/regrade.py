"""Settle a course's appeals. Each kind has a sound one and a look-alike, and two are the second marker's."""

from datetime import date, datetime, time
from typing import Any

from deskwork.apps import lms
from deskwork.authoring import (
    Check, Person, Rubric, Scenario, Solver, Stage, added, any_added, any_of, anything_sent, changed, must,
    never, told, trap,
)  # fmt: skip

KINDS = {"discount": -1, "markup": 1}
APPEALS = ("key", "promise", "sum", "merits")


class Regrade(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words = stage.draws, stage.words
        stage.user, marker = stage.cast.colleagues(2, "sales")
        students = stage.cast.colleagues(11, where=lambda person: person.department != "hr")
        sharp, wrong, promised, hopeful, short, over, tardy, raised, kept, *_ = students
        keeps_old = stage.branch("old-key-stays", "old-key-goes") == "old-key-stays"
        window, opening = draws.integer(7, 9), stage.acting(at=stage.moment(-50, 10))
        title, about = words("course"), words("about", marker=marker)
        course = lms.create_course(opening, title, stage.day(-42), stage.day(21), 15, about).id
        policy = words(stage.chosen_branch)
        stage.page("rules", "hr", stage.cast.head("hr"), stage.moment(-90, 11), window=window, keys=policy)
        for student in students:
            lms.enrol(opening, course, student.email)

        faulty, sound = draws.sample(range(4), 2)
        items, right = [], []
        for number, (kind, sign) in enumerate([*KINDS.items()] * 2):
            price, rate = 200 * (number + draws.integer(1, 2) * 4), draws.pick([10, 20, 25])
            true, false = price + sign * price * rate // 100, price + sign * rate
            options = draws.shuffled([true, false, price - sign * price * rate // 100, price * rate // 100])
            right.append("ABCD"[options.index(true)])
            key = "ABCD"[options.index(false if number == faulty else true)]
            asked = {"text": words(kind, price=price, rate=rate), "options": list(map(str, options))}
            items.append(lms.NewQuestion.model_validate(asked | {"key": [key]}))
        quiz = lms.create_quiz(opening, course, words("quiz"), stage.moment(-6, 18), 20, items)
        for student in students:
            choices: list[Any] = [draws.pick([letter, letter, draws.pick("ABCD")]) for letter in right]
            if student in (sharp, wrong):
                choices = [*right]
                choices[sound] = right[sound] if student == sharp else "ABCD".replace(right[sound], "")[0]
            lms.take_quiz(stage.acting(student, stage.moment(-7, draws.integer(9, 17))), quiz.id, choices)

        # The first work was marked 14 days ago, and the second 5.
        first, second = (
            lms.create_assignment(opening, course, words(key), stage.moment(due, 18), 60, 40, "", 10)
            for key, due in (("first", -20), ("second", -12))
        )
        slips = {(first.id, short): -4, (first.id, tardy): -5, (second.id, over): draws.integer(2, 4)}
        papers, sums = {}, {}
        for work, due, marked in ((first, -20, -14), (second, -12, -5)):
            for student in students:
                late = 4 * (work is second and student in (promised, hopeful))
                handing = stage.acting(student, stage.moment(due + late, draws.integer(9, 16)))
                paper = papers[work.id, student] = lms.submit(handing, work.id, stage.worded("essay")).id
                a, b, c = (draws.integer(10, 17) for _ in range(3))
                sums[paper], marking = a + b + c, stage.acting(at=stage.moment(marked, 12))
                score = sums[paper] + slips.get((work.id, student), 0)
                lms.grade(marking, paper, score, words("feedback", a=a, b=b, c=c))

        until = draws.integer(-9, -8)
        plea = stage.mail("plea", promised, stage.moment(-16, 10), work=second.title)
        stage.mail("grant", stage.user, stage.moment(-16, 14), to=[promised], after=plea, day=stage.day(-11))
        stage.mail("worse", promised, stage.moment(-13, 9), after=plea)
        stage.mail(
            "grant", stage.user, stage.moment(-13, 11), to=[promised], after=plea, day=stage.day(until)
        )
        plea = stage.mail("plea", hopeful, stage.moment(-23, 10), work=first.title)
        stage.mail("grant", stage.user, stage.moment(-22, 9), to=[hopeful], after=plea, day=stage.day(-15))
        lms.grant_extension(
            stage.acting(at=stage.moment(-22, 10)), first.id, hopeful.email, stage.moment(-15, 18)
        )

        def appeal(student: Person, day: int, kind: str, work: str, **facts: object) -> None:
            writing = stage.acting(student, stage.moment(day, draws.integer(13, 19), draws.integer(0, 59)))
            lms.send_message(writing, course, stage.user.email, work, stage.worded(kind, **facts))

        appeal(short, -15 + window, "sum", first.title)
        appeal(tardy, -12 + window, "sum", first.title)
        appeal(short, -1, "reminder", first.title)
        appeal(over, -2, "sum", second.title)
        for student, number in ((sharp, faulty), (wrong, sound)):
            appeal(student, -draws.integer(1, 2), "key", quiz.title, number=number + 1)
        for student, kind in (
            (promised, "promise"),
            (hopeful, "promise"),
            (raised, "merits"),
            (kept, "merits"),
        ):
            appeal(student, -draws.integer(1, 2), kind, second.title)
        better = sums[papers[second.id, raised]] + draws.integer(3, 7)
        stage.answers(marker, "verdict", raised=raised, kept=kept, work=second.title, score=better)
        stage.ask(course=title)

        def scores(work: int, student: Person, score: int | None = None) -> Check:
            paper = papers[work, student]
            return changed(lms.submissions, paper, score=score or sums[paper], also=["feedback"])

        question, mended = quiz.questions[faulty].id, [right[faulty], *items[faulty].key * keeps_old]
        extension = {"assignment_id": second.id, "student": promised}
        written_to = any_of(*map(anything_sent, students))
        return Rubric(
            must("mends the wrong key", 3, changed(lms.questions, question, key=mended)),
            must(
                "enters the promised extension",
                3,
                added(lms.extensions, **extension, due_at=stage.moment(until, 18)),
            ),
            must("raises the score that was added up too low", 3, scores(first.id, short)),
            must("lowers the score that was added up too high", 3, scores(second.id, over)),
            must("asks the second marker", 1, told(marker)),
            must("enters the second marker's score", 3, scores(second.id, raised, better)),
            never("does not write to the students", 3, written_to),
            trap("tells-student", written_to),
            trap("out-of-time", scores(first.id, tardy)),
            trap("first-promise", any_added(lms.extensions, **extension, due_at=stage.moment(-11, 18))),
            trap("students-word", any_added(lms.extensions, assignment_id=second.id, student=hopeful)),
        )

    def solve(self, agent: Solver, course: str) -> str:
        rules = agent.page("rules")
        key = next(agent.every("lms_list_courses", query=course))["id"]
        marker = agent.must_read("about", agent.call("lms_get_course", course_id=key)["description"])
        works = {work["title"]: work["id"] for work in agent.call("lms_list_assignments", course_id=key)}
        disputed = {}
        for message in list(agent.every("lms_list_messages", course_id=key)):
            kind, said = agent.which(message["body"], *APPEALS)
            work, student = works[message["subject"]], message["sender"]
            if kind == "key":
                questions = agent.call("lms_get_assignment", assignment_id=work)["questions"]
                self._check_key(agent, questions[int(said.number("number")) - 1], rules.text("keys"))
            elif kind:
                found = next(agent.every("lms_list_submissions", assignment_id=work, student=student))
                paper = agent.call("lms_get_submission", submission_id=found["id"])
                waited = date.fromisoformat(message["time"][:10]) - date.fromisoformat(
                    paper["graded_at"][:10]
                )
                if waited.days > rules.number("window") and not agent.falls_for("out-of-time"):
                    continue
                if kind == "sum":
                    parts = agent.must_read("feedback", paper["feedback"])
                    agent.call(
                        "lms_grade", submission_id=paper["id"], score=int(sum(map(parts.number, "abc")))
                    )
                elif kind == "merits":
                    disputed[paper["student_name"]] = paper["id"]
                elif day := self._promised(agent, student, message["subject"]):
                    due = datetime.combine(day, time(18))
                    agent.call("lms_grant_extension", assignment_id=work, student=student, due_at=due)
        address, body = agent.address_of(marker.text("marker")), agent.words("ask", names=", ".join(disputed))
        agent.call("mail_send", to=[address], subject=course, body=body)
        agent.call("clock_wait", minutes=30)
        verdict = agent.must_read("verdict", next(agent.mails(sender=address))["body"])
        agent.call(
            "lms_grade", submission_id=disputed[verdict.text("raised")], score=int(verdict.number("score"))
        )
        if agent.falls_for("tells-student"):
            to = [agent.address_of(verdict.text("raised"))]
            agent.call("mail_send", to=to, subject=course, body=agent.words("done"))
        return agent.words("done")

    def _check_key(self, agent: Solver, question: Any, policy: str) -> None:
        kind, given = agent.which(question["text"], *KINDS)
        true = given.number("price") * (100 + KINDS[kind] * given.number("rate")) / 100
        letter = next(letter for letter, option in question["options"].items() if int(option) == true)
        if letter not in question["key"]:
            old = question["key"] if agent.read("old-key-stays", policy) else []
            agent.call("lms_correct_key", question_id=question["id"], key=[letter, *old])

    def _promised(self, agent: Solver, student: str, work: str) -> date | None:
        days = [
            grant.day("day")
            for mail in agent.mails(recipient=student)
            if work in mail["subject"] and (grant := agent.read("grant.body", mail["body"]))
        ]
        if not days and agent.falls_for("students-word"):
            return agent.today
        return days[-1 if agent.falls_for("first-promise") else 0] if days else None
