"""Tools that read a document and change its text."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from deskwork.apps.editing.arguments import Number, Replacements
from deskwork.apps.editing.markup import check_texts, replacement_report
from deskwork.apps.editing.office_app import OfficeApp
from deskwork.apps.editing.relations import embedded_picture
from deskwork.apps.files.arguments import XmlLine
from deskwork.apps.files.opening import guarded_bytes, require_new
from deskwork.apps.word.arguments import After, Block, NewComment, Rewrite
from deskwork.world import Context, Line, Result, ToolError

if TYPE_CHECKING:
    from deskwork.apps.word.file import WordFile

app = OfficeApp("word", "Read, write and edit Word documents.", "docx", "pptx")

Blocks = Annotated[Sequence[Block], Field(max_length=2000)]
Choice = Annotated[Line, Field(description="Block numbers, such as 3 or 3,5-9 or all.")]
Track = Annotated[bool, Field(description="Record it as a tracked change.")]


def editing(ctx: Context, path: str) -> AbstractContextManager["WordFile"]:
    from deskwork.apps.word import file

    return file.editing(ctx, path)


@app.tool(writes=True, slow=True)
def create(
    ctx: Context, path: Line, blocks: Blocks = (), template: Line | None = None, overwrite: bool = False
) -> str:
    """Create a .docx file: A4, with page numbers and ready styles, or a copy of a template.

    Args:
        blocks: Its first content, as in word_insert.
        template: A .docx or .dotx file whose styles, headers and content it starts with.
    """
    from deskwork.apps.word.blocks import insert
    from deskwork.apps.word.file import WordFile
    from deskwork.apps.word.styles import house_document

    require_new(ctx, path, "docx", overwrite=overwrite)
    if template and template.lower().endswith(".docm"):
        raise ToolError("A .docx file cannot hold the macros of a .docm. Copy it with files_copy instead.")
    data = guarded_bytes(ctx, template, "docx") if template else house_document(ctx.language.code)
    file = WordFile(ctx, template or path, data)
    file.path = path
    file.document.core_properties.author = file.author
    added = f" with {file.numbers_of(insert(file, blocks, None))}" if blocks else ""
    file.save()
    return f"Created {path}{added}."


@app.tool(slow=True)
def read(
    ctx: Context,
    path: Line,
    start: Number = 1,
    formatting: bool = False,
    find: Line = "",
    picture: Number | None = None,
) -> Result:
    """Read a document as `[block number] (style) text <what is attached>`, with its tables, headers,
    footers, notes, comments and tracked changes. Every paragraph and table has a number, which the
    other tools take. Numbers shift when blocks are added, moved or deleted.

    Args:
        start: The first block to show.
        formatting: Also show fonts, colours, spacing and indents as they appear.
        find: Show only the lines that contain this text.
        picture: Look at the picture in this block instead.
    """
    from deskwork.apps.word.file import opened
    from deskwork.apps.word.outline import Outline

    file = opened(ctx, path)
    if picture:
        return embedded_picture(ctx, file.part_of(file.block(picture)), file.block(picture))
    return Result(Outline(file, formatting=formatting).text(start, find))


@app.tool(writes=True, slow=True)
def insert(
    ctx: Context,
    path: Line,
    blocks: Annotated[Blocks, Field(min_length=1)],
    after: After = None,
    track: Track = False,
) -> str:
    r"""Insert paragraphs, headings, list items, captions and page breaks. Lists and captions number
    themselves, and items put after a list item join its list.

    Text may hold **bold**, *italic*, [words](https://…), [words](#7) to link to block 7, and {ref:7} for
    a live cross-reference to the caption or heading in block 7. Write \* for a plain asterisk.
    """
    from deskwork.apps.word.blocks import insert

    with editing(ctx, path) as file:
        return f"Inserted {file.numbers_of(insert(file, blocks, after, track=track))}."


@app.tool(writes=True, slow=True)
def replace(
    ctx: Context,
    path: Line,
    replacements: Replacements,
    blocks: Choice = "all",
    marks: bool = False,
    track: Track = False,
) -> str:
    """Replace every occurrence of each exact text, keeping its formatting: also in tables, headers,
    footers, notes and text boxes. A text must lie within one paragraph.

    Args:
        marks: Read the new texts with the inline marks of word_insert, instead of literally.
    """
    from deskwork.apps.word import passages

    with editing(ctx, path) as file:
        counts = passages.replace(file, file.paragraphs(blocks), replacements, track=track, marks=marks)
        return replacement_report([change.old for change in replacements], counts)


@app.tool(writes=True, slow=True)
def edit(
    ctx: Context,
    path: Line,
    rewrite: Annotated[Sequence[Rewrite], Field(max_length=2000)] = (),
    delete: Choice | None = None,
    move: Choice | None = None,
    after: After = None,
    track: Track = False,
) -> str:
    """Rewrite paragraphs in their present style, delete blocks, or move blocks to follow `after`.
    All numbers are those from before the call. Text takes the inline marks of word_insert.
    """
    from deskwork.apps.word import blocks, passages

    if not (rewrite or delete or move):
        raise ToolError("Pass `rewrite`, `delete` or `move`.")
    if move and track:
        raise ToolError("A move cannot be tracked. Delete the text and insert it again instead.")
    check_texts(item.text for item in rewrite)
    with editing(ctx, path) as file:
        for item in rewrite:
            passages.rewrite(file, file.block(item.block, "p"), item.text, track=track)
        if move:
            blocks.move(file, blocks.outermost(file.chosen(move)), file.anchor(after))
        if delete:
            blocks.delete(file, blocks.outermost(file.chosen(delete)), track=track)
    return "Done. Block numbers have shifted." if move or (delete and not track) else "Done."


@app.tool(writes=True, slow=True)
def review(
    ctx: Context,
    path: Line,
    comments: Annotated[Sequence[NewComment], Field(max_length=200)] = (),
    delete_comments: Line | None = None,
    accept: Line | None = None,
    reject: Line | None = None,
    author: XmlLine | None = None,
) -> str:
    """Add or delete comments, and accept or reject tracked changes.

    Args:
        delete_comments: Comment ids from word_read, such as 0,2 or all.
        accept: Change ids from word_read, such as 12,13 or all. Replaced text is two changes.
        reject: The same, to undo.
        author: Accept or reject only this person's changes.
    """
    from deskwork.apps.word import review

    if not (comments or delete_comments or accept or reject):
        raise ToolError("Pass `comments`, `delete_comments`, `accept` or `reject`.")
    with editing(ctx, path) as file:
        if delete_comments:
            review.delete_comments(file, delete_comments)
        review.add_comments(file, comments)
        accepted, rejected = (review.chosen_changes(file, c, author) if c else [] for c in (accept, reject))
        review.settle(file, accepted, rejected)
    return f"Accepted {len(accepted)} changes and rejected {len(rejected)}." if accept or reject else "Done."
