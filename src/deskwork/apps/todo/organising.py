"""Tools for projects, their members and their sections."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import Field

from deskwork.apps import people
from deskwork.apps.todo.access import (
    WORDS,
    announce,
    live_project,
    my_projects,
    require_owner,
    visible_project,
    visible_section,
)
from deskwork.apps.todo.tables import app, projects, sections, tasks
from deskwork.apps.todo.views import Project, Section, WholeProject
from deskwork.language.folding import fold
from deskwork.world import (
    Context,
    Email,
    Id,
    Line,
    Page,
    PageNumber,
    PageSize,
    Row,
    Text,
    ToolError,
    filled,
    given,
)

People = Annotated[list[Email], Field(max_length=200)]


@app.tool()
def list_projects(
    ctx: Context,
    member: Email | None = None,
    archived: bool = False,
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Project]:
    """List the projects that you own or are a member of, oldest first.

    Args:
        member: Only those that you share with this person.
        archived: List the archived ones instead.
    """
    found = my_projects(ctx).where("is_archived = ?", archived).order_by("created_at")
    found = found.where_given("instr(members, json_quote(?))", member)
    return ctx.db.page_shown(lambda row: Project(**row, **_counts(ctx, row)), found, page, page_size)


@app.tool()
def get_project(ctx: Context, project_id: Id) -> WholeProject:
    """Get a project with its members and sections. For its tasks, use todo_search."""
    project = visible_project(ctx, project_id)
    parts = {
        "members": [
            {"email": email, "name": people.by_email(ctx, email).name} for email in project["members"]
        ],
        "sections": ctx.db.all(sections.where("project_id = ?", project_id)),
    }
    return WholeProject.model_validate(project | parts | _counts(ctx, project))


@app.tool(writes=True, group="projects")
def create_project(
    ctx: Context, name: Line, description: Text = "", members: People | None = None
) -> WholeProject:
    """Create a project. It is private unless you give `members`, who are told by mail."""
    project = record_project(ctx, name, description, members or [])
    for member in project["members"]:
        announce(ctx, member, "shared", project["name"], description)
    return get_project(ctx, project["id"])


@app.tool(writes=True, group="projects")
def update_project(
    ctx: Context,
    project_id: Id,
    name: Line | None = None,
    description: Text | None = None,
    owner: Email | None = None,
    is_archived: bool | None = None,
) -> WholeProject:
    """Rename, describe, hand over, archive or restore a project that you own.

    Args:
        owner: The member who takes it over. You stay a member.
        is_archived: An archived project can be read but not worked in.
    """
    project = visible_project(ctx, project_id)
    require_owner(ctx, project)
    if owner not in (None, *project["members"]):
        raise ToolError(f"{owner} is not a member. Add them first with todo_share_project.")
    name = name if name is None else filled(name, "name")
    changes = given(name=name, description=description, owner=owner, is_archived=is_archived)
    project = ctx.db.update(projects, project_id, **changes)
    with ctx.side_effect():
        for table in (sections, tasks) if name else ():
            ctx.db.all(f"UPDATE {table.name} SET project = ? WHERE project_id = ?", name, project_id)
    announce(ctx, owner, "handed_over", project["name"])
    return get_project(ctx, project_id)


@app.tool(writes=True, group="projects")
def delete_project(ctx: Context, project_id: Id) -> str:
    """Delete a project that you own for good, with all its tasks. To keep them, archive it instead."""
    project = visible_project(ctx, project_id)
    require_owner(ctx, project)
    with ctx.side_effect():
        inside = "SELECT id FROM todo_tasks WHERE project_id = ?"
        ctx.db.all(f"DELETE FROM todo_comments WHERE task_id IN ({inside})", project_id)
        for table in (tasks, sections):
            ctx.db.all(f"DELETE FROM {table.name} WHERE project_id = ?", project_id)
    ctx.db.delete(projects, project_id)
    return f"Deleted the project {project['name']}."


@app.tool(writes=True, group="projects")
def share_project(ctx: Context, project_id: Id, members: People) -> WholeProject:
    """Add people to a project that you own. They are told by mail, and can see and change all its tasks."""
    project = live_project(ctx, project_id)
    require_owner(ctx, project)
    newcomers = [email for email in dict.fromkeys(members) if email not in project["members"]]
    if not newcomers:
        raise ToolError("Give at least one person who is not a member yet. See todo_get_project.")
    ctx.db.update(projects, project_id, members=_in_order(ctx, [*project["members"], *newcomers]))
    for newcomer in newcomers:
        announce(ctx, newcomer, "shared", project["name"], project["description"])
    return get_project(ctx, project_id)


@app.tool(writes=True, group="projects")
def remove_member(ctx: Context, project_id: Id, member: Email) -> str:
    """Remove a person from a project that you own, or give your own address to leave someone else's.

    Their open tasks there become unassigned.
    """
    project = visible_project(ctx, project_id)
    if member != ctx.user:
        require_owner(ctx, project)
    if member == project["owner"]:
        raise ToolError("The owner cannot leave. Hand the project over first with todo_update_project.")
    if member not in project["members"]:
        raise ToolError(f"{member} is not a member. See todo_get_project.")
    ctx.db.update(projects, project_id, members=[email for email in project["members"] if email != member])
    theirs = ctx.db.all(tasks.where("project_id = ? AND assignee = ? AND NOT is_done", project_id, member))
    with ctx.side_effect():
        for task in theirs:
            ctx.db.update(tasks, task["id"], assignee=None, assigned_by=None)
    return f"{member} is no longer in {project['name']}. Tasks left unassigned: {len(theirs)}."


@app.tool(writes=True, group="projects")
def create_section(ctx: Context, project_id: Id, name: Line) -> Section:
    """Add a section at the end of a project."""
    project = live_project(ctx, project_id)
    name = _free_section_name(ctx, project_id, name, None)
    return Section(**ctx.db.insert(sections, project_id=project_id, project=project["name"], name=name))


@app.tool(writes=True, group="projects")
def rename_section(ctx: Context, section_id: Id, name: Line) -> Section:
    """Rename a section of a project."""
    project = live_project(ctx, visible_section(ctx, section_id)["project_id"])
    name = _free_section_name(ctx, project["id"], name, section_id)
    with ctx.side_effect():
        ctx.db.all("UPDATE todo_tasks SET section = ? WHERE section_id = ?", name, section_id)
    return Section(**ctx.db.update(sections, section_id, name=name))


@app.tool(writes=True, group="projects")
def delete_section(ctx: Context, section_id: Id) -> str:
    """Delete a section. Its tasks stay in the project, in no section."""
    section = visible_section(ctx, section_id)
    live_project(ctx, section["project_id"])
    with ctx.side_effect():
        ctx.db.all("UPDATE todo_tasks SET section_id = NULL, section = NULL WHERE section_id = ?", section_id)
    ctx.db.delete(sections, section_id)
    return f"Deleted the section {section['name']}."


def record_project(ctx: Context, name: str, description: str = "", members: Iterable[str] = ()) -> Row:
    """Create a project for `ctx.user`, with no notice."""
    team = {"owner": ctx.user, "members": _in_order(ctx, [ctx.user, *members])}
    return ctx.db.insert(
        projects, name=filled(name, "name"), description=description, **team, created_at=ctx.now
    )


def inbox(ctx: Context) -> Row:
    """The inbox of `ctx.user`. Someone who has none gets it now."""
    if found := ctx.db.first(projects.where("owner = ? AND is_inbox", ctx.user)):
        return found
    with ctx.side_effect():
        return ctx.db.update(projects, record_project(ctx, WORDS(ctx.language)("inbox"))["id"], is_inbox=True)


def _counts(ctx: Context, project: Row) -> Row:
    count = "SELECT count(*) FROM todo_tasks WHERE project_id = ? AND NOT is_done"
    return {"member_count": len(project["members"]), "open_tasks": ctx.db.value(count, project["id"])}


def _in_order(ctx: Context, emails: list[str]) -> list[str]:
    """So that the order of inviting leaves no trace."""
    known = [people.by_email(ctx, email).email for email in emails]
    found = people.directory.where("email IN (SELECT value FROM json_each(?))", known)
    return [person["email"] for person in ctx.db.all(found.order_by("position"))]


def _free_section_name(ctx: Context, project_id: int, name: str, section_id: int | None) -> str:
    for other in ctx.db.all(sections.where("project_id = ? AND id IS NOT ?", project_id, section_id)):
        if fold(other["name"]) == fold(name):
            raise ToolError(f"This project has the section {other['name']} already, with id {other['id']}.")
    return filled(name, "name")
