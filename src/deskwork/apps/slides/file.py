"""A deck that is open for editing."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import PurePosixPath
from typing import Any

from pptx.opc.constants import CONTENT_TYPE
from pptx.package import Package

from deskwork.apps.editing.arguments import existing, numbers_in
from deskwork.apps.editing.nodes import strip_remarks
from deskwork.apps.editing.relations import used_relations
from deskwork.apps.files.opening import document_from, guarded_bytes, library_errors
from deskwork.documents.build.themes import LOCALES
from deskwork.documents.package.nodes import local
from deskwork.world import Context, ToolError

MAX_SLIDES = 1000

_MAIN_TYPES = {
    ".pptx": CONTENT_TYPE.PML_PRESENTATION_MAIN,
    ".pptm": CONTENT_TYPE.PML_PRES_MACRO_MAIN,
    ".potx": CONTENT_TYPE.PML_TEMPLATE_MAIN,
    ".ppsx": CONTENT_TYPE.PML_SLIDESHOW_MAIN,
}


class DeckFile:
    def __init__(self, ctx: Context, path: str, data: bytes) -> None:
        self.ctx, self.path, self.locale = ctx, path, LOCALES[ctx.language.code]
        #: The file as the graders saw it when it was opened.
        self.seen = document_from(ctx, path, data)
        with library_errors(path):
            self.package: Any = Package.open(BytesIO(data))
            self.deck = self.package.main_document_part.presentation
            self.layouts = [layout for master in self.deck.slide_masters for layout in master.slide_layouts]
            self._relations = {slide.part: used_relations(slide.element) for slide in self.deck.slides}
        for slide in self.deck.slides:
            strip_remarks(slide.element)

    @property
    def size(self) -> tuple[float, float]:
        return self.seen.root.props.get("width", 720), self.seen.root.props.get("height", 540)

    def slide(self, number: int) -> Any:
        return self.deck.slides[existing(number, len(self.deck.slides), "slide") - 1]

    def chosen(self, numbers: str) -> list[Any]:
        slides = list(self.deck.slides)
        return [slides[number - 1] for number in numbers_in(numbers, len(slides), "slide")]

    def make_room(self, count: int) -> None:
        if len(self.deck.slides) + count > MAX_SLIDES:
            raise ToolError(f"A deck holds at most {MAX_SLIDES:,} slides.")

    def save(self) -> None:
        for part, used in self._relations.items():
            for key in (used - used_relations(part._element)) & set(part.rels):
                part.rels.pop(key)
        self.deck.part._content_type = _MAIN_TYPES[PurePosixPath(self.path).suffix.lower()]
        vars(self.deck.part).pop("content_type", None)  # The library caches it.
        with library_errors(self.path, "saved"):
            self.deck.save(file := BytesIO())
        document_from(self.ctx, self.path, file.getvalue())  # An edit may take it past the readers' limits.
        self.ctx.computer.workspace.write(self.path, file.getvalue())


def opened(ctx: Context, path: str) -> DeckFile:
    return DeckFile(ctx, path, guarded_bytes(ctx, path, "pptx"))


@contextmanager
def editing(ctx: Context, path: str) -> Iterator[DeckFile]:
    file = opened(ctx, path)
    yield file
    file.save()


def all_shapes(holder: Any) -> Iterator[Any]:
    for shape in holder.shapes:
        if local(shape._element) != "contentPart":
            yield shape
        if local(shape._element) == "grpSp":
            yield from all_shapes(shape)


def shape_on(slide: Any, identity: int) -> Any:
    for node in slide.element.xpath(f"//p:cNvPr[@id='{identity}']/../.."):
        if local(node) == "spTree":
            continue
        if local(node) != "contentPart" and local(node.getparent()) in ("spTree", "grpSp"):
            return slide.shapes._shape_factory(node)
        raise ToolError(f"Shape {identity} is ink, an equation or the like, which cannot be edited here.")
    known = ", ".join(str(shape.shape_id) for shape in all_shapes(slide))[:300]
    raise ToolError(f"There is no shape {identity} on that slide. Its shapes: {known or 'none'}.")
