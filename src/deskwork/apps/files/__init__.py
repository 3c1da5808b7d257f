"""The files in the workspace."""

from deskwork.apps.files.tools import app
from deskwork.apps.files.viewing import Offset, view

__all__ = ["Offset", "app", "view"]
