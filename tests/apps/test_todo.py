from datetime import date, timedelta

import pytest

from deskwork.apps import people, todo
from deskwork.apps.todo.recurrence import next_due
from deskwork.world import ToolError


@pytest.fixture
def project(office, trio):
    """Ann's, shared with Bob."""
    return todo.record_project(office.ctx.as_user(trio[0].email), "Zoo trip", members=[trio[1].email])["id"]


def add(office, person, title="Feed the yak", **more):
    return office.call(person, "todo_create_task", title=title, **more)["id"]


def titles(office, person, **filters):
    return [task["title"] for task in office.call(person, "todo_search", **filters)["items"]]


def notices(office, person):
    mails = office.call(person, "mail_search", folder="inbox")["items"]
    return [mail["subject"] for mail in mails if mail["sender"].startswith("todo@")]


def refused(office, why, person, tool, **arguments):
    with pytest.raises(ToolError, match=why):
        office.call(person, tool, **arguments)


def test_a_task_with_no_place_goes_to_the_inbox_even_for_someone_who_had_none(office):
    friend = people.private_people(office.ctx)[0]
    task = office.call(friend, "todo_create_task", title=" Feed the yak ")
    assert (task["title"], task["project"]) == ("Feed the yak", "Inbox")
    assert [change.table for change in office.changes("agent")] == ["todo_tasks"]
    refused(office, "inbox cannot", friend, "todo_delete_project", project_id=task["project_id"])
    refused(office, "cannot be empty", friend, "todo_create_task", title=" ")


def test_outsiders_to_a_project_see_and_change_nothing(office, trio, project):
    ann, _, cat = trio
    task = add(office, ann, project_id=project)
    section = office.call(ann, "todo_create_section", project_id=project, name="Day one")["id"]
    assert titles(office, cat, query="yak") == []
    for tool in ("todo_get_task", "todo_complete_task", "todo_delete_task", "todo_assign_task"):
        refused(office, "no task", cat, tool, task_id=task)
    refused(office, "no project", cat, "todo_search", project_id=project)
    refused(office, "no section", cat, "todo_create_task", title="x", section_id=section)
    refused(office, "not a member", ann, "todo_assign_task", task_id=task, assignee=cat.email)


def test_sharing_at_once_or_later_gives_the_same_members_and_tells_them(office, trio):
    ann, bob, cat = trio
    at_once = office.call(ann, "todo_create_project", name="A", members=[cat.email, bob.email])
    later = office.call(ann, "todo_create_project", name="B", members=[bob.email])["id"]
    refused(
        office, "Only the project's owner", bob, "todo_share_project", project_id=later, members=[cat.email]
    )
    shared = office.call(ann, "todo_share_project", project_id=later, members=[cat.email])
    assert shared["members"] == at_once["members"] and shared["member_count"] == 3
    assert notices(office, cat)[0] == f"{ann.name} added you to the project “B”"
    assert notices(office, ann) == []
    listed = office.call(cat, "todo_list_projects", member=ann.email)["items"]
    assert [item["name"] for item in listed][-2:] == ["A", "B"]


def test_a_member_who_leaves_loses_access_and_their_open_tasks(office, trio, project):
    ann, bob, _ = trio
    task = add(office, ann, project_id=project, assignee=bob.email)
    refused(office, "owner cannot leave", ann, "todo_remove_member", project_id=project, member=ann.email)
    refused(office, "Only the project's", bob, "todo_remove_member", project_id=project, member=ann.email)
    office.call(bob, "todo_remove_member", project_id=project, member=bob.email)
    assert office.call(ann, "todo_get_task", task_id=task)["assignee"] is None
    refused(office, "no project", bob, "todo_get_project", project_id=project)


def test_a_project_is_renamed_archived_and_handed_over(office, trio, project):
    ann, bob, cat = trio
    task = add(office, ann, project_id=project)
    refused(office, "not a member", ann, "todo_update_project", project_id=project, owner=cat.email)
    office.call(
        ann, "todo_update_project", project_id=project, name="Farm", is_archived=True, owner=bob.email
    )
    assert office.call(ann, "todo_get_task", task_id=task)["project"] == "Farm"
    assert titles(office, ann, query="yak") == [] and titles(office, ann, project_id=project) == [
        "Feed the yak"
    ]
    refused(office, "archived", ann, "todo_complete_task", task_id=task)
    assert office.call(bob, "todo_list_projects", archived=True)["items"][0]["owner"] == bob.email


