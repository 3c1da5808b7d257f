"""Tools for checklists. They leave every other line of the note as it is."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from deskwork.apps.notes.access import editable, rewrite
from deskwork.apps.notes.markup import Item, item_line, items_of
from deskwork.apps.notes.tables import app
from deskwork.apps.notes.views import Note
from deskwork.language.folding import fold
from deskwork.world import Context, Id, Line, ToolError

Items = Annotated[
    Sequence[Line],
    Field(min_length=1, max_length=200, description="The whole text of each item, without its `- [ ]`."),
]


@app.tool(writes=True)
def add_items(ctx: Context, note_id: Id, items: Items) -> Note:
    """Add unticked checklist items after a note's last one, or at its end if it has none."""
    note = editable(ctx, note_id)
    if not all(text.strip() for text in items):
        raise ToolError("An item needs some text.")
    lines = note["body"].split("\n")
    held = items_of(note["body"])
    place = held[-1].line + 1 if held else len(lines) - (not lines[-1])
    lines[place:place] = [item_line(_bare(text)) for text in items]
    return Note(**rewrite(ctx, note, "\n".join(lines) if note["body"] else "\n".join(lines[:-1])))


@app.tool(writes=True)
def tick_items(ctx: Context, note_id: Id, items: Items, ticked: bool = True) -> Note:
    """Tick checklist items, or untick them. Of two alike, the first that would change is meant."""
    note = editable(ctx, note_id)
    lines = note["body"].split("\n")
    changeable_first = sorted(items_of(note["body"]), key=lambda item: item.is_ticked == ticked)
    for item in _named(changeable_first, items):
        if item.is_ticked != ticked:
            line = lines[item.line]
            lines[item.line] = line[: item.box] + ("x" if ticked else " ") + line[item.box + 1 :]
    return Note(**rewrite(ctx, note, "\n".join(lines)))


@app.tool(writes=True)
def remove_items(ctx: Context, note_id: Id, items: Items) -> Note:
    """Remove checklist items. Of two with the same text, the last is meant: name it twice for both."""
    note = editable(ctx, note_id)
    gone = {item.line for item in _named(items_of(note["body"])[::-1], items)}
    kept = [line for number, line in enumerate(note["body"].split("\n")) if number not in gone]
    return Note(**rewrite(ctx, note, "\n".join(kept)))


def _bare(text: str) -> str:
    """On one line, and without the box that an agent may have written all the same."""
    line = " ".join(text.split())
    return next((item.text for item in items_of(line)), line)


def _named(held: Sequence[Item], texts: Sequence[str]) -> list[Item]:
    left: dict[str, list[Item]] = {}
    for item in held:
        left.setdefault(fold(item.text), []).append(item)
    named = []
    for text in texts:
        if not (alike := left.get(fold(_bare(text)))):
            raise ToolError(f"This note has no item {text!r}, or not so many. See its items with notes_get.")
        named.append(alike.pop(0))
    return named
