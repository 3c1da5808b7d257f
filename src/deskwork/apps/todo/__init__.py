"""To-do lists: projects, private or shared, with sections, tasks, subtasks and comments."""

from deskwork.apps.todo import history as history
from deskwork.apps.todo.finding import get_task, search
from deskwork.apps.todo.organising import (
    create_project,
    create_section,
    get_project,
    inbox,
    list_projects,
    record_project,
    remove_member,
    share_project,
    update_project,
)
from deskwork.apps.todo.planning import assign_task, create_task, delete_task, move_task, update_task
from deskwork.apps.todo.progress import add_comment, complete_task, reopen_task
from deskwork.apps.todo.tables import app, comments, projects, sections, tasks

__all__ = [
    "add_comment", "app", "assign_task", "comments", "complete_task", "create_project", "create_section",
    "create_task", "delete_task", "get_project", "get_task", "inbox", "list_projects", "move_task",
    "projects", "record_project", "remove_member", "reopen_task", "search", "sections", "share_project",
    "tasks", "update_project", "update_task",
]  # fmt: skip