def test_deleting_is_one_row_of_the_agents_and_takes_the_contents_along(office, trio, project):
    ann, bob, _ = trio
    ctx = office.ctx.as_user(ann.email)
    section = todo.create_section(ctx, project, "Day one").id
    first, second = (todo.create_task(ctx, title, section_id=section).id for title in "AB")
    for parent in (first, second):
        todo.add_comment(ctx, todo.create_task(ctx, "Step", parent_id=parent).id, "Soon")
    office.call(bob, "todo_delete_task", task_id=first)
    assert titles(office, ann, project_id=project) == ["B", "Step"]
    refused(office, "Only the project's owner", bob, "todo_delete_project", project_id=project)
    office.call(ann, "todo_delete_project", project_id=project)
    assert [change.table for change in office.changes("agent")] == ["todo_tasks", "todo_projects"]
    assert not ctx.db.all(todo.tasks.where("project_id = ?", project))


def test_tasks_outlive_their_section(office, trio, project):
    ann, bob, _ = trio
    section = office.call(bob, "todo_create_section", project_id=project, name="Day one")["id"]
    refused(office, "already", ann, "todo_create_section", project_id=project, name="DAY ONE")
    task = add(office, ann, section_id=section)
    office.call(ann, "todo_rename_section", section_id=section, name="Monday")
    assert office.call(ann, "todo_get_project", project_id=project)["sections"][0]["name"] == "Monday"
    assert office.call(ann, "todo_get_task", task_id=task)["section"] == "Monday"
    office.call(ann, "todo_delete_section", section_id=section)
    assert office.call(ann, "todo_get_task", task_id=task)["section"] is None


def test_search_filters_and_sorts(office, trio, project):
    ann, bob, _ = trio
    add(office, ann, "A", project_id=project, description="Ask the keepers", priority="urgent")
    add(office, ann, "B", project_id=project, due="2026-06-20", labels=["Зоопарк"], assignee=bob.email)
    office.call(
        ann, "todo_complete_task", task_id=add(office, ann, "C", project_id=project, due="2026-06-12")
    )
    for filters, expected in [
        ({}, "BA"),
        ({"sort": "priority"}, "AB"),
        ({"status": "any", "sort": "newest"}, "CBA"),
        ({"query": "keeper"}, "A"),
        ({"label": "зоопарк"}, "B"),
        ({"assignee": bob.email}, "B"),
        ({"unassigned": True}, "A"),
        ({"status": "any", "due_since": "2026-06-12", "due_until": "2026-06-12"}, "C"),
        ({"status": "done", "completed_since": "2026-06-10"}, "C"),
        ({"status": "done", "completed_until": "2026-06-09"}, ""),
    ]:
        assert "".join(titles(office, bob, project_id=project, **filters)) == expected


def test_updating_keeps_the_rest_and_a_labels_spelling(office, trio):
    ann = trio[0]
    add(office, ann, labels=["Zoo"])
    task = add(office, ann, due="2026-06-20", repeat="weekly", priority="high")
    changed = office.call(ann, "todo_update_task", task_id=task, labels=["zoo", "ZOO ", ""])
    assert (changed["labels"], changed["priority"], changed["due"]) == (["Zoo"], "high", "2026-06-20")
    assert {"name": "Zoo", "open_tasks": 2} in office.call(ann, "todo_list_labels")
    refused(office, "needs `due`", ann, "todo_update_task", task_id=task, clear_due=True)
    cleared = office.call(ann, "todo_update_task", task_id=task, clear_due=True, repeat="never", labels=[])
    assert (cleared["due"], cleared["labels"]) == (None, [])


def test_a_task_moves_with_its_subtasks_but_not_away_from_an_assignee(office, trio, project):
    ann, bob, _ = trio
    private = office.call(ann, "todo_create_project", name="Mine")["id"]
    task, other = add(office, ann, project_id=project), add(office, ann, project_id=private)
    step = add(office, ann, parent_id=task, assignee=bob.email)
    assert notices(office, bob) == [f"{ann.name} assigned you the task “Feed the yak”"]
    refused(office, "not a member of Mine", ann, "todo_move_task", task_id=task, project_id=private)
    refused(office, "while it has subtasks", ann, "todo_move_task", task_id=task, parent_id=other)
    refused(office, "That is a subtask", ann, "todo_move_task", task_id=other, parent_id=step)
    office.call(ann, "todo_assign_task", task_id=step)
    moved = office.call(ann, "todo_move_task", task_id=task, project_id=private)
    assert [subtask["project"] for subtask in moved["subtasks"]] == ["Mine"]
    assert office.call(ann, "todo_move_task", task_id=step, parent_id=other)["parent_id"] == other


