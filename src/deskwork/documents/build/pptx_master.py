"""Turns python-pptx's 4:3 template into a 16:9 house template with six layouts."""

from typing import Any

from pptx import Presentation
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.util import Pt

Box = tuple[float, float, float, float]

_BODY: Box = (54, 122, 852, 366)
_FOOTER, _NUMBER = 11, 12
_ON_MASTER: dict[int, Box] = {
    0: (54, 28, 852, 74),
    1: _BODY,
    2: (640, 502, 160, 24),
    3: (54, 502, 560, 24),
    4: (826, 502, 80, 24),
}
# Each layout that is kept, with the placeholders that stand elsewhere than on the master.
_LAYOUTS: dict[str, dict[int, Box]] = {
    "Title Slide": {0: (84, 140, 792, 150), 1: (84, 318, 792, 90)},
    "Title and Content": {},
    "Section Header": {0: (84, 170, 792, 120), 1: (84, 318, 792, 70)},
    "Two Content": {1: (54, 122, 414, 366), 2: (492, 122, 414, 366)},
    "Title Only": {},
    "Blank": {},
}


def element(tag: str, inside: str = "", attributes: str = "") -> Any:
    return parse_xml(f"<{tag} {nsdecls('a', 'p')} {attributes}>{inside}</{tag}>")


def place(shape: Any, box: Box) -> None:
    shape.left, shape.top, shape.width, shape.height = map(Pt, box)


def house_template() -> Any:
    presentation: Any = Presentation()
    presentation.slide_width, presentation.slide_height = Pt(960), Pt(540)
    presentation.element.sldSz.attrib.pop("type", None)
    _style_master(presentation.slide_master)
    for layout in list(presentation.slide_layouts):
        if layout.name not in _LAYOUTS:
            presentation.slide_layouts.remove(layout)
            continue
        for placeholder in layout.placeholders:
            if box := _LAYOUTS[layout.name].get(placeholder.placeholder_format.idx):
                place(placeholder, box)
                placeholder._element.txBody.find("{*}lstStyle").clear()
        if layout.name == "Title Slide":
            _style_opener(layout, background="tx2", title="bg1", subtitle="bg2", size=40)
        elif layout.name == "Section Header":
            _style_opener(layout, background="bg2", title="tx2", subtitle="tx1", size=34)
    return presentation


def footer_placeholders(layout: Any) -> list[Any]:
    """The layout's footer and slide number, which show only when a slide has its own copies."""
    return [layout.placeholders.get(idx=index) for index in (_FOOTER, _NUMBER)]


def _fill(colour: str) -> str:
    return f'<a:solidFill><a:schemeClr val="{colour}"/></a:solidFill>'


def _add_bar(page: Any, box: Box, colour: str) -> None:
    left, top, width, height = map(Pt, box)
    bar = (
        '<p:nvSpPr><p:cNvPr id="90" name="Accent bar"/><p:cNvSpPr/><p:nvPr userDrawn="1"/></p:nvSpPr><p:spPr>'
        f'<a:xfrm><a:off x="{left}" y="{top}"/><a:ext cx="{width}" cy="{height}"/></a:xfrm>'
        f'<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>{_fill(colour)}</p:spPr>'
    )
    page.shapes._spTree.insert(2, element("p:sp", bar))


def _style_master(master: Any) -> None:
    for placeholder in master.placeholders:
        index = placeholder.placeholder_format.idx
        place(placeholder, _ON_MASTER[index])
        if index == 3:
            placeholder._element.find(".//{*}lvl1pPr").set("algn", "l")
    _add_bar(master, (61, 103, 64, 3), "accent2")
    title = master.element.find(".//{*}titleStyle/{*}lvl1pPr")
    title.set("algn", "l")
    title.find("{*}defRPr").attrib.update({"sz": "2800", "b": "1"})
    title.find(".//{*}schemeClr").set("val", "tx2")
    for depth, level in enumerate(master.element.find(".//{*}bodyStyle")):
        level.find("{*}defRPr").set("sz", str(max(2000 - 200 * depth, 1400)))
        level.find(".//{*}spcPct").set("val", "30000" if depth else "60000")


def _style_opener(layout: Any, *, background: str, title: str, subtitle: str, size: int) -> None:
    layout.element.set("showMasterSp", "0")
    layout.element.cSld.insert(0, element("p:bg", f"<p:bgPr>{_fill(background)}<a:effectLst/></p:bgPr>"))
    _add_bar(layout, (91, 301, 96, 4), "accent2")
    for index, colour, points, anchor in ((0, title, size, "b"), (1, subtitle, 20, "t")):
        body = layout.placeholders.get(idx=index)._element.txBody
        body.find("{*}bodyPr").set("anchor", anchor)
        look = f'<a:buNone/><a:defRPr sz="{points * 100}">{_fill(colour)}</a:defRPr>'
        body.find("{*}lstStyle").append(element("a:lvl1pPr", look, 'marL="0" indent="0" algn="l"'))
