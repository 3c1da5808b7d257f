"""Cloud storage: files, folders, versions, sharing, archives and comments.

A scenario plants with `add_item`, `add_file`, `add_version` and `grant`, which send no notice.
"""

from deskwork.apps.drive import archives as archives
from deskwork.apps.drive import history as history
from deskwork.apps.drive import reading as reading
from deskwork.apps.drive.access import open_item, reachable
from deskwork.apps.drive.commenting import add_comment
from deskwork.apps.drive.filing import destination, move_to_bin
from deskwork.apps.drive.sharing import set_link
from deskwork.apps.drive.showing import url_of
from deskwork.apps.drive.storage import add_file, add_item, add_version, department_folder, grant, touched
from deskwork.apps.drive.tables import (
    ALL_STAFF,
    administrators,
    app,
    comments,
    contents,
    items,
    key_of,
    shares,
    versions,
)

__all__ = [
    "ALL_STAFF", "add_comment", "add_file", "add_item", "add_version", "administrators", "app", "comments",
    "contents", "department_folder", "destination", "grant", "items", "key_of", "move_to_bin", "open_item",
    "reachable", "set_link", "shares", "touched", "url_of", "versions",
]  # fmt: skip
