"""The company's academy, where staff teach colleagues, retailers' staff and the public."""

from deskwork.apps.lms import history as history
from deskwork.apps.lms.catalogue import create_course
from deskwork.apps.lms.cohort import Cohorts, Learner
from deskwork.apps.lms.coursework import create_assignment, grant_extension, update_assignment
from deskwork.apps.lms.grades import get_gradebook, grade, submit
from deskwork.apps.lms.posts import announce, send_message
from deskwork.apps.lms.quizzes import correct_key, create_quiz, take_quiz
from deskwork.apps.lms.students import drop, enrol, record_attendance
from deskwork.apps.lms.syllabus import TAUGHT_BY, open_course
from deskwork.apps.lms.tables import (
    announcements,
    answers,
    app,
    assignments,
    attempts,
    attendance,
    courses,
    enrolments,
    extensions,
    messages,
    modules,
    questions,
    submissions,
)
from deskwork.apps.lms.views import NewQuestion

__all__ = [
    "TAUGHT_BY", "Cohorts", "Learner", "NewQuestion", "announce", "announcements", "answers", "app",
    "assignments", "attempts", "attendance", "correct_key", "courses", "create_assignment", "create_course",
    "create_quiz", "drop", "enrol", "enrolments", "extensions", "get_gradebook", "grade", "grant_extension",
    "messages", "modules", "open_course", "questions", "record_attendance", "send_message", "submissions",
    "submit", "take_quiz", "update_assignment",
]  # fmt: skip
