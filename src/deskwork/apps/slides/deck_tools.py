"""Tools that read a deck and change its slides and their text."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from deskwork.apps import people
from deskwork.apps.editing.arguments import Replacements, numbers_in
from deskwork.apps.editing.markup import check_texts, replacement_report
from deskwork.apps.editing.office_app import OfficeApp
from deskwork.apps.editing.relations import embedded_picture
from deskwork.apps.files.arguments import XmlLine
from deskwork.apps.files.opening import guarded_bytes, require_new
from deskwork.apps.slides.arguments import NewSlide, ShapeId, TextEdit
from deskwork.world import Context, Line, Result, ToolError

if TYPE_CHECKING:
    from deskwork.apps.slides.file import DeckFile

app = OfficeApp("slides", "Read, write and edit PowerPoint decks.", "pptx")

Choice = Annotated[Line, Field(description="Slide numbers, such as 3 or 3,5-9 or all.")]
After = Annotated[
    int | None, Field(ge=0, description="The slide to follow, or 0 for the start. By default, the end.")
]


def editing(ctx: Context, path: str) -> AbstractContextManager["DeckFile"]:
    from deskwork.apps.slides import file

    return file.editing(ctx, path)


@app.tool(writes=True, slow=True)
def create(ctx: Context, path: Line, template: Line | None = None, overwrite: bool = False) -> str:
    """Create a .pptx file with no slides, and list its layouts. It is 16:9 unless a template says otherwise.

    Args:
        template: A .pptx or .potx file whose layouts and theme it gets. To keep its slides, use files_copy.
    """
    from deskwork.apps.slides.file import DeckFile
    from deskwork.apps.slides.order import delete
    from deskwork.apps.slides.outline import outline
    from deskwork.documents.build import Deck

    require_new(ctx, path, "pptx", overwrite=overwrite)
    if template and template.lower().endswith(".pptm"):
        raise ToolError("A .pptx file cannot hold the macros of a .pptm. Copy it with files_copy instead.")
    data = guarded_bytes(ctx, template, "pptx") if template else Deck([], lang=ctx.language.code).render()
    file = DeckFile(ctx, template or path, data)
    file.path = path
    delete(file, file.chosen("all"))
    if person := people.find(ctx, ctx.user):
        file.deck.core_properties.author = person.name
    file.save()
    return f"Created {path}: {outline(file, [], formatting=False, head=True)}"


@app.tool(slow=True)
def read(
    ctx: Context, path: Line, slides: Choice = "all", formatting: bool = False, picture: ShapeId | None = None
) -> Result:
    """Read a deck: its layouts, and each slide's shapes as `[id] kind position`, with their text, tables,
    charts, notes and comments. Lengths are in points from the top left corner.

    Args:
        formatting: Also show fonts, colours and lines as they appear.
        picture: Look at the picture with this id instead, on the one slide in `slides`.
    """
    from deskwork.apps.slides.file import opened, shape_on
    from deskwork.apps.slides.outline import outline

    file = opened(ctx, path)
    numbers = numbers_in(slides, len(file.deck.slides), "slide")
    if picture is None:
        return Result(outline(file, numbers, formatting=formatting, head=slides == "all"))
    if len(numbers) != 1:
        raise ToolError("With `picture`, name one slide in `slides`.")
    slide = file.slide(numbers[0])
    return embedded_picture(ctx, slide.part, shape_on(slide, picture)._element)


@app.tool(writes=True, slow=True)
def add(
    ctx: Context,
    path: Line,
    slides: Annotated[Sequence[NewSlide], Field(min_length=1, max_length=60)],
    after: After = None,
) -> str:
    r"""Add slides, with their text in the layout's placeholders. A table, chart or picture added later
    takes over a placeholder whose text is empty.

    Each line of a body is a bullet, and two spaces before it nest it. Text may hold **bold**, *italic*,
    [words](https://…) and [words](#3) to link to slide 3. Write \* for a plain asterisk.
    """
    from deskwork.apps.slides import order, placeholders

    check_texts(text for new in slides for text in (new.title, new.notes, *new.bodies))
    with editing(ctx, path) as file:
        anchor = order.following(file, after)
        added = placeholders.add_slides(file, slides)
        where = order.place(file, added, anchor)
        for slide, content in zip(added, slides, strict=True):
            placeholders.fill(file, slide, content)
    return f"Added {where}."


@app.tool(writes=True, slow=True)
def arrange(
    ctx: Context,
    path: Line,
    action: Literal["move", "copy", "delete", "hide", "show"],
    slides: Choice,
    after: After = None,
    source: Line | None = None,
) -> str:
    """Move, copy, delete, hide or show slides. Numbers are those from before the call.

    Args:
        source: Another deck to copy the slides from. They take this deck's layouts and theme.
    """
    from deskwork.apps.slides import order
    from deskwork.apps.slides.file import opened

    if source and action != "copy":
        raise ToolError("`source` goes only with the action copy.")
    with editing(ctx, path) as file:
        chosen = (opened(ctx, source) if source else file).chosen(slides)
        if not chosen:
            raise ToolError("The deck has no slides.")
        if action == "delete":
            order.delete(file, chosen)
        elif action in ("hide", "show"):
            for slide in chosen:
                slide.element.set("show", str(int(action == "show")))
        else:
            anchor = order.following(file, after)
            if action == "move" and after is None:
                anchor = next((slide for slide in reversed(file.chosen("all")) if slide not in chosen), None)
            placed = order.Copier(file).copy(chosen) if action == "copy" else chosen
            return f"They are now {order.place(file, placed, anchor)} of {len(file.deck.slides)}."
        return f"Done. The deck has {len(file.deck.slides)} slides."


@app.tool(writes=True, slow=True)
def set_text(
    ctx: Context, path: Line, texts: Annotated[Sequence[TextEdit], Field(min_length=1, max_length=300)]
) -> str:
    """Set the whole text of shapes or speaker notes, keeping its formatting. Write it as in slides_add.
    In a text box, begin a line with "- " to make it a bullet.
    """
    from deskwork.apps.slides.file import shape_on
    from deskwork.apps.slides.placeholders import set_notes, set_shape_text

    check_texts(edit.text for edit in texts)
    with editing(ctx, path) as file:
        for edit in texts:
            slide = file.slide(edit.slide)
            if edit.shape is None:
                set_notes(file, slide, edit.text)
            else:
                set_shape_text(file, slide, shape_on(slide, edit.shape), edit.text)
    return "Done."


@app.tool(writes=True, slow=True)
def replace(ctx: Context, path: Line, replacements: Replacements, slides: Choice = "all") -> str:
    """Replace every occurrence of each exact text, keeping its formatting: also in groups, tables, notes
    and the titles of charts and axes. A text must lie within one paragraph. For chart data, use slides_chart.
    """
    from deskwork.apps.slides.text import Writer

    counts = [0] * len(replacements)
    with editing(ctx, path) as file:
        for slide in file.chosen(slides):
            links = (link for link in slide.part.rels.values() if not link.is_external)
            attached = (
                link.target_part for link in links if link.reltype.endswith(("/chart", "/notesSlide"))
            )
            for part in (slide.part, *attached):
                Writer(file, part).replace(part._element, replacements, counts)
        return replacement_report([change.old for change in replacements], counts)


@app.tool(writes=True, slow=True)
def footers(
    ctx: Context, path: Line, text: XmlLine | None = None, numbers: bool | None = None, slides: Choice = "all"
) -> str:
    """Set the footer of slides (an empty text removes it), and show or remove their slide numbers."""
    from deskwork.apps.slides.placeholders import refresh_numbers, set_footer

    if text is None and numbers is None:
        raise ToolError("Pass `text` or `numbers`.")
    with editing(ctx, path) as file:
        for slide in file.chosen(slides):
            set_footer(file, slide, text, numbers)
        refresh_numbers(file)
    return "Done."
