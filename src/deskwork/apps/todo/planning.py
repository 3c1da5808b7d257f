"""Tools that create, change, move, assign and delete tasks."""

from collections.abc import Sequence
from datetime import date
from typing import Annotated

from pydantic import Field

from deskwork.apps.todo.access import (
    WORDS,
    announce,
    live_project,
    live_task,
    subtasks_of,
    visible_section,
)
from deskwork.apps.todo.finding import get_task, list_labels
from deskwork.apps.todo.organising import inbox
from deskwork.apps.todo.tables import app, tasks
from deskwork.apps.todo.views import Priority, Repeat, WholeTask
from deskwork.language.folding import fold
from deskwork.world import Context, Day, Email, Id, Line, Row, Text, ToolError, filled, given

Labels = Annotated[list[Line], Field(max_length=20)]


@app.tool(writes=True, group="tasks")
def create_task(
    ctx: Context,
    title: Line,
    project_id: Id | None = None,
    section_id: Id | None = None,
    parent_id: Id | None = None,
    description: Text = "",
    due: Day | None = None,
    repeat: Repeat = "never",
    priority: Priority = "normal",
    labels: Labels | None = None,
    assignee: Email | None = None,
) -> WholeTask:
    """Create a task in a project, in a section or under a parent. With none of them, it goes to your inbox.

    Args:
        parent_id: Makes it a subtask. A subtask cannot repeat or have subtasks.
        repeat: Counted from `due`, which it needs.
        assignee: A member of the project, who is told by mail.
    """
    task = ctx.db.insert(
        tasks,
        **_place(ctx, project_id, section_id, parent_id),
        title=filled(title, "title"),
        description=description,
        due=due,
        first_due=due,
        repeat=repeat,
        priority=priority,
        labels=_spelled(ctx, labels or []),
        created_by=ctx.user,
        created_at=ctx.now,
    )
    _check_repeat(task)
    return assign_task(ctx, task["id"], assignee)


@app.tool(writes=True, group="tasks")
def update_task(
    ctx: Context,
    task_id: Id,
    title: Line | None = None,
    description: Text | None = None,
    due: Day | None = None,
    clear_due: bool = False,
    repeat: Repeat | None = None,
    priority: Priority | None = None,
    labels: Labels | None = None,
) -> WholeTask:
    """Change a task. What you leave out stays as it is.

    Args:
        due: A repeating task is counted from the new day.
        labels: Replaces all its labels.
    """
    task = live_task(ctx, task_id)
    if due and clear_due:
        raise ToolError("Give `due` or `clear_due`, not both.")
    changes = given(
        title=title if title is None else filled(title, "title"),
        description=description,
        repeat=repeat,
        priority=priority,
        labels=labels and _spelled(ctx, labels),
    )
    if due or clear_due:
        changes["due"] = due
    if any(changes.get(column, task[column]) != task[column] for column in ("due", "repeat")):
        changes["first_due"] = changes.get("due", task["due"])
    _check_repeat(ctx.db.update(tasks, task_id, **changes))
    return get_task(ctx, task_id)


@app.tool(writes=True, group="tasks")
def move_task(
    ctx: Context,
    task_id: Id,
    project_id: Id | None = None,
    section_id: Id | None = None,
    parent_id: Id | None = None,
) -> WholeTask:
    """Move a task, with its subtasks, to a project, to a section or under a parent.

    With `project_id` alone it is in no section and under no parent. The assignee of an open task must be a
    member of the new project.
    """
    task = live_task(ctx, task_id)
    subtasks = subtasks_of(ctx, task)
    if project_id is None and section_id is None and parent_id is None:
        raise ToolError("Say where to: give `project_id`, `section_id` or `parent_id`.")
    if parent_id is not None and (subtasks or parent_id == task_id):
        raise ToolError("A task cannot go under itself, nor become a subtask while it has subtasks.")
    place = _place(ctx, project_id, section_id, parent_id)
    for moved in (task, *subtasks):
        _check_member(ctx, place["project_id"], None if moved["is_done"] else moved["assignee"])
    # Subtasks share their parent's section, so under a parent it is not the agent's choice.
    with ctx.side_effect():
        for subtask in subtasks:
            ctx.db.update(tasks, subtask["id"], **place | {"parent_id": task_id})
        if parent_id is not None:
            ctx.db.update(tasks, task_id, **place | {"parent_id": task["parent_id"]})
    _check_repeat(ctx.db.update(tasks, task_id, **place))
    return get_task(ctx, task_id)


