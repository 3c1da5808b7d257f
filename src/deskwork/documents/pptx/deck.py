"""Reads a deck: its slides in presentation order, then what their layouts draw behind them."""

from collections.abc import Mapping

from deskwork.documents.document import Document
from deskwork.documents.errors import Flaw
from deskwork.documents.model import Element, Place, Source, present
from deskwork.documents.package.nodes import attribute, child, children, content, descendants, flag, points
from deskwork.documents.package.parts import Package, Part
from deskwork.documents.pptx.motion import add_motion
from deskwork.documents.pptx.slide import SlideReader, placeholder, placeholder_role, shapes_of


def read_deck(data: bytes) -> Document:
    deck = Package(data, "pptx").main
    size = child(deck.root, "sldSz")
    page = present({"width": points(size, "cx"), "height": points(size, "cy")})
    root = Element("document", props=page, source=Source(deck.name, 0))
    entries = list(children(child(deck.root, "sldIdLst")))
    parts = [part for entry in entries if (part := deck.follow(entry))]
    numbers = {part.name: number for number, part in enumerate(parts, 1)}
    if len(numbers) < len(entries):
        raise Flaw("is damaged: a slide is missing or listed twice")
    sections = {
        member.get("id"): (number, section.get("name", ""))
        for number, section in enumerate(descendants(deck.root, "section"), 1)
        for member in descendants(section, "sldId")
    }
    for entry, part in zip(entries, parts, strict=True):
        slide = root.add(
            "slide", part.source(part.root), "", page, hidden=not flag(part.root, "show", default=True)
        )
        section, heading = sections.get(entry.get("id"), (None, ""))
        slide.place = Place(slide=numbers[part.name], section=section, headings=(heading,) if heading else ())
        _fill_slide(slide, part, numbers)
    _add_backdrops(root, parts, numbers)
    return Document("pptx", root)


def _fill_slide(slide: Element, part: Part, numbers: Mapping[str, int]) -> None:
    layout = part.related("slideLayout")
    reader = SlideReader(part, layout, layout.related("slideMaster") if layout else None, numbers)
    for node in shapes_of(part):
        reader.add(slide, node)
    reader.join_connectors()
    titles = (e.text for e in slide.descendants() if e.kind == "paragraph" and e.role == "title")
    name = attribute(child(layout.root, "cSld"), "name") if layout else None
    slide.props |= present(reader.background() | {"layout": name, "title": " ".join(titles).strip()})
    add_motion(slide, reader)
    if notes := part.related("notesSlide"):
        _add_notes(slide, notes, numbers)
    for comments in part.all_related("comments"):
        _add_comments(slide, comments)


def _add_notes(slide: Element, part: Part, numbers: Mapping[str, int]) -> None:
    reader = SlideReader(part, None, part.related("notesMaster"), numbers)
    for node in shapes_of(part):
        written = any(content(text).strip() for text in descendants(node, "t"))
        if written and placeholder_role(node) in ("body", None):
            note = slide.add("note", part.source(node), role="speaker")
            reader.add_text(note, [node, *reader.ancestry(node)])


def _add_comments(slide: Element, part: Part) -> None:
    deck = part.package.main
    people = (*children(deck.related_root("commentAuthors")), *children(deck.related_root("authors")))
    authors = {person.get("id"): person.get("name") for person in people}
    for thread in children(part.root, "cm"):
        for node in (thread, *descendants(thread, "reply")):
            lines = (
                "".join(map(content, descendants(line, "t"))) for line in children(child(node, "txBody"), "p")
            )
            text = content(child(node, "text")) or "\n".join(lines)
            slide.add("comment", part.source(node), text, {"author": authors.get(node.get("authorId"))})


def _add_backdrops(root: Element, slides: list[Part], numbers: Mapping[str, int]) -> None:
    """Logos, rules and fixed text, once for each layout that a slide shows."""
    showing = (slide for slide in slides if flag(slide.root, "showMasterSp", default=True))
    layouts = {layout for slide in showing if (layout := slide.related("slideLayout"))}
    for layout in sorted(
        layouts, key=lambda part: (attribute(child(part.root, "cSld"), "name") or "", part.name)
    ):
        master = layout.related("slideMaster")
        name = attribute(child(layout.root, "cSld"), "name")
        element = root.add("layout", layout.source(layout.root), "", {"name": name})
        for owner in (master, layout) if flag(layout.root, "showMasterSp", default=True) else (layout,):
            if owner:
                reader = SlideReader(owner, None, master, numbers)
                for node in shapes_of(owner):
                    if placeholder(node) is None:
                        reader.add(element, node)
        if not element.children:
            root.children.pop()
