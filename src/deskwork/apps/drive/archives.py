"""Tools that pack and unpack ZIP archives."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from typing import Annotated
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from pydantic import Field

from deskwork.apps.drive.access import open_item
from deskwork.apps.drive.filing import destination
from deskwork.apps.drive.showing import placed, shown
from deskwork.apps.drive.storage import add_file, add_item, content_of, safe_name
from deskwork.apps.drive.tables import app, items
from deskwork.apps.drive.views import Archive, Item
from deskwork.apps.files.opening import library_errors
from deskwork.documents.errors import Flaw
from deskwork.documents.package import archive
from deskwork.language.folding import fold
from deskwork.world import Context, Id, Line, Row, ToolError

MAX_FILES = 500
MAX_UNPACKED_BYTES = 20 * 2**20


@app.tool(writes=True, group="files")
def pack(
    ctx: Context,
    item_ids: Annotated[Sequence[Id], Field(min_length=1, max_length=MAX_FILES)],
    name: Line,
    folder_id: Id | None = None,
) -> Archive:
    """Pack files and folders into a new ZIP archive in the drive: up to 500 files of 20 MB in all.

    The originals stay. Online spreadsheets are left out: export and upload them first.

    Args:
        name: It must end in .zip.
        folder_id: Where to put it. By default, the top of your drive.
    """
    if not name.lower().endswith(".zip"):
        raise ToolError(f"An archive's name must end in .zip, unlike {name}.")
    chosen = [open_item(ctx, item_id) for item_id in dict.fromkeys(item_ids)]
    found = [entry for item in chosen for entry in _walk(ctx, item, item["name"])]
    members = [(path, item) for path, item in found if item["kind"] == "file"]
    _check_members([(path, file["size"]) for path, file in members])
    packed = BytesIO()
    with ZipFile(packed, "w") as target:
        for path, file in members:
            entry = ZipInfo(path, file["updated_at"].timetuple()[:6])
            target.writestr(entry, content_of(ctx, file), ZIP_DEFLATED)
    listing = "\n".join(path for path, _ in members)
    made = add_file(ctx, name, packed.getvalue(), destination(ctx, folder_id), text=listing)
    left_out = [path for path, item in found if item["kind"] != "file"]
    return Archive(**placed(ctx, made), files=len(members), left_out=left_out)


@app.tool(writes=True, group="files")
def unpack(ctx: Context, file_id: Id, folder_id: Id | None = None) -> list[Item]:
    """Unpack a ZIP archive of up to 500 files and 20 MB, and list the files. The archive stays.

    Nothing is replaced: if a file's name is taken, or a path leads out of the folder, nothing is unpacked.

    Args:
        folder_id: The folder to unpack into. By default, the top of your drive.
    """
    file = open_item(ctx, file_id, kind="file")
    folders: dict[tuple[str, ...], int | None] = {(): destination(ctx, folder_id)}

    def folder_at(names: tuple[str, ...]) -> int | None:
        for depth in range(1, len(names) + 1):
            if names[:depth] not in folders:
                folders[names[:depth]] = _subfolder(ctx, folders[names[: depth - 1]], names[depth - 1])
        return folders[names]

    made = []
    for path, data in _members(file["name"], content_of(ctx, file)).items():
        *above, name = map(safe_name, path.removeprefix("./").split("/"))
        made.append(shown(ctx, add_file(ctx, name, data, folder_at(tuple(above)))))
    return made


def _walk(ctx: Context, item: Row, path: str) -> Iterator[tuple[str, Row]]:
    if item["kind"] != "folder":
        yield path, item
    for child in ctx.db.all(items.where("folder_id = ? AND binned_with IS NULL", item["id"])):
        yield from _walk(ctx, child, f"{path}/{child['name']}")


def _members(name: str, data: bytes) -> dict[str, bytes]:
    with library_errors(name, "unpacked"):
        with ZipFile(BytesIO(data)) as source:
            entries = [entry for entry in source.infolist() if not entry.is_dir()]
        _check_members([(entry.filename.replace("\\", "/"), entry.file_size) for entry in entries])
        try:
            return archive.unpack(data)
        except Flaw as flaw:
            raise ToolError(f"{name} {flaw}.") from None


def _check_members(members: Sequence[tuple[str, int]]) -> None:
    if not 0 < len(members) <= MAX_FILES:
        raise ToolError(f"An archive holds from 1 to {MAX_FILES} files, not {len(members):,}.")
    if sum(size for _, size in members) > MAX_UNPACKED_BYTES:
        raise ToolError(f"An archive's files may come to {MAX_UNPACKED_BYTES >> 20} MB at most.")
    seen: set[str] = set()
    for path, _ in members:
        if fold(path) in seen:
            raise ToolError(f"Two files have the same path in the archive: {path[:200]!r}.")
        seen.add(fold(path))


def _subfolder(ctx: Context, folder_id: int | None, name: str) -> int:
    inside = items.where("kind = 'folder' AND binned_with IS NULL AND folder_id IS ?", folder_id)
    for folder in ctx.db.all(inside if folder_id else inside.where("owner = ?", ctx.user)):
        if fold(folder["name"]) == fold(name):
            return int(folder["id"])
    return int(add_item(ctx, "folder", name, folder_id)["id"])
