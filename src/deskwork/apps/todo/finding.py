"""Tools that read tasks and labels."""

from typing import Literal

from deskwork.apps.todo.access import my_tasks, subtasks_of, visible_project, visible_section, visible_task
from deskwork.apps.todo.tables import app, comments, tasks
from deskwork.apps.todo.views import Label, Priority, Task, WholeTask
from deskwork.world import Context, Day, Email, Id, Line, Page, PageNumber, PageSize

_ORDERS = {
    "due": "due NULLS LAST, created_at",
    "priority": "instr('urgent high normal low', priority), due NULLS LAST, created_at",
    "newest": "created_at DESC",
    "completed": "completed_at DESC",
}
_HAS_LABEL = "EXISTS (SELECT 1 FROM json_each(labels) WHERE searchable(value) = searchable(?))"


@app.tool()
def search(
    ctx: Context,
    query: Line | None = None,
    project_id: Id | None = None,
    section_id: Id | None = None,
    status: Literal["open", "done", "any"] = "open",
    assignee: Email | None = None,
    unassigned: bool = False,
    label: Line | None = None,
    priority: Priority | None = None,
    due_since: Day | None = None,
    due_until: Day | None = None,
    completed_since: Day | None = None,
    completed_until: Day | None = None,
    sort: Literal["due", "priority", "newest", "completed"] = "due",
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Task]:
    """List or search the tasks and subtasks in your projects. Both ends of a range of days are included.

    Descriptions and comments are in todo_get_task. Tasks in private projects usually have no assignee.

    Args:
        query: Words that must all occur in the title or description.
        project_id: An archived project is searched only when it is given here.
        completed_since: Use it with the status `done`.
    """
    found = my_tasks(ctx)
    if project_id is not None:
        found = tasks.where("project_id = ?", visible_project(ctx, project_id)["id"])
    if section_id is not None:
        found = found.where("section_id = ?", visible_section(ctx, section_id)["id"])
    found = (
        found.where_given("is_done = ?", {"open": False, "done": True, "any": None}[status])
        .where_given("assignee = ?", assignee)
        .where("assignee IS NULL" if unassigned else "true")
        .where_given(_HAS_LABEL, label or None)
        .where_given("priority = ?", priority)
        .where_given("due >= ?", due_since)
        .where_given("due <= ?", due_until)
        .within_days("completed_at", completed_since, completed_until, ctx.language.zone)
        .matching(query)
    )
    return ctx.db.page(Task, found.order_by(_ORDERS[sort]), page, page_size)


@app.tool()
def get_task(ctx: Context, task_id: Id) -> WholeTask:
    """Get a task with its description, subtasks and comments."""
    task = visible_task(ctx, task_id)
    said = ctx.db.all(comments.where("task_id = ?", task_id).order_by("time"))
    return WholeTask.model_validate(task | {"subtasks": subtasks_of(ctx, task), "comments": said})


@app.tool(group="tasks")
def list_labels(ctx: Context) -> list[Label]:
    """List the labels on the tasks in your projects. A label exists for as long as a task has it."""
    mine = my_tasks(ctx).where("labels != '[]'")
    counts: dict[str, int] = {}
    for task in ctx.db.all(f"SELECT labels, is_done {mine.source} ORDER BY created_at, rowid", *mine.values):
        for label in task["labels"]:
            counts[label] = counts.get(label, 0) + (not task["is_done"])
    return [Label(name=name, open_tasks=count) for name, count in counts.items()]