def test_completing_a_repeating_task_brings_the_next_and_reopening_takes_it_back(office, trio, project):
    ann, bob, _ = trio
    task = add(office, ann, project_id=project, due="2026-06-01", repeat="weekly", assignee=bob.email)
    step = add(office, ann, "Buy hay", parent_id=task)
    refused(office, f"subtasks first: {step}", bob, "todo_complete_task", task_id=task)
    office.call(bob, "todo_complete_task", task_id=step)
    before = office.ctx.db.all(todo.tasks.where("project_id = ?", project))
    following = office.call(bob, "todo_complete_task", task_id=task)["next"]
    assert (following["due"], following["assignee"]) == ("2026-06-15", bob.email)
    assert titles(office, ann, project_id=project) == ["Feed the yak", "Buy hay"]
    assert following["id"] not in [change.row["id"] for change in office.changes("agent")]
    refused(office, "parent first", bob, "todo_reopen_task", task_id=step)
    office.call(bob, "todo_reopen_task", task_id=task)
    assert office.ctx.db.all(todo.tasks.where("project_id = ?", project)) == before

    following = office.call(bob, "todo_complete_task", task_id=task)["next"]
    office.call(ann, "todo_update_task", task_id=following["id"], description="Less hay")
    refused(office, "worked on", bob, "todo_reopen_task", task_id=task)


@pytest.mark.parametrize(
    ("repeat", "first", "after", "expected"),
    [
        ("weekdays", "2026-06-10", "2026-06-12", "2026-06-15"),
        ("fortnightly", "2026-06-01", "2026-06-15", "2026-06-29"),
        ("monthly", "2026-01-31", "2026-01-31", "2026-02-28"),
        ("monthly", "2026-01-31", "2026-02-28", "2026-03-31"),
        ("quarterly", "2026-01-15", "2026-04-10", "2026-04-15"),
        ("yearly", "2024-02-29", "2027-02-28", "2028-02-29"),
    ],
)
def test_the_next_due_day(repeat, first, after, expected):
    assert next_due(repeat, date.fromisoformat(first), date.fromisoformat(after)).isoformat() == expected


def test_a_comment_reaches_the_assignee_and_only_its_author_deletes_it(office, trio, project):
    ann, bob, _ = trio
    task = add(office, ann, project_id=project, assignee=bob.email)
    comment = office.call(ann, "todo_add_comment", task_id=task, text="Mind the horns")
    assert "commented" in notices(office, bob)[0]
    assert office.call(bob, "todo_get_task", task_id=task)["comments"] == [comment]
    refused(office, "You wrote no comment", bob, "todo_delete_comment", comment_id=comment["id"])
    office.call(ann, "todo_delete_comment", comment_id=comment["id"])
    assert office.call(bob, "todo_get_task", task_id=task)["comments"] == []


def test_the_history_is_consistent_and_nothing_is_overdue(office):
    ctx = office.ctx
    projects = {project["id"]: project for project in ctx.db.all(todo.projects.where())}
    for task in ctx.db.all(todo.tasks.where()):
        project = projects[task["project_id"]]
        assert {task["assignee"], task["created_by"], task["completed_by"]} <= {None, *project["members"]}
        assert project["created_at"] < task["created_at"] < (task["completed_at"] or ctx.now) <= ctx.now
        assert task["is_done"] or (task["due"] or ctx.today) >= ctx.today
    assert ctx.db.value("SELECT max(time) FROM todo_comments") < (ctx.now - timedelta(hours=9)).isoformat()
    for person in office.staff()[:20]:
        home = ctx.db.first(todo.projects.where("owner = ? AND name = 'Home'", person.email))
        circle = people.circle(ctx, person.email)
        household = {other.email for other, tie in circle.items() if tie in ("partner", "flatmate")}
        assert set(home["members"]) == {person.email, *household}
