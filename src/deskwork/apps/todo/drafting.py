"""Rows for the history, gathered so that they can be inserted in bulk."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from itertools import pairwise

from deskwork.apps.todo.recurrence import next_due
from deskwork.apps.todo.tables import comments, projects, sections, tasks
from deskwork.world import Context, Row
from deskwork.world.database import FIRST_ID, LAST_ID

DAYS = 84
"""Everyone on the staff was hired before this."""
PRIORITIES = ("normal",) * 7 + ("high", "high", "low")


class Draft:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._ids: set[int] = set()
        self._rows: dict[str, list[Row]] = {table.name: [] for table in (projects, sections, tasks, comments)}
        self._positions = {
            row["email"]: row["position"]
            for row in ctx.db.all("SELECT email, position FROM people_directory")
        }

    def project(self, name: str, members: Sequence[str], description: str = "", inbox: bool = False) -> Row:
        """The first of the members owns it."""
        team = {"owner": members[0], "members": sorted(members, key=self._positions.__getitem__)}
        created = self._during(self._ctx.today - timedelta(DAYS + 2))
        row = {"name": name, "description": description, **team, "is_inbox": inbox, "created_at": created}
        return self._add(projects.name, row)

    def section(self, project: Row, name: str) -> Row:
        return self._add(
            sections.name, {"project_id": project["id"], "project": project["name"], "name": name}
        )

    def task(self, project: Row, title: str, due: date | None, done: bool, **more: object) -> Row:
        """One that is done was done on its day, or on some past day if it has none."""
        today, draws = self._ctx.today, self._ctx.draws
        last = due if done and due else today - timedelta(draws.integer(1, DAYS - 14 if done else 14))
        assignee = more.get("assignee")
        row = {
            "project_id": project["id"],
            "project": project["name"],
            "section_id": None,
            "section": None,
            "parent_id": None,
            "title": title,
            "description": "",
            "due": due,
            "repeat": "never",
            "first_due": due,
            "previous_id": None,
            "priority": draws.pick(PRIORITIES),
            "labels": "[]",
            "assignee": None,
            "assigned_by": assignee and project["owner"],
            "is_done": done,
            "completed_by": (assignee or project["owner"]) if done else None,
            "completed_at": self._during(last) if done else None,
            "created_by": project["owner"],
            "created_at": self._during(
                max(last - timedelta(draws.integer(1, 9)), today - timedelta(DAYS + 1))
            ),
        }
        return self._add(tasks.name, row | more)

    def series(self, project: Row, title: str, repeat: str, first: date, **more: object) -> None:
        """Every occurrence before today is done, and the next is open."""
        days = [first]
        while days[-1] < self._ctx.today:
            days.append(next_due(repeat, first, days[-1]))
        same = {"repeat": repeat, "first_due": first, "priority": "normal", **more}
        rows = [self.task(project, title, day, day != days[-1], **same) for day in days]
        for previous, row in pairwise(rows):
            row.update(previous_id=previous["id"], created_at=previous["completed_at"])

    def subtask(self, project: Row, parent: Row, title: str) -> None:
        columns = ("section_id", "section", "assignee", "created_at", "completed_at", "priority")
        same = {column: parent[column] for column in columns}
        self.task(project, title, None, parent["is_done"], parent_id=parent["id"], **same)

    def comment(self, task: Row, author: str, text: str, minutes_later: int) -> None:
        said = {"author": author, "text": text, "time": task["created_at"] + timedelta(minutes=minutes_later)}
        self._add(comments.name, {"task_id": task["id"], "task": task["title"], "is_shared": True, **said})

    def save(self) -> None:
        for table in (projects, sections, tasks, comments):
            self._ctx.db.insert_many(table, self._rows[table.name])

    def _during(self, day: date) -> datetime:
        return datetime.combine(
            day, time(*divmod(self._ctx.draws.integer(540, 1080), 60)), self._ctx.now.tzinfo
        )

    def _add(self, table: str, row: Row) -> Row:
        while (key := self._ctx.draws.integer(FIRST_ID, LAST_ID)) in self._ids:
            pass
        self._ids.add(key)
        row["id"] = key
        self._rows[table].append(row)
        return row


def inside(section: Row) -> Row:
    return {"section_id": section["id"], "section": section["name"]}
