"""Reads a deck: its slides in presentation order, then what their layouts draw behind them."""

from deskwork.documents.document import Document
from deskwork.documents.errors import Flaw
from deskwork.documents.model import Element, Place, present
from deskwork.documents.package.nodes import attribute, child, children, content, descendants, flag, points
from deskwork.documents.package.parts import Package, Part
from deskwork.documents.pptx.motion import add_motion
from deskwork.documents.pptx.slide import SlideLinks, SlideReader, placeholder, placeholder_role, shapes_of

_BACKDROP = ("fingerprint", "fill", "line_color", "x", "y", "width", "height")


def read_deck(data: bytes) -> Document:
    deck = Package(data, "pptx").main
    size = child(deck.root, "sldSz")
    page = present({"width": points(size, "cx"), "height": points(size, "cy")})
    show = child(deck.related_root("presProps"), "showPr")
    loops = flag(show, "loop") or child(show, "kiosk") is not None
    ignores_timings = show is not None and not flag(show, "useTimings", default=True)
    root = deck.package.document(page | present({"loop": loops, "ignores_timings": ignores_timings}))
    entries = list(children(child(deck.root, "sldIdLst")))
    parts = [part for entry in entries if (part := deck.follow(entry))]
    if len(set(parts)) < len(entries):
        raise Flaw("is damaged: a slide is missing or listed twice")
    links: SlideLinks = {
        part.name: {"to_slide": number, "to_id": entry.get("id")}
        for number, (entry, part) in enumerate(zip(entries, parts, strict=True), 1)
    }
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
        slide.place = Place(slide=len(root.children), section=section, headings=(heading,) if heading else ())
        _fill_slide(slide, part, links)
    _add_layouts(root, parts, links)
    return Document("pptx", root)


def _fill_slide(slide: Element, part: Part, links: SlideLinks) -> None:
    layout = part.related("slideLayout")
    reader = SlideReader(part, layout, layout.related("slideMaster") if layout else None, links)
    for node in shapes_of(part):
        reader.add(slide, node)
    reader.join_connectors()
    titles = (e.text for e in slide.descendants() if e.kind == "paragraph" and e.role == "title")
    name = attribute(child(layout.root, "cSld"), "name") if layout else None
    slide.props |= present(reader.background() | {"layout": name, "title": " ".join(titles).strip()})
    add_motion(slide, reader)
    if notes := part.related("notesSlide"):
        _add_notes(slide, notes, links)
    for comments in part.all_related("comments"):
        _add_comments(slide, comments)


def _add_notes(slide: Element, part: Part, links: SlideLinks) -> None:
    reader = SlideReader(part, None, part.related("notesMaster"), links)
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


def _add_layouts(root: Element, parts: list[Part], links: SlideLinks) -> None:
    """Logos, rules and fixed text: once for each layout, and in brief on each slide that shows them."""
    backdrops: dict[Part, tuple[object, ...]] = {}
    for slide, part in zip(list(root.children), parts, strict=True):
        layout = part.related("slideLayout")
        if layout is None or not flag(part.root, "showMasterSp", default=True):
            continue
        if layout not in backdrops:
            drawn = (e for e in _add_layout(root, layout, links).descendants() if not e.hidden)
            briefs = ((e.text.strip(), *map(e.props.get, _BACKDROP)) for e in drawn if e.kind != "group")
            backdrops[layout] = tuple(brief for brief in briefs if any(brief[:4]))
        slide.props |= present({"backdrop": backdrops[layout] or None})
    root.children = [element for element in root.children if element.kind == "slide" or element.children]


def _add_layout(root: Element, layout: Part, links: SlideLinks) -> Element:
    master, name = layout.related("slideMaster"), attribute(child(layout.root, "cSld"), "name")
    element = root.add("layout", layout.source(layout.root), "", {"name": name})
    for owner in (master, layout) if flag(layout.root, "showMasterSp", default=True) else (layout,):
        if owner:
            reader = SlideReader(owner, None, master, links)
            for node in shapes_of(owner):
                if placeholder(node) is None:
                    reader.add(element, node)
    return element