@app.tool(writes=True, group="tasks")
def assign_task(ctx: Context, task_id: Id, assignee: Email | None = None) -> WholeTask:
    """Give a task to a member of its project, who is told by mail. Its subtasks keep their own assignees.

    Args:
        assignee: Leave it out to unassign the task.
    """
    task = live_task(ctx, task_id)
    if assignee != task["assignee"]:
        _check_member(ctx, task["project_id"], assignee)
        ctx.db.update(tasks, task_id, assignee=assignee, assigned_by=assignee and ctx.user)
        announce(ctx, assignee, "assigned", task["title"], _details(ctx, task["project"], task["due"]))
    return get_task(ctx, task_id)


@app.tool(writes=True, group="tasks")
def delete_task(ctx: Context, task_id: Id) -> str:
    """Delete a task for good, with its subtasks and comments. A repeating task then comes no more."""
    task = live_task(ctx, task_id)
    erase(ctx, task)
    return f"Deleted the task {task['title']}."


def erase(ctx: Context, task: Row) -> None:
    with ctx.side_effect():
        for subtask in subtasks_of(ctx, task):
            erase(ctx, subtask)
        ctx.db.all("DELETE FROM todo_comments WHERE task_id = ?", task["id"])
    ctx.db.delete(tasks, task["id"])


def _place(ctx: Context, project_id: int | None, section_id: int | None, parent_id: int | None) -> Row:
    """The columns that say where a task is. The narrowest of the three implies the others."""
    if parent_id is not None:
        parent = live_task(ctx, parent_id)
        if parent["parent_id"]:
            raise ToolError(
                f"That is a subtask, and cannot have subtasks. Its parent is {parent['parent_id']}."
            )
        if parent["is_done"]:
            raise ToolError("The parent is completed. Reopen it first with todo_reopen_task.")
        if section_id not in (None, parent["section_id"]) or project_id not in (None, parent["project_id"]):
            raise ToolError("A subtask is in its parent's project and section. Give `parent_id` alone.")
        project_id, section_id = parent["project_id"], parent["section_id"]
    section = None if section_id is None else visible_section(ctx, section_id)
    if section:
        if project_id not in (None, section["project_id"]):
            raise ToolError(
                f"That section is in another project, {section['project']}. See todo_get_project."
            )
        project_id = section["project_id"]
    project = inbox(ctx) if project_id is None else live_project(ctx, project_id)
    return {
        "project_id": project["id"],
        "project": project["name"],
        "section_id": section_id,
        "section": section and section["name"],
        "parent_id": parent_id,
    }


def _check_repeat(task: Row) -> None:
    if task["repeat"] != "never" and (task["parent_id"] or not task["due"]):
        raise ToolError(
            "A repeating task needs `due` and cannot be a subtask. To end it, set `repeat` to never."
        )


def _check_member(ctx: Context, project_id: int, assignee: str | None) -> None:
    project = live_project(ctx, project_id)
    if assignee and assignee not in project["members"]:
        raise ToolError(
            f"{assignee} is not a member of {project['name']}, so cannot have a task there."
            " Choose a member with todo_assign_task, or have the owner use todo_share_project."
        )


def _spelled(ctx: Context, labels: Sequence[str]) -> list[str]:
    """Each label once, spelled as it is already in use, so that a group of tasks does not split."""
    wanted = {fold(label): label.strip() for label in reversed(labels) if fold(label)}
    known = {fold(label.name): label.name for label in list_labels(ctx)} if wanted else {}
    return [known.get(key, wanted[key]) for key in sorted(wanted)]


def _details(ctx: Context, project: str, due: date | None) -> str:
    words = WORDS(ctx.language)
    return words("project", name=project) + (f"\n{words('due', day=due)}" if due else "")
