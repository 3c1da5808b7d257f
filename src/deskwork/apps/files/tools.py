from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from deskwork.apps.files.viewing import Offset, text_of, view, view_clip
from deskwork.language.folding import fold
from deskwork.world import App, Context, Line, Page, PageNumber, PageSize, Result, ToolError

app = App("files", "Read, write and organise the files in the workspace.", local=True)

MAX_LISTED = 10_000
MAX_SEARCHED_FILES = 500
MAX_FRAMES = 8


class File(BaseModel):
    path: str
    kind: Literal["file", "folder", "other"] = "file"
    size: int


class Hit(BaseModel):
    path: str
    line: int
    text: str


@app.tool(slow=True, name="list")
def list_files(
    ctx: Context, folder: Line = ".", page: PageNumber = 1, page_size: PageSize = 50
) -> Page[File]:
    """List the files in a workspace folder and in all the folders below it, with sizes in bytes."""
    entries = islice(ctx.computer.workspace.walk(folder), MAX_LISTED)
    return Page.cut_from([File(path=e.shown, kind=e.kind, size=e.size) for e in entries], page, page_size)


@app.tool(slow=True)
def read(ctx: Context, path: Line, offset: Offset = 0) -> Result:
    """Read a text file, read the text of a Word, Excel, PowerPoint or PDF file, or look at a picture.
    Of a WAV sound it gives the length.
    """
    return view(ctx, path, ctx.computer.workspace.read(path), offset)


@app.tool(slow=True)
def view_video(
    ctx: Context,
    path: Line,
    seconds: Annotated[Sequence[Annotated[float, Field(ge=0)]], Field(max_length=MAX_FRAMES)] = (),
) -> Result:
    """Get a video's length, and look at its frames. Only Motion JPEG in AVI can be shown, with no sound.

    Args:
        seconds: Up to 8 times from its start. Each gives a picture.
    """
    return view_clip(path, ctx.computer.workspace.read(path), seconds)


@app.tool(slow=True)
def search(
    ctx: Context, text: Line, folder: Line = ".", page: PageNumber = 1, page_size: PageSize = 20
) -> Page[Hit]:
    """Find the lines that contain a text, in any letter case, in every readable file below a folder."""
    workspace, wanted = ctx.computer.workspace, fold(text)
    entries = list(islice((e for e in workspace.walk(folder) if e.kind == "file"), MAX_SEARCHED_FILES + 1))
    if len(entries) > MAX_SEARCHED_FILES:
        raise ToolError(f"There are over {MAX_SEARCHED_FILES} files below {folder}. Search a smaller folder.")
    hits: list[Hit] = []
    for entry in entries:
        with suppress(ToolError):
            lines = enumerate(text_of(ctx, entry.path, workspace.read(entry.path)).splitlines(), 1)
            found = (
                Hit(path=entry.shown, line=n, text=line[:300]) for n, line in lines if wanted in fold(line)
            )
            hits += islice(found, MAX_LISTED - len(hits))
    return Page.cut_from(hits, page, page_size)


@app.tool(writes=True, slow=True)
def write(ctx: Context, path: Line, content: str, append: bool = False) -> File:
    """Write a text file in UTF-8, making folders as needed. It replaces a file of that name.

    Args:
        append: Add to the end of the file instead.
    """
    workspace = ctx.computer.workspace
    start = workspace.read(path) if append and workspace.exists(path) else b""
    return _saved(ctx, path, start + content.encode())


@app.tool(writes=True, slow=True)
def edit(ctx: Context, path: Line, old_text: str, new_text: str) -> File:
    """Replace one passage in a text file.

    Args:
        old_text: The exact text to replace. It must occur once.
    """
    data = ctx.computer.workspace.read(path)
    if not old_text or (count := data.count(old_text.encode())) == 0:
        raise ToolError(f"`old_text` does not occur in {path}. Copy it exactly from files_read.")
    if count > 1:
        raise ToolError(f"`old_text` occurs {count} times in {path}. Include more of the text around it.")
    return _saved(ctx, path, data.replace(old_text.encode(), new_text.encode()))


@app.tool(writes=True, slow=True)
def copy(ctx: Context, source: Line, target: Line) -> File:
    """Copy a file to a new path."""
    if ctx.computer.workspace.exists(target):
        raise ToolError(f"{target} already exists. Delete it first, or choose another name.")
    return _saved(ctx, target, ctx.computer.workspace.read(source))


@app.tool(writes=True, slow=True)
def move(ctx: Context, source: Line, target: Line) -> str:
    """Move or rename a file or a folder.

    Args:
        target: The whole new path, with the name.
    """
    ctx.computer.workspace.move(source, target)
    return f"Moved {source} to {target}."


@app.tool(writes=True, slow=True)
def delete(ctx: Context, path: Line) -> str:
    """Delete a file, or a folder with all that is in it. This cannot be undone."""
    ctx.computer.workspace.delete(path)
    return f"Deleted {path}."


def _saved(ctx: Context, path: str, data: bytes) -> File:
    return File(path=ctx.computer.workspace.write(path, data), size=len(data))
