"""Tools that find items and read them."""

from typing import Literal

from deskwork.apps import files
from deskwork.apps.drive.access import open_item, reachable, role_in, within
from deskwork.apps.drive.showing import page_of, placed, shown, url_of
from deskwork.apps.drive.storage import content_of
from deskwork.apps.drive.tables import app, comments, items, versions
from deskwork.apps.drive.views import Details, Item, Kind, Version
from deskwork.world import Context, Day, Email, Id, Line, Page, PageNumber, PageSize, Result, ToolError

_ORDERS = {"newest": "updated_at DESC", "oldest": "updated_at", "largest": "size DESC"}


@app.tool()
def list_folder(
    ctx: Context, folder_id: Id | None = None, page: PageNumber = 1, page_size: PageSize = 50
) -> Page[Item]:
    """List what is directly in a folder: folders first, then the latest changed.

    Args:
        folder_id: Leave it out for the top of your drive, with all that is shared with you.
    """
    if folder_id is None:
        mine = reachable(ctx)
        found = mine.where(f"folder_id IS NULL OR folder_id NOT IN (SELECT id {mine.source})", *mine.values)
    else:
        found = items.where("folder_id = ?", open_item(ctx, folder_id, kind="folder")["id"])
    found = found.where("binned_with IS NULL").order_by("kind != 'folder', updated_at DESC")
    return page_of(ctx, found, page, page_size, shown)


@app.tool()
def search(
    ctx: Context,
    query: Line | None = None,
    folder_id: Id | None = None,
    kind: Kind | None = None,
    owner: Email | None = None,
    since: Day | None = None,
    until: Day | None = None,
    in_bin: bool = False,
    sort: Literal["newest", "oldest", "largest"] = "newest",
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Item]:
    """Search what you own and what is shared with you.

    Args:
        query: Words that must all occur in the name, or in a text, Markdown or CSV file. Other files and
            spreadsheets are found by name.
        folder_id: Look only below this folder, at any depth.
        since: The first day of the last change.
        until: The last day of the last change.
        in_bin: Search the bin instead.
    """
    if folder_id is None:
        found = reachable(ctx)
    else:
        open_item(ctx, folder_id, kind="folder", even_binned=in_bin)
        found = within(items.where("id != ?", folder_id), folder_id)
    found = (
        found.where("(binned_with IS NOT NULL) = ?", in_bin)
        .where_given("kind = ?", kind)
        .where_given("owner = ?", owner)
        .within_days("updated_at", since, until, ctx.language.zone)
        .matching(query)
    )
    return page_of(ctx, found.order_by(_ORDERS[sort]), page, page_size, shown)


@app.tool()
def get_item(ctx: Context, item_id: Id) -> Details:
    """Get the details of a file, folder or spreadsheet, with your role in it. A drive link ends in the id."""
    item = open_item(ctx, item_id, or_administrator=True, even_binned=True)
    unresolved = ctx.db.all(comments.where("item_id = ? AND NOT is_resolved", item_id))
    return Details(
        **placed(ctx, item),
        your_role=role_in(ctx, item),
        url=url_of(ctx, item),
        in_bin=item["binned_with"] is not None,
        open_comments=len(unresolved),
    )


@app.tool(slow=True)
def read_file(ctx: Context, file_id: Id, version: Id | None = None, offset: files.Offset = 0) -> Result:
    """Read the text of a text, Word, Excel, PowerPoint or PDF file in place, or look at a picture.

    Args:
        version: The number of an earlier version.
    """
    file = open_item(ctx, file_id, kind="file", even_binned=True)
    if file["name"].lower().endswith(".zip"):
        raise ToolError(f"{file['name']} is an archive. Open it with drive_unpack.")
    return files.view(ctx, file["name"], content_of(ctx, file, version), offset)


@app.tool(writes=True, slow=True, group="files")
def download(
    ctx: Context, file_id: Id, path: Line | None = None, version: Id | None = None, overwrite: bool = False
) -> str:
    """Save a copy of a file in the workspace.

    Args:
        path: Where to save it. By default, under its own name.
        version: The number of an earlier version.
    """
    file, workspace = open_item(ctx, file_id, kind="file"), ctx.computer.workspace
    data, path = content_of(ctx, file, version), path or file["name"]
    if not overwrite and workspace.exists(path) and workspace.read(path) != data:
        raise ToolError(f"Another file is already named {path}. Give another `path`, or pass overwrite=true.")
    return f"Saved as {workspace.write(path, data)}."


@app.tool(group="files")
def list_versions(ctx: Context, file_id: Id, page: PageNumber = 1, page_size: PageSize = 20) -> Page[Version]:
    """List the versions of a file, newest first. Open one with drive_read_file or drive_download."""
    open_item(ctx, file_id, kind="file")
    return ctx.db.page(
        Version, versions.where("item_id = ?", file_id).order_by("version DESC"), page, page_size
    )
