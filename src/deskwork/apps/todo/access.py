"""Which projects and tasks a person may see and change, and how they hear of others' changes."""

from pathlib import Path

from deskwork.apps import mail, people
from deskwork.apps.todo.tables import projects, sections, tasks
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Query, Row, ToolError

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))

_IS_MEMBER = "instr(members, json_quote(?))"


def my_projects(ctx: Context) -> Query:
    return projects.where(_IS_MEMBER, ctx.user)


def my_tasks(ctx: Context) -> Query:
    """Those of archived projects are left out."""
    mine = f"SELECT id FROM todo_projects WHERE {_IS_MEMBER} AND NOT is_archived"
    return tasks.where(f"project_id IN ({mine})", ctx.user)


def visible_project(ctx: Context, project_id: int) -> Row:
    project = ctx.db.first(my_projects(ctx).where("id = ?", project_id))
    if project is None:
        raise ToolError(f"You have no project with id {project_id}. Find it with todo_list_projects.")
    return project


def live_project(ctx: Context, project_id: int) -> Row:
    project = visible_project(ctx, project_id)
    if project["is_archived"]:
        raise ToolError(f"{project['name']} is archived. Its owner can restore it with todo_update_project.")
    return project


def require_owner(ctx: Context, project: Row) -> None:
    if project["is_inbox"]:
        raise ToolError("The inbox cannot be shared, changed or deleted. Use todo_create_project.")
    if project["owner"] != ctx.user:
        raise ToolError(f"Only the project's owner, {project['owner']}, may do this.")


def visible_task(ctx: Context, task_id: int) -> Row:
    task = ctx.db.first(tasks.where("id = ?", task_id))
    if task is None or not _belongs(ctx, task):
        raise ToolError(f"You have no task with id {task_id}. Find it with todo_search.")
    return task


def live_task(ctx: Context, task_id: int) -> Row:
    task = visible_task(ctx, task_id)
    live_project(ctx, task["project_id"])
    return task


def visible_section(ctx: Context, section_id: int) -> Row:
    section = ctx.db.first(sections.where("id = ?", section_id))
    if section is None or not _belongs(ctx, section):
        raise ToolError(f"You have no section with id {section_id}. Find it with todo_get_project.")
    return section


def subtasks_of(ctx: Context, task: Row) -> list[Row]:
    return ctx.db.all(tasks.where("project_id = ? AND parent_id = ?", task["project_id"], task["id"]))


def announce(ctx: Context, to: str | None, event: str, about: str, details: str = "") -> None:
    """Tell someone else what `ctx.user` did with the project or task named `about`."""
    if to and to != ctx.user:
        subject = WORDS(ctx.language)(f"notices.{event}", who=people.by_email(ctx, ctx.user), what=about)
        mail.notify(ctx, to, subject, f"{subject}\n\n{details}".strip(), app="todo")


def _belongs(ctx: Context, row: Row) -> bool:
    return ctx.db.first(my_projects(ctx).where("id = ?", row["project_id"])) is not None
