"""Making items and keeping their bytes, with no regard to who may."""

import re
from contextlib import suppress

from deskwork import documents
from deskwork.apps import mail
from deskwork.apps.drive.access import lineage
from deskwork.apps.drive.tables import contents, items, key_of, shares, versions
from deskwork.apps.drive.views import Kind, Role
from deskwork.documents.errors import Flaw
from deskwork.documents.plain.encoding import decode
from deskwork.language.folding import fold
from deskwork.world import Context, Row, ToolError

MAX_FILE_BYTES = 10 * 2**20
MAX_NAME_BYTES = 255
MAX_DEPTH = 20
SEARCHED_CHARACTERS = 50_000

_UNSAFE = re.compile(r"[/\\\x00-\x1f\x7f\ud800-\udfff]|^\.*$|^[A-Za-z]:")


def safe_name(name: str) -> str:
    """One that can be a file's name in the workspace and in an archive too."""
    name = name.strip()
    if _UNSAFE.search(name) or len(name.encode()) > MAX_NAME_BYTES:
        raise ToolError(
            f"{name[:80]!r} cannot be a name. A name has 1 to {MAX_NAME_BYTES} bytes, is more than dots, "
            "and has no slash, drive letter or control character."
        )
    return name


def free_name(ctx: Context, name: str, folder_id: int | None, owner: str, but: int | None = None) -> str:
    name = safe_name(name)
    place = ("folder_id = ?", folder_id) if folder_id else ("folder_id IS NULL AND owner = ?", owner)
    neighbours = items.where(*place).where("binned_with IS NULL AND id IS NOT ?", but)
    for other in ctx.db.all(f"SELECT id, kind, name {neighbours.source}", *neighbours.values):
        if fold(other["name"]) == fold(name):
            replace = ", or replace its content with drive_upload_version" * (other["kind"] == "file")
            raise ToolError(
                f"{other['name']} (id {other['id']}) is there already. Use another name{replace}."
            )
    return name


def require_shallow(ctx: Context, folder_id: int | None, levels: int = 1) -> None:
    if folder_id and len(lineage(ctx, ctx.db.get(items, folder_id))) + levels > MAX_DEPTH:
        raise ToolError(f"Folders nest at most {MAX_DEPTH} levels deep.")


def add_item(ctx: Context, kind: Kind, name: str, folder_id: int | None = None) -> Row:
    """An empty item of `ctx.user`."""
    require_shallow(ctx, folder_id)
    name = free_name(ctx, name, folder_id, ctx.user)
    return ctx.db.insert(
        items, kind=kind, name=name, folder_id=folder_id, owner=ctx.user, created_at=ctx.now, **touched(ctx)
    )


def add_file(
    ctx: Context, name: str, data: bytes, folder_id: int | None = None, *, text: str | None = None
) -> Row:
    """The row comes before its content, so that its id does not depend on bytes that a library made."""
    return add_version(ctx, add_item(ctx, "file", name, folder_id), data, text=text)


def add_version(ctx: Context, file: Row, data: bytes, *, text: str | None = None) -> Row:
    """`text` is what a search finds it by. The same bytes again make no new version."""
    if len(data) > MAX_FILE_BYTES:
        raise ToolError(f"{file['name']} would be larger than the limit of {MAX_FILE_BYTES >> 20} MB.")
    digest = mail.content_digest(data)
    if digest == file["digest"]:
        return file
    content = {"digest": digest, "size": len(data), "version": (file["version"] or 0) + 1}
    with ctx.side_effect():
        ctx.db.all(
            "INSERT INTO drive_contents (digest, data) VALUES (?, ?)"
            " ON CONFLICT DO UPDATE SET uses = uses + 1",
            digest,
            data,
        )
        key = key_of(file["id"], str(content["version"]))
        ctx.db.insert(versions, key=key, item_id=file["id"], **content, author=ctx.user, time=ctx.now)
    text = text or _plain_text(file["name"], data)
    return ctx.db.update(
        items, file["id"], **content, text=text and text[:SEARCHED_CHARACTERS], **touched(ctx)
    )


def content_of(ctx: Context, file: Row, version: int | None = None) -> bytes:
    kept = file if version is None else ctx.db.first(versions.where("key = ?", key_of(file["id"], version)))
    if kept is None:
        raise ToolError(f"{file['name']} has versions 1 to {file['version']}. See drive_list_versions.")
    return bytes(ctx.db.get(contents, kept["digest"])["data"])


def grant(ctx: Context, item: Row, grantee: str, role: Role) -> bool:
    """Share with an address, a department's key or `all`, with no notice. Returns whether that is news."""
    key, terms = key_of(item["id"], grantee), {"role": role, "shared_by": ctx.user, "time": ctx.now}
    before = ctx.db.first(shares.where("key = ?", key))
    if before is None:
        ctx.db.insert(shares, key=key, item_id=item["id"], item_name=item["name"], grantee=grantee, **terms)
    elif before["role"] != role:
        ctx.db.update(shares, key, **terms)
    return before is None or before["role"] != role


def department_folder(ctx: Context, department: str) -> Row:
    """The shared folder that a department, or `all`, starts with."""
    share = ctx.db.all(shares.where("grantee = ?", department))[0]
    return ctx.db.get(items, share["item_id"])


def touched(ctx: Context) -> Row:
    return {"updated_at": ctx.now, "updated_by": ctx.user}


def _plain_text(name: str, data: bytes) -> str | None:
    if documents.kind_of(name) in ("text", "csv"):
        with suppress(Flaw):
            return decode(data)
    return None
