"""What a course's students have done so far: classes, written work and quizzes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from deskwork.apps.lms.access import WORDS, in_course
from deskwork.apps.lms.quizzes import mark_answers
from deskwork.apps.lms.tables import (
    answers,
    assignments,
    attempts,
    attendance,
    enrolments,
    extensions,
    messages,
    modules,
    questions,
    submissions,
)
from deskwork.world import Context, Row, Table

DROPOUTS, PLEAS = 0.06, 0.03


@dataclass(frozen=True)
class Learner:
    email: str
    name: str
    organisation: str
    ability: int
    """The per cent that they tend to score."""
    diligence: int
    """How often in a hundred they turn up. At 100 they never miss anything, come late or drop out."""


class Cohorts:
    """Gathers the rows of any number of courses, since `save` writes a table at a time much faster."""

    def __init__(self, ctx: Context) -> None:
        self._ctx, self._draws, self._words = ctx, ctx.draws, WORDS(ctx.language)
        self._rows: dict[Table, list[Row]] = defaultdict(list)
        self._answers: list[list[Row]] = []
        self._openings, self._endings = self._words.list("work.openings"), self._words.list("work.endings")
        self._feedback = [entry.split(" | ") for entry in self._words.list("work.feedback")]

    def teach(self, course: Row, learners: Sequence[Learner]) -> None:
        ctx, draws = self._ctx, self._draws
        work = ctx.db.all(assignments.where("course_id = ?", course["id"]))
        points = [
            self._words("work.point", **row)
            for row in ctx.db.all(modules.where("course_id = ?", course["id"]))
        ]
        # Some questions are harder than others, for everyone.
        asked = [
            row | {"ease": draws.integer(-25, 15)} for row in ctx.db.all(in_course(questions, course["id"]))
        ]
        for learner in learners:
            leaves = course["starts_on"] + timedelta(draws.integer(3, 30))
            dropped = learner.diligence < 100 and draws.chance(DROPOUTS) and leaves < ctx.today
            until = leaves if dropped else ctx.today
            active = self._attend(course, learner, until)
            for task in work:
                if task["kind"] == "quiz":
                    active += self._sit(
                        task, [q for q in asked if q["assignment_id"] == task["id"]], learner, until
                    )
                else:
                    active += self._write(course, task, points, learner, until)
            self._add(
                enrolments,
                course_id=course["id"],
                student=learner.email,
                student_name=learner.name,
                organisation=learner.organisation,
                status="dropped" if dropped else "active",
                enrolled_on=min(course["starts_on"], ctx.today) - timedelta(draws.integer(6, 30)),
                last_active_on=max(active, default=None),
            )

    def save(self) -> None:
        db = self._ctx.db
        keys = db.insert_many(attempts, self._rows.pop(attempts, []))
        pairs = zip(keys, self._answers, strict=True)
        db.insert_many(answers, [answer | {"attempt_id": key} for key, marked in pairs for answer in marked])
        self._rows[enrolments].sort(key=lambda row: row["enrolled_on"])
        for table, rows in self._rows.items():
            db.insert_many(table, rows)
        self._rows.clear()
        self._answers.clear()

    def _add(self, table: Table, **row: object) -> None:
        self._rows[table].append(row)

    def _turns_up(self, learner: Learner) -> bool:
        return self._draws.chance(learner.diligence / 100)

    def _shortly_before(self, due_at: datetime) -> datetime:
        """In the daytime or the evening of one of the last four days."""
        return due_at - timedelta(self._draws.integer(0, 3), minutes=self._draws.integer(45, 900))

    def _attend(self, course: Row, learner: Learner, until: date) -> list[date]:
        came, day = [], course["starts_on"]
        while day < until and day <= course["ends_on"]:
            status = (
                "present" if self._turns_up(learner) else self._draws.pick(["absent", "absent", "excused"])
            )
            self._add(attendance, course_id=course["id"], day=day, student=learner.email, status=status)
            came += [day] * (status == "present")
            day += timedelta(7)
        return came

    def _sit(self, quiz: Row, asked: Sequence[Row], learner: Learner, until: date) -> list[date]:
        draws, moment = self._draws, self._shortly_before(quiz["due_at"])
        if moment.date() >= until or not self._turns_up(learner):
            return []
        who = {"assignment_id": quiz["id"], "student": learner.email, "student_name": learner.name}
        for number in (1, 2):
            # Whoever does not know the answer guesses.
            knows = [draws.chance((learner.ability + q["ease"] + 10 * number - 20) / 100) for q in asked]
            choices = [
                q["key"][0] if sure else draws.pick(list(q["options"]))
                for q, sure in zip(asked, knows, strict=True)
            ]
            marked = mark_answers(asked, choices)
            score = sum(answer["is_correct"] for answer in marked)
            self._add(attempts, **who, number=number, choices=choices, score=score, submitted_at=moment)
            self._answers.append(marked)
            if score * 4 > len(asked) * 3 or draws.chance(0.5):
                break
            moment += timedelta(minutes=draws.integer(5, 40))
        return [moment.date()]

    def _write(
        self, course: Row, task: Row, points: Sequence[str], learner: Learner, until: date
    ) -> list[date]:
        draws, due_at = self._draws, task["due_at"]
        if learner.diligence < 100 and due_at.date() - timedelta(2) < until and draws.chance(PLEAS):
            due_at = self._extend(course, task, learner)
        moment = self._shortly_before(due_at)
        if not self._turns_up(learner):
            if draws.chance(0.4):
                return []
            moment += timedelta(draws.integer(2, 5))
        if moment.date() >= until or moment.date() > max(course["ends_on"], due_at.date()):
            return []
        percent = min(100, learner.ability + draws.integer(-12, 12))
        band = (percent >= 60) + (percent >= 80)
        sentences = [draws.pick(self._openings), *draws.sample(points, band + 1), self._endings[band]]
        graded_at = (max(moment, due_at) + timedelta(draws.integer(2, 5))).replace(hour=draws.integer(9, 17))
        marking = {
            "score": percent * task["points"] // 100,
            "feedback": draws.pick(self._feedback[band]),
            "graded_by": course["teacher"],
            "graded_at": graded_at,
        }
        self._add(
            submissions,
            assignment_id=task["id"],
            student=learner.email,
            student_name=learner.name,
            text="\n".join(sentences),
            submitted_at=moment,
            **marking if graded_at < self._ctx.now else dict.fromkeys(marking),
        )
        return [moment.date()]

    def _extend(self, course: Row, task: Row, learner: Learner) -> datetime:
        words, teacher = self._words, course["teacher"]
        due_at: datetime = task["due_at"] + timedelta(self._draws.integer(3, 7))
        reason = self._draws.pick(words.list("posts.reasons"))
        self._add(extensions, assignment_id=task["id"], student=learner.email, due_at=due_at, reason=reason)
        sent = task["due_at"] - timedelta(2, minutes=self._draws.integer(660, 900))
        for post, sender, recipient in [
            ("plea", learner.email, teacher),
            ("granted", teacher, learner.email),
        ]:
            subject, body = words(f"posts.{post}", title=task["title"], reason=reason, day=due_at).split(
                " | "
            )
            self._add(
                messages,
                course_id=course["id"],
                sender=sender,
                recipient=recipient,
                subject=subject,
                body=body,
                time=sent,
            )
            sent += timedelta(minutes=self._draws.integer(20, 240))
        return due_at
