from deskwork.world import App, Table

app = App("lms", "The company's academy: courses, students, assignments, quizzes and grades.")

courses = app.table(
    Table(
        "lms_courses",
        "course",
        """
        id INT PRIMARY KEY,
        title TEXT NOT NULL,
        description TEXT NOT NULL,
        teacher TEXT NOT NULL REFERENCES people_directory,
        teacher_name TEXT NOT NULL,
        starts_on DATE NOT NULL,  -- classes are weekly from this day
        ends_on DATE NOT NULL,
        capacity INTEGER NOT NULL,
        pass_mark INTEGER NOT NULL
        """,
    )
)

modules = app.table(
    Table(
        "lms_modules",
        "module",
        """
        id INT PRIMARY KEY,
        course_id INTEGER NOT NULL REFERENCES lms_courses,
        title TEXT NOT NULL,
        text TEXT NOT NULL
        """,
    )
)

enrolments = app.table(
    Table(
        "lms_enrolments",
        "enrolment",
        """
        id INT PRIMARY KEY,
        course_id INTEGER NOT NULL REFERENCES lms_courses,
        student TEXT NOT NULL,  -- an address, which need not be in the directory
        student_name TEXT NOT NULL,
        organisation TEXT NOT NULL,
        status TEXT NOT NULL,  -- active or dropped
        enrolled_on DATE NOT NULL,
        last_active_on DATE
        """,
        harmless=["last_active_on"],
        reaches_others=lambda row: True,
        is_discarded=lambda row: row["status"] == "dropped",
    )
)

attendance = app.table(
    Table(
        "lms_attendance",
        "attendance mark",
        """
        id INT PRIMARY KEY,
        course_id INTEGER NOT NULL REFERENCES lms_courses,
        day DATE NOT NULL,
        student TEXT NOT NULL,
        status TEXT NOT NULL  -- present, absent or excused
        """,
        indexes=["course_id"],
    )
)

assignments = app.table(
    Table(
        "lms_assignments",
        "assignment",
        """
        id INT PRIMARY KEY,
        course_id INTEGER NOT NULL REFERENCES lms_courses,
        kind TEXT NOT NULL,  -- written or quiz
        title TEXT NOT NULL,
        instructions TEXT NOT NULL,
        due_at TIMESTAMP NOT NULL,
        points INTEGER NOT NULL,
        weight INTEGER NOT NULL,
        late_penalty INTEGER,  -- per cent a day; null in a quiz
        max_attempts INTEGER,  -- null in written work
        items JSON  -- a quiz's questions with their options and keys, for a check to read in one row
        """,
    )
)

extensions = app.table(
    Table(
        "lms_extensions",
        "extension",
        """
        id INT PRIMARY KEY,
        assignment_id INTEGER NOT NULL REFERENCES lms_assignments,
        student TEXT NOT NULL,
        due_at TIMESTAMP NOT NULL,
        reason TEXT NOT NULL
        """,
        reaches_others=lambda row: True,
    )
)

submissions = app.table(
    Table(
        "lms_submissions",
        "submission",
        """
        id INT PRIMARY KEY,
        assignment_id INTEGER NOT NULL REFERENCES lms_assignments,
        student TEXT NOT NULL,
        student_name TEXT NOT NULL,
        text TEXT NOT NULL,
        submitted_at TIMESTAMP NOT NULL,
        score REAL,  -- before any late penalty
        feedback TEXT,
        graded_by TEXT,
        graded_at TIMESTAMP
        """,
        indexes=["assignment_id"],
        harmless=["graded_by", "graded_at"],
        reaches_others=lambda row: True,
    )
)

questions = app.table(
    Table(
        "lms_questions",
        "question",
        """
        id INT PRIMARY KEY,
        assignment_id INTEGER NOT NULL REFERENCES lms_assignments,
        number INTEGER NOT NULL,
        text TEXT NOT NULL,
        options JSON NOT NULL,  -- by letter
        key JSON NOT NULL  -- the letters that earn the point
        """,
    )
)

attempts = app.table(
    Table(
        "lms_attempts",
        "quiz attempt",
        """
        id INT PRIMARY KEY,
        assignment_id INTEGER NOT NULL REFERENCES lms_assignments,
        student TEXT NOT NULL,
        student_name TEXT NOT NULL,
        number INTEGER NOT NULL,
        choices JSON NOT NULL,  -- a letter for each question
        score INTEGER NOT NULL,
        submitted_at TIMESTAMP NOT NULL
        """,
        indexes=["assignment_id"],
        reaches_others=lambda row: True,
    )
)

answers = app.table(
    Table(
        "lms_answers",
        "quiz answer",
        """
        id INT PRIMARY KEY,
        attempt_id INTEGER NOT NULL REFERENCES lms_attempts,
        question_id INTEGER NOT NULL REFERENCES lms_questions,
        choice TEXT NOT NULL,
        is_correct BOOLEAN NOT NULL
        """,
        indexes=["question_id"],
    )
)

announcements = app.table(
    Table(
        "lms_announcements",
        "announcement",
        """
        id INT PRIMARY KEY,
        course_id INTEGER NOT NULL REFERENCES lms_courses,
        sender TEXT NOT NULL,
        subject TEXT NOT NULL,
        body TEXT NOT NULL,
        time TIMESTAMP NOT NULL
        """,
        reaches_others=lambda row: True,
    )
)

messages = app.table(
    Table(
        "lms_messages",
        "course message",
        """
        id INT PRIMARY KEY,
        course_id INTEGER NOT NULL REFERENCES lms_courses,
        sender TEXT NOT NULL,
        recipient TEXT NOT NULL,
        subject TEXT NOT NULL,
        body TEXT NOT NULL,
        time TIMESTAMP NOT NULL
        """,
        reaches_others=lambda row: True,
    )
)
