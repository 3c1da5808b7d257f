"""Whole pages: typesetting them, putting them together, and the bookmarks that lead to them."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from pypdf import PdfWriter
from reportlab.platypus.doctemplate import LayoutError

from deskwork.apps.pdf.arguments import MAX_PAGES, Bookmark, Source, page_numbers
from deskwork.apps.pdf.jobs.files import editable, job, opened, saved
from deskwork.apps.pdf.jobs.markdown import blocks_of, running_text
from deskwork.config.errors import ToolError
from deskwork.documents.build import Pdf
from deskwork.language.codes import Lang


@job
def typeset(
    markdown: str, pictures: Mapping[str, bytes], edges: tuple[str, str], lang: Lang, landscape: bool
) -> tuple[bytes, int]:
    header, footer = map(running_text, edges)
    document = Pdf(
        blocks_of(markdown, pictures), lang=lang, header=header, footer=footer, landscape=landscape
    )
    try:
        data = document.render()
    except (LayoutError, ValueError):
        raise ToolError("A table has a row taller than a page, or too many columns. Split it up.") from None
    return data, len(opened(data, "The PDF").pages)


@job
def assemble(files: Mapping[str, bytes], sources: Sequence[Source]) -> tuple[bytes, int]:
    writer = PdfWriter()
    # Pages that are taken from a file in one go keep the links between them.
    for path, run in groupby(sources, lambda source: source.path):
        reader = opened(files[path], path)
        turned = [(n, source.rotate) for source in run for n in page_numbers(source.pages, len(reader.pages))]
        start = len(writer.pages)
        if start + len(turned) > MAX_PAGES:
            raise ToolError(f"The result would have more than {MAX_PAGES:,} pages.")
        if not start and reader.metadata:
            writer.add_metadata({key: str(reader.metadata[key]) for key in reader.metadata})
        angles = [reader.pages[number - 1].rotation + turn for number, turn in turned]
        writer.append(reader, pages=[number - 1 for number, _ in turned])
        for page, angle in zip(writer.pages[start:], angles, strict=True):
            page.rotation = angle
    return saved(writer), len(writer.pages)


@job
def set_bookmarks(data: bytes, name: str, bookmarks: Sequence[Bookmark], keep: bool) -> bytes:
    writer = editable(data, name)
    if not keep:
        writer.root_object.pop("/Outlines", None)
    parents: list[Any] = [None]
    for bookmark in bookmarks:
        if bookmark.level > len(parents):
            raise ToolError(f"{bookmark.title!r} needs a bookmark of level {bookmark.level - 1} before it.")
        [number] = page_numbers(str(bookmark.page), len(writer.pages))
        del parents[bookmark.level :]
        parents.append(
            writer.add_outline_item(title=bookmark.title, page_number=number - 1, parent=parents[-1])
        )
    return saved(writer)
