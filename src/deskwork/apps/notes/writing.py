"""Tools that write, file, bin and share notes."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Literal

from pydantic import Field

from deskwork.apps import mail, people
from deskwork.apps.notes.access import MAX_BODY, WORDS, editable, readable, require_owner, rewrite
from deskwork.apps.notes.markup import body_columns
from deskwork.apps.notes.reading import list_folders_and_tags
from deskwork.apps.notes.tables import app, notes, versions
from deskwork.apps.notes.views import Count, Note
from deskwork.language.folding import fold
from deskwork.world import Context, Email, Id, Line, Row, ToolError, given

Body = Annotated[str, Field(max_length=MAX_BODY)]
Tags = Annotated[Sequence[Line], Field(max_length=20)]


@app.tool(writes=True)
def create(
    ctx: Context, title: Line, body: Body = "", folder: Line = "", tags: Tags = (), pinned: bool = False
) -> Note:
    """Write a note. Lines such as `- [ ] Milk` and `- [x] Bread` are checklist items.

    Args:
        folder: A new name makes a new folder.
    """
    note = ctx.db.insert(
        notes,
        owner=ctx.user,
        title=_titled(title),
        **body_columns(body),
        **_filing(ctx, folder, tags, pinned),
        created_at=ctx.now,
        updated_at=ctx.now,
        updated_by=ctx.user,
    )
    return Note(**note)


@app.tool(writes=True)
def update(
    ctx: Context,
    note_id: Id,
    title: Line | None = None,
    body: Body | None = None,
    folder: Line | None = None,
    tags: Tags | None = None,
    pinned: bool | None = None,
) -> Note:
    """Change a note. What you leave out stays. Only its owner can file, tag or pin it.

    Args:
        body: Replaces the whole body.
        folder: Empty for none.
        tags: Replaces all its tags.
    """
    note, filing = editable(ctx, note_id), _filing(ctx, folder, tags, pinned)
    if filing or (title is None and body is None):
        note = ctx.db.update(notes, require_owner(ctx, note)["id"], **filing)
    title = None if title is None else _titled(title)
    return Note(**rewrite(ctx, note, note["body"] if body is None else body, title))


@app.tool(writes=True)
def append(ctx: Context, note_id: Id, text: Body) -> Note:
    """Add text at the end of a note, on a new line."""
    note = editable(ctx, note_id)
    if not text.strip():
        raise ToolError("Give some text to add.")
    joint = "\n" if note["body"] and not note["body"].endswith("\n") else ""
    return Note(**rewrite(ctx, note, note["body"] + joint + text))


@app.tool(writes=True)
def restore_version(ctx: Context, note_id: Id, version_id: Id) -> Note:
    """Bring back the title and body of an earlier version. The present ones become a version."""
    note = editable(ctx, note_id)
    version = ctx.db.get(versions, version_id, note_id=note_id, find_with="notes_list_versions")
    return Note(**rewrite(ctx, note, version["body"], version["title"]))


@app.tool(writes=True)
def delete(ctx: Context, note_id: Id) -> str:
    """Move a note of your own to the bin. Those whom it is shared with no longer see it."""
    note = require_owner(ctx, readable(ctx, note_id))
    ctx.db.update(notes, note_id, in_bin=True)
    return f"The note {note['title']} is in the bin."


@app.tool(writes=True)
def restore(ctx: Context, note_id: Id) -> Note:
    """Take a note out of the bin, back to its folder."""
    if not readable(ctx, note_id)["in_bin"]:
        raise ToolError("This note is not in the bin.")
    return Note(**ctx.db.update(notes, note_id, in_bin=False))


@app.tool(writes=True)
def empty_bin(ctx: Context) -> str:
    """Delete all the notes in your bin for good, with their earlier versions."""
    binned = ctx.db.all(notes.where("owner = ? AND in_bin", ctx.user))
    for note in binned:
        ctx.db.delete(notes, note["id"])
        with ctx.side_effect():
            ctx.db.all("DELETE FROM notes_versions WHERE note_id = ?", note["id"])
    return f"Deleted {len(binned)} for good."


@app.tool(writes=True)
def share(ctx: Context, note_id: Id, person: Email, role: Literal["viewer", "editor", "none"]) -> Note:
    """Let someone read or edit a note of your own, or stop sharing it with `none`. A newcomer is mailed."""
    note = require_owner(ctx, editable(ctx, note_id))
    if people.by_email(ctx, person).email == ctx.user:
        raise ToolError("That is your own address. Give the other person's.")
    roles = {
        f"{kind}s": sorted({*note[f"{kind}s"], person} - (set() if kind == role else {person}))
        for kind in ("viewer", "editor")
    }
    if role != "none" and person not in notes.audience(note):
        notice = WORDS(ctx.language)("shared", who=people.by_email(ctx, ctx.user), title=note["title"])
        mail.notify(ctx, person, notice, notice, app="notes")
    return Note(**ctx.db.update(notes, note_id, **roles))


def _titled(title: str) -> str:
    if not title.strip():
        raise ToolError("A note needs a title.")
    return title.strip()


def _filing(ctx: Context, folder: str | None, tags: Sequence[str] | None, pinned: bool | None) -> Row:
    known = list_folders_and_tags(ctx)
    return given(
        folder=folder and "".join(_as_spelt([folder], known.folders)),
        tags=tags and _as_spelt((tag.lstrip("#") for tag in tags), known.tags),
        is_pinned=pinned,
    )


def _as_spelt(names: Iterable[str], known: Sequence[Count]) -> list[str]:
    """Each name once, in the spelling that is in use, so that a folder or a tag does not split."""
    spellings = {fold(count.name): count.name for count in known}
    return list(dict.fromkeys(spellings.setdefault(fold(name), name.strip()) for name in names if fold(name)))
