"""Tools that complete, reopen and discuss tasks."""

from datetime import timedelta

from deskwork.apps.todo.access import announce, live_project, live_task, subtasks_of
from deskwork.apps.todo.planning import erase
from deskwork.apps.todo.recurrence import next_due
from deskwork.apps.todo.tables import app, comments, tasks
from deskwork.apps.todo.views import Comment, Completion, Task
from deskwork.world import Context, Id, Row, Text, ToolError, filled

_OPEN = {"is_done": False, "completed_by": None, "completed_at": None}


@app.tool(writes=True, group="tasks")
def complete_task(ctx: Context, task_id: Id) -> Completion:
    """Mark a task as done. Its subtasks must be done first.

    A repeating task brings a new one, with fresh subtasks, due on the series' next day after both its own
    and today.
    """
    task = live_task(ctx, task_id)
    if task["is_done"]:
        raise ToolError("This task is completed already.")
    subtasks = subtasks_of(ctx, task)
    if waiting := [str(subtask["id"]) for subtask in subtasks if not subtask["is_done"]]:
        raise ToolError(f"Complete or delete its open subtasks first: {', '.join(waiting)}.")
    done = ctx.db.update(tasks, task_id, is_done=True, completed_by=ctx.user, completed_at=ctx.now)
    following = None
    if task["repeat"] != "never":
        shift = next_due(task["repeat"], task["first_due"], max(task["due"], ctx.today)) - task["due"]
        following = _again(ctx, task, shift, None)
        for subtask in subtasks:
            _again(ctx, subtask, shift, following["id"])
    return Completion.model_validate({"completed": done, "next": following})


@app.tool(writes=True, group="tasks")
def reopen_task(ctx: Context, task_id: Id) -> Task:
    """Mark a completed task as open again. For a repeating task, the next one that it brought is removed."""
    task = live_task(ctx, task_id)
    if not task["is_done"]:
        raise ToolError("This task is open already.")
    if task["parent_id"] and ctx.db.get(tasks, task["parent_id"])["is_done"]:
        raise ToolError(f"Reopen its parent first: {task['parent_id']}.")
    if not task["parent_id"] and (following := ctx.db.first(tasks.where("previous_id = ?", task_id))):
        if not _is_untouched(ctx, following, task):
            raise ToolError(
                f"The next task in this series, {following['id']}, has been worked on. This one stays done."
            )
        with ctx.side_effect():
            erase(ctx, following)
    with ctx.side_effect():
        ctx.db.update(tasks, task_id, assignee=_assignee_if_member(ctx, task))
    return Task(**ctx.db.update(tasks, task_id, **_OPEN))


@app.tool(writes=True, group="tasks")
def add_comment(ctx: Context, task_id: Id, text: Text) -> Comment:
    """Comment on a task. Its assignee and its creator are told by mail."""
    task = live_task(ctx, task_id)
    members = live_project(ctx, task["project_id"])["members"]
    said = {"author": ctx.user, "text": filled(text, "text"), "time": ctx.now}
    comment = ctx.db.insert(comments, task_id=task_id, task=task["title"], is_shared=len(members) > 1, **said)
    for member in members:
        if member in (task["assignee"], task["created_by"]):
            announce(ctx, member, "commented", task["title"], comment["text"])
    return Comment(**comment)


@app.tool(writes=True, group="tasks")
def delete_comment(ctx: Context, comment_id: Id) -> str:
    """Delete a comment of your own."""
    comment = ctx.db.first(comments.where("id = ? AND author = ?", comment_id, ctx.user))
    if comment is None:
        raise ToolError(f"You wrote no comment with id {comment_id}. Find it with todo_get_task.")
    live_task(ctx, comment["task_id"])
    ctx.db.delete(comments, comment_id)
    return "Deleted the comment."


def _again(ctx: Context, task: Row, shift: timedelta, parent_id: int | None) -> Row:
    copy = {column: value for column, value in task.items() if column != "id"}
    fresh = {
        "parent_id": parent_id,
        "previous_id": task["id"],
        "due": task["due"] and task["due"] + shift,
        "assignee": _assignee_if_member(ctx, task),
        "created_at": ctx.now,
    }
    with ctx.side_effect():
        return ctx.db.insert(tasks, **copy | _OPEN | fresh)


def _assignee_if_member(ctx: Context, task: Row) -> str | None:
    return task["assignee"] if task["assignee"] in live_project(ctx, task["project_id"])["members"] else None


def _is_untouched(ctx: Context, following: Row, task: Row) -> bool:
    """Whether removing the next task of a series loses nothing that anyone has put into it."""
    kept = ("project_id", "title", "description", "repeat", "first_due", "priority", "labels")
    family = [following, *subtasks_of(ctx, following)]
    if following["assignee"] not in (None, task["assignee"]):
        return False
    return all(following[column] == task[column] for column in kept) and not any(
        row["is_done"] or not row["previous_id"] or ctx.db.first(comments.where("task_id = ?", row["id"]))
        for row in family
    )
