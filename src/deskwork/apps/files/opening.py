"""How the Office tools open workspace files."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from deskwork import documents
from deskwork.documents.clips import Clip, read_clip
from deskwork.documents.errors import Flaw
from deskwork.world import Context, ToolError

MAX_PICTURE_PIXELS = 50_000_000


class CheckedPicture(NamedTuple):
    """An upright PNG or JPEG, with its size in pixels."""

    data: bytes
    width: int
    height: int


def require_kind(path: str, *kinds: str) -> None:
    """Refuses a name that promises another kind of file than `xlsx`, `csv`, `docx`, `pptx` or `pdf`."""
    if documents.kind_of(path) not in kinds:
        endings = " or ".join(f".{kind}" for kind in kinds)
        raise ToolError(f"This tool takes a file whose name ends in {endings}, unlike {path}.")


def require_new(ctx: Context, path: str, kind: str, *, overwrite: bool) -> None:
    """Checks the path of a file that is about to be created."""
    if not path.lower().endswith(f".{kind}"):
        raise ToolError(f"The new file's name must end in .{kind}, unlike {path}.")
    if not overwrite and ctx.computer.workspace.exists(path):
        raise ToolError(f"{path} already exists. Choose another name, or pass overwrite=true.")


def read_document(ctx: Context, path: str, *kinds: str) -> documents.Document:
    """The file as the graders see it."""
    require_kind(path, *kinds)
    return document_from(ctx, path, ctx.computer.workspace.read(path))


def document_from(ctx: Context, path: str, data: bytes) -> documents.Document:
    try:
        return documents.read(data, path, today=ctx.today)
    except documents.Unreadable as problem:
        raise ToolError(str(problem)) from None


def guarded_bytes(ctx: Context, path: str, kind: str) -> bytes:
    """The file's content, once it is known to be safe to hand to an editing library."""
    require_kind(path, kind)
    data = ctx.computer.workspace.read(path)
    with library_errors(path):
        documents.check_package(data, path)
    return data


@contextmanager
def library_errors(path: str, doing: str = "opened") -> Iterator[None]:
    """Blames the file for whatever a library raises. Wrap only loading or saving, or it hides bugs."""
    try:
        yield
    except documents.Unreadable as problem:
        raise ToolError(str(problem)) from None
    except (ToolError, documents.WorkerFailure, ImportError):
        raise
    except Exception as error:
        raise ToolError(f"{path} cannot be {doing}: {str(error)[:200] or type(error).__name__}") from error


def clip_from(path: str, data: bytes) -> Clip:
    try:
        return read_clip(data)
    except Flaw as flaw:
        raise ToolError(f"{path} {flaw}.") from None


def checked_picture(ctx: Context, path: str) -> CheckedPicture:
    return picture_from(path, ctx.computer.workspace.read(path))


def picture_from(path: str, data: bytes) -> CheckedPicture:
    """An upright PNG or JPEG keeps its bytes. Any other picture is drawn again as one."""
    from PIL import ExifTags, Image, ImageOps

    try:
        with Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP", "BMP"]) as image:
            if image.width * image.height > MAX_PICTURE_PIXELS:
                raise ToolError(f"{path} has more than {MAX_PICTURE_PIXELS:,} pixels.")
            image.load()
            if image.format in ("PNG", "JPEG") and image.getexif().get(ExifTags.Base.Orientation, 1) == 1:
                return CheckedPicture(data, *image.size)
            photo = image.format in ("JPEG", "MPO")
            upright = ImageOps.exif_transpose(image).convert("RGB" if photo else "RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise ToolError(f"{path} is not a PNG, JPEG, GIF, WebP or BMP picture that can be opened.") from None
    encoded = io.BytesIO()
    upright.save(encoded, "JPEG" if photo else "PNG", quality=92)
    return CheckedPicture(encoded.getvalue(), *upright.size)
