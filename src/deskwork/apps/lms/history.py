"""Two runs of each of eight subjects: six past, seven running and three coming."""

from datetime import timedelta
from itertools import cycle

from deskwork.apps import people
from deskwork.apps.lms.access import WORDS
from deskwork.apps.lms.cohort import Cohorts, Learner
from deskwork.apps.lms.syllabus import TAUGHT_BY, open_course
from deskwork.apps.lms.tables import app
from deskwork.world import Context

# Days from today. All are weekdays.
STARTS = (-260, -230, -203, -146, -120, -91, -48, -44, -41, -36, -29, -23, -15, 12, 20, 33)
OUTSIDE_STUDENTS = 800


@app.history
def academy(ctx: Context) -> None:
    draws, cohorts = ctx.draws, Cohorts(ctx)
    employers = [*WORDS(ctx.language).list("retailers"), "", ""]
    outsiders = [
        Learner(
            p.email,
            p.name,
            draws.pick(employers),
            draws.integer(48, 95),
            draws.pick([45, 75, 88, 92, 96, 99]),
        )
        for p in people.strangers(ctx, OUTSIDE_STUDENTS, draws)
    ]
    # Staff are never behind, and HR stays free to run every course.
    staff = [
        Learner(p.email, p.name, p.organisation, draws.integer(70, 95), 100)
        for p in people.employees(ctx)
        if p.department != "hr"
    ]
    teachers = {subject: draws.pick(people.employees(ctx, team)[1:]) for subject, team in TAUGHT_BY.items()}
    # Nobody takes a subject twice.
    unenrolled = {
        subject: (
            draws.shuffled([p for p in staff if p.email != teacher.email]),
            draws.sample(outsiders, 260),
        )
        for subject, teacher in teachers.items()
    }
    for start, subject in zip(STARTS, cycle(TAUGHT_BY)):
        colleagues, others = unenrolled[subject]
        learners = [colleagues.pop() for _ in range(draws.integer(6, 14))]
        learners += [
            others.pop() for _ in range(draws.integer(15, 40) if start > 0 else draws.integer(60, 130))
        ]
        capacity = (len(learners) // 10 + 2) * 10
        cohorts.teach(
            open_course(ctx, subject, teachers[subject], ctx.today + timedelta(start), capacity), learners
        )
    cohorts.save()
