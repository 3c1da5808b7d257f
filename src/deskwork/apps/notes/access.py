"""Who may read and change a note, and how its text is rewritten."""

from pathlib import Path

from deskwork.apps.notes.markup import body_columns
from deskwork.apps.notes.tables import notes, versions
from deskwork.language.phrases import Phrasebook
from deskwork.world import Context, Query, Row, ToolError

WORDS = Phrasebook(Path(__file__).with_name("words.toml"))

MAX_BODY = 50_000


def visible_notes(ctx: Context) -> Query:
    shared = """NOT in_bin AND instr(viewers || editors, '"' || ? || '"')"""
    return notes.where(f"owner = ? OR {shared}", ctx.user, ctx.user)


def readable(ctx: Context, note_id: int) -> Row:
    note = ctx.db.first(visible_notes(ctx).where("id = ?", note_id))
    if note is None:
        raise ToolError(f"There is no note with id {note_id}. Find it with notes_search.")
    return note


def editable(ctx: Context, note_id: int) -> Row:
    note = readable(ctx, note_id)
    if ctx.user in note["viewers"]:
        raise ToolError(f"You may only read this note. Ask {note['owner']} to make you an editor.")
    if note["in_bin"]:
        raise ToolError("This note is in the bin. Take it out with notes_restore first.")
    return note


def require_owner(ctx: Context, note: Row) -> Row:
    if note["owner"] != ctx.user:
        raise ToolError(f"Only the note's owner, {note['owner']}, can do that.")
    return note


def rewrite(ctx: Context, note: Row, body: str, title: str | None = None) -> Row:
    """What it said before is kept as a version."""
    title = note["title"] if title is None else title
    if (title, body) == (note["title"], note["body"]):
        return note
    if len(body) > MAX_BODY:
        raise ToolError(f"A note holds at most {MAX_BODY:,} characters. Start another one.")
    earlier = {"title": note["title"], "body": note["body"]}
    with ctx.side_effect():
        ctx.db.insert(
            versions,
            note_id=note["id"],
            **earlier,
            written_at=note["updated_at"],
            written_by=note["updated_by"],
        )
    return ctx.db.update(
        notes, note["id"], title=title, **body_columns(body), updated_at=ctx.now, updated_by=ctx.user
    )
