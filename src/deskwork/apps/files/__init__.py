"""The files in the workspace."""

from deskwork.apps.files.tools import app
from deskwork.apps.files.viewing import Offset, save_copy, view

__all__ = ["Offset", "app", "save_copy", "view"]
