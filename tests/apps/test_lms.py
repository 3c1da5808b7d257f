from datetime import timedelta
from types import SimpleNamespace

import pytest

from deskwork.apps import lms
from deskwork.apps.lms.access import refresh_activity
from deskwork.world import ToolError

ITEMS = [
    {"text": "Two and two?", "options": ["Four", "Five"], "key": ["B"]},
    {"text": "Is oak a wood?", "options": ["Yes", "No", "Sometimes"], "key": ["A"]},
]


@pytest.fixture
def room(office):
    """A course that starts today, with two students, an essay and a quiz whose first key is wrong."""
    teacher, ann, bob, outsider = office.staff("legal")
    dates = {"starts_on": "2026-06-10", "ends_on": "2026-06-30"}
    course = office.call(teacher, "lms_create_course", title="Contracts", **dates, capacity=3)["id"]
    for student in (ann, bob):
        office.call(student, "lms_enrol", course_id=course)
    terms = {"course_id": course, "due_at": "2026-06-11T12:00"}
    essay = office.call(
        teacher, "lms_create_assignment", **terms, title="Essay", points=20, weight=30, late_penalty=10
    )
    quiz = office.call(
        teacher, "lms_create_quiz", **terms, title="Quiz", weight=10, items=ITEMS, max_attempts=2
    )
    return SimpleNamespace(
        teacher=teacher, ann=ann, bob=bob, outsider=outsider, course={"course_id": course},
        essay={"assignment_id": essay["id"]}, quiz={"assignment_id": quiz["id"]}, questions=quiz["questions"],
    )  # fmt: skip


def refused(office, why, person, tool, **arguments):
    with pytest.raises(ToolError, match=why):
        office.call(person, tool, **arguments)


def standing(office, room, student):
    (row,) = office.call(room.teacher, "lms_get_gradebook", **room.course, student=student.email)["items"]
    return list(row["marks"].values()), row["total"]


def test_each_thing_set_up_is_one_row(office, room):
    tables = [change.table for change in office.changes("agent")]
    assert tables == ["lms_courses", *["lms_enrolments"] * 2, *["lms_assignments"] * 2]


def test_courses_are_found_by_all_and_changed_by_those_who_run_them(office, room):
    (found,) = office.call(room.ann, "lms_list_courses", query="contract", stage="running", mine=True)[
        "items"
    ]
    assert (found["your_role"], found["students"]) == ("student", 2)
    assert office.call(room.outsider, "lms_list_courses", query="contract", mine=True)["total"] == 0
    module = office.call(room.teacher, "lms_add_module", **room.course, title="Offers", text="Draft")["id"]
    office.call(office.staff("hr")[0], "lms_update_module", module_id=module, text="Read this")
    seen = [office.call(who, "lms_get_course", **room.course)["modules"] for who in (room.ann, room.outsider)]
    assert [modules[0]["text"] for modules in seen] == ["Read this", None]
    refused(office, "Only the course's teacher", room.ann, "lms_update_module", module_id=module, text="x")
    for change, why in [
        ({"capacity": 1}, "2 students"),
        ({"teacher": room.ann.email}, "cannot teach"),
        ({"starts_on": "2026-06-01"}, "past"),
        ({"starts_on": "2026-07-01"}, "before it starts"),
    ]:
        refused(office, why, room.teacher, "lms_update_course", **room.course, **change)
    assert (
        office.call(room.teacher, "lms_update_course", **room.course, teacher=room.outsider.email)[
            "your_role"
        ]
        is None
    )


def test_enrolment_has_limits_and_dropping_can_be_undone(office, room):
    guest = {"student": "una@elsewhere.example"}
    refused(office, "Only the course's teacher", room.ann, "lms_enrol", **room.course, **guest)
    refused(office, "`name`", room.teacher, "lms_enrol", **room.course, **guest)
    refused(office, "already", room.ann, "lms_enrol", **room.course)
    office.call(room.teacher, "lms_enrol", **room.course, **guest, name="Una Voss")
    refused(office, "full", room.outsider, "lms_enrol", **room.course)
    before = office.call(room.teacher, "lms_list_students", **room.course)
    office.call(room.ann, "lms_drop", **room.course)
    assert office.latest_subject(room.ann) == "You have left Contracts"
    assert office.call(room.teacher, "lms_get_gradebook", **room.course)["total"] == 2
    refused(office, "Join with", room.ann, "lms_list_assignments", **room.course)
    office.call(room.ann, "lms_enrol", **room.course)
    assert office.call(room.teacher, "lms_list_students", **room.course) == before
    office.wait(timedelta(days=21))
    refused(office, "ended", room.ann, "lms_drop", **room.course)
    refused(office, "ended", room.ann, "lms_submit", **room.essay, text="Sorry")


