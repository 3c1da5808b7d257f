"""Moving, copying and deleting whole slides."""

import re
from copy import deepcopy
from itertools import count
from typing import Any

from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.package import Part, _Relationship
from pptx.opc.packuri import PackURI
from pptx.oxml.ns import qn

from deskwork.apps.editing.nodes import add_after, remove
from deskwork.apps.slides.file import DeckFile
from deskwork.apps.slides.placeholders import refresh_numbers, role_of, set_notes
from deskwork.documents.package.nodes import RELATIONSHIPS
from deskwork.world import ToolError

MAX_COPIED_BYTES = 200 * 2**20

_SHARED = ("image", "media", "video", "audio")
_NOT_COPIED = ("slideLayout", "notesSlide", "comments")


def following(file: DeckFile, after: int | None) -> Any:
    """The slide that others are to follow; None for the start."""
    after = len(file.deck.slides) if after is None else after
    return file.slide(after) if after else None


def place(file: DeckFile, slides: list[Any], anchor: Any) -> str:
    """Also in the anchor's section. Gives the slides' new numbers."""
    if anchor in slides:
        raise ToolError("Slides cannot be moved to follow one of themselves.")
    listing, entries = file.deck.element.sldIdLst, _entries(file)
    moved = [entries[slide.part] for slide in slides]
    if anchor is None:
        remove(*moved)
        listing[:0] = moved
    else:
        add_after(entries[anchor.part], moved)
    if lists := file.deck.element.findall(".//{*}section/{*}sldIdLst"):
        members = {node.get("id"): node for holder in lists for node in holder}
        remove(*(members.get(entry.get("id")) for entry in moved))
        new = [lists[0].makeelement(lists[0].tag.removesuffix("Lst"), id=entry.get("id")) for entry in moved]
        if anchor is not None and (key := entries[anchor.part].get("id")) in members:
            add_after(members[key], new)
        else:
            lists[0][:0] = new
    refresh_numbers(file)
    first = listing.index(moved[0]) + 1
    return f"slide {first}" if len(moved) == 1 else f"slides {first}-{first + len(moved) - 1}"


def delete(file: DeckFile, slides: list[Any]) -> None:
    """Links to them go too, or they would keep the slides in the file."""
    entries, root = _entries(file), file.deck.element
    keys = {entries[slide.part].get("id") for slide in slides}
    remove(*[node for node in root.findall(".//{*}sldId") if node.get("id") in keys])
    gone = {slide.part for slide in slides}
    for part in list(file.package.iter_parts()):
        lost = {key for key, link in part.rels.items() if not link.is_external and link.target_part in gone}
        if lost and hasattr(part, "_element"):
            remove(*[node for node in part._element.iter("*") if node.get(RELATIONSHIPS + "id") in lost])
        elif lost:  # The list of slides that were collapsed in outline view.
            part._blob = re.sub(rb"<(\w+:)sldLst>.*</\1sldLst>", b"", part.blob, flags=re.DOTALL)
        for key in lost:
            part.rels.pop(key)
    refresh_numbers(file)


def _entries(file: DeckFile) -> dict[Any, Any]:
    return {file.deck.part.related_part(entry.rId): entry for entry in file.deck.element.sldIdLst}


class Copier:
    """Copies slides within a deck or from another, each with charts and notes of its own."""

    def __init__(self, file: DeckFile) -> None:
        self._file = file
        self._names = {part.partname for part in file.package.iter_parts()}
        self._media: dict[Any, Any] = {}
        self._bytes = 0

    def copy(self, slides: list[Any]) -> list[Any]:
        self._file.make_room(len(slides))
        copies = {s.part: self._file.deck.slides.add_slide(self._layout(s.slide_layout)) for s in slides}
        for slide in slides:
            self._fill(copies[slide.part], slide, {part: copy.part for part, copy in copies.items()})
        return list(copies.values())

    def _layout(self, wanted: Any) -> Any:
        def misfit(layout: Any) -> tuple[bool, bool, int]:
            own, other = ({(role_of(s), s._element.ph_idx) for s in x.placeholders} for x in (layout, wanted))
            return layout.part is not wanted.part, layout.name != wanted.name, len(own ^ other)

        if not self._file.layouts:
            raise ToolError("The deck has no layouts.")
        return min(self._file.layouts, key=misfit)

    def _fill(self, copy: Any, slide: Any, slides: dict[Any, Any]) -> None:
        # The root declares prefixes that its content names, so it is the root that is copied.
        root = copy.part._element = deepcopy(slide.element)
        vars(copy.part).pop("slide", None)
        keys = {key: self._relate(copy.part, link, slides) for key, link in slide.part.rels.items()}
        self._carry(root, keys)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) is not None and notes.text:
            set_notes(self._file, copy, " ")
            page, body = copy.notes_slide, deepcopy(notes._txBody)
            links = {key: link for key, link in slide.notes_slide.part.rels.items() if link.is_external}
            self._carry(body, {key: self._relate(page.part, link, {}) for key, link in links.items()})
            page.notes_text_frame._txBody[:] = body[:]

    def _carry(self, root: Any, keys: dict[str, str | None]) -> None:
        for node in list(root.iter("*")):
            for name, key in node.items():
                if name.startswith(RELATIONSHIPS) and key:
                    if new := keys.get(key):
                        node.set(name, new)
                    else:
                        remove(node.getparent() if node.getparent().tag == qn("p:ext") else node)

    def _relate(self, part: Any, link: Any, slides: dict[Any, Any]) -> str | None:
        if link.is_external:
            return str(part.relate_to(link.target_ref, link.reltype, True))
        if link.reltype.endswith(_NOT_COPIED):
            return None
        if link.reltype == RELATIONSHIP_TYPE.SLIDE:
            at_home = link.target_part.package is self._file.package
            target = link.target_part if at_home else slides.get(link.target_part)
        else:
            target = self._clone(link, {})
        return None if target is None else str(part.relate_to(target, link.reltype))

    def _clone(self, link: Any, made: dict[Any, Any]) -> Any:
        source, package = link.target_part, self._file.package
        if link.reltype.endswith(_SHARED):
            if source.package is package:
                return source
            made = self._media
        if source not in made:
            self._bytes += len(source.blob) + 20_000  # So that countless tiny parts also reach the limit.
            if self._bytes > MAX_COPIED_BYTES:
                raise ToolError(f"One call copies at most {MAX_COPIED_BYTES >> 20} MB.")
            stem, _, ending = source.partname.rpartition(".")
            names = (f"{stem.rstrip('0123456789')}{n}.{ending}" for n in count(1))
            self._names.add(name := next(name for name in names if name not in self._names))
            part = made[source] = Part(PackURI(name), source.content_type, package, source.blob)
            for key, inner in source.rels.items():
                target = inner.target_ref if inner.is_external else self._clone(inner, made)
                mode = inner._target_mode
                part.rels._rels[key] = _Relationship(part.partname.baseURI, key, inner.reltype, mode, target)
        return made[source]
