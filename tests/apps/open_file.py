"""One Office file in the workspace, which a test edits with an app's tools and sees as the graders do."""

import io
import zipfile

import pytest

from deskwork import documents
from deskwork.world import ToolError


class OpenFile:
    def __init__(self, office, app, path, content=None):
        self.office, self.app, self.path = office, app, path
        self.person = office.staff()[0]
        if content is not None:
            office.workspace.write(path, content.render())

    @property
    def data(self):
        return self.office.workspace.read(self.path)

    @property
    def document(self):
        return documents.read(self.data, self.path, today=self.office.ctx.today)

    def result(self, tool, /, **arguments):
        return self.office.result(self.person, f"{self.app}_{tool}", path=self.path, **arguments)

    def call(self, tool, /, **arguments):
        return self.result(tool, **arguments).data

    def changes(self, tool, /, **arguments):
        """What a call changed: (change, kind, text, the names of the properties)."""
        before = self.document
        self.call(tool, **arguments)
        found = documents.differences(before, self.document)
        return [(one.change, one.element.kind, one.element.text, *sorted(one.properties)) for one in found]

    def refuses(self, reason, tool, /, **arguments):
        before = self.data
        with pytest.raises(ToolError, match=reason):
            self.call(tool, **arguments)
        assert self.data == before

    def all(self, kind):
        return [element for element in self.document.elements if element.kind == kind]

    def one(self, text, kind="paragraph"):
        return next(element for element in self.all(kind) if text in element.text)

    def parts(self):
        with zipfile.ZipFile(io.BytesIO(self.data)) as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def patch(self, part, old, new):
        """For what no builder makes."""
        parts, packed = self.parts(), io.BytesIO()
        assert old.encode() in parts[part]
        parts[part] = parts[part].replace(old.encode(), new.encode(), 1)
        with zipfile.ZipFile(packed, "w") as archive:
            for name, data in parts.items():
                archive.writestr(name, data)
        self.office.workspace.write(self.path, packed.getvalue())
