"""Sections: their page set-up, headers and footers."""

from copy import deepcopy
from typing import Any

from docx.section import Section

from deskwork.apps.editing.arguments import numbers_in
from deskwork.apps.editing.markup import pieces
from deskwork.apps.editing.nodes import remove
from deskwork.apps.word.arguments import Format, PageSetup
from deskwork.apps.word.file import WordFile
from deskwork.apps.word.formatting import set_layout
from deskwork.apps.word.nodes import every, find, make, put, twips
from deskwork.apps.word.passages import written
from deskwork.documents.docx.markup import W
from deskwork.documents.docx.sections import section_props
from deskwork.documents.package.nodes import RELATIONSHIPS
from deskwork.world import ToolError

_PAPERS = {"A3": (841.9, 1190.55), "A4": (595.3, 841.9), "A5": (419.55, 595.3), "Letter": (612, 792)}
_STARTS = {"new_page": "nextPage", "continuous": "continuous", "odd_page": "oddPage"}
_PREFIXES = {"default": "", "first": "first_page_", "even": "even_page_"}
_SIDES = ("top", "bottom", "left", "right")


def chosen_sections(file: WordFile, numbers: str) -> list[Any]:
    sections = file.sections()
    return [sections[number - 1] for number in sorted(numbers_in(numbers, len(sections), "section"))]


def split_section(file: WordFile, after: int) -> Any:
    """Ends a section after a block, and gives the set-up of the one that then begins."""
    node = file.anchor(after)
    if node.getparent() is not file.body:
        raise ToolError(f"Block {after} is not in the body itself, so no section can end there.")
    if find(node, "pPr/sectPr") is not None:
        raise ToolError(f"A section already ends at block {after}.")
    following = file.section_at(node)
    if node.tag != W + "p":
        node.addnext(node := make("p"))
    put(node, "pPr/sectPr")[:] = deepcopy(following)[:]
    remove(*following.iterchildren(W + "headerReference", W + "footerReference", W + "titlePg", W + "type"))
    if find(following, "pgNumType") is not None:
        put(following, "pgNumType", start=None)
    return following


def set_up(section: Any, setup: PageSetup) -> None:
    page = section_props(section)
    if setup.paper or setup.orientation:
        orientation = setup.orientation or page["orientation"]
        sides = _PAPERS[setup.paper] if setup.paper else (page["width"], page["height"])
        width, height = sorted(sides, reverse=orientation == "landscape")
        put(section, "pgSz", w=twips(width), h=twips(height), orient=orientation, code=None)
    margins = {side: twips(m) for side in _SIDES if (m := getattr(setup, f"margin_{side}")) is not None}
    if margins and find(section, "pgMar") is None:
        put(section, "pgMar", **dict.fromkeys(_SIDES, 1440), header=720, footer=720, gutter=0)
    if margins:
        put(section, "pgMar", **margins)
    if setup.columns:
        put(section, "cols", num=setup.columns, space=480, equalWidth=None)[:] = []
    if setup.start:
        put(section, "type", val=_STARTS[setup.start])
    if setup.page_number_format:
        put(section, "pgNumType", fmt=setup.page_number_format)
    if setup.first_page_number is not None:
        put(section, "pgNumType", start=setup.first_page_number)
    if setup.different_first_page is not None:
        section.titlePg_val = setup.different_first_page
    _check_room(section)


def _check_room(section: Any) -> None:
    page = section_props(section)
    top, bottom, left, right = (page[f"margin_{side}"] or 0 for side in _SIDES)
    if min(page["width"] - left - right, page["height"] - top - bottom) < 36:
        raise ToolError(
            f"The margins leave no room on a page of {page['width']:g} by {page['height']:g} points."
        )


def set_margin_text(
    file: WordFile, chosen: list[Any], kind: str, pages: str, text: str, look: Format
) -> None:
    """Gives sections a header or footer of their own. The others keep what they show now."""
    sections = file.sections()
    shown = [_shown(sections[: n + 1], kind, pages) for n in range(len(sections))]
    for index, section in enumerate(sections):
        follows_chosen = index > 0 and sections[index - 1] in chosen
        if section not in chosen and follows_chosen and _reference(section, kind, pages) is None:
            _adopt(file, section, kind, pages, shown[index])
    for section in chosen:
        before = shown[sections.index(section)]
        holder = _adopt(file, section, kind, pages, before)
        _write(file, holder, kind, text, look, section)
        if pages == "first":
            section.titlePg_val = True
    if pages == "even":
        file.document.settings.odd_and_even_pages_header_footer = True


def _reference(section: Any, kind: str, pages: str) -> Any:
    found = section.iterchildren(f"{W}{kind}Reference")
    return next((node for node in found if node.get(W + "type", "default") == pages), None)


def _shown(sections: list[Any], kind: str, pages: str) -> str | None:
    """The relation of the part that the last of these sections shows, its own or inherited."""
    found = (_reference(section, kind, pages) for section in reversed(sections))
    return next((node.get(RELATIONSHIPS + "id") for node in found if node is not None), None)


def _adopt(file: WordFile, section: Any, kind: str, pages: str, relation: str | None) -> Any:
    """Gives a section its own copy of a part, since sections may share one."""
    remove(_reference(section, kind, pages))
    margin = getattr(Section(section, file.main), _PREFIXES[pages] + kind)
    margin.is_linked_to_previous = False
    part = margin.part
    part.element[:] = []
    if relation in file.main.rels:
        source = file.main.rels[relation].target_part
        part._element = deepcopy(source.element)
        for key, link in source.rels.items():
            part.load_rel(link.reltype, link._target, key, link.is_external)
    return part.element


def _write(file: WordFile, holder: Any, kind: str, text: str, look: Format, section: Any) -> None:
    """Logos and watermarks stay, and so does the look of the first line."""
    drawings = [run for run in every(holder, "r") if every(run, "drawing", "pict", "object")]
    drawings = [run for run in drawings if next(run.iterancestors(W + "r"), None) is None]
    first = next(holder.iter(W + "p"), None)
    layout = None if first is None or first.getparent().tag == W + "tc" else find(first, "pPr")
    words = holder.find(f".//{W}r[{W}t]")
    font = None if words is None else find(words, "rPr")
    paragraphs = []
    for line in text.split("\n"):
        usual = make("pPr", make("pStyle", val=file.styles.key(kind))) if layout is None else deepcopy(layout)
        paragraphs.append(paragraph := make("p", usual, *written(file, holder, pieces(line), font)))
        if "\t" in line:
            _spread(paragraph, line.count("\t"), file.text_area(section)[0])
        set_layout(paragraph, look)
    paragraphs[0][1:1] = drawings
    holder[:] = paragraphs


def _spread(paragraph: Any, tabs: int, width: float) -> None:
    stops = [("center", width / 2)] * (tabs > 1) + [("right", width)]
    put(paragraph, "pPr/tabs")[:] = [make("tab", val=kind, pos=twips(position)) for kind, position in stops]
    put(paragraph, "pPr/jc", val="left")