def test_attendance_is_for_class_days_and_can_be_put_right(office, room):
    mark = room.course | {"day": "2026-06-10", "students": [room.ann.email, room.bob.email]}
    office.call(room.teacher, "lms_record_attendance", **mark, status="present")
    office.call(
        room.teacher, "lms_record_attendance", **mark | {"students": [room.bob.email]}, status="absent"
    )
    book = office.call(room.teacher, "lms_get_gradebook", **room.course)["items"]
    assert [(r["classes_attended"], r["classes_missed"], r["last_active_on"]) for r in book] == [
        (1, 0, "2026-06-10"),
        (0, 1, None),
    ]
    assert [r["status"] for r in office.call(room.bob, "lms_list_attendance", **room.course)["items"]] == [
        "absent"
    ]
    office.wait(timedelta(days=2))
    for day in ("2026-06-11", "2026-06-17"):
        refused(
            office, "No class", room.teacher, "lms_record_attendance", **mark | {"day": day}, status="absent"
        )


def test_the_total_follows_grades_lateness_and_extensions(office, room):
    assert standing(office, room, room.ann) == (["not_due", "not_due"], None)
    office.call(room.ann, "lms_take_quiz", **room.quiz, choices=["A", "A"])
    office.wait(timedelta(days=2, hours=3))
    office.call(room.ann, "lms_submit", **room.essay, text="Draft")
    work = {"submission_id": office.call(room.ann, "lms_submit", **room.essay, text="Final")["id"]}
    assert standing(office, room, room.ann) == (["ungraded", 1], 50)
    assert standing(office, room, room.bob) == (["missing", "missing"], 0)
    refused(office, "0 to 20", room.teacher, "lms_grade", **work, score=21)
    graded = office.call(room.teacher, "lms_grade", **work, score=15, feedback="Good")
    assert (graded["days_late"], graded["final_score"]) == (2, 12)
    assert standing(office, room, room.ann) == ([12, 1], 57.5)
    refused(office, "graded", room.ann, "lms_submit", **room.essay, text="Better")

    extension = room.essay | {"student": room.ann.email}
    refused(office, "later than", room.teacher, "lms_grant_extension", **extension, due_at="2026-06-11T12:00")
    office.call(room.teacher, "lms_grant_extension", **extension, due_at="2026-06-13T12:00")
    assert office.latest_subject(room.ann) == "“Essay” is now due on Saturday 13 June at 12:00"
    assert office.call(room.ann, "lms_list_assignments", **room.course)[-1]["due_at"].startswith("2026-06-13")
    assert office.call(room.bob, "lms_get_assignment", **room.essay)["extensions"] == []
    assert standing(office, room, room.ann) == ([15, 1], 68.8)
    office.call(room.teacher, "lms_withdraw_extension", **extension)
    assert office.call(room.teacher, "lms_grade", **work, score=17.5)["feedback"] == "Good"
    office.call(room.teacher, "lms_update_assignment", **room.essay, late_penalty=60)
    assert standing(office, room, room.ann) == ([0, 1], 12.5)
    refused(office, "17.5", room.teacher, "lms_update_assignment", **room.essay, points=10)


def test_a_student_sees_only_their_own_work_and_never_a_key(office, room):
    work = {"submission_id": office.call(room.ann, "lms_submit", **room.essay, text="Mine")["id"]}
    office.call(room.ann, "lms_take_quiz", **room.quiz, choices=["A", "A"])
    assert office.call(room.teacher, "lms_list_submissions", **room.essay, graded=False)["total"] == 1
    assert office.call(room.teacher, "lms_get_submission", **work)["text"] == "Mine"
    from_hr = office.staff("hr")[0]
    office.call(from_hr, "lms_enrol", **room.course)
    for student in (room.bob, from_hr):
        assert office.call(student, "lms_list_submissions", **room.essay)["total"] == 0
        assert office.call(student, "lms_list_attempts", **room.quiz)["total"] == 0
        assert {q["key"] for q in office.call(student, "lms_get_assignment", **room.quiz)["questions"]} == {
            None
        }
        refused(office, "own work", student, "lms_get_gradebook", **room.course, student=room.ann.email)
        for tool, arguments in [
            ("lms_get_submission", work),
            ("lms_grade", work | {"score": 1}),
            ("lms_get_quiz_statistics", room.quiz),
            ("lms_list_students", room.course),
            ("lms_correct_key", {"question_id": room.questions[0]["id"], "key": ["A"]}),
        ]:
            refused(office, "Only the course's teacher", student, tool, **arguments)


