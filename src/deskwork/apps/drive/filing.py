"""Tools that add, change, move and bin items."""

from pathlib import PurePosixPath

from deskwork.apps.drive.access import may, open_item, within
from deskwork.apps.drive.showing import shown
from deskwork.apps.drive.storage import (
    MAX_FILE_BYTES,
    add_file,
    add_item,
    add_version,
    content_of,
    free_name,
    require_shallow,
)
from deskwork.apps.drive.tables import BINNED_ALONG, app, items
from deskwork.apps.drive.views import Item
from deskwork.world import Context, Id, Line, Row, ToolError


@app.tool(writes=True, group="files")
def create_folder(ctx: Context, name: Line, folder_id: Id | None = None) -> Item:
    """Make a folder.

    Args:
        folder_id: The folder to make it in. By default, the top of your drive.
    """
    return shown(ctx, add_item(ctx, "folder", name, destination(ctx, folder_id)))


@app.tool(writes=True, group="files")
def upload(ctx: Context, path: Line, folder_id: Id | None = None, name: Line | None = None) -> Item:
    """Put a workspace file of up to 10 MB in the drive. All who have access to the folder get access to it.

    Args:
        folder_id: By default, the top of your drive, where only you see it.
        name: By default, the file's own. It must be new in that folder.
    """
    data = ctx.computer.workspace.read(path, MAX_FILE_BYTES)
    return shown(ctx, add_file(ctx, name or PurePosixPath(path).name, data, destination(ctx, folder_id)))


@app.tool(writes=True, group="files")
def upload_version(ctx: Context, file_id: Id, path: Line) -> Item:
    """Replace a file's content with a workspace file. Its name, sharing and earlier versions stay."""
    file = open_item(ctx, file_id, "editor", kind="file")
    return shown(ctx, add_version(ctx, file, ctx.computer.workspace.read(path, MAX_FILE_BYTES)))


@app.tool(writes=True, group="files")
def restore_version(ctx: Context, file_id: Id, version: Id) -> Item:
    """Make an earlier version's content the current one. It becomes a new version, so nothing is lost."""
    file = open_item(ctx, file_id, "editor", kind="file")
    return shown(ctx, add_version(ctx, file, content_of(ctx, file, version)))


@app.tool(writes=True, group="files")
def rename(ctx: Context, item_id: Id, name: Line) -> Item:
    """Rename a file, folder or spreadsheet. A file's name includes its ending, such as .pdf."""
    item = open_item(ctx, item_id, "editor")
    name = free_name(ctx, name, item["folder_id"], item["owner"], but=item_id)
    return shown(ctx, ctx.db.update(items, item_id, name=name))


@app.tool(writes=True, group="files")
def move(ctx: Context, item_id: Id, folder_id: Id | None = None) -> Item:
    """Move an item to another folder. It loses the access that came from the old one and gains the new one's.

    Args:
        folder_id: Leave it out for the top of your drive, which only the item's owner may.
    """
    item = _removable(ctx, open_item(ctx, item_id, "editor" if folder_id else "owner"))
    below = ctx.db.all(within(items.where(), item_id))
    if destination(ctx, folder_id) in [row["id"] for row in below]:
        raise ToolError("A folder cannot be moved into itself.")
    level, levels = {item_id}, 0
    while level:
        level, levels = {row["id"] for row in below if row["folder_id"] in level}, levels + 1
    require_shallow(ctx, folder_id, levels)
    free_name(ctx, item["name"], folder_id, item["owner"], but=item_id)
    return shown(ctx, ctx.db.update(items, item_id, folder_id=folder_id))


@app.tool(writes=True, group="files")
def copy(ctx: Context, file_id: Id, folder_id: Id | None = None, name: Line | None = None) -> Item:
    """Copy a file. The copy is yours, and has none of the original's shares, comments or earlier versions.

    Args:
        folder_id: By default, the top of your drive.
        name: By default, the original's.
    """
    file, folder_id = open_item(ctx, file_id, kind="file"), destination(ctx, folder_id)
    return shown(
        ctx, add_file(ctx, name or file["name"], content_of(ctx, file), folder_id, text=file["text"])
    )


@app.tool(writes=True, group="files")
def move_to_bin(ctx: Context, item_id: Id) -> str:
    """Put a file, a spreadsheet, or a folder with all that is in it, in the bin. It goes for everyone."""
    item = _removable(ctx, open_item(ctx, item_id, "editor"))
    going = [row["id"] for row in ctx.db.all(within(items.where("binned_with IS NULL"), item_id))]
    ctx.db.update(items, item_id, is_binned=True, binned_with=item_id)
    # No side effect: a grader must see that what the agent added below is gone. The column is harmless.
    for table, column in BINNED_ALONG.items():
        among = f"{column} IN (SELECT value FROM json_each(?))"
        ctx.db.all(f"UPDATE {table.name} SET binned_with = ? WHERE {among}", item_id, going)
    return f"Put {item['name']} in the bin" + (f", with {len(going) - 1} in it." if going[1:] else ".")


@app.tool(writes=True, group="files")
def restore(ctx: Context, item_id: Id) -> Item:
    """Bring an item back from the bin to where it was. Find it with drive_search and in_bin=true."""
    item = open_item(ctx, item_id, "editor", even_binned=True)
    if not item["binned_with"]:
        raise ToolError(f"{item['name']} is not in the bin.")
    if item["folder_id"] and (above := ctx.db.get(items, item["folder_id"])["binned_with"]):
        raise ToolError(f"Its folder is in the bin too. Restore the folder with id {above} first.")
    free_name(ctx, item["name"], item["folder_id"], item["owner"])
    item = ctx.db.update(items, item_id, is_binned=False, binned_with=None)
    for table in BINNED_ALONG:
        ctx.db.all(f"UPDATE {table.name} SET binned_with = NULL WHERE binned_with = ?", item_id)
    return shown(ctx, item)


def destination(ctx: Context, folder_id: int | None) -> int | None:
    """Refuses a folder that the user may not add to."""
    if folder_id is not None:
        open_item(ctx, folder_id, "editor", kind="folder")
    return folder_id


def _removable(ctx: Context, item: Row) -> Row:
    folder = item["folder_id"] and ctx.db.get(items, item["folder_id"])
    if item["owner"] != ctx.user and not (folder and may(ctx, folder, "editor")):
        raise ToolError(
            f"Only its owner, {item['owner']}, or an editor of its folder may move or bin {item['name']}."
        )
    return item
