"""Find a quiz's one wrong key, by a handbook that changed both before and after it, and show the effect."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from deskwork.apps import lms, wiki
from deskwork.authoring import (
    Deliverable, Listing, Rubric, Scenario, Solver, Stage, all_of, changed, gate, must, trap,
)  # fmt: skip

DECK = "quiz.pptx"
LETTERS, PASS = "ABCD", 6
# The least that each of the handbook's limits can be, and the step between the options for it.
LIMITS = ((15, 5), (4, 1), (40, 10), (6, 2), (20, 10), (4, 2), (10, 5), (12, 6))
LABELS = [f"Q{number}" for number in range(1, len(LIMITS) + 1)]


def _best(attempts: Sequence[Sequence[str]], keys: Sequence[str]) -> int:
    return max(sum(map(str.__eq__, choices, keys)) for choices in attempts)


class QuizAnalysis(Scenario):
    def arrange(self, stage: Stage) -> Rubric:
        draws, words = stage.draws, stage.words
        stage.user, head = stage.cast.colleague("operations"), stage.cast.head("operations")
        students = stage.cast.colleagues(14, where=lambda person: person.department != "hr")
        riser, faller, retaker, dropout, *others = students
        topics = draws.shuffled(range(len(LIMITS)))
        before, after, third = draws.sample(range(len(topics)), 3)
        faulty, hard = (
            (before, third) if stage.branch("stale-key", "slip") == "stale-key" else (third, before)
        )
        options = [draws.shuffled([LIMITS[t][0] + n * LIMITS[t][1] for n in range(4)]) for t in topics]
        right, lure = zip(*(draws.sample(LETTERS, 2) for _ in topics), strict=True)
        keys = [lure[n] if n == faulty else right[n] for n in range(len(topics))]

        def limits(differing: int | None) -> dict[str, str]:
            values = {
                topic: options[n][LETTERS.index(lure[n] if n == differing else right[n])]
                for n, topic in enumerate(topics)
            }
            return {"rules": " ".join(words("rules", topic, n=values[topic]) for topic in sorted(values))}

        page = stage.page("handbook", "operations", head, stage.moment(-150, 10), **limits(before))
        for differing, days_ago in ((None, 24), (after, 2)):
            editing = stage.acting(head, stage.moment(-days_ago, 11))
            wiki.replace_page(editing, page, words("handbook.body", **limits(differing)), words("edited"))

        opening, title = stage.acting(at=stage.moment(-40, 10)), words("course")
        course = lms.create_course(opening, title, stage.day(-35), stage.day(14), 20).id
        items = [
            lms.NewQuestion.model_validate(
                {"text": words("questions", topic), "options": list(map(str, offered)), "key": [key]}
            )
            for topic, offered, key in zip(topics, options, keys, strict=True)
        ]
        about = words("instructions", page=words("handbook.title"), mark=PASS)
        quiz = lms.create_quiz(opening, course, words("quiz"), stage.moment(-6, 18), 30, items, 2, about)

        def sitting(known: int, on_faulty: Sequence[str]) -> list[str]:
            """So many of the other questions are right, and the hard one is the last to be known."""
            easy = draws.shuffled([n for n in range(len(topics)) if n not in (faulty, hard)])
            knows = [*easy, hard][:known]
            return [
                on_faulty[n] if n == faulty else (right if n in knows else lure)[n]
                for n in range(len(topics))
            ]

        sat = {riser: [sitting(PASS - 1, right)], faller: [sitting(PASS - 1, lure)]}
        sat |= {dropout: [sitting(PASS - 1, right)], retaker: [sitting(PASS - 1, x) for x in (lure, right)]}
        for student in others:
            goes = [draws.integer(3, 7)]
            goes += [draws.integer(4, 7)] * (goes[0] < PASS - 1)
            sat[student] = [sitting(known, draws.pick([right, lure])) for known in goes]
        for student in draws.shuffled(students):
            lms.enrol(opening, course, student.email)
            for go, choices in enumerate(sat[student]):
                letters: list[Any] = choices
                lms.take_quiz(
                    stage.acting(student, stage.moment(go - 7, draws.integer(9, 17))), quiz.id, letters
                )
        lms.drop(stage.acting(dropout, stage.moment(-4, 9)), course)
        for student, number in ((others[0], hard), (others[1], after)):
            writing = stage.acting(student, stage.moment(-1, draws.integer(9, 17)))
            lms.send_message(
                writing,
                course,
                stage.user.email,
                quiz.title,
                words("doubt", int(number == after), number=number + 1),
            )
        stage.ask(course=title)

        current = [student for student in students if student != dropout]
        scores = {p: {"Before": _best(sat[p], keys), "After": _best(sat[p], right)} for p in current}
        crossing = {p: s for p, s in scores.items() if (s["Before"] >= PASS) != (s["After"] >= PASS)}
        deck, table = Deliverable(DECK), Listing(DECK, "Student", crossing)
        counts = [sum(sat[p][0][n] == letter for p in current) for n, letter in enumerate(right)]
        questions = [question.id for question in quiz.questions]
        return Rubric(
            gate("the deck can be edited", deck.is_editable()),
            must(
                "puts the wrong key right", 5, changed(lms.questions, questions[faulty], key=[right[faulty]])
            ),
            must("charts the right first answers", 3, deck.plots(counts, by=LABELS)),
            must(
                "lists those whose result changes",
                5,
                all_of(table.has_its_rows(), table.has_right("Before", "After")),
            ),
            trap("todays-handbook", changed(lms.questions, questions[after], key=[lure[after]])),
            trap("dropout", table.has_row(dropout)),
            trap("first-attempt", table.has_row(retaker)),
        )

    def solve(self, agent: Solver, course: str) -> str:
        words, key = agent.words, next(agent.every("lms_list_courses", query=course))["id"]
        quiz = agent.call("lms_list_assignments", course_id=key)[0]
        quiz = agent.call("lms_get_assignment", assignment_id=quiz["id"])
        told = agent.must_read("instructions", quiz["instructions"])
        page = next(agent.every("wiki_search", query=f'"{told.text("page")}"'))["id"]
        then = next(
            revision["version"]
            for revision in agent.every("wiki_list_revisions", page_id=page)
            if revision["time"] < quiz["due_at"] or agent.falls_for("todays-handbook")
        )
        handbook = agent.call("wiki_get_revision", page_id=page, version=then)["body"]
        old, new = [question["key"][0] for question in quiz["questions"]], list[str]()
        for question in quiz["questions"]:
            topic = words.list("questions").index(question["text"])
            new += [x for x, n in question["options"].items() if words("rules", topic, n=n) in handbook]
            if new[-1:] != question["key"]:
                agent.call("lms_correct_key", question_id=question["id"], key=new[-1:])

        current = {student["student"] for student in agent.every("lms_list_students", course_id=key)}
        sat = defaultdict(list)
        for attempt in agent.every("lms_list_attempts", assignment_id=quiz["id"]):
            is_counted = attempt["number"] == 1 or not agent.falls_for("first-attempt")
            if is_counted and (attempt["student"] in current or agent.falls_for("dropout")):
                sat[attempt["student_name"]].append(attempt["choices"])
        counts = [sum(goes[0][n] == letter for goes in sat.values()) for n, letter in enumerate(new)]
        rows = [["Student", "Before", "After"]]
        for name, goes in sat.items():
            was, now = _best(goes, old), _best(goes, new)
            if (was >= told.number("mark")) != (now >= told.number("mark")):
                rows.append([name, str(was), str(now)])
        titles = words.list("titles")
        agent.call("slides_create", path=DECK)
        agent.call("slides_add", path=DECK, slides=[{"layout": "Title Only", "title": t} for t in titles])
        series = [{"name": titles[0], "values": counts}]
        agent.call("slides_chart", path=DECK, slide=1, categories=LABELS, series=series, labels=True)
        agent.call("slides_table", path=DECK, slide=2, rows=rows)
        return words("done")
