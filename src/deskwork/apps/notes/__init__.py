"""Personal notes: folders, tags, checklists, sharing, the bin and earlier versions."""

from deskwork.apps.notes import history as history
from deskwork.apps.notes.markup import item_line
from deskwork.apps.notes.tables import app, notes, versions
from deskwork.apps.notes.ticking import add_items, remove_items, tick_items
from deskwork.apps.notes.writing import append, create, delete, share, update

__all__ = [
    "add_items", "app", "append", "create", "delete", "item_line", "notes", "remove_items", "share",
    "tick_items", "update", "versions",
]  # fmt: skip
