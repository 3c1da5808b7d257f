"""Showing or handing a file to an agent, wherever the file came from."""

import io
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Annotated

from pydantic import Field

from deskwork import documents
from deskwork.apps.files.opening import clip_from, document_from, picture_from
from deskwork.config.content import Picture
from deskwork.documents.errors import Flaw
from deskwork.documents.plain.encoding import decode
from deskwork.world import Context, Result, ToolError

PART_CHARACTERS = 20_000
MAX_PICTURE_SIDE = 1568

Offset = Annotated[int, Field(ge=0, description="Where to start, in characters, for a long file.")]

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp")
_CLIPS = (".avi", ".wav")
_DOCUMENTS = ("xlsx", "docx", "pptx", "pdf")


def view(ctx: Context, name: str, data: bytes, offset: int) -> Result:
    if PurePosixPath(name).suffix.lower() in _PICTURES:
        return Result(f"The picture {name}.", (_picture(name, data),))
    if PurePosixPath(name).suffix.lower() in _CLIPS:
        return view_clip(name, data, ())
    return Result(part_from(text_of(ctx, name, data), offset))


def part_from(text: str, offset: int) -> str:
    end = offset + PART_CHARACTERS
    more = f"\n[{len(text) - end} more characters: read on with offset={end}]" if len(text) > end else ""
    return text[offset:end] + more


def view_clip(name: str, data: bytes, seconds: Sequence[float]) -> Result:
    clip = clip_from(name, data)
    length = f"{name} lasts {clip.seconds:g} seconds."
    if not seconds:
        more = f" It has {len(clip.frames)} frames. To see some, pass `seconds` to files_view_video."
        return Result(length + more * bool(clip.frames))
    if not clip.frames:
        raise ToolError(f"{length} It is a sound, with nothing to see.")
    if max(seconds) > clip.seconds:
        raise ToolError(f"{length} It has nothing at {max(seconds):g}.")
    frames = [bytes(clip.frames[clip.frame_at(second)]) for second in seconds]
    pictures = {frame: _picture(name, frame) for frame in set(frames)}
    times = ", ".join(f"{second:g}" for second in seconds)
    return Result(f"{length} At seconds {times} of {name}.", tuple(pictures[frame] for frame in frames))


def save_copy(ctx: Context, path: str, data: bytes) -> str:
    """Put an app's file into the workspace, never over another."""
    workspace = ctx.computer.workspace
    if workspace.exists(path) and workspace.read(path) != data:
        raise ToolError(f"Another file is already named {path}. Give another `path`.")
    return f"Saved as {workspace.write(path, data)}."


def text_of(ctx: Context, name: str, data: bytes) -> str:
    if documents.kind_of(name) in _DOCUMENTS:
        return document_from(ctx, name, data).text
    try:
        return decode(data) if data.strip() else ""
    except Flaw as flaw:
        raise ToolError(f"{name} {flaw}.") from None


def _picture(name: str, data: bytes) -> Picture:
    """Always drawn again, small and as PNG: a provider refuses a whole request over one odd picture."""
    from PIL import Image

    with Image.open(io.BytesIO(picture_from(name, data).data)) as image:
        image.thumbnail((MAX_PICTURE_SIDE, MAX_PICTURE_SIDE))
        shown = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    encoded = io.BytesIO()
    shown.convert("RGB").save(encoded, "PNG")
    return Picture(encoded.getvalue())
