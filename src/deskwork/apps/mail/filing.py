"""Tools that keep a mailbox in order."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from deskwork.apps.mail.delivery import own_mail
from deskwork.apps.mail.tables import STANDARD_FOLDERS, app, folders, messages
from deskwork.apps.mail.views import Folder
from deskwork.language.folding import fold
from deskwork.world import Context, Id, Line, Row, ToolError, given

MailIds = Annotated[Sequence[Id], Field(min_length=1, max_length=100)]


@app.tool(writes=True)
def mark(ctx: Context, mail_ids: MailIds, read: bool | None = None, starred: bool | None = None) -> str:
    """Mark mails as read or unread, and star or unstar them."""
    mails = _own_mails(ctx, mail_ids)
    for mail in mails:
        ctx.db.update(messages, mail["id"], **given(is_read=read, is_starred=starred))
    return f"Marked: {len(mails)}."


@app.tool(writes=True)
def move(ctx: Context, mail_ids: MailIds, folder: Line) -> str:
    """Move mails to a folder, such as archive or one of your own, or back out of the trash."""
    mails, folder = _own_mails(ctx, mail_ids), folder_named(ctx, folder)
    for mail in mails:
        if mail["is_draft"] != (folder == "drafts"):
            raise ToolError("Drafts stay in the folder drafts, and nothing else goes there.")
        ctx.db.update(messages, mail["id"], folder=folder)
    return f"Moved to {folder}: {len(mails)}."


@app.tool(writes=True)
def delete(ctx: Context, mail_ids: MailIds) -> str:
    """Move mails to the trash. A draft, or a mail that is in the trash already, is deleted for good."""
    mails = _own_mails(ctx, mail_ids)
    for mail in mails:
        if mail["folder"] in ("drafts", "trash"):
            ctx.db.delete(messages, mail["id"])
        else:
            ctx.db.update(messages, mail["id"], folder="trash")
    return f"Deleted: {len(mails)}."


@app.tool()
def list_folders(ctx: Context) -> list[Folder]:
    """List your folders, with how many mails each holds."""
    counts = """
        SELECT count(*) AS total, total(NOT is_read) AS unread
        FROM mail_messages WHERE owner = ? AND folder = ?
    """
    return [Folder(name=name, **ctx.db.all(counts, ctx.user, name)[0]) for name in _folder_names(ctx)]


@app.tool(writes=True)
def create_folder(ctx: Context, name: Line) -> Folder:
    """Make a folder of your own."""
    return Folder(
        name=ctx.db.insert(folders, owner=ctx.user, name=_free_name(ctx, name))["name"], total=0, unread=0
    )


@app.tool(writes=True)
def rename_folder(ctx: Context, name: Line, new_name: Line) -> str:
    """Rename a folder of your own. Its mails stay in it."""
    folder, new_name = _own_folder(ctx, name), _free_name(ctx, new_name)
    ctx.db.update(folders, folder["id"], name=new_name)
    with ctx.side_effect():
        for mail in _held_in(ctx, folder):
            ctx.db.update(messages, mail["id"], folder=new_name)
    return f"Renamed {folder['name']} to {new_name}."


@app.tool(writes=True)
def delete_folder(ctx: Context, name: Line) -> str:
    """Delete an empty folder of your own."""
    folder = _own_folder(ctx, name)
    if _held_in(ctx, folder):
        raise ToolError(f"{folder['name']} is not empty. Move its mails out first.")
    ctx.db.delete(folders, folder["id"])
    return f"Deleted {folder['name']}."


def folder_named(ctx: Context, name: str) -> str:
    """The folder's name as it is stored, whatever the letter case."""
    if name in STANDARD_FOLDERS:
        return name
    names = _folder_names(ctx)
    for known in names:
        if fold(known) == fold(name):
            return known
    raise ToolError(f"There is no folder {name!r}. You have: {', '.join(names)}.")


def _folder_names(ctx: Context) -> list[str]:
    own = ctx.db.all(folders.where("owner = ?", ctx.user).order_by("name"))
    return [*STANDARD_FOLDERS, *(folder["name"] for folder in own)]


def _free_name(ctx: Context, name: str) -> str:
    if fold(name) in ("", *map(fold, _folder_names(ctx))):
        raise ToolError(f"The name {name!r} is empty or taken. Choose another.")
    return name.strip()


def _own_folder(ctx: Context, name: str) -> Row:
    folder = ctx.db.first(folders.where("owner = ? AND name = ?", ctx.user, folder_named(ctx, name)))
    if folder is None:
        raise ToolError(f"{name} is a standard folder, which cannot be renamed or deleted.")
    return folder


def _held_in(ctx: Context, folder: Row) -> list[Row]:
    return ctx.db.all(messages.where("owner = ? AND folder = ?", ctx.user, folder["name"]))


def _own_mails(ctx: Context, mail_ids: Sequence[int]) -> list[Row]:
    return [own_mail(ctx, mail_id) for mail_id in dict.fromkeys(mail_ids)]
