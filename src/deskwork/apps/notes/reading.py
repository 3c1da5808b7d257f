"""Tools that find and read notes."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

from deskwork.apps.notes.access import editable, readable, visible_notes
from deskwork.apps.notes.tables import app, notes, versions
from deskwork.apps.notes.views import Count, Note, Overview, Summary, Version
from deskwork.world import Context, Day, Id, Line, Page, PageNumber, PageSize


@app.tool()
def search(
    ctx: Context,
    query: Line | None = None,
    folder: Line | None = None,
    tag: Line | None = None,
    pinned: bool | None = None,
    shared_with_me: bool | None = None,
    in_bin: bool = False,
    since: Day | None = None,
    until: Day | None = None,
    sort: Literal["updated", "created"] = "updated",
    page: PageNumber = 1,
    page_size: PageSize = 20,
) -> Page[Summary]:
    """Search your notes and those shared with you, latest first. A preview is only the start of a note.

    Args:
        query: Words that must all occur in the title, the body or the tags.
        in_bin: Look in the bin instead.
        since: The first day to include, of the last update or of creation as `sort` says.
        until: The last day to include.
    """
    has_tag = "searchable(?) IN (SELECT searchable(value) FROM json_each(tags))"
    found = (
        visible_notes(ctx)
        .where("in_bin = ?", in_bin)
        .matching(query)
        .where_given("searchable(folder) = searchable(?)", folder)
        .where_given(has_tag, tag and tag.lstrip("#"))
        .where_given("is_pinned = ?", pinned)
        .within_days(f"{sort}_at", since, until, ctx.language.zone)
    )
    if shared_with_me is not None:
        found = found.where("(owner != ?) = ?", ctx.user, shared_with_me)
    return ctx.db.page(Summary, found.order_by(f"{sort}_at DESC"), page, page_size)


@app.tool()
def get(ctx: Context, note_id: Id) -> Note:
    """Read a note in full."""
    return Note(**readable(ctx, note_id))


@app.tool()
def list_folders_and_tags(ctx: Context) -> Overview:
    """List the folders and tags of your own notes, with how many notes outside the bin each has."""
    mine = ctx.db.all(notes.where("owner = ? AND NOT in_bin", ctx.user))
    return Overview(
        folders=_counted(note["folder"] for note in mine if note["folder"]),
        tags=_counted(tag for note in mine for tag in note["tags"]),
    )


@app.tool()
def list_versions(ctx: Context, note_id: Id, page: PageNumber = 1, page_size: PageSize = 10) -> Page[Version]:
    """Read the earlier versions of a note that you may edit, newest first. The present one is not listed."""
    found = versions.where("note_id = ?", editable(ctx, note_id)["id"])
    return ctx.db.page(Version, found.order_by("rowid DESC"), page, page_size)


def _counted(names: Iterable[str]) -> list[Count]:
    return [Count(name=name, notes=count) for name, count in Counter(names).most_common()]
