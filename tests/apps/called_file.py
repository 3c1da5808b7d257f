"""An open file for the excel and pdf tests, whose calls may name other files and whose changes are cells."""

from deskwork import documents
from tests.apps.open_file import OpenFile


class CalledFile(OpenFile):
    def __init__(self, office, app, path, data=None):
        super().__init__(office, app, path)
        self.workspace = office.workspace
        if data is not None:
            self.workspace.write(path, data)

    def __call__(self, tool, path=None, **arguments):
        return self.beside(path or self.path).call(tool, **arguments)

    def beside(self, path):
        return CalledFile(self.office, self.app, path)

    def differences(self, tool, **arguments):
        before = self.document
        self(tool, **arguments)
        return documents.differences(before, self.document)

    def touched(self, tool, **arguments):
        """Each difference in two words, such as `changed B2` or `added chart`."""
        found = self.differences(tool, **arguments)
        return {f"{one.change} {getattr(one.element, 'address', one.element.kind)}" for one in found}
