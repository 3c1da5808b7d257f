"""What the markup of a document or a slide points at in the rest of its file."""

from pathlib import PurePosixPath
from typing import Any

from deskwork.apps.files import view
from deskwork.world import Context, Result, ToolError


def used_relations(root: Any) -> set[str]:
    attributes = (pair for node in root.iter("*") for pair in node.items())
    return {key for name, key in attributes if "/relationships}" in name or name.endswith("}relid")}


def embedded_picture(ctx: Context, part: Any, holder: Any) -> Result:
    """The first picture that a node of this part shows."""
    keys = holder.xpath(".//*[local-name()='blip' or local-name()='imagedata']/@*")
    stored = [
        part.rels[key].target_part for key in keys if key in part.rels and not part.rels[key].is_external
    ]
    if not stored:
        raise ToolError("There is no embedded picture there.")
    name = PurePosixPath(stored[0].partname)
    if name.suffix.lower() not in (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp"):
        raise ToolError(f"The picture is stored as {name.suffix}, which cannot be shown.")
    return view(ctx, name.name, stored[0].blob, 0)
