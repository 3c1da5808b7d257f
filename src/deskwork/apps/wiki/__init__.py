"""The company wiki: spaces, a tree of Markdown pages, revisions and comments."""

from deskwork.apps.wiki import history as history
from deskwork.apps.wiki import reading as reading
from deskwork.apps.wiki.commenting import add_comment
from deskwork.apps.wiki.filing import archive_page, label_page, move_page, restore_page
from deskwork.apps.wiki.tables import app, comments, pages, revisions, spaces
from deskwork.apps.wiki.writing import append_to_page, create_page, edit_page, rename_page, replace_page

__all__ = [
    "add_comment", "app", "append_to_page", "archive_page", "comments", "create_page", "edit_page",
    "label_page", "move_page", "pages", "rename_page", "replace_page", "restore_page", "revisions", "spaces",
]  # fmt: skip
