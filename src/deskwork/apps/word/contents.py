"""A live table of contents."""

from math import ceil
from typing import Any

from deskwork.apps.editing.nodes import add_after, remove
from deskwork.apps.files.opening import document_from
from deskwork.apps.word.file import WordFile
from deskwork.apps.word.nodes import enclosing, every, make, put, twips
from deskwork.apps.word.references import bookmark
from deskwork.apps.word.runs import Field, all_fields, field_end, field_runs, field_start, new_run, set_result
from deskwork.documents import Cell, Document, Element
from deskwork.documents.build.measure import text_width
from deskwork.documents.docx.markup import W
from deskwork.world import ToolError


def existing_contents(file: WordFile) -> Field | None:
    """Not a list of figures, which is the same field with other switches."""
    found = (f for f in all_fields(file.body) if f.code.upper().split()[:1] == ["TOC"] and f.runs)
    return next((field for field in found if not {"\\c", "\\a"} & set(field.code.split())), None)


def write_contents(file: WordFile, old: Field | None, after: int | None, depth: int, title: str) -> list[Any]:
    headings = [e for e in file.seen.root.children if _is_heading(e) and e.props["level"] <= depth]
    if not headings:
        raise ToolError("The document has no headings. Give them the styles Heading 1 to 3 first.")
    anchor = enclosing(old.runs[0], "p") if old else file.anchor(after)
    width = file.text_area(anchor)[0]
    entries = [_entry(file, heading, width) for heading in headings]
    entries[0][1:1] = field_start(rf'TOC \o "1-{depth}" \h \z \u')
    entries[-1].append(field_end())
    if old:
        add_after(anchor, entries)
        _take_out(old)
    else:
        style = make("pPr", make("pStyle", val=file.styles.key("TOC Heading")))
        file.place([make("p", style, new_run(title))] * bool(title) + entries, anchor)
    pages = _heading_pages(document_from(file.ctx, file.path, file.packed()), depth)
    for entry, page in zip(entries, pages, strict=False):
        set_result(next(field for field in all_fields(entry) if field.code.startswith("PAGEREF")), str(page))
    return entries


def _is_heading(element: Element) -> bool:
    return element.role == "heading" and bool(element.text.strip()) and not element.hidden


def _entry(file: WordFile, heading: Element, width: float) -> Any:
    content = [node for node in file.node_of(heading) if node.tag != W + "pPr" and "bookmark" not in node.tag]
    name = bookmark(file, content[0], content[-1], "_Toc")
    words = " ".join(f"{heading.props.get('label', '')} {heading.text}".split())
    link = make("hyperlink", new_run(f"{words}\t"), *field_runs(rf"PAGEREF {name} \h", "1"), anchor=name)
    entry = make("p", link)
    put(entry, "pPr/pStyle", val=file.styles.key(f"toc {heading.props['level']}"))
    put(entry, "pPr/tabs").append(make("tab", val="right", leader="dot", pos=twips(width)))
    return entry


def _take_out(old: Field) -> None:
    paragraphs = dict.fromkeys(enclosing(run, "p") for run in old.runs)
    holders = [enclosing(run, "hyperlink", "fldSimple") for run in old.runs]
    remove(*old.runs, *holders)
    remove(*(paragraph for paragraph in paragraphs if not every(paragraph, "r", "sectPr")))


def _heading_pages(document: Document, depth: int) -> list[int]:
    """Only Word can lay out its pages. Until it refreshes the field, an estimate stands in."""
    pages: list[int] = []
    page, used, width, height = 0, 0.0, 1.0, 1.0
    for element in document.root.children:
        props = element.props
        if element.kind == "section":
            width = max(props["width"] - props.get("margin_left", 0) - props.get("margin_right", 0), 20)
            height = max(props["height"] - props.get("margin_top", 0) - props.get("margin_bottom", 0), 20)
            if not page or props["start"] != "continuous":
                page, used = props.get("first_page_number", page + 1), 0
            continue
        if props.get("page_break_before") and used:
            page, used = page + 1, 0
        turned, used = divmod(used + _height(element, width), height)
        page += int(turned)
        if _is_heading(element) and props["level"] <= depth:
            pages.append(page)
        if props.get("page_break"):
            page, used = page + 1, 0
    return pages


def _height(element: Element, width: float) -> float:
    props = element.props
    if element.kind == "table":
        rows: dict[int, float] = {}
        for cell in element.children:
            if isinstance(cell, Cell):
                inside = sum(_height(block, width / max(props["columns"], 1)) for block in cell.children)
                rows[cell.row] = max(rows.get(cell.row, 0), inside)
        return sum(rows.values())
    if element.kind != "paragraph" or element.hidden:
        return 0
    size = props.get("size", 11)
    lines = sum(max(ceil(text_width(line) * size * 0.48 / width), 1) for line in element.text.split("\n"))
    line = props.get("line_height") or size * 1.22 * props.get("line_spacing", 1)
    drawn = (
        part.props.get("height", 0) for part in element.children if part.props.get("text_wrap") == "inline"
    )
    return float(max(lines * line, *drawn, 0) + props.get("space_before", 0) + props.get("space_after", 0))