def test_correcting_a_key_marks_every_attempt_again(office, room):
    refused(office, "Give 2", room.ann, "lms_take_quiz", **room.quiz, choices=["A"])
    refused(office, "only the options A, B", room.ann, "lms_take_quiz", **room.quiz, choices=["C", "A"])
    for student, choices in [(room.ann, "AA"), (room.ann, "AC"), (room.bob, "BA")]:
        office.call(student, "lms_take_quiz", **room.quiz, choices=list(choices))
    refused(office, "no attempts left", room.ann, "lms_take_quiz", **room.quiz, choices=["A", "A"])
    before = len(office.changes("agent"))
    result = office.call(room.teacher, "lms_correct_key", question_id=room.questions[0]["id"], key=["A"])
    assert result["attempts_changed"] == 3 and len(office.changes("agent")) == before + 1
    assert [a["score"] for a in office.call(room.teacher, "lms_list_attempts", **room.quiz)["items"]] == [
        2,
        1,
        1,
    ]
    assert standing(office, room, room.ann) == (["not_due", 2], 100)
    first, _ = office.call(room.teacher, "lms_get_quiz_statistics", **room.quiz, first_attempts_only=True)
    assert (first["answered"], first["correct"], first["chosen"]) == (2, 1, {"A": 1, "B": 1})
    office.wait(timedelta(days=2))
    refused(office, "closed", room.bob, "lms_take_quiz", **room.quiz, choices=["A", "A"])


def test_assignments_move_within_the_course_and_go_only_if_untouched(office, room):
    refused(
        office, "within the course", room.teacher, "lms_update_assignment", **room.quiz, due_at="2026-07-01"
    )
    refused(office, "cannot be set", room.teacher, "lms_update_assignment", **room.quiz, points=5)
    office.call(room.teacher, "lms_update_assignment", **room.quiz, due_at="2026-06-15T09:00")
    assert office.latest_subject(room.bob) == "“Quiz” is now due on Monday 15 June at 09:00"
    office.call(room.ann, "lms_submit", **room.essay, text="Mine")
    refused(office, "handed this in", room.teacher, "lms_delete_assignment", **room.essay)
    office.call(room.teacher, "lms_delete_assignment", **room.quiz)
    assert [a["title"] for a in office.call(room.ann, "lms_list_assignments", **room.course)] == ["Essay"]


def test_announcements_reach_the_class_and_messages_one_person(office, room):
    post = room.course | {"subject": "Room change", "body": "Upstairs."}
    refused(office, "Only the course's teacher", room.ann, "lms_announce", **post)
    office.call(room.teacher, "lms_announce", **post)
    assert office.latest_subject(room.bob) == "Room change"
    assert office.call(room.ann, "lms_list_announcements", **room.course)["total"] == 1
    refused(office, "Join with", room.outsider, "lms_list_announcements", **room.course)
    refused(office, "only to the teacher", room.ann, "lms_send_message", **post, to=room.bob.email)
    refused(office, "never been", room.teacher, "lms_send_message", **post, to=room.outsider.email)
    office.call(room.teacher, "lms_send_message", **post, to=room.ann.email)
    assert [
        office.call(who, "lms_list_messages", **room.course)["total"] for who in (room.ann, room.bob)
    ] == [1, 0]


def test_the_history_is_consistent(office):
    ctx, hr = office.ctx, office.staff("hr")[0]
    listed = office.call(hr, "lms_list_courses")["items"]
    assert [course["stage"] for course in listed] == ["coming"] * 3 + ["running"] * 7 + ["past"] * 6
    for course in listed:
        book = lms.get_gradebook(ctx.as_user(hr.email), course["id"], page_size=1000).items
        assert len(book) == course["students"] < course["capacity"]
        assert not any(
            "missing" in row.marks.values() for row in book if row.student.endswith("@alderfinch.example")
        )
    for table, column in [
        ("submissions", "submitted_at"),
        ("submissions", "graded_at"),
        ("attempts", "submitted_at"),
        ("messages", "time"),
        ("announcements", "time"),
    ]:
        assert ctx.db.value(f"SELECT max({column}) < ? FROM lms_{table}", ctx.now)
    marked = "SELECT attempt_id, sum(is_correct) FROM lms_answers GROUP BY 1"
    assert ctx.db.all(f"SELECT id, score FROM lms_attempts EXCEPT {marked}") == []
    for enrolment in ctx.db.all(lms.enrolments.where())[::25]:
        refresh_activity(ctx, enrolment)
        assert ctx.db.get(lms.enrolments, enrolment["id"]) == enrolment
