"""An app that edits one kind of Office file."""

from deskwork.documents.threads import prepare_thread
from deskwork.world import App, Context


class OfficeApp(App):
    """Its tools import parts of `libraries` on first use, from any thread."""

    def __init__(self, name: str, description: str, *libraries: str) -> None:
        super().__init__(name, description, local=True)
        self._libraries = libraries

    def _admit(self, ctx: Context) -> None:
        prepare_thread(*self._libraries)
