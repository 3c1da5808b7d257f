"""A fork of the real world in which a test calls tools as different people, who are all signed in."""

from deskwork.apps import APPS, base_world, people
from deskwork.world.unattended import Unattended
from deskwork.world.workspace import Workspace
from deskwork.world.world import World

TOOLS = {tool.name: tool for app in APPS.values() for tool in app.tools}


class Office:
    def __init__(self, folder, lang="en"):
        self.world = World(base_world(lang).state, Unattended(TOOLS))
        self.world.db.all("UPDATE profile_accounts SET is_signed_in = true")
        self.workspace = Workspace(folder)

    @property
    def ctx(self):
        """For setting things up and looking behind the tools."""
        return self.world.context(computer=self)

    def staff(self, department=None):
        """The head of a department comes first."""
        return people.employees(self.ctx, department)

    def result(self, person, tool, /, **arguments):
        return self.world.perform(TOOLS[tool], arguments, self.world.context(person.email, self), call=1)

    def call(self, person, tool, /, **arguments):
        return self.result(person, tool, **arguments).data

    def changes(self, actor):
        return [change for change in self.world.db.journal if change.actor == actor]

    def agents_tables(self):
        return [change.table for change in self.changes("agent")]

    def latest_subject(self, person):
        return self.call(person, "mail_search", folder="inbox")["items"][0]["subject"]

    def wait(self, duration):
        self.world.advance(duration)
        return self.world.now
