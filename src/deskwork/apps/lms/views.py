from datetime import date, datetime
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from deskwork.world import Title

Stage = Literal["coming", "running", "past"]
Role = Literal["teacher", "administrator", "student"]
EnrolmentStatus = Literal["active", "dropped"]
Presence = Literal["present", "absent", "excused"]
Letter = Literal["A", "B", "C", "D", "E", "F"]
Key = Annotated[list[Letter], Field(min_length=1, max_length=6)]
Body = Annotated[str, Field(max_length=50_000, pattern=r"\S")]
Percent = Annotated[int, Field(ge=0, le=100)]
Count = Annotated[int, Field(ge=1, le=1000)]


class NewQuestion(BaseModel, extra="forbid"):
    text: Title
    options: list[Title] = Field(min_length=2, max_length=6, description="They are lettered from A.")
    key: Key = Field(description="The letters that earn the point.")


class CourseSummary(BaseModel):
    id: int
    title: str
    teacher: str
    teacher_name: str
    starts_on: date
    ends_on: date
    stage: Stage
    students: int
    capacity: int
    your_role: Role | None


class Module(BaseModel):
    id: int
    title: str
    text: str | None


class Course(CourseSummary):
    description: str
    pass_mark: int
    modules: list[Module]


class Enrolment(BaseModel):
    course_id: int
    student: str
    student_name: str
    organisation: str
    status: EnrolmentStatus
    enrolled_on: date
    last_active_on: date | None


class Attendance(BaseModel):
    day: date
    student: str
    status: Presence


class AssignmentSummary(BaseModel):
    id: int
    kind: Literal["written", "quiz"]
    title: str
    due_at: datetime
    points: int
    weight: int
    late_penalty: int | None
    max_attempts: int | None


class Extension(BaseModel):
    student: str
    due_at: datetime
    reason: str


class Question(BaseModel):
    id: int
    number: int
    text: str
    options: dict[str, str]
    key: list[Letter] | None


class Assignment(AssignmentSummary):
    course_id: int
    instructions: str
    extensions: list[Extension]
    questions: list[Question]


class SubmissionSummary(BaseModel):
    id: int
    student: str
    student_name: str
    submitted_at: datetime
    days_late: int
    score: float | None
    final_score: float | None


class Submission(SubmissionSummary):
    assignment_id: int
    text: str
    feedback: str | None
    graded_by: str | None
    graded_at: datetime | None


class Attempt(BaseModel):
    student: str
    student_name: str
    number: int
    submitted_at: datetime
    choices: list[Letter]
    score: int


class QuestionFigures(Question):
    answered: int
    correct: int
    chosen: dict[str, int]


class Remarking(BaseModel):
    question: Question
    attempts_changed: int


class Standing(BaseModel):
    student: str
    student_name: str
    marks: dict[str, float | Literal["missing", "ungraded", "not_due"]]
    total: float | None
    classes_attended: int
    classes_missed: int
    last_active_on: date | None


class Announcement(BaseModel):
    id: int
    course_id: int
    time: datetime
    sender: str
    subject: str
    body: str


class Message(Announcement):
    recipient: str
