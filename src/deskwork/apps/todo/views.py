from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel

Priority = Literal["low", "normal", "high", "urgent"]
Repeat = Literal["never", "daily", "weekdays", "weekly", "fortnightly", "monthly", "quarterly", "yearly"]


class Project(BaseModel):
    id: int
    name: str
    owner: str
    is_inbox: bool
    is_archived: bool
    member_count: int
    open_tasks: int


class Member(BaseModel):
    email: str
    name: str


class Section(BaseModel):
    id: int
    name: str


class WholeProject(Project):
    description: str
    members: list[Member]
    sections: list[Section]


class Task(BaseModel):
    id: int
    title: str
    project_id: int
    project: str
    section: str | None
    parent_id: int | None
    due: date | None
    repeat: Repeat
    priority: Priority
    labels: list[str]
    assignee: str | None
    completed_at: datetime | None


class Comment(BaseModel):
    id: int
    author: str
    time: datetime
    text: str


class WholeTask(Task):
    description: str
    section_id: int | None
    completed_by: str | None
    created_by: str
    created_at: datetime
    subtasks: list[Task]
    comments: list[Comment]


class Completion(BaseModel):
    completed: Task
    next: Task | None


class Label(BaseModel):
    name: str
    open_tasks: int
