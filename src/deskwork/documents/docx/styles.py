"""Effective formatting: defaults, the table's style, numbering, the style chain, then direct formatting."""

import re
from typing import NamedTuple

from deskwork.documents.docx.formatting import TOGGLES, paragraph_props, run_props
from deskwork.documents.docx.markup import setting, value
from deskwork.documents.docx.numbering import Numbering
from deskwork.documents.drawing.theme import Theme
from deskwork.documents.model import Props, present
from deskwork.documents.package.nodes import Node, child, children
from deskwork.documents.package.parts import Part

#: The parts of a table's style that cover a cell, weakest first.
Regions = tuple[Node, ...]

MAX_STYLE_DEPTH = 50

_ROLES = {
    "title": "title",
    "subtitle": "subtitle",
    "caption": "caption",
    "quote": "quote",
    "intense quote": "quote",
    "toc heading": "contents_heading",
    "table of figures": "contents_entry",
}


class Style(NamedTuple):
    name: str
    paragraph: Props
    run: Props


class ParagraphFormat(NamedTuple):
    role: str
    props: Props
    #: What its runs inherit: from everything, and from the paragraph's style alone.
    look: Props
    style_look: Props


class Styles:
    def __init__(self, main: Part) -> None:
        root = main.related_root("styles")
        self.theme = Theme.of(main)
        self._numbering = Numbering(main.related_root("numbering"))
        self._nodes = {value(node, "styleId"): node for node in children(root, "style")}
        self._defaults = {
            value(node, "type"): key
            for key, node in self._nodes.items()
            if value(node, "default") in ("1", "true")
        }
        plain_paragraph = paragraph_props(child(root, "docDefaults/pPrDefault/pPr"), self.theme)
        plain_run = run_props(child(root, "docDefaults/rPrDefault/rPr"), self.theme)
        self._plain = Style(
            "",
            {"align": "left", "line_spacing": 1.0} | plain_paragraph,
            {"font": "Times New Roman", "size": 10.0, "color": "000000"} | plain_run,
        )
        self._styles: dict[tuple[str | None, str], Style] = {}
        self._bases: dict[Regions, Style] = {}
        #: What each part of a table's style states about cells, kept for the next table.
        self.cell_looks: dict[Node | None, Props] = {}

    def chain(self, key: str | None, kind: str) -> list[Node]:
        """A style after all that it is based on. An unknown one is the default of its kind."""
        found: list[Node] = []
        key = key if key in self._nodes else self._defaults.get(kind)
        while key and key in self._nodes and self._nodes[key] not in found and len(found) < MAX_STYLE_DEPTH:
            found.insert(0, self._nodes[key])
            key = setting(found[0], "basedOn")
        return found

    def paragraph(self, holder: Node | None, regions: Regions, *, counted: bool) -> ParagraphFormat:
        if regions not in self._bases:
            self._bases[regions] = self._layered(self._plain, regions)
        base, style = self._bases[regions], self._style(setting(holder, "pStyle"), "paragraph")
        direct = paragraph_props(holder, self.theme)
        stated = style.paragraph | direct
        key, depth = stated.get("_numId") or 0, stated.get("_ilvl") or 0
        level = self._numbering.level(key, depth)
        listed = paragraph_props(child(level, "pPr"), self.theme)
        # A list's indents yield to the style that names the list, and override any other style.
        layered = style.paragraph | listed if "_numId" in direct else listed | style.paragraph
        merged = base.paragraph | layered | direct
        tabs = sorted(tab for name, tab in merged.items() if name.startswith("_tab") and tab)
        props = {name: item for name, item in merged.items() if not name.startswith("_")}
        props |= {"style": style.name, "tabs": tuple(tabs) or None}
        if level is not None and counted:
            props |= self._numbering.advance(key, depth)
        return ParagraphFormat(
            _settle_role(style.name.lower(), props), props, base.run | style.run, style.run
        )

    def run(self, holder: Node | None, paragraph: ParagraphFormat) -> Props:
        look = paragraph.look
        if key := setting(holder, "rStyle"):
            styled = self._style(key, "character").run
            # Emphasis inside an italic paragraph is upright: between styles, these properties toggle.
            toggled = {
                name: styled[name] != bool(paragraph.style_look.get(name))
                for name in TOGGLES.values()
                if styled.get(name)
            }
            look = look | styled | toggled
        return present(look | run_props(holder, self.theme))

    def _style(self, key: str | None, kind: str) -> Style:
        if (key, kind) not in self._styles:
            chain = self.chain(key, kind)
            name = (setting(chain[-1], "name") if chain else None) or "Normal"
            # Built-in names are stored in lower case, and shown with a capital.
            self._styles[key, kind] = self._layered(Style(name[0].upper() + name[1:], {}, {}), tuple(chain))
        return self._styles[key, kind]

    def _layered(self, style: Style, layers: Regions) -> Style:
        for node in layers:
            paragraph, run = (
                paragraph_props(child(node, "pPr"), self.theme),
                run_props(child(node, "rPr"), self.theme),
            )
            style = Style(style.name, style.paragraph | paragraph, style.run | run)
        return style


def _settle_role(style: str, props: Props) -> str:
    """Also sets the `level` of a heading or an entry in the contents."""
    outline = props.pop("outline_level", None)
    built_in = re.fullmatch(r"(heading|toc) ([1-9])", style)
    if style in _ROLES:
        return _ROLES[style]
    if built_in or outline:
        props["level"] = int(built_in[2]) if built_in else outline
        return "contents_entry" if style.startswith("toc ") else "heading"
    return "list_item" if props.get("list") else "body"
